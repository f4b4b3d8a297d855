//! `evalcheck init`, followed by the commands that it prints.

use crate::git_hooks::{commit_all, shell};
use crate::history::{CONFIG, History, RULES, SIGNERS};
use crate::support::{Project, Run};

const WORKFLOW: &str = ".github/workflows/evalcheck.yml";

fn init(project: &Project, options: &str) -> Run {
    shell(project, &format!("evalcheck init {options}"))
}

/// Runs the commands that `init` ends with.
#[track_caller]
fn follow(project: &Project, run: &Run) {
    let ending = run.expect_status(0).stdout.rsplit_once(":\n").unwrap().1;
    shell(project, &ending.replace("evalcheck approve", "evalcheck approve --yes")).expect_status(0);
}

fn script(project: &Project, path: &str, body: &str) {
    project.write(path, format!("#!/bin/sh\n{body}\n"));
    shell(project, &format!("chmod +x {path}")).expect_status(0);
}

#[test]
fn each_starter_rule_runs_or_is_marked_and_a_summary_can_pass() {
    for (lang, mark) in [("en", "(manual)"), ("zh", "（人工核对）")] {
        let project = Project::repository();
        follow(&project, &init(&project, &format!("--lang {lang}")));
        assert_eq!(project.git(&["status", "--porcelain"]), "");
        for rule in project.rules() {
            let is_marked = rule.to_string().contains(mark);
            assert_eq!(rule["status"], if is_marked { "manual" } else { "checked" }, "{rule}");
        }
        let summary = "# Tea\n\nSales rose 12% ([filing](https://sec.gov/tea)).\n";
        commit_all(project.write("reports/summary.md", summary))
            .expect_status(1)
            .expect_stderr("sources fetch");
        project.add_page("https://sec.gov/tea", "Sales rose by 12%.").run(&["sources", "save"]);
        commit_all(&project).expect_status(0);
        project.write("reports/companies/tea.md", "# Tea\n\nSales rose 12%, according to Millwatch.\n");
        commit_all(&project)
            .expect_status(1)
            .expect_stderr("linked-numbers")
            .expect_stderr("company-outline");
    }
}

#[test]
fn a_second_run_changes_nothing_until_it_brings_a_signer() {
    let history = History::empty(&[]);
    let first = init(&history, "");
    follow(&history, first.expect_stdout("unguarded").expect_stdout("OWNER/evalcheck@VERSION"));
    assert!(history.read(WORKFLOW).contains("gate: false"));
    init(&history, "--lang zh").expect_status(0).expect_stdout("nothing to commit");
    history.key("owner");
    follow(&history, &init(&history, "--signer ../owner.pub"));
    assert!(history.read(WORKFLOW).contains("gate: true"));
    init(&history, "--signer ../owner.pub").expect_status(0).expect_stdout("nothing to commit");
    follow(&history, init(&history, "--action tea/evalcheck@v1").expect_stdout("evalcheck approve"));
    assert!(history.read(WORKFLOW).contains("uses: tea/evalcheck@v1\n"));
    history.run(&["gate"]).expect_status(0);
}

#[test]
fn a_signer_list_is_never_changed_nor_brought_back() {
    let history = History::guarded();
    let before = history.read(SIGNERS);
    history.key("newcomer");
    init(&history, "--signer ../newcomer.pub").expect_status(1).expect_stdout("was not listed");
    assert_eq!(history.read(SIGNERS), before);
    history.git(&["rm", "-q", SIGNERS]);
    init(&history, "--signer ../newcomer.pub").expect_status(1);
    assert!(!history.path(SIGNERS).exists());
}

