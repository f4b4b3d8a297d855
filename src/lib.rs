//! Checks agent-written reports against the rules in `AGENTS.md`.
//!
//! The product is the command line; this library exists to serve it.

mod agent;
mod checks;
mod cli;
mod context;
mod contract;
mod doctor;
mod document;
mod finding;
mod fs;
mod gate;
mod git;
mod history;
mod memory;
mod output;
mod panics;
mod promotion;
mod review;
mod rulebook;
mod run;
mod session;
mod setup;
mod signature;
mod skills;
mod source;
mod suggest;
mod waivers;
mod words;

/// Runs the command line of the current process.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
