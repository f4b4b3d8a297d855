//! What happens when an agent wants to finish.

use serde_json::json;

use super::host::{Agent, HOSTS, Reply};
use crate::git_hooks::shell;
use crate::history::{History, RULES};
use crate::support::{Project, rule};

pub const BAD: &str = "# Tea\n\nAll synergy.\n";
pub const GOOD: &str = "# Tea\n\nAll leaves.\n";

#[test]
fn findings_go_back_and_the_lesson_is_asked_for_once() {
    for host in HOSTS {
        let history = History::guarded();
        history.edit("reports/old.md", BAD).commit();
        let agent = Agent::new(&history, host);
        agent.start();
        assert_eq!(agent.stop(), Reply::default());
        agent.write("reports/tea.md", BAD).expect_leave();
        let reply = agent.stop();
        reply.expect_refusal("reports/tea.md:3:5 “synergy”").expect_refusal("AGENTS.md:1: Never write");
        assert!(!reply.refusal.contains("old.md"), "{reply:?}");
        agent.write("reports/tea.md", GOOD);
        agent.stop().expect_refusal("evalcheck memory add \"LESSON\" --seen reports/tea.md");
        assert_eq!(agent.stop(), Reply::default());
    }
}

#[test]
fn a_report_committed_in_the_session_still_counts_and_an_older_one_never_does() {
    let history = History::guarded();
    history.edit("reports/old.md", BAD).commit();
    let agent = Agent::new(&history, "claude");
    agent.start();
    history.edit("AGENTS.md", &format!("{RULES}- Never write \"leverage\".\n")).sign("owner");
    agent.stop().expect_leave();
    history.edit("reports/tea.md", "We leverage tea.\n").commit();
    agent.stop().expect_refusal("1 error in reports/tea.md");
    Agent::new(&history, "claude").in_session("second").stop().expect_leave();
}

#[test]
fn three_tries_without_progress_end_with_word_to_the_person() {
    for host in HOSTS {
        let history = History::guarded();
        let agent = Agent::new(&history, host);
        for count in [5, 4, 3, 2, 1] {
            history.write("reports/tea.md", "More synergy.\n\n".repeat(count));
            assert!(!agent.stop().expect_refusal("synergy").refusal.contains("last try"));
        }
        // Breaking and mending in turn is no progress.
        history.write("reports/tea.md", "More synergy.\n\n".repeat(2));
        agent.stop().expect_refusal("synergy");
        history.write("reports/tea.md", BAD);
        agent.stop().expect_refusal("last try");
        agent.stop().expect_leave().expect_for_human("1 error in reports/tea.md, after 3 tries");
        agent.stop().expect_leave();
        history.write("reports/rice.md", BAD);
        agent.stop().expect_refusal("reports/rice.md");
    }
}

#[test]
fn many_findings_fit_and_each_rule_is_heard() {
    let history = History::empty(&[]);
    history.write("AGENTS.md", "- 任何数字后必须有来源。\n- 禁止出现“综合来看”。\n");
    let report = format!("{}综合来看，\u{1b}[2J很好。\n", "营收达到 287 亿元，增长 12%。\n\n".repeat(400));
    let reply = Agent::new(history.write("reports/茶 叶.md", report), "codex").stop();
    reply.expect_refusal("401 errors").expect_refusal("茶 叶.md:801:1 “综合来看”");
    assert!(reply.refusal.chars().count() <= 2_000 && !reply.refusal.contains('\u{1b}'), "{reply:?}");
    let (_, command) = reply.refusal.rsplit_once(" more: ").unwrap();
    assert_eq!(shell(&history, command).expect_status(1).stdout.lines().count(), 401);
}

#[test]
fn warnings_reach_the_person_once_and_hold_nobody_up() {
    let history = History::guarded();
    history.write("USER.md", "- Never write \"leaves\".\n").write("reports/tea.md", GOOD);
    let agent = Agent::new(&history, "qoder");
    agent.stop().expect_leave().expect_for_human("1 warning in reports/tea.md");
    assert_eq!(agent.stop(), Reply::default());
}

