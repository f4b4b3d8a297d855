//! How `init --adopt` and `promote --baseline` choose between a baseline and waivers.

use super::{OLD, PATH, expect_open, rules};
use crate::history::{CONFIG, History};
use crate::promote::{ripe, signing};
use crate::waivers::FILE;

fn written() -> History {
    let history = History::empty(&[]);
    history.edit("AGENTS.md", &rules()).edit(PATH, OLD).commit();
    history
}

#[track_caller]
fn expect_waived(history: &History, all: usize, by_baseline: usize) {
    let summary = expect_open(history, &[], &[]).json()["summary"].clone();
    assert_eq!(
        (&summary["waived"], summary["baselined"].as_u64().unwrap_or(0)),
        (&all.into(), by_baseline as u64)
    );
}

#[test]
fn init_writes_one_line_and_waives_only_what_no_commit_holds() {
    let history = written();
    history
        .run(&["init", "--adopt"])
        .expect_status(0)
        .expect_stdout("2 findings in 1 report, by the baseline");
    let config = history.read(CONFIG);
    assert!(config.contains(&format!("baseline = \"{}\"", history.head())) && !history.path(FILE).exists());
    history.edit("reports/new.md", "Costs rose 12%.\n").run(&["init", "--adopt"]).expect_status(0);
    assert_eq!(history.read(CONFIG), config);
    expect_waived(&history, 3, 2);
}

#[test]
fn on_a_branch_the_baseline_is_a_commit_that_a_squash_keeps() {
    let history = written();
    let fork = history.head();
    history.branch("adopt", "main").edit("reports/new.md", "Costs rose 12%.\n").commit();
    history.run(&["init", "--adopt"]).expect_status(0);
    assert!(history.read(CONFIG).contains(&fork));
    expect_waived(&history, 3, 2);
}

#[test]
fn a_commit_that_is_not_pushed_is_no_baseline() {
    let history = written();
    let pushed = history.head();
    history.git(&["update-ref", "refs/remotes/origin/main", &pushed]);
    history.edit("reports/new.md", "Costs rose 12%.\n").commit();
    history.run(&["init", "--adopt"]).expect_status(0);
    assert!(history.read(CONFIG).contains(&pushed));
    expect_waived(&history, 3, 2);
}

#[test]
fn a_promotion_moves_the_baseline_if_that_accepts_only_its_own_findings() {
    let history = ripe();
    let before = history.head();
    signing(&history, "owner", &["promote", "seamless", "--baseline"]).expect_status(0);
    assert!(history.read(CONFIG).contains(&before) && !history.path(FILE).exists());
    history.expect_pass();
    history.write(
        "AGENTS.md",
        history.read("AGENTS.md").replace("Never write \"seamless\"", "Do not use \"seamless\""),
    );
    expect_waived(&history, 3, 3);
}

#[test]
fn a_promotion_accepts_no_finding_of_another_rule() {
    for is_mended_on_disk in [false, true] {
        let history = ripe();
        history.edit("reports/other.md", "We see synergy.\n").commit();
        if is_mended_on_disk {
            history.write("reports/other.md", "Mended.\n");
        }
        signing(&history, "owner", &["promote", "seamless", "--baseline"]).expect_status(0);
        history.git(&["checkout", "reports/other.md"]);
        assert_eq!(expect_open(&history, &["--approved"], &["synergy"]).json()["summary"]["waived"], 3);
    }
}

#[test]
fn a_back_test_counts_what_the_baseline_accepts() {
    let history = ripe();
    history.write(CONFIG, format!("baseline = \"{}\"\n", history.head()));
    let run = history.run(&["promote", "seamless", "--dry-run"]);
    run.expect_stdout("it would fail 0 of").expect_stdout("the baseline accepts 3 older findings");
}
