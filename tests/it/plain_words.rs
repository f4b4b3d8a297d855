//! How rules in plain words are read.

mod unread;

use crate::support::{Project, strings};
use serde_json::{Value, json};
use walkdir::WalkDir;

fn checks(rule_file: &str) -> Vec<Value> {
    let rules = Project::with_rules(rule_file).rules();
    rules.iter().flat_map(|rule| rule["checks"].as_array().unwrap().clone()).collect()
}

/// A check as the table writes it.
fn describe(check: &Value) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut keys: Vec<_> = check.as_object().unwrap().iter().collect();
    keys.retain(|(key, _)| !["check", "severity", "hints"].contains(&key.as_str()));
    keys.sort_by_key(|(key, _)| *key);
    let mut text = plain(&check["check"]) + if check["severity"] == "warning" { "?" } else { "" };
    for (key, value) in keys {
        let list = value.as_array().map(|items| items.iter().map(plain).collect::<Vec<_>>().join(", "));
        text += &format!(" {key}={}", list.unwrap_or_else(|| plain(value)));
    }
    text
}

/// Each rule file gets a folder of its own, so that one run reads them all.
fn assert_read_as(cases: &[(String, &str)]) {
    let project = Project::new();
    for (index, (rule_file, _)) in cases.iter().enumerate() {
        project.write(&format!("{index}/AGENTS.md"), rule_file);
    }
    let mut read = vec![Vec::new(); cases.len()];
    for rule in project.rules() {
        let index: usize = rule["path"].as_str().unwrap().split('/').next().unwrap().parse().unwrap();
        read[index].extend(rule["checks"].as_array().unwrap().iter().map(describe));
    }
    let misread = Vec::from_iter(cases.iter().zip(read).filter_map(|((rule_file, wanted), read)| {
        let read = if read.is_empty() { "manual".to_owned() } else { read.join(" + ") };
        (read != *wanted).then(|| format!("{rule_file}\n  wanted {wanted}\n  read   {read}"))
    }));
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

#[test]
fn every_simple_wording_has_examples_and_reads_them_as_meant() {
    let files =
        WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/crates/lint/src/checks")).into_iter().flatten();
    let files = files.filter(|file| file.path().extension().is_some_and(|it| it == "txt"));
    let text = Vec::from_iter(files.map(|file| std::fs::read_to_string(file.path()).unwrap())).join("\n");
    let text = text.replace("\r\n", "\n");
    let wordings =
        Vec::from_iter(text.split("\n\n").filter(|it| it.contains("form: ") || it.contains("any-order: ")));
    assert!(wordings.len() > 20, "{}", wordings.len());
    wordings.iter().for_each(|wording| assert!(wording.contains("\nexample: "), "no example:\n{wording}"));
    let cases = Vec::from_iter(text.lines().filter_map(|line| {
        let (rule, wanted) = match line.split_once(": ")? {
            ("example", example) => example.split_once(" => ").unwrap(),
            ("not", rule) => (rule, "manual"),
            _ => return None,
        };
        Some((format!("- {rule}"), wanted))
    }));
    assert_read_as(&cases);
}

#[test]
fn every_phrasing_of_the_table_is_read_as_meant() {
    let rows = include_str!("plain_words.tsv").lines().filter(|row| !row.starts_with("//"));
    let cases = rows.map(|row| row.split_once('\t').unwrap());
    assert_read_as(&Vec::from_iter(cases.map(|(rule, wanted)| (rule.replace("\\n", "\n"), wanted))));
}

#[test]
fn a_figure_is_read_however_it_is_written() {
    let forms = ["2500", "2,500", "2.5k", "2.5 千", "0.25 万", "两千五", "二千五百", "`2500`"];
    let rules: String = forms.iter().map(|form| format!("- 全文不超过 {form} 字。\n")).collect();
    let read = checks(&format!("{rules}- Reports have at most two thousand five hundred words.\n"));
    assert_eq!(read.iter().map(describe).collect::<Vec<_>>(), ["length max=2500"; 9]);
}

#[test]
fn a_rule_keeps_its_id_when_it_also_bans_dashes() {
    let rules = Project::with_rules("- 不要用破折号，不要写“风口”。\n").rules();
    assert_eq!(rules[0]["checks"].as_array().unwrap().len(), 2);
    assert!(rules[0]["id"].as_str().unwrap().starts_with("banned-phrases"));
}

#[test]
fn a_replacement_is_a_hint_and_never_a_fix() {
    let check = &checks("- 别写“进账”，改用“收入”。\n")[0];
    assert_eq!(check["hints"], json!({"进账": "收入"}));
    assert_eq!(check.get("replace"), None);
}

#[test]
fn a_replacement_that_is_banned_too_is_no_hint() {
    let check = &checks("| Banned word | Instead |\n|-|-|\n| moat | edge |\n| edge | lead |\n")[0];
    assert_eq!(check["hints"], json!({"edge": "lead"}));
}

#[test]
fn an_outline_belongs_to_the_rule_that_points_at_it() {
    let project = Project::with_rules(
        "# Rules\n\n- Follow the preset structure.\n\n## Structure\n\n- Team\n- Market\n",
    );
    assert_eq!(strings(&project.rules(), "text"), ["Follow the preset structure."]);
}

#[test]
fn a_structure_that_is_missing_or_ambiguous_leaves_the_rule_incomplete() {
    for outlines in ["", "## Structure\n- Team\n- Market\n## Outline\n- Plot\n- Cast\n"] {
        let project = Project::with_rules(&format!("- Follow the preset structure.\n\n{outlines}"));
        assert_eq!(project.rules()[0]["status"], "incomplete");
    }
}

#[test]
fn deep_nesting_and_unclosed_marks_are_read_to_the_end() {
    let noise = [">".repeat(20_000), "- ".repeat(20_000), "never “（".repeat(20_000)].join(" x\n\n");
    let checks = checks(&format!("{noise}\n\n# Words\n\nNever write \"moat\".\n"));
    assert_eq!(checks.iter().map(describe).collect::<Vec<_>>(), ["banned-phrases phrases=moat"]);
}

#[test]
fn a_rule_appended_to_an_outline_leaves_the_outline_whole() {
    let project =
        Project::with_rules("- 报告按预设结构写。\n\n## 结构\n\n- 公司\n- 客户\n- 禁止使用“躺赢”。\n");
    let run = project.write("reports/r.md", "## 公司\n\n它躺赢了。\n").check(&[]);
    assert_eq!(run.each("check"), ["required-sections", "banned-phrases"]);
}

#[test]
fn a_title_with_a_slash_takes_one_heading_or_two() {
    let project = Project::with_rules("- Required sections, in order: Thesis, Pros/Cons.\n");
    for (headings, status) in [("Thesis,Pros/Cons", 0), ("Thesis,Pros,Cons", 0), ("Thesis", 1)] {
        let report =
            String::from_iter(headings.split(',').map(|title| format!("## {title}\n\nIt is old.\n\n")));
        project.write("a.md", report).check(&[]).expect_status(status);
    }
}

#[test]
fn a_no_break_space_is_a_space() {
    for rule in [
        "Each number needs at least two sources.",
        "Never write \"game changer\".",
        "A sentence may not exceed 30 words.",
    ] {
        let plain = checks(&format!("- {rule}\n"));
        assert!(!plain.is_empty(), "{rule}");
        assert_eq!(checks(&format!("- {}\n", rule.replace(' ', "\u{a0}"))), plain);
    }
}
