//! Checks that look at more than one report.

use crate::history::History;
use crate::support::{Project, rule};

const COPIED: &str = "check = \"copied-text\"";
const CHINESE: &str = "先在县城开出密集的小店压低配送成本，再用统一的中央厨房保证每一杯的口味一致，最后向加盟商出售原料而不是收取高额的加盟费用，店越多采购越便宜。";
const ENGLISH: &str = "opens dense clusters of small shops to cut the cost of delivery, keeps every cup the same through one central \
    kitchen, and earns its margin by selling ingredients to franchisees and never by charging them a fee for the name.";

fn project(reports: &[(&str, String)]) -> Project {
    let project = Project::with_rules(&rule("Copy nothing.", COPIED));
    for (name, text) in reports {
        project.write(&format!("reports/{name}.md"), text);
    }
    project
}

#[test]
fn each_report_of_a_pair_names_the_other() {
    for (one, other) in [
        (format!("甲茶{CHINESE}"), format!("乙茶{}", CHINESE.replace("县城", "乡镇"))),
        (format!("Alpha {ENGLISH}"), format!("Beta {}", ENGLISH.replace("central", "shared").to_uppercase())),
    ] {
        let run = project(&[("a", one), ("b", other), ("c", "Something else.".into())]).check(&[]);
        assert_eq!(run.each("path"), ["reports/a.md", "reports/b.md"]);
        assert!(
            run.each("message")[0].ends_with("reports/b.md")
                && run.each("message")[1].ends_with("reports/a.md")
        );
    }
}

#[test]
fn quotations_links_back_matter_and_templates_are_no_leak() {
    let original = ("a", format!("# 甲\n\n{CHINESE}"));
    for borrowed in [
        format!("> {CHINESE}"),
        format!("创始人说：“{CHINESE}”"),
        format!("{CHINESE}（[甲](a.md)）"),
        format!("# 乙\n\n正文。\n\n## 免责声明\n\n{CHINESE}"),
        CHINESE.chars().take(35).collect(),
    ] {
        project(&[original.clone(), ("b", borrowed)]).check(&[]).expect_status(0);
    }
    let roll = "获奖茶厂：青岚第一制茶厂、云岭高山有机茶园、北辰红茶合作社、远山古树普洱工坊、南溪茉莉花茶厂、东篱乌龙茶研制所、西窗白茶庄园";
    project(&["a", "b"].map(|name| (name, roll.to_owned()))).check(&[]).expect_status(0);
    project(&["a", "b", "c", "d"].map(|name| (name, CHINESE.to_owned()))).check(&[]).expect_status(0);
}

#[test]
fn a_run_on_some_reports_still_sees_the_others() {
    let history = History::empty(&[]);
    history.edit("AGENTS.md", &rule("Copy nothing.", COPIED)).edit("reports/old.md", CHINESE).commit();
    history.edit("reports/new.md", CHINESE).git(&["add", "--all"]);
    for arguments in [&["--staged"][..], &["--since", "HEAD"], &["reports/new.md"]] {
        assert_eq!(history.check(arguments).each("path"), ["reports/new.md"], "{arguments:?}");
    }
}

#[test]
fn conclusions_are_traced_with_no_rule_that_says_so() {
    let project = Project::with_rules("- Never write \"synergy\".\n");
    project
        .write(".evalcheck/config.toml", "sign-off = [\"reports/summary.md\"]\n")
        .write("reports/tea.md", "It has 240 shops.\n");
    for name in ["summary", "other"] {
        project.write(&format!("reports/{name}.md"), "It has 420 shops ([tea](tea.md)).\n");
    }
    assert_eq!(project.check(&[]).each("path"), ["reports/summary.md"]);
    project.write("AGENTS.md", rule("Trace.", "id = \"own\"\ncheck = \"traceable-numbers\""));
    assert_eq!(project.check(&[]).each("rule"), ["own", "own"]);
}
