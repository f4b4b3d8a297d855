//! `evalcheck review`.

use crate::history::History;
use crate::support::{Project, Run, ban, strings};

const CONFIG: &str = ".evalcheck/config.toml";
const SCORES: &str = ".agents/reviews.jsonl";
const REPORT: &str = "reports/tea.md";

fn reviewed() -> Project {
    let project = Project::repository();
    project.write("AGENTS.md", "- Be fair.\n").write(CONFIG, "reviewers = [\"sceptic\", \"编辑\"]\n");
    project.write(REPORT, "# Tea\n\nIt is green.\n");
    project
}

fn record(project: &Project, reviewer: &str, score: &str) -> Run {
    project.run(&["review", "record", REPORT, "--reviewer", reviewer, "--score", score])
}

#[track_caller]
fn states(project: &Project, status: i32) -> Vec<String> {
    let reports =
        project.run(&["review", "status", "--format", "json"]).expect_status(status).list("reports");
    reports.iter().flat_map(|report| strings(report["reviews"].as_array().unwrap(), "state")).collect()
}

#[test]
fn a_review_goes_stale_when_its_report_changes() {
    let project = reviewed();
    assert_eq!(states(&project, 1), ["missing", "missing"]);
    record(&project, "sceptic", "9").expect_status(0);
    record(&project, "编辑", "8.5").expect_status(0);
    assert_eq!(states(&project, 1), ["passed", "low"]);
    record(&project, "编辑", "10").expect_status(0);
    assert_eq!(states(&project, 0), ["passed", "passed"]);

    project.write(REPORT, "# Tea\n\nIt is black.\n");
    assert_eq!(states(&project, 1), ["stale", "stale"]);
    // The same text again, as another system would check it out.
    project.write(REPORT, "\u{feff}# Tea\r\n\r\nIt is green.\r\n");
    assert_eq!(states(&project, 0), ["passed", "passed"]);
    project.write(CONFIG, "reviewers = [\"sceptic\", \"编辑\"]\nreview-threshold = 9.5\n");
    assert_eq!(states(&project, 1), ["low", "passed"]);
}

const BRIEFS: &str = "reviewers = ['sceptic', '编辑', 'buyer']\n[reviewer-briefs]\nsceptic = 'Doubt it.'\n'编辑' = \"\"\"\n读文字。\n```\n\"\"\"\n";

#[test]
fn a_packet_holds_the_brief_of_its_own_reviewer_and_no_other() {
    let project = reviewed();
    let packet = |more: &[&str]| project.run(&[&["review", "packet", REPORT], more].concat());
    project.write(CONFIG, BRIEFS);
    let run = packet(&["--reviewer", "编辑"]);
    assert!(!run.expect_status(0).expect_stdout("````\n读文字。\n```\n````\n").stdout.contains("Doubt"));
    assert_eq!(packet(&["--reviewer", "sceptic", "--format", "json"]).json()["reviewer_brief"], "Doubt it.");
    assert!(!packet(&["--reviewer", "buyer"]).expect_status(0).stdout.contains("How you read"));
    assert!(!packet(&[]).expect_status(0).expect_stderr("--reviewer").stdout.contains("Doubt"));
    assert_eq!(packet(&["--reviewer", "skeptic"]).expect_status(2).expect_stderr("`sceptic`").stdout, "");
    for (slip, cause) in
        [("reader = 'Skim.'", "`reader` is not among"), ("max-rules = 9", "above this table")]
    {
        project.write(CONFIG, format!("{BRIEFS}{slip}\n"));
        packet(&[]).expect_status(2).expect_stderr(cause);
    }
}

#[test]
fn a_score_goes_stale_with_the_rules_or_the_brief_that_it_was_given_under() {
    let project = reviewed();
    project.write(CONFIG, BRIEFS).write("AGENTS.md", "- Be fair.\n- Be kind.\n");
    let packet =
        project.run(&["review", "packet", REPORT, "--reviewer", "sceptic", "--format", "json"]).json();
    let record_packet = || {
        let standard = packet["standard"].as_str().unwrap();
        project.run(&["review", "record", REPORT, "--reviewer=sceptic", "--score=9", "--standard", standard])
    };
    record_packet().expect_status(0);
    record(&project, "编辑", "9").expect_status(0);
    project.write("AGENTS.md", format!("- Be\r\n  kind.\r\n- Be fair.\r\n{}", ban("synergy")));
    assert_eq!(states(&project, 1), ["passed", "passed", "missing"]);
    project.write(CONFIG, BRIEFS.replace("Doubt", "Trust"));
    assert_eq!(states(&project, 1), ["stale", "passed", "missing"]);
    record_packet().expect_status(1).expect_stderr("have it reviewed again");
    project.write(CONFIG, BRIEFS).write("AGENTS.md", "- Be fair.\n");
    assert_eq!(states(&project, 1), ["stale", "stale", "missing"]);
    project.run(&["review", "status"]).expect_stdout("the rules or the reviewer's brief have changed");
}

