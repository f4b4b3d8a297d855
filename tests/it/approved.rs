//! `check --approved` and `rules --approved`.

use crate::changes::{BAD, expect_failing, started};
use crate::history::{CONFIG, History, RULES};
use crate::support::{Run, ban, rule, strings};

const OLD: &[&str] = &["reports/old.md"];

#[track_caller]
fn expect_notice(run: &Run, part: &str) {
    assert!(run.json()["notices"].to_string().contains(part), "no {part:?} in {run:#?}");
}

#[test]
fn no_unsigned_change_relaxes_or_adds_a_rule() {
    let history = started(&[]);
    let listed = rule("Keep to the list.", "check = \"banned-phrases\"\nphrases-from = \"list.txt\"");
    history.edit("AGENTS.md", "@style.md\n").edit("style.md", &listed).edit("list.txt", "synergy\n");
    let signed = history.sign("owner");
    for (path, text) in [
        ("AGENTS.md", None),
        ("AGENTS.md", Some(ban("Fine"))),
        ("style.md", Some(String::new())),
        ("list.txt", Some("Fine\n".into())),
        ("reports/Agents.MD", Some(ban("Fine") + "\n@old.md\n")),
        (CONFIG, Some("exclude = ['reports/old.md']\n".into())),
    ] {
        match text {
            Some(text) => drop(history.edit(path, &text)),
            None => std::fs::remove_file(history.path(path)).unwrap(),
        }
        let differs = format!("{path} differs");
        expect_notice(&expect_failing(&history, &["--approved"], OLD), &differs);
        history.edit("reports/new.md", BAD).git(&["add", "--all"]);
        expect_notice(&expect_failing(&history, &["--approved", "--staged"], &["reports/new.md"]), &differs);
        history.commit();
        expect_notice(&expect_failing(&history, &["--approved", "reports/old.md"], OLD), &differs);
        expect_failing(&history, &["--approved", "--since", &signed], &["reports/new.md"]);
        let rules = history.run(&["rules", "--approved", "--format", "json"]).list("rules");
        assert_eq!(strings(&rules, "path"), ["style.md"]);
        history.git(&["reset", "-q", "--hard", &signed]);
    }
}

#[cfg(unix)]
#[test]
fn a_symlink_neither_replaces_nor_sheds_approved_rules() {
    let history = started(&[]);
    history.edit("store/AGENTS.md", &ban("moat")).edit("store/a.md", "A moat.\n");
    history.symlink("reports/linked", "../store");
    history.sign("owner");
    for path in ["AGENTS.md", "store/AGENTS.md"] {
        std::fs::remove_file(history.path(path)).unwrap();
    }
    history.edit("lax.md", &ban("Fine")).symlink("AGENTS.md", "lax.md");
    expect_failing(&history, &["--approved"], &["reports/linked/a.md", "reports/old.md"]);
}

#[test]
fn a_signed_change_counts_also_while_it_is_being_merged() {
    let history = started(&[]);
    history.branch("rules", "main").edit("AGENTS.md", &ban("Fine")).sign("owner");
    expect_failing(&history, &["--approved", "--since", "main"], &["reports/fine.md"]);
    history.switch("main").merge("rules");
    expect_failing(&history, &["--approved"], &["reports/fine.md"]);
    expect_failing(&history, &["--approved", "--staged"], &["reports/fine.md"]);
}

#[test]
fn preferences_and_conclusions_stay_free() {
    let history = started(&[]);
    history.edit("AGENTS.md", &format!("{RULES}\n@USER.md\n")).edit("USER.md", "");
    history.edit(CONFIG, "sign-off = ['reports/summary.md']\n").sign("owner");
    history.edit("USER.md", &ban("Fine")).edit("reports/summary.md", BAD);
    let run = expect_failing(
        &history,
        &["--approved"],
        &["reports/fine.md", "reports/old.md", "reports/summary.md"],
    );
    assert!(!run.stdout.contains("differ"), "{run:#?}");
}

#[test]
fn without_an_approved_state_there_is_no_verdict() {
    let unguarded = History::empty(&[]);
    unguarded.edit("AGENTS.md", RULES).edit("a.md", "Fine.\n");
    unguarded.run(&["--approved"]).expect_status(2).expect_stderr("unguarded");
    unguarded.commit();
    unguarded.run(&["rules", "--approved"]).expect_status(2).expect_stderr("unguarded");

    let history = started(&[]);
    let side = history.branch("side", "main").edit("AGENTS.md", &ban("moat")).sign("deputy");
    history.switch("main").edit("AGENTS.md", &ban("edge")).sign("owner");
    history.run(&["--approved", "--anchor", &side]).expect_status(2).expect_stderr("does not descend");
    history.git(&["merge", "-q", "--strategy=ours", "--no-edit", "side"]);
    history.run(&["--approved"]).expect_status(2).expect_stderr("approvals of AGENTS.md conflict");
    history.git(&["config", "evalcheck.anchor", "HEAD"]);
    history.run(&["--approved"]).expect_status(0).expect_stderr("evalcheck.anchor");
}

#[test]
fn no_report_is_hidden_without_a_notice() {
    let history = started(&[]);
    history.edit(".gitignore", "ignored.md\n");
    for path in ["reports/ignored.md", "reports/.drafts/a.md", "reports/README.md", "elsewhere/a.md"] {
        history.edit(path, BAD);
        expect_notice(&expect_failing(&history, &["--approved"], OLD), path);
        expect_notice(&expect_failing(&history, &["--approved", "--since", "HEAD"], &[]), path);
    }
    history.edit("reports/own/.evalcheck/config.toml", "exclude = ['*']\n").edit("reports/own/a.md", BAD);
    for step in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Own"]] {
        history.git(&[&["-C", "reports/own"], step].concat());
    }
    expect_failing(&history, &["--approved", "--since", "HEAD"], &["reports/own/a.md"]);
    expect_failing(&history, &["--approved", "reports/own"], &["reports/own/a.md"]);
    history.git(&["add", "reports/own"]);
    expect_notice(&expect_failing(&history, &["--approved", "--staged"], &[]), "repository of its own");
}

#[test]
fn a_record_counts_once_it_is_staged_with_its_bytes() {
    let history = started(&[]);
    history.edit("AGENTS.md", &ban("Fine")).approve("owner", &[]).expect_status(0);
    history.git(&["add", ".evalcheck"]);
    history.run(&["--approved", "--staged"]).expect_status(2).expect_stderr("no commit holds");
    history.git(&["add", "AGENTS.md"]);
    expect_failing(&history, &["--approved", "--staged"], &["reports/fine.md"]);
    expect_failing(&history, &["--approved"], OLD);
}

#[test]
fn the_rule_file_of_a_submodule_is_no_unapproved_change() {
    let (history, team) = (started(&[]), History::empty(&[]));
    team.edit("AGENTS.md", "- Use cargo.\n").edit("notes.md", "Fine.\n").commit();
    let address = team.root().to_str().unwrap();
    history.git(&["-c", "protocol.file.allow=always", "submodule", "add", "-q", address, "reports/team"]);
    for more in [&[][..], &["--approved"]] {
        let run = history.check(&[more, &["reports/team/notes.md"]].concat());
        assert!(!run.json()["notices"].to_string().contains("approved"), "{run:#?}");
    }
}
