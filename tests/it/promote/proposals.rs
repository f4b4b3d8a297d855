//! `propose`, `propose --add` and `promote --proposals`.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{committed, signing, state};
use crate::history::{History, SIGNERS};
use crate::support::{Project, Run, strings};

const STORE: &str = ".agents/proposals.toml";
const RULES: &str = include_str!("../../../testdata/proposals-v1/AGENTS.md");
const TITLE: &str = "check = \"elements\"\nselect = \"title\"\nmatches = '^Note \\d+'\nfails = \"# Weir\"\npasses = \"# Note 4\"";
const RISKS: &str = "check = \"required-sections\"\nsections = [\"Risks\"]\nfails = \"It leaks.\"\npasses = \"## Risks\\n\\nIt leaks.\"";

fn guarded(rules: &str) -> History {
    let history = History::empty(&[]);
    history.edit(SIGNERS, &format!("owner {}", history.public_key("owner"))).edit("AGENTS.md", rules);
    history
        .edit("reports/a.md", "# Weir\n\nPure synergy.\n")
        .edit("reports/b.md", "# Note 1\n\n## Risks\n\nFloods.\n");
    history.commit();
    history
}

fn block(line: usize, keys: &str) -> String {
    format!("```evalcheck\nrule = \"AGENTS.md:{line}\"\n{keys}\n```\n\n")
}

fn add(project: &Project, answer: &str) -> Run {
    project.run_with_stdin(&["propose", "--add", "-"], answer)
}

fn promote(history: &History, more: &[&str]) -> Run {
    signing(history, "owner", &[&["promote", "--proposals"], more].concat())
}

fn digests(project: &Project) -> Vec<String> {
    let shown = project.run(&["promote", "--proposals", "--dry-run"]).stdout;
    let titles = shown.lines().filter(|line| line.starts_with("Proposal "));
    titles.map(|line| line.rsplit('(').next().unwrap().trim_end_matches(')').into()).collect()
}

#[test]
fn the_task_has_the_open_rules_and_every_key_of_every_check() {
    let project = Project::with_rules(RULES);
    project.write("a.md", "Text.\n").run(&[]).expect_status(2).expect_stderr("evalcheck propose");
    project
        .write("AGENTS.md", format!("{RULES}- Never write \"synergy\".\n"))
        .write("USER.md", "- Be kind to me.\n");
    let (task, ids) = (project.run(&["propose"]), strings(&project.rules(), "id"));
    task.expect_status(0)
        .expect_stdout(&format!("OPEN {}\n| - Titles read", ids[0]))
        .expect_stdout(&format!("RUNS {}; runs as banned-phrases", ids[2]))
        .expect_stdout("\n| `where` |");
    assert!(!task.stdout.contains("Be kind") && !task.stdout.contains(".md)"));
    for check in crate::reference::checks() {
        let own =
            task.stdout.split_once(&format!("\n### {check}\n")).unwrap().1.split("\n### ").next().unwrap();
        let page = crate::reference::docs(&format!("checks/{check}.md"));
        for row in
            crate::reference::section(&page, "Keys", "Example").lines().filter(|it| it.starts_with("| `"))
        {
            assert!(own.contains(row.split(" | ").next().unwrap()), "{check}: {row}");
        }
    }
    // The task's own example is an answer.
    add(&project, &task.stdout.replace("manual-3fa91c", &ids[1]))
        .expect_status(0)
        .expect_stdout("Accepted 1 block");
    Project::with_rules("- Never write \"synergy\".\n").run(&["propose"]).expect_stdout("nothing to propose");
}

