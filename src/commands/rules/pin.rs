//! `rules --pin`: rewrites the rule files of a plan.

use std::collections::HashSet;
use std::sync::Arc;

use base::finding::{Level, Notice, Topic};
use base::source::{self, Original, RULE_FILE_LIMIT, WorkTree};
use lint::rulebook::{self, Layer, Pins};

use crate::run::{Placed, Plan, Project};

/// Pins the rules of each file, and says what became of it.
pub fn pin(plan: &Plan) -> Vec<Placed> {
    let (mut seen, mut placed) = (HashSet::new(), Vec::new());
    let mut place =
        |project: &Arc<Project>, notice| placed.push(Placed { project: Arc::clone(project), notice });
    for (project, set) in &plan.rule_sets {
        for rule in set.rules.iter().map(|named| &named.rule) {
            if seen.insert(project.root.join(&rule.source.path)) {
                pin_file(project, &rule.source.path, rule.layer)
                    .into_iter()
                    .for_each(|it| place(project, it));
            }
        }
    }
    if let Some((project, _)) = plan.rule_sets.first().filter(|_| placed.is_empty()) {
        let notice = Notice::new(Level::Note, Topic::Pin, "nothing to pin: no check rests on plain words");
        placed.push(Placed { project: Arc::clone(project), notice });
    }
    placed
}

fn pin_file(project: &Project, label: &str, layer: Layer) -> Vec<Notice> {
    let original = match Original::read(&project.root.join(label), RULE_FILE_LIMIT) {
        Ok(original) => original,
        Err(cause) => return vec![Notice::unreadable(label, &cause)],
    };
    if source::conflict_line(&original.text).is_some() {
        return vec![Notice::error(Topic::Pin, "not pinned, as it has a merge conflict").about(label)];
    }
    let folder = source::folder_of(label);
    let Pins { edits, mut notices } = match source::join("", label) {
        Some(_) => rulebook::pin(&original.text, label, &*project.rule_files, folder),
        None => rulebook::pin(&original.text, label, &WorkTree::new(&project.root.join(folder)), ""),
    };
    let pinned = match edits.len() {
        0 => return notices,
        1 => "pinned 1 rule".to_owned(),
        count => format!("pinned {count} rules"),
    };
    let notice = match (original.rewrite(&[edits]), layer) {
        (Err(cause), _) => Notice::error(Topic::Pin, format!("not pinned: {cause}")),
        (Ok(()), Layer::Preference) => Notice::new(Level::Note, Topic::Pin, pinned),
        (Ok(()), Layer::Hard) => {
            Notice::new(Level::Note, Topic::Pin, format!("{pinned}, so the file now needs a signature"))
                .with_help("a human reads the new blocks, then signs the commit or runs `evalcheck approve`")
        }
    };
    notices.push(notice.about(label));
    notices
}
