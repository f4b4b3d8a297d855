//! Says when a run in a guarded repository goes by other rules than the approved ones.

use std::sync::Arc;

use base::finding::{Level, Notice, Topic};
use base::source;
use gate::ApprovedRules;
use gate::git::Repository;

use super::{ApprovedFiles, Placed, Plan, Project};

/// A warning for each such project. No verdict rests on it, so the approved rules may be remembered ones, and the
/// history is walked once for each HEAD.
pub fn unapproved_rules(plan: &Plan, now: i64) -> Vec<Placed> {
    let mut projects = Vec::from_iter(plan.rule_sets.iter().map(|(project, _)| project));
    projects.dedup_by(|one, other| Arc::ptr_eq(one, other));
    projects.retain(|project| project.view.approved.is_none());
    projects.into_iter().flat_map(|project| project.place(notice(plan, project, now))).collect()
}

fn notice(plan: &Plan, project: &Arc<Project>, now: i64) -> Option<Notice> {
    let repository = Arc::new(Repository::at(&project.root).ok()?);
    let head = repository.head_tree().ok()?;
    // An unguarded history is spared the walk.
    if !gate::has_signer_list(&repository, head).ok()? && !project.root.join(gate::OWN_FOLDER).exists() {
        return None;
    }
    let rules = match ApprovedRules::remembered(&repository, now) {
        Ok(rules) => rules,
        Err(gate::Error::NoAnchor) => return None,
        Err(error) => {
            let message = format!("these rules are not known to be the approved ones: {error}");
            return Some(Notice::new(Level::Note, Topic::Gate, message));
        }
    };
    let sets = || plan.rule_sets.iter().filter(|(owner, _)| Arc::ptr_eq(owner, project));
    let used = Vec::from_iter(sets().flat_map(|(_, set)| &set.files));
    let approved = ApprovedFiles::new(&repository, rules, project.view.files.clone());
    let mut paths = approved.differing(used.iter().map(|path| source::folder_of(path)));
    // A person's own instructions are in no commit.
    paths.retain(|path| used.contains(&path) || !project.files().is_ignored(path));
    let verb = if paths.len() == 1 { "differs" } else { "differ" };
    let names = Vec::from_iter(paths.iter().map(|path| project.shown(path))).join(", ");
    let message = format!("{names} {verb} from what was approved, and this run goes by the edited version");
    let help = "`--approved` runs the approved rules, as the hooks do; `evalcheck approve` and a commit keep the edit";
    (!paths.is_empty()).then(|| Notice::warning(Topic::Gate, message).with_help(help))
}