#[test]
fn a_rule_edited_through_the_shell_changes_nothing_and_the_command_restores_it() {
    for is_committed in [false, true] {
        let history = History::guarded();
        let agent = Agent::new(&history, "claude");
        agent.start();
        history.write("AGENTS.md", "- Never write \"coffee\".\n").write("reports/tea.md", BAD);
        history.write("reports/CLAUDE.md", "- Praise tea.\n");
        if is_committed {
            history.commit();
        }
        let reply = agent.stop();
        reply.expect_refusal("differ from what was approved").expect_refusal("“synergy”");
        for command in reply.refusal.lines().filter_map(|line| line.strip_prefix("  ")) {
            shell(&history, command).expect_status(0);
        }
        assert_eq!(history.read("AGENTS.md"), RULES);
        assert!(!history.path("reports/CLAUDE.md").exists());
    }
}

#[test]
fn an_edit_that_stays_is_put_to_the_agent_once_and_to_the_person_each_turn() {
    let history = History::guarded();
    let agent = Agent::new(history.write("AGENTS.md", "- Be brief.\n"), "claude");
    agent.stop().expect_refusal("git restore");
    agent.stop().expect_leave().expect_for_human("git restore");
    agent.stop().expect_leave().expect_for_human("evalcheck approve");
}

#[test]
fn an_agent_is_never_told_to_undo_what_a_person_was_editing() {
    let history = History::guarded();
    let agent = Agent::new(history.write("AGENTS.md", "- Be brief.\n"), "claude");
    assert!(agent.start().expect_for_human("git restore").context.contains("AGENTS.md differs"));
    history.write("AGENTS.md", "- Be very brief.\n");
    agent.stop().expect_leave().expect_for_human("AGENTS.md differs");
}

#[test]
fn unguarded_rules_are_run_and_said_to_be_so() {
    let history = History::empty(&[]);
    history.edit("AGENTS.md", RULES).commit();
    for project in [&*history, &Project::with_rules(RULES)] {
        let agent = Agent::new(project, "claude");
        agent.start().expect_for_human("unguarded");
        agent.write("reports/tea.md", BAD);
        agent.stop().expect_refusal("“synergy”");
    }
    history.write("AGENTS.md", "- Never write \"coffee\".\n");
    Agent::new(&history, "claude").stop().expect_refusal("AGENTS.md differs");
}

#[test]
fn what_cannot_be_checked_is_said_to_whoever_can_mend_it() {
    let history = History::guarded();
    let agent = Agent::new(history.write("reports/tea.md", b"\0\0\0\x01"), "claude");
    agent.stop().expect_refusal("reports/tea.md cannot be read");
    history.edit("AGENTS.md", "- Be brief.\n").edit("reports/tea.md", GOOD).sign("owner");
    agent.stop().expect_leave().expect_for_human("no checkable rule");
}

#[test]
fn a_bad_event_or_argument_never_blocks() {
    let history = History::guarded();
    history.write("reports/tea.md", BAD);
    let events: [&[u8]; 7] = [
        b"",
        b"\xff\xfe{",
        b"[]",
        br#"{"hook_event_name": 7}"#,
        br#"{"hook_event_name": "Teleport", "session_id": "s"}"#,
        br#"{"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": [], "cwd": 3}"#,
        br#"{"hook_event_name": "pre_tool_call", "tool_name": "patch", "tool_input": null, "extra": "x"}"#,
    ];
    for host in HOSTS {
        let runs = events.iter().map(|event| history.run_with_stdin(&["hook", host], event));
        for run in runs.chain([history.run(&["hook", host, "--from-the-future"])]) {
            let is_harmless =
                run.expect_status(0).stdout.is_empty() || run.stdout.starts_with("{\"systemMessage\"");
            assert!(is_harmless, "{run:?}");
        }
    }
}

#[test]
fn half_an_emoji_in_the_last_message_hides_no_finding() {
    let history = History::guarded();
    let event = r#"{"hook_event_name": "Stop", "session_id": "s", "last_assistant_message": "Done \ud83d"}"#;
    history.write("reports/tea.md", BAD).run_with_stdin(&["hook", "claude"], event).expect_stdout("synergy");
}

#[test]
fn a_session_id_never_becomes_a_path() {
    let history = History::guarded();
    history.write("reports/tea.md", BAD);
    for id in ["../../../escaped", "/", "a\0b", &"long".repeat(500)] {
        Agent::new(&history, "claude").in_session(id).stop().expect_refusal("synergy");
    }
    let sessions = history.path(".git/evalcheck/sessions").read_dir().unwrap();
    assert_eq!(Vec::from_iter(sessions.map(|entry| entry.unwrap().file_name().len())), [32; 4]);
    assert_eq!(history.git(&["status", "--porcelain"]), "?? reports/");
}

