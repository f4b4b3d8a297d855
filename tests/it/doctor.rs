//! What `evalcheck doctor` says about a project's files, signers and hooks.

use crate::git_hooks::shell;
use crate::history::{History, SIGNERS};
use crate::support::{Project, Run, ban, ban_with};

pub fn doctor(project: &Project) -> Run {
    project.run(&["doctor", "--format", "json"])
}

/// The kind and place of each problem. Each must also say what to do, and the status must agree.
#[track_caller]
pub fn problems(project: &Project) -> Vec<String> {
    let run = doctor(project);
    let problems = run.list("problems");
    run.expect_status(i32::from(!problems.is_empty()));
    let described = problems.iter().map(|problem| {
        assert!(
            problem["help"].is_string() || problem["message"].as_str().unwrap().contains(';'),
            "{problem}"
        );
        let line = problem["line"].as_u64().map(|line| format!(":{line}")).unwrap_or_default();
        format!("{} {}{line}", problem["kind"].as_str().unwrap(), problem["path"].as_str().unwrap_or("-"))
    });
    described.collect()
}

const NONE: [&str; 0] = [];

#[test]
fn the_example_and_a_fresh_set_up_are_healthy() {
    let example = Project::new();
    shell(&example, concat!("cp -R '", env!("CARGO_MANIFEST_DIR"), "/testdata/example/.' ."))
        .expect_status(0);
    example
        .run(&["doctor"])
        .expect_status(0)
        .expect_stdout("5 rules about reports")
        .expect_stdout("No problem");
    for lang in ["en", "zh"] {
        let project = Project::repository();
        shell(&project, &format!("evalcheck init --lang {lang}")).expect_status(0);
        assert_eq!(problems(&project), NONE);
        assert_eq!(problems(project.write("reports/summary.md", "Tea.\n")), NONE);
        project.run(&["doctor"]).expect_stdout("unguarded").expect_stdout("3 git hooks");
    }
}

#[test]
fn a_problem_is_shown_in_its_line_from_any_folder_and_stays_text() {
    let project = Project::with_rules(&format!("{}- Never write \"moat\". \u{1b}[2J\n", ban("moat")));
    project.write("reports/tea.md", "Tea.\n");
    let run = project.run_in("reports", &["doctor"]);
    run.expect_status(1)
        .expect_stdout("../AGENTS.md:6:1")
        .expect_stdout("Never write")
        .expect_stdout("help:");
    assert!(run.stdout.ends_with("Found 1 problem.\n") && !run.stdout.contains('\u{1b}'), "{run:?}");
    assert_eq!(project.run_in("reports", &["doctor", "--format", "json"]), doctor(&project));
}

#[test]
fn budgets_count_characters_and_the_chain_counts_bytes() {
    let project = Project::with_rules(&ban("moat"));
    let lines = |count: usize| format!("- {}\r\n", "茶".repeat(97)).repeat(count);
    project.write("MEMORY.md", lines(22)).write("USER.md", "茶".repeat(1375));
    assert_eq!(problems(&project), NONE);
    project.write("MEMORY.md", lines(24)).write("USER.md", "茶".repeat(1376));
    assert_eq!(problems(&project), ["budget MEMORY.md:23", "budget USER.md:1"]);
    project.write(".evalcheck/config.toml", "memory-budget = 2400\nuser-budget = 1376\n");
    let prose = format!("<!--{}-->\n\n", "茶".repeat(3000));
    project.write("AGENTS.md", ban("moat") + "\n" + &prose + &prose).write("a/AGENTS.md", &prose);
    assert_eq!(problems(project.write("b/AGENTS.md", &prose)), NONE);
    assert_eq!(problems(project.write("b/AGENTS.md", prose.repeat(2))), ["budget b/AGENTS.md:3"]);
    doctor(project.write("MEMORY.md", [0, 159, 146, 150])).expect_status(2).expect_stdout("unreadable");
}