#[test]
fn what_is_refused_writes_nothing() {
    let history = History::empty(&[]);
    history.key("owner");
    for (line, reason) in [
        ("AI_AGENT=1 evalcheck init --new-key", "only a person"),
        ("AI_AGENT=1 evalcheck init --signer ../owner.pub", "only a person"),
        ("evalcheck init --signer ../owner", "private key"),
        ("evalcheck init --signer ../nobody.pub", "neither"),
        ("evalcheck init --action 'a/b@v1 # c'", "OWNER/REPO@REF"),
        ("cd ..; evalcheck init", "git init"),
    ] {
        shell(&history, line).expect_status(2).expect_stderr(reason);
        assert_eq!(history.git(&["status", "--porcelain"]), "");
    }
    init(history.write(CONFIG, "report = 1\n"), "").expect_status(2).expect_stderr("mend");
    assert!(!history.path("AGENTS.md").exists());
}

#[cfg(unix)]
#[test]
fn a_new_key_needs_a_passphrase_and_approves_after_a_squash() {
    let project = Project::repository();
    let typing = |passphrase: &str, line: &str| {
        script(&project, "../askpass", &format!("echo {passphrase}"));
        shell(&project, &format!("export SSH_ASKPASS=\"$PWD/../askpass\" SSH_ASKPASS_REQUIRE=force; {line}"))
    };
    typing("", "evalcheck init --new-key").expect_status(2).expect_stderr("no passphrase");
    assert!(!project.path("../home/.ssh/evalcheck").exists());
    shell(&project, "git commit -qm Start --allow-empty; git switch -qc setup").expect_status(0);
    follow(&project, &typing("oolong-tea", "evalcheck init --new-key"));
    assert!(project.read(SIGNERS).contains("namespaces=\"evalcheck-approval\" ssh-ed25519"));
    shell(&project, "git switch -q main; git merge --squash setup; git commit -qm Squash").expect_status(0);
    init(&project, "--new-key").expect_status(0).expect_stdout("nothing to commit");
    commit_all(project.write("AGENTS.md", RULES)).expect_status(1);
    typing("oolong-tea", "evalcheck approve --yes; git add -A; git commit -qm Rule; evalcheck gate")
        .expect_status(0);
}

#[test]
fn existing_rules_are_adopted_and_old_reports_waived() {
    let project = Project::repository();
    commit_all(project.write("CLAUDE.md", RULES).write("研究/old.md", "Synergy, they said.\n"))
        .expect_status(0);
    init(&project, "").expect_stdout("CLAUDE.md:1 banned-phrases").expect_stdout("--adopt");
    follow(&project, init(&project, "--adopt").expect_stdout("1 finding"));
    assert!(!project.path("AGENTS.md").exists() && project.read("CLAUDE.md") == RULES);
    project.run(&[]).expect_status(0);
    commit_all(project.write("研究/new.md", "More synergy.\n")).expect_status(1).expect_stderr("研究/new.md");

    let vague = Project::repository();
    init(vague.write("agents.md", "- Think hard.\n"), "").expect_status(0).expect_stdout("No rule was read");
}

#[test]
fn a_configuration_keeps_its_text_and_gains_the_workflow() {
    for (before, after) in [
        ("protect = [ # ours\n  'ci',\n]\n", format!("protect = [\"{WORKFLOW}\",  # ours\n  'ci',\n]\n")),
        ("protect = []", format!("protect = [\"{WORKFLOW}\"]")),
        ("protect = \"ci\" # ours\n", format!("protect = [\"{WORKFLOW}\", \"ci\"] # ours\n")),
        ("protect = ['.github']\n", "protect = ['.github']\n".into()),
        (
            "\u{FEFF}[reviewer-briefs]\n",
            format!(
                "\u{FEFF}# Files that, like the rules, change only under a signature.\nprotect = [\"{WORKFLOW}\"]\n[reviewer-briefs]\n"
            ),
        ),
    ] {
        let project = Project::repository();
        init(project.write(CONFIG, before), "").expect_status(0);
        assert_eq!(project.read(CONFIG), after);
    }
}