#[test]
fn keys_that_init_adds_stay_out_of_the_table_of_briefs() {
    for briefs in [BRIEFS, "reviewers = ['sceptic']\nreviewer-briefs.sceptic = 'Doubt it.'"] {
        let history = History::empty(&[]);
        history
            .edit(CONFIG, briefs)
            .edit("AGENTS.md", &ban("synergy"))
            .edit(REPORT, "All synergy.\n")
            .commit();
        history.run(&["init", "--adopt"]).expect_status(0);
        let config: toml::Table = history.read(CONFIG).parse().unwrap();
        assert!(config.contains_key("protect") && config.contains_key("baseline"), "{config}");
        history.run(&["review", "packet", REPORT, "--reviewer", "sceptic"]).expect_stdout("Doubt it.");
    }
}

#[test]
fn a_brief_changes_only_under_a_signature() {
    let history = History::empty(&[]);
    history.edit(CONFIG, BRIEFS).edit(REPORT, "# Tea\n");
    let history = history.guard();
    history.edit(CONFIG, &BRIEFS.replace("Doubt", "Trust")).commit();
    history.gate(&[]).expect_status(1);
    history
        .run(&["review", "packet", REPORT, "--reviewer", "sceptic", "--approved"])
        .expect_stdout("Doubt it.");
    record(&history, "sceptic", "10").expect_status(0);
    history.run(&["review", "status", "--approved"]).expect_stdout("stale");
}

#[test]
fn a_score_holds_for_one_report_and_the_newest_counts() {
    let project = reviewed();
    project.write(CONFIG, "reviewers = [\"sceptic\"]\nreview-threshold = 8\n");
    project.write("reports/twin.md", "# Tea\n\nIt is green.\n");
    project.run_in("reports", &["review", "record", "tea.md", "--reviewer", "sceptic", "--score", "8"]);
    assert_eq!(states(&project, 1), ["passed", "missing"]);
    project.run(&["review", "status", REPORT]).expect_status(0);
    project.run(&[
        "review",
        "record",
        REPORT,
        "--reviewer",
        "sceptic",
        "--score",
        "3",
        "--note",
        "Thin\u{1b}[2J",
    ]);
    project.run(&["review", "status", REPORT]).expect_status(1).expect_stdout("3, needs 8: Thin\\u{1b}[2J");
}

#[test]
fn a_score_for_an_older_packet_is_refused() {
    let project = reviewed();
    let packet = project.run(&["review", "packet", REPORT, "--format", "json"]).json();
    let content = packet["content"].as_str().unwrap();
    let arguments =
        ["review", "record", REPORT, "--reviewer", "sceptic", "--score", "9", "--content", content];
    project.run(&arguments).expect_status(0);
    project.write(REPORT, "Changed.\n").run(&arguments).expect_status(1).expect_stderr("reviewed again");
    assert_eq!(states(&project, 1), ["stale", "missing"]);
}

#[test]
fn the_packet_holds_manual_rules_brief_and_report_and_nothing_else() {
    let project = reviewed();
    project.write(
        "AGENTS.md",
        format!("# Ours\n\n## Never\n\n- Guess at motives.\n\n## Words\n\n{}", ban("synergy")),
    );
    project.write("reports/AGENTS.md", "- Name the grower.\n  - Also the village.\n");
    project.write("MEMORY.md", "- SECRET lesson.\n").write("USER.md", "- SECRET taste.\n");
    project.write("other/AGENTS.md", "- SECRET rule.\n").write("reports/other.md", "SECRET report.\n");
    project.write(REPORT, "---\r\nreader: a buyer\r\n---\r\n# Tea\r\n\r\n```\r\n## Rules\r\n```\r\n");
    project.run(&["review", "record", REPORT, "--reviewer", "sceptic", "--score", "2", "--note", "SECRET"]);
    let packet = project.run(&["review", "packet", REPORT]);
    assert_eq!(
        packet.expect_status(0).stdout.split_once("## Rules\n\n").unwrap().1,
        "### Ours / Never\n\n- Guess at motives.\n\n- Name the grower.\n  - Also the village.\n\n## Brief\n\n\
         ```\nreader: a buyer\n```\n\n## Report\n\n````markdown\n# Tea\n\n```\n## Rules\n```\n````\n"
    );
    assert!(!packet.stdout.contains("SECRET") && packet.stderr.is_empty());
}

#[test]
fn bad_input_is_named_and_records_nothing() {
    let project = reviewed();
    for score in ["11", "-1", "NaN", "nine"] {
        record(&project, "sceptic", score).expect_status(2).expect_stderr("from 0 to 10");
    }
    record(&project, " ", "9").expect_status(2).expect_stderr("needs a name");
    project.write("reports/binary.md", [0, 0, 0, 1]);
    for (path, message) in
        [("reports", "is a folder"), ("reports/tee.md", "did you mean"), ("reports/binary.md", "binary")]
    {
        project
            .run(&["review", "record", path, "--reviewer", "sceptic", "--score", "9"])
            .expect_status(2)
            .expect_stderr(message);
        assert_eq!(
            project.run(&["review", "packet", path]).expect_status(2).expect_stderr(message).stdout,
            ""
        );
    }
    assert!(!project.path(".agents").exists());
    record(&project, "skeptic", "9").expect_status(0).expect_stderr("did you mean `sceptic`?");
    assert_eq!(states(&project, 2), ["missing", "missing"]);
}