#[test]
fn a_bad_block_is_refused_at_its_cause_and_the_others_wait() {
    let project = Project::with_rules(RULES);
    for (keys, line, cause) in [
        (TITLE.replace("^Note", "(Note"), 5, "unclosed group"),
        (TITLE.replace("'^Note \\d+'", "\"^Note \\d+\""), 5, "single quotes"),
        (TITLE.replace("select", "selct"), 4, "did you mean `select`"),
        (TITLE.replace("fails = \"# Weir\"", "fails = []"), 3, "no `fails` example"),
        (TITLE.replace("\npasses = \"# Note 4\"", ""), 3, "no `passes` example"),
        (TITLE.replace("# Weir", "# Note 5"), 6, "the example \"# Note 5\" passes"),
        (TITLE.replace("# Note 4", "# Roof"), 7, "fails: the title “Roof”"),
        (format!("id = \"mine\"\n{TITLE}"), 3, "cannot rename"),
        ("check = \"manual\"".into(), 3, "can only add a check"),
        ("exclude = [\"reports\"]".into(), 1, "can only add a check"),
        ("check = \"banned-phrases\"\nphrases-from = \"a.txt\"".into(), 4, "cannot rest on a file"),
    ] {
        add(&project, &(block(3, &keys) + &block(4, RISKS)))
            .expect_status(1)
            .expect_stderr(cause)
            .expect_stderr(&format!("<stdin>:{line}:"))
            .expect_stdout("Accepted 1 block, and refused 1");
        assert!(!project.read(STORE).contains("Titles") && project.read(STORE).contains("Risks get"));
    }
    add(&project, &block(9, TITLE)).expect_status(1).expect_stderr("no hard rule has this name");
    add(&project, &format!("```evalcheck\n{TITLE}\n```")).expect_status(1).expect_stderr("names no rule");
    add(&project, TITLE).expect_status(2).expect_stderr("it has no block");
    assert_eq!(digests(&project).len(), 1);
}

#[test]
fn nothing_runs_until_a_listed_person_signs() {
    let history = guarded(&format!("{RULES}- Never write \"moat\".\n"));
    add(&history, &(block(3, TITLE) + &block(4, RISKS))).expect_status(0);
    history.git(&["add", "."]);
    history.commit();
    history.run(&[]).expect_status(0);
    history.expect_pass();
    let before = state(&history);
    let as_agent =
        |more| Run::of(history.evalcheck().env("AI_AGENT", "1").args(["promote", "--proposals", more]));
    as_agent("--yes").expect_status(1).expect_stderr("only a person");
    as_agent("--dry-run")
        .expect_status(0)
        .expect_stdout("The title must match `^Note \\d+`.")
        .expect_stdout("Fails when: A section is missing or empty.")
        .expect_stdout("it would fail 1 of 2 reports, with 1 finding\n  reports/a.md:1:3: the title “Weir”");
    signing(&history, "stranger", &["promote", "--proposals"]).expect_status(1);
    assert!(state(&history) == before);

    let shown = promote(&history, &[]);
    shown.expect_status(0).expect_stdout("Promoted the blocks for 2 rules");
    assert_eq!(committed(&history), [STORE, ".evalcheck/approvals", "AGENTS.md"]);
    let diff = history.git(&["show", "--format=", "--", "AGENTS.md"]);
    assert!(!diff.contains("\n-- Titles") && diff.contains("\n+  select"));
    for added in diff.lines().filter_map(|line| line.strip_prefix("+ ")) {
        shown.expect_stdout(added);
    }
    history.expect_pass();
    assert_eq!(
        history.check(&["--approved"]).expect_status(1).each("check"),
        ["elements", "required-sections"]
    );
    assert_eq!(history.git(&["status", "--short"]), "");
    promote(&history, &[]).expect_status(1).expect_stderr("no proposal is waiting");
}

#[test]
fn a_digest_takes_only_what_was_read() {
    let history = guarded(RULES);
    history.write(STORE, include_str!("../../../testdata/proposals-v1/proposals.toml"));
    let read = digests(&history);
    history.write(STORE, history.read(STORE).replace("^Note", "Note"));
    promote(&history, &["--take", &read[0]]).expect_status(1).expect_stderr("may have changed");
    promote(&history, &["--take", &read[1], "--baseline"])
        .expect_status(0)
        .expect_stdout("reviewers: “the worst first”");
    let rules = history.rules();
    assert_eq!(strings(&rules, "status"), ["manual", "checked"]);
    assert_eq!(rules[1]["unread"][0], "the worst first");
    history.run(&["--approved"]).expect_status(0);
    assert_eq!(digests(&history).len(), 1);
}

