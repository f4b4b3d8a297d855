//! Which problems are the agent's doing.
//!
//! A write through a shell is not seen, so every change counts as the agent's unless there is evidence for another
//! author: it was there before the agent went to work, another session wrote it, or git brought it in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::finding::digest;
use gate::git::{self, Id, Repository};

use super::inspection::{self, Inspection, Problem};
use super::state::{Inherited, State};
use super::{HookContext, drift, writers};
use crate::run::Plan;

/// A session or a turn begins. `plan` saves making one for this work tree.
pub fn resume(hook: &HookContext, plan: Option<&Plan>) {
    let state = hook.state();
    if !state.is_at_work && hook.sub_agent(&state).is_none() {
        writers::claim_work_tree(hook);
        note_inherited(hook, &state, plan);
        for other in hook.others(&state) {
            note_inherited(&other, &other.state(), None);
        }
    }
}

fn note_inherited(hook: &HookContext, state: &State, plan: Option<&Plan>) {
    if state.is_at_work {
        return;
    }
    let inspect = |plan: &Plan| inspection::inspect(hook, plan, false);
    let found =
        plan.map_or_else(|| inspect(&inspection::changed_reports(hook, state.began_at.as_deref())), inspect);
    let anchor = state.anchor.clone().or_else(|| drift::anchor(hook));
    // If this is lost, the agent answers for every changed report.
    let _ = hook.update(|state| {
        (state.is_at_work, state.resumed_at) = (true, Some(hook.around.now.as_millisecond()));
        (state.inherited, state.failing, state.anchor) = (by_report(&found), found.failing(), anchor);
        state.written.clear();
    });
}

fn by_report(inspection: &Inspection) -> BTreeMap<PathBuf, Inherited> {
    let mut reports = BTreeMap::<PathBuf, Inherited>::new();
    for problem in &inspection.problems {
        let report = reports.entry(problem.path.clone()).or_default();
        let (rule, line) =
            (problem.rule.as_ref().map_or("", |(id, _)| id), problem.position.map(|at| at.line));
        report.text = inspection.digests.get(&problem.path).cloned();
        report.problems.insert(digest(&[rule, &line.unwrap_or_default().to_string(), &problem.message], 4));
    }
    reports
}

/// Records the writes that the host tells of, and returns those that are in some work tree of the session.
pub fn note_writes(hook: &HookContext, mut files: Vec<PathBuf>, is_ahead: bool) -> Vec<PathBuf> {
    files.retain(|file| hook.root_of(file).is_some());
    let is_delegated = !files.is_empty() && hook.state().is_delegated;
    let roots: BTreeSet<&Path> = files.iter().filter_map(|file| hook.root_of(file)).collect();
    for tree in roots.into_iter().map(|root| hook.at(root)) {
        let is_home = tree.around.root == hook.around.root;
        // No prompt announces the work in a tree that the agent reaches from outside.
        if is_ahead && !is_delegated && !(is_home && hook.around.cwd.starts_with(&tree.around.root)) {
            note_inherited(&tree, &tree.state(), None);
        }
        let own = Vec::from_iter(files.iter().filter(|file| tree.holds(file)).cloned());
        // A parent answers for what its sub-agents leave.
        if !is_delegated {
            writers::note(&tree, &own);
        }
        let _ = tree.update(|state| {
            state.is_at_work = true;
            state.written.extend(own);
        });
        if !is_home {
            let _ = hook.update(|state| state.other_roots.insert(tree.around.root.clone()));
        }
    }
    files
}

/// Takes out the problems of each report that someone else has left as it is.
pub fn take_problems_of_others(
    hook: &HookContext,
    state: &State,
    inspection: &mut Inspection,
) -> Vec<Problem> {
    let mut reports = by_report(inspection);
    let mut of_others = BTreeSet::new();
    let is_inherited = |file: &PathBuf, now: &mut Inherited| {
        state
            .inherited
            .get(file)
            .is_some_and(|then| then.text == now.text && now.problems.is_subset(&then.problems))
    };
    of_others.extend(reports.extract_if(.., is_inherited).map(|(file, _)| file));
    let unclaimed = BTreeSet::from_iter(reports.into_keys().filter(|file| !state.written.contains(file)));
    if !unclaimed.is_empty() {
        let written = state.resumed_at.map(|since| writers::of_other_sessions(hook, since));
        of_others.extend(&unclaimed & &written.unwrap_or_default());
        of_others.extend(brought_by_git(hook, state, unclaimed).unwrap_or_default());
    }
    inspection.problems.extract_if(.., |problem| of_others.contains(&problem.path)).collect()
}

/// Those `reports` that only a pull, a merge or a change of branch has made due.
fn brought_by_git(
    hook: &HookContext,
    state: &State,
    mut reports: BTreeSet<PathBuf>,
) -> Result<BTreeSet<PathBuf>, git::Error> {
    let repository = Repository::at(&hook.around.root)?;
    let moves = repository.head_moves();
    let in_session = state.moves_in_session(&moves);
    let is_plain =
        |note: &str| ["commit:", "commit (initial)", "revert:"].iter().any(|it| note.starts_with(it));
    if in_session.iter().all(|(_, note)| is_plain(note)) {
        return Ok(BTreeSet::new());
    }
    for (at, (commit, note)) in in_session.iter().enumerate() {
        if is_plain(note) || note.starts_with("commit") || note.contains("(continue)") {
            for path in authored(&repository, *commit, moves.get(at + 1).map(|(id, _)| *id))? {
                reports.remove(&hook.around.root.join(path));
            }
        }
    }
    let uncommitted = inspection::changed_reports(hook, Some("HEAD"));
    let named = uncommitted.notices.iter().filter_map(|placed| placed.notice.path.as_ref());
    for path in uncommitted.jobs.iter().map(|job| &job.path).chain(named) {
        reports.remove(&hook.around.root.join(path));
    }
    Ok(reports)
}

/// The paths in which a commit differs from what HEAD was `before` it, and from all that it merges.
fn authored(repository: &Repository, id: Id, before: Option<Id>) -> Result<BTreeSet<String>, git::Error> {
    let commit = repository.commit(id)?;
    let differing = |other: Option<Id>| -> Result<BTreeSet<String>, git::Error> {
        let tree = other.map(|id| repository.commit(id)).transpose()?.map(|commit| commit.tree);
        Ok(repository.differences(tree, commit.tree)?.into_iter().map(|it| it.path).collect())
    };
    let first = differing(before.or(commit.parents.first().copied()))?;
    commit.parents.iter().skip(1).try_fold(first, |paths, merged| Ok(&paths & &differing(Some(*merged))?))
}
