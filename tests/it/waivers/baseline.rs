//! `baseline` in the configuration.

mod adopting;

use crate::git_hooks::shell;
use crate::history::{CONFIG, History};
use crate::support::{Project, Run, ban_with, rule};

use super::{TABLE, remarks};

const PATH: &str = "reports/旧 报告.md";
const OLD: &str = "# Tea\n\nThe shop opened beside the old ferry. We see synergy in the second site.\n\n\
    门店开在渡口旁边。收入达到3.2亿元。\n\nThe owner keeps her own books. Nobody else has read them.\n";

fn rules() -> String {
    ban_with("synergy", "") + &rule("Cite.", "check = \"sourced-numbers\"")
}

/// These files in a commit that is the baseline. The rules and the signers come after it.
fn adopted_under(rules: &str, files: &[(&str, &str)]) -> History {
    let history = History::empty(&[]);
    for (path, text) in files {
        history.write(path, text);
    }
    let commit = history.commit();
    history.write("AGENTS.md", rules).write(CONFIG, format!("baseline = \"{commit}\"\n"));
    history.list(&["owner"]).commit();
    history
}

fn adopted() -> History {
    adopted_under(&rules(), &[(PATH, OLD), ("reports/fine.md", "Fine.\n")])
}

#[track_caller]
fn expect_open(project: &Project, arguments: &[&str], flagged: &[&str]) -> Run {
    let run = project.check(arguments);
    assert_eq!(run.expect_status(i32::from(!flagged.is_empty())).flagged(), flagged, "{run:#?}");
    run
}

#[test]
fn an_edited_word_report_is_followed_through_a_rename() {
    use crate::input::word::{package, plain};
    let report = |last: &str| {
        let paragraphs = ["The shop opened beside the old ferry.", "Its sales were $4M in all.", last];
        package(&[("document", &paragraphs.map(plain).concat())], &[])
    };
    let history = History::empty(&[]);
    let commit =
        history.write("reports/a.docx", report("We agree.")).commit_all().git(&["rev-parse", "HEAD"]);
    history.write("AGENTS.md", rules()).write(CONFIG, format!("baseline = \"{}\"\n", commit.trim()));
    history.git(&["mv", "reports/a.docx", "reports/b.docx"]);
    expect_open(history.write("reports/b.docx", report("They agree.")), &[], &[]);
}

#[test]
fn a_page_with_other_markup_is_followed_through_a_rename() {
    let report =
        |tag: &str| format!("<{tag}>The shop opened beside the ferry.</p><{tag}>Its sales were $4M.</p>");
    let history = History::empty(&[]);
    let commit = history.write("reports/a.html", report("p")).commit_all().git(&["rev-parse", "HEAD"]);
    history.write("AGENTS.md", rules()).write(CONFIG, format!("baseline = \"{}\"\n", commit.trim()));
    history.git(&["mv", "reports/a.html", "reports/b.html"]);
    expect_open(history.write("reports/b.html", report("p class=lead")), &[], &[]);
}

#[test]
fn old_findings_are_accepted_counted_and_listed() {
    let history = adopted();
    let summary = expect_open(&history, &[], &[]).json()["summary"].clone();
    assert_eq!((&summary["waived"], &summary["baselined"]), (&2.into(), &2.into()));
    for format in ["human", "concise", "sarif", "github", "junit", "gitlab", "html"] {
        let run = history.run(&["--format", format]);
        assert!(
            (run.expect_status(0).stdout.clone() + &run.stderr).contains("2 waived by the baseline"),
            "{format}"
        );
    }
    history.run(&["--outputs-file", "../out", "--summary-file", "../summary"]).expect_status(0);
    assert!(history.read("../out").ends_with("waived=2\nbaselined=2\n"));
    assert!(history.read("../summary").contains("2 waived by the baseline"));
    history.write("reports/new.md", "Costs rose 12%.\n");
    expect_open(&history, &["--baselined"], &["synergy", "3.2亿元"]);
    Project::with_rules(&rules()).run(&["--baselined"]).expect_status(2).expect_stderr("needs a `baseline`");
}

