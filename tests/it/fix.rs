//! `check --fix`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Project, ban_with, rule};

fn replacing(table: &str) -> Project {
    Project::with_rules(&rule("Be plain.", &format!("check = \"banned-phrases\"\nreplace = {{ {table} }}")))
}

/// The report after `--fix`, which a second run must leave as it is.
fn fixed_bytes(project: &Project, report: &[u8]) -> Vec<u8> {
    project.write("a.md", report);
    let promised = project.check(&[]).json()["summary"]["fixable"].clone();
    let first = project.check(&["--fix"]);
    assert_eq!(first.json()["summary"]["fixed"], promised);
    let bytes = std::fs::read(project.path("a.md")).unwrap();
    assert_eq!(project.check(&["--fix"]).findings(), first.findings());
    assert_eq!(std::fs::read(project.path("a.md")).unwrap(), bytes);
    bytes
}

fn fixed(project: &Project, report: &str) -> String {
    String::from_utf8(fixed_bytes(project, report.as_bytes())).unwrap()
}

/// `text` in each encoding that is read.
pub fn encodings(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{text}");
    let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    let legacy = encoding_rs::GB18030.encode(text).0.into_owned();
    [text.into(), marked.clone().into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes), legacy]
}

#[test]
fn replaces_in_prose_and_keeps_capitals() {
    let project = replacing("utilize = 'use', Acme = 'the firm'");
    let kept = "`utilize` <https://a.test/utilize> www.a.test/utilize utilize.py <!-- utilize -->\n";
    let report = format!("Utilize it, **utilize** Acme, UTILIZE [utilize](utilize.md).\n\n{kept}");
    let expected = format!("Use it, **use** the firm, USE [use](utilize.md).\n\n{kept}");
    assert_eq!(fixed(&project, &report), expected);
}

#[test]
fn the_summary_counts_and_the_status_follows_what_is_left() {
    let project = replacing("utilize = 'use'");
    project.write("a.md", "We utilize and utilize.\n");
    project.run(&[]).expect_status(1).expect_stdout("2 findings can be fixed with `--fix`.");
    project.run(&["--fix"]).expect_status(0).expect_stdout("Fixed 2 findings.");
}

#[test]
fn keeps_encodings_and_line_ends() {
    let project = replacing("'赋能' = '帮助到'");
    let text = "😀我们的产品赋能客户。\r\n\r\n平台也赋能商家。\r结束\n";
    for (before, after) in encodings(text).iter().zip(encodings(&text.replace("赋能", "帮助到"))) {
        assert_eq!(fixed_bytes(&project, before), after);
    }
    // The euro sign has a second spelling, which an encoder never writes.
    let with_euro = |text: &str| [&encodings(text)[4][..], b"\x80\n"].concat();
    assert_eq!(fixed_bytes(&project, &with_euro("我们的产品赋能客户")), with_euro("我们的产品帮助到客户"));
}

#[test]
fn leaves_what_it_cannot_replace_safely() {
    let project =
        replacing("'in order to' = 'to', 'not…but' = 'and', pipe = 'a | b', very = '', ok = 'fine'");
    let kept = "In **order** to go, in order\nto stay, not this but that.\n\nVery, **very**.\n\n| pipe | x |\n|-|-|\n";
    assert_eq!(fixed(&project, &format!("{kept}\nok\n")), format!("{kept}\nfine\n"));
    assert_eq!(project.check(&[]).findings().len(), 6);
}

#[test]
fn a_deletion_takes_its_space_and_hands_on_its_capital() {
    let project = replacing("really = '', '综合来看，' = ''");
    let report = "Really good, and really cheap really.\n\n综合来看，不错。\n";
    assert_eq!(fixed(&project, report), "Good, and cheap.\n\n不错。\n");
}

#[test]
fn leaves_names_and_lone_connectives() {
    let project = replacing("very = '', pct = '个百分点', '值得注意的是' = ''");
    let kept = "The Very Group grew.\n\n公司PCT专利最多。\n\n但值得注意的是，销量下降。\n\n# A ";
    assert_eq!(fixed(&project, &format!("{kept}Very Good Year\n")), format!("{kept}Good Year\n"));
}