#[test]
fn a_file_that_hides_the_rules_from_a_host_is_named() {
    for (path, mended) in [
        ("CLAUDE.md", "@AGENTS.md\n".to_owned()),
        (".claude/CLAUDE.md", "See @../AGENTS.md\n".into()),
        ("CLAUDE.local.md", "@more.md\n".into()),
        ("AGENTS.override.md", ban("moat") + "- Be brief.\n"),
    ] {
        let project = Project::with_rules(&ban("moat"));
        project.write(".evalcheck/config.toml", "").write("more.md", "@AGENTS.md\n");
        assert_eq!(
            problems(project.write(path, "Be kind. `@AGENTS.md`\n")),
            [format!("hidden-rules {path}")]
        );
        assert_eq!(problems(project.write(path, mended)), NONE, "{path}");
    }
    let pointer = Project::with_rules("@CLAUDE.md\n");
    assert_eq!(problems(pointer.write("CLAUDE.md", ban("moat"))), NONE);
    #[cfg(unix)]
    assert_eq!(problems(Project::with_rules(&ban("moat")).symlink("CLAUDE.md", "AGENTS.md")), NONE);
}

#[test]
fn every_way_for_a_waiver_to_go_stale_is_named() {
    let (moat, tea) = ("- Never write \"moat\".\n", ban_with("tea", "id = 'tea'"));
    let project = Project::with_rules(&format!("{moat}{tea}"));
    project.write("reports/a.md", "A moat.\n\nMy moat.\n").write("drafts/b.md", "Some tea.\n");
    project.run(&["waive", "--all", "reports", "drafts", "--reason", "old"]).expect_status(0);
    assert_eq!(doctor(&project).expect_status(0).json()["examined"]["waivers"], 3);
    let expect_one = |words: &str| {
        assert_eq!(problems(&project).len(), 1);
        doctor(&project).expect_stdout("stale-waiver").expect_stdout(words).list("problems").remove(0)
    };

    project.write("AGENTS.md", format!("- Do not write \"moat\".\n{tea}"));
    let help = expect_one("2 waivers, from this one on, are stale")["help"].as_str().unwrap().to_owned();
    let revived = ban_with("moat", help.split('`').nth(1).unwrap());
    assert_eq!(problems(project.write("AGENTS.md", format!("{revived}{tea}"))), NONE);
    project.write("AGENTS.md", moat);
    let line = expect_one("no rule has the id `tea`")["line"].as_u64().unwrap();
    let stored = project.read(".evalcheck/waivers.toml");
    assert!(stored.lines().nth(line as usize - 1).unwrap().contains("drafts/b.md"));
    project.write("AGENTS.md", moat.to_owned() + &ban_with("tea", "id = 'tea'\npaths = 'reports'"));
    expect_one("no longer checks the report");
    project.write("AGENTS.md", moat.to_owned() + &ban_with("tea", "id = 'tea'\nphrase = 1"));
    assert!(!doctor(&project).expect_status(2).stdout.contains("stale-waiver"));

    project.write("AGENTS.md", format!("{moat}{tea}")).write("drafts/b.md", "Some coffee.\n");
    let help = expect_one("no longer has what was waived")["help"].as_str().unwrap().to_owned();
    shell(&project, &format!("{} drafts/b.md", help.split('`').nth(1).unwrap())).expect_status(0);
    std::fs::rename(project.path("reports/a.md"), project.path("reports/c.md")).unwrap();
    expect_one("reports/a.md no longer exists");
    doctor(project.write(".evalcheck/waivers.toml", "version = 9\n")).expect_status(2);
}

