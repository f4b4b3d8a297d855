//! `evalcheck skills`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, ban, strings};

const USAGE: &str = ".git/evalcheck/skills/usage.json";

pub fn manifest(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n\nThe steps.\n")
}

/// A repository whose skills are idle after two sessions, with one more skill, `clock`, to begin sessions by.
fn with_skills(names: &[&str]) -> Project {
    let project = Project::repository();
    project.write(".evalcheck/config.toml", "skill-sessions = 2\n");
    for name in names.iter().chain(&["clock"]) {
        project.write(&format!(".claude/skills/{name}/SKILL.md"), manifest(name, "Does one thing."));
    }
    project
}

fn used(project: &Project, session: &str, name: &str) {
    project.run(&["skills", "used", name, "--session", session]).expect_status(0);
}

fn pass(project: &Project, sessions: &[&str]) {
    sessions.iter().for_each(|session| used(project, session, "clock"));
}

fn skill(project: &Project, name: &str) -> Value {
    let skills = project.run(&["skills", "--format", "json"]).list("skills");
    skills.into_iter().find(|skill| skill["name"] == name).unwrap()
}

fn sweep(project: &Project, status: i32) -> Vec<String> {
    strings(
        &project.run(&["skills", "sweep", "--format", "json"]).expect_status(status).list("moved"),
        "name",
    )
}

#[test]
fn the_list_gives_cost_use_and_state() {
    let project = with_skills(&[]);
    project.write(".agents/skills/cite/SKILL.md", manifest("cite", "核对来源 and links"));
    used(&project, "../not/a path", "cite");
    project.run(&["skills", "used", "cite"]).expect_status(0);
    assert_eq!(
        skill(&project, "cite"),
        json!({"name": "cite", "description": "核对来源 and links", "path": ".agents/skills/cite/SKILL.md",
            "state": "active", "cost": 8, "uses": 2, "unused_for": 0, "problems": []})
    );
    let run = project.run(&["skills"]);
    run.expect_status(0)
        .expect_stdout("cite        8     2  active")
        .expect_stdout("2 skills in the prompt, 0 cold");
    assert_eq!(run, project.run_in(".agents", &["skills", "list"]));
    project.run(&["skills", "used", "citee"]).expect_status(2).expect_stderr("did you mean `cite`?");
}

#[test]
fn a_project_without_skills_gains_no_file() {
    let project = Project::repository();
    project.run(&["skills"]).expect_status(0).expect_stdout("No skills");
    project.run(&["skills", "sweep"]).expect_status(0);
    for action in ["pin", "unpin", "revive", "used"] {
        project.run(&["skills", action, "../x"]).expect_status(2).expect_stderr("no skill named");
    }
    assert!(!project.path(".agents").exists() && !project.path(".git/evalcheck").exists());
}

#[test]
fn outside_a_repository_skills_are_listed_but_not_swept() {
    let project = Project::with_rules("");
    project.write(".claude/skills/a/SKILL.md", manifest("a", "Does one thing."));
    project.run(&["skills"]).expect_status(0).expect_stdout("1 skill in the prompt");
    project.run(&["skills", "sweep"]).expect_status(2).expect_stderr("not in a git repository");
}

#[test]
fn an_idle_skill_goes_cold_whole_and_comes_back() {
    let project = with_skills(&["rare", "kept", "guarded", "imported"]);
    project.write("AGENTS.md", "@.claude/skills/imported/SKILL.md\n");
    project.write(".evalcheck/config.toml", "skill-sessions = 2\nprotect = [\".claude/skills/guarded\"]\n");
    project.write(".claude/skills/rare/scripts/run.sh", "touch ran\n");
    project.write(".agents/skills/rare/SKILL.md", manifest("rare", "Another copy."));
    project.run(&["skills", "pin", "kept"]).expect_status(0);
    pass(&project, &["1", "2", "2", "1"]);
    assert_eq!(sweep(&project, 0), [""; 0]);
    pass(&project, &["3"]);
    project.run(&["skills", "sweep", "--dry-run"]).expect_status(0).expect_stdout("Would move rare");
    assert_eq!(sweep(&project, 0), ["rare"]);
    assert!(!project.path(".claude/skills/rare").exists() && !project.path(".agents/skills/rare").exists());
    project.run(&["skills", "pin", "rare"]).expect_status(2).expect_stderr("is cold");

    project.run(&["skills", "revive", "rare"]).expect_status(0);
    assert_eq!(project.read(".claude/skills/rare/scripts/run.sh"), "touch ran\n");
    assert_eq!(project.read(".agents/skills/rare/SKILL.md"), manifest("rare", "Another copy."));
    project.run(&["skills", "unpin", "kept"]).expect_status(0);
    assert_eq!(sweep(&project, 0), ["kept"]);
}

