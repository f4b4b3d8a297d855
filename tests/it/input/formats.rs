//! Which HTML and Word files are reports, and that every way in reads them.

use super::word::{link, package, paragraph, plain, run};
use crate::agents::host::Agent;
use crate::history::History;
use crate::support::{Project, Run, rule, strings};

pub const NUMBERS: &str = "- Every number needs a source.\n";

pub fn check(rules: &str, name: &str, content: impl AsRef<[u8]>) -> Run {
    Project::with_rules(rules).write(&format!("reports/{name}"), content).check(&[])
}

/// One sentence in the format that `path` names, with a link after it if it has a `source`.
fn report(path: &str, sentence: &str, source: Option<&str>) -> Vec<u8> {
    match (path.ends_with(".docx"), source) {
        (true, None) => package(&[("document", &plain(sentence))], &[]),
        (true, Some(to)) => {
            package(&[("document", &paragraph("", &(run("", sentence) + &link("", " (audit)"))))], &[to])
        }
        (false, None) => format!("<p>{sentence}</p>").into(),
        (false, Some(to)) => format!("<p>{sentence} (<a href='{to}'>audit</a>)</p>").into(),
    }
}

fn write<'p>(project: &'p Project, path: &str, sentence: &str) -> &'p Project {
    project.write(path, report(path, sentence, None))
}

fn repository(rules: &str) -> Project {
    let project = Project::repository();
    project.write("AGENTS.md", rules);
    project
}

#[test]
fn a_named_file_in_an_unread_format_has_no_verdict() {
    for name in ["a.rtf", "a.PDF"] {
        let project = Project::with_rules(NUMBERS);
        project
            .write(name, "{\\rtf1 Wool.}")
            .check(&[name])
            .expect_status(2)
            .expect_stdout("only Markdown, HTML");
    }
}

fn commit(project: &Project) {
    project.git(&["add", "-A"]);
    project.git(&["commit", "-qm", "Write"]);
}

#[test]
fn they_are_reports_in_a_folder_of_reports_unless_they_are_exports_or_sources() {
    let project = Project::with_rules(NUMBERS);
    let paths = [
        "reports/a.html",
        "reports/b.docx",
        "reports/c.HTM",
        "reports/twin.html",
        "reports/twin.docx",
        "reports/draft.html",
        "reports/~$b.docx",
        "reports/pages/filing.html",
        "site/index.html",
    ];
    for path in paths {
        write(&project, path, "Up 5%.");
    }
    project.write("reports/twin.md", "Fine.\n").write("reports/draft.md", "Fine.\n");
    project.write(".evalcheck/config.toml", "sources = ['reports/pages/**']\nexclude = ['reports/draft.md']");
    let run = project.check(&[]);
    assert_eq!(run.each("path"), ["reports/a.html", "reports/b.docx", "reports/c.HTM", "reports/draft.html"]);
    run.expect_stdout("2 with a Markdown report of the same name");
    assert_eq!(project.check(&["."]).each("path").len(), 4);
    assert_eq!(
        project.check(&["site", "reports/twin.docx"]).each("path"),
        ["reports/twin.docx", "site/index.html"]
    );
}

#[test]
fn the_page_of_findings_and_a_page_from_a_browser_are_no_reports() {
    let project = Project::with_rules(NUMBERS);
    write(&project, "reports/a.html", "Up 5%.")
        .write("reports/all.html", "")
        .check(&[])
        .expect_stdout("it is empty");
    project.write("reports/all.html", &project.run(&["check", "--format", "html"]).stdout);
    project.write("reports/b.html", "<!-- saved from url=(0025)https://fleeceboard.org/a -->\n<p>Up 6%.");
    let run = project.check(&[]);
    assert_eq!(run.flagged(), ["5%"]);
    run.expect_stdout("a browser saved it").expect_stdout("reports/all.html");
    assert_eq!(
        project.write(".evalcheck/config.toml", "expect = ['reports/b.html']").check(&[]).flagged(),
        ["5%", "6%"]
    );
}

#[test]
fn the_index_a_range_of_commits_the_hook_and_claims_read_them() {
    for path in ["reports/r.html", "reports/r.docx"] {
        let project = repository(NUMBERS);
        commit(write(write(&project, path, "Fine."), &path.replace("/r.", "/old."), "Up 1%."));
        write(&project, path, "Up 2%.").git(&["add", "-A"]);
        write(&project, path, "Up 3%.");
        assert_eq!(project.check(&["--staged"]).flagged(), ["2%"]);
        assert_eq!(project.check(&["--since", "HEAD"]).flagged(), ["3%"]);
        assert_eq!(project.check(&["--only-reports", path]).flagged(), ["3%"]);
        let claims = project.run(&["claims", "--since", "HEAD", "--format", "json"]).list("claims");
        assert_eq!(strings(&claims, "sentence"), ["Up 3%."]);
    }
}

