//! Content in the wrong file: rules belong in AGENTS.md, taste in USER.md, lessons and state in MEMORY.md.

use base::finding::{Level, Notice, Topic};
use base::source::{LineIndex, without_lone_cr};
use base::words::word_groups;
use document::leading_label;
use lint::rulebook::{self, Layer, Rule, Status};

use super::diagnosis::{at_line, at_rule};
use super::{Diagnosis, DoctorContext};
use crate::commands::memory;

word_groups!("rules/layers.txt": STATE = "state", EPISODE = "episode", TASTE = "taste");

const TASTE_HELP: &str = "move it to USER.md, where it gives warnings and anyone may change it";

pub fn examine(context: &DoctorContext, diagnosis: &mut Diagnosis) {
    let files = &*context.project.rule_files;
    for (_, set) in context.rules.rule_sets() {
        let rules = set.about_reports(files).map(|named| &*named.rule);
        for rule in rules.filter(|rule| rule.status() == Status::Manual && rule.written_id.is_none()) {
            misplaced(rule).into_iter().for_each(|notice| diagnosis.add(at_rule(notice, rule)));
        }
    }
    let path = memory::Kind::Lesson.file_in(files);
    if let Some(text) = context.read(&path) {
        Notice::of_conflict(&path, &text).into_iter().for_each(|notice| diagnosis.add(notice));
        let found = in_memory(&without_lone_cr(&text), context);
        found.into_iter().for_each(|(line, notice)| diagnosis.add(at_line(notice, &path, line)));
    }
}

fn misplaced(rule: &Rule) -> Option<Notice> {
    let text = rule.source.text.trim_start_matches(['[', '(', '（', '【']);
    let is_state = leading_label(text, 24).is_some_and(|(label, _)| STATE.has(label.trim()));
    if is_state || EPISODE.starts(text).is_some() || starts_with_date(text) {
        // A preference may well say when it was noticed.
        let level = if rule.layer == Layer::Hard { Level::Error } else { Level::Warning };
        let notice = Notice::new(level, Topic::WrongLayer, "this is a record of the work, not a rule");
        return Some(notice.with_help("move it to MEMORY.md, or word it as what to do every time"));
    }
    let is_taste = rule.layer == Layer::Hard && TASTE.starts(text).is_some();
    is_taste.then(|| Notice::warning(Topic::WrongLayer, "this reads as a preference").with_help(TASTE_HELP))
}

/// `2026-03-01` or `2026年3月1日` as a diary has it, and not as in `2026-03-01 起…` or `… onwards`.
fn starts_with_date(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || "-/.年月日".contains(c));
    let numbers = text[..text.len() - rest.len()].split(|c: char| !c.is_ascii_digit());
    let lengths = Vec::from_iter(numbers.map(str::len).filter(|length| *length > 0));
    matches!(lengths[..], [4, 1..=2, 1..=2])
        && rest.trim_start().starts_with([':', '：', ']', ')', '）', '】', '—', '–', '-', ',', '，'])
}

/// Each with its line.
fn in_memory(text: &str, context: &DoctorContext) -> Vec<(usize, Notice)> {
    let lines = LineIndex::new(text);
    let blocks = rulebook::markdown_events(text).filter(|(event, _)| rulebook::opens_block(event));
    let idle_blocks = blocks.map(|(_, span)| {
        let notice =
            Notice::error(Topic::WrongLayer, "this block is never run, because MEMORY.md holds no rules")
                .with_help("move it to USER.md, or have a human make it a rule with `evalcheck promote`");
        (lines.position(span.start).line, notice)
    });
    let rules = memory::rule_gists(&*context.project.rule_files, &context.project.config);
    let misplaced = memory::entries(text).into_iter().filter_map(|entry| {
        let notice = if rules.contains(&memory::gist(&entry.text)) {
            Notice::error(Topic::WrongLayer, "this lesson is already a rule")
                .with_help("run `evalcheck memory sweep`, which removes it")
        } else {
            TASTE.starts(&entry.text)?;
            Notice::warning(Topic::WrongLayer, "this lesson reads as a preference").with_help(TASTE_HELP)
        };
        Some((entry.line, notice))
    });
    idle_blocks.chain(misplaced).collect()
}
