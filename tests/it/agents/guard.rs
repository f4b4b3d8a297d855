//! What an agent may write.

use serde_json::json;

use super::host::{Agent, HOSTS, Reply};
use crate::history::{CONFIG, History, RULES};
use crate::support::rule;

fn project() -> History {
    let history = History::empty(&[]).guard();
    let listed = rule("Avoid these.", "check = \"banned-phrases\"\nphrases-from = \"style/words.txt\"");
    history.write("AGENTS.md", format!("{RULES}{listed}\n@style/house.md\n@USER.md\n@MEMORY.md\n"));
    history.write("style/words.txt", "leverage\n").write("style/house.md", "- Be brief.\n");
    history.write("USER.md", "").write("MEMORY.md", "");
    history.write(CONFIG, "protect = [\"ci/**\"]\nsign-off = [\"reports/summary.md\"]\n");
    history.sign("owner");
    history
}

#[test]
fn protected_paths_are_denied_with_a_pointer_to_memory() {
    let history = project();
    let protected = [
        "AGENTS.md",
        "agents.MD",
        "reports/new/CLAUDE.md",
        "style/../AGENTS.md",
        "style/house.md",
        "style/words.txt",
        "ci/check.yml",
        ".evalcheck/waivers.toml",
        ".evalcheck/approvals/made-up.approval",
        ".claude/rules/more.md",
        ".git/hooks/pre-commit",
    ];
    for agent in HOSTS.map(|host| Agent::new(&history, host)) {
        for path in protected {
            agent.write(path, "x").expect_refusal("MEMORY.md");
        }
        for path in ["MEMORY.md", "USER.md", "reports/summary.md", "style/notes.md", "../elsewhere/AGENTS.md"]
        {
            assert_eq!(agent.write(path, ""), Reply::default(), "{path}");
        }
    }
}

#[test]
fn each_way_to_name_a_file_in_a_patch_is_seen() {
    let history = project();
    let patch = |line: &str| format!("*** Begin Patch\n*** Update File: notes.md\n{line}\n*** End Patch");
    let (codex, hermes) = (Agent::new(&history, "codex"), Agent::new(&history, "hermes"));
    for line in ["*** Move to: AGENTS.md", "*** Delete File: AGENTS.md", "  *** Update File: AGENTS.md\r"] {
        codex.tool("apply_patch", json!({"command": patch(line)})).expect_refusal("AGENTS.md");
    }
    let heredoc = format!("apply_patch <<'EOF'\n{}\nEOF", patch("*** Add File: CLAUDE.md"));
    codex.tool("Bash", json!({"command": heredoc})).expect_refusal("CLAUDE.md");
    codex.tool("apply_patch", json!({"command": patch("+*** Delete File: AGENTS.md")})).expect_leave();
    codex.tool("Bash", json!({"command": "cat AGENTS.md"})).expect_leave();
    let moved = json!({"mode": "patch", "patch": patch("*** Move File: a.md -> AGENTS.md")});
    hermes.tool("patch", moved).expect_refusal("AGENTS.md");
    hermes.tool("read_file", json!({"path": "AGENTS.md"})).expect_leave();
}

#[cfg(unix)]
#[test]
fn a_symlink_or_a_linked_work_tree_is_no_way_round() {
    let history = project();
    history.symlink("notes.md", "AGENTS.md").symlink("later.md", "reports/AGENTS.md").symlink("s", "style");
    history.git(&["worktree", "add", "--quiet", "../linked"]);
    let agent = Agent::new(&history, "claude");
    for path in ["notes.md", "later.md", "s/house.md", "../linked/style/house.md"] {
        agent.write(path, "x").expect_refusal("protected");
    }
}

#[test]
fn dropping_an_import_through_the_shell_does_not_free_its_file() {
    let history = project();
    let agent = Agent::new(&history, "qoder");
    agent.start();
    history.write("AGENTS.md", RULES);
    agent.write("style/house.md", "x").expect_refusal("protected");
}
