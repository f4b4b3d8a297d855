//! `evalcheck waive`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::finding::{Level, Severity, Topic, Verdict};
use base::fs::cannot;
use base::source::conflict_line;
use clap::{ArgGroup, Args};
use gate::git::Checkout;

use crate::cli::rule_sources::RuleSources;
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment};
use crate::output::{counted, write_notices};
use crate::run::{self, Checked, Placed, Plan, Request, Summary};
use crate::shared;
use crate::waivers::{self, Change, FINGERPRINT_DIGITS, Waiver, Waivers};

const SHORTEST_PREFIX: usize = 4;

pub const EXAMPLES: &str = "\
Examples:
  evalcheck waive 3f9a61c2 --reason \"quotes the CEO\"  Accept one finding
  evalcheck waive --all --reason \"older reports\"      Accept every finding there is now
  evalcheck waive --prune                             Remove the waivers that match nothing";

#[derive(Args)]
#[command(group = ArgGroup::new("what").required(true).multiple(true))]
pub struct Arguments {
    /// Fingerprints, or their first digits; with `--all` or `--prune`, reports or folders
    #[arg(value_name = "FINGERPRINT|PATH", group = "what")]
    names: Vec<PathBuf>,
    /// Accept every finding
    #[arg(long, group = "what")]
    all: bool,
    /// Remove the waivers that match nothing
    #[arg(long, group = "what", conflicts_with_all = ["all", "reason"])]
    prune: bool,
    /// Why the findings are accepted, for the human who signs
    #[arg(long, value_name = "TEXT", required_unless_present = "prune")]
    reason: Option<String>,
    /// Look for the fingerprints here, and not in the usual reports (repeatable)
    #[arg(long = "in", value_name = "PATH", conflicts_with_all = ["all", "prune"])]
    within: Vec<PathBuf>,
    #[command(flatten)]
    sources: RuleSources,
}

/// A waiver with the root of its project.
type Rooted = (PathBuf, Waiver);

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let Arguments { names, all, prune, reason, within, sources } = arguments;
    let (paths, typed) = if all || prune { (names, Vec::new()) } else { (within, names) };
    let plan = Plan::for_check(&sources.into_request(paths)?);
    let (found, summary) = survey(&plan, reason.as_deref())?;
    let (count, outcome) = if prune {
        let needs_whole = rules_without_their_reports(&plan);
        let conflicted =
            plan.jobs.iter().filter(|job| job.text().is_ok_and(|it| conflict_line(&it).is_some()));
        let conflicted = BTreeSet::from_iter(conflicted.map(|job| (&job.project.root, &job.path)));
        // The marks of a merge conflict join the sentences beside them, until it is resolved.
        let stale = summary.stale.iter().filter(|(project, waiver)| {
            !needs_whole.contains(&(&project.root, &waiver.rule))
                && !conflicted.contains(&(&project.root, &waiver.path))
        });
        let stale = stale.map(|(project, waiver)| (project.root.clone(), waiver.clone()));
        let count = store(stale.collect(), Change::Remove)?;
        (count, format!("Removed {} from {}.", counted(count, "stale waiver"), Waivers::PATH))
    } else {
        let count = store(if all { found } else { chosen(found, &typed, &plan)? }, Change::Add)?;
        (count, format!("Waived {} in {}.", counted(count, "finding"), Waivers::PATH))
    };
    Terminal::open().print(|streams| match count {
        0 if prune => writeln!(streams.out, "No stale waiver to remove."),
        0 => writeln!(streams.out, "Nothing new to waive."),
        _ => writeln!(
            streams.out,
            "{outcome}\nThe file is protected: the gate and `--approved` accept the change only with a human's \
             signature (`evalcheck approve`)."
        ),
    })?;
    Ok(Verdict::Clean)
}

/// The rules that compare reports, by the root of each sparse checkout. The other report may only be left out.
fn rules_without_their_reports(plan: &Plan) -> BTreeSet<(&PathBuf, &String)> {
    let comparing = plan.jobs.iter().flat_map(|job| {
        let checks = job.checks().filter(|(.., check)| check.compares_reports());
        checks.map(|(named, ..)| (&job.project.root, &named.id))
    });
    let mut rules = BTreeSet::from_iter(comparing);
    rules.retain(|(root, _)| Checkout::new(root).index_beyond_disk().is_some());
    rules
}