#[test]
fn removing_the_markdown_makes_its_export_due() {
    let project = repository(NUMBERS);
    commit(
        write(&project, "reports/r.html", "Up 1%.")
            .write("reports/r.md", "Fine.\n")
            .write("reports/b.md", "Fine.\n"),
    );
    project.git(&["rm", "-q", "reports/r.md"]);
    assert_eq!(project.check(&["--staged"]).flagged(), ["1%"]);
}

#[test]
fn a_waiver_holds_while_its_sentence_does() {
    for path in ["reports/r.html", "reports/r.docx"] {
        let project = repository(NUMBERS);
        let fingerprint = write(&project, path, "Up 5%.").check(&[]).each("fingerprint").remove(0);
        project.run(&["waive", &fingerprint, "--reason", "Our own count"]).expect_status(0);
        commit(&project);
        write(&project, path, "Spring was wet. Up 5%.").check(&[]).expect_status(0);
        assert_eq!(write(&project, path, "Down 5%.").check(&[]).flagged(), ["5%"]);
    }
}

#[test]
fn a_change_to_a_linked_report_is_held_against_the_report_that_cites_it() {
    for (citing, cited) in [("a.html", "b.docx"), ("a.docx", "b.html")] {
        let project = repository(&rule("Trace it.", "check = 'traceable-numbers'"));
        let put =
            |name: &str, text, source| project.write(&format!("reports/{name}"), report(name, text, source));
        put(citing, "Output rose 12%", Some(cited));
        commit(put(cited, "Output rose 12%", Some("https://fleeceboard.org/a")));
        project.check(&[]).expect_status(0);
        let run =
            put(cited, "Output rose 21%", Some("https://fleeceboard.org/a")).check(&["--since", "HEAD"]);
        assert_eq!(run.each("path"), [format!("reports/{citing}")]);
    }
}

#[test]
fn a_word_file_that_is_no_report_is_a_page() {
    let project = Project::with_rules(NUMBERS);
    write(&project, "filings/audit.docx", "Output rose 12% in the year.");
    project.write("reports/r.md", "Output rose 12% ([audit](../filings/audit.docx)).\n");
    assert_eq!(strings(&project.run(&["claims", "--format", "json"]).list("claims"), "page"), ["found"]);
}

#[test]
fn their_numbers_are_held_against_the_cited_page_and_its_passage_is_saved() {
    for path in ["reports/r.html", "reports/r.docx"] {
        let (project, address) = (repository(NUMBERS), "https://fleeceboard.org/a");
        project.write(path, report(path, "Output rose 12%", Some(address)));
        project.add_page(address, "<p>Output rose 12% in the year.");
        project.run(&["sources", "save"]).expect_status(0);
        project.git(&["add", "-A"]);
        assert!(
            project.git(&["diff", "--cached", "--", ".sources"]).contains("Output rose 12% in the year.")
        );
    }
}

#[test]
fn an_agent_may_not_stop_on_one_that_fails() {
    for path in ["reports/r.html", "reports/r.docx"] {
        let history = History::guarded();
        let agent = Agent::new(&history, "claude");
        agent.start();
        write(&history, path, "All synergy.");
        agent.stop().expect_refusal(&format!("{path}:1:")).expect_refusal("“synergy”");
    }
}

#[test]
fn a_page_does_not_hold_what_it_has_struck_out() {
    let project = Project::with_rules(NUMBERS);
    project.write(
        "filings/price.html",
        "<p>A fleece costs <del>$90</del><ins>$70</ins> at R&amp;D Wool.<a href='",
    );
    project.write("reports/r.md", "A fleece costs $70, not $90 ([list](../filings/price.html)).\n");
    let claims = project.run(&["claims", "--format", "json"]).list("claims");
    assert_eq!(strings(&claims, "page"), ["found", "missing"]);
    assert_eq!(claims[0]["passage"], "A fleece costs $70 at R&D Wool.");
}

#[test]
fn a_quarto_file_among_the_reports_is_checked_or_named() {
    let project = Project::with_rules("- Never write \"moat\".\n");
    project.write("reports/a.md", "Wool.\n").write("reports/b.qmd", "A moat.\n");
    project.run(&[]).expect_status(0).expect_stderr("reports/b.qmd: it is not checked");
    project.write(".evalcheck/config.toml", "reports = ['reports/*.qmd']\n").run(&[]).expect_status(1);
}
