//! `evalcheck memory`.

use std::fs;

use serde_json::{Value, json};

use crate::history::{CONFIG, History};
use crate::support::{Project, Run, strings};

const SIGHTINGS: &str = ".agents/sightings.jsonl";

fn with_reports(project: &Project) {
    for name in ["a", "b", "c"] {
        project
            .write(&format!("reports/{name}.md"), format!("Report {name} calls the launch\n**seamless**.\n"));
    }
}

fn project_with(memory: &str) -> Project {
    let project = Project::with_rules("- Never write \"synergy\".\n");
    with_reports(project.write("MEMORY.md", memory));
    project
}

impl Project {
    pub fn memory(&self, arguments: &[&str]) -> Run {
        self.run(&[&["memory"], arguments].concat())
    }

    pub fn lessons(&self) -> Vec<Value> {
        self.memory(&["list", "--format", "json"]).expect_status(0).list("entries")
    }
}

fn counts(project: &Project) -> Vec<(u64, u64)> {
    project
        .lessons()
        .iter()
        .map(|it| (it["for"].as_u64().unwrap(), it["against"].as_u64().unwrap()))
        .collect()
}

#[cfg(unix)]
#[test]
fn no_sighting_is_written_outside_the_project() {
    for (link, target) in [
        (".agents", "../elsewhere"),
        (".agents/sightings.jsonl", "../../elsewhere/notes"),
        (".agents/.gitattributes", "../../elsewhere/notes"),
    ] {
        let project = Project::with_rules("- Be brief.\n");
        project.write("../elsewhere/notes", "\n").symlink(link, target);
        project.memory(&["add", "Name the year."]).expect_status(2).expect_stderr("out of the project");
        assert_eq!(project.read("../elsewhere/notes"), "\n");
        assert_eq!(project.path("../elsewhere").read_dir().unwrap().count(), 1);
        assert!(!project.path("MEMORY.md").exists());
    }
}

#[test]
fn three_distinct_reports_make_a_candidate() {
    let project = project_with("# Lessons\n");
    let added = project.memory(&["add", "Never call a launch \"seamless\".", "--seen", "reports/a.md"]);
    added.expect_status(0).expect_stdout("evalcheck memory seen 'Never call a launch' REPORT");
    project.run_in("reports", &["memory", "seen", "SEAMLESS", "./a.md"]).expect_stdout("seen in 1 report;");
    project.memory(&["seen", "seamless", "reports/b.md", "--quote", "the launch seamless"]).expect_status(0);
    project
        .memory(&["seen", "seamless", "reports/c.md", "--against"])
        .expect_stdout("2 reports, with 1 against");
    assert_eq!(project.lessons()[0]["status"], "open");
    let third = project.memory(&["seen", "seamless", "reports/c.md"]);
    third.expect_stdout("evalcheck promote 'Never call a launch' --dry-run");
    assert_eq!(project.lessons()[0]["status"], "candidate");
    assert_eq!(project.read("MEMORY.md"), "# Lessons\n\n- Never call a launch \"seamless\".\n");
}

#[test]
fn a_renamed_report_is_no_second_sighting() {
    let project = project_with("- Date each round.\n");
    project.memory(&["seen", "round", "reports/a.md"]).expect_stdout("seen in 1 report;");
    for (old, new) in [("reports/a.md", "reports/x.md"), ("reports/x.md", "reports/y.md")] {
        std::fs::rename(project.path(old), project.path(new)).unwrap();
        project.memory(&["seen", "round", new]).expect_stdout("seen in 1 report;");
    }
    project.write("reports/z.md", "Another text.\n");
    std::fs::remove_file(project.path("reports/y.md")).unwrap();
    project.memory(&["seen", "round", "reports/z.md"]).expect_stdout("seen in 2 reports;");
}

