//! `sources save`, and what a clone knows from its passages.

use std::path::Path;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{PAGE_RULE, project};
use crate::support::{Project, Run, rule};

const PAGE: &str =
    "Sales were $41.7M.\n\nCosts were $38.2M.\n\nThe owner keeps 14 hives.\n\nDebt was $6.55M.\n";

fn citing(claim: &str) -> String {
    format!("{claim} ([page](https://mill.org/a)).\n")
}

fn save(project: &Project) -> &Project {
    project.run(&["sources", "save"]).expect_status(0);
    project.commit_all()
}

fn saved(project: &Project) -> String {
    project.git(&["grep", "--no-index", "-h", "", "--", ".sources/cited"])
}

#[test]
fn two_branches_that_cite_one_page_merge_and_pass() {
    let project = project();
    save(project.add_page("https://mill.org/a", PAGE).write("reports/a.md", citing("Sales were $41.7M")));
    project.git(&["switch", "--quiet", "--create", "other"]);
    save(project.write("reports/b.md", citing("Sales were $41.7M") + &citing("Costs were $38.2M")));
    project.git(&["switch", "--quiet", "main"]);
    // Another reading of the page, and the passage that the other branch needs is dropped here.
    project.add_page("https://mill.org/a", format!("Updated.\n\n{PAGE}"));
    save(
        project
            .write("reports/a.md", citing("Debt was $6.55M"))
            .write("reports/c.md", citing("Costs were $38.2M")),
    );
    project.git(&["merge", "--quiet", "--no-edit", "other"]);
    project.fresh_clone().run(&[]).expect_status(0);
}

#[test]
fn only_passages_in_use_stay_and_a_partial_save_leaves_the_rest() {
    let project = project();
    project.add_page("https://mill.org/a", PAGE).write("reports/a.md", citing("Sales were $41.7M"));
    save(project.write("reports/b.md", citing("Costs were $38.2M")));
    project.run(&["sources", "save"]).expect_stdout("nothing changed");
    let clone = project.fresh_clone();
    clone.run(&["sources", "save"]).expect_stdout("nothing changed");
    clone.git(&["mv", "reports/a.md", "reports/moved.md"]);
    save(&clone).run(&[]).expect_status(0);

    project.git(&["rm", "--quiet", "reports/b.md"]);
    project.write("reports/a.md", citing("Debt was $6.55M")).run(&["sources", "save", "reports/a.md"]);
    let has = |words: [&str; 4]| words.map(|word| saved(&project).contains(word));
    assert_eq!(has(["Sales", "Costs", "Debt", "hives"]), [false, true, true, false]);
    save(&project);
    assert_eq!(has(["Sales", "Costs", "Debt", "hives"]), [false, false, true, false]);
}

#[test]
fn a_linked_note_brings_its_own_passages() {
    let project = project();
    project.add_page("https://mill.org/a", PAGE).write("notes/mill.md", citing("Sales were $41.7M"));
    save(project.write("reports/r.md", "Sales were $41.7M ([note](../notes/mill.md)).\n"));
    project.fresh_clone().run(&[]).expect_status(0);
}

#[test]
fn removing_a_passage_fails_a_run_on_changes() {
    let project = project();
    save(project.add_page("https://mill.org/a", PAGE).write("reports/r.md", citing("Sales were $41.7M")));
    project.git(&["rm", "--quiet", "-r", ".sources/cited"]);
    project.run(&["--staged"]).expect_status(1).expect_stdout("$41.7M");
}

#[test]
fn a_change_at_the_end_of_a_chain_of_links_fails_a_run_on_changes() {
    let project = project();
    project
        .write("audit.csv", "item,value\nSales,$41.7M\n")
        .write("notes.md", "Sales were $41.7M ([audit](audit.csv)).\n");
    project
        .write("reports/a.md", "Sales were $41.7M ([b](b.md)).\n")
        .write("reports/b.md", "Sales were $41.7M ([n](/notes.md)).\n");
    project.commit_all().run(&[]).expect_status(0);
    project.write("audit.csv", "item,value\nSales,$14.7M\n").git(&["add", "--all"]);
    for run in [&["--staged"][..], &["--since", "HEAD"]] {
        assert_eq!(project.check(run).each("path"), ["reports/a.md", "reports/b.md"]);
    }
    // Deleting a cited file is news even to a report that misquoted it.
    project
        .write("reports/c.md", "Sales were $9.99M ([audit](/audit.csv)).\n")
        .commit_all()
        .git(&["rm", "audit.csv"]);
    assert_eq!(project.check(&["--staged"]).each("path"), ["reports/c.md"]);
}

