//! Reports past a limit, and shapes that would take many minutes if the work on them were quadratic.

use crate::support::{Project, ban, rule};

const NUMBERS: &str = "- Every figure needs a source.\n";

fn project(rules: &str, report: String) -> Project {
    let project = Project::with_rules(rules);
    project.write("reports/a.md", report);
    project
}

fn flagged(report: String) -> Vec<String> {
    project(NUMBERS, report).check(&[]).flagged()
}

#[test]
fn too_much_markup_is_refused_by_name_and_costs_no_other_report() {
    let ragged_table = format!("{}|\n{}|\n{}\n", "|a".repeat(500), "|-".repeat(500), "x\n".repeat(500));
    for report in ["[".repeat(2_000_001), ragged_table.repeat(9)] {
        let project = project(NUMBERS, report);
        project.write("reports/b.md", "Sales rose 5%.\n");
        let run = project.check(&[]);
        run.expect_status(2).expect_stderr("limit of 2 million lines and Markdown marks");
        assert_eq!(run.flagged(), ["5%"]);
        assert_eq!(run.list("notices")[0]["kind"], "unreadable");
        project.run(&["claims"]).expect_status(2).expect_stderr("limit of 2 million");
    }
}

#[test]
fn the_bytes_of_front_matter_are_not_counted_as_lines() {
    assert_eq!(flagged(format!("---\ncover: {}\n---\nUp 5%.\n", "A".repeat(2_000_001))), ["5%"]);
}

#[test]
fn a_limit_inside_the_parser_is_refused_by_name() {
    let project = project(NUMBERS, "Up[1-99] ".repeat(21_000));
    project.check(&[]).expect_status(2).expect_stderr("limit of 2 million citations");
}

#[test]
fn findings_past_the_limit_still_fail_the_run() {
    let rules = ban("字") + &rule("No tea.", "check = \"banned-phrases\"\nphrases = [\"tea\"]");
    let run = project(&rules, "字".repeat(200_010) + " tea tea").run(&["--format", "concise"]);
    run.expect_status(1);
    assert_eq!(run.stdout.lines().count(), 200_002);
    assert_eq!(run.stdout.matches("later findings are not listed").count(), 2);
}

#[test]
fn a_long_run_of_stops_is_judged_once() {
    assert_eq!(flagged(format!("Up 5% a{}a", ".)".repeat(100_000))), ["5%"]);
    assert_eq!(flagged(format!("Up 5%{} and more", ".[1]".repeat(30_000))), ["5%"]);
}

#[test]
fn a_long_note_is_searched_once() {
    assert_eq!(flagged(format!("Up 5%.\n\n注：{}", "计算机".repeat(50_000))), ["5%"]);
}

#[test]
fn a_long_line_of_markers_vouches_for_a_long_list() {
    let (list, markers) = ("- Up 5%.\n".repeat(3_000), "· [1] ".repeat(100_000));
    assert_eq!(flagged(format!("{list}\n{markers}\n\n## Sources\n\n[1] https://a.org/x\n")), [""; 0]);
}

#[test]
fn a_figure_that_both_reports_repeat_is_traced_once() {
    let rules = rule("Trace figures.", "check = \"traceable-numbers\"");
    let project = project(&rules, "Up 5%, ".repeat(20_000) + "and 6% ([a](../a.md)).");
    project.write("a.md", "Up 5%. ".repeat(20_000));
    assert_eq!(project.check(&[]).flagged(), ["6%"]);
}
