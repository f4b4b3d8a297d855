//! What `evalcheck doctor` says about the rules themselves.

use crate::doctor::{doctor, problems};
use crate::support::{Project, ban, ban_with, rule};

#[track_caller]
fn kinds(agents: &str, user: &str) -> Vec<String> {
    let project = Project::with_rules(agents);
    let found = problems(project.write("USER.md", user));
    found.iter().map(|problem| problem.split(' ').next().unwrap().to_owned()).collect()
}

fn sections(check: &str, keys: &str) -> String {
    rule(&format!("Mind the {check} parts."), &format!("check = '{check}-sections'\n{keys}"))
}

fn replacing(old: &str, new: &str) -> String {
    rule(&format!("Swap {old} out."), &format!("check = 'banned-phrases'\nreplace = {{ '{old}' = '{new}' }}"))
}

#[test]
fn only_hard_rules_about_reports_count_towards_the_limit() {
    let checked: String = (1..=12).map(|n| format!("- Never write \"blend{n}\".\n")).collect();
    let manual: String = (1..=8).map(|n| format!("- Weigh objection {n} fairly.\n")).collect();
    let coding: String =
        (1..=30).map(|n| format!("- Run `make step{n}` first.\n- Be quick about {n}.\n")).collect();
    let rules =
        format!("# Rules\n\n{checked}{manual}  - A detail of the last one.\n\n## Building\n\n{coding}");
    let project = Project::with_rules(&rules);
    project.write("USER.md", ban("oolong"));
    assert_eq!(doctor(&project).expect_status(0).json()["examined"]["rules"], 20);

    project.write("reports/AGENTS.md", "- 结论要放在报告开头。\n").write("reports/tea.md", "Tea.\n");
    assert_eq!(problems(&project), ["too-many-rules reports/AGENTS.md:1"]);
    project.write(".evalcheck/config.toml", "max-rules = 21\n");
    doctor(&project).expect_status(0);
    project.write(".evalcheck/config.toml", "max-rules = 2\n");
    assert_eq!(problems(&project), ["too-many-rules AGENTS.md:5"]);
    project.write(".evalcheck/config.toml", "max-rules = 0\n");
    doctor(&project).expect_status(2).expect_stdout("at least 1");
}

#[test]
fn a_rule_that_adds_nothing_is_a_duplicate() {
    let numbers = "- Every number needs a source.\n";
    for (agents, user) in [
        (format!("{numbers}- 任何数字后必须有来源。\n"), ""),
        (numbers.into(), "- Every figure needs a source.\n"),
        ("- Never write \"Moat\" or \"flywheel\".\n- Avoid \"moat\" and \"tailwind\".\n".into(), ""),
        (format!("{numbers}- Weigh both sides.\n- weigh both sides\n"), ""),
        (format!("## A\n{numbers}- Never guess at a motive.\n## B\n- Never guess at a motive.\n"), ""),
        (ban_with("moat", "paths = 'reports'") + &ban("moat"), ""),
    ] {
        assert_eq!(kinds(&agents, user), ["duplicate"], "{agents}");
    }
}

#[test]
fn rules_that_only_look_alike_are_left_alone() {
    let numbers = "- Every number needs a source.\n";
    for (agents, user) in [
        (ban_with("moat", "paths = 'a'") + &ban_with("moat", "paths = 'b'"), ""),
        (ban_with("moat", "in-section = 'Risks'") + &ban_with("moat", "in-section = 'Market'"), ""),
        (ban("delve") + &ban("delve into"), ""),
        ("- Never write \"moat\" or \"flywheel\".\n".into(), "- Avoid \"moat\" and \"tailwind\".\n"),
        (format!("{numbers}\nFor a memo:\n- Two pages\n\nFor a brief:\n- Two pages\n"), ""),
        (ban("moat") + &sections("required", "sections = ['Moat|Edge']"), ""),
        (ban("risk") + &sections("required", "sections = ['Risks']"), ""),
        (ban_with("moat", "paths = 'a'") + &sections("required", "sections = 'Moat'\npaths = 'b'"), ""),
        (ban_with("moat", "except-sections = 'Moat'") + &sections("required", "sections = 'Moat'"), ""),
        (sections("required", "sections = 'Summary'") + &sections("forbidden", "closing = true"), ""),
        (ban_with("use", "position = 'sentence-start'") + &replacing("utilize", "use"), ""),
        (ban_with("use", "severity = 'warning'") + &replacing("utilize", "use"), ""),
        (ban("moat"), "- I would rather you never said \"moat\" in chat.\n- Explain what a \"moat\" is.\n"),
    ] {
        assert_eq!(kinds(&agents, user), [""; 0], "{agents}");
    }
}