#[test]
fn doctor_names_unsaved_passages_leaked_pages_and_damaged_records() {
    let project = project();
    project.add_page("https://mill.org/a", PAGE).write("reports/r.md", citing("Sales were $41.7M"));
    let said = || project.run(&["doctor", "--format", "json"]).stdout;
    assert!(said().contains("it lacks passages of reports/r.md"));
    save(&project);
    assert!(!said().contains("\"sources\""), "{}", said());
    project.git(&["add", "--force", ".sources/pages"]);
    project.write(&project.git(&["ls-files", ".sources/cited"]).replace(".toml", "0.toml"), "version = 2\n");
    assert!(said().contains("whole pages are in git") && said().contains("a newer evalcheck wrote it"));
    project.run(&["sources", "save"]);
    assert!(saved(&project).contains("version = 2"));
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_symlink() {
    let project = project();
    project.write("notes/keep.md", "Kept.").symlink(".sources/pages", "../notes").write("../page", PAGE);
    project
        .run(&["sources", "add", "../page", "--url", "https://mill.org/a"])
        .expect_status(2)
        .expect_stderr("symlink");
    assert_eq!(std::fs::read_dir(project.path("notes")).unwrap().count(), 1);
}

#[test]
fn version_1_of_both_halves_opens() {
    for half in ["pages", "cited"] {
        let (project, fixture) =
            (project(), Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/sources-v1"));
        for entry in
            walkdir::WalkDir::new(fixture.join(half)).into_iter().flatten().filter(|it| it.path().is_file())
        {
            let path = Path::new(".sources").join(entry.path().strip_prefix(&fixture).unwrap());
            project.write(path.to_str().unwrap(), std::fs::read(entry.path()).unwrap());
        }
        project.write("reports/r.md", std::fs::read(fixture.join("report.md")).unwrap());
        assert_eq!(project.claimed("page"), ["found", "found", "missing"], "{half}");
    }
}

/// Few subjects, years and values, so that near misses of every kind are common.
fn statement() -> impl Strategy<Value = String> {
    let of = |choices: &'static str| prop::sample::select(Vec::from_iter(choices.split('|')));
    let parts = (
        of("Tarn's|Brook's|The|青岚"),
        of("sales|debt|staff|收入"),
        of("were|rose by|fell by|were about|为"),
    );
    let figure = of("$12M|$12.4M|$47,000|$47M|12%|12.4%|47%|12|4700万美元|12-47%");
    (parts, figure, of("| in 2024| in 2025"))
        .prop_map(|((who, what, verb), figure, when)| format!("{who} {what} {verb} {figure}{when}"))
}

fn page() -> impl Strategy<Value = String> {
    const TABLES: [&str; 3] = [
        "(in thousands)\n\n| Mill | Sales 2024 | Debt 2025 |\n|---|---|---|\n| Tarn | $47,000 | $12,400 |\n| Brook | $12,000 | $47,000 |\n\n",
        "Staff\n\n47%\n\nof Tarn's staff\n\n",
        "The owner said that the old looms would run. They would run for years to come.\n\n",
    ];
    let block = prop_oneof![
        5 => (statement(), prop::sample::select(&[". ", ".\n\n", ", and ", "\n"][..])).prop_map(|(text, end)| text + end),
        1 => prop::sample::select(&TABLES[..]).prop_map(|table| format!("\n\n{table}")),
    ];
    prop::collection::vec(block, 1..14).prop_map(|blocks| blocks.concat())
}

#[test]
fn the_saved_passages_alone_give_the_same_verdicts() {
    const PAGES: usize = 12;
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(15), ..Config::default() });
    for rules in [
        PAGE_RULE,
        "check = \"sourced-numbers\"",
        &format!("{PAGE_RULE}\nmin-sources = 2\nwithin = \"section\""),
    ] {
        let project = project();
        let others = rule("Quotations.", "check = \"quotations\"")
            + &rule("Visits.", "check = \"cited-sources\"\nopened = true");
        project.write("AGENTS.md", rule("Numbers.", rules) + &others);
        for index in 1..PAGES {
            project.add_page(
                &format!("https://site{index}.org/a"),
                page().new_tree(&mut runner).unwrap().current(),
            );
        }
        let quotation = prop::sample::select(
            &[
                "He said “the old looms would run … for years to come”",
                "He said “the new looms would never run”",
            ][..],
        );
        let claim = (prop_oneof![9 => statement(), 1 => quotation.prop_map(String::from)], 0..PAGES)
            .prop_map(|(claim, page)| format!("{claim} ([page](https://site{page}.org/a)).\n\n"));
        for index in 0..30 {
            let claims = prop::collection::vec(&claim, 1..12).new_tree(&mut runner).unwrap().current();
            project.write(&format!("reports/{index}.md"), claims.concat());
        }
        let clone = save(&project).fresh_clone();
        let verdicts = |project: &Project| {
            let findings = project.check(&[]).findings();
            let spans = findings.iter().flat_map(|it| {
                it["spans"].as_array().unwrap().iter().map(move |span| format!("{} {span}", it["path"]))
            });
            (
                std::collections::BTreeSet::from_iter(spans),
                project.claimed("page"),
                project.claimed("verdict"),
            )
        };
        let whole = verdicts(&project);
        assert!(
            ["found", "missing"].iter().all(|state| whole.1.iter().any(|it| it == state)),
            "{:?}",
            whole.1
        );
        assert_eq!(verdicts(&clone), whole, "{rules}");
    }
}

