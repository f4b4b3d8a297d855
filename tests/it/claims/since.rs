//! `evalcheck claims --since`.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use super::{claims, sources};
use crate::history::History;
use crate::support::Project;

const SINCE: [&str; 2] = ["--since", "HEAD"];

/// `change: old > new` for each touched number.
pub fn touched(project: &Project, paths: &[&str]) -> Vec<String> {
    let run = claims(project, &[&SINCE, paths].concat());
    let line = |claim: &Value| {
        let [change, old, new] = [&claim["change"], &claim["before"]["number"], &claim["number"]]
            .map(|it| it.as_str().unwrap_or("-"));
        if old == new { format!("{change}: {new}") } else { format!("{change}: {old} > {new}") }
    };
    run.expect_status(0).list("claims").iter().chain(&run.list("reworded")).map(line).collect()
}

fn committed(files: &[(&str, &str)]) -> History {
    let history = History::empty(&[]);
    files.iter().fold(&history, |history, (path, text)| history.edit(path, text)).commit();
    history
}

/// The old text, the new text, and what is listed. `@a` stands for a link to the page `a`.
const EDITS: &[(&str, &str, &[&str])] = &[
    ("营收 3.2 亿元@a，增长 12%。", "营收 32 亿元@a，增长 12%。", &["changed: 3.2 亿元 > 32 亿元"]),
    ("营收 3.2 亿元@a。", "营收 3.2 亿美元@a。", &["changed: 3.2 亿元 > 3.2 亿美元"]),
    ("Sales were $4M @a.", "Sales were $4B @a.", &["changed: $4M > $4B"]),
    ("The margin was 5% @a.", "The margin was -5% @a.", &["changed: 5%"]),
    ("Sales rose by 5% @a.", "Sales fell by 5% @a.", &["changed: 5%"]),
    ("销量同比增长 5%@a。", "销量同比下降 5%@a。", &["changed: 5%"]),
    ("公司去年盈利 5 亿元@a。", "公司去年亏损 5 亿元@a。", &["changed: 5 亿元"]),
    ("The plan costs $5 per month @a.", "The plan costs $5 per year @a.", &["changed: $5"]),
    ("Sales were $4M in 2023 @a.", "Sales were $4M in 2024 @a.", &["changed: $4M"]),
    ("Sales in Peru were $4M @a.", "Sales in Chile were $4M @a.", &["changed: $4M"]),
    ("Sales were over $40M @a.", "Sales were under $40M @a.", &["changed: $40M"]),
    ("Sales were $4M.", "Sales were $4.4M last year @a.", &["changed: $4M > $4.4M"]),
    ("Tea took 5% and rice 3% @a.", "Tea took 3% and rice 5% @a.", &["changed: 5% > 3%", "changed: 3% > 5%"]),
    (
        "A 10 GB plan costs $5. A 20 GB plan costs $9.",
        "A 10 GB plan costs $9. A 20 GB plan costs $5.",
        &["changed: $5 > $9", "changed: $9 > $5"],
    ),
    (
        "## Peru\n\nMargin was 12% @a.\n\n## Chile\n\nMargin was 31% @a.",
        "## Peru\n\nMargin was 31% @a.\n\n## Chile\n\nMargin was 12% @a.",
        &["changed: 12% > 31%", "changed: 31% > 12%"],
    ),
    ("Sales were $4M @a.", "Sales were $4M @b.", &["resourced: $4M"]),
    ("Sales were $4M @a.", "Sales were $4M.", &["resourced: $4M"]),
    ("Sales were $4M.", "According to Gartner, sales were $4M.", &["resourced: $4M"]),
    ("据IDC数据，门店增长了35%。", "据艾瑞咨询数据，门店增长了35%。", &["resourced: 35%"]),
    ("Sales were $4M (est.).", "Sales were $4M @a.", &["resourced: $4M"]),
    ("Sales were $4M @a.", "Sales were about $4M (my estimate).", &["relabelled: $4M"]),
    ("毛利率为 18%。", "毛利率约为 18%（估算）。", &["relabelled: 18%"]),
    (
        "Sales were $4M. Costs were $3M.",
        "Sales were $4M. Staff numbered 70 people.",
        &["added: - > 70 people", "removed: $3M"],
    ),
    ("华东收入为 3 亿元。", "员工总数为 500 人。", &["added: - > 500 人", "removed: 3 亿元"]),
    ("Sales were $4M.", "Sales were high. <!-- $4M -->", &["removed: $4M"]),
    ("Sales were $4M @a.", "Sales were $4M @a.\n\nSales were $4M @a.", &["added: - > $4M"]),
    ("Sales reached $4M @a.", "In the end, sales came to $4M @a.", &["reworded: $4M"]),
    ("营收 3.2 亿元，有 1,200 人@a。", "营收**3.2亿元**，有 1200 人@a。其余不变。", &[]),
    (
        "A had $1M [1]. B had $2M [2]. C had $3M [1].\n\n## References\n\n[1] https://tea.org/a\n\n[2] https://tea.org/b",
        "A had $1M [1]. B had $2M [2]. C had $3M [1].\n\n## References\n\n[1] https://tea.org/c\n\n[2] https://tea.org/b",
        &["resourced: $1M", "resourced: $3M"],
    ),
    (
        "| Shop | Cups |\n|-|-|\n| Quay | 900 |\n| Mill | 700 |",
        "| Shop | Cups |\n|-|-|\n| Quay | 700 |\n| Mill | 900 |",
        &["changed: 900 > 700", "changed: 700 > 900"],
    ),
    (
        "| Shop | Cups |\n|-|-|\n| Quay | 900 |\n| Mill | 700 |",
        "| Shop | Pots | Cups |\n|-|-|-|\n| Quay | 35 | 900 |\n| Dock | 45 | 600 |",
        &["added: - > 35", "added: - > 45", "added: - > 600", "removed: 700"],
    ),
    (
        "| Shop | Sales ($M) |\n|-|-|\n| Quay | 9.5 |",
        "| Shop | Sales ($B) |\n|-|-|\n| Quay | 9.5 |",
        &["changed: 9.5"],
    ),
    (
        "| Shop | Profit |\n|-|-|\n| Quay | 9.5 |",
        "| Shop | Profit |\n|-|-|\n| Quay | (9.5) |",
        &["changed: 9.5"],
    ),
    (
        "单位：万元\n\n| 门店 | 收入 |\n|-|-|\n| 码头 | 950 |",
        "单位：亿元\n\n| 门店 | 收入 |\n|-|-|\n| 码头 | 950 |",
        &["changed: 950"],
    ),
    (
        "## Quay\n\nSales: $4M\n\n## Mill\n\nSales: $7M",
        "## Mill\n\nSales: $8M\n\n## Quay\n\nSales: $5M",
        &["changed: $7M > $8M", "changed: $4M > $5M"],
    ),
];