#[test]
fn it_covers_the_same_sentence_under_any_wording_of_the_rule() {
    let history = adopted();
    history.write("AGENTS.md", "- Never write \"synergy\".\n- 每个数字都要有来源。\n");
    expect_open(&history, &[], &[]);
    let moved =
        OLD.replace("# Tea\n", "# Tea\n\nA new opening.\n").replace("see synergy", "see\n**synergy**");
    expect_open(history.write(PATH, moved.replace('\n', "\r\n")), &[], &[]);
    expect_open(history.write(PATH, OLD.replace("3.2", "32")), &[], &["32亿元"]);
    expect_open(history.write(PATH, OLD.replace("second", "third")), &[], &["synergy"]);
    expect_open(history.write(PATH, format!("{OLD}\n收入达到3.2亿元。\n")), &[], &["3.2亿元"]);
    history.write(PATH, OLD);
    let unsaved =
        history.run_with_stdin(&["-", "--stdin-path", PATH, "--format=json"], OLD.replace("3.2", "32"));
    assert_eq!(unsaved.flagged(), ["32亿元"]);
}

#[test]
fn an_edit_anywhere_in_a_long_sentence_or_to_its_link_is_new() {
    let long = format!(
        "We see synergy {}in the north.\n\nSales were [$5M](https://example.com/a).\n",
        "and so on ".repeat(60)
    );
    let history = adopted_under(&rules(), &[(PATH, &long)]);
    expect_open(&history, &[], &[]);
    expect_open(history.write(PATH, long.replace("north", "south")), &[], &["synergy"]);
    expect_open(history.write(PATH, long.replace("com/a", "com/b")), &[], &["$5M"]);
}

#[test]
fn a_table_keeps_its_old_numbers_and_a_waiver_beside_it_covers_no_copy() {
    let history = adopted_under(&rules(), &[("reports/t.md", TABLE), (PATH, OLD)]);
    expect_open(history.write("reports/t.md", format!("{TABLE}| Yew | 44% |\n")), &[], &["44%"]);
    history.check(&[]).expect_stdout("3 of these 4 were there at the baseline");
    history.run(&["waive", "--all", "--reason", "checked"]).expect_stdout("Waived 1 finding");
    history.run(&[]).expect_status(0).expect_stdout("3 waived, 2 of them by the baseline");
    expect_open(history.write("reports/t.md", TABLE.replace("Elm", "Fir")), &[], &["22%"]);

    let history = adopted();
    let config = history.read(CONFIG);
    history.write(CONFIG, "").run(&["waive", "--all", "--reason", "old"]).expect_status(0);
    assert!(remarks(&expect_open(history.write(CONFIG, config), &[], &[])).is_empty());
    expect_open(history.write(PATH, format!("{OLD}\n收入达到3.2亿元。\n")), &[], &["3.2亿元"]);
}

#[test]
fn a_fault_of_the_whole_returns_when_the_report_is_replaced_or_grows() {
    let rules = rule("Risks.", "check = \"required-sections\"\nsections = [\"Risks\"]")
        + &rule("Short.", "check = \"length\"\nmax = 20");
    let history = adopted_under(&rules, &[(PATH, OLD)]);
    expect_open(history.write(PATH, OLD.replace("ferry", "bridge")), &[], &[]);
    assert_eq!(
        history.write(PATH, format!("{OLD}\n{}\n", "More words. ".repeat(40))).check(&[]).each("check"),
        ["length"]
    );
    assert_eq!(
        history.write(PATH, "# Tea\n\nAnother text.\n").check(&[]).each("check"),
        ["required-sections"]
    );
}

#[test]
fn what_an_edit_elsewhere_breaks_is_new() {
    let cites = "Sales were $5M [1].\n\nWe see synergy.\n\n## References\n\n[1] https://sec.gov/filing\n";
    let links = "Costs were $7M ([books](../data/books.csv)).\n\nWe see synergy.\n";
    let files = [("reports/cites.md", cites), ("reports/links.md", links), ("data/books.csv", "costs,$7M\n")];
    let history = adopted_under(&rules(), &files);
    expect_open(&history, &[], &[]);
    expect_open(
        history.write("reports/cites.md", cites.replace("[1] https://sec.gov/filing\n", "")),
        &[],
        &["$5M"],
    );
    history.write("reports/cites.md", cites).git(&["rm", "-q", "data/books.csv"]);
    for arguments in [&[][..], &["--staged"], &["--since", "HEAD"]] {
        expect_open(&history, arguments, &["$7M"]);
    }
    history.git(&["reset", "-q", "--hard"]);
    std::fs::create_dir(history.path("reports/deep")).unwrap();
    history.git(&["mv", "reports/links.md", "reports/deep/links.md"]);
    expect_open(&history, &[], &["$7M"]);
}