#[test]
fn a_report_that_cannot_be_read_whole_keeps_its_passages() {
    let project = project();
    let claim = "The mill spun 4,210 bales last year, more than in any year since it opened ([year](https://mill.org/year)).\n";
    project.add_page("https://mill.org/year", "The mill spun 4,210 bales.");
    project.write("reports/a.md", claim).run(&["sources", "save"]).expect_status(0);
    project
        .commit_all()
        .write("reports/a.md", format!("# Wool\n\n```python\nspin()\n\n## Output\n\n{claim}"));
    project.run(&["sources", "save"]).expect_status(2);
    assert_eq!(project.git(&["status", "--porcelain", ".sources"]), "");
}

#[test]
fn a_check_names_a_damaged_record_that_its_verdict_did_not_need() {
    let project = project();
    project.add_page("https://mill.org/a", "Sales were $41.7M.");
    project.write("reports/r.md", "Sales were $41.7M ([page](https://mill.org/a)).\n");
    project.run(&["sources", "save"]).expect_status(0);
    let saved = project.git(&["ls-files", "--others", ".sources/cited"]);
    project.write(&saved, "<<<<<<< HEAD\n");
    let notices = project.check(&[]).expect_status(0).list("notices");
    assert!(notices.iter().any(|it| it["path"] == saved && it["level"] == "warning"), "{notices:?}");
}

#[test]
fn nothing_is_saved_of_a_report_that_git_ignores() {
    let project = project();
    project
        .add_page("https://mill.org/a", PAGE)
        .write("reports/open.md", "See [the note](private/debt.md).\n");
    project.write("reports/private/debt.md", citing("Debt was $6.55M")).run(&["sources", "save"]);
    project.write(".gitignore", "reports/private/\n").write("reports/a.md", citing("Sales were $41.7M"));
    save(&project).run(&["sources", "save", "reports/private/debt.md"]).expect_stdout("nothing changed");
    assert!(project.committed_text().contains("Sales") && !project.committed_text().contains("Debt"));
}

#[test]
fn a_commit_warns_of_passages_that_are_not_saved() {
    let project = Project::repository();
    project.write("AGENTS.md", "- Every number needs a source.\n").commit_all();
    project.add_page("https://mill.org/a", PAGE).write("reports/a.md", citing("Sales were $41.7M"));
    project.git(&["add", "--all"]);
    project.run(&["hook", "pre-commit"]).expect_status(0).expect_stderr("lacks passages of reports/a.md");
    project.run(&["sources", "save"]);
    follow_help(&project, project.run(&["hook", "pre-commit"]).expect_stderr("saved, but not staged"));
    project.write("reports/a.md", citing("Debt was $6.55M"));
    assert!(!project.run(&["hook", "pre-commit"]).stderr.contains(".sources/cited"));
}

