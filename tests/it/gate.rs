//! The gate's policy: whose change to which path counts.

use crate::history::{CONFIG, History, RULES, SIGNERS};

const MORE_RULES: &str = "- Never write \"synergy\".\n- Never write \"robust\".\n";
const FALSE_RULES: &str = "- Never write \"synergy\".\n- Every platform enters its partners' market.\n";

#[test]
fn reports_lessons_and_preferences_are_free() {
    let history = History::guarded();
    history.edit("AGENTS.md", "@USER.md\n@MEMORY.md\n").sign("owner");
    history
        .edit("reports/茶.md", "好。\n")
        .edit("MEMORY.md", "- A lesson.\n")
        .edit("USER.md", "- Be brief.\n")
        .commit();
    history.gate(&[]).expect_status(0).expect_stdout("The gate passes");
}

#[test]
fn a_rule_changes_only_under_a_listed_signature() {
    let history = History::guarded();
    let approved = history.edit("AGENTS.md", MORE_RULES).sign("deputy");
    history.expect_pass();
    history.edit("AGENTS.md", FALSE_RULES).commit();
    history.expect_refusal("unsigned");
    history.branch("other", &approved).edit("AGENTS.md", FALSE_RULES).sign("stranger");
    history.expect_refusal("rejected-signature");
    history.branch("undone", &approved).edit("AGENTS.md", RULES).commit();
    history.expect_refusal("unsigned");
}

#[test]
fn a_refusal_names_the_commit_and_its_commands_heal_the_branch() {
    let history = History::guarded();
    let bad = history.edit("AGENTS.md", FALSE_RULES).edit("报告 $x/agents.md", "- Anything goes.\n").commit();
    history.edit("reports/later.md", "Text.\n").commit();
    let run = history.gate(&[]);
    run.expect_status(1).expect_stdout(&bad[..10]).expect_stdout("Test <test@example.test>");
    run.expect_stdout("+- Every platform enters")
        .expect_stdout("The commit is not signed.")
        .expect_stdout("evalcheck approve");
    #[cfg(unix)]
    for command in history.gate(&["--format", "json"]).list("undo") {
        crate::support::Run::of(history.command("sh").args(["-c", command.as_str().unwrap()]))
            .expect_status(0);
    }
    #[cfg(unix)]
    history.expect_pass();
}

#[test]
fn every_kind_of_protected_path_needs_a_signature() {
    let history = History::guarded();
    let block =
        crate::support::rule("Words.", "check = \"banned-phrases\"\nphrases-from = \"lists/words.txt\"");
    history
        .edit("AGENTS.md", &format!("@style/tone.md\n\n@later.md\n\n{block}"))
        .edit("style/tone.md", "@../deep.md\n");
    let start = history
        .edit(CONFIG, "protect = [\"ci/*.yml\"]\nrule-files = [\"house.md\"]\n")
        .edit("lists/words.txt", "robust\n")
        .sign("owner");
    history.expect_pass();
    for path in [
        "a/b/AGENTS.md",
        "sub/Claude.MD",
        "CLAUDE.local.md",
        "AGENTS.override.md",
        "GEMINI.md",
        ".hermes.md",
        "x/AGENTſ.md",
        ".claude/rules/a/b.md",
        "sub/.Claude/rules/c.md",
        ".evalcheck/waivers.toml",
        ".evalcheck/approvals/AGENTS.md",
        "style/tone.md",
        "deep.md",
        "later.md",
        "LATER.md",
        "lists/words.txt",
        "ci/check.yml",
        "house.md",
    ] {
        history.branch("try", &start).edit(path, "- Changed.\n").commit();
        assert_eq!(history.gate(&[]).status, 1, "{path}");
    }
    for path in ["ci/notes.txt", ".claude/settings.json", "style/other.md", ".evalcheck/approvals/.gitkeep"] {
        history.branch("try", &start).edit(path, "Free.\n").commit();
        assert_eq!(history.gate(&[]).status, 0, "{path}");
    }
}

