//! Lessons in MEMORY.md and preferences in USER.md, with the sightings that speak for and against them.

mod archive;
pub mod command;
pub mod context;
pub mod edit;
mod entries;
mod evidence;
mod journal;
mod lesson_file;
pub mod print;
mod sweep;
pub mod sweep_command;
#[cfg(test)]
mod tests;

mod wording;

pub use entries::{Entry, entries, size};
pub use evidence::{Lesson, LessonState, SIGHTINGS_NEEDED};
pub use journal::Sighting;
pub use lesson_file::{Added, Kind, LessonFile};
pub use sweep::{Sweep, rule_gists, sweep};

pub use wording::{gist, holds_quote, is_chinese, refuted};

use base::fs::FileError;

/// Why a file of lessons was left as it is.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{0}")]
    Text(String),
    /// MATCH picks no entry, or several. `candidates` index the lessons, likeliest first.
    #[error("`{typed}` matches {} of {path}", if *.is_ambiguous { "more than one entry" } else { "no entry" })]
    Match { typed: String, path: String, is_ambiguous: bool, candidates: Vec<usize> },
    #[error(
        "{path} would have {size} characters, {} more than its budget of {budget}, so nothing was written",
        size - budget
    )]
    Budget { path: String, size: usize, budget: usize },
}
