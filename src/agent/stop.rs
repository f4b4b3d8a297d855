//! An agent wants to finish: it goes back to what it broke, or the person hears why it did not.

use std::collections::BTreeSet;

use super::drift::{self, Comparison, Edit};
use super::inspection::{self, Inspection, Problem};
use super::repair::Next;
use super::state::State;
use super::{Answer, Stop, Workplace, feedback, guard, skill_use};
use crate::finding::Severity;

pub fn answer(place: &Workplace, stop: &Stop) -> Answer {
    // The checks take the time, so they run outside the lock that parallel sub-agents share.
    let mut state = place.state();
    let sub_agent = place.sub_agent(&state);
    let (inspection, comparison) = match &sub_agent {
        Some(id) => (inspect_own(place, stop, &state, id), Comparison::default()),
        None => inspect_all(place, stop, &state),
    };
    let decide = |state: &mut State| decide(place, stop, state, sub_agent.as_ref(), &inspection, &comparison);
    place.update(decide).unwrap_or_else(|cause| {
        let mut answer = decide(&mut state);
        // With no count of the tries, the host's own mark is all that ends the loop.
        if answer.refusal.take_if(|_| stop.is_repeat).is_some() {
            answer.for_human.push(format!(
                "evalcheck: the agent stopped with errors, and its tries cannot be counted ({cause}). Run `evalcheck`."
            ));
        }
        answer
    })
}

fn inspect_own(place: &Workplace, stop: &Stop, state: &State, id: &str) -> Inspection {
    let mut written = state.sub_agents.get(id).map(|it| it.written.clone()).unwrap_or_default();
    let also = stop.writes.iter().map(|given| place.absolute(given));
    written.extend(also.filter(|file| guard::root_of(place, file).is_some()));
    inspection::inspect(place, &inspection::written_reports(place, &written), true)
}

fn inspect_all(place: &Workplace, stop: &Stop, state: &State) -> (Inspection, Comparison) {
    let mut plan = inspection::changed_reports(place, state.began_at.as_deref());
    let comparison = drift::compare(place, state.began_at.as_deref(), &plan);
    let at_work = state.sub_agents.values().filter(|it| it.is_at_work && stop.has_background_work);
    let unfinished: BTreeSet<_> = at_work.flat_map(|sub_agent| &sub_agent.written).collect();
    plan.jobs.retain(|job| !unfinished.contains(&job.project.root.join(&job.path)));
    (inspection::inspect(place, &plan, false), comparison)
}

fn decide(
    place: &Workplace,
    stop: &Stop,
    state: &mut State,
    sub_agent: Option<&String>,
    Inspection { problems, obstacles }: &Inspection,
    comparison: &Comparison,
) -> Answer {
    let (errors, warnings): (Vec<&Problem>, Vec<&Problem>) =
        problems.iter().partition(|problem| problem.severity == Severity::Error);
    let mut refusals = Vec::from_iter(edits_to_undo(stop, state, comparison));
    let mut for_human = Vec::new();
    state.turns += usize::from(sub_agent.is_none() && !stop.is_repeat);
    let repair = match sub_agent {
        Some(id) => &mut state.sub_agents.entry(id.clone()).or_default().repair,
        None => &mut state.parent,
    };
    match repair.next(&errors) {
        Next::Mend { is_last_try } => {
            let room =
                feedback::LONGEST.saturating_sub(refusals.iter().map(|it| feedback::length(it) + 2).sum());
            refusals.push(feedback::findings(problems, is_last_try, room));
        }
        Next::GiveUp => for_human.push(feedback::given_up(&errors)),
        Next::Finish(mended) => {
            let files = mended.into_iter().map(|(rule, path)| (rule, place.around.root.join(path)));
            let kept =
                files.filter(|(_, file)| file.is_file()).map(|(rule, file)| (rule, place.shown(&file)));
            refusals.extend(feedback::lesson_request(&kept.collect()));
            if refusals.is_empty() && sub_agent.is_none() && !stop.is_repeat {
                refusals.extend(skill_use::question(place, state));
            }
        }
    }
    if let Some(sub_agent) = sub_agent.and_then(|id| state.sub_agents.get_mut(id)) {
        sub_agent.is_at_work = !refusals.is_empty();
    } else if refusals.is_empty() {
        let mut obstacles = Vec::from_iter(obstacles);
        obstacles.retain(|obstacle| state.is_news(&[obstacle]));
        for_human.extend(feedback::obstacles(&obstacles));
        let warnings = (!warnings.is_empty()).then(|| feedback::warnings_left(&warnings));
        let remarks = warnings.into_iter().chain(comparison.caveat_for_human());
        for_human.extend(remarks.filter(|remark| state.is_news(&[remark])));
        for_human.extend(edits_left(state, comparison));
    }
    Answer { refusal: (!refusals.is_empty()).then(|| refusals.join("\n\n")), context: None, for_human }
}

/// Each edit is put to the agent once, and each file once in a turn: an agent that undoes its edit by hand may
/// never get the bytes right. A file that differed before the session is never its to undo.
fn edits_to_undo(stop: &Stop, state: &mut State, comparison: &Comparison) -> Option<String> {
    if !stop.is_repeat {
        state.edits_this_turn.clear();
    }
    let is_due = |edit: &&Edit| {
        !state.was_edited_before(&edit.path)
            && state.is_news(&[&edit.digest])
            && state.edits_this_turn.insert(edit.path.clone())
    };
    let edits = Vec::from_iter(comparison.edits.iter().filter(is_due));
    (!edits.is_empty()).then(|| comparison.for_agent_at_stop(&edits))
}

/// An unapproved rule steers every later turn, so it is named each time. Where nothing can be approved, no edit
/// would ever stop differing, so each one that the session made is named once.
fn edits_left(state: &mut State, comparison: &Comparison) -> Option<String> {
    let is_due = |edit: &&Edit| {
        comparison.caveat.is_none()
            || !state.was_edited_before(&edit.path) && state.is_news(&["left", &edit.digest])
    };
    let edits = Vec::from_iter(comparison.edits.iter().filter(is_due));
    (!edits.is_empty()).then(|| comparison.for_human(&edits))
}
