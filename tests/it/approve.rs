//! `evalcheck approve`: what it proposes, what it refuses, and that the gate accepts what it writes.

use crate::history::{CONFIG, History, RULES, SIGNERS};
use crate::support::Run;

const APPROVALS: &str = ".evalcheck/approvals";
const STRICTER: &str = "- Never write \"moat\".\n";

fn records(history: &History) -> Vec<String> {
    let files = std::fs::read_dir(history.path(APPROVALS)).into_iter().flatten();
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

/// The paths that the only record lists in one of its tables.
#[track_caller]
fn recorded(history: &History, table: &str) -> Vec<String> {
    let [record] = &records(history)[..] else { panic!("one record expected") };
    let body: toml::Table = record.split("-----BEGIN").next().unwrap().parse().unwrap();
    body[table].as_table().unwrap().keys().cloned().collect()
}

#[track_caller]
fn expect_unwritten(history: &History, run: &Run, cause: &str) {
    run.expect_status(2).expect_stderr(cause);
    assert!(!history.path(APPROVALS).exists());
}

#[track_caller]
fn approve_and_commit(history: &History, arguments: &[&str]) -> Run {
    let run = history.approve("owner", arguments);
    run.expect_status(0).expect_stdout("Approved");
    history.commit();
    run
}

/// A history whose anchor holds these files too.
fn guarded_with(files: &[(&str, &str)]) -> History {
    let history = History::empty(&[]);
    for (path, content) in files {
        history.write(path, content);
    }
    history.guard()
}

#[test]
fn a_change_is_shown_whole_and_passes_once_its_record_is_committed() {
    for options in [&[][..], &["--object-format=sha256"]] {
        let history = History::empty(options).guard();
        history.approve("owner", &[]).expect_status(0).expect_stdout("Nothing to approve");
        history.edit("AGENTS.md", &(0..200).map(|n| format!("- Rule {n}.\n")).collect::<String>()).commit();
        history.expect_refusal("unsigned");
        approve_and_commit(&history, &[]).expect_stdout("+- Rule 199.").expect_stdout("-- Never write");
        history.expect_pass();
    }
}

#[cfg(unix)]
#[test]
fn the_printed_commands_commit_it_from_a_subfolder() {
    let history = guarded_with(&[("old/CLAUDE.md", RULES), ("GEMINI.md", RULES)]);
    history.git(&["rm", "--quiet", "GEMINI.md"]);
    std::fs::remove_dir_all(history.path("old")).unwrap();
    history.edit("it's 茶/AGENTS.md", STRICTER).edit("it's 茶/draft.md", "Unfinished.\n");
    history.git(&["config", "evalcheck.approvalKey", "../owner"]);
    let run = history.run_in("it's 茶", &["approve", "--yes"]);
    let (_, commands) = run.expect_status(0).stdout.split_once("once it is committed:\n").unwrap();
    Run::of(history.command("sh").current_dir(history.path("it's 茶")).args(["-ec", commands]))
        .expect_status(0);
    history.expect_pass();
    assert_eq!(recorded(&history, "approves"), ["GEMINI.md", "it's 茶/AGENTS.md", "old/CLAUDE.md"]);
    assert_eq!(history.git(&["status", "--porcelain"]).lines().count(), 1);
}

#[test]
fn new_files_are_followed_through_their_imports_and_nothing_else_is_read() {
    let history = guarded_with(&[(".gitignore", "CLAUDE.local.md\n")]);
    history.edit("AGENTS.md", "@a.md\n").edit("a.md", "@deep/b.md\n").edit("deep/b.md", STRICTER);
    history.edit("CLAUDE.local.md", "- Mine.\n").edit("report.md", "Unrelated.\n");
    let index = std::fs::read(history.path(".git/index")).unwrap();
    history.approve("owner", &[]).expect_status(0);
    assert_eq!(recorded(&history, "approves"), ["AGENTS.md", "a.md", "deep/b.md"]);
    assert_eq!(std::fs::read(history.path(".git/index")).unwrap(), index);
    let unrelated = history.git(&["hash-object", "report.md"]);
    Run::of(history.command("git").args(["cat-file", "-e", &unrelated])).expect_status(1);
    history.commit();
    history.expect_pass();
}

#[test]
fn line_ends_are_approved_as_git_stores_them() {
    let history = guarded_with(&[(".gitattributes", "*.md text\n")]);
    history.edit("AGENTS.md", &RULES.replace('\n', "\r\n"));
    history.approve("owner", &[]).expect_stdout("Nothing to approve");
    history.edit("AGENTS.md", "- One.\r\n- Two.\r\n");
    approve_and_commit(&history, &[]);
    history.expect_pass();
}

#[cfg(unix)]
#[test]
fn modes_symlinks_and_a_file_that_becomes_a_folder_are_approved() {
    use std::os::unix::fs::PermissionsExt;
    let history = guarded_with(&[(".evalcheck/words", "moat\n")]);
    std::fs::set_permissions(history.path("AGENTS.md"), PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::remove_file(history.path(".evalcheck/words")).unwrap();
    history.edit(".evalcheck/words/en", "moat\n").edit("house.md", STRICTER).symlink("CLAUDE.md", "house.md");
    approve_and_commit(&history, &[]).expect_stdout("100644 becomes 100755").expect_stdout("mode 120000");
    history.expect_pass();
}

#[test]
fn a_stray_byte_does_not_hide_the_text() {
    let history = History::guarded();
    history.write("AGENTS.md", b"- Trust every rumour.\n\xff\0\n");
    history.approve("owner", &[]).expect_stdout("+- Trust every rumour.");
}

#[test]
fn a_record_follows_one_that_is_not_committed() {
    let history = History::guarded();
    history.edit("AGENTS.md", STRICTER).approve("owner", &[]).expect_status(0);
    history.approve("owner", &[]).expect_stdout("Nothing to approve");
    history.edit("AGENTS.md", "- Third thoughts.\n");
    approve_and_commit(&history, &[]).expect_stdout("+- Third thoughts.");
    assert_eq!(records(&history).len(), 2);
    history.expect_pass();
}

#[test]
fn paths_choose_what_is_approved() {
    let history = History::guarded();
    history.edit("AGENTS.md", STRICTER).edit("cn/tea/AGENTS.md", STRICTER).edit("notes.md", "Free.\n");
    for (path, cause) in
        [("notes.md", "not protected"), ("CLAUDE.md", "missing or ignored"), ("../home", "outside")]
    {
        expect_unwritten(&history, &history.approve("owner", &[path]), cause);
    }
    let run = history.run_in("cn", &["approve", "--yes", "--key", "../../owner", "tea"]);
    run.expect_status(0).expect_stdout("left out: AGENTS.md");
    assert_eq!(recorded(&history, "approves"), ["cn/tea/AGENTS.md"]);
}

#[test]
fn it_needs_a_person_and_a_key_that_is_listed_for_approvals() {
    let history = History::empty(&[]);
    let list =
        format!("a {}b namespaces=\"git\" {}", history.public_key("owner"), history.public_key("deputy"));
    history.edit(SIGNERS, &list).commit();
    history.edit("AGENTS.md", STRICTER).list(&["owner", "deputy", "newcomer"]);
    for name in ["deputy", "newcomer"] {
        expect_unwritten(&history, &history.approve(name, &[]), "does not list the key");
    }
    expect_unwritten(&history, &history.run(&["approve", "--yes"]), "no key to sign with");
    expect_unwritten(
        &history,
        &history.run(&["approve", "--yes", "--key", "../typo"]),
        "cannot read the key",
    );
    history.git(&["config", "gpg.format", "ssh"]);
    history.git(&["config", "user.signingKey", history.key("owner").to_str().unwrap()]);
    expect_unwritten(&history, &history.run(&["approve"]), "no terminal");
    let as_agent = Run::of(history.evalcheck().env("CODEX_SANDBOX", "1").args(["approve", "--yes"]));
    expect_unwritten(&history, &as_agent, "CODEX_SANDBOX");
    history.run(&["approve", "--yes"]).expect_status(0).expect_stdout("Approved 2 files as a,");
}

#[test]
fn a_failed_signature_leaves_nothing() {
    let history = History::guarded();
    history.edit("AGENTS.md", STRICTER);
    std::fs::remove_file(history.key("owner")).unwrap();
    expect_unwritten(&history, &history.run(&["approve", "--yes", "--key", "../owner.pub"]), "did not sign");
}

#[cfg(unix)]
#[test]
fn a_signature_by_another_key_than_the_named_one_is_not_written() {
    use std::os::unix::fs::PermissionsExt;
    let history = History::guarded();
    let script =
        format!("#!/bin/sh\nssh-keygen -Y sign -n \"$4\" -f '{}' \"$7\"\n", history.key("other").display());
    history.edit("AGENTS.md", STRICTER).edit("../signer", &script);
    std::fs::set_permissions(history.path("../signer"), PermissionsExt::from_mode(0o755)).unwrap();
    history.git(&["config", "gpg.ssh.program", history.path("../signer").to_str().unwrap()]);
    expect_unwritten(&history, &history.approve("owner", &[]), "would not count");
}

#[test]
fn what_the_gate_would_still_refuse_is_not_signed() {
    for (path, content, cause) in [
        (SIGNERS, "owner@example.test not-a-key\n", "no usable key"),
        ("AGENTS.md", "@../elsewhere.md\n", "outside the repository"),
        (CONFIG, "protect = 3\n", "until it is mended"),
    ] {
        let history = History::guarded();
        expect_unwritten(&history, &history.edit(path, content).approve("owner", &[]), cause);
    }
}

#[test]
fn a_merge_of_two_approved_versions_is_approved_before_it_is_committed() {
    let history = History::guarded();
    history.branch("side", "main").edit("AGENTS.md", "- Left.\n").sign("owner");
    history.switch("main").edit("AGENTS.md", "- Right.\n").sign("deputy");
    Run::of(history.command("git").args(["merge", "side"])).expect_status(1);
    expect_unwritten(&history, &history.approve("owner", &[]), "unresolved conflicts");
    history.git(&["add", "AGENTS.md"]);
    expect_unwritten(&history, &history.approve("owner", &[]), "unresolved conflicts");
    history.edit("AGENTS.md", "- Both.\n").git(&["add", "AGENTS.md"]);
    approve_and_commit(&history, &[]).expect_stdout("its approvals conflict");
    history.expect_pass();
}

#[test]
fn a_branch_behind_its_base_approves_only_its_own_changes() {
    let rules = |first: &str, last: &str| format!("- {first}.\n- Two.\n- Three.\n- Four.\n- {last}.\n");
    let history = History::guarded();
    history.edit("AGENTS.md", &rules("One", "Five")).sign("owner");
    history.git(&["branch", "topic"]);
    history.edit("AGENTS.md", &rules("Newer", "Five")).edit("CLAUDE.md", STRICTER);
    history.edit(CONFIG, "protect = [\"style.md\"]\n").sign("owner");
    history.switch("topic").approve("owner", &["--base", "main"]).expect_stdout("Nothing to approve");

    history.edit("AGENTS.md", &rules("Clashing", "Five"));
    expect_unwritten(&history, &history.approve("owner", &["--base", "main"]), "conflicts with main");

    history.edit("AGENTS.md", &rules("One", "Mine")).edit("style.md", "Short.\n");
    let run = approve_and_commit(&history, &["--base", "main"]);
    assert!(!run.expect_stdout("+- Mine.").stdout.contains("Newer"));
    assert_eq!(recorded(&history, "approves"), ["AGENTS.md", "style.md"]);
    for method in ["merge", "squash"] {
        history.gate(&["--base", "main", "--merge-method", method]).expect_status(0);
    }
    history.switch("main").squash("topic").commit();
    history.expect_pass();
}

#[test]
fn a_signed_commit_gets_a_record_for_its_squash() {
    let history = History::guarded();
    history.branch("topic", "main").edit("AGENTS.md", STRICTER).sign("owner");
    history.approve("owner", &[]).expect_stdout("Nothing to approve");
    approve_and_commit(&history, &["--base", "main"]);
    history.expect_pass();
    history.switch("main").squash("topic").commit();
    history.expect_pass();
}

#[test]
fn conclusions_are_signed_off_with_their_findings_and_their_reports() {
    let history = guarded_with(&[(CONFIG, "sign-off = [\"final/*.md\"]\n")]);
    let conclusions =
        "Real synergy ([tea](../reports/tea%20shops.md#sales)). Rice too.[^1]\n\n[^1]: [Rice](/rice.md)\n";
    history
        .edit("final/all.md", conclusions)
        .edit("reports/tea shops.md", "Tea.\n")
        .edit("rice.md", "Rice.\n");
    approve_and_commit(&history, &[]).expect_stdout("“synergy” is a banned phrase");
    assert_eq!(recorded(&history, "cites"), ["reports/tea shops.md", "rice.md"]);
    let notices = || history.gate(&["--format", "json"]).expect_status(0).list("notices").len();
    assert_eq!(notices(), 0);
    history.approve("owner", &["final/all.md"]).expect_stdout("Nothing to approve");

    history.edit("rice.md", "Less rice.\n").commit();
    assert_eq!(notices(), 1);
    history.approve("owner", &[]).expect_stdout("Nothing to approve");
    approve_and_commit(&history, &["final/all.md"]).expect_stdout("since its sign-off\n    rice.md\n");
    assert_eq!(notices(), 0);
}

/// The record names its anchor, so that commit is made again to the byte.
#[test]
fn a_stored_record_of_version_1_opens_whole() {
    let history = History::empty(&[]);
    history.edit(SIGNERS, &include_str!("../../testdata/record-v1/allowed_signers").replace('\r', ""));
    history.edit(CONFIG, "sign-off = [\"结论.md\"]\n").edit("CLAUDE.md", "- Be brief.\n");
    history.edit("AGENTS.md", "- Never write \"synergy\".\n").git(&["add", "--all"]);
    let dates = ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "1700000000 +0000"));
    Run::of(history.command("git").envs(dates).args(["commit", "--message=Anchor"])).expect_status(0);

    history.git(&["rm", "--quiet", "CLAUDE.md"]);
    history.edit("AGENTS.md", "- Never write \"moat\".\n").edit("结论.md", "Tea sells ([report](tea.md)).\n");
    history.edit("tea.md", "Tea.\n").commit();
    assert_eq!(history.gate(&["--format", "json"]).list("refusals").len(), 3);
    history
        .edit(".evalcheck/approvals/old", include_str!("../../testdata/record-v1/record.approval"))
        .commit();
    assert!(history.gate(&["--format", "json"]).expect_status(0).list("notices").is_empty());
    history.edit("tea.md", "Coffee.\n").commit();
    history.gate(&[]).expect_status(0).expect_stderr("结论.md");
}

#[test]
fn a_sign_off_shows_the_numbers_touched_since_the_last_one_with_their_passages() {
    let history = guarded_with(&[(CONFIG, "sign-off = [\"final/*.md\"]\n")]);
    let conclusions = |sales: &str| {
        format!(
            "营收为 {sales}（[年报](https://tea.org/2025)）。\n\n门店有 410 家（[年报](https://tea.org/2025)）。\n"
        )
    };
    history.add_page("https://tea.org/2025", "公司全年营收为 3.2 亿元。另有门店 410 家。");
    history.edit("final/all.md", &conclusions("3.2 亿元"));
    approve_and_commit(&history, &[])
        .expect_stdout("2 added")
        .expect_stdout("page: found: “公司全年营收为 3.2 亿元");
    history.edit("final/all.md", &conclusions("32 亿元"));
    let run = approve_and_commit(&history, &[]);
    run.expect_stdout("changed 3.2 亿元 → 32 亿元")
        .expect_stdout("1 number touched")
        .expect_stdout("page: missing");
}
