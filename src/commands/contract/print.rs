//! The listing of `evalcheck contract`.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Delivery, FeatureStatus, Progress, State};
use crate::output::json::write_answer;
use crate::output::style::{BOLD, DIM, GREEN, RED};
use crate::output::text::{clipped, counted, wrapped};
use crate::output::{Streams, Style, printable, shell_word, write_notices};
use crate::run::Project;

/// How many paths outside its boundary are named for one commit.
const MOST_PATHS: usize = 5;

pub fn write_human(
    progress: &Progress,
    project: &Project,
    style: Style,
    streams: &mut Streams,
) -> io::Result<()> {
    for standing in &progress.features {
        write_feature(streams.out, standing, project, style)?;
    }
    let err_style = streams.err_style;
    write_notices(streams.err_in_turn()?, &progress.notices, err_style, true)?;
    if progress.features.is_empty() {
        return Ok(());
    }
    let [done, failing, waiting] =
        [State::Done, State::Failing, State::NotStarted].map(|it| progress.count(it));
    let all = counted(progress.features.len(), "feature");
    writeln!(streams.out, "{all}: {done} done, {failing} failing, {waiting} not started.")
}

fn write_feature(
    out: &mut dyn Write,
    standing: &FeatureStatus,
    project: &Project,
    style: Style,
) -> io::Result<()> {
    let FeatureStatus { feature, state, .. } = standing;
    let (look, word) = match state {
        State::NotStarted => (DIM, "not started"),
        State::Failing => (RED, "failing"),
        State::Done => (GREEN, "done"),
    };
    let title =
        if feature.title.is_empty() { String::new() } else { format!(": {}", clipped(&feature.title, 80)) };
    writeln!(out, "{}{title} ({})", style.paint(BOLD, printable(&feature.id)), style.paint(look, word))?;
    for (label, is_met, text) in rows(standing, project) {
        let (look, mark) = match (is_met, state) {
            (true, _) => (GREEN, "ok  "),
            (false, State::NotStarted) => (DIM, "todo"),
            (false, _) => (RED, "fail"),
        };
        writeln!(out, "  {}  {label:6}  {}", style.paint(look, mark), wrapped(&text, style.width, 16))?;
    }
    writeln!(out)
}

fn rows(standing: &FeatureStatus, project: &Project) -> Vec<(&'static str, bool, String)> {
    let FeatureStatus { feature, deliveries, checks, commits, .. } = standing;
    let mut rows = Vec::new();
    for (path, delivery) in feature.deliverables.iter().zip(deliveries) {
        let remark = match delivery {
            Delivery::Missing => " does not exist",
            Delivery::Empty => " is empty",
            Delivery::Unreadable => " is no file of the project that can be read in full",
            Delivery::Uncommitted => " is not committed as it is",
            Delivery::Committed => "",
        };
        rows.push(("file", *delivery == Delivery::Committed, project.shown(path) + remark));
    }
    let mut passed: BTreeSet<&str> = checks.iter().map(|outcome| outcome.rule.as_str()).collect();
    for outcome in checks.iter().filter(|outcome| outcome.findings > 0) {
        passed.remove(outcome.rule.as_str());
        let (found, path) = (counted(outcome.findings, "finding"), project.shown(&outcome.path));
        rows.push((
            "rule",
            false,
            format!("{}: {found}; see `evalcheck check {}`", outcome.rule, shell_word(&path)),
        ));
    }
    rows.extend((!passed.is_empty()).then(|| ("rules", true, Vec::from_iter(passed).join(", "))));
    for work in commits {
        let mut outside: Vec<String> = work.outside().map(|path| project.shown(path)).collect();
        if outside.len() > MOST_PATHS {
            let more = format!("and {} more", outside.len() - MOST_PATHS);
            outside.splice(MOST_PATHS.., [more]);
        }
        let (id, subject) = (work.commit.id.short(), clipped(work.commit.subject(), 60));
        let remark = if outside.is_empty() {
            String::new()
        } else {
            format!(": outside its paths: {}", outside.join(", "))
        };
        rows.push(("commit", outside.is_empty(), format!("{id} {subject}{remark}")));
    }
    rows.extend(
        commits
            .is_empty()
            .then(|| ("commit", false, format!("none has the trailer `Feature: {}`", feature.id))),
    );
    rows
}

pub fn write_json(progress: &Progress, path: Option<&str>, streams: &mut Streams) -> io::Result<()> {
    let summary = json!({"done": progress.count(State::Done), "failing": progress.count(State::Failing),
        "not_started": progress.count(State::NotStarted)});
    let features = progress.features.iter().map(feature_json).collect();
    write_answer(
        &[("path", json!(path)), ("features", features), ("summary", summary)],
        &progress.notices,
        streams,
    )
}

fn feature_json(FeatureStatus { feature, state, deliveries, checks, commits }: &FeatureStatus) -> Value {
    let files = feature
        .deliverables
        .iter()
        .zip(deliveries)
        .map(|(path, state)| json!({"path": path, "state": state}));
    let checks = checks.iter().map(|it| json!({"rule": it.rule, "path": it.path, "findings": it.findings}));
    let commits = commits.iter().map(|work| {
        json!({"id": work.commit.id.to_string(), "subject": work.commit.subject(), "outside": Value::from_iter(work.outside())})
    });
    json!({"id": feature.id, "title": feature.title, "line": feature.line, "state": state,
        "deliverables": Value::from_iter(files), "checks": Value::from_iter(checks), "commits": Value::from_iter(commits)})
}
