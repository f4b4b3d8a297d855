//! Where rules, reports and waivers miss each other. A run must not pass over that in silence.

use std::collections::BTreeSet;

use base::finding::{Notice, Topic};
use base::source::{self, Position, ReadError};
use lint::rulebook::{NamedRule, Rule};

use super::{Job, Plan};
use crate::run::Project;
use crate::waivers::Waiver;

/// None of these rule files has a rule that can run.
pub fn no_rules<'f>(project: &Project, files: impl Iterator<Item = &'f String>) -> Notice {
    let files: BTreeSet<String> = files.map(|file| project.shown(file)).collect();
    if files.is_empty() {
        let message = format!("no rules: there is no AGENTS.md in {}", project.root.display());
        let help = "write your rules in AGENTS.md, or try the built-in rules with `--preset research`";
        return Notice::error(Topic::NoRules, message).with_help(help);
    }
    let message = format!("no checkable rule in {}", Vec::from_iter(files).join(", "));
    let help = "`evalcheck propose` has your agent write checks for these rules, or add one such as \
         `- Every figure needs a source.`; `evalcheck rules` shows how each is read";
    Notice::error(Topic::NoRules, message).with_help(help)
}

/// In a full run, a rule that reaches no report most likely has a slip in its `paths`.
pub fn idle_rule(project: &Project, NamedRule { id, rule }: &NamedRule, plan: &Plan) -> Option<Notice> {
    let is_awaited =
        |base| awaits_reports(project, base, rule, &plan.jobs, plan.rules().map(|(_, named)| named));
    let is_idle = rule.checks.iter().any(|check| {
        !plan.jobs.iter().any(|job| check.applies_to(&job.path))
            && !check.paths.as_ref().is_some_and(|it| it.bases().all(is_awaited))
    });
    is_idle.then(|| {
        Notice::warning(Topic::UnusedRules, format!("the rule `{id}` applies to no report"))
            .with_help(
                "`paths` and `exclude` start at the rule file's folder, or at the root after a leading `/`",
            )
            .about(&rule.source.path)
            .at(Position { line: rule.source.line, column: 1 })
    })
}

/// Whether a place is no slip of the pen: it is an empty folder, or a rule or the configuration says to write there.
pub fn awaits_reports<'r>(
    project: &Project,
    base: &str,
    rule: &Rule,
    jobs: &[Job],
    mut rules: impl Iterator<Item = &'r NamedRule>,
) -> bool {
    let config = &project.config;
    let holds_reports = jobs.iter().any(|job| source::is_within(&job.path, base));
    let is_empty =
        project.files().names_in(base).is_ok_and(|names| names.iter().all(|it| it.starts_with('.')));
    let mut is_named = || {
        let from_rule_file = base.strip_prefix(source::folder_of(&rule.source.path)).unwrap_or(base);
        let is_part_of_path = |c: char| c.is_ascii_alphanumeric() || "/._-".contains(c);
        let names_it = |text: &str| {
            text.split(|c| !is_part_of_path(c) && (c.is_ascii() || !base.contains(c))).any(|word| {
                let looks_like_path = word.contains('/') || source::is_markdown(word.trim_end_matches('.'));
                looks_like_path && word.trim_matches(['/', '.']) == from_rule_file.trim_matches(['/', '.'])
            })
        };
        rules.any(|named| names_it(&named.rule.source.text))
    };
    let is_due =
        config.expect.iter().any(|path| source::is_within(path, base)) || config.sign_off.matches(base);
    !holds_reports && (is_empty || is_due || is_named())
}

/// The waivers of reports that no longer exist.
pub fn orphans(project: &Project) -> impl Iterator<Item = &Waiver> {
    let by_report = project.waivers().all().chunk_by(|a, b| a.path == b.path);
    by_report
        .filter(|waivers| project.files().read(&waivers[0].path, 0) == Err(ReadError::NotFound))
        .flatten()
}

/// Reports that pass only because nothing looks at them.
pub fn unruled_reports(project: &Project, jobs: &[Job]) -> Option<Notice> {
    let mut unruled = jobs.iter().filter(|job| job.checks().next().is_none());
    let first = project.shown(&unruled.next()?.path);
    let others = match unruled.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    Some(Notice::warning(Topic::NoRules, format!("no checkable rule applies to {first}{others}")))
}
