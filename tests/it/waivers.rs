//! `evalcheck waive`, and what `.evalcheck/waivers.toml` does to a run.

mod baseline;
mod cover;
mod upgrade;

use std::fs;

use crate::changes::{BAD, expect_failing, started};
use crate::history::History;
use crate::support::{Project, Run, ban_with, rule, strings};

const FILE: &str = ".evalcheck/waivers.toml";
const REPORT: &str = "reports/r.md";
const TABLE: &str = "| Town | Share |\n|---|---|\n| Ash | 11% |\n| Elm | 22% |\n| Oak | 33% |\n";

fn project(report: &str) -> Project {
    let numbers = rule("Cite.", "id = \"cite\"\ncheck = \"sourced-numbers\"");
    let project = Project::with_rules(&(ban_with("synergy", "id = \"words\"") + &numbers));
    project.write(REPORT, report);
    project
}

fn waive_all(project: &Project) -> Run {
    let run = project.run(&["waive", "--all", "--reason", "old"]);
    run.expect_status(0);
    run
}

fn baselined(report: &str) -> Project {
    let project = project(report);
    waive_all(&project);
    project
}

fn stored(project: &Project) -> String {
    project.read(FILE)
}

/// The messages of the notices about waivers.
pub fn remarks(run: &Run) -> Vec<String> {
    let mut notices = run.list("notices");
    notices.retain(|notice| notice["kind"] == "waiver");
    strings(&notices, "message")
}

#[track_caller]
fn expect_clean(project: &Project, waived: usize) {
    let run = project.check(&[]);
    assert!(run.expect_status(0).findings().is_empty() && remarks(&run).is_empty(), "{run:#?}");
    assert_eq!(run.json()["summary"]["waived"], waived);
}

#[test]
fn a_baseline_covers_what_was_there_and_nothing_new() {
    let project = project("We see synergy. Sales rose 12%.\n");
    waive_all(&project).expect_stdout("Waived 2 findings").expect_stdout("signature");
    project.run(&[]).expect_status(0).expect_stdout("No findings in 1 report (2 waived).");
    project.run(&["--format", "concise"]).expect_stderr("(2 waived)");
    let before = stored(&project);
    project.run(&["waive", "--all", "--reason", "again"]).expect_status(0).expect_stdout("Nothing new");
    assert_eq!(stored(&project), before);

    project.write(REPORT, "# Title\r\n\r\nSales rose\r\n**12%**. Fine.\r\n\r\nWe see synergy.\r\n");
    expect_clean(&project, 2);
    project.write(REPORT, "We see synergy. Sales rose 12%. We see synergy. Costs rose 12%.\n");
    assert_eq!(project.check(&[]).expect_status(1).flagged(), ["synergy", "12%"]);
}

#[test]
fn one_finding_is_waived_by_the_fingerprint_that_is_shown() {
    let project = project("We see synergy. Sales rose 12%.\n");
    let fingerprint = &project.check(&[]).each("fingerprint")[0];
    project.run(&[]).expect_stdout(&format!("fingerprint: {fingerprint}"));
    project
        .run(&["waive", fingerprint, "0000000000000000", "--reason", "x"])
        .expect_status(2)
        .expect_stderr("no finding has");
    project.run(&["waive", REPORT, "--reason", "x"]).expect_status(2).expect_stderr("`--all`");
    project.run(&["waive", fingerprint, "--reason", " "]).expect_status(2).expect_stderr("reason");
    project.run(&["waive", fingerprint]).expect_status(2);
    project.run(&["waive", "--reason", "x"]).expect_status(2);
    assert!(!project.path(FILE).exists());
    for typed in [&fingerprint[..6], fingerprint] {
        project.run_in("reports", &["waive", typed, "--reason", "a quotation"]).expect_status(0);
    }
    assert_eq!(project.check(&[]).flagged(), ["12%"]);

    project.write("drafts/d.md", BAD);
    let fingerprint = &project.check(&["drafts"]).each("fingerprint")[0];
    project.run(&["waive", fingerprint, "--in", "drafts", "--reason", "x"]).expect_status(0);
    project.check(&["drafts"]).expect_status(0);
}

#[test]
fn an_ambiguous_prefix_is_refused() {
    let project = project(&BAD.repeat(900));
    let mut all = project.check(&[]).each("fingerprint");
    all.sort();
    let pair = all.windows(2).find(|pair| pair[0][..4] == pair[1][..4]).unwrap();
    project.run(&["waive", &pair[0][..4], "--reason", "x"]).expect_status(2).expect_stderr("ambiguous");
}

