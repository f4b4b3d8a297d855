//! The commit that a promotion or demotion makes. Until it lands, it is only objects that nothing refers to.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::source::{Files, RULE_FILE_LIMIT};
use gate::git::{CommitKey, Entry, Filters, Id, Mode, Repository, TreeFiles};
use gate::{Proposal, Sealed, Unapproved};
use jiff::Timestamp;
use lint::rulebook::{Config, Rulebook};

use super::landing::Landing;
use super::rewrite::Rewrite;
use super::{Error, reading};

/// A change to the rules, and what goes with it.
pub struct Amendment {
    pub(super) rewrites: Vec<Rewrite>,
    /// The rules as the back-test read them.
    pub(super) tested: Option<String>,
}

/// An amendment as a tree on top of HEAD, waiting for a signature.
pub struct Unsigned<'a> {
    pub proposal: Proposal,
    repository: &'a Arc<Repository>,
    rewrites: &'a [Rewrite],
    head: Id,
    tree: Id,
}

impl Amendment {
    /// Refuses a repository in which a signature would cover more than this change.
    pub fn check_preconditions(repository: &Repository, now: Timestamp) -> Result<(), Error> {
        if !repository.merge_heads().is_empty() {
            return Err(Error::Refused("a merge is under way; commit or abort it first".into()));
        }
        let Some(Unapproved { place, paths }) = gate::unapproved_rules(repository, now.as_second())? else {
            return Ok(());
        };
        let cure = match place {
            "HEAD" => "`evalcheck gate` shows how to mend that",
            _ => "restore it, or have it approved and committed first",
        };
        Err(Error::Refused(format!("{} in {place} is not as approved; {cure}", paths.join(", "))))
    }

    pub fn propose<'a>(
        &'a self,
        repository: &'a Arc<Repository>,
        now: Timestamp,
    ) -> Result<Unsigned<'a>, Error> {
        repository.check_identity()?;
        let head = repository.resolve("HEAD")?;
        let base = repository.commit(head)?.tree;
        let tree = repository.store_tree(base, &rewritten(repository, base, &self.rewrites)?)?;
        if self
            .tested
            .as_ref()
            .is_some_and(|tested| *tested != rules_of(&TreeFiles::unfiltered(repository, tree)))
        {
            return Err(Error::Refused(
                "the rules would not read in the commit as they did in the back-test; commit the files that the \
                 rule names, and try again"
                    .into(),
            ));
        }
        let proposal = gate::propose_rules(repository, head, tree, now)?;
        Ok(Unsigned { proposal, repository, rewrites: &self.rewrites, head, tree })
    }
}

impl Unsigned<'_> {
    /// Commits the tree with its record, and brings the index and the work tree along.
    pub fn commit(
        &self,
        record: &Sealed,
        message: &str,
        key: &CommitKey,
        now: Timestamp,
    ) -> Result<Id, Error> {
        let repository = self.repository;
        let id = repository.store_blob(record.text.as_bytes())?;
        let record_entry = (record.path.clone(), Entry { mode: Mode::File, id });
        let tree = repository.store_tree(self.tree, std::slice::from_ref(&record_entry))?;
        let commit = repository.store_commit(tree, self.head, message, key)?;

        // Agents may have gone on working while the human read and signed.
        let mut landing = Landing::begin(repository, commit)?;
        if repository.resolve("HEAD")? != self.head {
            return Err(Error::Refused("another commit was made meanwhile; run this again".into()));
        }
        Amendment::check_preconditions(repository, now)?;
        landing.write(&record.path, |_| Ok(Some(record.text.clone().into_bytes())))?;
        self.rewrites.iter().try_for_each(|it| landing.write(&it.path, |bytes| it.apply(bytes)))?;
        let staged = rewritten(repository, repository.staged_tree()?, self.rewrites)?;
        landing.stage(staged.into_iter().chain([record_entry]))?;
        landing.land(self.head, message.lines().next().unwrap_or_default())?;
        Ok(commit)
    }
}

/// The files of `tree` that the rewrites change, stored.
fn rewritten(
    repository: &Arc<Repository>,
    tree: Id,
    rewrites: &[Rewrite],
) -> Result<Vec<(String, Entry)>, Error> {
    let (filters, mut files) = (Filters::new(repository), Vec::new());
    for rewrite in rewrites {
        let (mode, bytes) = match repository.entry_at(tree, &rewrite.path)? {
            Some(Entry { mode, id }) if mode.is_file() => (mode, filters.unfiltered(&rewrite.path, id)?),
            None if rewrite.tracks() => (Mode::File, Vec::new()),
            _ => continue,
        };
        if let Some(bytes) = rewrite.apply(&bytes)? {
            files.push((rewrite.path.clone(), Entry { mode, id: filters.store(&rewrite.path, &bytes)? }));
        }
    }
    Ok(files)
}

/// The hard rules for the whole project and the words of the files that they name, to be compared.
pub(super) fn rules_of(files: &dyn Files) -> String {
    let config = Config::load(files).0;
    let mut book = Rulebook::new(files, &config, &[]);
    let set = book.rules_in("");
    let named = set.named_files.iter().filter(|path| book.supports_rules(path)).collect::<BTreeSet<_>>();
    let named = named.into_iter().map(|path| files.read(path, RULE_FILE_LIMIT).ok());
    let named: Vec<_> = named.map(|text| text.map(|text| text.replace('\r', ""))).collect();
    format!("{:?}", (Vec::from_iter(reading::hard(&set).map(reading::identity)), named))
}
