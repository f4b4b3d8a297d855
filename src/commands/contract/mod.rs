//! A contract: the features that were agreed, held against the checks and against git. Nothing in it is ever run.

mod checks;
pub mod command;
mod commits;
mod feature;
mod outline;
pub mod print;
mod progress;

use std::path::Path;

use base::finding::{Notice, Quotable, Topic};
use base::source::{self, RULE_FILE_LIMIT};
use lint::rulebook::Rulebook;

use crate::run::{Project, paths};
use feature::Feature;
pub use progress::{Delivery, FeatureStatus, Progress, State};

pub const NAME: &str = "CONTRACT.md";

pub struct Contract {
    /// From the project's root.
    pub path: String,
    pub features: Vec<Feature>,
}

/// The path from the root of the file that was typed, or else of the nearest contract from `cwd` upwards.
pub fn locate(project: &Project, cwd: &Path, typed: Option<&Path>) -> Option<String> {
    if let Some(typed) = typed {
        return Some(paths::relative(&project.root, &paths::real(&paths::absolute(cwd, typed))));
    }
    let folders = cwd.ancestors().map_while(|folder| folder.strip_prefix(&project.root).ok());
    let mut paths = folders.map(|folder| source::child(&source::slashed(folder), NAME));
    paths.find(|path| project.rule_files.is_file(path) || project.root.join(path).symlink_metadata().is_ok())
}

impl Contract {
    /// A contract with a mistake gives no verdict on any feature: the mistake may be in what would have failed it.
    pub fn read(project: &Project, path: &str) -> Result<Self, Vec<Notice>> {
        let text = project.rule_files.read(path, RULE_FILE_LIMIT);
        let text = text.map_err(|cause| vec![Notice::unreadable(path, &cause)])?;
        if let Some(conflict) = Notice::of_conflict(path, &text) {
            return Err(vec![conflict]);
        }
        // After `##`, another kind of space would hide a feature's heading.
        let text = source::without_lone_cr(&text).replace(['\u{a0}', '\u{3000}'], " ");
        let mut reader = feature::Reader {
            file: Quotable::new(path, &text),
            book: Rulebook::new(&*project.rule_files, &project.config, &[]),
            mistakes: Vec::new(),
        };
        let features = reader.features(&outline::sections(&text));
        if features.is_empty() && reader.mistakes.is_empty() {
            let help = "write a heading such as `## acme: Profile of Acme`, and below it `- Deliverables: reports/acme.md`";
            reader
                .mistakes
                .push(Notice::error(Topic::Contract, "it lists no feature").about(path).with_help(help));
        }
        if reader.mistakes.is_empty() {
            Ok(Self { path: path.to_owned(), features })
        } else {
            Err(reader.mistakes)
        }
    }
}
