//! `evalcheck contract`.

use serde_json::{Value, json};

use crate::example::{example, example_alone};
use crate::history::History;
use crate::support::{Project, Run, ban_with, rule, strings};

const TEA: &str = "## tea: A report\n- Deliverables: reports/tea.md\n- Paths: notes/\n";

fn commit(project: &Project, message: &str) {
    project.git(&["add", "--all"]);
    project.git(&["commit", "--quiet", "--allow-empty", "--message", message]);
}

fn work(project: &Project, feature: &str) {
    commit(project, &format!("Work\n\nFeature: {feature}"));
}

fn with_contract(contract: &str) -> Project {
    let project = Project::repository();
    let rules = [
        ban_with("synergy", "id = \"jargon\""),
        ban_with("moat", "id = \"moat\"\npaths = [\"reports/**\"]"),
        rule("Be kind.", "id = \"kind\"\ncheck = \"manual\""),
    ];
    project.write("AGENTS.md", rules.concat()).write("USER.md", ban_with("very", "id = \"taste\""));
    commit(project.write("CONTRACT.md", contract), "Agree");
    project
}

fn contract(project: &Project) -> Run {
    project.run(&["contract", "--format", "json"])
}

#[track_caller]
fn states(project: &Project, status: i32) -> Vec<String> {
    strings(&contract(project).expect_status(status).list("features"), "state")
}

fn first(project: &Project) -> Value {
    contract(project).list("features").remove(0)
}

#[test]
fn the_example_goes_from_not_started_to_done_and_fails_outside_its_boundary() {
    let project = example_alone();
    assert_eq!(states(&project, 1), ["not-started", "not-started"]);
    commit(&project, "Agree");
    project.git(&["mv", "drafts/dragon-post.md", "reports/"]);
    commit(&project, "Move the draft\n\nFeature: dragon-post");
    assert_eq!(states(&project, 1), ["failing", "not-started"]);
    for line in project.run(&["contract"]).stdout.lines().filter(|line| !line.starts_with("  ok    commit")) {
        assert!(include_str!("../../docs/review.md").contains(line), "the docs lack: {line}");
    }

    work(
        project.write("reports/dragon-post.md", "# Dragon Post\n\n## Risks\n\nDragons nap.\n"),
        "dragon-post",
    );
    project.write("reports/summary.md", "# Summary\n\nBuy the cheese.\n");
    assert_eq!(states(&project, 1), ["done", "failing"]);
    work(&project, "summary");
    assert_eq!(states(&project, 0), ["done", "done"]);

    work(project.write("data/ledger.csv", "company\n"), "summary");
    assert_eq!(states(&project, 1), ["done", "failing"]);
    project.run(&["contract"]).expect_stdout("outside its paths: data/ledger.csv");
    project.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(states(&project, 0), ["done", "done"]);
}

#[test]
fn paths_start_at_the_contracts_folder() {
    let project = example();
    work(project.write("testdata/example/reports/summary.md", "Up 12%.\n"), "other");
    let named = project.run(&["contract", "testdata/example/CONTRACT.md", "--format", "json"]);
    assert_eq!(
        named.stdout,
        project.run_in("testdata/example/reports", &["contract", "--format", "json"]).stdout
    );
    let checks = named.expect_status(1).list("features")[1]["checks"].clone();
    assert_eq!(
        (&checks[2]["path"], &checks[2]["findings"]),
        (&json!("testdata/example/reports/summary.md"), &json!(1))
    );
    project.run(&["contract"]).expect_status(2).expect_stderr("no CONTRACT.md");
}

#[test]
fn the_format_is_read_in_its_several_forms_and_encodings() {
    let text = include_str!("../../testdata/contract-v1/CONTRACT.md");
    let project = with_contract(text);
    let features = contract(&project).expect_status(1).list("features");
    assert_eq!(strings(&features, "id"), ["茶庄", "F-2", "chart"]);
    let files =
        features.iter().flat_map(|feature| strings(feature["deliverables"].as_array().unwrap(), "path"));
    assert_eq!(
        Vec::from_iter(files),
        ["reports/茶庄.md", "data/茶庄.csv", "reports/moon beam.md", "reports/a,b.md", "charts/sales.png"]
    );
    let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [text.replace('\n', "\r\n").into(), text.replace('\n', "\r").replace(' ', "\u{a0}").into(), wide]
    {
        assert_eq!(contract(project.write("CONTRACT.md", bytes)).list("features"), features);
    }
}

