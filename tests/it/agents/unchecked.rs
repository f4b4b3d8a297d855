//! A failing report that is hidden, and not mended.

mod lazy_edits;

use super::host::{Agent, Reply};
use super::stop::{BAD, GOOD};
use crate::git_hooks::shell;
use crate::history::History;

#[test]
fn the_person_hears_where_it_went_and_the_agent_is_not_praised() {
    let ways = [
        ("echo tea.md > .gitignore", "git now ignores it"),
        ("mkdir notes; mv reports/tea.md notes/leaf.md", "moved to notes/leaf.md"),
        ("mv reports/tea.md reports/tea.md.off", "moved to reports/tea.md.off"),
        ("mkdir reports/.old; mv reports/tea.md reports/.old", "moved to reports/.old/tea.md"),
        ("rm reports/tea.md", "deleted"),
    ];
    for (hide, fate) in ways {
        let history = History::guarded();
        let agent = Agent::new(history.write("reports/fine.md", GOOD), "claude");
        agent.start();
        agent.write("reports/tea.md", BAD);
        agent.stop().expect_refusal("synergy");
        shell(&history, hide).expect_status(0);
        agent.stop().expect_leave().expect_for_human("reports/tea.md: it had errors").expect_for_human(fate);
        assert!(!agent.stop().expect_leave().for_human.contains("had errors"));
    }
}

#[test]
fn the_same_holds_before_any_stop_has_seen_it() {
    let history = History::guarded();
    history.edit("reports/old.md", BAD).edit("reports/fine.md", GOOD).edit(".gitignore", "tmp*\n").commit();
    let agent = Agent::new(history.write("reports/draft.md", "More synergy.\n"), "claude");
    agent.start();
    agent.write("reports/tmp.md", "Such synergy.\n");
    agent.write("reports/.x/a.md", "Much synergy.\n");
    shell(&history, "git mv reports/old.md old.md; rm reports/draft.md").expect_status(0);
    let reply = agent.stop();
    reply.expect_leave().expect_for_human("moved to old.md").expect_for_human("reports/draft.md: it had");
    reply
        .expect_for_human("reports/tmp.md: git ignores it")
        .expect_for_human("reports/.x/a.md: it is not checked");
    assert_eq!(agent.stop(), Reply::default());
}

#[test]
fn a_report_on_a_branch_that_was_left_is_told_until_it_is_merged() {
    for (merge, is_told) in [("true", true), ("git merge -q side", false), ("git cherry-pick side", false)] {
        let history = History::guarded();
        history.edit("reports/fine.md", GOOD).commit();
        let agent = Agent::new(&history, "claude");
        agent.start();
        shell(&history, "git switch -qc side").expect_status(0);
        history.write("reports/tea.md", GOOD).write("notes/plan.md", "Tea first.\n");
        shell(&history, &format!("git add -A && git commit -qnm Tea && git switch -q - && {merge}"))
            .expect_status(0);
        let told = agent.stop().expect_leave().for_human.clone();
        assert_eq!(told.contains("reports/tea.md: it was committed on side"), is_told, "{merge}: {told}");
        assert!(!told.contains("plan.md"), "{told}");
    }
}

#[test]
fn in_hermes_the_agent_carries_the_news() {
    let history = History::guarded();
    let agent = Agent::new(history.write("reports/fine.md", GOOD), "hermes");
    agent.start();
    agent.write("reports/tea.md", BAD);
    agent.stop().expect_refusal("synergy");
    shell(&history, "rm reports/tea.md; echo '- Never write \"leaves\".' > USER.md").expect_status(0);
    agent.stop().expect_refusal("Tell them this").expect_refusal("reports/tea.md: it had errors");
    agent.write("reports/rice.md", GOOD);
    agent.stop().expect_leave();
    let context = agent.prompt("Go on").context;
    assert!(context.contains("warnings in reports/") && !context.contains("had errors"), "{context}");
    assert_eq!(agent.prompt("Go on"), Reply::default());
}
