//! `evalcheck init`.

use std::io::{self, Write};
use std::path::Path;

use base::finding::Verdict;
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use gate::ApprovedHistory;
use gate::git::Repository;

use super::{Action, Language, PublicKey, Setup, epilogue, survey};
use crate::agent::host::Host;
use crate::cli::{Failure, environment};
use crate::output::printable;

#[derive(Args)]
pub struct Arguments {
    /// The language of the starter rules
    #[arg(long, default_value = "en")]
    lang: Lang,
    /// Install the hooks and skills for these agents
    #[arg(long = "agent", value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    agents: Vec<Host>,
    /// List this key as the first signer: an SSH public key or its file, or an OpenPGP public key's file
    #[arg(long, value_name = "PUBKEY")]
    signer: Option<String>,
    /// Make a key for approvals alone, with a passphrase, in ~/.ssh/evalcheck, and list it (recommended)
    #[arg(long, conflicts_with = "signer")]
    new_key: bool,
    /// Accept the findings in the reports that exist, by a baseline or waivers, so that only new ones fail
    #[arg(long)]
    adopt: bool,
    /// Where the workflow finds the action
    #[arg(long, value_name = "OWNER/REPO@REF")]
    action: Option<Action>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    En,
    Zh,
}

impl ValueEnum for Host {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name))
    }
}

impl From<super::Error> for Failure {
    fn from(error: super::Error) -> Self {
        Self::Other(error.to_string())
    }
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let folder = environment::current_folder()?;
    let repository = Repository::discover(&folder)?;
    let (root, mut setup) = (repository.work_tree()?, Setup::new(&repository)?);
    // All that can be refused comes before the first write.
    setup.existing_config()?;
    let is_named = |host: &Host| arguments.agents.iter().any(|named| named.name == host.name);
    let (hosts, hermes) =
        (Vec::from_iter(Host::ALL.into_iter().filter(is_named)), environment::hermes_settings());
    hosts.iter().try_for_each(|host| setup.check_agent(*host, &hermes))?;
    let is_guarded = match ApprovedHistory::walk(&repository, None) {
        Ok(_) => true,
        Err(gate::Error::NoAnchor) => false,
        Err(error) if arguments.new_key || arguments.signer.is_some() => return Err(error.into()),
        Err(_) => !setup.signer_files().is_empty(),
    };
    let key = signer(&arguments, &folder, root)?;

    let language = match arguments.lang {
        Lang::En => Language::English,
        Lang::Zh => Language::Chinese,
    };
    setup.add_rules(language, &folder)?;
    let plan = survey::reports(root);
    let settings = Vec::from_iter(hosts.iter().filter_map(|host| host.settings_path));
    setup.add_config(&Vec::from_iter(plan.jobs.iter().map(|job| job.path.as_str())), &settings)?;
    let is_listed = key.map(|key| setup.add_signer(&key, is_guarded)).transpose()?;
    let has_signer = is_guarded || !setup.signer_files().is_empty();
    setup.add_workflow(arguments.action.as_ref(), has_signer, is_listed == Some(true))?;
    setup.add_hooks()?;
    hosts.iter().try_for_each(|host| setup.add_agent(*host, &hermes))?;
    let reading = survey::rules(root, &mut setup);
    survey::old_reports(root, arguments.adopt, &mut setup)?;
    if !has_signer {
        setup.advice.push(
            "The rules are unguarded: with no signer, anyone can change them, and the workflow says `gate: false`. \
             To guard them, run `evalcheck init --new-key` in your own terminal."
                .into(),
        );
    }
    epilogue::print(&repository, setup, &reading, &folder, is_guarded)?;
    Ok(if is_listed == Some(false) { Verdict::Failed } else { Verdict::Clean })
}

fn signer(arguments: &Arguments, folder: &Path, root: &Path) -> Result<Option<PublicKey>, Failure> {
    if !arguments.new_key && arguments.signer.is_none() {
        return Ok(None);
    }
    if let Some(variable) = environment::agent_variable() {
        return Err(Failure::Other(format!(
            "only a person may list a signer, and {variable} shows that an agent is running this; ask them to run \
             it in their own terminal, or leave out `--signer` and `--new-key`"
        )));
    }
    if let Some(name) = &arguments.signer {
        return Ok(Some(PublicKey::named(name, folder)?));
    }
    let path = environment::approval_key()
        .ok_or(Failure::Other("there is no home folder to keep a key in".into()))?;
    if !path.exists() {
        let shown = path.to_string_lossy();
        let purpose =
            "It needs a passphrase, which no agent should be able to read; each approval asks for it.";
        writeln!(io::stderr(), "Making the key {}. {purpose}", printable(&shown))?;
    }
    Ok(Some(super::approval_key(&path, root)?))
}