#[test]
fn a_sighting_needs_a_report_that_holds_the_quote() {
    let project = project_with("- One lesson.\n");
    project.write("../outside.md", "Text.\n");
    for (arguments, problem) in [
        (&["reports/none.md"][..], "no such file"),
        (&["reports"], "it is a folder"),
        (&["MEMORY.md"], "is not a report"),
        (&["../outside.md"], "outside this project"),
        (&["reports/a.md", "--quote", "frictionless"], "does not hold that quote"),
        (&["reports/a.md", "--quote", " "], "does not hold that quote"),
    ] {
        project.memory(&[&["seen", "One"], arguments].concat()).expect_status(2).expect_stderr(problem);
        project.memory(&[&["add", "Two.", "--seen"], arguments].concat()).expect_status(2);
    }
    assert_eq!(project.read("MEMORY.md"), "- One lesson.\n");
    assert!(!project.path(".agents").exists());
}

#[test]
fn a_match_that_picks_no_single_entry_lists_the_candidates() {
    let text = "- Date each round.\n- Date each round of layoffs.\n- Name the lead investor.\n";
    let project = project_with(text);
    let several = project.memory(&["remove", "each"]);
    several.expect_status(2).expect_stderr("MEMORY.md:1").expect_stderr("MEMORY.md:2");
    assert!(!several.stderr.contains("investor"));
    let none = project.memory(&["replace", "the lead investors", "New."]);
    none.expect_status(2).expect_stderr("first:\n  MEMORY.md:3  Name the lead investor.");
    project.memory(&["remove", ""]).expect_status(2);
    assert_eq!(project.read("MEMORY.md"), text);
    project.memory(&["remove", "- date each round"]).expect_status(0);
    assert_eq!(project.read("MEMORY.md"), "- Date each round of layoffs.\n- Name the lead investor.\n");
}

#[test]
fn each_file_keeps_its_form() {
    for (before, after) in [
        ("", "- New.\n"),
        ("* Old\n", "* Old\n* New.\n"),
        ("9) Old\r\n", "9) Old\r\n10) New.\r\n"),
        ("- A\n\n- B\n\nA closing note.\n", "- A\n\n- B\n\n- New.\n\nA closing note.\n"),
        (
            "- A\n  - nested\n```evalcheck\nid = 'a'\n```\n",
            "- A\n  - nested\n```evalcheck\nid = 'a'\n```\n- New.\n",
        ),
        ("One\nin two lines\n§\nTwo", "One\nin two lines\n§\nTwo\n§\nNew."),
        ("Only one", "Only one\n§\nNew."),
        ("# Title\n\n<!--\n- hidden\n-->\n", "# Title\n\n<!--\n- hidden\n-->\n\n- New.\n"),
    ] {
        let project = project_with(before);
        project.memory(&["add", "- New."]).expect_status(0);
        assert_eq!(project.read("MEMORY.md"), after);
        let had_entries = project.lessons().len() > 1;
        project.memory(&["remove", "New."]).expect_status(0);
        assert_eq!(
            project.read("MEMORY.md"),
            if had_entries { before.into() } else { after.replace("- New.\n", "") }
        );
    }
}

#[test]
fn a_file_keeps_its_encoding_and_its_name() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let gb18030 = |text: &str| encoding_rs::GB18030.encode(text).0.into_owned();
    let encodings: [fn(&str) -> Vec<u8>; 2] = [utf16, gb18030];
    for encode in encodings {
        let project = Project::new();
        project.write("user.md", encode("- 喜欢短句，不要客套话。\r\n- 先写结论。\r\n"));
        project.memory(&["--user", "replace", "结论", "先写发现。"]).expect_status(0);
        project.memory(&["add", "多用表格。", "--user"]).expect_status(0);
        let wanted = encode("- 喜欢短句，不要客套话。\r\n- 先写发现。\r\n- 多用表格。\r\n");
        assert_eq!(fs::read(project.path("user.md")).unwrap(), wanted);
        assert!(project.lessons().is_empty());
    }
}