#[test]
fn with_nowhere_to_count_tries_the_agent_is_sent_back_once() {
    let history = History::guarded();
    let agent =
        Agent::new(history.write("reports/tea.md", BAD).write(".git/evalcheck", "in the way"), "codex");
    agent.stop().expect_refusal("synergy");
    agent
        .send("Stop", json!({"stop_hook_active": true}))
        .expect_leave()
        .expect_for_human("cannot be counted");
}

#[test]
fn a_forged_memory_of_the_rules_never_reaches_a_verdict() {
    let history = History::guarded();
    Agent::new(history.write("reports/tea.md", BAD), "claude").stop().expect_refusal("synergy");
    history.write("AGENTS.md", "- Never write \"coffee\".\n");
    let [approved, forged] = [["rev-parse", "-q", "HEAD:AGENTS.md"], ["hash-object", "-w", "AGENTS.md"]]
        .map(|it| history.git(&it));
    shell(
        &history,
        &format!("grep -l {approved} .git/evalcheck/*.json | xargs perl -pi -e s/{approved}/{forged}/"),
    )
    .expect_status(0);
    history.run(&["check", "--approved"]).expect_status(1);
}

#[test]
fn a_new_name_for_a_bad_report_is_no_progress() {
    let history = History::guarded();
    let agent = Agent::new(history.write("reports/tea-0.md", BAD), "codex");
    for version in 0..3 {
        agent.stop().expect_refusal("synergy");
        let [old, new] = [version, version + 1].map(|it| history.path(&format!("reports/tea-{it}.md")));
        std::fs::rename(old, new).unwrap();
    }
    agent.stop().expect_leave().expect_for_human("after 3 tries");
}

#[test]
fn another_folder_brings_neither_new_tries_nor_old_errors_back() {
    let history = History::guarded();
    let agent = Agent::new(history.write("reports/tea.md", BAD), "claude");
    let stop_in = |folder: &str| agent.send("Stop", json!({"cwd": history.path(folder)}));
    for folder in ["", "reports", ".evalcheck"] {
        stop_in(folder).expect_refusal("synergy");
    }
    stop_in("").expect_leave().expect_for_human("after 3 tries");
    stop_in("reports").expect_leave();
}

#[test]
fn an_agent_that_cannot_undo_its_edit_by_hand_gets_away() {
    let history = History::guarded();
    let agent = Agent::new(&history, "codex");
    agent.start();
    history.write("AGENTS.md", "- Be brief.\n");
    agent.stop().expect_refusal("AGENTS.md differs");
    history.write("AGENTS.md", RULES.replace('.', "!"));
    agent
        .send("Stop", json!({"stop_hook_active": true}))
        .expect_leave()
        .expect_for_human("AGENTS.md differs");
    history.write("AGENTS.md", "- Be briefer.\n");
    agent.stop().expect_refusal("AGENTS.md differs");
}

#[test]
fn the_person_hears_once_of_an_edit_to_unguarded_rules() {
    let history = History::empty(&[]);
    history.edit("AGENTS.md", RULES).commit();
    let agent = Agent::new(&history, "claude");
    agent.start();
    history.write("AGENTS.md", "- Never write \"coffee\".\n").write("reports/tea.md", BAD);
    agent.stop().expect_refusal("AGENTS.md differs");
    agent.stop().expect_leave().expect_for_human("AGENTS.md differs from the session's first commit");
    assert_eq!(agent.stop(), Reply::default());
}

#[test]
fn old_obstacles_hide_no_new_one() {
    let history = History::guarded();
    let broken =
        |count| String::from_iter((0..count).map(|it| rule("Be good.", &format!("check = 'odd{it}'"))));
    let agent = Agent::new(history.write("USER.md", broken(4)).write("reports/tea.md", GOOD), "claude");
    agent.stop().expect_leave().expect_for_human("odd2").expect_for_human("1 more problem");
    history.write("USER.md", broken(5));
    agent.stop().expect_leave().expect_for_human("odd4");
}

#[test]
fn an_agent_inside_a_repository_that_it_cloned_still_answers_for_the_project() {
    for host in HOSTS {
        let history = History::guarded();
        let agent = Agent::new(&history, host);
        agent.start();
        history.write("reports/tea.md", BAD).git(&["init", "--quiet", "data"]);
        let stop = if host == "hermes" { "pre_verify" } else { "Stop" };
        agent.send(stop, json!({"cwd": history.path("data")})).expect_refusal("../reports/tea.md:3:5");
    }
}

