//! A waiver covers the text that it was written for, and no new fault with the same fingerprint.

use super::{FILE, REPORT, baselined, expect_clean, remarks, stored, waive_all};
use crate::history::History;
use crate::support::{Project, rule};

const RULES: &str = include_str!("../../../testdata/waivers-v2/AGENTS.md");
const MILLS: &str = include_str!("../../../testdata/waivers-v2/report.md");
/// What each version of the format makes of that report.
const VERSIONS: [&str; 2] = [
    include_str!("../../../testdata/waivers-v1/mills.toml"),
    include_str!("../../../testdata/waivers-v2/waivers.toml"),
];

fn committed(waivers: &str) -> History {
    let history = History::empty(&[]);
    history.edit("AGENTS.md", RULES).edit(REPORT, MILLS).edit(FILE, waivers).commit();
    history
}

fn failing_rules(project: &Project, report: &str) -> Vec<String> {
    project.write(REPORT, report).check(&[]).each("rule")
}

#[test]
fn waive_writes_version_2() {
    let project = Project::with_rules(RULES);
    waive_all(project.write(REPORT, MILLS));
    assert_eq!(stored(&project), VERSIONS[1].replace('\r', ""));
    assert!(stored(&baselined("Sales rose 12%.\n")).contains("version = 2"));
}

#[test]
fn ordinary_edits_stay_covered_in_every_version() {
    for waivers in VERSIONS {
        let history = committed(waivers);
        for report in [
            MILLS.to_owned(),
            MILLS.replace("He pays late.", "He pays late, and in flour."),
            MILLS.replace("| Ash |", "|   **Ash** |"),
            MILLS.replace("1 | Ash | $9M", "1 | Oak | $4M").replace("3 | Oak | $4M", "3 | Ash | $9M"),
            MILLS.replace("| 2 | Elm | $6M |", ""),
        ] {
            expect_clean(history.write(REPORT, report.replace("|\n\n|", "|\n|")), 2);
        }
    }
}

#[test]
fn numbers_with_other_owners_or_headers_are_new_in_every_version() {
    for waivers in VERSIONS {
        let history = committed(waivers);
        let swapped = MILLS.replace("Ash | $9M", "Ash | $6M").replace("Elm | $6M", "Elm | $9M");
        for report in [MILLS.replace("Sales", "Losses"), swapped] {
            assert_eq!(failing_rules(&history, &report), ["cite"], "{report}");
        }
        history.edit(REPORT, &MILLS.replace("| Elm |", "| Yew |")).commit();
        assert_eq!(history.check(&[]).flagged(), ["$6M"]);
        // Taking the waivers out and putting them back binds them to nothing newer.
        history.edit(FILE, "").commit();
        history.edit(FILE, waivers).commit();
        assert_eq!(history.check(&[]).flagged(), ["$6M"]);
        waive_all(&history);
        history.run(&["waive", "--prune"]).expect_stdout("Removed 1");
        expect_clean(&history, 2);
    }
}

#[test]
fn version_1_covers_an_edit_that_was_committed_after_it() {
    let history = History::empty(&[]);
    history.edit("AGENTS.md", RULES).edit(REPORT, &MILLS.replace("| Ash |", "| Yew |"));
    history.edit(FILE, VERSIONS[0]).commit();
    expect_clean(history.write(REPORT, MILLS), 2);
}

#[test]
fn a_report_that_outgrows_its_waiver_fails_in_every_version() {
    for waivers in VERSIONS {
        let project = Project::with_rules(RULES);
        project.write(FILE, waivers).write(REPORT, format!("{MILLS}\n{}", "More words here. ".repeat(9)));
        let run = project.check(&[]);
        assert_eq!(
            run.expect_status(1).expect_stdout("its waiver was written for a size").each("rule"),
            ["brief"]
        );
        assert!(remarks(&run)[0].starts_with("1 stale"));
        waive_all(&project).expect_stdout("Waived 1");
        project.check(&[]).expect_status(0);
    }
}

#[test]
fn another_report_under_the_same_name_is_not_covered() {
    let project =
        Project::with_rules(&rule("Risks.", "check = \"required-sections\"\nsections = [\"Risks\"]"));
    waive_all(project.write(REPORT, MILLS));
    expect_clean(project.write(REPORT, format!("{MILLS}\n{}", "More words here. ".repeat(90))), 1);
    project.write(REPORT, "# Mills\n\nFerries are slow. They run at dawn.\n");
    project.check(&[]).expect_status(1).expect_stdout("written for another text");
}

#[test]
fn a_fault_that_gets_worse_is_a_finding_again() {
    let text = "# Mills\n\nWe believe that Ash wins.\n\n## Outlook\n\nIt grinds rye for the baker.\n";
    for (check, worse) in [
        ("\"length\"\nmin = 100", "# Mills\n".to_owned()),
        ("\"forbidden-sections\"\nsections = [\"Outlook\"]", format!("{text}\n{}", "And more. ".repeat(9))),
        (
            "\"declared-scope\"\nscopes = [\"strict definition\", \"broad definition\"]",
            format!("{text}\nWe believe that Elm loses.\n"),
        ),
    ] {
        let project = Project::with_rules(&rule("Rule.", &format!("id = \"rule\"\ncheck = {check}")));
        waive_all(project.write(REPORT, text)).expect_stdout("Waived 1");
        expect_clean(project.write(REPORT, text.replace("rye", "dark rye")), 1);
        assert_eq!(failing_rules(&project, &worse), ["rule"], "{check}");
    }
}

#[test]
fn a_table_in_another_unit_is_new() {
    let table = "单位：万元\n\n| 工厂 | 营收 |\n|---|---|\n| 东厂 | 310 |\n";
    let project = Project::with_rules("- Every number needs a source.\n");
    waive_all(project.write(REPORT, table));
    for same in [table.replace("万元", "万元；未经审计"), format!("{table}\n## 成本（单位：亿元）\n")]
    {
        project.write(REPORT, same).check(&[]).expect_status(0);
    }
    assert_eq!(project.write(REPORT, table.replace("万元", "亿元")).check(&[]).flagged(), ["310"]);
}