#[test]
fn text_that_would_not_be_one_entry_is_refused() {
    let project = project_with("One\n§\nTwo\n");
    for text in [" ", "a\n§\nb", "bell\u{7}", "--dry-run"] {
        project.memory(&["add", text]).expect_status(2);
    }
    assert_eq!(project.read("MEMORY.md"), "One\n§\nTwo\n");
    project.write("MEMORY.md", "# Title\n\n```\nopen\n").memory(&["add", "New."]).expect_stderr("code fence");
    project.write("MEMORY.md", b"\0\x01").memory(&["add", "New."]).expect_stderr("cannot read MEMORY.md");
}

#[test]
fn a_write_past_the_budget_says_what_to_trim() {
    let text = "- 这条经验一共十个汉字\n- Weak.\n";
    let project = project_with(text);
    project.write(CONFIG, "memory-budget = 30\n").memory(&["seen", "经验", "reports/a.md"]).expect_status(0);
    let refused = project.memory(&["add", "Ten chars."]);
    refused.expect_status(1).expect_stderr("33 characters, 3 more").expect_stderr("evidence:\n  MEMORY.md:2");
    assert_eq!(project.read("MEMORY.md"), text);
    project.memory(&["add", "Seven.."]).expect_status(0).expect_stdout("30 of 30");
    project.write(CONFIG, "memory-budget = 5\n").memory(&["replace", "Seven", "Six."]).expect_status(0);
    project
        .write(CONFIG, "memory-budgte = 5\n")
        .memory(&["list"])
        .expect_status(2)
        .expect_stderr("memory-budget");
}

#[test]
fn duplicates_add_up() {
    let project = project_with("- Always name the lead investor of a round.\n");
    project
        .memory(&["add", "always name the lead investor of a round", "--seen", "reports/a.md"])
        .expect_stdout("already");
    let near = project.memory(&["add", "Name the lead investors of every round.", "--seen", "reports/b.md"]);
    near.expect_stdout("replace 'Name the lead investors' 'Always name the lead investor of a round.'");
    project.memory(&["replace", "Name the lead investors", "Always name the lead investor of a round."]);
    assert_eq!(counts(&project), [(2, 0)]);
    project.memory(&["add", "Never write “synergy”"]).expect_stdout("A rule already says this");
    assert!(!project.memory(&["add", "Give each currency."]).stdout.contains("resembles"));
}

#[test]
fn sightings_follow_a_lesson_through_rewording() {
    let project = project_with("- 融资数字必须交叉核对三个来源。\n- Other.\n");
    project.memory(&["seen", "融资", "reports/a.md"]).expect_status(0);
    project.memory(&["replace", "融资", "Check each funding figure against three sources."]).expect_status(0);
    assert_eq!(counts(&project), [(1, 0), (0, 0)]);
    project.write("MEMORY.md", "1. Other.\n2. Check every funding figure\n   against **three** sources!\n");
    assert_eq!(counts(&project), [(0, 0), (1, 0)]);
    project.memory(&["seen", "funding", "reports/b.md"]).expect_stdout("2 reports");
    project.write("MEMORY.md", "- Keep the summary short.\n");
    assert_eq!(counts(&project), [(0, 0)]);
    project.write("MEMORY.md", "- 融资数字必须交叉核对三个来源。\n");
    assert_eq!(counts(&project), [(2, 0)]);
    project.memory(&["remove", "融资"]).expect_status(0);
    project.write("MEMORY.md", "- 融资数字必须交叉核对两个来源。\n");
    assert_eq!(counts(&project), [(0, 0)]);
}

#[test]
fn sightings_of_two_branches_merge() {
    let history = History::guarded();
    with_reports(history.edit("MEMORY.md", "- Date each round.\n"));
    history.commit();
    history.branch("other", "main").memory(&["seen", "round", "reports/a.md"]).expect_status(0);
    history.commit();
    history.switch("main").memory(&["seen", "round", "reports/b.md"]).expect_status(0);
    history.memory(&["replace", "round", "Say when money was raised."]).expect_status(0);
    history.commit();
    history.merge("other");
    assert_eq!(counts(&history), [(2, 0)]);
}

