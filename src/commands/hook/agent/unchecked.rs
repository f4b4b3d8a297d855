//! Reports that a stop passes only because it does not look at them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base::finding::{Level, Notice, Topic};
use gate::git::{self, Repository};
use lint::rulebook::Config;

use super::HookContext;
use super::state::State;
use crate::run::{Plan, paths};

/// A line for each report that `was_failing` or had errors in the session's first commit and is gone, for each
/// new one that git ignores, and for each on a branch that the session left.
pub fn reports(
    hook: &HookContext,
    state: &State,
    plan: &Plan,
    was_failing: &BTreeMap<PathBuf, String>,
) -> Vec<String> {
    let root = &hook.around.root;
    let was_failing = was_failing.iter().map(|(file, text)| (paths::relative(root, file), text.clone()));
    let lost = plan.lost_reports(&was_failing.collect());
    let is_loss = |notice: &&Notice| (notice.topic, notice.level) == (Topic::Skipped, Level::Warning);
    let lost = plan.notices.iter().map(|placed| &placed.notice).filter(is_loss).chain(&lost);

    let is_new = |path: &&String| {
        let file = root.join(path);
        let time = file
            .metadata()
            .and_then(|it| it.modified())
            .ok()
            .and_then(|it| jiff::Timestamp::try_from(it).ok());
        state.written.contains(&file)
            || time.zip(state.resumed_at).is_some_and(|(it, since)| it.as_millisecond() >= since)
    };
    let ignored =
        plan.ignored.iter().filter(is_new).map(|path| (path, "git ignores it, so it is not checked"));
    let left = on_branches_left(hook, state, plan).unwrap_or_default();
    let lines: BTreeMap<&String, &str> = ignored
        .chain(lost.filter_map(|notice| Some((notice.path.as_ref()?, notice.message.as_str()))))
        .chain(left.iter().map(|(path, fate)| (path, fate.as_str())))
        .collect();
    lines.into_iter().map(|(path, fate)| format!("{}: {fate}", hook.shown(&root.join(path)))).collect()
}

/// The reports that the session committed before it checked out something that lacks them, each with where it is.
fn on_branches_left(
    hook: &HookContext,
    state: &State,
    plan: &Plan,
) -> Result<Vec<(String, String)>, git::Error> {
    let (repository, mut left) = (Repository::at(&hook.around.root)?, Vec::new());
    let Some(config) = plan.projects.first().map(|project| &project.config) else { return Ok(left) };
    let has_own_place = !config.reports.is_empty() || hook.around.root.join(Config::REPORTS_FOLDER).exists();
    let is_report = |path: &str| {
        config.could_be_report(path)
            && !config.has_other_role(path)
            && (config.is_among_reports(path) || !has_own_place)
    };
    let moves = repository.head_moves();
    for [(_, leaving), (tip, made)] in state.moves_in_session(&moves).array_windows() {
        let branch = leaving.strip_prefix("checkout: moving from ").and_then(|it| it.split(' ').next());
        let Some(branch) = branch.filter(|_| made.starts_with("commit")) else { continue };
        let tree_of = |commit| repository.commit(commit).map(|it| it.tree);
        let (fork, tree) = (tree_of(repository.fork_point(&tip.to_string())?)?, tree_of(*tip)?);
        let head = repository.head_tree()?;
        let fate = format!("it was committed on {branch}, which is not checked out, so it is not checked");
        for git::Difference { path, old, new } in repository.differences(Some(fork), tree)? {
            // A squash or a cherry-pick may have brought it here.
            if new.is_some() && is_report(&path) && repository.entry_at(head, &path)? == old {
                left.push((path, fate.clone()));
            }
        }
    }
    Ok(left)
}