#[test]
fn nothing_passes_without_reviewers_or_reports() {
    let project = reviewed();
    for (config, message) in [
        ("", "there are no reviewers"),
        ("reviewers = [\"a\", \"a\"]", "names that differ"),
        ("reviewers = [\"a\"]\nreview-threshold = 90", "from 0 to 10"),
        ("reviewers = [\"a\"]\nreports = [\"nowhere/**\"]", "no report matches"),
    ] {
        project.write(CONFIG, config).run(&["review", "status"]).expect_status(2).expect_stderr(message);
    }
}

#[test]
fn a_damaged_line_is_named_and_kept() {
    let project = reviewed();
    project.write(SCORES, "{\"version\":1,\"ti");
    ["sceptic", "编辑"].iter().for_each(|reviewer| _ = record(&project, reviewer, "9").expect_status(0));
    assert_eq!(states(&project, 2), ["passed", "passed"]);
    let status = project.run(&["review", "status"]);
    status.expect_stderr("reviews.jsonl:1:1: this line is damaged").expect_stdout("No verdict");
}

#[test]
fn parallel_reviewers_and_branches_lose_no_score() {
    let project = &reviewed();
    let commit = |branch: &str| {
        project.git(&["switch", "--quiet", "--create", branch]);
        project.git(&["add", "--all"]);
        project.git(&["commit", "--quiet", "--message", branch]);
    };
    commit("base");
    std::thread::scope(|scope| (0..6).for_each(|_| _ = scope.spawn(|| record(project, "sceptic", "9"))));
    commit("one");
    project.git(&["switch", "--quiet", "base"]);
    record(project, "编辑", "9");
    commit("other");
    project.git(&["merge", "--quiet", "--no-edit", "one"]);
    assert_eq!(states(project, 0), ["passed", "passed"]);
    assert_eq!(project.read(SCORES).lines().count(), 7);
}

#[test]
fn the_approved_reviewers_cannot_be_dropped() {
    let history = History::empty(&[]);
    history.write(CONFIG, "reviewers = [\"sceptic\", \"editor\"]\n").write(REPORT, "Tea.\n");
    let history = history.guard();
    record(history.write(CONFIG, "reviewers = [\"sceptic\"]\n"), "sceptic", "9");
    for command in [&["review", "status"][..], &["review", "packet", REPORT]] {
        history.run(command).expect_status(0).expect_stderr("config.toml differs from what was approved");
    }
    history.run(&["review", "status", "--approved"]).expect_status(1).expect_stdout("editor   missing");
}

#[test]
fn the_file_of_version_1_is_read() {
    let project = Project::new();
    project.write(CONFIG, "reviewers = [\"sceptic\", \"editor\"]\n");
    project.write("report.md", include_str!("../../testdata/reviews-v1/report.md"));
    project.write(SCORES, include_str!("../../testdata/reviews-v1/reviews.jsonl"));
    assert_eq!(states(&project, 1), ["passed", "stale"]);
    project.write("AGENTS.md", "# Tone\n\n- Be fair.\n");
    project.write(CONFIG, "reviewers = ['sceptic', 'editor']\nreviewer-briefs.editor = 'Read aloud.'\n");
    let with_standard = include_str!("../../testdata/reviews-v1/with-standard.jsonl");
    project.write(SCORES, project.read(SCORES) + with_standard);
    assert_eq!(states(&project, 0), ["passed", "passed"]);
}

#[cfg(unix)]
#[test]
fn nothing_is_read_through_a_link_out_of_the_project() {
    let project = Project::with_rules("- Be fair.\n");
    project.write("../private.md", "The merger with Birch.\n").symlink("reports/a.md", "../../private.md");
    let run = project.run(&["review", "packet", "reports/a.md"]);
    assert!(!run.expect_status(2).expect_stderr("out of the project").stdout.contains("Birch"));
    project.write("reports/b.md", "Text.\n").symlink(".agents/reviews.jsonl", "../../private.md");
    project.run(&["review", "record", "reports/b.md", "--reviewer", "a", "--score", "9"]).expect_status(2);
    assert_eq!(project.read("../private.md"), "The merger with Birch.\n");
}

#[test]
fn the_fenced_text_below_a_rule_is_part_of_it() {
    let project = reviewed();
    let rules = "Argue in this order:\n\n```text\nclaim, doubt\n```\n\n## Tools\n\n- Be fair.\n\n```sh\nmake tea\n```\n";
    let packet = project.write("AGENTS.md", rules).run(&["review", "packet", REPORT]);
    assert!(packet.stdout.contains("claim, doubt") && !packet.stdout.contains("make tea"), "{packet:?}");
    for reviewer in ["sceptic", "编辑"] {
        record(&project, reviewer, "9").expect_status(0);
    }
    assert_eq!(states(project.write("AGENTS.md", rules.replace("doubt", "proof")), 1), ["stale", "stale"]);
}