#[test]
fn a_page_that_refutes_an_old_number_is_news() {
    let report = "Sales were $5M ([filing](https://sec.gov/filing)).\n\nWe see synergy.\n";
    let history = adopted_under(&rules(), &[(PATH, report)]);
    history.write("../page.txt", "The filing says that sales were $9M in the year. ".repeat(40));
    history.run(&["sources", "add", "../page.txt", "--url", "https://sec.gov/filing"]).expect_status(0);
    assert_eq!(history.check(&[]).flagged(), ["$5M"]);
}

#[test]
fn a_rename_is_followed_and_a_copy_is_not() {
    let history = adopted();
    expect_open(history.write("reports/copy.md", OLD), &["reports/copy.md"], &["synergy", "3.2亿元"]);
    std::fs::remove_file(history.path(PATH)).unwrap();
    expect_open(&history, &[], &[]);
    history.write("reports/copy.md", OLD.replace("Nobody else", "No one") + "\nCosts rose 12%.\n");
    expect_open(&history, &["reports/copy.md"], &["12%"]);
    history.write("reports/copy.md", OLD).git(&["add", "--all"]);
    expect_open(&history, &["--staged", "--approved"], &[]);
    history.commit();

    // Whichever of the two is taken for the heir, the other fails.
    for second in ["reports/a.md", "reports/z.md", PATH] {
        history.write(second, OLD).git(&["add", "--all"]);
        for arguments in [&[][..], &["--staged"], &["--since", "HEAD"]] {
            expect_open(&history, arguments, &["synergy", "3.2亿元"]);
        }
        history.git(&["reset", "-q", "--hard"]);
    }
    expect_open(history.write(PATH, "A new report in its place.\n"), &[], &[]);
    let run = expect_open(history.write(PATH, "Quite new. 收入达到3.2亿元。\n"), &[], &["3.2亿元"]);
    assert_eq!(run.each("path"), [PATH]);
}

#[test]
fn a_move_covers_no_text_that_was_under_no_such_rule() {
    let nested = ban_with("ferry", "");
    let files = [
        ("reports/draft.md", OLD),
        ("notes/n.md", "Costs rose 12%.\n"),
        ("reports/final/AGENTS.md", &nested),
        ("reports/final/f.md", "A ferry.\n"),
    ];
    let history = adopted_under(&rules(), &files);
    history.git(&["mv", "reports/final", "reports/done"]);
    expect_open(&history, &[], &[]);
    history.git(&["mv", "reports/draft.md", "notes/n.md", "reports/done"]);
    expect_open(&history, &[], &["ferry", "12%"]);
}

#[test]
fn an_old_copy_between_reports_is_accepted_and_a_new_one_is_not() {
    let passage = "The mill buys its wheat from nine farms along the river, grinds it on stones that were cut before the war, and sells the flour to bakers who pay late but never argue about the price of a sack in winter.\n";
    let own = |name: &str| format!("# {name}\n\n{passage}");
    let others = Vec::from_iter((0..6).map(|n| format!("reports/other-{n}.md")));
    let (a, b) = (own("Ash"), own("Elm"));
    let files = [("reports/a.md", &*a), ("reports/b.md", &b)]
        .into_iter()
        .chain(others.iter().map(|it| (&**it, "Fine.\n")));
    let history = adopted_under(&rule("Own words.", "check = \"copied-text\""), &Vec::from_iter(files));
    assert_eq!(expect_open(&history, &[], &[]).json()["summary"]["baselined"], 2);
    history.git(&["mv", "reports/b.md", "reports/c.md"]);
    expect_open(&history, &[], &[]);
    assert!(
        history.write("reports/d.md", own("Oak")).check(&[]).each("path").contains(&"reports/d.md".into())
    );
}

