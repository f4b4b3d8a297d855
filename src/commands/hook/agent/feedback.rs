//! What a stop says about the reports.

use std::collections::{BTreeMap, BTreeSet};

use base::finding::Severity;

use super::inspection::Problem;
use super::repair::TRIES;
use crate::output::{clipped, counted, printable, shell_word};

/// In characters. Even in Chinese this is within every host's limit, and an agent reads a short list to its end.
pub const LONGEST: usize = 2_000;
const NAMED: usize = 3;
const NAMED_UNCHECKED: usize = 6;

/// The problems under their rules, errors first, in at most `room` characters.
pub fn findings(problems: &[Problem], is_last_try: bool, room: usize) -> String {
    let errors: Vec<&Problem> = problems.iter().filter(|it| it.severity == Severity::Error).collect();
    let mut opening = format!(
        "evalcheck found {}. Mend the reports, and leave the rules as they are. Never make up a source.",
        tally(&errors, "error")
    );
    if is_last_try {
        opening += " This is the last try: if you cannot mend something, tell the user what and why.";
    }
    let reports: BTreeSet<&str> = errors.iter().map(|error| error.report.as_str()).collect();
    let named = Vec::from_iter(reports.iter().map(|report| shell_word(report))).join(" ");
    let named = if named.chars().count() <= 200 { printable(&named) } else { "REPORT".into() };
    let closing = |left: usize| format!("\n{left} more: evalcheck --format concise -- {named}\n");

    let mut groups = grouped(problems);
    let mut room = room.saturating_sub(length(&opening) + length(&closing(problems.len())) + 1);
    for severity in [Severity::Error, Severity::Warning] {
        // Each rule gets its turn, so that a hundred of one kind do not hide the other kinds.
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) {
            for group in groups.iter_mut().filter(|group| group.problems[0].severity == severity) {
                is_growing |= group.show_another(&mut room);
            }
        }
    }
    let left = problems.len() - groups.iter().map(|group| group.shown).sum::<usize>();
    let body: String = groups.into_iter().map(|group| group.text).collect();
    format!("{opening}\n{body}{}", if left > 0 { closing(left) } else { String::new() }).trim_end().to_owned()
}

struct Group<'p> {
    problems: Vec<&'p Problem>,
    shown: usize,
    text: String,
}

fn grouped(problems: &[Problem]) -> Vec<Group<'_>> {
    let mut by_rule: BTreeMap<_, Vec<&Problem>> = BTreeMap::new();
    for problem in problems {
        let rule = problem.rule.as_ref().map(|(id, source)| (source, id));
        let own_help = rule.is_none().then_some(&problem.help);
        by_rule.entry((problem.severity == Severity::Warning, rule, own_help)).or_default().push(problem);
    }
    by_rule.into_values().map(|problems| Group { problems, shown: 0, text: String::new() }).collect()
}

impl Group<'_> {
    fn show_another(&mut self, room: &mut usize) -> bool {
        let Some(problem) = self.problems.get(self.shown) else { return false };
        let heading = if self.shown == 0 { heading(problem) } else { String::new() };
        let place = problem.position.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
        let more =
            format!("{heading}- {}{place} {}\n", printable(&problem.report), clipped(&problem.message, 320));
        let Some(rest) = room.checked_sub(length(&more)) else { return false };
        (*room, self.shown) = (rest, self.shown + 1);
        self.text += &more;
        true
    }
}

fn heading(problem: &Problem) -> String {
    let Some((id, source)) = &problem.rule else {
        return if problem.help.is_empty() {
            "\n".into()
        } else {
            format!("\nFix: {}\n", clipped(&problem.help, 200))
        };
    };
    let (severity, place) = (problem.severity.name(), printable(&source.path));
    let (id, text, help) = (clipped(id, 60), clipped(&source.text, 100), clipped(&problem.help, 200));
    format!("\n{severity}[{id}] {place}:{}: {text}\nFix: {help}\n", source.line)
}

pub fn length(text: &str) -> usize {
    text.chars().count()
}

/// "3 errors in reports/a.md and 1 more".
fn tally(problems: &[&Problem], noun: &str) -> String {
    let reports: BTreeSet<&str> = problems.iter().map(|problem| problem.report.as_str()).collect();
    format!("{} in {}", counted(problems.len(), noun), some_of(reports))
}

pub fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names = Vec::from_iter(names);
    let named = Vec::from_iter(names.iter().take(NAMED).map(|name| clipped(name, 100))).join(", ");
    if names.len() > NAMED { format!("{named} and {} more", names.len() - NAMED) } else { named }
}

pub fn lesson_request(mended: &BTreeSet<(String, String)>) -> Option<String> {
    let report = clipped(&shell_word(&mended.first()?.1), 200);
    let rules = some_of(mended.iter().map(|(rule, _)| rule.as_str()).collect::<BTreeSet<_>>());
    Some(format!(
        "evalcheck: you mended what {rules} found. If that taught you something which the rules do not say and \
         the next report needs, record the lesson in MEMORY.md:\n  \
         evalcheck memory add \"LESSON\" --seen {report}\n\
         If it is there already:\n  \
         evalcheck memory seen \"PART OF THE LESSON\" {report}\n\
         If there is none, record nothing. You are asked only once. Then give your final answer again, in full."
    ))
}

pub fn given_up(errors: &[&Problem]) -> String {
    format!(
        "evalcheck: the agent stopped with {}, after {TRIES} tries without progress. Run `evalcheck` to see them.",
        tally(errors, "error")
    )
}

pub fn errors_of_others(errors: &[&Problem]) -> String {
    format!(
        "evalcheck: {}, which this agent does not seem to have caused. Run `evalcheck` to see them.",
        tally(errors, "error")
    )
}

pub fn warnings_left(warnings: &[&Problem]) -> String {
    format!("evalcheck: {}. Run `evalcheck` to see them.", tally(warnings, "warning"))
}

/// `evalcheck` would not show these again, so more of them are named.
pub fn unchecked(reports: &[&String]) -> Vec<String> {
    let named =
        reports.iter().take(NAMED_UNCHECKED).map(|report| format!("evalcheck: {}.", clipped(report, 300)));
    let left = reports.len().saturating_sub(NAMED_UNCHECKED);
    let more = counted(left, "more report");
    let rest = format!("evalcheck: the same goes for {more}. See `git status --ignored` and `git reflog`.");
    named.chain((left > 0).then_some(rest)).collect()
}

/// What kept reports from being checked in full.
pub fn obstacles(obstacles: &[&String]) -> Vec<String> {
    let named = obstacles.iter().take(NAMED).map(|obstacle| format!("evalcheck: {}", clipped(obstacle, 400)));
    let left = obstacles.len().saturating_sub(NAMED);
    let rest = format!("evalcheck: {}. Run `evalcheck` to see them.", counted(left, "more problem"));
    named.chain((left > 0).then_some(rest)).collect()
}