#[test]
fn parallel_adds_lose_nothing() {
    let project = project_with("");
    fs::remove_file(project.path("MEMORY.md")).unwrap();
    let mut wanted: Vec<String> = (0..32).map(|number| format!("Lesson {number}")).collect();
    std::thread::scope(|scope| {
        for text in &wanted {
            scope.spawn(|| project.memory(&["add", text, "--seen", "reports/a.md"]).expect_status(0).status);
        }
    });
    let mut found = strings(&project.lessons(), "text");
    found.sort();
    wanted.sort();
    assert_eq!(found, wanted);
    assert_eq!(counts(&project), [(1, 0); 32]);
}

fn stored() -> Project {
    let project = project_with(include_str!("../../testdata/sightings-v1/MEMORY.md"));
    project.write(SIGHTINGS, include_str!("../../testdata/sightings-v1/sightings.jsonl"));
    project
}

#[test]
fn the_first_version_of_the_sightings_still_opens() {
    let project = stored();
    assert_eq!(counts(&project), [(1, 1), (0, 0), (0, 0)]);
    let wanted = json!({"report": "reports/a.md", "date": "2026-01-05", "quote": "raised in spring", "against": false});
    assert_eq!(project.lessons()[0]["sightings"][0], wanted);
    let damaged = format!("<<<<<<< HEAD\n{}{{\"version\":1,\"ti", project.read(SIGHTINGS));
    let run = project.write(SIGHTINGS, &damaged).memory(&["seen", "month", "reports/c.md"]);
    run.expect_status(0).expect_stderr("sightings.jsonl:1:1").expect_stdout("2 reports, with 1 against");
    assert!(project.read(SIGHTINGS).starts_with(&damaged));
    assert_eq!(counts(&project)[0], (2, 1));
}

#[test]
fn a_sweep_deletes_rules_and_archives_the_unseen() {
    let project = stored();
    let before = [project.read("MEMORY.md"), project.read(SIGHTINGS)];
    project
        .memory(&["sweep", "--dry-run"])
        .expect_stdout("Would delete 1 lesson")
        .expect_stdout("Would move 1");
    assert_eq!([project.read("MEMORY.md"), project.read(SIGHTINGS)], before);
    project.memory(&["sweep"]).expect_status(0).expect_stdout("1 lesson had no date");
    assert_eq!(project.read("MEMORY.md"), "# Lessons\n\n- Written by hand, and never seen.\n");
    let archive = fs::read_dir(project.path(".agents/archive")).unwrap().next().unwrap().unwrap().path();
    assert!(fs::read_to_string(archive).unwrap().ends_with("\n\n- Give the month of each funding round.\n"));
    project.memory(&["sweep"]).expect_stdout("Nothing to sweep.");
    project
        .memory(&["add", "Give the month of each funding round."])
        .expect_stdout("1 report, with 1 against");

    let patient = stored();
    patient.write(CONFIG, "lesson-days = 100000\n").memory(&["sweep"]).expect_status(0);
    assert_eq!(patient.lessons().len(), 2);
}

#[test]
fn a_refutation_outlives_the_sweep() {
    let project = stored();
    project.write("MEMORY.md", "- (refuted) Give the month of each funding round.\n  Reason: rarely known\n");
    project.memory(&["sweep"]).expect_stdout("Moved 1 lesson");
    project
        .memory(&["add", "Give the month of each funding round."])
        .expect_stdout("took it back: rarely known");
}

#[test]
fn a_sweep_keeps_a_lesson_whose_rule_is_not_approved() {
    let history = History::guarded();
    history.edit("MEMORY.md", "- Never write \"robust\".\n").edit("AGENTS.md", "- Never write “robust”.\n");
    history.memory(&["sweep"]).expect_status(0).expect_stdout("not approved");
    assert_eq!(history.lessons().len(), 1);
    history.sign("owner");
    history.memory(&["sweep"]).expect_stdout("Deleted 1 lesson");
}