#[test]
fn the_signer_list_must_give_usable_keys_of_people() {
    let history = History::empty(&[]);
    history.key("owner");
    shell(&history, "evalcheck init --signer ../owner.pub").expect_status(0);
    assert_eq!(doctor(&history).expect_status(0).json()["examined"]["signers"], 1);
    let key = history.read("../owner.pub");
    history.write(SIGNERS, format!("1+me@users.noreply.github.com {key}me ssh-ed25519 secret-looking\n"));
    assert_eq!(problems(&history), [format!("signers {SIGNERS}:2")]);
    assert!(!history.run(&["doctor"]).stdout.contains("secret-looking"));
    doctor(history.write(SIGNERS, format!("noreply@github.com {key}")))
        .expect_status(1)
        .expect_stdout("forge");
    doctor(history.write(SIGNERS, "# Nobody.\n")).expect_status(1).expect_stdout("no listed key can sign");
}

#[cfg(unix)]
#[test]
fn hooks_are_missed_once_a_project_is_set_up_but_not_in_ci() {
    let project = Project::repository();
    assert_eq!(problems(project.write("AGENTS.md", ban("moat"))), NONE);
    shell(&project, "evalcheck init && chmod -x .git/hooks/pre-push").expect_status(0);
    project.write(".git/hooks/pre-commit", "#!/bin/sh\n# evalcheck hook pre-commit\n");
    assert_eq!(problems(&project), ["hooks .git/hooks/pre-commit", "hooks .git/hooks/pre-push"]);
    shell(&project, "evalcheck init").expect_status(0);
    assert_eq!(problems(&project), NONE);
    project.git(&["config", "core.hooksPath", "elsewhere"]);
    assert_eq!(problems(&project), ["hooks -"]);
    Run::of(project.evalcheck().arg("doctor").env("CI", "true")).expect_status(0);
}

#[cfg(unix)]
#[test]
fn a_hook_manager_may_run_evalcheck() {
    for (folder, script, settings) in [
        (".git/hooks", "# File generated by pre-commit", ".pre-commit-config.yaml"),
        (".git/hooks", "lefthook run pre-commit", "lefthook.yml"),
        (".husky/_", ". \"${0%/*}/h\"", ".husky/pre-commit"),
    ] {
        let project = Project::repository();
        project.write("AGENTS.md", ban("moat")).write(".github/workflows/evalcheck.yml", "");
        project.write(&format!("{folder}/pre-commit"), format!("#!/bin/sh\n{script}\n"));
        shell(&project, &format!("chmod +x {folder}/pre-commit; git config core.hooksPath {folder}"));
        assert_eq!(problems(project.write(settings, "true\n")), ["hooks -"], "{settings}");
        assert_eq!(problems(project.write(settings, "evalcheck hook pre-commit\n")), NONE, "{settings}");
    }
}

#[test]
fn skills_must_be_valid_and_within_their_budget() {
    let project = Project::with_rules(&ban("moat"));
    let path = ".agents/skills/brew/SKILL.md";
    project.write(
        path,
        "---\nname: brew\ndescription: Brews tea at the right heat for each leaf.\n---\nBoil.\n",
    );
    assert_eq!(doctor(&project).expect_status(0).json()["examined"]["skills"], 1);
    assert_eq!(
        problems(project.write(".evalcheck/config.toml", "skill-budget = 5\n")),
        [format!("budget {path}")]
    );
    assert_eq!(problems(project.write(path, "---\nname: brew\n---\nBoil.\n")), [format!("skill {path}")]);
}

#[test]
fn an_agents_hooks_are_all_there_or_not_at_all() {
    let (project, path) = (Project::repository(), ".claude/settings.json");
    shell(project.write(".codex/hooks.json", "{}"), "evalcheck init --agent claude").expect_status(0);
    assert_eq!(
        doctor(&project).expect_status(0).expect_stdout("--agent codex").json()["examined"]["agents"],
        1
    );
    let whole = project.read(path);
    for broken in [
        whole.replace("\"Stop\"", "\"Notification\""),
        whole.replacen('{', "{\"disableAllHooks\": true,", 1),
        whole.replacen('{', "", 1),
    ] {
        assert_eq!(problems(project.write(path, &broken)), [format!("hooks {path}")], "{broken}");
    }
}