/// Waives every finding of a run with no path in `cwd`, and returns how many that adds.
pub fn waive_all(cwd: &Path, reason: &str) -> Result<usize, Failure> {
    let mut plan = Plan::for_check(&Request { cwd: cwd.to_owned(), ..Request::default() });
    // A project that has yet to write its first report has nothing to accept.
    plan.notices.retain(|placed| placed.notice.topic != Topic::NoReports);
    store(survey(&plan, Some(reason))?.0, Change::Add)
}

/// Runs the checks. With a reason, also makes a waiver for each finding.
fn survey(plan: &Plan, reason: Option<&str>) -> Result<(Vec<Rooted>, Summary), Failure> {
    if reason.is_some_and(|reason| reason.trim().is_empty()) {
        return Err(Failure::Other("the reason is empty: say why the findings are accepted".into()));
    }
    let gather = |report: &Checked| reason.map_or_else(Vec::new, |reason| waivers_for(report, reason));
    let (found, summary) = run::collect(plan, environment::cores(), gather);
    let failures = summary.notices.iter().filter(|Placed { notice, .. }| {
        notice.level == Level::Error || notice.topic == Topic::BrokenPreference
    });
    Terminal::open().print(|streams| write_notices(streams.err, failures, streams.err_style, true))?;
    match summary.verdict(Severity::Error) {
        Verdict::Undecided => {
            Err(Failure::Other("the check has no verdict, so no waiver was changed".into()))
        }
        _ => Ok((found, summary)),
    }
}

/// The findings that the typed fingerprints name. One that is already waived is known, and adds nothing.
fn chosen(mut found: Vec<Rooted>, typed: &[PathBuf], plan: &Plan) -> Result<Vec<Rooted>, Failure> {
    let stored = plan.jobs.iter().flat_map(|job| job.project.waivers().of_report(&job.path).all);
    let known =
        found.iter().map(|(_, waiver)| waiver).chain(stored).map(|waiver| waiver.fingerprint.as_str());
    let known: BTreeSet<&str> = known.collect();
    let wanted = typed.iter().map(|typed| resolve(&typed.to_string_lossy(), &known).map_err(Failure::Other));
    let wanted: BTreeSet<String> = wanted.collect::<Result<_, _>>()?;
    found.retain(|(_, waiver)| wanted.contains(&waiver.fingerprint));
    Ok(found)
}

fn resolve(typed: &str, known: &BTreeSet<&str>) -> Result<String, String> {
    let prefix = typed.to_ascii_lowercase();
    let is_hex = prefix.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !is_hex || !(SHORTEST_PREFIX..=FINGERPRINT_DIGITS).contains(&prefix.len()) {
        return Err(format!(
            "`{typed}` is not a fingerprint, which has {SHORTEST_PREFIX} to {FINGERPRINT_DIGITS} digits of 0-9 \
             and a-f; to waive a whole report, add `--all`"
        ));
    }
    let mut matches = known.range(prefix.as_str()..).take_while(|known| known.starts_with(&prefix));
    match (matches.next(), matches.next()) {
        (Some(only), None) => Ok((*only).to_owned()),
        (Some(one), Some(other)) => Err(format!("`{typed}` is ambiguous: it starts both {one} and {other}")),
        (None, _) => Err(format!(
            "no finding has the fingerprint `{typed}`; `evalcheck` shows the current ones, and `--in PATH` looks \
             in other reports"
        )),
    }
}

fn store(waivers: Vec<Rooted>, change: fn(Vec<Waiver>) -> Change) -> Result<usize, Failure> {
    let mut by_root: BTreeMap<PathBuf, Vec<Waiver>> = BTreeMap::new();
    waivers.into_iter().for_each(|(root, waiver)| by_root.entry(root).or_default().push(waiver));
    let counts = by_root.into_iter().map(|(root, waivers)| {
        shared::ensure_at_hand(&root, Waivers::PATH)?;
        Ok(waivers::update(&root, &change(waivers)).map_err(cannot("update", root.join(Waivers::PATH)))?)
    });
    counts.sum()
}

fn waivers_for(report: &Checked, reason: &str) -> Vec<Rooted> {
    // The waivers are committed, and a report that git ignores is private.
    let is_private = report.project.files().is_private(report.path);
    let waivers = report.findings.iter().map(|finding| {
        let waiver = Waiver::of(finding, &report.identities, reason.trim());
        if is_private { Waiver { excerpt: "(git ignores this report)".into(), ..waiver } } else { waiver }
    });
    waivers.map(|waiver| (report.project.root.clone(), waiver)).collect()
}