#[test]
fn what_git_ignores_of_a_skill_stays_ignored_in_the_cold_pool() {
    let project = with_skills(&["mine", "ours"]);
    project.write(".gitignore", ".claude/skills/mine/\n.claude/skills/ours/token.txt\n");
    project.write(".claude/skills/ours/token.txt", "s3cret\n");
    pass(&project, &["1", "2", "3"]);
    assert_eq!(sweep(&project, 0), ["mine", "ours"]);
    project.git(&["add", "-A"]);
    let staged = project.git(&["ls-files"]);
    assert!(staged.contains("ours/SKILL.md"), "{staged}");
    assert!(!staged.contains("mine") && !staged.contains("token"), "{staged}");
}

#[test]
fn a_sweep_keeps_the_list_of_ignored_files_that_it_cannot_read() {
    let (project, list) = (with_skills(&["mine"]), ".agents/cold-skills/claude/.gitignore");
    project.write(".gitignore", ".claude/skills/mine/\n").write(list, b"# caf\xE9\n/other/key.txt\n");
    pass(&project, &["1", "2", "3"]);
    project.run(&["skills", "sweep"]).expect_status(2).expect_stderr(list);
    assert_eq!(fs::read(project.path(list)).unwrap(), b"# caf\xE9\n/other/key.txt\n");
    assert!(project.path(".claude/skills/mine/SKILL.md").exists());
}

#[test]
fn a_sweep_takes_nothing_out_of_git() {
    let project = with_skills(&["cloned", "forced", "plain"]);
    project.write(".gitignore", "*.bin\n").write(".claude/skills/forced/model.bin", "1");
    project.git(&["add", "--force", ".claude/skills/forced", ".claude/skills/plain"]);
    project.git(&["commit", "-qm", "Skills"]);
    project.git(&["init", "-q", ".claude/skills/cloned"]);
    pass(&project, &["1", "2", "3"]);
    assert_eq!(sweep(&project, 1), ["plain"]);
}

#[test]
fn grace_runs_from_the_first_session_that_sees_a_skill() {
    let project = with_skills(&["pulled"]);
    pass(&project, &["1", "2", "3"]);
    assert_eq!(sweep(&project, 0), ["pulled"]);
    pass(&project, &["4"]);
    fs::rename(project.path(".agents/cold-skills/claude/pulled"), project.path(".claude/skills/pulled"))
        .unwrap();
    project.write(".claude/skills/late/SKILL.md", manifest("late", "Does one thing."));
    pass(&project, &["5", "6"]);
    assert_eq!(sweep(&project, 0), [""; 0]);
    pass(&project, &["7"]);
    assert_eq!(sweep(&project, 0), ["late", "pulled"]);
}

#[test]
fn over_budget_the_least_recently_used_go_first() {
    let project = with_skills(&["a", "b", "c", "d"]);
    let budget =
        |tokens: usize| project.write(".evalcheck/config.toml", format!("skill-budget = {tokens}\n"));
    [("1", "c"), ("2", "a"), ("3", "b"), ("4", "d")]
        .iter()
        .for_each(|(session, name)| used(&project, session, name));
    budget(16).run(&["skills"]).expect_status(1).expect_stdout("about 26 tokens, over the budget of 16");
    assert_eq!(sweep(&project, 0), ["c", "a"]);

    // No sweep could make room for this one, so it drives out nothing.
    project.write(".claude/skills/huge/SKILL.md", manifest("huge", &"Long. ".repeat(20)));
    assert_eq!(sweep(&project, 1), [""; 0]);
    assert_eq!(sweep(budget(1), 1), ["b"]);
}