#[cfg(unix)]
#[test]
fn a_write_that_finds_no_room_leaves_every_file_whole() {
    let text = format!("- {}\n", "long ".repeat(300));
    let project = project_with(&text);
    for trap in ["trap '' XFSZ;", ""] {
        let script = format!("{trap} ulimit -f 1; \"$0\" memory add New; exit $?");
        let run = Run::of(project.command("sh").args(["-c", &script, env!("CARGO_BIN_EXE_evalcheck")]));
        assert_ne!(run.status, 0);
        assert_eq!(project.read("MEMORY.md"), text);
    }
    project.memory(&["add", "New"]).expect_status(0);
    assert_eq!(project.lessons().len(), 2);
}

#[test]
fn an_item_with_a_no_break_or_full_width_space_is_an_entry() {
    let project = project_with("# Lessons\n\n-\u{a0}Date each round.\n-\u{3000}核对来源。\n");
    assert_eq!(strings(&project.lessons(), "text"), ["Date each round.", "核对来源。"]);
    project.memory(&["add", "Name the buyer."]).expect_status(0);
    project.memory(&["replace", "核对", "核对两个来源。"]).expect_status(0);
    assert_eq!(
        strings(&project.lessons(), "text"),
        ["Date each round.", "核对两个来源。", "Name the buyer."]
    );
    assert!(project.read("MEMORY.md").starts_with("# Lessons\n\n-\u{a0}Date each round.\n"));
}

#[cfg(unix)]
#[test]
fn lessons_are_not_read_or_written_through_a_link_to_something_else() {
    for (target, why) in [
        ("../private.md", "out of the project"),
        (".git/notes.md", "out of the project"),
        ("keys.txt", "another kind"),
        ("AGENTS.md", "the rules"),
    ] {
        let project = Project::repository();
        project.write(target, "- The merger with Birch.\n").symlink("MEMORY.md", target);
        for arguments in [&["list"][..], &["add", "Name the year."], &["remove", "merger"], &["sweep"]] {
            let run = project.memory(arguments);
            assert!(!run.expect_status(2).expect_stderr(why).stdout.contains("Birch"));
        }
        assert_eq!(project.read(target), "- The merger with Birch.\n");
    }
    let project = Project::repository();
    project.write("docs/lessons.md", "- Be brief.\n").symlink("MEMORY.md", "docs/lessons.md");
    project.memory(&["add", "Name the year."]).expect_status(0);
    assert_eq!(project.read("docs/lessons.md"), "- Be brief.\n- Name the year.\n");
    project.write("../private.md", "Birch.\n").symlink("reports/a.md", "../../private.md");
    project.memory(&["seen", "year", "reports/a.md"]).expect_status(2).expect_stderr("outside this project");
}

#[cfg(unix)]
#[test]
fn a_killed_write_leaves_nothing_for_git_and_the_next_clears_it() {
    let history = History::guarded();
    history.edit("reports/a.md", "There is synergy.\n").commit();
    let drafts = || {
        let paths = walkdir::WalkDir::new(history.root()).into_iter().map(|it| it.unwrap().into_path());
        paths.filter(|path| path.to_string_lossy().contains("-draft")).count()
    };
    for command in ["memory add 'Name the year.'", "waive --all --reason old"] {
        let run = |limit: &str| {
            let script = format!("ulimit -c 0; ulimit -f {limit}; exec \"$0\" {command}");
            let mut shell = history.command("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_evalcheck")]).output().unwrap().status
        };
        assert_eq!(run("0").code(), None);
        assert!(drafts() > 0);
        history.git(&["add", "--all"]);
        assert_eq!(history.git(&["status", "--porcelain", "--untracked-files=all"]), "");
        assert!(run("1000").success());
        assert_eq!(drafts(), 0);
        history.git(&["add", "--all"]);
        history.commit();
    }
}

#[test]
fn a_lesson_imports_nothing_into_a_hosts_prompt() {
    let project = project_with("");
    let typed = "@keys.txt, @.env and 见@~/a/b. Not `@c.md`, me@mill.test or @ann.";
    (0..2).for_each(|_| _ = project.memory(&["add", typed]).expect_status(0));
    let written = "- `@keys.txt`, `@.env` and 见`@~/a/b`. Not `@c.md`, me@mill.test or @ann.\n";
    assert_eq!(project.read("MEMORY.md"), written);
    project.write("reports/memory.md", "On chips.\n");
    project.memory(&["seen", "keys", "reports/memory.md"]).expect_status(0);
}