#[test]
fn each_mistake_is_named_and_gives_no_verdict() {
    let project = with_contract("");
    for (text, message) in [
        ("# Only prose\n".into(), "lists no feature"),
        (format!("{TEA}- Rules: jargn\n"), "did you mean `jargon`?"),
        (format!("{TEA}- Rules: $(touch ran)\n"), "unknown rule `$(touch ran)`"),
        (format!("{TEA}- Rules: kind\n"), "no check runs the rule `kind`"),
        ("## a\n- Deliverables: a.md\n- Rules: moat\n".into(), "applies to no deliverable"),
        (format!("{TEA}- Rules:\n"), "this field is empty"),
        (format!("{TEA}- Rulse: jargon\n"), "did you mean `Rules`?"),
        (format!("{TEA}### b\n- Deliverabels: b.md\n"), "did you mean `Deliverables`?"),
        (format!("{TEA}## b: Forgotten\n\nOnly prose.\n"), "`b` has no deliverables"),
        (format!("{TEA}{}", TEA.replace("## tea", "## TEA")), "already used on line 1"),
        ("## Two words\n- Deliverables: a.md\n".into(), "has no id"),
        ("- Deliverables: a.md\n".into(), "has no id"),
        ("## a\n- Deliverables: ../a.md\n".into(), "not a file of the project"),
        ("## a\n- Deliverables: reports/*.md\n".into(), "not one file"),
        (TEA.replace("notes/", "../x"), "outside the project"),
        (format!("{TEA}\n**b: Bold**\n\n- Deliverables: b.md\n"), "given twice"),
        (format!("# Contract\n\n{}", TEA.replace("## ", "##")), "put a space after"),
        ("\0\0\0\u{1}".into(), "cannot be read"),
    ] {
        let run = project.write("CONTRACT.md", text).run(&["contract"]);
        run.expect_status(2).expect_stderr("CONTRACT.md").expect_stderr(message);
        assert!(contract(&project).expect_status(2).list("features").is_empty());
    }
    assert!(!project.path("ran").exists());
}

#[test]
fn only_the_rules_of_a_feature_decide_it() {
    for (rules, text, state) in [
        ("", "A very good tea.", "done"),
        ("", "A moat.", "failing"),
        ("- Rules: jargon", "A moat.", "done"),
        ("- Rules: banned-phrases", "A moat.", "failing"),
        ("- Rules: banned-phrases", "A very good tea.", "done"),
        ("- Rules: all, taste", "A very good tea.", "failing"),
        ("- Rules: none", "A moat.", "done"),
        ("- Rules: none", " \n", "failing"),
    ] {
        let project = with_contract(&format!("{TEA}{rules}"));
        work(project.write("reports/tea.md", text), "tea");
        assert_eq!(first(&project)["state"], state, "{rules}: {text}");
    }
}

#[test]
fn a_deliverable_must_be_readable_and_committed() {
    let project = with_contract(&TEA.replace("tea.md", "tea.md, notes/tea.png"));
    let files = || strings(first(&project)["deliverables"].as_array().unwrap(), "state");
    project.write(".git/info/exclude", "*.png\n").write("notes/tea.png", [0, 1, 2]);
    work(project.write("reports/tea.md", [0, 0, 0, 1]), "tea");
    assert_eq!(states(&project, 2), ["failing"]);
    assert_eq!(files(), ["unreadable", "uncommitted"]);
    work(project.write(".git/info/exclude", "").write("reports/tea.md", "Tea.\n"), "tea");
    assert_eq!(states(&project, 0), ["done"]);
    project.write("reports/tea.md", "Green tea.\n");
    assert_eq!(files(), ["uncommitted", "committed"]);
}

#[test]
fn leaving_the_trailer_out_finishes_nothing() {
    let project = with_contract(TEA);
    commit(project.write("reports/tea.md", "Tea.\n"), "Write\n\nFeature: tae");
    assert_eq!(states(&project, 1), ["failing"]);
    project.run(&["contract"]).expect_stderr("the feature `tae`").expect_stderr("without `Feature: tea`");
}

