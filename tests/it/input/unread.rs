//! Text that was not checked never passes: it is read as prose, or the report gets no verdict.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::{Project, Run, ban};

const BODY: &str = "The looms run all night in winter. Their moat is the dye house, which no rival has.";
const REPORT: &str =
    "# Looms\n\nThe looms run all night in winter.\n\n## Risks\n\nTheir moat is the dye house.\n";

fn check(path: &str, report: &str) -> Run {
    Project::with_rules(&(ban("moat") + &ban("风口"))).write(path, report).check(&[path])
}

/// The line and column of the one finding, which must be where the phrase stands.
fn expect_read(path: &str, report: &str) {
    let run = check(path, report);
    assert_eq!((run.status, run.findings().len()), (1, 1), "{report}\n{}", run.stdout);
    let span = &run.findings()[0]["spans"][0];
    let line = report.lines().nth(span["line"].as_u64().unwrap() as usize - 1).unwrap();
    let rest: String = line.chars().skip(span["column"].as_u64().unwrap() as usize - 1).collect();
    assert!(rest.starts_with("moat") || rest.starts_with("风口"), "{report}\n{span}");
}

fn indented(text: &str, by: &str) -> String {
    text.lines().map(|line| format!("{by}{line}\n")).collect()
}

#[test]
fn a_wrapped_report_is_read() {
    for report in [
        format!("<think>\n# Plan\n\nKeep it short.\n</think>\n\n```md\n{REPORT}```\n"),
        format!("<think>Short.</think>```markdown\n{REPORT}```\n"),
        format!(
            "Sure.\n\nI read it all.\n\nIt took a while.\n\nHere:\n\n~~~Markdown\n{REPORT}~~~\n\nMore?\n"
        ),
        format!("# Looms\n\n````text\n{REPORT}````\n"),
        format!("Done.\n\n```\n{REPORT}```\n\nAnything else?\n"),
        format!("```markdown\n# A\n\n```sh\nls moat\n```\n\n```\ncd moat\n```\n\n{REPORT}```\nBye.\n"),
        format!("Part one:\n```md\n# A\n\nIt is old.\n```\nPart two:\n```md\n{REPORT}```\n"),
        format!("```markdown\n{REPORT}"),
        "好的，报告如下。\n\n```markdown\n# 茶\n\n它正在风口上。\n```\n\n需要修改请告诉我。\n".into(),
        indented(REPORT, "    "),
        indented(REPORT, "\t"),
        indented(&format!("```markdown\n{REPORT}```"), "        "),
        format!("---\n\n# Looms\n\nIn short: {BODY}\n\n---\n\nThat is all.\n"),
        format!("---\nTitle: Looms\n{BODY}\n---\n"),
    ] {
        expect_read("r.md", &report);
    }
}

#[test]
fn a_wrapped_report_keeps_its_headings_and_fields() {
    let rules = "- Include a \"Risks\" section.\n- Front matter must include `owner`.\n";
    let report = format!("---\nowner: Ada\n---\n{REPORT}");
    for wrapped in [indented(&report, "    "), format!("Here it is.\n\n```markdown\n{report}```\n\nBye.\n")] {
        Project::with_rules(rules).write("r.md", wrapped).check(&["r.md"]).expect_status(0);
    }
}

#[test]
fn a_passage_that_is_set_as_code_is_read() {
    let rest = "The mill stands by the river, and buys its wool from the farms around it. ".repeat(3);
    for passage in [
        format!("```\n{BODY}\n```"),
        format!("> ~~~text\n> {BODY}\n> ~~~"),
        format!("    {BODY}"),
        format!("`{BODY}`"),
        format!("<pre>\n{BODY}\n</pre>"),
        format!("<textarea>\n\n{BODY}\n</textarea>"),
        format!("<script>\n\n{BODY}"),
        format!("<?\n\n{BODY}"),
        "<div>\n\n      <p>Their moat is the dye house.</p>\n</div>".into(),
    ] {
        expect_read("r.md", &format!("# Mill\n\n{rest}\n\n{passage}\n"));
    }
}

#[test]
fn code_and_notes_stay_out() {
    let rest = "The mill stands by the river, and buys its wool from the farms around it.";
    for code in [
        "```python\n# Find the moat of the mill.\nmoat = find(mill)\n```",
        "```\nmoat --all\n```",
        "```markdown\n## The moat\n```",
        "    let moat = 1;",
        "<pre>moat --all</pre>",
        "<!-- Say more on the moat. It is the part that the board asked about in May, and again in June. -->",
        "[moat]: https://mill.org/moat \"The moat of the mill.\"",
    ] {
        let run = check("r.md", &format!("# Mill\n\n{rest}\n\n{code}\n"));
        assert_eq!((run.status, run.list("notices").len()), (0, 0), "{code}");
    }
}