#[test]
fn a_file_with_a_merge_conflict_is_named_and_left_alone() {
    let text = "# Lessons\n\n<<<<<<< HEAD\n- Name the year.\n=======\n- Date each round.\n>>>>>>> other\n";
    let project = Project::with_rules("- Never write \"synergy\".\n");
    project.write("MEMORY.md", text);
    for arguments in [&["list"][..], &["remove", "year"], &["add", "Give the unit."]] {
        project.memory(arguments).expect_status(2).expect_stderr("merge conflict in line 3");
    }
    assert_eq!(project.read("MEMORY.md"), text);
    project.run(&["doctor"]).expect_status(1).expect_stdout("merge conflict");
}

#[test]
fn no_words_of_an_ignored_report_reach_a_file_that_is_committed() {
    let project = Project::repository();
    project.write("AGENTS.md", "- Every number needs a source.\n").write(".gitignore", "private/\n");
    project.write("private/bid.md", "We will bid $9 million for the weir.\n");
    project
        .memory(&["add", "Date each bid.", "--seen", "private/bid.md", "--quote", "for the weir"])
        .expect_status(0);
    project.run(&["waive", "--all", "private/bid.md", "--reason", "A draft"]).expect_stdout("Waived 1");
    assert!(
        !(project.read(".agents/sightings.jsonl") + &project.read(".evalcheck/waivers.toml"))
            .contains("weir")
    );
    project.run(&["private/bid.md"]).expect_status(0);
}

#[test]
fn the_log_of_an_ignored_file_is_ignored_too_and_still_counts() {
    let project = Project::repository();
    project.write(".gitignore", "MEMORY.md\n").write("reports/a.md", "Text.\n");
    project.memory(&["add", "The buyer plans to leave.", "--seen", "reports/a.md"]).expect_status(0);
    assert!(!project.git(&["status", "--porcelain", "--untracked-files=all"]).contains(".agents"));
    project.write(".gitignore", "").memory(&["list"]).expect_stdout("1 report");
}

#[test]
fn a_ban_on_another_phrase_inherits_no_sighting() {
    let project = Project::with_rules("- Be brief.\n");
    project.write("reports/a.md", "Text.\n");
    project
        .memory(&["add", "Never write \"robust\" in a report.", "--seen", "reports/a.md"])
        .expect_status(0);
    project.write("MEMORY.md", "- Never write \"cheap\" in a report.\n");
    assert!(!project.memory(&["list"]).stdout.contains("1 report"));
}

#[test]
fn a_sweep_keeps_a_lesson_whose_rule_holds_only_in_places() {
    for narrowing in
        ["paths = ['press/**']", "exclude = ['reports/**']", "in-section = 'Risks'", "where = { kind = 'a' }"]
    {
        let project = Project::with_rules(&crate::support::rule("Never write \"moat\".", narrowing));
        with_reports(project.write("MEMORY.md", "- Never write \"moat\".\n"));
        project.memory(&["sweep"]).expect_status(0);
        assert_eq!(project.lessons().len(), 1, "{narrowing}");
    }
}

#[test]
#[cfg(unix)]
fn a_link_to_an_ignored_file_is_as_private_as_the_file() {
    let history = History::empty(&[]);
    history.edit("AGENTS.md", "- Never write \"synergy\".\n").edit(".gitignore", "private/\n").commit();
    history.write("private/taste.md", "- Be brief.\n").symlink("USER.md", "private/taste.md");
    history.write("private/deal.md", "Secret synergy.\n").symlink("deal.md", "private/deal.md");
    history.memory(&["--user", "add", "Secret taste"]).expect_status(0);
    history.run(&["waive", "--all", "deal.md", "--reason", "old"]).expect_stdout("Waived 1");
    history.git(&["add", "--all"]);
    assert!(!history.git(&["diff", "--cached"]).contains("Secret"));
}
