//! `evalcheck claims`.

mod moves;
mod since;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Project, Run, rule, strings};

const REPORT: &str = "\
# Tea

Sales reached $12M ([ledger](../data/ledger.csv), [filing](https://tea.org/filing)).

据IDC数据，门店增长了35%。

The margin is 18% (est.).

Churn fell to 4% [7].

| Shop | Cups |
|---|---|
| Harbour | 900 |

Source: https://cups.org/count
";

fn tea() -> Project {
    let project = Project::new();
    project.write("reports/tea.md", REPORT).write("data/ledger.csv", "a,b\n");
    project
}

fn claims(project: &Project, arguments: &[&str]) -> Run {
    project.run(&[&["claims", "--format", "json"], arguments].concat())
}

fn sources(claim: &Value) -> Vec<String> {
    strings(claim["sources"].as_array().unwrap(), "value")
}

#[test]
fn each_number_is_listed_with_what_it_rests_on_even_with_no_rules() {
    let run = claims(&tea(), &[]);
    let all = run.expect_status(0).list("claims");
    assert_eq!(run.json()["version"], 1);
    assert_eq!(strings(&all, "number"), ["$12M", "35%", "18%", "4%", "900"]);
    assert_eq!(strings(&all, "verdict"), ["linked", "named", "labelled", "unsourced", "linked"]);
    assert_eq!(sources(&all[0]), ["data/ledger.csv", "https://tea.org/filing"]);
    assert!(sources(&all[1])[0].contains("IDC"));
    assert_eq!((&all[1]["line"], &all[1]["column"], &all[1]["rule"]), (&json!(5), &json!(13), &Value::Null));
    assert_eq!(all[2]["reason"], "the label “est.”");
    assert!(all[3]["reason"].as_str().unwrap().contains("no entry"));
    assert_eq!((&all[4]["sentence"], &all[4]["header"]), (&json!("Harbour | 900"), &json!("Cups")));
    assert_eq!(sources(&all[4]), ["https://cups.org/count"]);
}

#[test]
fn verdicts_agree_with_check_under_the_reports_own_rule() {
    let mut seen = BTreeSet::new();
    for keys in ["", "require = \"link\"", "min-sources = 2", "ignore = [\"money\"]", "within = \"section\""]
    {
        let project = tea();
        project.write(
            "AGENTS.md",
            rule("Cite.", &format!("id = \"cite\"\ncheck = \"sourced-numbers\"\n{keys}")),
        );
        let run = claims(&project, &[]);
        let numbers = &run.expect_status(0).json()["summary"]["numbers"];
        assert_eq!(numbers, &project.check(&[]).json()["summary"]["numbers"], "{keys}");
        assert_eq!(run.list("claims")[0]["rule"], "cite");
        seen.insert(numbers.to_string());
    }
    assert_eq!(seen.len(), 5);
}

#[test]
fn text_is_safe_for_a_terminal() {
    let project = tea();
    project.write("reports/odd.md", "Costs \u{202e}rose \u{1b}[2J by 5%.\n");
    let run = project.run(&["claims"]);
    run.expect_status(0)
        .expect_stdout("reports/tea.md:3:15: linked $12M")
        .expect_stdout("source: https://cups.org/count");
    run.expect_stdout("6 numbers in 2 reports: 2 linked, 1 named, 1 labelled, 2 unsourced.");
    assert!(!run.stdout.contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn csv_suits_excel_and_holds_no_formula() {
    let project = Project::new();
    let starts = ["=", "+", "-", "@", "＝", "＋", "－", "＠"];
    let lines: String =
        starts.iter().map(|start| format!("{start}SUM(A1), \"利润\" rose 5%;=B2\n\n")).collect();
    project.write("=cmd.md", lines + "It scored 4/5.\n");
    let run = project.run(&["claims", "--format", "csv"]);
    let table = run.expect_status(0).stdout.strip_prefix('\u{feff}').unwrap();
    assert_eq!(table.matches('\n').count(), table.matches("\r\n").count());
    let rows: Vec<&str> = table.lines().skip(1).collect();
    assert_eq!(rows.len(), starts.len() + 1);
    assert_eq!(
        rows[0],
        r#"'=cmd.md,1,21,5%,unsourced,"'=SUM(A1), ""利润"" rose 5%;'=B2",,no source,,,unread,,,"#
    );
    assert!(rows[starts.len()].contains(",'4/5,"));
    for cell in rows.iter().flat_map(|row| row.split([',', ';'])).map(|cell| cell.trim_matches('"')) {
        assert!(!starts.iter().any(|start| cell.starts_with(start)), "{cell}");
    }
}

#[test]
fn a_sample_is_repeatable_spread_and_prefers_sources() {
    let project = Project::new();
    for (name, count) in [("a", 40), ("b", 2), ("c", 2)] {
        let line =
            |n| format!("Shop sales rose {n}% ([filing](https://tea.org/{n})).\n\nCosts rose {n}%.\n\n");
        project.write(&format!("{name}.md"), (1..=count).map(line).collect::<String>());
    }
    let draw = |arguments: &[&str]| claims(&project, arguments).list("claims");
    let sample = draw(&["--sample", "6"]);
    assert_eq!(strings(&sample, "path"), ["a.md", "a.md", "b.md", "b.md", "c.md", "c.md"]);
    assert_eq!(strings(&sample, "verdict"), ["linked"; 6]);
    assert_eq!(sample, draw(&["--sample", "6"]));
    assert_ne!(sample, draw(&["--sample", "6", "--seed", "1"]));
    assert_eq!(draw(&["--sample", "1000"]), draw(&[]));
    project.run(&["claims", "--sample", "6"]).expect_stdout("Drew 6 of 88 numbers in 3 reports");
}

#[test]
fn bad_input_is_named_and_the_rest_is_listed() {
    let project = tea();
    project.run(&["claims", "nowhere.md"]).expect_status(2).expect_stderr("no such file");
    project.run(&["claims", "--sample", "0"]).expect_status(2).expect_stderr("--sample");
    project.run(&["claims", "--seed", "1"]).expect_status(2).expect_stderr("--sample");
    project.write("reports/binary.md", b"\0\x01");
    assert_eq!(claims(&project, &[]).expect_status(2).expect_stderr("binary.md").list("claims").len(), 5);
    project.write("AGENTS.md", rule("Cite.", "check = \"sourced-numbers\"\nmin-sources = 0"));
    project.run(&["claims", "reports/tea.md"]).expect_status(2).expect_stderr("min-sources");
}

#[test]
fn derived_and_repeated_numbers_name_the_line_that_they_rest_on() {
    let project = Project::with_rules(&rule("Numbers.", "check = \"sourced-numbers\"\nrepeats = true"));
    let report = "Takings were $8.5M.\n\nWool took $6.1M and silk $2.4M (Okafor, 2021).\n\nTakings: $6.1M + $2.4M = $8.5M.\n";
    let all = claims(project.write("reports/r.md", report), &[]).list("claims");
    assert_eq!(strings(&all, "verdict"), ["repeated", "named", "named", "repeated", "repeated", "derived"]);
    assert_eq!((&all[0]["rests_on_line"], &all[1]["rests_on_line"]), (&json!(3), &Value::Null));
    let totals = "2 named, 0 labelled, 0 unsourced, 1 derived, 3 repeated.";
    project.run(&["claims"]).expect_stdout(totals).expect_stdout("such as “$6.1M” in line 3");
    project.run(&[]).expect_status(0).expect_stdout(totals);
}

#[test]
fn a_number_counts_once_if_any_rule_judges_it() {
    let project =
        Project::with_rules("- Each percentage needs a citation.\n- Every number needs a source.\n");
    project.write("a.md", "Sales were $4M.\n\nThe margin was 18%.\n");
    let (claims, ids) =
        (project.run(&["claims", "--format", "json"]).list("claims"), strings(&project.rules(), "id"));
    assert_eq!(strings(&claims, "number"), ["$4M", "18%"]);
    assert_eq!(strings(&claims, "rule"), [&*ids[1], &*ids[0]]);
    assert_eq!(project.check(&[]).json()["summary"]["numbers"]["unsourced"], 2);
}
