//! `sources add`, and pages that are kept as files.

use serde_json::json;

use super::project;
use super::server::{chinese_pdf_saying, pdf_saying};
use crate::support::Run;

fn citing(pages: &str) -> String {
    pages.chars().map(|page| format!("Sales were $41.7M ([page](https://mill.org/{page})).\n\n")).collect()
}

#[test]
fn the_layouts_of_research_pipelines_are_read_as_parts() {
    let (project, text) = (project(), "Sales were $41.7M.");
    let nested = json!([{"url": "https://mill.org/c", "crawled_content": text}]).to_string();
    let values = [
        json!({"sources": [{"url": "https://mill.org/a", "content": "Old.", "raw_content": text}]}),
        json!({"url_to_info": {"https://mill.org/b": {"title": "B", "snippets": ["Old.", text]}}}),
        json!({"tool": {"content": nested}}),
        json!({"context": format!("Source: https://mill.org/d\nTitle: D\nContent: {text}\n")}),
        json!({"url": "https://mill.org/e", "text": "![Sales were $41.7M](chart.png) [More](https://mill.org/$41.7M)"}),
    ];
    project
        .write("../run.jsonl", values.map(|value| format!("{value}\r\n")).concat())
        .write("reports/r.md", citing("abcde"));
    project.run(&["sources", "add", "../run.jsonl"]).expect_status(0).expect_stdout("Added 5 pages");
    assert_eq!(project.claimed("page"), ["found", "found", "found", "found", "missing"]);
    assert_eq!(project.claimed("extent"), ["part"; 5]);
    assert!(project.messages().contains("not in the part of https://mill.org/e that is stored"));
    project.write("AGENTS.md", "- Every number needs a source.\n").run(&[]).expect_status(0);
}

#[test]
fn bad_input_is_named_and_the_other_files_are_added() {
    let project = project();
    project
        .write("../a.json", r#"{"url": "https://mill.org/a", "text": "Old."}"#)
        .write("../b.html", "<p>Old.")
        .write("../c.json", "{}");
    let run = project.run(&["sources", "add", "../a.json", "../b.html", "../c.json", "../d.json"]);
    run.expect_status(2).expect_stdout("Added 1 page");
    run.expect_stderr("give its address with --url")
        .expect_stderr("no object in it has a `url`")
        .expect_stderr("no such file");
    project
        .run(&["sources", "add", "../b.html", "--url", "ftp://mill.org"])
        .expect_status(2)
        .expect_stderr("no http or https");
}

#[test]
fn an_agent_may_not_add_a_page() {
    let project = project();
    let add = ["sources", "add", "../page", "--url", "https://mill.org/a"];
    Run::of(project.write("../page", "Old.").evalcheck().env("AI_AGENT", "1").args(add))
        .expect_status(2)
        .expect_stderr("only a person");
    assert!(!project.path(".sources").exists());
}

#[test]
fn a_pdf_counts_whether_it_is_added_or_linked() {
    let (project, pdf) = (project(), pdf_saying("Sales were $41.7M."));
    let linked = "Sales were $41.7M ([filing](../filing.pdf)). Costs were $9.2M ([filing](../filing.pdf)).\n";
    project
        .add_page("https://mill.org/a", &pdf)
        .write("filing.pdf", &pdf)
        .write("reports/r.md", citing("a") + linked);
    assert_eq!(project.claimed("page"), ["found", "found", "missing"]);
    assert_eq!(project.claimed("origin"), ["added", "file", "file"]);
    project.git(&["add", "--all"]);
    assert_eq!(project.check(&["--staged"]).flagged(), ["$41.7M", "$9.2M"]);
}

#[test]
fn a_chinese_pdf_is_read_without_its_font() {
    let project = project();
    project
        .add_page("https://mill.org/a", chinese_pdf_saying("销售额为4170万美元。"))
        .write("reports/r.md", citing("a"));
    assert_eq!(project.claimed("page"), ["found"]);
}

#[test]
fn configured_files_with_an_address_are_pages_and_all_others_stay_reports() {
    let project = project();
    project
        .write(".evalcheck/config.toml", "sources = [\"reports/clips/**\"]\n")
        .write("reports/r.md", citing("a"));
    project.write(
        "reports/clips/a.md",
        "---\r\ntitle: A\r\nURL: \"https://www.mill.org/a/\"\r\n---\r\n\r\nSales were $41.7M.\r\n",
    );
    assert_eq!(project.check(&[]).expect_status(0).json()["summary"]["files"], 1);
    project
        .commit_all()
        .write("reports/clips/a.md", "---\nurl: https://mill.org/a\n---\n\nSales were $14.7M.\n");
    assert_eq!(project.check(&["--since", "HEAD"]).each("path"), ["reports/r.md"]);
    project.git(&["checkout", "--", "."]);
    project
        .write("reports/clips/moved.md", "Costs were $9M.\n")
        .run(&[])
        .expect_status(1)
        .expect_stdout("moved.md");
}

#[test]
fn sources_cannot_cover_the_reports() {
    let project = project();
    project.write("reports/r.md", "---\nurl: https://mill.org/a\n---\n\nCosts were $9M.\n");
    for glob in ["reports", "**/*.md", "reports/*.md"] {
        project.write(".evalcheck/config.toml", format!("sources = [\"{glob}\"]\n"));
        project.run(&[]).expect_status(2).expect_stderr("it covers the reports").expect_stdout("$9M");
    }
}

#[test]
fn text_between_two_rules_is_part_of_a_markdown_page() {
    let project = project();
    let page = "---\ntitle: Wool\nstaff: 731\n---\nA year at the mill.\n\n---\n## Results\nRevenue was $42 million.\n\n---\n";
    project.add_page("https://mill.org/year", page);
    project.write("reports/a.md", "Revenue was $42M ([year](https://mill.org/year)).\n\nIts staff is 731 people ([year](https://mill.org/year)).\n");
    assert_eq!(project.claimed("page"), ["found", "missing"]);
}

#[test]
fn adding_a_page_again_says_that_it_replaces_the_first() {
    let project = project();
    let add = |text: &str| {
        project.write("../page", text).run(&["sources", "add", "../page", "--url", "https://mill.org/a"])
    };
    assert!(!add("Sales were $41.7M.").expect_status(0).stdout.contains("Replaced"));
    add("Costs were $38.2M.")
        .expect_stdout("Replaced the text that was added earlier for https://mill.org/a");
}