#[test]
fn text_that_cannot_be_read_leaves_no_verdict() {
    let (unclosed, most) = ("is never closed", "most of this report's sentences");
    for (report, cause) in [
        (format!("Fine.\n\n```\n\n{REPORT}"), unclosed),
        (format!("Fine.\n\n~~~~sh\nls\n~~~\n\n{BODY}\n"), unclosed),
        (format!("Fine.\n\n```sh\nls\n\n{BODY}\n\n```sh\npwd\n```\n"), unclosed),
        (format!("Fine.\n\n<!-- later\n\n{REPORT}"), unclosed),
        (format!("Fine.\n\n<!-- later\n\n{BODY}\n\n<!-- end -->\n"), unclosed),
        (format!("# Mill\n\n```python\n{BODY}\n```\n"), most),
        (format!("```html\n<p>{BODY}</p>\n```\n"), most),
        (format!("# Mill\n\n<script>\n{BODY}\n</script>\n"), most),
        (format!("<?note {BODY} ?>\n"), most),
        (format!("<!--\n{REPORT}-->\n"), most),
        (format!("---\nbody: |\n  {BODY}\n---\n"), most),
        (format!("[a]: b \"{BODY}\"\n"), most),
        (format!("![{BODY}](a.png)\n"), most),
        ("它在山里。\n\n[结论]: 它正在风口上，值得投资。\n".into(), "a link's definition"),
    ] {
        let run = check("r.md", &report);
        assert_eq!(run.status, 2, "{report}");
        assert!(run.stderr.contains(cause), "{report}\n{}", run.stderr);
    }
}

#[test]
fn an_html_page_is_refused_as_markdown() {
    let page = "<!-- saved -->\n<!DOCTYPE html>\n<html><body><p>Fine.</p></body></html>\n";
    check("r.md", page).expect_status(2).expect_stderr("it is an HTML page");
    check("r.md", &format!("A page starts so:\n\n```html\n{page}```\n")).expect_status(0);
}

#[test]
fn mdx_has_script_and_no_indented_code() {
    let script = "import {\n  moat,\n} from './moat'\nexport const a = { moat: '}' }\n\n{/* it's a moat */}\n\n\
        <Plot of={rows.map((row) => row.moat > 1)}\n  title=\"moat\" />\n\nIt is {moat.size} wide, <b style={{ moat: 1 }}>yes</b>.\n\n";
    check("r.mdx", script).expect_status(0);
    for prose in [
        "<Tabs>\n    <Tab name=\"a\">\n\n        ## A moat\n\n    </Tab>\n</Tabs>\n",
        "<Note>\n    ```\n    moat\n    ```\n\n    - a moat\n</Note>\n",
        "<Note>A moat</Note>\n",
        "The duty on\nimport goods is a moat.\n",
        "A `{` and a moat and a `}`.\n",
        "An open { moat.\n",
    ] {
        expect_read("r.mdx", &format!("{script}{prose}"));
    }
}

#[test]
fn no_nesting_of_wrappers_lets_a_report_pass() {
    let wrappers: [fn(&str) -> String; 11] = [
        |text| format!("```markdown\n{text}```\n"),
        |text| format!("````\n{text}````\n"),
        |text| format!("~~~yaml\n{text}~~~\n"),
        |text| format!("```\n{text}"),
        |text| format!("<think>\nHm.\n</think>\n{text}"),
        |text| format!("Here:\n\n{text}\nBye.\n"),
        |text| format!("<pre>\n{text}</pre>\n"),
        |text| format!("<style>\n{text}</style>\n"),
        |text| format!("---\na: b\n{text}---\n"),
        |text| indented(text, "    "),
        |text| indented(text, "> "),
    ];
    let (nestings, mut runner) =
        (prop::collection::vec(0..wrappers.len(), 1..4), TestRunner::deterministic());
    let project = Project::with_rules(&ban("moat"));
    let reports = (0..300).map(|index| {
        let nesting = nestings.new_tree(&mut runner).unwrap().current();
        let report = nesting.iter().fold(REPORT.to_owned(), |text, &at| wrappers[at](&text));
        let path = format!("reports/{index}.{}", ["md", "mdx"][index % 2]);
        project.write(&path, &report);
        (path, report)
    });
    let reports = Vec::from_iter(reports);
    let run = project.check(&[]);
    let mut stopped = run.findings();
    stopped.extend(
        run.list("notices").into_iter().filter(|it| it["level"] == "error" && it["kind"] == "oddity"),
    );
    for (path, report) in reports {
        assert!(stopped.iter().any(|it| it["path"] == path), "{path}:\n{report}");
    }
}

#[test]
fn a_report_in_another_format_is_named_unless_it_is_an_export() {
    let project = Project::with_rules(&ban("moat"));
    project.write("reports/a.md", "Fine.\n").write("reports/a.pdf", "%PDF-");
    project.write("reports/~$b.doc", "lock").write("site/menu.pdf", "%PDF-");
    assert!(!project.run(&[]).expect_status(0).stderr.contains("only Markdown"));
    project.write("reports/b.doc", "old").write("reports/c.PDF", "%PDF-");
    project
        .run(&[])
        .expect_stderr("reports/b.doc")
        .expect_stderr("reports/c.PDF")
        .expect_stderr("only Markdown");
    project.write(".evalcheck/config.toml", "exclude = ['**/*.doc', '**/*.PDF']");
    assert!(!project.run(&[]).expect_status(0).stderr.contains("only Markdown"));
}

#[test]
fn what_a_style_hides_in_mdx_is_no_source() {
    for (style, status) in [
        ("display: 'none'", 1),
        ("color: 'red', opacity: 0", 1),
        ("fontSize: '1px'", 1),
        ("color: 'transparent'", 1),
        ("opacity: 0.8", 0),
    ] {
        let report =
            format!("Sales rose 12% <span style={{{{ {style} }}}}>[audit](https://mill.org/a)</span>.\n");
        let project = Project::with_rules("- Every number needs a source.\n");
        project.write("r.mdx", report).check(&["r.mdx"]).expect_status(status);
    }
}
