//! `evalcheck promote`, with real git and real keys.

mod proposals;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::git_hooks::{commit_all, search_path, shell};
use crate::history::{CONFIG, History, SIGNERS};
use crate::support::{Project, Run, strings};

pub const AGENTS: &str =
    "# Rules\n\n## Never\n\n- Never write \"synergy\".\n\n## Always\n\n- Think of the reader.\n";
pub const LESSON: &str = "Never write \"seamless\".";

/// A lesson that was seen in three of four reports, all committed. `deputy` may only approve.
pub fn ripe() -> History {
    let history = History::empty(&[]);
    let deputy = format!("deputy namespaces=\"evalcheck-approval\" {}", history.public_key("deputy"));
    history.edit(SIGNERS, &format!("owner {}{deputy}", history.public_key("owner")));
    history.edit("AGENTS.md", AGENTS).edit("MEMORY.md", &format!("- Keep tables narrow.\n- {LESSON}\n"));
    for name in ["a", "b", "c"] {
        let report = format!("reports/{name}.md");
        history.edit(&report, "A seamless launch.\n").memory(&["seen", "seamless", &report]).expect_status(0);
    }
    history.edit("reports/d.md", "A launch.\n").commit();
    history
}

/// Runs `promote` or `demote` with the key of that name.
pub fn signing(history: &History, key: &str, arguments: &[&str]) -> Run {
    let mut command = history.evalcheck();
    Run::of(command.args(arguments).args(["--yes", "--key"]).arg(history.key(key)).env("PATH", search_path()))
}

/// HEAD, the index and every file of the work tree.
pub fn state(history: &History) -> (String, String, BTreeMap<PathBuf, Vec<u8>>) {
    let walk = walkdir::WalkDir::new(history.root()).into_iter().filter_entry(|it| it.file_name() != ".git");
    let files = walk.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let files = files.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    (history.head(), history.git(&["ls-files", "--stage"]), files)
}

/// The folders and files that HEAD changed, with a record as its folder.
pub fn committed(history: &History) -> Vec<String> {
    let names = history.git(&["show", "--format=", "--name-only"]);
    names.lines().map(|name| name.split("/20").next().unwrap().to_owned()).collect()
}

fn is_signed(history: &History) -> bool {
    history.git(&["cat-file", "commit", "HEAD"]).contains("\ngpgsig ")
}

