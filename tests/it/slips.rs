//! The slips that people make, and the line that helps them on.

use crate::git_hooks::{commit_all, shell};
use crate::history::{CONFIG, History};
use crate::support::Project;

fn hooked() -> History {
    let history = History::guarded();
    history.run(&["init"]).expect_status(0);
    history.git_as("owner", &["add", "--all"]);
    history.git_as("owner", &["commit", "--quiet", "--no-verify", "--message=Set up"]);
    history
}

#[test]
fn a_record_that_commit_all_leaves_out_is_named() {
    let history = hooked();
    history.edit("AGENTS.md", "- Never write \"leverage\".\n").approve("owner", &[]).expect_status(0);
    shell(&history, "git commit -am Rule").expect_status(1).expect_stderr("record is not staged");
    history.approve("owner", &[]).expect_status(0).expect_stdout("git add :/.evalcheck/approvals");
    shell(&history, "git add :/.evalcheck/approvals; git commit -am Rule").expect_status(0);
}

#[test]
fn a_mend_that_is_not_staged_is_named() {
    let history = hooked();
    let first = commit_all(history.write("reports/tea.md", "All synergy.\n"));
    assert!(!first.expect_status(1).stderr.contains("git add"));
    history.write("reports/tea.md", "All leaves.\n");
    shell(&history, "git commit -m Tea").expect_status(1).expect_stderr("has changed since");
}

#[test]
fn rewording_a_rule_warns_of_its_waivers_before_the_signature() {
    let history = History::guarded();
    history
        .write("reports/tea.md", "All synergy.\n")
        .run(&["waive", "--all", "--reason", "Old"])
        .expect_status(0);
    history.sign("owner");
    let (id, rule) = (history.rules()[0]["id"].clone(), "- Never write \"synergy\" or \"leverage\".\n");
    history.edit("AGENTS.md", rule).approve("owner", &[]).expect_stdout("voids its 1 waiver");
    let run = history
        .edit("AGENTS.md", &format!("{rule}  ```evalcheck\n  id = {id}\n  ```\n"))
        .approve("owner", &[]);
    assert!(!run.expect_status(0).stdout.contains("voids"));
    history.run(&[]).expect_status(0);
}

#[test]
fn a_new_clone_finds_the_key_that_init_made() {
    let history = History::guarded();
    history.write("AGENTS.md", "- Never write \"leverage\".\n").run(&["approve", "--yes"]).expect_status(2);
    shell(&history, "mkdir ~/.ssh; cp -p ../owner ~/.ssh/evalcheck; cp ../owner.pub ~/.ssh/evalcheck.pub")
        .expect_status(0);
    history.run(&["approve", "--yes"]).expect_status(0).expect_stdout("Approved");
}

#[test]
fn doctor_names_unapproved_rules_and_reports_that_no_glob_reaches() {
    let history = History::guarded();
    history.edit(CONFIG, "reports = [\"reports/**\"]\n").edit("reports/tea.md", "Tea.\n").sign("owner");
    let said = || history.run(&["doctor", "--format", "json"]).stdout;
    assert!(!said().contains("differs") && !said().contains("outside"));
    history.write("AGENTS.md", "- Never write \"leverage\".\n").write("行业/光伏.md", "Sun.\n");
    assert!(said().contains("AGENTS.md differs") && said().contains("行业/光伏.md is outside"), "{}", said());
}

#[test]
fn lessons_are_told_apart_by_what_they_quote() {
    let project = Project::repository();
    project.write(
        "MEMORY.md",
        "- 不要写“龙头”\n- (refuted) Never write \"game changer\".\n  Reason: a product's name\n",
    );
    let add = |text: &str| project.run(&["memory", "add", text]).expect_status(0).stdout.clone();
    assert!(!add("不要写“腾飞”").contains("resembles"));
    assert!(add("报告里禁止出现「龙头」一词").contains("resembles MEMORY.md:1"));
    assert!(add("Do not use \"Game changer\" anywhere.").contains("took it back: a product's name"));
    assert!(!add("Always explain \"game changer\".").contains("took it back: a product's name"));
}

#[test]
fn a_misspelt_command_is_not_only_a_missing_path() {
    Project::with_rules("- Every number needs a source.\n")
        .run(&["docter"])
        .expect_status(2)
        .expect_stderr("`doctor`?");
}

#[test]
fn a_merge_conflict_in_the_rules_or_the_contract_gives_no_verdict() {
    let conflict =
        "<<<<<<< HEAD\n- Never write \"moat\".\n=======\n- Never write \"synergy\".\n>>>>>>> other\n";
    let project = Project::repository();
    project.write("reports/a.md", "Fine.\n").write("AGENTS.md", format!("# Rules\n\n{conflict}"));
    project.run(&[]).expect_status(2).expect_stderr("AGENTS.md:3").expect_stderr("merge conflict");
    project.run(&["rules", "--pin"]).expect_status(2);
    assert!(project.read("AGENTS.md").ends_with(conflict));
    project
        .write("AGENTS.md", format!("- Never write \"moat\".\n\nGit marks it so:\n\n```\n{conflict}```\n"));
    project.run(&[]).expect_status(0);
    project.write("CONTRACT.md", format!("## a: A\n\n- Deliverables: `reports/a.md`\n\n{conflict}"));
    project.run(&["contract"]).expect_status(2).expect_stderr("merge conflict");
}
