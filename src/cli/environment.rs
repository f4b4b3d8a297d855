//! What the process can learn about where it runs: the folder, the time, and whether an agent is at work.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::Failure;

/// Set by agents' hosts in the commands that they run. `CLAUDECODE` is not one: people's editors set it too.
const AGENT_VARIABLES: [&str; 11] = [
    "AI_AGENT",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_REMOTE",
    "CODEX_CI",
    "CODEX_SANDBOX",
    "CODEX_THREAD_ID",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "HERMES_SESSION_ID",
    "OPENCODE",
];

/// The variable that shows an agent is running this command. An agent can unset it, so it only stops mistakes.
pub fn agent_variable() -> Option<&'static str> {
    AGENT_VARIABLES.into_iter().find(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

pub fn current_folder() -> Result<PathBuf, Failure> {
    let folder = std::env::current_dir().and_then(|folder| folder.canonicalize());
    folder.map_err(|error| Failure::Other(format!("cannot find the current folder: {error}")))
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

pub fn now() -> jiff::Timestamp {
    jiff::Timestamp::now()
}