#[test]
fn only_a_signature_moves_it() {
    let history = adopted();
    let (config, first) = (history.read(CONFIG), history.git(&["rev-parse", "HEAD~"]));
    let later = history.edit("reports/new.md", "Costs rose 12%.\n").commit();
    for name in ["main", "HEAD", "HEAD~0", "v1.0"] {
        let run = history.write(CONFIG, format!("baseline = \"{name}\"\n")).run(&[]);
        run.expect_status(2).expect_stderr("can be moved without a signature");
    }
    history.git(&["branch", &first[..8], &later]);
    history.git(&["replace", "--force", &first, &later]);
    expect_open(
        history.write(CONFIG, format!("baseline = \"{}\"\n", first[..8].to_uppercase())),
        &[],
        &["12%"],
    );
    history.git(&["replace", "--delete", &first]);

    history.edit(CONFIG, &config.replace(&first, &later)).commit();
    expect_open(&history, &["--approved"], &["12%"]);
    history.gate(&[]).expect_status(1);
    history.approve("owner", &[]).expect_status(0);
    history.commit();
    expect_open(&history, &["--approved"], &[]);
    history.write(CONFIG, "").git(&["add", "--all"]);
    expect_open(&history, &["--staged"], &["12%", "synergy", "3.2亿元"]);
}

#[test]
fn a_baseline_that_the_clone_lacks_gives_no_verdict_and_names_the_cure() {
    let history = adopted();
    shell(&history, "git clone -q --depth=1 \"file://$PWD\" ../shallow").expect_status(0);
    for command in ["check", "doctor"] {
        let run = history.run_in("../shallow", &[command]);
        assert!(
            (run.expect_status(2).stdout.clone() + &run.stderr).contains("git fetch --unshallow"),
            "{run:#?}"
        );
    }
    shell(&history, "git -C ../shallow fetch -q --unshallow").expect_status(0);
    history.run_in("../shallow", &[]).expect_status(0);
    shell(&history, "rm -rf ../shallow/.git").expect_status(0);
    history.run_in("../shallow", &[]).expect_status(2).expect_stderr("outside a git repository");

    let dropped = history.branch("work", "main").edit("reports/new.md", "Costs rose 12%.\n").commit();
    history.edit(CONFIG, &format!("baseline = \"{dropped}\"\n")).commit();
    history.switch("main").squash("work").commit();
    assert!(history.run(&["doctor", "--format=json"]).stdout.contains("is not in the history of HEAD"));
    shell(&history, "git clone -q --single-branch \"file://$PWD\" ../fresh").expect_status(0);
    history.run_in("../fresh", &[]).expect_status(2).expect_stderr("squash");
    history.run_in("../fresh", &["init", "--adopt"]).expect_status(0);
    history.run_in("../fresh", &[]).expect_status(0).expect_stdout("3 waived by the baseline");
}

#[test]
fn an_agent_is_sent_back_for_its_own_text_only() {
    let history = adopted();
    let stop = || {
        history
            .run_with_stdin(&["hook", "claude"], r#"{"session_id": "s", "hook_event_name": "Stop"}"#)
            .stdout
    };
    history.run_with_stdin(&["hook", "claude"], r#"{"session_id": "s", "hook_event_name": "SessionStart"}"#);
    history.git(&["mv", PATH, "reports/moved.md"]);
    assert!(!stop().contains("block"));
    history.write("reports/moved.md", format!("{OLD}\nCosts rose 12%.\n"));
    let answer = stop();
    assert!(answer.contains("block") && answer.contains("12%") && !answer.contains("synergy"), "{answer}");
}

#[test]
fn fixing_leaves_accepted_text_alone() {
    let history = adopted_under(&ban_with("synergy", "replace = { synergy = \"savings\" }"), &[(PATH, OLD)]);
    history.write(PATH, format!("{OLD}\nMore synergy.\n")).run(&["--fix"]).expect_status(0);
    assert_eq!(history.read(PATH), format!("{OLD}\nMore savings.\n"));
}
