//! The clauses of a rule that no check runs, and tables of rules.

use serde_json::json;

use crate::support::{Project, strings};

#[test]
fn the_clauses_that_no_check_stands_for_are_listed() {
    let cases: &[(&str, &[&str])] = &[
        ("- Every number needs a source, and the tone must stay calm.", &["the tone must stay calm"]),
        ("- Cite a source for every number and keep the tone calm.", &["keep the tone calm"]),
        ("- Explain each acronym. Never write \"moat\".", &["Explain each acronym"]),
        (
            "- Never write \"moat.\" If it is a bank, never write \"sales\".",
            &["If it is a bank, never write \"sales\""],
        ),
        ("- 不要用破折号，术语第一次出现要解释，语气要克制。", &["术语第一次出现要解释，语气要克制"]),
        ("- Every claim needs a source.", &["Every claim needs a source"]),
        ("Report sections:\n- Summary\n- Risks: name an owner for each", &["Risks: name an owner for each"]),
        ("- Add a \"Risks\" section with at least 3 owners.", &["at least 3 owners"]),
        ("- Each figure needs a source (not required in the abstract).", &["not required in the abstract"]),
        ("- Each figure needs a footnote.", &["Each figure needs a footnote"]),
        ("- Add a \"Risks\" section (optional in short notes).", &["optional in short notes"]),
        ("- Required sections: Thesis, Risks, Glossary (if needed).", &[]),
        ("- **Hype**: never write \"moat\", \"flywheel\" or \"edge\", because they say nothing.", &[]),
        ("- 别写“进账”，改用“收入”。", &[]),
        ("- No em dashes. Use commas instead.", &[]),
        ("- 所有数字必须有来源，没有来源的数字不得入稿。", &[]),
        ("- Never write \"moat\", and no em dashes.", &[]),
        ("Banned words:\n- moat\n- flywheel", &[]),
        ("- Be kind, and be brief.", &[]),
    ];
    for (rule_file, unread) in cases {
        assert_eq!(Project::with_rules(rule_file).rules()[0]["unread"], json!(unread), "{rule_file}");
    }
}

#[test]
fn an_unread_clause_is_shown_wherever_manual_rules_are() {
    let project = Project::with_rules("- No em dashes. Explain each acronym.\n- Never write \"moat\".\n");
    project.write("reports/r.md", "The mill is old.\n");
    assert_eq!(strings(&project.rules(), "status"), ["checked", "checked"]);
    project.run(&["rules"]).expect_stdout("unread: Explain each acronym").expect_stdout("(1 only in part)");
    project.run(&["check"]).expect_status(0).expect_stdout("1 manual rule");
    project.run(&["doctor"]).expect_stdout("Explain each acronym");
    let packet = project.run(&["review", "packet", "reports/r.md", "--format", "json"]).list("rules");
    assert_eq!(Vec::from_iter(packet.iter().map(|rule| &rule["unread"])), [&json!(["Explain each acronym"])]);
}

#[test]
fn pinning_leaves_a_clause_unread() {
    let project = Project::with_rules("- No em dashes. Explain each acronym.\n");
    project.run(&["rules", "--pin"]).expect_status(0);
    assert!(project.read("AGENTS.md").contains("check = \"dashes\""));
    assert_eq!(project.rules()[0]["unread"], json!(["Explain each acronym"]));
}

const TABLE: &str =
    "| Rule | Why |\n|-|-|\n| Be kind | Trust |\n| Never write \"moat\" | |\n| No em dashes | |\n";

#[test]
fn a_table_of_rules_is_a_rule_for_each_row() {
    let rules = Project::with_rules(TABLE).rules();
    assert_eq!(strings(&rules, "status"), ["manual", "checked", "checked"]);
    assert_eq!(Vec::from_iter(rules.iter().map(|rule| rule["line"].as_u64().unwrap())), [3, 4, 5]);
    assert_eq!(rules[0]["text"], "Be kind | Trust");
}

#[test]
fn a_pinned_table_is_one_rule_with_the_id_of_its_first_checked_row() {
    let project = Project::with_rules(TABLE);
    let id = project.rules()[1]["id"].clone();
    project.run(&["rules", "--pin"]).expect_status(0);
    let [rule] = &project.rules()[..] else { panic!("{}", project.read("AGENTS.md")) };
    assert_eq!((&rule["id"], &rule["unread"]), (&id, &json!(["Be kind | Trust"])));
    assert_eq!(strings(rule["checks"].as_array().unwrap(), "check"), ["banned-phrases", "dashes"]);
}