#[test]
fn a_commit_may_touch_the_paths_of_all_its_features_and_the_books() {
    let project = with_contract(&format!("{TEA}## log\n- Deliverables: log.txt\n"));
    for path in ["reports/tea.md", "notes/a/b.txt", "log.txt", "MEMORY.md", ".agents/reviews.jsonl"] {
        project.write(path, "Text.\n");
    }
    commit(&project, "Squashed\n\n    feature: Tea, log\n\nMore words.");
    assert_eq!(states(&project, 0), ["done", "done"]);
    project.git(&["mv", "USER.md", "notes/"]);
    work(project.write(".agents/skills/a/SKILL.md", "").write("CONTRACT.md", TEA), "tea");
    assert_eq!(
        first(&project)["commits"][1]["outside"],
        json!([".agents/skills/a/SKILL.md", "CONTRACT.md", "USER.md"])
    );
    work(&project, "tea");
    project.run(&["contract", "--since", "HEAD~"]).expect_status(0);
}

#[test]
fn a_merge_answers_only_for_what_it_adds() {
    let project = with_contract(TEA);
    project.git(&["switch", "--quiet", "--create", "side"]);
    commit(project.write("other.txt", "Theirs.\n"), "Unrelated");
    project.git(&["switch", "--quiet", "main"]);
    work(project.write("reports/tea.md", "Tea.\n"), "tea");
    project.git(&["merge", "--no-commit", "side"]);
    work(project.write("smuggled.txt", "Ours.\n"), "tea");
    assert_eq!(first(&project)["commits"][1]["outside"], json!(["smuggled.txt"]));
    project.git(&["rm", "--quiet", "smuggled.txt"]);
    work(&project, "tea");
    assert_eq!(states(&project, 0), ["done"]);
}

#[test]
fn without_the_whole_history_there_is_no_verdict() {
    Project::with_rules("")
        .write("CONTRACT.md", TEA)
        .run(&["contract"])
        .expect_status(2)
        .expect_stderr("git init");
    let project = with_contract(TEA);
    work(project.write("reports/tea.md", "Tea.\n"), "tea");
    project.git(&["clone", "--quiet", "--depth=1", "--no-local", ".", "../shallow"]);
    project.run_in("../shallow", &["contract"]).expect_status(2).expect_stderr("shallow clone");
}

#[test]
fn the_approved_contract_holds_whatever_is_edited() {
    let history = History::guarded();
    history.edit("CONTRACT.md", &format!("{TEA}## log\n- Deliverables: log.txt\n")).commit();
    history.run(&["contract"]).expect_status(1).expect_stderr("not protected");
    history.run(&["contract", "--approved"]).expect_status(2).expect_stderr("not protected");
    history.write(".evalcheck/config.toml", "protect = [\"CONTRACT.md\"]\n");
    history.approve("owner", &[]).expect_status(0);
    history.commit();
    work(history.write("reports/tea.md", "Tea.\n"), "tea");
    history.write("CONTRACT.md", TEA).run(&["contract"]).expect_status(0);
    let run = history.run(&["contract", "--approved"]);
    run.expect_status(1).expect_stdout("log (not started)").expect_stderr("CONTRACT.md differs");
}

#[test]
fn saved_passages_are_inside_every_boundary() {
    let project = with_contract(TEA);
    project.add_page("https://tea.org/a", "Sales rose 12% in the year.\n");
    project.write("reports/tea.md", "Sales rose 12% ([filing](https://tea.org/a)).\n");
    project.run(&["sources", "save"]).expect_stdout("1 passage");
    work(&project, "tea");
    assert_eq!(states(&project, 0), ["done"]);
}

#[test]
fn a_deliverable_is_done_only_once_all_of_it_is_checked() {
    let project = with_contract(TEA);
    work(project.write("reports/tea.md", "Tea.\n\n```\nThe rest of this report shows synergy.\n"), "tea");
    assert_eq!(states(&project, 2), ["failing"]);

    let project = with_contract("## tea: A report\n- Deliverables: reports/tea.txt\n");
    commit(project.write(".evalcheck/config.toml", "reports = ['reports/*.txt']\n"), "Set up");
    work(project.write("reports/tea.txt", "Pure synergy.\n"), "tea");
    assert_eq!(states(&project, 1), ["failing"]);
}