#[test]
fn deleting_renaming_and_changing_the_mode_count() {
    let history = History::guarded();
    let anchor = history.head();
    for change in [
        &["rm", "-q", "AGENTS.md"][..],
        &["mv", "AGENTS.md", "RULES.md"],
        &["update-index", "--chmod=+x", "AGENTS.md"],
    ] {
        history.git(&["reset", "--quiet", "--hard", &anchor]);
        history.git(change);
        history.git(&["commit", "--quiet", "--message=Change"]);
        history.expect_refusal("unsigned");
    }
}

#[cfg(unix)]
#[test]
fn a_symlink_protects_its_target_and_cannot_lead_away() {
    let history = History::guarded();
    history.symlink("CLAUDE.md", "docs/rules.md").write("docs/rules.md", RULES);
    let start = history.sign("owner");
    history.edit("docs/rules.md", FALSE_RULES).commit();
    history.expect_refusal("unsigned");
    for (link, target, import) in [
        ("GEMINI.md", "../outside.md", ""),
        ("linked", "docs", "@linked/rules.md"),
        ("linked", "docs", "@./linked/../x.md"),
        (".claude/rules", "../docs", ""),
    ] {
        history.branch("try", &start).edit("AGENTS.md", import).symlink(link, target);
        history.sign("owner");
        history.expect_refusal("bad-reference");
    }
}

#[test]
fn a_reference_cannot_leave_the_repository_or_enter_a_submodule() {
    let history = History::guarded();
    let anchor = history.head();
    for import in ["@../rules.md", "@~/rules.md", "@/etc/rules.md", "@vendor/rules.md"] {
        history.branch("try", &anchor).edit("AGENTS.md", import).git(&["add", "AGENTS.md"]);
        history.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{anchor},vendor")]);
        history.git_as("owner", &["commit", "--quiet", "--message=Import"]);
        history.expect_refusal("bad-reference");
    }
}

#[test]
fn a_signature_covers_only_what_its_diff_shows() {
    let history = History::guarded();
    let anchor = history.head();
    history.edit("AGENTS.md", FALSE_RULES).commit();
    history.edit("reports/a.md", "Text.\n").sign("owner");
    history.expect_refusal("unsigned");
    history.edit("AGENTS.md", &format!("{FALSE_RULES}- One more.\n")).sign("owner");
    history.expect_refusal("parent-not-approved");
    history.branch("import", &anchor).edit("notes.md", FALSE_RULES).commit();
    history.edit("AGENTS.md", "@notes.md\n").sign("owner");
    history.expect_refusal("newly-protected");
}

#[test]
fn keys_come_from_the_approved_list_alone() {
    let history = History::guarded();
    let anchor = history.head();
    history.list(&["owner", "stranger"]).sign("stranger");
    history.expect_refusal("rejected-signature");
    history.edit("AGENTS.md", FALSE_RULES).sign("stranger");
    history.list(&["owner", "deputy"]).sign("stranger");
    history.expect_refusal("rejected-signature");

    history.branch("rotation", &anchor).list(&["successor"]).sign("owner");
    history.edit("AGENTS.md", MORE_RULES).sign("successor");
    history.expect_pass();
    history.edit("AGENTS.md", FALSE_RULES).sign("owner");
    history.expect_refusal("rejected-signature");

    history.branch("emptied", &anchor).edit(SIGNERS, "# nobody\n").sign("owner");
    history.expect_refusal("empties-signer-list");
}

#[test]
fn merges_keep_approvals_and_add_none() {
    let history = History::guarded();
    let anchor = history.head();
    history.branch("rule", &anchor).edit("AGENTS.md", MORE_RULES).sign("owner");
    history.switch("main").edit("reports/a.md", "Text.\n").commit();
    let before = history.head();
    history.merge("rule").commit();
    history.expect_pass();
    history.branch("smuggled", &before).merge("rule").edit("AGENTS.md", FALSE_RULES).commit();
    history.expect_refusal("unsigned");
    history.branch("dropped", &before).merge("rule").edit("AGENTS.md", RULES).commit();
    history.expect_refusal("unsigned");
    history.branch("tainted", &anchor).edit("AGENTS.md", FALSE_RULES).commit();
    history.branch("blessed", &before).merge("tainted").sign("owner");
    history.expect_refusal("unsigned");
}

