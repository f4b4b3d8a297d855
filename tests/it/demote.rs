//! `evalcheck demote`.

use crate::history::History;
use crate::promote::{AGENTS, LESSON, committed, ripe, signing, state};
use crate::support::{Run, ban, strings};

#[test]
fn a_demotion_undoes_a_promotion_and_keeps_the_lesson_as_refuted() {
    let history = ripe();
    // With another rule's finding open, the promotion writes waivers.
    history.edit("reports/open.md", "We see synergy.\n").commit();
    signing(&history, "deputy", &["promote", "seamless", "--baseline"]).expect_status(0);
    history.edit("reports/e.md", "Written under it.\n").commit();
    history.edit("reports/f.md", "So is this.\n");
    let id = strings(&history.rules(), "id").remove(1);
    let run = signing(&history, "deputy", &["demote", &id, "--reason", "it is\na brand"]);
    run.expect_status(0).expect_stdout("Written under it: 2 reports");
    run.expect_stdout("reports/e.md (unchanged since)").expect_stdout("reports/f.md (not committed)");
    assert_eq!(history.read("AGENTS.md"), AGENTS);
    let memory = format!("- Keep tables narrow.\n- (refuted) {LESSON}\n  Reason: it is a brand\n");
    assert_eq!(history.read("MEMORY.md"), memory);
    assert_eq!(
        committed(&history),
        [".evalcheck/approvals", ".evalcheck/waivers.toml", "AGENTS.md", "MEMORY.md"]
    );
    assert!(!history.read(".evalcheck/waivers.toml").contains(&id));
    history.expect_pass();
    history.run(&["history"]).expect_stdout("later withdrawn").expect_stdout("reports/e.md");

    assert_eq!(
        (&history.lessons()[1]["status"], &history.lessons()[1]["for"]),
        (&"refuted".into(), &3.into())
    );
    history.memory(&["add", LESSON]).expect_stdout("took it back: it is a brand");
    signing(&history, "deputy", &["promote", "seamless"]).expect_status(1).expect_stderr("it is a brand");
    signing(&history, "deputy", &["promote", "seamless", "--anyway"]).expect_status(0);
    assert!(!history.read("AGENTS.md").contains("brand") && !history.read("MEMORY.md").contains("brand"));
}

#[test]
fn a_rule_of_any_shape_leaves_with_its_block() {
    let block = "```evalcheck\nid = \"short\"\ncheck = \"length\"\nmax = 900\n```";
    for (rules, typed, left) in [
        (format!("{}- Other.\n", ban("robust")), "robust", "- Other.\n"),
        (format!("# Title\n\nBe brief.\n\n{block}\n\nOther.\n"), "short", "# Title\n\nOther.\n"),
        (
            "- Style:\n  - 禁止写“躺赢”。\n  - Other.\n".into(),
            "reports/AGENTS.md:2",
            "- Style:\n  - Other.\n",
        ),
    ] {
        let history = History::guarded();
        history.edit("reports/AGENTS.md", &rules).edit("reports/a.md", "Text.\n").sign("owner");
        signing(&history, "owner", &["demote", typed, "--reason", "wrong"]).expect_status(0);
        assert_eq!(history.read("reports/AGENTS.md"), left);
        assert_eq!(strings(&history.lessons(), "status"), ["refuted"]);
        history.expect_pass();
    }
}

#[test]
fn a_rule_that_another_rests_on_is_left_to_a_person() {
    let history = History::guarded();
    let rules = "- 报告必须按预设结构分段。\n\n## 预设结构\n\n- 业务\n- 风险\n";
    history.edit("AGENTS.md", rules).sign("owner");
    let run = signing(&history, "owner", &["demote", "分段", "--reason", "太死板"]);
    run.expect_status(1).expect_stderr("“预设结构” would check something else");
    assert_eq!(history.read("AGENTS.md"), rules);
}

#[test]
fn a_refused_demotion_changes_nothing() {
    let history = ripe();
    history.edit("USER.md", "- Be kind.\n  ```evalcheck\n  id = \"kind\"\n  ```\n");
    let before = state(&history);
    let demote = |key, id, reason| signing(&history, key, &["demote", id, "--reason", reason]);
    demote("owner", "nothing-like-it", "why").expect_status(2).expect_stderr("AGENTS.md:9  Think of");
    demote("owner", "n", "why").expect_status(2).expect_stderr("more than one rule");
    demote("owner", "synergy", " ").expect_status(2).expect_stderr("--reason");
    demote("owner", "kind", "why").expect_status(1).expect_stderr("is a preference");
    demote("stranger", "synergy", "why").expect_status(1).expect_stderr("does not list");
    let as_agent = |more| {
        Run::of(history.evalcheck().env("AI_AGENT", "1").args(["demote", "synergy", "--reason", "why", more]))
    };
    as_agent("--yes").expect_status(1).expect_stderr("only a person");
    as_agent("--dry-run").expect_status(0).expect_stdout("evalcheck demote synergy --reason why");
    assert_eq!(state(&history), before);

    let before = state(history.edit("MEMORY.md", "<<<<<<< ours\n- A.\n=======\n- B.\n>>>>>>> theirs\n"));
    demote("owner", "synergy", "why").expect_status(2).expect_stderr("merge conflict");
    assert_eq!(state(&history), before);
}