#[test]
fn nothing_is_written_without_a_verdict() {
    let project = project(BAD);
    project.write("reports/binary.md", b"\0\x01");
    project.run(&["waive", "--all", "--reason", "x"]).expect_status(2).expect_stderr("binary.md");
    assert!(!project.path(FILE).exists());
}

#[test]
fn a_table_may_lose_and_reorder_rows_but_a_new_number_is_flagged() {
    let project = baselined(TABLE);
    for table in [
        TABLE.replace("| Elm | 22% |\n", ""),
        TABLE.replace("| Ash | 11% |\n", "") + "| Ash | 11% |\n",
        TABLE.replace("| Elm | 22% |\n| Oak | 33% |\n", ""),
    ] {
        project.write(REPORT, table);
        expect_clean(&project, 1);
    }
    for number in ["44%", "22%"] {
        project.write(REPORT, format!("{TABLE}| Yew | {number} |\n"));
        let run = project.check(&[]);
        assert_eq!(run.expect_status(1).flagged(), [number]);
        assert!(remarks(&run).is_empty());
    }
    project.write(REPORT, format!("{TABLE}\n{TABLE}"));
    assert_eq!(project.check(&[]).flagged(), ["11%", "22%", "33%"]);
}

#[test]
fn an_error_and_the_warning_behind_it_are_waived_apart() {
    let project = project(BAD);
    project.write("USER.md", ban_with("synergy", "id = \"taste\""));
    waive_all(&project);
    expect_clean(&project, 1);

    let project = Project::with_rules(&ban_with("other", ""));
    project.write("USER.md", ban_with("synergy", "id = \"taste\"")).write(REPORT, BAD);
    waive_all(&project);
    project.write("AGENTS.md", ban_with("synergy", "id = \"words\""));
    let run = project.check(&[]);
    assert_eq!(run.expect_status(1).each("rule"), ["words"]);
    assert!(remarks(&run).is_empty());
}

#[test]
fn a_waiver_is_stale_only_where_it_could_have_matched() {
    let project = project(&BAD.repeat(50));
    project.write("reports/gone.md", BAD).write("reports/kept.md", BAD);
    waive_all(&project);
    project.write(REPORT, "Fine.\n");
    fs::rename(project.path("reports/gone.md"), project.path("reports/moved.md")).unwrap();
    let stale = |arguments: &[&str]| remarks(&project.check(arguments)).concat();
    assert!(stale(&[]).starts_with("51 stale") && stale(&[]).len() < 200);
    assert!(stale(&[REPORT]).starts_with("50 stale"));
    assert_eq!(stale(&["reports/kept.md"]), "");
    assert_eq!(stale(&[REPORT, "--preset", "research"]), "");
    expect_failing(&project, &[], &["reports/moved.md"]);

    project.run(&["waive", "--prune"]).expect_status(0).expect_stdout("Removed 51");
    assert_eq!(stale(&[]), "");
    project.check(&["reports/kept.md"]).expect_status(0);
    project.run(&["waive", "--prune"]).expect_status(0).expect_stdout("No stale");
}

#[test]
fn a_merge_conflict_and_a_read_only_file_lose_no_waiver() {
    let project = baselined("Such synergy.\n");
    let before = stored(&project);
    project.write(REPORT, "<<<<<<< HEAD\nSuch synergy.\n=======\nSuch tea.\n>>>>>>> side\n");
    project.run(&["waive", "--prune"]).expect_stdout("No stale waiver");
    let mut permissions = project.path(FILE).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path(FILE), permissions).unwrap();
    project
        .write(REPORT, "Such tea.\n")
        .run(&["waive", "--prune"])
        .expect_status(2)
        .expect_stderr("read-only");
    assert_eq!(stored(&project), before);
}

#[test]
fn runs_at_the_same_time_lose_nothing() {
    let project = project("Fine.\n");
    let names: Vec<String> = (0..8).map(|n| format!("reports/{n}.md")).collect();
    for name in &names {
        project.write(name, BAD);
    }
    std::thread::scope(|scope| {
        for name in &names {
            let mut command = project.evalcheck();
            command.args(["waive", "--all", name, "--reason", "x"]);
            scope.spawn(move || Run::of(&mut command).expect_status(0).status);
        }
    });
    expect_clean(&project, 8);
    assert_eq!(fs::read_dir(project.path(".evalcheck")).unwrap().count(), 1);
    assert!(stored(&project).lines().filter(|line| line.contains("path =")).is_sorted());
}

