//! `rules --pin`, and the blocks that `rules` suggests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::fix::encodings;
use crate::support::Project;

const BAN: &str = "Never write \"synergy\".";
const BLOCK: &str = "```evalcheck\ncheck = \"banned-phrases\"\nphrases = [\"synergy\"]\n```\n";

fn behind(margin: &str) -> String {
    BLOCK.lines().map(|line| format!("{margin}{line}\n")).collect()
}

fn readings(project: &Project) -> Vec<Value> {
    let mut rules = project.rules();
    rules.iter_mut().for_each(|rule| rule["line"] = Value::Null);
    rules
}

/// The file after `--pin`, which must read the same and not change again.
fn pinned_bytes(rules: &[u8]) -> Vec<u8> {
    let project = Project::new();
    let before = readings(project.write("AGENTS.md", rules));
    let pin = || {
        project.run(&["rules", "--pin"]);
        std::fs::read(project.path("AGENTS.md")).unwrap()
    };
    let bytes = pin();
    assert_eq!(readings(&project), before);
    assert_eq!(pin(), bytes);
    bytes
}

fn pinned(rules: &str) -> String {
    String::from_utf8(pinned_bytes(rules.as_bytes())).unwrap()
}

#[test]
fn a_block_stays_in_its_item_or_quote() {
    for (marker, margin) in [("- ", "  "), ("10. ", "    "), ("> - [ ] ", ">   "), ("- Style\n  * ", "    ")]
    {
        assert_eq!(pinned(&format!("{marker}{BAN}\n")), format!("{marker}{BAN}\n{}", behind(margin)));
    }
    assert_eq!(pinned(&format!("> {BAN}\n")), format!("> {BAN}\n>\n{}", behind("> ")));
}

#[test]
fn a_block_follows_a_heading_a_table_or_an_argument() {
    assert_eq!(pinned(&format!("## {BAN}\nBe kind.\n")), format!("## {BAN}\n\n{BLOCK}\nBe kind.\n"));
    for rule in
        [&format!("{BAN}\n---\n"), "Banned phrases:\n\n- synergy\n", "| Banned phrase |\n|-|\n| synergy |\n"]
    {
        assert_eq!(pinned(rule), format!("{rule}\n{BLOCK}"));
    }
}

#[test]
fn a_lone_check_joins_the_block_that_adjusts_it() {
    let rule = |keys: &str| format!("- {BAN}\n  ```evalcheck\n{keys}  id = 'mine' # kept\n  ```\n");
    assert_eq!(pinned(&rule("")), rule("  check = \"banned-phrases\"\n  phrases = [\"synergy\"]\n"));
}

#[test]
fn several_readings_give_several_blocks() {
    let after =
        pinned(&format!("- Every figure needs a source. {BAN}\n  ```evalcheck\n  id = 'both'\n  ```\n"));
    assert_eq!(after.matches("check = ").count(), 2);
}

#[test]
fn keeps_encodings_and_line_ends() {
    for ending in ["\r\n", "\r"] {
        let rules = format!("# 我们的写作规则{ending}- {BAN}");
        let expected = format!("{rules}{}", format!("\n{}", behind("  ").trim_end()).replace('\n', ending));
        for (before, after) in encodings(&rules).iter().zip(encodings(&expected)) {
            assert_eq!(pinned_bytes(before), after);
        }
    }
}

#[test]
fn says_what_it_did_and_what_it_left() {
    let project = Project::with_rules(&format!("- Be kind.\n\n  {BAN}\n- Every figure needs a source.\n"));
    let run = project.run(&["rules", "--pin"]);
    run.expect_status(0).expect_stderr("pinned 1 rule, so the file now needs a signature");
    run.expect_stderr("this rule is not pinned");
    project.run(&["rules", "--pin", "--preset", "research"]).expect_status(2);
}

#[test]
fn a_suggested_block_can_be_pasted() {
    let rule = "- When the mood is gloomy, never write \"synergy\".\n";
    let project = Project::with_rules(rule);
    let listed = &project.rules()[0];
    assert_eq!(listed["checks"], serde_json::json!([]));
    assert_eq!(listed["suggestion"]["check"], "banned-phrases");
    let listing = project.run(&["rules"]).stdout;
    let block = &listing[listing.find("  ```").unwrap()..listing.rfind("```").unwrap() + 3];
    project.write("AGENTS.md", format!("{rule}{block}\n"));
    assert_eq!(project.rules()[0]["checks"][0]["phrases"], listed["suggestion"]["phrases"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn pinning_only_adds_lines_and_changes_no_reading(
        rules in "((- |  - |1\\. |> |## |)(Never write \"edge\"\\.|Every figure needs a source\\.|Banned phrases:|moat)\n\n?){1,8}",
    ) {
        let after = pinned(&rules);
        let mut lines = after.lines();
        prop_assert!(rules.lines().all(|line| lines.any(|kept| kept == line)));
    }
}