#[test]
fn each_edit_is_named_for_what_it_does_to_a_number() {
    let linked = |text: &str| {
        let link = |text: String, page| {
            text.replace(&format!("@{page}"), &format!("([filing](https://tea.org/{page}))"))
        };
        ["a", "b"].into_iter().fold(format!("# Tea\n\n{text}\n"), link)
    };
    let history = History::empty(&[]);
    let path = |index: usize| format!("reports/{index}.md");
    EDITS.iter().enumerate().for_each(|(index, (old, ..))| _ = history.write(&path(index), linked(old)));
    history.git(&["add", "--all"]);
    history.commit();
    let wrong = EDITS.iter().enumerate().filter_map(|(index, (old, new, expected))| {
        let listed = touched(history.write(&path(index), linked(new)), &[]);
        history.write(&path(index), linked(old));
        (listed != *expected).then(|| format!("{new}: {listed:?}"))
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}

#[test]
fn renamed_reports_are_followed_and_a_deleted_one_loses_its_numbers() {
    let tea = "Sales were $4M ([ledger](data/a.csv)).\n\nCosts were $3M.\n\nRent was $1M.\n";
    let history = committed(&[
        ("reports/a/tea.md", tea),
        ("reports/a/data/a.csv", "a\n"),
        ("reports/rice.md", "稻米产量为 80 万吨。\n"),
    ]);
    history.git(&["mv", "reports/a", "reports/b"]);
    assert_eq!(touched(&history, &[]), [""; 0]);
    history.run(&["claims", "--since", "HEAD"]).expect_status(0).expect_stdout("No number was touched.");
    history.write("reports/b/tea.md", tea.replace("$3M", "$30M")).git(&["rm", "--quiet", "reports/rice.md"]);
    assert_eq!(touched(&history, &[]), ["changed: $3M > $30M", "removed: 80 万吨"]);
    assert_eq!(touched(&history, &["reports/b/tea.md"]), ["changed: $3M > $30M"]);
    assert_eq!(touched(&history, &["reports/rice.md"]), ["removed: 80 万吨"]);
    let run = claims(&history, &SINCE);
    assert_eq!(run.list("claims")[0]["before"]["path"], "reports/a/tea.md");
    assert_eq!(run.json()["summary"]["changes"], json!({"changed": 1, "removed": 1}));
    std::fs::remove_dir_all(history.path("reports")).unwrap();
    assert_eq!(touched(&history, &[]).len(), 4);
}

#[test]
fn a_renamed_report_is_known_by_its_words_when_every_number_has_changed() {
    let report = |fee: u8| format!("码头店每月付给房东的租金为 {fee} 万元。\n\nTips: {fee}%\n");
    let history = committed(&[("reports/a.md", &report(3)), ("reports/b.md", "Staff: 40 people\n")]);
    history.git(&["rm", "--quiet", "reports/a.md", "reports/b.md"]);
    history.write("reports/c.md", report(4)).write("reports/d.md", "Staff: 50 people\n");
    let expected =
        ["removed: 40 people", "changed: 3 万元 > 4 万元", "changed: 3% > 4%", "added: - > 50 people"];
    assert_eq!(touched(&history, &[]), expected);
}

#[test]
fn a_report_that_becomes_a_web_page_keeps_its_numbers() {
    let history =
        committed(&[("reports/a.md", "Sales were $4M ([filing](https://tea.org/a)).\n\nRent was $1M.\n")]);
    history.git(&["rm", "--quiet", "reports/a.md"]);
    let page = "<p>Sales were <b>$4M</b> (<a href=\"https://tea.org/a\">filing</a>).</p><p>Rent was $2M.</p>";
    assert_eq!(touched(history.write("reports/a.html", page), &[]), ["changed: $1M > $2M"]);
}

#[test]
fn a_named_file_is_compared_though_it_is_no_report() {
    let history = committed(&[("reports/a.md", "Rent was $1M.\n"), ("notes.md", "Sales were $4M.\n")]);
    history.write("notes.md", "Sales were $5M.\n").write("new.md", "Churn was 7%.\n");
    assert_eq!(touched(&history, &[]), [""; 0]);
    assert_eq!(touched(&history, &["notes.md", "new.md"]), ["added: - > 7%", "changed: $4M > $5M"]);
    history.run(&["claims", "--since", "HEAD", "nowhere.md"]).expect_status(2).expect_stderr("nowhere.md");
}

#[test]
fn a_bibliography_re_sources_a_report_that_did_not_change() {
    let entry = |url: &str| format!("@misc{{lin, title = {{Tea}}, url = {{{url}}}}}\n");
    let history = committed(&[
        ("reports/tea.md", "---\nbibliography: works.bib\n---\n\nSales were $4M [@lin].\n"),
        ("reports/works.bib", &entry("https://tea.org/a")),
    ]);
    let all = claims(history.write("reports/works.bib", entry("https://tea.org/b")), &SINCE).list("claims");
    assert_eq!(
        [sources(&all[0]["before"]), sources(&all[0])],
        [["https://tea.org/a"], ["https://tea.org/b"]]
    );
}

#[test]
fn what_cannot_be_compared_is_never_called_untouched_or_removed() {
    let history = committed(&[("reports/tea.md", "Sales were $4M.\n")]);
    let run = history.run(&["claims", "--since", "nowhere"]);
    run.expect_status(2).expect_stderr("nowhere").expect_stdout("Not all numbers could be compared.");
    let run = claims(history.write("reports/tea.md", b"\0\0\xff\x01\0"), &SINCE);
    assert_eq!(run.expect_status(2).list("claims").len(), 0);
    history.git(&["add", "--all"]);
    history.commit();
    assert_eq!(touched(history.write("reports/tea.md", "Sales were $4M.\n"), &[]), ["added: - > $4M"]);
    history.run(&["claims", "--since", "HEAD"]).expect_stderr("its earlier version is left out");
}

#[test]
fn every_format_tells_what_it_was_and_keeps_text_as_text() {
    let report = |sales: &str| {
        format!(
            "=1 \\<b\\>Tea\\</b\\> \\[sales\\](x) \u{1b}[2J were {sales} ([filing](https://tea.org/a)).\n"
        )
    };
    let history =
        committed(&[("reports/tea.md", &report("$3.2M")), ("AGENTS.md", "- Never write \"synergy\".\n")]);
    history.add_page(
        "https://tea.org/a",
        "Tea sales were $3.2M, see ![x](y) and @owner at www.tea.org | **now**.",
    );
    history.write("reports/tea.md", report("-$3.2M"));
    let run = history.run(&["claims", "--since", "HEAD"]);
    run.expect_stdout("changed $3.2M → -$3.2M, linked")
        .expect_stdout("\n  was: =1")
        .expect_stdout("page: found");
    assert!(!run.stdout.contains('\u{1b}'));
    let run = history.run(&["claims", "--since", "HEAD", "--format", "csv", "--sample", "1"]);
    run.expect_stdout("extent,change,before_path,")
        .expect_stdout(",changed,reports/tea.md,1,$3.2M,linked,'=1");

    history.run(&["check", "--since", "HEAD", "--summary-file", "../summary.md"]).expect_status(0);
    let (summary, mut text) = (history.read("../summary.md"), String::new());
    for event in Parser::new_ext(&summary, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Text(part) => text += &part,
            Event::Start(Tag::Heading { .. } | Tag::Paragraph | Tag::List(_) | Tag::Item | Tag::Strong) => {}
            Event::End(_) => {}
            other => panic!("{other:?} in {summary}"),
        }
    }
    for part in
        ["changed $3.2M → -$3.2M in reports/tea.md:1", "<b>Tea</b> [sales](x)", "“Tea sales were $3.2M, see"]
    {
        assert!(text.contains(part), "no {part} in {summary}");
    }
}