const VERSION_1: &str = include_str!("../../testdata/waivers-v1/waivers.toml");

fn with_version_1(waivers: impl AsRef<[u8]>) -> Project {
    let project = project(include_str!("../../testdata/waivers-v1/report.md"));
    project.write(FILE, waivers);
    project
}

#[test]
fn version_1_opens_whole_however_it_is_saved() {
    let text = VERSION_1.replace("\r\n", "\n");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        text.clone().into_bytes(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace(" = ", "=").replace("},\n]", "}]").into_bytes(),
        encoding_rs::GB18030.encode(&text).0.into_owned(),
        utf16,
    ] {
        let project = with_version_1(bytes);
        expect_clean(&project, 3);
        project.write("reports/z.md", BAD);
        waive_all(&project);
        expect_clean(&project, 4);
        fs::remove_file(project.path(REPORT)).unwrap();
        project.run(&["waive", "--prune"]).expect_stdout("Removed 3");
        expect_clean(&project, 1);
        assert_eq!(stored(&project).matches('#').count(), text.matches('#').count());
    }
}

#[test]
fn a_mistake_in_the_file_is_pointed_at_and_never_overwritten() {
    for (right, wrong, message) in [
        ("version = 1", "version = 3", "only versions 1 and 2"),
        (", reason = \"引用原话\"", "", "no `reason`"),
        ("excerpt =", "exerpt =", "unknown key `exerpt`"),
        ("fingerprint = \"", "fingerprint = \"x", "16 digits"),
        ("rule = \"words\"", "rule = words", "invalid TOML"),
        ("rule = \"words\"", "rule = 7", "expected a string"),
        ("  # ", "<<<<<<< HEAD\n  # ", "merge conflict"),
    ] {
        let text = VERSION_1.replacen(right, wrong, 1);
        let project = with_version_1(&text);
        let run = project.check(&[]);
        let notice = &run.expect_status(2).expect_stderr(message).list("notices")[0];
        assert_eq!(notice["line"], VERSION_1[..VERSION_1.find(right).unwrap()].matches('\n').count() + 1);
        project.run(&["waive", "--all", "--reason", "x"]).expect_status(2);
        assert_eq!(stored(&project), text);
    }
}

#[test]
fn waivers_count_once_staged_or_approved() {
    let (history, old) = (started(&[]), &["reports/old.md"]);
    waive_all(&history);
    expect_failing(&history, &[], &[]);
    expect_failing(&history, &["--approved"], old);
    let signed = history.sign("owner");
    expect_failing(&history, &["--approved"], &[]);

    history.edit(FILE, "version = 1\n");
    expect_failing(&history, &["--approved"], &[]);
    expect_failing(&history, &["--since", &signed], old);
    expect_failing(&history, &["--staged"], &[]);
    history.git(&["add", "--all"]);
    expect_failing(&history, &["--staged"], old);
}

#[test]
fn a_sparse_checkout_loses_no_waiver_and_no_log() {
    let history = History::empty(&[]);
    let copied = "The mill by the old bridge grinds rye for the baker in the town, who pays for it late and in flour, \
                  so that the miller has long since stopped counting on the money. ".repeat(2);
    history.edit("AGENTS.md", &(ban_with("synergy", "") + &rule("Copy nothing.", "check = \"copied-text\"")));
    history.edit("reports/near/a.md", &copied).edit("reports/far/b.md", &format!("{copied}\n\n{BAD}"));
    waive_all(&history);
    history.memory(&["add", "Name the year."]).expect_status(0);
    history.git(&["add", "--all"]);
    history.commit();
    assert!(stored(&history).contains("reports/near/a.md"));

    history.git(&["sparse-checkout", "set", "reports/near", ".evalcheck"]);
    history.run(&["waive", "--prune"]).expect_status(0).expect_stdout("No stale");
    history.memory(&["add", "Name the mill."]).expect_status(2).expect_stderr("sparse checkout");
    assert_eq!(history.git(&["status", "--porcelain"]), "");
    history.git(&["sparse-checkout", "set", "reports/near"]);
    history.write("reports/near/c.md", BAD);
    history.run(&["waive", "--all", "--reason", "x"]).expect_status(2).expect_stderr("sparse checkout");
    assert!(!history.path(FILE).exists());
}