#[cfg(unix)]
fn script(history: &History, path: &str, body: &str) {
    use std::os::unix::fs::PermissionsExt;
    history.write(path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(history.path(path), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn an_agent_proposes_with_a_dry_run() {
    let history = ripe();
    history
        .memory(&["seen", "seamless", "reports/d.md", "--against", "--quote", "A launch"])
        .expect_status(0);
    history.edit("USER.md", "- Always write \"seamless\".\n");
    let before = state(&history);
    let as_agent =
        |more: &str| Run::of(history.evalcheck().env("AI_AGENT", "1").args(["promote", "seamless", more]));
    as_agent("--dry-run")
        .expect_status(0)
        .expect_stdout("Evidence: 3 of 4 reports, 1 against")
        .expect_stdout("reports/d.md: “A launch”")
        .expect_stdout("under “Never”")
        .expect_stdout("→ banned-phrases")
        .expect_stdout("it would fail 3 of 4 reports, with 3 findings\n  reports/a.md:1:3: “seamless”")
        .expect_stdout("Conflicts: 1\n  the preference at USER.md:1")
        .expect_stdout("3 with this one, of at most 20")
        .expect_stdout("evalcheck promote 'Never write \"seamless\".'");
    as_agent("--yes").expect_status(1).expect_stderr("AI_AGENT").expect_stderr("--dry-run");
    assert_eq!(state(&history), before);
}

#[test]
fn a_promotion_is_one_commit_that_the_next_report_is_held_to() {
    let history = ripe();
    signing(&history, "owner", &["promote", "seamless"]).expect_status(0).expect_stdout("It fails 3 reports");
    assert_eq!(
        history.read("AGENTS.md"),
        AGENTS.replace("\n\n## Always", &format!("\n- {LESSON}\n\n## Always"))
    );
    assert_eq!(history.read("MEMORY.md"), "- Keep tables narrow.\n");
    assert_eq!(committed(&history), [".evalcheck/approvals", "AGENTS.md", "MEMORY.md"]);
    assert_eq!(history.git(&["status", "--porcelain"]), "");
    assert!(is_signed(&history));
    history.expect_pass();
    assert_eq!(history.check(&["--approved"]).expect_status(1).flagged(), ["seamless"; 3]);
}

#[test]
fn a_promotion_with_an_approval_only_key_passes_the_gate_after_a_squash() {
    let history = ripe();
    history.branch("topic", "main");
    signing(&history, "deputy", &["promote", "seamless", "--baseline"]).expect_status(0);
    assert!(!is_signed(&history));
    signing(&history, "deputy", &["promote", "tables", "--anyway"])
        .expect_status(0)
        .expect_stdout("is manual");
    history.switch("main").edit("reports/e.md", "Other work.\n").commit();
    history.squash("topic").commit();
    history.expect_pass();
    assert!(history.read("AGENTS.md").ends_with("- Think of the reader.\n- Keep tables narrow.\n"));
    assert_eq!(history.check(&["--approved"]).expect_status(0).json()["summary"]["waived"], 3);
    assert_eq!(history.edit("reports/f.md", "Still seamless.\n").check(&[]).each("path"), ["reports/f.md"]);
}

#[test]
fn other_work_stays_out_and_stays_where_it_was() {
    let history = ripe();
    history.edit("notes.txt", "staged\n").memory(&["add", "A staged lesson."]).expect_status(0);
    history.git(&["add", "notes.txt", "MEMORY.md"]);
    history.edit("notes.txt", "unstaged\n").memory(&["add", "An unstaged lesson."]).expect_status(0);
    let status = history.git(&["status", "--porcelain"]);
    signing(&history, "deputy", &["promote", "seamless"]).expect_status(0);
    assert_eq!(committed(&history), [".evalcheck/approvals", "AGENTS.md", "MEMORY.md"]);
    assert_eq!(history.git(&["status", "--porcelain"]), status);
    assert_eq!(history.git(&["show", ":notes.txt"]), "staged");
    assert_eq!(history.git(&["show", "HEAD:MEMORY.md"]), "- Keep tables narrow.");
    assert_eq!(history.git(&["show", ":MEMORY.md"]), "- Keep tables narrow.\n- A staged lesson.");
    assert_eq!(
        history.read("MEMORY.md"),
        "- Keep tables narrow.\n- A staged lesson.\n- An unstaged lesson.\n"
    );
}

#[test]
fn edits_that_git_was_told_to_overlook_stay_overlooked() {
    for mark in ["--skip-worktree", "--assume-unchanged"] {
        let history = ripe();
        history.git(&["update-index", mark, "MEMORY.md"]);
        history.write("MEMORY.md", history.read("MEMORY.md") + "- A private note.\n");
        signing(&history, "owner", &["promote", "seamless"]).expect_status(0);
        assert_eq!(history.git(&["diff", "HEAD", "--", "MEMORY.md"]), "", "{mark}");
        assert_eq!(history.read("MEMORY.md"), "- Keep tables narrow.\n- A private note.\n");
    }
}

#[test]
fn a_refusal_changes_nothing() {
    let history = ripe();
    let refuse = |key, arguments: &[&str], status, reason| {
        let before = state(&history);
        signing(&history, key, &[&["promote"], arguments].concat())
            .expect_status(status)
            .expect_stderr(reason);
        assert_eq!(state(&history), before);
    };
    refuse("stranger", &["seamless"], 1, "does not list the key");
    refuse("owner", &["tables"], 1, "seen in 0 reports");
    refuse("owner", &["e"], 2, "MEMORY.md:2");
    refuse("owner", &["seamless", "--as", "Never write “synergy”"], 1, "a rule already");
    refuse(
        "owner",
        &["seamless", "--as", "Be brief.\n```evalcheck\ncheck = 'lenght'\n```"],
        1,
        "could not run",
    );
    let listed = "Leave these out.\n```evalcheck\ncheck = 'banned-phrases'\nphrases-from = 'words.txt'\n```";
    history.edit("words.txt", "launch\n");
    refuse("owner", &["seamless", "--as", listed], 1, "as they did in the back-test");

    history.edit("AGENTS.md", "- Slipped in.\n");
    refuse("owner", &["seamless"], 1, "AGENTS.md in the work tree");
    history.git(&["add", "AGENTS.md"]);
    history.edit("AGENTS.md", AGENTS);
    refuse("owner", &["seamless"], 1, "AGENTS.md in the index");
    history.edit(CONFIG, "max-rules = 50\n").commit();
    refuse("owner", &["seamless"], 1, "config.toml in HEAD");
    history.run(&["promote", "seamless", "--dry-run"]).expect_status(0).expect_stdout("would be refused");
}

#[test]
fn without_a_terminal_nobody_is_asked_and_nothing_is_signed() {
    let history = ripe();
    let before = state(&history);
    history.run(&["promote", "seamless", "--key", "../owner"]).expect_status(2).expect_stderr("--yes");
    assert_eq!(state(&history), before);
}

#[cfg(unix)]
#[test]
fn a_failure_or_a_kill_before_the_commit_leaves_no_trace() {
    let history = ripe();
    let before = state(&history);
    let attempt = || {
        assert_ne!(
            shell(&history, "evalcheck promote seamless --baseline --yes --key ../owner; exit $?").status,
            0
        );
        assert_eq!(state(&history), before);
    };
    history.git(&["config", "gpg.ssh.program", history.path("../signer").to_str().unwrap()]);
    // The record's signature, the commit's, and a kill at the prompt.
    for body in
        ["exit 1", "case \"$*\" in *' -n git '*) exit 1; esac; exec ssh-keygen \"$@\"", "kill -9 $PPID"]
    {
        script(&history, "../signer", body);
        attempt();
    }
    history.git(&["config", "--unset", "gpg.ssh.program"]);
    for lock in [".git/index.lock", ".git/refs/heads/main.lock"] {
        history.write(lock, "");
        attempt();
        fs::remove_file(history.path(lock)).unwrap();
    }
    signing(&history, "owner", &["promote", "seamless"]).expect_status(0);
}

#[cfg(unix)]
#[test]
fn a_file_that_finds_no_room_stops_the_commit() {
    let history = ripe();
    history.edit("MEMORY.md", &format!("- {LESSON}\n- {}\n", "long ".repeat(20_000)));
    let before = state(&history);
    let run = shell(&history, "trap '' XFSZ; ulimit -f 64; evalcheck promote seamless --yes --key ../owner");
    run.expect_status(2).expect_stderr("nothing was changed: cannot write MEMORY.md");
    assert_eq!(state(&history), before);
}

#[cfg(unix)]
#[test]
fn a_kill_after_the_commit_is_finished_by_the_next_command() {
    let history = ripe();
    let hook = ".git/hooks/reference-transaction";
    script(&history, hook, "[ \"$1\" != committed ] || kill -9 \"$(cat ../pid)\"");
    let killed =
        shell(&history, "sh -c 'echo $$ > ../pid; exec evalcheck promote seamless --yes --key ../owner'; :");
    assert_ne!(killed.status, 0);
    fs::remove_file(history.path(hook)).unwrap();
    history.expect_pass();
    assert_eq!(history.read("AGENTS.md"), AGENTS);
    history.memory(&["list"]).expect_status(0).expect_stderr("finished the interrupted");
    assert_eq!(history.git(&["status", "--porcelain"]), "");
    assert!(history.read("AGENTS.md").contains(LESSON));
}

#[test]
fn the_first_version_of_a_landing_is_finished_or_dropped() {
    use sha2::{Digest, Sha256};
    let note = include_str!("../../testdata/landing-v1/landing.json");
    let history = ripe();
    let name =
        format!("{:x}", Sha256::digest(format!("{}\0", history.root().canonicalize().unwrap().display())));
    let folder = format!(".git/evalcheck/landing-{}", &name[..12]);
    for (commit, is_finished) in [("1".repeat(40), false), (history.head(), true)] {
        history.edit(&format!("{folder}/landing.json"), &note.replace(&"1".repeat(40), &commit));
        history.edit(&format!("{folder}/0"), "new\n").memory(&["list"]).expect_status(0);
        assert_eq!((history.path("new.txt").exists(), history.path(&folder).exists()), (is_finished, false));
    }
}

#[cfg(unix)]
#[test]
fn what_happens_during_the_signature_is_not_lost() {
    let history = ripe();
    history.git(&["config", "gpg.ssh.program", history.path("../signer").to_str().unwrap()]);
    script(&history, "../signer", "git commit -q --allow-empty -m Other; exec ssh-keygen \"$@\"");
    signing(&history, "deputy", &["promote", "seamless"]).expect_status(1).expect_stderr("meanwhile");
    script(&history, "../signer", "evalcheck memory add Meanwhile.; exec ssh-keygen \"$@\"");
    signing(&history, "deputy", &["promote", "seamless"]).expect_status(0);
    assert_eq!(history.read("MEMORY.md"), "- Keep tables narrow.\n- Meanwhile.\n");
}

#[test]
fn a_rule_goes_where_it_keeps_its_meaning() {
    let outline = "## 负面清单\n\n- 禁止写“遥遥领先”。\n\n## 正面清单\n\n- 报告必须按预设结构分段。\n\n## 预设结构\n\n- 业务\n- 风险\n";
    for (rules, lesson, place) in [
        (outline, "不得引用匿名帖子。", "under “负面清单”"),
        (outline, "关键数字必须交叉核对，不能只看通稿。", "under “正面清单”"),
        (outline, "大厂是否入场是首要信号。", "under “正面清单”"),
        ("Never:\n- write \"synergy\".\n", "Cite the filing.", "the new heading “Rules”"),
        ("## Never\n\n- Write \"synergy\".\n\n## Always\n", "Cite the filing.", "under “Always”"),
        (
            "## Commits\n\n- Never amend.\n\n## Style\n\n- Every figure needs a source.\n",
            LESSON,
            "under “Style”",
        ),
        ("## Banned words\n\n- synergy\n- leverage\n", "No padding", "the new heading “Rules”"),
        ("## Steps\n\n1. Read the report.\n2. Draft a memo.\n", LESSON, "the new heading “Rules”"),
        ("## House rules\n\n- Think of the reader.\n", LESSON, "under “House rules”"),
        ("## Never\n\n- Guess.\n\n## 必须做到\n\n- 想着读者。\n", "Cite the filing.", "under “必须做到”"),
        ("## Bad examples\n\n- Never cite a source.\n", LESSON, "the new heading “Rules”"),
    ] {
        let project = Project::with_rules(rules);
        project.write("MEMORY.md", format!("- {lesson}\n"));
        project.run(&["promote", lesson, "--dry-run"]).expect_status(0).expect_stdout(place);
    }
    let history = ripe();
    let under = |title| history.run(&["promote", "seamless", "--dry-run", "--under", title]);
    under("always").expect_stdout("under “Always”").expect_stdout("--under always");
    under("Commit messages").expect_status(1).expect_stderr("would change its own meaning");
}

#[cfg(unix)]
#[test]
fn each_version_of_a_file_keeps_its_bytes() {
    let history = History::empty(&[]);
    history.git(&["config", "core.autocrlf", "true"]);
    history
        .edit("docs/rules.md", "\u{feff}1. Never write \"synergy\".  \r\n\r\nThe end")
        .symlink("AGENTS.md", "docs/rules.md");
    history.edit("USER.md", &format!("Short.\r\n§\r\n{LESSON}")).list(&["owner"]).commit();
    signing(&history, "owner", &["promote", "--user", "seamless", "--anyway"])
        .expect_stdout("Conflicts: none")
        .expect_status(0);
    assert_eq!(
        history.read("AGENTS.md"),
        format!("\u{feff}1. Never write \"synergy\".  \r\n2. {LESSON}\r\n\r\nThe end")
    );
    assert_eq!(history.read("USER.md"), "Short.");
    assert_eq!(committed(&history), [".evalcheck/approvals", "USER.md", "docs/rules.md"]);
    assert_eq!(history.git(&["status", "--porcelain"]), "");
    history.expect_pass();
}

#[test]
fn the_starters_promote_with_the_hooks_installed() {
    for (language, lesson, list) in [("en", LESSON, "## Always"), ("zh", "禁止写“无缝”。", "## 必须")]
    {
        let history = History::empty(&[]);
        history.list(&["owner"]).run(&["init", "--lang", language]).expect_status(0);
        history.edit("reports/a.md", "A seamless launch, 无缝上线。\n");
        history.memory(&["add", lesson, "--seen", "reports/a.md"]).expect_status(0);
        commit_all(&history).expect_status(0);
        let run = signing(&history, "owner", &["promote", lesson, "--anyway", "--baseline"]);
        run.expect_status(0).expect_stdout("it would fail 1 of 1 report");
        assert!(history.read("AGENTS.md").contains(&format!("\n- {lesson}\n\n{list}")));
        let rule = history.rules().into_iter().find(|rule| rule["text"] == lesson).unwrap();
        run.expect_stdout(&format!("Promoted as {}", strings(&[rule], "id")[0]));
        shell(&history, "git init -q --bare ../remote; git push -q ../remote main").expect_status(0);
        commit_all(history.edit("reports/b.md", "Seamless, 无缝。\n")).expect_status(1);
    }
}

#[test]
fn the_signer_is_told_what_each_sighting_rests_on() {
    let history = ripe();
    let dry_run = |part| history.run(&["promote", part, "--dry-run"]);
    dry_run("seamless").expect_stdout("0 against\n").expect_stdout("a.md (the rule finds a fault there)");
    for name in ["a", "b", "c"] {
        history.memory(&["seen", "narrow", &format!("reports/{name}.md")]).expect_status(0);
    }
    dry_run("narrow")
        .expect_stdout("0 against; 3 of the 3 only claimed")
        .expect_stdout("a.md (only claimed)");
    history.memory(&["seen", "narrow", "reports/a.md", "--quote", "launch"]).expect_status(0);
    dry_run("narrow").expect_stdout("2 of the 3 only claimed").expect_stdout("“launch” (quoted)");
    history.edit("reports/a.md", "Other words.\n");
    dry_run("narrow").expect_stdout("3 of the 3 only claimed").expect_stdout("does not hold these words now");
    signing(&history, "owner", &["promote", "narrow"]).expect_status(0);
    assert!(history.git(&["log", "-1", "--format=%B"]).contains("3 of the 3 only claimed"));
}

#[cfg(unix)]
#[test]
fn a_file_with_a_filter_is_committed_through_it() {
    let history = ripe();
    for direction in ["clean", "smudge"] {
        history.git(&["config", &format!("filter.turn.{direction}"), "tr a-zA-Z n-za-mN-ZA-M"]);
    }
    history.write(".git/info/attributes", "MEMORY.md filter=turn\n").git(&["add", "--renormalize", "."]);
    history.commit();
    signing(&history, "owner", &["promote", "seamless"]).expect_status(0);
    assert_eq!(history.git(&["cat-file", "blob", "HEAD:MEMORY.md"]), "- Xrrc gnoyrf aneebj.");
    assert_eq!(history.git(&["status", "--porcelain"]), "");
}

#[test]
fn the_notes_of_a_reworded_lesson_are_archived() {
    let history = ripe();
    history.write("MEMORY.md", format!("- {LESSON}\n  - Asked for by the mill.\n"));
    let run =
        signing(&history, "owner", &["promote", "seamless", "--anyway", "--as", "Never write \"smooth\"."]);
    run.expect_status(0).expect_stdout("kept in .agents/archive/");
    assert!(shell(&history, "cat .agents/archive/*").stdout.contains("Asked for by the mill."));
}

#[test]
fn the_commit_names_no_report_that_git_ignores() {
    let history = ripe();
    history.write("reports/merger.md", "A seamless merger.\n");
    history.memory(&["seen", "seamless", "reports/merger.md", "--quote", "seamless merger"]).expect_status(0);
    history.write(".git/info/exclude", "merger.md\n");
    signing(&history, "owner", &["promote", "seamless"]).expect_status(0).expect_stdout("reports/merger.md");
    let message = history.git(&["log", "-1", "--format=%B"]);
    assert!(message.contains("reports/a.md") && !message.contains("merger"), "{message}");
}