#[test]
fn follows_chains_and_leaves_cycles() {
    let project = replacing(
        "aa = 'bb', bb = 'cc', xx = 'yy', yy = 'xx', big = 'big one', up = 'go', 'go on' = 'up on'",
    );
    assert_eq!(fixed(&project, "See aa, xx, big, up on and up.\n"), "See cc, xx, big, up on and go.\n");
}

#[test]
fn never_writes_a_hint_or_a_banned_phrase() {
    let project =
        Project::with_rules(&ban_with("edge", "hints = { Edge = 'lead' }\nreplace = { moat = 'edge' }"));
    assert_eq!(fixed(&project, "An edge, a moat.\n"), "An edge, a moat.\n");
    assert_eq!(project.check(&[]).each("help")[0], "Write “lead” instead.");
}

#[test]
fn a_hint_for_no_banned_phrase_is_a_mistake() {
    let project = Project::with_rules(&ban_with("edge", "hints = { egde = 'lead' }"));
    project.run(&["rules"]).expect_status(2).expect_stderr("`egde` is not among the banned phrases");
}

#[test]
fn waived_findings_stay_and_stay_waived() {
    let project = replacing("utilize = 'use'");
    project.write("a.md", "We utilize it and utilize more. They utilize it.\n");
    let fingerprint = project.check(&[]).each("fingerprint").remove(0);
    project.run(&["waive", &fingerprint, "--reason", "a quotation"]).expect_status(0);
    let after = fixed(&project, "We utilize it and utilize more. They utilize it.\n");
    assert_eq!(after, "We utilize it and utilize more. They use it.\n");
}

#[test]
fn broken_waivers_stop_the_fix() {
    let project = replacing("utilize = 'use'");
    project.write("a.md", "We utilize it.\n").write(".evalcheck/waivers.toml", "[[");
    project.run(&["--fix"]).expect_status(2).expect_stderr("not fixed: the waivers have a mistake");
    assert_eq!(project.read("a.md"), "We utilize it.\n");
}

#[test]
fn needs_the_work_tree() {
    let project = replacing("utilize = 'use'");
    project.run(&["--fix", "--staged"]).expect_status(2).expect_stderr("cannot be combined with `--staged`");
    project.run(&["--fix", "-"]).expect_status(2).expect_stderr("cannot be combined with standard input");
}

#[cfg(unix)]
#[test]
fn keeps_links_and_modes_and_respects_a_read_only_file() {
    use std::os::unix::fs::PermissionsExt;
    let project = replacing("utilize = 'use'");
    project.symlink("a.md", "real.txt");
    for (mode, expected) in [(0o640, "We use it.\n"), (0o444, "We utilize it.\n")] {
        let real = project.write("real.txt", "We utilize it.\n").path("real.txt");
        std::fs::set_permissions(&real, PermissionsExt::from_mode(mode)).unwrap();
        let run = project.run(&["--fix", "a.md"]);
        assert_eq!(run.stderr.contains("not fixed: it is read-only"), mode == 0o444);
        assert_eq!(std::fs::read_to_string(&real).unwrap(), expected);
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, mode);
        assert!(project.path("a.md").is_symlink());
    }
}

#[test]
fn leaves_what_other_tools_and_texts_rely_on() {
    let project = replacing("utilize = 'use', '赋能' = '帮助', warning = 'alert'");
    let unseen = "## Plan {#utilize}\n\n![[赋能.png]] [[utilize-it|a plan]]\n\n> [!WARNING]\n> Wet.\n";
    assert_eq!(fixed(&project, unseen), unseen);
    project.run(&[]).expect_status(0);
    let kept = "## We utilize\n\n[a](#we-utilize) [[赋能计划]] #utilize [@utilize] :warning: --utilize {{ utilize }}\n\n\
        见《赋能之路》和 docs/赋能计划.md。She said \"we utilize it\". [b][utilize] a/re-utilize\n\n!!! warning\n\n\
        [How Mills Utilize Wool](https://mill.org/a)\n\n\
        `We utilize the old looms by day. The new ones run all night.`\n\n";
    let after = fixed(&project, &format!("{kept}[[a|utilize]], “赋能” and [utilize Wool](b.md).\n"));
    assert_eq!(after, format!("{kept}[[a|use]], “帮助” and [use Wool](b.md).\n"));
}

