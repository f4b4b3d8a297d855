//! `evalcheck hook claude|codex|hermes|qoder`. The status is always 0, since the hosts read 2 as "block".

use std::io::{self, IsTerminal, Read, Write};

use clap::Args;
use serde_json::Value;

use crate::agent::{self, Host, Surroundings, Workplace};
use crate::cli::environment;
use crate::output::printable;
use crate::rulebook::Config;
use crate::run::{is_root, root_of};
use crate::{panics, source};

/// An event holds the text being written, and with Hermes the whole conversation.
const LARGEST_EVENT: u64 = 256 << 20;

#[derive(Args)]
pub struct Arguments {
    /// Do nothing in a project without `.evalcheck/`, for a hook that runs in every project
    #[arg(long)]
    if_set_up: bool,
}

pub fn run(host: Host, arguments: &Arguments) {
    match panics::catch(|| answer(host, arguments)).flatten() {
        Ok(answer) => print(answer),
        Err(cause) => excuse(host, &cause),
    }
}

/// Tells the person that the hook did nothing, and lets the agent go on.
pub fn excuse(host: Host, cause: &str) {
    let message = format!("evalcheck: nothing was checked: {}", printable(cause));
    let _ = writeln!(io::stderr(), "{message}");
    print(agent::encode_message(host, message));
}

fn print(answer: Option<Value>) {
    // A host that no longer listens has no use for an error either.
    let _ = answer.map(|answer| writeln!(io::stdout(), "{answer}"));
}

fn answer(host: Host, arguments: &Arguments) -> Result<Option<Value>, String> {
    if io::stdin().is_terminal() {
        return Err(format!("the host sends an event here; run `evalcheck init --agent {}`", host.name()));
    }
    let mut input = Vec::new();
    io::stdin().take(LARGEST_EVENT).read_to_end(&mut input).map_err(|cause| cause.to_string())?;
    let Some(event) = agent::decode(host, &input)? else { return Ok(None) };
    let cwd = match event.cwd.as_ref().and_then(|cwd| cwd.canonicalize().ok()) {
        Some(cwd) => cwd,
        None => environment::current_folder().map_err(|failure| failure.to_string())?,
    };
    let root = root_of(&cwd).to_owned();
    let is_set_up = root.join(source::folder_of(Config::PATH)).is_dir();
    let is_wanted = is_set_up || !arguments.if_set_up && is_root(&root);
    let (state_folder, home) = (environment::state_folder(&root), std::env::home_dir());
    let (now, cores) = (environment::now(), environment::cores());
    let place = Workplace::new(host, &event, Surroundings { cwd, root, state_folder, home, now, cores });
    // Deleting the set-up in the middle of a session must not turn the hook off.
    if !is_wanted && !place.has_begun() {
        return Ok(None);
    }
    let answer = agent::respond(&place, &event.moment);
    if host == Host::Hermes {
        // Its log is the only way to the person.
        let _ = answer.for_human.iter().try_for_each(|message| writeln!(io::stderr(), "{message}"));
    }
    Ok(agent::encode(host, &event, &answer))
}