#[test]
fn the_stored_file_is_tested_again() {
    let history = guarded(RULES);
    let stored = include_str!("../../../testdata/proposals-v1/proposals.toml");
    history
        .write(STORE, stored.replace("\"elements\"", "\"manual\"").replace("a fair hearing", "no hearing"));
    promote(&history, &[])
        .expect_status(1)
        .expect_stderr("can only add a check")
        .expect_stderr("gone or reworded");
    let newer = stored.replace("version = 1", "version = 2");
    history.write(STORE, &newer);
    add(&history, &block(3, TITLE)).expect_status(2).expect_stderr("it has version 2");
    assert_eq!(history.read(STORE), newer);
}

#[test]
fn comments_in_the_stored_file_stay() {
    let history = guarded(RULES);
    add(&history, &block(3, TITLE)).expect_status(0);
    history.write(STORE, history.read(STORE) + "# Ask the mill first.\n");
    add(&history, &block(3, RISKS)).expect_status(0);
    let stored = history.read(STORE);
    assert_eq!(["# Ask the mill", "# Nothing here"].map(|it| stored.matches(it).count()), [1, 1], "{stored}");
}

#[test]
fn a_rule_keeps_its_checks_and_its_id_in_any_layout() {
    let rules = "# 规则\r\n\r\n- 禁止使用“synergy”。\r\n\r\n标题要像账本那样。\r\n\r\n| 事项 | 要求 |\r\n|---|---|\r\n| 风险 | 要讲透 |\r\n| 语气 | 要平和 |\r\n";
    let history = guarded(rules);
    let before = history.rules();
    let last = before.last().unwrap()["line"].as_u64().unwrap() as usize;
    let answer = block(3, RISKS) + &block(5, TITLE) + &block(last, &TITLE.replace("\\d+", "[0-9]"));
    add(&history, &answer).expect_status(0);
    // The ban's own finding is not the proposal's, so the baseline leaves it.
    promote(&history, &["--baseline"]).expect_status(0);
    assert_eq!(history.check(&["--approved"]).flagged(), ["synergy"]);
    let (after, text) = (history.rules(), history.read("AGENTS.md"));
    assert_eq!(after[0]["id"], before[0]["id"]);
    assert_eq!(
        strings(after[0]["checks"].as_array().unwrap(), "check"),
        ["banned-phrases", "required-sections"]
    );
    assert_eq!(strings(&after, "text")[..before.len()], strings(&before, "text"));
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    add(&history, &block(3, RISKS)).expect_status(1).expect_stderr("has that check already");
}

proptest! {
    #![proptest_config(Config { cases: 4, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// No text in a value leaves its block, or changes on the way into the rule file.
    #[test]
    fn values_arrive_as_they_were_tested(odd in "(\n|\n```\n|- Never write \"a\"|@USER.md|<!--|-->|<b>|'|\"|\\\\|\u{202e}|\u{200b}|\t|字| ){8,16}") {
        let history = guarded(RULES);
        let example = format!("# Weir\n\n{odd}");
        let keys = TITLE.replace("\"# Weir\"", &serde_json::to_string(&example).unwrap());
        add(&history, &block(3, &format!("{keys} # a remark"))).expect_status(0);
        promote(&history, &[]).expect_status(0);
        let (rules, text) = (history.rules(), history.read("AGENTS.md"));
        prop_assert_eq!(strings(&rules, "status"), ["checked", "manual"]);
        prop_assert_eq!(rules[0]["checks"][0]["fails"].as_str(), Some(example.as_str()));
        let has_strays = text.contains("a remark") || text.contains(['\u{202e}', '\u{200b}']);
        prop_assert!(!has_strays);
    }
}