#[test]
fn find_ranks_the_cold_pool_in_both_languages() {
    let project = with_skills(&[]);
    let cold = |name: &str, description: &str, body: &str| {
        project.write(
            &format!(".agents/cold-skills/agents/{name}/SKILL.md"),
            manifest(name, description) + body,
        );
    };
    cold("peers", "Compare a company with its competitors.", "也叫竞品对比。");
    cold("filings", "阅读公司财报，提取收入。", "");
    cold("tea", "Price a company that grows 茶叶.", "");
    let find = |text: &str| {
        strings(&project.run(&["skills", "find", text, "--format", "json"]).list("skills"), "name")
    };
    assert_eq!(find("COMPANIES and their pricing"), ["tea", "peers"]);
    assert_eq!(find("帮我看看财报"), ["filings"]);
    assert_eq!(find("竞品"), ["peers"]);
    assert_eq!(find("茶"), ["tea"]);
    project.run(&["skills", "find", "competitor"]).expect_status(0).expect_stdout("skills revive peers");
    project.run(&["skills", "find", "clock"]).expect_status(1).expect_stdout("No cold skill");
}

#[test]
fn each_departure_from_the_specification_is_named() {
    let aliases: String = (1..40).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1)).collect();
    for (text, problem) in [
        ("# No front matter\n".into(), "no front matter"),
        ("---\nname: a\ndescription: Never closed.\n".into(), "no front matter"),
        (manifest("a", "Use when: always"), "not YAML on line 3"),
        (manifest("a", "x\ndescription: y"), "`description` twice"),
        (manifest("a", ""), "`description` is empty"),
        (manifest("a", &"字".repeat(1025)), "1025 characters"),
        ("---\ndescription: x\n---\n".into(), "`name` is missing"),
        (manifest("b", "x"), "its folder is “a”"),
        (manifest("A", "x"), "lower-case"),
        (manifest("a--b", "x"), "single hyphens"),
        (manifest(&"a".repeat(65), "x"), "the limit is 64"),
        (manifest("a", "x\nmetadata:\n  tags: [b]"), "`metadata`"),
        (format!("---\nname: a\nk0: &k0 x\n{aliases}description: *k39\n---\n"), "not plain text"),
        ("\0\0\0\u{1}".into(), "cannot be read"),
    ] {
        let project = Project::new();
        let run = project.write(".claude/skills/a/SKILL.md", text).run(&["skills"]);
        run.expect_status(1).expect_stderr(".claude/skills/a/SKILL.md").expect_stderr(problem);
    }
}

#[test]
fn a_manifest_is_read_however_it_was_saved() {
    let text = "---\nname: a\nmetadata:\n  version: 1.0\ndescription: >\n  核对\n  links\n---\n";
    let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [format!("\u{feff}{}", text.replace('\n', "\r\n")).into(), text.replace('\n', "\r").into(), wide]
    {
        let project = Project::new();
        project.write(".claude/skills/a/SKILL.md", bytes).run(&["skills"]).expect_status(0);
        assert_eq!(skill(&project, "a")["description"], "核对 links");
    }
}

#[test]
fn a_broken_skill_is_not_swept() {
    let project = with_skills(&[]);
    project
        .write(".claude/skills/torn/SKILL.md", "---\nname: [\n---\n")
        .write(".claude/skills/bare/notes.md", "");
    pass(&project, &["1", "2", "3"]);
    let run = project.run(&["skills", "sweep"]);
    run.expect_stdout("No skill was moved").expect_stderr("torn/SKILL.md").expect_stderr("bare: it holds no");
}

#[test]
fn a_name_that_collides_overwrites_nothing() {
    let project = with_skills(&["twin"]);
    project.write(".agents/cold-skills/agents/twin/SKILL.md", manifest("twin", "The old one."));
    project.run(&["skills", "revive", "twin"]).expect_status(1).expect_stderr(".claude/skills/twin exists");
    pass(&project, &["1", "2", "3"]);
    project.run(&["skills", "sweep"]).expect_status(1).expect_stderr("cold-skills/agents/twin exists");
    assert_eq!(project.read(".agents/cold-skills/agents/twin/SKILL.md"), manifest("twin", "The old one."));
    assert_eq!(project.read(".claude/skills/twin/SKILL.md"), manifest("twin", "Does one thing."));
}

