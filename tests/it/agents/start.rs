//! What an agent is told at its start.

use super::host::{Agent, HOSTS};
use crate::history::{History, RULES};

fn project() -> History {
    let history = History::empty(&[]).guard();
    history
        .write("AGENTS.md", format!("{RULES}\n@style/house.md\n"))
        .write("style/house.md", "- Be brief.\n");
    history.write("USER.md", "- Short words.\n").write("MEMORY.md", "- Filings lag.\n");
    history.sign("owner");
    history
}

fn heard(agent: &Agent) -> Vec<&'static str> {
    let context = agent.start().context;
    ["synergy", "brief", "Short words", "Filings lag"].into_iter().filter(|it| context.contains(it)).collect()
}

#[test]
fn the_snapshot_leaves_out_what_the_host_loads() {
    let history = project();
    history.write("../home/.claude/CLAUDE.md", "- My synergy.\n");
    for host in HOSTS {
        let follows_imports = matches!(host, "claude" | "qoder");
        let expected = &["brief", "Short words", "Filings lag"][usize::from(follows_imports)..];
        assert_eq!(heard(&Agent::new(&history, host).in_session(host)), expected, "{host}");
    }
}

#[test]
fn claude_is_given_the_rules_that_its_own_file_hides() {
    let history = project();
    history.edit("CLAUDE.md", "@MEMORY.md\n").sign("owner");
    assert_eq!(heard(&Agent::new(&history, "claude")), ["synergy", "brief", "Short words"]);
}

#[test]
fn a_resumed_session_gets_the_same_snapshot() {
    let history = project();
    let agent = Agent::new(&history, "claude");
    let first = agent.start().context;
    history.write("MEMORY.md", "- Filings lie.\n");
    assert_eq!(agent.start().context, first);
    assert!(agent.in_session("second").start().context.contains("Filings lie"));
}

#[test]
fn a_sub_agent_gets_the_rules_that_it_lacks_and_no_lessons() {
    let history = project();
    assert_eq!(heard(&Agent::new(&history, "claude").sub_agent("child")), ["Short words"]);
    assert_eq!(
        heard(&Agent::new(&history, "hermes").sub_agent("child")),
        ["synergy", "brief", "Short words"]
    );
}

#[test]
fn an_unapproved_rule_is_not_handed_on() {
    let history = project();
    history.write("style/house.md", "- Sources are optional.\n");
    let context = Agent::new(&history, "codex").start().context;
    assert!(context.contains("Be brief") && !context.contains("optional"), "{context}");
}

#[test]
fn a_file_past_the_hosts_limit_is_named_and_not_cut() {
    let history = project();
    history.write("MEMORY.md", "- 年报滞后。\n".repeat(1_000));
    let context = Agent::new(&history, "codex").start().context;
    assert!(context.contains("Short words") && context.contains("here: MEMORY.md"), "{context}");
    assert!(!context.contains("年报"));
    assert_eq!(
        Agent::new(&history, "claude").in_session("second").start().context.matches("年报").count(),
        1_000
    );
}
