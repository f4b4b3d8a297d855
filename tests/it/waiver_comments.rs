//! Comments in a report that silence findings.

use crate::support::{Project, Run, ban_with, rule};
use crate::waivers::remarks;

const NEXT: &str = "<!-- evalcheck-disable-next-line soft -- quoted -->";

fn project() -> Project {
    let numbers = rule("Cite.", "id = \"cite\"\ncheck = \"sourced-numbers\"\nseverity = \"warning\"");
    let soft = ban_with("vibe", "id = \"soft\"\nseverity = \"warning\"");
    Project::with_rules(&[ban_with("synergy", "id = \"hard\""), soft, numbers].concat())
}

fn check(project: &Project, report: &str) -> Run {
    project.write("reports/r.md", report).check(&[])
}

#[test]
fn comments_silence_the_next_line_or_a_range() {
    let project = project();
    for (report, waived, left) in [
        (format!("{NEXT}\nA vibe.\nMore vibe.\n"), 1, &["vibe"][..]),
        (format!("Fine. {NEXT}\r\nA vibe.\r\n"), 1, &[]),
        (format!("> {NEXT}\r> A vibe.\r"), 1, &[]),
        (format!("{NEXT}\n<!--evalcheck-disable-next-line cite -- mine-->\nA vibe of 5%.\n"), 2, &[]),
        ("<!-- evalcheck-disable soft, cite -- old -->\n\nA vibe.\n\nUp 5%.\n".into(), 2, &[]),
        ("A <!-- evalcheck-disable soft -- x -->vibe<!-- evalcheck-enable -->, a vibe.".into(), 1, &["vibe"]),
        (
            "<!-- evalcheck-disable soft cite -- x -->\nUp 4%.\n<!-- evalcheck-enable cite -->\nA vibe of 5%.".into(),
            2,
            &["5%"],
        ),
        (format!("Type `{NEXT}`\nfor a vibe.\n"), 0, &["vibe"]),
        ("Code:\n\n```\n<!-- evalcheck-disable soft -- x -->\n```\n\nA vibe.\n".into(), 0, &["vibe"]),
    ] {
        let run = check(&project, &report);
        assert_eq!(run.flagged(), left, "{report}");
        assert_eq!(run.json()["summary"]["waived"], waived, "{report}");
        assert!(remarks(&run).is_empty(), "{run:#?}");
    }
}

#[test]
fn a_comment_that_does_nothing_says_why() {
    let project = project();
    for (comment, text, why) in [
        ("disable-next-line soft", "A vibe.", "no reason"),
        ("disable soft --", "A vibe.", "no reason"),
        ("disable -- all of it", "A vibe.", "names no rule"),
        ("disable sotf -- x", "A vibe.", "unknown id"),
        ("disable banned-phrases -- x", "A vibe.", "unknown id"),
        ("disable-line soft -- x", "A vibe.", "no waiver comment"),
        ("enable", "A vibe.", "ends no"),
        ("disable-next-line soft -- x", "Fine.\nA vibe.", "matches no finding"),
        ("disable-next-line cite -- x", "Sales rose 5%\nand costs 6%.", "only a part"),
        ("disable hard -- x", "A synergy.", "is an error"),
    ] {
        let run = check(&project, &format!("<!-- evalcheck-{comment} -->\n{text}\n"));
        assert_eq!(run.findings().len(), 1, "{run:#?}");
        assert!(matches!(&remarks(&run)[..], [only] if only.contains(why)), "{run:#?}");
    }
    assert_eq!(remarks(&check(&project, &format!("{NEXT}\nFine.\n").repeat(500))).len(), 21);
}

#[test]
fn the_configuration_can_let_comments_silence_errors() {
    let project = project();
    project.write("USER.md", ban_with("synergy", "id = \"taste\""));
    check(&project, "<!-- evalcheck-disable taste -- x -->\nA synergy.\n").expect_status(1);
    project.write(".evalcheck/config.toml", "inline-waivers = \"all\"\n");
    let run = check(&project, "<!-- evalcheck-disable hard -- x -->\nA synergy.\n");
    assert!(run.expect_status(0).findings().is_empty() && remarks(&run).is_empty(), "{run:#?}");
    assert_eq!(run.json()["summary"]["waived"], 1);
}