#[test]
fn a_move_that_fails_halfway_is_undone() {
    let project = with_skills(&["both"]);
    project
        .write(".agents/skills/both/SKILL.md", manifest("both", "x"))
        .write(".agents/cold-skills/claude", "");
    pass(&project, &["1", "2", "3"]);
    project.run(&["skills", "sweep"]).expect_status(2).expect_stderr("cannot move .claude/skills/both");
    assert!(project.path(".agents/skills/both/SKILL.md").is_file());
}

#[cfg(unix)]
#[test]
fn a_symlink_moves_only_with_its_twin() {
    let project = with_skills(&["target"]);
    project
        .write("../shared/far/SKILL.md", manifest("far", "x"))
        .symlink(".claude/skills/far", "../../../shared/far");
    project.write(".agents/skills/twin/SKILL.md", manifest("twin", "x"));
    project.symlink(".claude/skills/twin", "../../.agents/skills/twin");
    project
        .symlink(".agents/skills/alias", "../../.claude/skills/target")
        .symlink(".claude/skills/gone", "nowhere");
    pass(&project, &["1", "2", "3"]);
    assert_eq!(sweep(&project, 0), ["twin"]);
    assert_eq!(skill(&project, "twin")["description"], "x");
    let run = project.run(&["skills"]);
    run.expect_status(1)
        .expect_stderr("skills/far: it is, or")
        .expect_stderr("gone: cannot be read: it is a dangling");
    project.run(&["skills", "revive", "twin"]).expect_status(0);
    assert!(
        project.path(".claude/skills/twin").is_symlink()
            && project.path(".claude/skills/twin/SKILL.md").is_file()
    );
}

#[cfg(unix)]
#[test]
fn a_shelf_that_links_to_the_other_is_counted_once() {
    let project = with_skills(&["rare"]);
    project.symlink(".agents/skills", "../.claude/skills");
    pass(&project, &["1", "2", "3"]);
    assert_eq!(sweep(&project, 0), ["rare"]);
    project.run(&["skills", "revive", "rare"]).expect_status(0);
    assert!(project.path(".claude/skills/rare/SKILL.md").is_file());
}

#[cfg(unix)]
#[test]
fn nothing_is_moved_out_of_the_project() {
    let project = with_skills(&["rare"]);
    project.write("../elsewhere/file", "").symlink(".agents/cold-skills", "../../elsewhere");
    pass(&project, &["1", "2", "3"]);
    project.run(&["skills", "sweep"]).expect_status(2).expect_stderr("out of the project");
    assert_eq!(fs::read_dir(project.path("../elsewhere")).unwrap().count(), 1);
}

