//! `dashes`: no more than so many dashes in a sentence, a paragraph, the report or a thousand words.

mod plain_words;

use base::limits::Counted;
use base::words::word_groups;
use document::chars::{OPAQUE, first_word, head, is_letter_or_digit, is_year, last_word, leading_digits};
use document::{Extent, Sentence, is_period};
use serde::Deserialize;

use super::tokens::Length;
use super::{Check, CheckOutput, CheckSpec, Fault, Key, Report, SettingError, Settings};

pub const SPEC: CheckSpec = CheckSpec {
    name: "dashes",
    keys: &[Key::value("max"), Key::value("per"), Key::value("en-dashes")],
    build,
    wordings: plain_words::WORDINGS,
};

word_groups!("reports/quantities.txt": MONTHS = "months", OPEN_ENDS = "open-ends", WEEKDAYS = "weekdays");

const HELP: &str = "Use a comma, a colon or a full stop in its place.";

struct Dashes {
    max: usize,
    per: Per,
    counts_en_dashes: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Per {
    Sentence,
    #[default]
    Paragraph,
    Report,
    #[serde(rename = "1000-words", alias = "1000 words", alias = "1,000 words")]
    ThousandWords,
}

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    Ok(Box::new(Dashes {
        max: settings.count("max", 0)?.unwrap_or(1),
        per: settings.get("per")?.unwrap_or_default(),
        counts_en_dashes: settings.get("en-dashes")?.unwrap_or(true),
    }))
}

impl Check for Dashes {
    fn run(&self, report: &Report) -> CheckOutput {
        let mut dashes = find(report);
        dashes.retain(|(_, dash)| self.counts_en_dashes || report.document.text(dash) != "–");
        let together = |(one, _): &(&Sentence, Extent), (other, _): &(&Sentence, Extent)| match self.per {
            Per::Sentence => one.text == other.text,
            Per::Paragraph => one.block == other.block,
            Per::Report | Per::ThousandWords => true,
        };
        dashes.chunk_by(together).filter_map(|group| self.fault(report, group)).collect()
    }
}

impl Dashes {
    fn fault(&self, report: &Report, group: &[(&Sentence, Extent)]) -> Option<Fault> {
        let words = || {
            report
                .sentences()
                .map(|sentence| Length::of(report.document, &sentence.text).total())
                .sum::<usize>()
        };
        // A short report is allowed what a thousand words are.
        let allowed = if self.per == Per::ThousandWords {
            self.max.saturating_mul(words().max(1000)) / 1000
        } else {
            self.max
        };
        let place = match self.per {
            Per::Sentence => "this sentence",
            Per::Paragraph => "this paragraph",
            Per::Report | Per::ThousandWords => "the report",
        };
        let message = match (group.len(), allowed) {
            (count, _) if count <= allowed => return None,
            (1, _) => format!("{place} has a dash, and may have none"),
            (count, 0) => format!("{place} has {count} dashes, and may have none"),
            (count, _) => format!("{place} has {count} dashes, and may have {allowed}"),
        };
        Some(Fault::at(report.document, group.iter().map(|(_, dash)| dash.clone()).collect(), message, HELP))
    }
}

fn find<'a>(report: &'a Report) -> Vec<(&'a Sentence, Extent)> {
    let prose = report.document.prose();
    let mut starts = Vec::new();
    let mut add = |start: usize| {
        starts.extend((!prose[..start].ends_with(is_stroke)).then_some(start));
        Counted::Phrases.admit(starts.len());
    };
    memchr::memmem::find_iter(prose.as_bytes(), "--").for_each(&mut add);
    for dash in ["—", "―", "⸺", "–"] {
        report.document.visit_places(dash, &mut add);
    }
    let mut dashes: Vec<(&Sentence, Extent)> = starts
        .into_iter()
        .filter_map(|start| {
            let dash = start..prose.len() - prose[start..].trim_start_matches(is_stroke).len();
            let sentence = report.sentence_at(start)?;
            let block = &report.document.blocks()[sentence.block].text;
            let is_own = report.document.without_citations(&dash).next().is_some();
            (is_own
                && punctuates(
                    &prose[block.start..start],
                    &prose[dash.clone()],
                    &prose[dash.end.min(block.end)..block.end],
                ))
            .then_some((sentence, dash))
        })
        .collect();
    dashes.sort_by_key(|(_, dash)| dash.start);
    dashes
}

fn is_stroke(c: char) -> bool {
    matches!(c, '—' | '―' | '⸺' | '–' | '-')
}

/// Whether strokes are a dash, and not a range, a sign, an option, an arrow or the filler of an empty cell.
fn punctuates(before: &str, strokes: &str, after: &str) -> bool {
    let is_words = |c: char| is_letter_or_digit(c) || c == OPAQUE;
    let is_spaced = before.ends_with(' ') && after.starts_with(' ');
    let is_single = strokes.chars().count() == 1;
    let (left, right) = (before.trim_end(), after.trim_start());
    let joins_dates = || {
        if strokes == "–" { joins_times(left, right) } else { !is_spaced && joins_months(before, after) }
    };
    let is_range = is_single && (joins_numbers(left, right) || joins_dates());
    let is_dash = match strokes {
        "–" => is_spaced,
        "--" if is_spaced => true,
        "--" | "---" => before.ends_with(is_words) && after.starts_with(is_words),
        _ => !strokes.is_ascii(),
    };
    is_dash && !is_range && (before.chars().rev().take(40).any(is_words) || (!is_single && !after.is_empty()))
}

fn joins_numbers(before: &str, after: &str) -> bool {
    let first = before.trim_end_matches(['%', '年', '月', '日', '万', '亿', '元', '倍', 'K', 'M', 'B']);
    let last = after.trim_start_matches(['$', '¥', '€']);
    // `in 2024—40% of it`, `$5M—20% above plan`.
    let is_other_and_share = (is_year(last_word(before))
        || first.len() < before.len() && !before.ends_with('%'))
        && leading_digits(last).len() < 4
        && last.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').starts_with('%');
    let first =
        if before.ends_with('元') && head(after, 16).contains('元') { first.trim_end() } else { first };
    first.ends_with(|c: char| c.is_ascii_digit()) && !leading_digits(last).is_empty() && !is_other_and_share
}

fn joins_months(before: &str, after: &str) -> bool {
    MONTHS.starts(after.trim_start()).is_some()
        && MONTHS.ends(before.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ')).is_some()
}

/// `Jan 5, 2024 – Mar 3`, `Monday – Friday`, `FY23 – FY24`, `2021 – present`, `9 am – 5 pm`.
fn joins_times(before: &str, after: &str) -> bool {
    let undated = before.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == ',');
    let is_of_a_kind = [&MONTHS, &WEEKDAYS].iter().any(|it| it.starts(after).and(it.ends(undated)).is_some());
    let period = first_word(after).trim_end_matches(|c: char| c.is_ascii_digit());
    let is_of_periods = is_period(period) && last_word(undated) == period;
    let is_open = undated.len() < before.len()
        && OPEN_ENDS.starts(after).is_some_and(|length| !after[length..].starts_with([' ', ',', '\'']));
    let hour = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':' || c == ' ');
    let is_hours =
        [last_word(before), first_word(hour)].iter().all(|it| ["am", "pm", "AM", "PM"].contains(it));
    is_of_a_kind || is_of_periods || is_open || is_hours
}