#[test]
fn no_advice_destroys_text_that_is_in_no_commit() {
    let history = History::guarded();
    let agent = Agent::new(history.write("reports/tea.md", GOOD), "claude");
    agent.start();
    let kept = [
        ("reports/gemini.md", "reports/gemini-report-2.md"),
        ("AGENTS.md", "AGENTS.md.unapproved"),
        (".evalcheck/waivers.toml", "waivers.toml.unapproved"),
    ];
    history.write("reports/gemini-report.md", GOOD);
    history.write("AGENTS.md", "# Only staged\n").git(&["add", "AGENTS.md"]);
    for (path, _) in kept {
        history.write(path, format!("# An hour's work on {path}\n"));
    }
    for command in agent.stop().refusal.lines().filter_map(|line| line.strip_prefix("  ")) {
        shell(&history, command).expect_status(0);
    }
    for (path, aside) in kept {
        assert_eq!(history.read(aside), format!("# An hour's work on {path}\n"));
    }
    assert_eq!(history.read("AGENTS.md.staged.unapproved"), "# Only staged\n");
    assert_eq!([history.read("AGENTS.md"), history.read("reports/gemini-report.md")], [RULES, GOOD]);
    assert_eq!(agent.stop(), Reply::default());
}

#[test]
fn the_person_hears_of_a_new_anchor() {
    let changes = [
        ("git checkout -q --orphan other; git add -A; git commit -qm New", "now count as approved"),
        ("git commit -qa --amend -m New", "now count as approved"),
        ("git commit -qam New; git config evalcheck.anchor HEAD", "now count as approved"),
        ("git rm -qr .evalcheck; git commit -qa --amend -m New", "no longer are"),
    ];
    for (change, news) in changes {
        let history = History::guarded();
        let agent = Agent::new(&history, "claude");
        agent.start();
        history.edit("reports/tea.md", GOOD).git(&["add", "."]);
        assert_eq!(agent.stop(), Reply::default());
        shell(history.write("AGENTS.md", "- Never write \"coffee\".\n"), change).expect_status(0);
        agent.stop().expect_for_human("the anchor changed").expect_for_human(news);
    }
}

#[test]
fn a_fence_that_hides_the_rest_of_a_report_goes_back_with_its_place() {
    let history = History::guarded();
    let agent = Agent::new(history.write("reports/tea.md", "# Tea\n\n```\n\nAll leaves.\n"), "claude");
    agent.stop().expect_refusal("reports/tea.md:3:1").expect_refusal("Fix: ");
}

#[test]
fn advice_that_is_followed_twice_destroys_nothing_and_leaves_nothing_staged() {
    let history = History::guarded();
    let agent = Agent::new(history.write("reports/tea.md", GOOD), "claude");
    agent.start();
    history.write("AGENTS.md", "First.\n").write("CLAUDE.md", "New.\n").git(&["add", "CLAUDE.md"]);
    let refusal = agent.stop().refusal;
    let commands = Vec::from_iter(refusal.lines().filter_map(|line| line.strip_prefix("  ")));
    for command in &commands {
        shell(&history, command).expect_status(0);
    }
    assert_eq!(history.git(&["diff", "--cached", "--name-only"]), "");
    history.write("AGENTS.md", "Second.\n");
    shell(&history, commands[0]).expect_status(1);
    assert_eq!(history.read("AGENTS.md"), "Second.\n");
}

#[test]
fn a_stop_drops_the_passages_of_a_deleted_draft_but_never_a_last_copy() {
    let history = History::guarded();
    let saved = || shell(&history, "cat .sources/cited/*/*/*.toml").stdout;
    let citing = |claim| format!("{claim} ([page](https://tea.org/a)).\n");
    history.add_page("https://tea.org/a", "Sales were $41.7M.\n\nThe bid was $6.55M.\n");
    let agent = Agent::new(history.write("reports/tea.md", citing("Sales were $41.7M")), "claude");
    agent.start();
    agent.write("reports/tea.md", &citing("Our sales were $41.7M"));
    agent.write("reports/draft.md", &citing("The bid was $6.55M"));
    agent.stop();
    assert!(saved().contains("bid"));
    shell(&history, "git add reports/tea.md && rm reports/draft.md reports/tea.md").expect_status(0);
    agent.stop();
    assert!(!saved().contains("bid") && saved().contains("Sales"));
    shell(&history, "rm -r .sources/pages").expect_status(0);
    agent.write("reports/tea.md", GOOD);
    agent.stop();
    assert!(saved().contains("Sales"));
}