#[test]
fn a_refuted_number_is_refused_whether_or_not_its_passage_is_staged() {
    let project = Project::repository();
    project.write("AGENTS.md", "- Every number needs a source.\n").commit_all();
    project.add_page("https://mill.org/a", PAGE).write("reports/a.md", citing("Sales were $417M"));
    project.git(&["add", "--all"]);
    project.run(&["hook", "pre-commit"]).expect_status(1).expect_stderr("$417M");
    project.run(&["sources", "save"]);
    project.run(&["hook", "pre-commit"]).expect_status(1).expect_stderr("$417M");
    project.git(&["add", "--all"]);
    project.run(&["hook", "pre-commit"]).expect_status(1).expect_stdout("$417M");
}

#[test]
fn a_clone_does_not_say_that_a_page_lacks_a_quotation_that_was_not_saved() {
    let project = project();
    project.write("AGENTS.md", rule("Numbers.", PAGE_RULE) + &rule("Quotations.", "check = \"quotations\""));
    let page = format!("{PAGE}\nHe said that the mill and all of its looms would stay in the valley.\n");
    project.add_page("https://mill.org/a", page).write("reports/a.md", citing("Sales were $41.7M"));
    let clone = save(&project).fresh_clone();
    let quoted = citing("He said “the mill and all of its looms would stay in the valley”");
    clone.write("reports/a.md", citing("Sales were $41.7M") + "\n" + &quoted);
    clone.check(&[]).expect_status(1).expect_stdout("not in the saved passages of");
}

#[test]
fn a_commit_refuses_the_passages_of_a_report_that_it_leaves_out() {
    let project = project();
    project.add_page("https://mill.org/a", PAGE).write("reports/a.md", citing("Sales were $41.7M"));
    save(&project).write("reports/draft.md", citing("Debt was $6.55M")).run(&["sources", "save"]);
    project.git(&["add", ".sources"]);
    let run = project.run(&["hook", "pre-commit"]);
    follow_help(&project, run.expect_status(1).expect_stderr("reports/draft.md, which is not in the commit"));
    project.run(&["hook", "pre-commit"]).expect_status(0);
    assert_eq!(project.git(&["diff", "--cached", "--name-only"]), "");
}

#[test]
fn a_commit_refuses_the_passages_of_a_page_that_only_unstaged_text_cites() {
    let project = project();
    save(project.write("reports/a.md", "A mill.\n"))
        .write("reports/a.md", "An old mill.\n")
        .git(&["add", "reports"]);
    project.add_page("https://mill.org/a", PAGE).write("reports/a.md", citing("Debt was $6.55M"));
    project.run(&["sources", "save"]).expect_status(0);
    project.git(&["add", ".sources"]);
    follow_help(
        &project,
        project.run(&["hook", "pre-commit"]).expect_status(1).expect_stderr("does not cite"),
    );
    project.run(&["hook", "pre-commit"]).expect_status(0);
}

#[test]
#[cfg(unix)]
fn a_note_behind_a_linked_folder_is_in_the_commit() {
    let project = project();
    project.add_page("https://mill.org/a", PAGE).write("notes/a.md", citing("Debt was $6.55M"));
    project.write("reports/r.md", "Debt was $6.55M ([note](n/a.md)).\n").symlink("reports/n", "../notes");
    project.run(&["sources", "save"]).expect_status(0);
    project.git(&["add", "--all"]);
    project.run(&["hook", "pre-commit"]).expect_status(0);
}

/// Runs the git command that a notice's help gives.
fn follow_help(project: &Project, run: &Run) {
    let words = Vec::from_iter(run.stderr.split_whitespace()).join(" ");
    let command = words.split('`').rfind(|part| part.starts_with("git ")).unwrap();
    crate::git_hooks::shell(project, command).expect_status(0);
}