#[test]
fn what_one_rule_requires_no_other_may_ban() {
    let length = |key: &str| rule(&format!("Mind the {key}."), &format!("check = 'length'\n{key}"));
    for agents in [
        "- Include a \"Risks\" section.\n- Never write \"risks\".\n".into(),
        "- 每份报告必须包含“综合评价”章节。\n".to_owned() + &sections("forbidden", "sections = '综合评价'"),
        sections("required", "sections = 'Mill > Moat|Edge'") + "- Never write \"moat\" or \"edge\".\n",
        rule("Name it.", "check = 'required-terms'\nterms = 'wide moat'") + &ban("moat"),
        rule("Name it.", "check = 'required-topic'\ntopic = 'Q4'")
            + &rule("No quarters.", "check = 'banned-phrases'\npatterns = ['Q\\d']"),
        length("min = 900") + &length("max = 500"),
        ban("on balance") + "- Always write \"on balance\" before a verdict.\n",
    ] {
        assert_eq!(kinds(&agents, ""), ["contradiction"], "{agents}");
    }
    let lists = sections("required", "template = 'outline.md'")
        + &rule("See the list.", "check = 'banned-phrases'\nphrases-from = 'words.txt'");
    let project = Project::with_rules(&lists);
    project.write("outline.md", "# Name\n\n## Outlook\n").write("words.txt", "outlook\n");
    assert_eq!(problems(&project), ["contradiction AGENTS.md:6"]);
    let message =
        "the rule at AGENTS.md:1 requires the section “Outlook”, which the rule at AGENTS.md:6 bans";
    doctor(&project).expect_stdout(message);
}

#[test]
fn a_replacement_must_be_allowed() {
    for agents in [
        replacing("utilize", "leverage") + &ban("leverage"),
        replacing("tea", "green tea"),
        "- 把“赋能”改成“助力”。\n- 禁止使用“助力”。\n".into(),
    ] {
        assert_eq!(kinds(&agents, ""), ["banned-replacement"], "{agents}");
    }
}

#[test]
fn a_preference_cannot_go_against_a_rule() {
    for (agents, user) in [
        ("- Include a \"Risks\" section.\n".into(), ban("risks")),
        (ban("leverage"), "- Say \"leverage\" rather than \"use\".\n".into()),
        (ban("综合来看"), "- 多用“综合来看”。\n".into()),
        (sections("forbidden", "sections = 'Outlook'"), "- Include an \"Outlook\" section.\n".into()),
    ] {
        let project = Project::with_rules(&agents);
        assert_eq!(
            problems(project.write("USER.md", &user)),
            ["preference-against-rule USER.md:1"],
            "{user}"
        );
    }
}

#[test]
fn examples_are_run_and_pointed_at() {
    let rules = ban_with("moat", "fails = ['A moat.', 'Two moats.']\npasses = ['A ditch.', 'Moat!']");
    let project = Project::with_rules(&rules);
    let run = doctor(&project);
    let found = run.expect_status(1).list("problems");
    let places =
        Vec::from_iter(found.iter().map(|it| format!("{} {}:{}", it["kind"], it["line"], it["column"])));
    assert_eq!(places, ["\"example\" 5:24", "\"example\" 6:26"]);
    assert_eq!(run.json()["examined"]["examples"], 4);
    project.run(&["doctor"]).expect_stdout("should fail").expect_stdout("but “Moat” is a banned phrase");
}

