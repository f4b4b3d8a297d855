//! Rule files that are not as approved. A shell command gets past the guard, and the host loads what it wrote.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Workplace;
use super::feedback::some_of;
use crate::finding::digest;
use crate::gate::{self, ApprovedHistory, ApprovedRules, Restore};
use crate::git::{self, Id, Repository};
use crate::output::{clipped, restore_command, shell_word};
use crate::run::{ApprovedFiles, Plan};
use crate::source::{self, Files, RULE_FILE_LIMIT, WorkTree};

/// More commands than this would crowd out the findings.
const MOST_COMMANDS: usize = 4;

#[derive(Default)]
pub struct Comparison {
    /// The project with its approved rules, if it has any.
    pub approved: Option<ApprovedFiles>,
    pub protected: BTreeSet<String>,
    pub edits: Vec<Edit>,
    /// Why there are no approved rules.
    pub caveat: Option<String>,
}

pub struct Edit {
    pub path: String,
    /// Tells this edit of the file from the next.
    pub digest: String,
    restore: String,
}

/// Unguarded rules are compared with those of the commit that the session `began_at`.
pub fn compare(place: &Workplace, began_at: Option<&str>, plan: &Plan) -> Comparison {
    let Ok(repository) = Repository::at(&place.around.root).map(Arc::new) else {
        let caveat = "the rules are unguarded, because this folder is not a git repository";
        return Comparison { caveat: Some(caveat.into()), ..Comparison::default() };
    };
    let now = place.around.now.as_second();
    let (rules, caveat) = match ApprovedRules::remembered(&repository, now) {
        Ok(rules) => (Some(rules), None),
        Err(error) => {
            let history = began_at.and_then(|commit| ApprovedHistory::walk(&repository, Some(commit)).ok());
            (history.and_then(|mut history| history.current(None, now).ok()), Some(caveat(&error)))
        }
    };
    let Some(rules) = rules else { return Comparison { caveat, ..Comparison::default() } };
    let (tree, protected) = (rules.tree, rules.paths.iter().cloned().collect());
    let work_tree = Arc::new(WorkTree::new(&place.around.root));
    let files = ApprovedFiles::new(&repository, rules, work_tree.clone());
    let (folder, reports) = (place.folder(), plan.jobs.iter().chain(&plan.unchanged));
    let paths = files.differing(reports.map(|job| source::folder_of(&job.path)).chain([folder.as_str()]));
    // A person's own instructions, such as CLAUDE.local.md, are in no commit and never will be.
    let edits = paths.into_iter().filter(|path| !(path.contains(".local.") && repository.is_ignored(path)));
    let edits = edits.map(|path| Edit {
        digest: digest(&[&path, &work_tree.read(&path, RULE_FILE_LIMIT).unwrap_or_default()], 8),
        restore: restore(place, &repository, tree, &path).unwrap_or_else(|_| "evalcheck gate".into()),
        path,
    });
    Comparison { edits: edits.collect(), approved: caveat.is_none().then_some(files), protected, caveat }
}

fn caveat(error: &gate::Error) -> String {
    match error {
        gate::Error::NoAnchor => {
            "the rules are unguarded, because no commit has a signer list; run `evalcheck \
                                  init --new-key` in your own terminal"
                .into()
        }
        other => format!("reports are checked under the work tree's rules, because {other}"),
    }
}

fn restore(
    place: &Workplace,
    repository: &Repository,
    approved: Id,
    path: &str,
) -> Result<String, git::Error> {
    let (head, shown) = (repository.resolve("HEAD")?, place.shown(&place.around.root.join(path)));
    let committed = repository.entry_at(repository.commit(head)?.tree, path)?;
    Ok(match repository.entry_at(approved, path)? {
        None => format!("rm -- {}", shell_word(&shown)),
        entry if entry == committed => restore_command(Restore::From(head), &shown, false),
        Some(entry) => format!("git cat-file blob {} > {}", entry.id.short(), shell_word(&shown)),
    })
}

impl Comparison {
    /// "AGENTS.md differs from what was approved".
    fn statement(&self, edits: &[&Edit]) -> String {
        let verb = if edits.len() == 1 { "differs" } else { "differ" };
        let reference =
            if self.caveat.is_none() { "what was approved" } else { "the session's first commit" };
        format!("{} {verb} from {reference}", some_of(edits.iter().map(|edit| edit.path.as_str())))
    }

    pub fn caveat_for_human(&self) -> Option<String> {
        self.caveat.as_ref().map(|caveat| format!("evalcheck: {caveat}."))
    }

    pub fn for_agent_at_start(&self, edits: &[&Edit]) -> String {
        format!(
            "evalcheck: {}. Reports are held to the approved rules, which `evalcheck context --approved` prints. \
             The edit may be a person's, and it is theirs to approve or to undo with:\n{}",
            self.statement(edits),
            commands(edits)
        )
    }

    pub fn for_agent_at_stop(&self, edits: &[&Edit]) -> String {
        format!(
            "evalcheck: {}, and only a person may change the rules. If the change is yours, undo it with:\n{}\n\
             and propose it in MEMORY.md with `evalcheck memory add`. If it is not yours, leave it and say so.",
            self.statement(edits),
            commands(edits)
        )
    }

    pub fn for_human(&self, edits: &[&Edit]) -> String {
        let keep = if self.caveat.is_none() {
            " Keep the change with `evalcheck approve`, or undo it:"
        } else {
            " To undo it:"
        };
        format!("evalcheck: {}.{keep}\n{}", self.statement(edits), commands(edits))
    }
}

fn commands(edits: &[&Edit]) -> String {
    let lines = edits.iter().take(MOST_COMMANDS).map(|edit| format!("  {}", clipped(&edit.restore, 200)));
    Vec::from_iter(lines).join("\n")
}
