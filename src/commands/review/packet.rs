//! All that an independent reviewer may see. It holds nothing from lessons, preferences, scores or git.

use std::collections::BTreeMap;
use std::ops::Range;

use base::finding::digest;
use base::source::{LineIndex, Position, RULE_FILE_LIMIT, without_lone_cr};
use lint::rulebook::{Layer, NamedRule, Status, markdown_events, opens_block};
use pulldown_cmark::{CodeBlockKind, Event, Tag};
use serde::Serialize;

use super::content_id;
use crate::run::Job;

pub struct Packet<'a> {
    pub path: &'a str,
    pub content: String,
    pub standard: String,
    pub rules: Vec<ManualRule<'a>>,
    pub reviewer: Option<&'a str>,
    pub reviewer_brief: Option<&'a str>,
    /// The report's front matter, without its fences.
    pub brief: Option<&'a str>,
    /// The rest of the report.
    pub report: String,
}

/// A hard rule that no check runs in full. A rule under the heading "Never" means nothing without that heading.
#[derive(Serialize)]
pub struct ManualRule<'a> {
    pub id: &'a str,
    pub text: &'a str,
    /// If checks run the rest of it, the clauses that are left.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub unread: &'a [String],
    /// The templates and samples that follow it, with their fences.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fenced: Vec<String>,
    /// Those that it stands under, outermost first.
    pub headings: Vec<String>,
    /// How far it is indented, which ties it to the rule above.
    pub indent: usize,
}

impl<'a> Packet<'a> {
    pub fn new(job: &'a Job, text: &'a str, reviewer: Option<&'a str>) -> Self {
        let (content, document) = (content_id(text), job.context().parse(&job.path, text));
        let (text, matter) = (document.source, document.front_matter.unwrap_or_default());
        let is_end = ['\n', '\r'];
        let inside =
            text[matter.clone()].trim_end().split_once(is_end).and_then(|(_, rest)| rest.rsplit_once(is_end));
        let rules = manual_rules(job);
        let reviewer_brief =
            reviewer.and_then(|name| job.project.config.review.briefs.get(name)).map(String::as_str);
        Self {
            path: &job.path,
            content,
            standard: standard_id(&rules, reviewer_brief),
            rules,
            reviewer,
            reviewer_brief,
            brief: inside.map(|(fields, _)| fields.trim_matches(is_end)),
            report: [&text[..matter.start], &text[matter.end..]].concat(),
        }
    }
}

pub fn manual_rules(job: &Job) -> Vec<ManualRule<'_>> {
    let is_manual = |named: &&NamedRule| {
        named.rule.layer == Layer::Hard
            && (named.rule.has_manual_part() || named.rule.status() == Status::Incomplete)
    };
    let manual: Vec<&NamedRule> = job.rules.rules.iter().filter(is_manual).collect();
    let by_file = manual.chunk_by(|a, b| a.rule.source.path == b.rule.source.path);
    by_file.flat_map(|rules| in_context(job, rules)).collect()
}

/// Names what a reviewer judges by, whatever its order and white space. Users store these, so the recipe can never
/// change.
pub fn standard_id(rules: &[ManualRule], reviewer_brief: Option<&str>) -> String {
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    let rule = |rule: &ManualRule| {
        squeezed(&format!("{}/{}{}", rule.headings.join("/"), rule.text, rule.fenced.concat()))
    };
    let mut rules = Vec::from_iter(rules.iter().map(rule));
    rules.sort_unstable();
    digest(&[&rules.join("\n"), &squeezed(reviewer_brief.unwrap_or_default())], 8)
}

/// `rules` are those of one file, in order.
fn in_context<'a>(job: &Job, rules: &[&'a NamedRule]) -> Vec<ManualRule<'a>> {
    let text = job.project.rule_files.read(&rules[0].rule.source.path, RULE_FILE_LIMIT).unwrap_or_default();
    let text = without_lone_cr(&text);
    let (lines, written) = (LineIndex::new(&text), Vec::from_iter(text.lines()));
    let events = Vec::from_iter(markdown_events(&text));
    let headings = events.iter().filter_map(|(event, span)| match event {
        Event::Start(Tag::Heading { level, .. }) => Some((lines.position(span.start).line, level)),
        _ => None,
    });
    let (mut headings, mut open) = (headings.peekable(), Vec::new());
    let line_at = |number: usize| written.get(number - 1).copied().unwrap_or_default();
    let mut fenced = fenced_by_line(job, &rules[0].rule.source.path, &text, &events, &lines);
    let placed = rules.iter().map(|NamedRule { id, rule }| {
        while let Some((line, level)) = headings.next_if(|(line, _)| *line < rule.source.line) {
            open.retain(|(outer, _)| *outer < level);
            open.push((level, line_at(line).trim_matches(['#', ' ']).to_owned()));
        }
        let own = line_at(rule.source.line);
        let headings = open.iter().map(|(_, title)| title.clone()).collect();
        ManualRule {
            id,
            text: &rule.source.text,
            unread: &rule.unread,
            fenced: fenced.remove(&rule.source.line).unwrap_or_default(),
            headings,
            indent: own.len() - own.trim_start().len(),
        }
    });
    placed.collect()
}

/// By the line of each rule, the fenced text that stands in its item or that it leads into with a colon.
fn fenced_by_line(
    job: &Job,
    path: &str,
    text: &str,
    events: &[(Event, Range<usize>)],
    lines: &LineIndex,
) -> BTreeMap<usize, Vec<String>> {
    let sources = job.rules.rules.iter().map(|named| &named.rule.source).filter(|source| source.path == path);
    let mut leads_in = BTreeMap::from_iter(sources.map(|it| (it.line, it.text.ends_with([':', '：']))));
    let mut fenced = BTreeMap::<usize, Vec<String>>::new();
    for (event, span) in events {
        let Position { line, column } = lines.position(span.start);
        match event {
            Event::Start(Tag::Heading { .. }) => drop(leads_in.entry(line).or_default()),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) if !opens_block(event) => {
                let owner =
                    leads_in.range(..line).next_back().filter(|(_, leads_in)| **leads_in || column > 1);
                if let Some((line, _)) = owner {
                    fenced.entry(*line).or_default().push(text[span.clone()].trim_end().to_owned());
                }
            }
            _ => {}
        }
    }
    fenced
}
