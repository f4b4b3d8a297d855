//! What a path and the configuration say about whether a file is a report. The walk of a work tree and the
//! history of a repository both go by this.

use super::{Config, Role};
use crate::source;

impl Config {
    /// Where reports are looked for, if it exists and `reports` names no other place.
    pub const REPORTS_FOLDER: &str = "reports";

    /// Whether the file is Markdown, or of a kind that `reports` asks for.
    pub fn could_be_report(&self, path: &str) -> bool {
        source::is_markdown(path) || self.reports.asks_for(path)
    }

    /// Whether its name gives the file another role. A README is a report only where `reports` matches it.
    pub fn has_other_role(&self, path: &str) -> bool {
        Role::of(path).is_some_and(|role| role != Role::Readme || !self.reports.matches(path))
    }
}