#[test]
fn leaves_other_peoples_words() {
    let project = replacing("utilize = 'use', '赋能' = '帮助'");
    let long = format!("“{}\nwe utilize coal,” she said.", "In the old days, ".repeat(20));
    let quotations = [
        "She said ‘we don’t utilize coal’.",
        "She said 'we utilize coal'.",
        "她说『我们赋能客户』。",
        "Il dit «we utilize coal».",
        "She said <q>we utilize coal</q>.",
        "> We utilize coal.",
        "他在2024\"我们要赋能行业\"的讲话中说。",
        "A 12\" loom.\nShe said \"we utilize coal\".",
        &long,
    ];
    quotations.iter().for_each(|text| assert_eq!(fixed(&project, text), *text));
    for text in [
        "It's why we utilize the mills' coal.",
        "Wool Inc.'s and Nestlé's mills of the '90s utilize the mills' coal.",
        "After 'the fire' we utilize the mills' coal.",
    ] {
        assert_eq!(fixed(&project, text), text.replace("utilize", "use"));
    }
}

#[test]
fn an_article_agrees_with_the_new_word() {
    let project = replacing(
        "innovative = 'new', big = 'honest', odd = 'unique', really = '', utterly = '', firm = 'SME'",
    );
    for (before, after) in [
        ("An innovative mill, a **big** loom, an odd dye.", "A new mill, an **honest** loom, a unique dye."),
        ("A really old mill, an utterly new loom.", "An old mill, a new loom."),
        ("It is a really utterly big mill.", "It is an honest mill."),
        ("Plan A really ends with a firm.", "Plan A ends with a firm."),
    ] {
        assert_eq!(fixed(&project, before), after);
    }
}

#[cfg(unix)]
#[test]
fn never_writes_into_rules_or_out_of_the_project() {
    let (project, elsewhere) = (replacing("utilize = 'use'"), Project::new());
    let rules = project.read("AGENTS.md") + "\nWe utilize this.\n\n@style.md\n";
    project
        .write("AGENTS.md", &rules)
        .write("style.md", "We utilize it.\n")
        .write("reports/ok.md", "Fine.\n");
    let outside = elsewhere.write("a.md", "We utilize it.\n").path("a.md");
    project.symlink("reports/a.md", "../AGENTS.md").symlink("reports/b.md", "../style.md");
    project.symlink("reports/c.md", outside.to_str().unwrap());
    let run = project.run(&["--fix", "reports/a.md", "reports/b.md", "reports/c.md"]);
    run.expect_status(1)
        .expect_stderr("to AGENTS.md, which is no report")
        .expect_stderr("out of the project");
    assert!(!run.stdout.contains("can be fixed"), "{}", run.stdout);
    project.run(&["--fix", "AGENTS.md"]).expect_stderr("not fixed: it holds rules");
    assert_eq!(project.read("AGENTS.md"), rules);
    assert_eq!([project.read("style.md"), elsewhere.read("a.md")], ["We utilize it.\n"; 2]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_table_settles_in_one_run_and_changes_only_its_phrases(
        table in prop::collection::btree_map("[甲乙丙]{1,2}", "[甲乙丙丁]{0,3}", 1..4),
        report in "([甲乙丙丁]{1,4}(。|x|\r\n|\n\n|\\*\\*|`)){1,12}",
    ) {
        let entries: Vec<String> = table.iter().map(|(old, new)| format!("'{old}' = '{new}'")).collect();
        let after = fixed(&replacing(&entries.join(", ")), &report);
        let rest = |text: &str| text.replace(['甲', '乙', '丙', '丁'], "");
        prop_assert_eq!(rest(&after), rest(&report));
    }
}