#[test]
fn earlier_hooks_still_run_and_still_stop_git() {
    let project = Project::repository();
    project.git(&["config", "core.hooksPath", "our hooks"]);
    for (hook, body) in [("pre-commit", "test ! -e stop"), ("pre-push", "{ echo \"$1\"; cat; } > ../pushed")]
    {
        script(&project, hook, body);
        shell(&project, &format!("mkdir -p 'our hooks'; mv {hook} 'our hooks'")).expect_status(0);
    }
    init(&project, "").expect_stdout("still runs");
    follow(&project, &init(&project, ""));
    assert_eq!(project.git(&["status", "--porcelain"]), "");
    let push = shell(&project, "git init -q --bare ../remote; git push -q ../remote main");
    push.expect_status(0).expect_stderr("refs/heads/main: the rules are unguarded");
    assert!(project.read("../pushed").starts_with("../remote\nrefs/heads/main "));
    commit_all(project.write("stop", "")).expect_status(1);
}

#[test]
fn a_hook_is_moved_only_if_its_name_cannot_matter() {
    for (body, fate) in [
        ("for h in \"$0.d\"/*; do \"$h\"; done", "cannot be moved"),
        ("run \"$(dirname \"$0\")/$(basename \"${BASH_SOURCE[0]}\").d\"", "cannot be moved"),
        ("git diff --name-only | awk '{print $0}' || echo \"Usage: $0\"", "still runs"),
        ("main(Path(__file__).name)", "cannot be moved"),
        (". \"$(dirname \"$0\")/common\"; echo \"$0: done\"", "still runs"),
    ] {
        let project = Project::repository();
        script(&project, ".git/hooks/pre-commit", body);
        init(&project, "").expect_stdout(fate);
    }
}

#[cfg(unix)]
#[test]
fn settings_that_cannot_be_written_are_refused_before_any_write() {
    for (make, reason) in [("ln -s ../s.json", "is a symlink"), ("install -m 444 s.json", "read-only")] {
        let project = Project::repository();
        shell(&project, &format!("mkdir .claude; echo {{}} > s.json; {make} .claude/settings.json"))
            .expect_status(0);
        init(&project, "--agent claude").expect_status(2).expect_stderr(reason);
        assert!(!project.path(CONFIG).exists());
    }
}

#[test]
fn a_linked_work_tree_gets_the_shared_hooks() {
    let project = Project::repository();
    let start =
        "git commit -qm Start --allow-empty; git worktree add -q ../linked; cd ../linked; evalcheck init";
    shell(&project, start).expect_status(0);
    project.write("../linked/reports/a.md", "Sales rose 12%.\n");
    let commit = shell(&project, "cd ../linked; git add -A; git commit -qm Work");
    commit.expect_status(1).expect_stderr("linked-numbers");
}

#[test]
fn hooks_that_others_manage_are_left_in_place() {
    let project = Project::repository();
    script(&project, ".git/hooks/pre-commit", "# File generated by pre-commit");
    script(&project, ".git/hooks/pre-push", "run-all \"$(basename \"$0\")\"");
    project.write(".pre-commit-config.yaml", "repos: []\n");
    init(&project, "").expect_stdout("pre-commit.legacy").expect_stdout("pre-push cannot be moved");
    assert!(
        ["pre-commit", "pre-push"]
            .iter()
            .all(|hook| !project.read(&format!(".git/hooks/{hook}")).contains("evalcheck"))
    );

    let shared = Project::repository();
    shared.git(&["config", "--global", "core.hooksPath", "~/hooks"]);
    init(&shared, "").expect_status(0).expect_stdout("No hook was installed");
    assert!(!shared.path("../home/hooks").exists());
}

#[test]
fn what_init_writes_gives_no_warning() {
    let project = Project::repository();
    project.write("notes/tea.md", "The tea is good.\n");
    follow(&project, &init(&project, ""));
    let run = project.run(&[]);
    assert!(
        !run.expect_status(0).stderr.contains("warning") && !run.stdout.contains("warning"),
        "{}",
        run.stderr
    );
}

#[test]
fn rules_in_the_folder_where_it_runs_take_the_place_of_the_starters() {
    let project = Project::repository();
    project
        .write("research/AGENTS.md", "- Every number needs a source.\n")
        .write("research/tea.md", "Good.\n");
    shell(&project, "cd research && evalcheck init")
        .expect_status(0)
        .expect_stdout("At the repository's root");
    assert!(!project.path("AGENTS.md").exists());
}
