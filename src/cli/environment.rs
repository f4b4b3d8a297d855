//! What the process can learn about where it runs: the folder, the time, and whether an agent is at work.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::Failure;
use crate::context::{Elsewhere, Scope};
use crate::git;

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

/// The folder that a variable names, or else this one in the home folder.
fn folder_from(variable: &str, in_home: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).filter(|value| !value.is_empty());
    named.map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(in_home)))
}

/// Where sessions are remembered: in the git directory, or for a project without one, with the user's own state.
pub fn state_folder(root: &Path) -> PathBuf {
    let own = || folder_from("XDG_STATE_HOME", ".local/state").unwrap_or_else(std::env::temp_dir);
    git::state_folder(root).unwrap_or_else(|| own().join("evalcheck"))
}

/// Where `init --new-key` puts its key.
pub fn approval_key() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".ssh").join("evalcheck"))
}

pub fn hermes_settings() -> PathBuf {
    folder_from("HERMES_HOME", ".hermes").unwrap_or_default().join("config.yaml")
}

/// The instruction files of the organisation and of the user, where the hosts keep them.
pub fn instructions() -> Elsewhere {
    let managed = match std::env::consts::OS {
        "macos" => "/Library/Application Support/ClaudeCode/CLAUDE.md",
        "windows" => r"C:\Program Files\ClaudeCode\CLAUDE.md",
        _ => "/etc/claude-code/CLAUDE.md",
    };
    let organisation = std::env::var_os("EVALCHECK_ORGANISATION_FILE").map_or(managed.into(), PathBuf::from);
    let users = [
        ("CLAUDE_CONFIG_DIR", ".claude", "CLAUDE.md"),
        ("CODEX_HOME", ".codex", "AGENTS.md"),
        ("QODER_CONFIG_DIR", ".qoder", "AGENTS.md"),
        ("HERMES_HOME", ".hermes", "memories/USER.md"),
        ("HERMES_HOME", ".hermes", "memories/MEMORY.md"),
    ];
    let users =
        users.iter().filter_map(|(variable, folder, file)| Some(folder_from(variable, folder)?.join(file)));
    let files = std::iter::once((Scope::Organisation, organisation)).chain(users.map(|it| (Scope::User, it)));
    Elsewhere { files: files.collect(), home: std::env::home_dir() }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

pub fn now() -> jiff::Timestamp {
    jiff::Timestamp::now()
}

/// The common CI services all set `CI`.
pub fn is_ci() -> bool {
    std::env::var_os("CI").is_some_and(|value| !["", "0", "false"].iter().any(|off| value == *off))
}

/// Whether a hook would find this program.
pub fn is_on_path() -> bool {
    let name = format!("evalcheck{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&name).is_file())
}
