//! Checks agent-written reports against the rules in `AGENTS.md`.
//!
//! The product is the command line; this library exists to serve it.

mod checks;
mod document;
mod source;
mod words;

/// Runs the command line of the current process.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::from(2)
}