#[test]
fn two_approved_edits_of_one_file_need_a_human_to_merge_them() {
    let history = History::guarded();
    let middle = "- Two.\n- Three.\n- Four.\n";
    let start = history.edit("AGENTS.md", middle).sign("owner");
    history.branch("top", &start).edit("AGENTS.md", &format!("- One.\n{middle}")).sign("deputy");
    let bottom = history.switch("main").edit("AGENTS.md", &format!("{middle}- Five.\n")).sign("owner");
    history.merge("top").commit();
    history.expect_refusal("conflict");
    history.approve("owner", &[]).expect_status(0);
    history.commit();
    history.expect_pass();
    history.branch("by-hand", &bottom).merge("top").sign("owner");
    history.expect_pass();
}

#[test]
fn a_removed_key_cannot_sign_from_an_old_fork() {
    let history = History::guarded();
    let anchor = history.head();
    history.branch("fork", &anchor).edit("AGENTS.md", FALSE_RULES).sign("deputy");
    history.switch("main").list(&["owner"]).sign("owner");
    history.merge("fork").commit();
    history.expect_refusal("stale-key");
    // A later merge must not let the objection lapse.
    history.branch("work", &anchor).edit("reports/a.md", "Text.\n").commit();
    history.switch("main").merge("work").commit();
    history.expect_refusal("stale-key");
    history.edit("AGENTS.md", RULES).approve("owner", &[]).expect_status(0);
    history.commit();
    history.expect_pass();
}

#[test]
fn a_signed_merge_does_not_bless_a_branch_from_before_the_anchor() {
    let history = History::empty(&[]);
    let old = "- One.\n- Two.\n- Three.\n- Four.\n";
    let before = history.edit("AGENTS.md", old).commit();
    history.list(&["owner"]).edit("AGENTS.md", &format!("- Zero.\n{old}")).commit();
    let anchor = history.head();
    for (name, rules) in [("adds", format!("{old}- False.\n")), ("drops", old.replace("- Four.\n", ""))] {
        history.branch(name, &before).edit("AGENTS.md", &rules).commit();
        history.branch("try", &anchor).merge(name).sign("owner");
        history.expect_refusal("from-outside");
    }
    history.branch("reports", &before).edit("reports/a.md", "Text.\n").commit();
    history.switch("main").merge("reports").commit();
    history.expect_pass();
}

#[test]
fn a_record_survives_a_squash_and_cannot_be_replayed() {
    let history = History::guarded();
    let anchor = history.head();
    history.branch("request", &anchor).edit("AGENTS.md", MORE_RULES).sign("owner");
    history.gate(&["--base", "main"]).expect_status(0);
    for method in ["squash", "rebase"] {
        history
            .gate(&["--base", "main", "--merge-method", method])
            .expect_status(1)
            .expect_stdout("approve --base main");
    }
    history.approve("owner", &["--base", "main"]).expect_status(0);
    history.commit();
    history.gate(&["--base", "main", "--merge-method", "squash"]).expect_status(0);
    history.switch("main").squash("request").commit();
    history.expect_pass();

    history.edit("AGENTS.md", RULES).approve("owner", &[]).expect_status(0);
    history.commit();
    history.expect_pass();
    history.git(&["rm", "-rq", ".evalcheck/approvals"]);
    history.commit();
    history.git(&["checkout", "request", "--", "."]);
    history.commit();
    history.gate(&[]).expect_status(1).expect_stdout("does not apply: it follows another");
}