#[test]
fn unreadable_books_stop_a_sweep() {
    for (path, content, message) in [
        (USAGE, "{\"version\":1,\"sess", "usage.json is damaged"),
        (USAGE, r#"{"version":2,"sessions":9,"ids":[],"skills":{}}"#, "another version"),
        (".agents/pinned-skills.txt", "\0\0\0\u{1}", "cannot read .agents/pinned-skills.txt"),
        (".evalcheck/config.toml", "skill-sessions = 0", "from 1 to 100"),
    ] {
        let project = with_skills(&["rare"]);
        pass(&project, &["1", "2", "3"]);
        project.write(path, content).run(&["skills", "used", "clock"]);
        project.run(&["skills"]).expect_status(2).expect_stdout("rare").expect_stderr(message);
        project.run(&["skills", "sweep"]).expect_status(2).expect_stderr(message);
        assert!(project.path(".claude/skills/rare").exists());
        assert_eq!(project.read(path), content);
    }
}

#[test]
fn parallel_callers_lose_no_use_and_no_pin() {
    let names = ["a", "b", "c", "d", "e", "f"];
    let project = &with_skills(&names);
    project.write(".agents/pinned-skills.txt", "\u{feff}# Ours\r\nclock");
    std::thread::scope(|scope| {
        for name in names {
            scope.spawn(move || used(project, "one", "clock"));
            scope.spawn(move || _ = project.run(&["skills", "pin", name]).expect_status(0));
        }
    });
    assert_eq!(skill(project, "clock")["uses"], 6);
    names.iter().for_each(|name| _ = project.run(&["skills", "unpin", name]).expect_stdout("Unpinned"));
    assert_eq!(project.read(".agents/pinned-skills.txt"), "\u{feff}# Ours\r\nclock\r\n");
}

#[test]
fn the_files_of_version_1_are_read() {
    let project = with_skills(&["fresh", "stale", "steady", "yearly"]);
    project
        .write(".evalcheck/config.toml", "")
        .write(USAGE, include_str!("../../testdata/skills-v1/usage.json"));
    project.write(".agents/pinned-skills.txt", include_str!("../../testdata/skills-v1/pinned-skills.txt"));
    let retired = include_str!("../../testdata/skills-v1/cold-skills/claude/retired/SKILL.md");
    project.write(".agents/cold-skills/claude/retired/SKILL.md", retired);
    let skills = project.run(&["skills", "--format", "json"]).expect_status(0).list("skills");
    assert_eq!(strings(&skills, "state"), ["new", "new", "idle", "active", "pinned", "cold"]);
    assert_eq!((&skills[3]["uses"], &skills[3]["unused_for"]), (&json!(3), &json!(1)));
}

#[test]
fn neither_a_skill_nor_a_contract_is_a_report() {
    let project = Project::with_rules(&ban("synergy"));
    project.write(".evalcheck/config.toml", "reports = [\"**/*.md\"]\n");
    let skills =
        [".claude/skills/a/notes.md", ".agents/skills/a/SKILL.md", ".agents/cold-skills/claude/b/notes.md"];
    for path in skills.iter().chain(&["CONTRACT.md", "reports/contract.md"]) {
        project.write(path, "Pure synergy.\n");
    }
    assert_eq!(project.check(&[]).each("path"), ["reports/contract.md"]);
}

#[test]
fn the_shipped_skills_name_only_commands_and_options_that_exist() {
    let project = Project::new();
    let texts = [
        include_str!("../../starters/skills/align-task/SKILL.md"),
        include_str!("../../starters/skills/research-loop/SKILL.md"),
    ];
    let commands: Vec<&str> = texts
        .iter()
        .flat_map(|text| text.split('`'))
        .filter_map(|code| code.strip_prefix("evalcheck "))
        .collect();
    assert!(commands.len() > 10, "{commands:?}");
    for command in commands {
        let path: Vec<&str> =
            command.split(' ').take_while(|word| word.starts_with(char::is_lowercase)).collect();
        // An unknown first word would be taken for a report, and give the help of the whole program.
        let help = project.run(&[&path[..], &["--help"]].concat());
        help.expect_status(0).expect_stdout(&format!("Usage: evalcheck {}", path.join(" ")));
        command
            .split(' ')
            .filter(|word| word.starts_with("--"))
            .for_each(|option| _ = help.expect_stdout(option));
    }
}

#[test]
fn no_shipped_skill_goes_cold() {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/starters/skills")).unwrap();
    let shipped = Vec::from_iter(folders.map(|it| it.unwrap().file_name().into_string().unwrap()));
    let project = with_skills(&Vec::from_iter(shipped.iter().map(String::as_str).chain(["rare"])));
    pass(&project, &["1", "2", "3"]);
    assert_eq!(sweep(&project, 0), ["rare"]);
    assert!(shipped.len() > 1 && shipped.iter().all(|name| skill(&project, name)["state"] == "pinned"));
}

#[cfg(unix)]
#[test]
fn no_skill_is_read_from_outside_the_project() {
    let project = with_skills(&[]);
    project.write("../private/SKILL.md", manifest("far", "The merger with Birch."));
    project.symlink(".claude/skills/far", "../../../private");
    project.symlink(".agents/cold-skills/claude/iced/SKILL.md", "../../../../../private/SKILL.md");
    let list = project.run(&["skills", "--format", "json"]);
    assert!(!list.expect_status(0).expect_stdout("out of the project").stdout.contains("Birch"));
    assert_eq!(skill(&project, "far")["state"], "linked");
    project.run(&["skills", "find", "merger"]).expect_status(1);
}
