//! Rule files that are not as approved. A shell command gets past the guard, and the host loads what it wrote.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::finding::digest;
use base::source::{self, Files, RULE_FILE_LIMIT};
use gate::git::{Checkout, Repository, TreeFiles};
use gate::{ApprovedHistory, ApprovedRules};
use lint::rulebook::Config;

use super::HookContext;
use super::feedback::some_of;
use super::restore::restore;
use super::state::State;
use crate::output::printable;
use crate::run::{ApprovedFiles, Plan};

/// More commands than this would crowd out the findings.
const MOST_COMMANDS: usize = 4;
/// In bytes. A command that was cut short would do something else.
const LONGEST_COMMAND: usize = 300;

#[derive(Default)]
pub struct Comparison {
    /// The project with its approved rules, if it has any.
    pub approved: Option<ApprovedFiles>,
    pub protected: BTreeSet<String>,
    pub edits: Vec<Edit>,
    /// Why there are no approved rules.
    pub caveat: Option<String>,
    /// It is empty where the rules are unguarded, and `None` where git cannot tell.
    pub anchor: Option<String>,
}

pub struct Edit {
    pub path: String,
    /// Tells this edit of the file from the next.
    pub digest: String,
    restore: String,
}

/// Unguarded rules are compared with those of the commit that the session `began_at`.
pub fn compare(hook: &HookContext, began_at: Option<&str>, plan: &Plan) -> Comparison {
    let Ok(repository) = Repository::at(&hook.around.root).map(Arc::new) else {
        let caveat = "the rules are unguarded, because this folder is not a git repository";
        return Comparison { caveat: Some(caveat.into()), ..Comparison::default() };
    };
    let now = hook.around.now.as_second();
    let approved = ApprovedRules::remembered(&repository, now);
    let anchor = anchor_of(&approved);
    let (rules, caveat) = match approved {
        Ok(rules) => (Some(rules), None),
        Err(error) => {
            let history = began_at.and_then(|commit| ApprovedHistory::walk(&repository, Some(commit)).ok());
            (history.and_then(|mut history| history.current(None, now).ok()), Some(caveat(&error)))
        }
    };
    let Some(rules) = rules else { return Comparison { caveat, anchor, ..Comparison::default() } };
    let (tree, protected) = (rules.tree, rules.paths.iter().cloned().collect());
    let protect = Config::load(&TreeFiles::new(&repository, tree)).0.protect;
    let work_tree = Arc::new(Checkout::new(&hook.around.root));
    let files = ApprovedFiles::new(&repository, rules, work_tree.clone());
    let (folder, reports) = (hook.folder(), plan.jobs.iter().chain(&plan.unchanged));
    let paths = files.differing(reports.map(|job| source::folder_of(&job.path)).chain([folder.as_str()]));
    // A person's own instructions, such as CLAUDE.local.md, are in no commit and never will be.
    let edits = paths.into_iter().filter(|path| !(path.contains(".local.") && repository.is_ignored(path)));
    let is_free = |path: &str| {
        let is_taken = hook.around.root.join(path).symlink_metadata().is_ok();
        !is_taken && !gate::is_protected(path) && !protect.matches(path)
    };
    let edits = edits.map(|path| Edit {
        digest: digest(&[&path, &work_tree.read(&path, RULE_FILE_LIMIT).unwrap_or_default()], 8),
        restore: restore(hook, &repository, tree, &path, &is_free)
            .ok()
            .filter(|command| command.len() <= LONGEST_COMMAND && printable(command) == *command)
            .unwrap_or_else(|| "evalcheck gate".into()),
        path,
    });
    Comparison {
        edits: edits.collect(),
        approved: caveat.is_none().then_some(files),
        protected,
        caveat,
        anchor,
    }
}

pub fn anchor(hook: &HookContext) -> Option<String> {
    let repository = Arc::new(Repository::at(&hook.around.root).ok()?);
    anchor_of(&ApprovedRules::remembered(&repository, hook.around.now.as_second()))
}

fn anchor_of(approved: &Result<ApprovedRules, gate::Error>) -> Option<String> {
    match approved {
        Ok(rules) => Some(rules.anchor.short()),
        Err(gate::Error::NoAnchor) => Some(String::new()),
        Err(_) => None,
    }
}

/// The rules of an anchor need no signature, so a new one replaces them without making any file differ.
pub fn new_anchor(state: &mut State, comparison: &Comparison) -> Option<String> {
    let now = comparison.anchor.as_ref()?;
    let before = state.anchor.replace(now.clone()).filter(|before| before != now)?;
    let change = match (before.as_str(), now.as_str()) {
        ("", _) => format!("the rules were unguarded, and those of commit {now} now count as approved"),
        (_, "") => format!("the rules were guarded from commit {before}, and no longer are"),
        _ => format!("the rules were guarded from commit {before}, and those of {now} now count as approved"),
    };
    Some(format!(
        "evalcheck: the anchor changed during this session: {change}. That needs no signature. If you did not do \
         it, check the rules and the signers with `evalcheck history`."
    ))
}

fn caveat(error: &gate::Error) -> String {
    match error {
        gate::Error::NoAnchor => {
            "the rules are unguarded, because no commit of this branch has a signer list; merge the branch that has \
             one, or if none does run `evalcheck init --new-key` in your own terminal"
                .into()
        }
        other => format!("reports are checked under the work tree's rules, because {other}"),
    }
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
             Your text is kept under the new name. Propose a rule in MEMORY.md, with `evalcheck memory add`. If the \
             change is not yours, leave it and say so.",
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
    let lines = edits.iter().take(MOST_COMMANDS).map(|edit| format!("  {}", edit.restore));
    Vec::from_iter(lines).join("\n")
}