#[test]
fn an_example_is_read_as_a_piece_of_a_report_that_its_rule_covers() {
    let rules = [
        ban_with(
            "moat",
            "paths = 'x'\nin-section = 'Mill > Risks|风险'\nfails = 'A moat.'\npasses = \"# Else\\nA moat.\"",
        ),
        sections("forbidden", "closing = true\nfails = \"## In summary\\nGood.\""),
        rule("Every number needs a source, and never write \"ditch\".", "fails = ['Up 5%.', 'A ditch.']"),
        rule("Be original.", "check = 'copied-text'\nfails = 'Words.'"),
    ];
    let run = doctor(&Project::with_rules(&rules.concat()));
    assert_eq!(run.expect_status(0).expect_stdout("are not run").json()["examined"]["examples"], 5);
}

#[test]
fn faulty_rules_are_problems_and_unreadable_ones_leave_no_verdict() {
    assert_eq!(kinds(&(ban("moat") + "- 每份报告严格按预设结构分段。\n"), ""), ["incomplete-rule"]);
    assert_eq!(kinds("- Be fair.\n", ""), ["no-rules"]);
    assert_eq!(kinds(&ban("moat"), &ban_with("tea", "severity = 'error'")), ["rule-mistake"]);
    assert_eq!(kinds(&ban("moat"), &ban_with("tea", "phrase = 1")), ["broken-preference"]);
    let project = Project::with_rules(&(ban("moat") + &ban("moat") + &ban_with("tea", "phrase = 1")));
    doctor(&project).expect_status(2).expect_stdout("rule-mistake").expect_stdout("duplicate");
}

#[test]
fn a_glob_that_matches_nothing_is_a_problem_unless_reports_are_awaited_there() {
    let project = Project::with_rules(&ban_with("moat", "paths = ['reports/*.md', 'reports/mils/**']"));
    doctor(&project).expect_status(0).expect_stdout("no report yet");
    assert_eq!(problems(project.write("reports/tea.md", "Tea.\n")), ["idle-paths AGENTS.md:5"]);
    project.run(&["doctor"]).expect_stdout("`reports/mils/**` matches no report");
    doctor(project.write("reports/mils/.gitkeep", "")).expect_status(0);
    let told = ban_with("moat", "paths = 'reports/茶厂'") + "- 茶厂的报告写在 `reports/茶厂/` 里。\n";
    doctor(project.write("AGENTS.md", told)).expect_status(0).expect_stdout("matches no report yet");
    project.write("AGENTS.md", ban_with("moat", "exclude = 'reports'"));
    assert_eq!(problems(&project), ["idle-paths AGENTS.md:1"]);
    project
        .write("AGENTS.md", ban("tea"))
        .write("reports/AGENTS.md", ban_with("moat", "paths = 'reports/**'"));
    assert_eq!(problems(&project), ["idle-paths reports/AGENTS.md:5"]);
}

#[test]
fn content_belongs_in_its_own_layer() {
    let notes =
        "- 2031-04-02: the mill was shut.\n- 进度：写完了三家。\n- Last time the figures were stale.\n";
    let fine =
        "- 2031-04-02 起，金额一律用人民币。\n- Status of each deal goes first.\n- I prefer calm prose.\n";
    let project = Project::with_rules(&format!("{notes}{fine}- Never write \"moat\".\n"));
    project.write("MEMORY.md", format!("- Never write “moat”\n- Never write \"tea\".\n{}", ban("ditch")));
    let places = ["AGENTS.md:1", "AGENTS.md:2", "AGENTS.md:3", "MEMORY.md:1", "MEMORY.md:4"];
    assert_eq!(problems(&project), places.map(|place| format!("wrong-layer {place}")));
    project.run(&["doctor"]).expect_stdout("warning: AGENTS.md:6:1: this reads as a preference");
}