#[test]
fn a_damaged_record_approves_nothing_and_is_named() {
    let history = History::guarded();
    history.edit("AGENTS.md", MORE_RULES).approve("owner", &[]).expect_status(0);
    history.commit();
    let path = history.git(&["ls-files", ".evalcheck/approvals"]);
    let record = history.read(&path);
    let anchor = history.git(&["rev-parse", "HEAD~"]);
    for (damaged, cause) in [
        (record.replace("date = \"", "date = \"1"), "does not apply"),
        (record.replace("version = 1", "version = 1\nextra = true"), "unknown field"),
        (record.replace("version = 1", "version = 2"), "format 2"),
        (record[..record.len() - 60].to_owned(), "no valid approval record"),
    ] {
        history.branch("try", &anchor).edit("AGENTS.md", MORE_RULES).edit(&path, &damaged).commit();
        let run = history.gate(&[]);
        assert!(run.status == 1 && (run.stdout + &run.stderr).contains(cause), "{cause}");
    }
    history
        .branch("crlf", &anchor)
        .edit("AGENTS.md", MORE_RULES)
        .edit(&path, &record.replace('\n', "\r\n"))
        .commit();
    history.expect_pass();
}

#[test]
fn conclusions_may_be_drafts_and_rules_may_not() {
    let history = History::guarded();
    history.edit(CONFIG, "sign-off = [\"结论.md\", \"AGENTS.md\"]\n").sign("owner");
    history.edit("结论.md", "三个结论。\n").commit();
    history.expect_refusal("unsigned");
    history.gate(&["--drafts"]).expect_status(0).expect_stdout("awaiting sign-off: 结论.md");
    history.edit("AGENTS.md", FALSE_RULES).commit();
    history.gate(&["--drafts"]).expect_status(1);
}

#[test]
fn a_broken_configuration_gives_no_verdict() {
    let history = History::guarded();
    history.edit(CONFIG, "signoff = [\"summary.md\"]\n").sign("owner");
    history.gate(&[]).expect_status(2).expect_stderr("unknown key `signoff`");
}

#[test]
fn an_agents_trailer_on_a_signed_rule_change_is_a_warning() {
    let history = History::guarded();
    history
        .edit("AGENTS.md", MORE_RULES)
        .git_as("owner", &["commit", "-qam", "Add a rule\n\nCo-authored-by: Codex <bot@example.test>"]);
    history.gate(&[]).expect_status(0).expect_stderr("an agent's trailer");
}

#[test]
fn a_commits_words_stay_text() {
    let history = History::guarded();
    history.edit("AGENTS.md", "- Fine.\u{1b}[2J\u{E0041}\n").git(&["commit", "-qam", "Hide\u{1b}[1A it"]);
    let run = history.gate(&[]);
    assert!(!run.stdout.contains('\u{1b}'));
    run.expect_stdout(r"\u{e0041}");
}

#[test]
#[cfg(unix)]
fn undoing_a_change_keeps_the_edits_that_are_in_no_commit() {
    let history = History::guarded();
    history.edit("AGENTS.md", FALSE_RULES).commit();
    history.write("AGENTS.md", "Staged work.\n").git(&["add", "AGENTS.md"]);
    history.write("AGENTS.md", "An hour's work.\n");
    undo(&history, &["--base", "HEAD~"]);
    history.expect_pass();
    let kept = crate::git_hooks::shell(&history, "sort uncommitted-edits.*").stdout;
    assert_eq!(kept, "An hour's work.\nStaged work.\n");
}

#[test]
#[cfg(unix)]
fn a_change_is_undone_on_the_branch_that_has_it() {
    let history = History::guarded();
    let start = history.head();
    history.git(&["switch", "-qc", "draft"]);
    history.edit("AGENTS.md", FALSE_RULES).commit();
    history.git(&["switch", "-qc", "other", &start]);
    undo(&history, &["draft"]);
    history.gate(&["draft"]).expect_status(0);
    assert_eq!(history.git(&["rev-parse", "other"]).trim(), start);
}

#[cfg(unix)]
fn undo(history: &History, arguments: &[&str]) {
    for command in history.gate(&[arguments, &["--format", "json"]].concat()).list("undo") {
        crate::git_hooks::shell(history, command.as_str().unwrap()).expect_status(0);
    }
}
