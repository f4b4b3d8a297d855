//! `paths` that match no report.

use std::sync::Arc;

use base::finding::{Level, Notice, Topic};
use base::source;
use lint::rulebook::{Globs, NamedRule, Rule, RuleCheck};

use super::diagnosis::{at_rule, at_value};
use super::{Diagnosis, DoctorContext};
use crate::run::plan::awaits_reports;

const HELP: &str =
    "correct it: `paths` and `exclude` start at the rule file's folder, or at the root after a leading `/`";

pub fn examine(context: &DoctorContext, diagnosis: &mut Diagnosis) {
    if context.reports.jobs.is_empty() {
        let message = "there is no report yet, so no rule's `paths` could be tried";
        return diagnosis.add(Notice::new(Level::Note, Topic::NoReports, message));
    }
    let is_limited =
        |check: &RuleCheck| ["paths", "exclude"].iter().any(|key| check.values.contains_key(*key));
    context.each_rule(
        |rule| rule.checks.iter().any(is_limited),
        |NamedRule { id, rule }, file| {
            let reports = reports_under(rule, context);
            for check in rule.checks.iter().filter(|check| is_limited(check)) {
                let idle = idle_globs(rule, check, &reports);
                for (written, globs) in &idle {
                    let message = format!("`{written}` matches no report");
                    let is_awaited = |base| {
                        let rules = context.rules.rules().map(|(_, named)| named);
                        awaits_reports(context.project, base, rule, &context.reports.jobs, rules)
                    };
                    let notice = match globs.bases().all(is_awaited) {
                        true => Notice::new(Level::Note, Topic::IdlePaths, format!("{message} yet")),
                        false => Notice::error(Topic::IdlePaths, message).with_help(HELP),
                    };
                    diagnosis.add(at_value(notice, rule, file, "paths", written));
                }
                if idle.is_empty()
                    && !reports.is_empty()
                    && !reports.iter().any(|path| check.applies_to(path))
                {
                    let message = format!("`exclude` leaves the rule `{id}` no report");
                    diagnosis.add(at_rule(Notice::error(Topic::IdlePaths, message).with_help(HELP), rule));
                }
            }
        },
    );
}

/// The reports in whose folder the rule holds.
fn reports_under<'p>(rule: &Arc<Rule>, context: &'p DoctorContext) -> Vec<&'p str> {
    let by_rules = context.reports.jobs.chunk_by(|a, b| Arc::ptr_eq(&a.rules, &b.rules));
    let held =
        by_rules.filter(|jobs| jobs[0].rules.rules.iter().any(|named| named.rule.source == rule.source));
    held.flatten().map(|job| job.path.as_str()).collect()
}

fn idle_globs<'c>(rule: &Rule, check: &'c RuleCheck, reports: &[&str]) -> Vec<(&'c str, Globs)> {
    let folder = source::folder_of(&rule.source.path);
    let compiled = |written: &'c str| Some((written, Globs::new(folder, &[written.into()]).ok()?));
    let all = check.strings("paths").into_iter().filter_map(compiled);
    all.filter(|(_, globs)| !reports.iter().any(|path| globs.matches(path))).collect()
}
