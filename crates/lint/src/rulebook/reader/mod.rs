//! Reads the nodes of a rule file as checks, with the wordings that each kind of check carries.

mod kinds;
mod stance;
mod subject;
mod unread;

pub use stance::{Stance, heads_rules};
pub use subject::{about_reports, setting, wording_asked_for};

pub use crate::wording::Reading;

use crate::checks::{CHECKS, CheckSpec};
use crate::wording::*;

pub enum Role {
    /// A rule in its own right.
    Rule(Meaning),
    /// Part of a list or outline that the rule at this node takes as its argument.
    ArgumentOf(usize),
}

#[derive(Default)]
pub struct Meaning {
    /// Empty for a manual rule.
    pub readings: Vec<Reading>,
    /// The clauses that no reading stands for, if there is a reading.
    pub unread: Vec<String>,
    /// For a table of rules, that of each row below the header.
    pub rows: Vec<Meaning>,
}

/// The role of each node of a rule file. Parents come before their children.
pub fn read(nodes: &[Node]) -> Vec<Role> {
    let texts = Vec::from_iter(nodes.iter().map(|node| match node.shape {
        Shape::Code | Shape::Table => Text::new(""),
        Shape::Heading(_) => Text::new(&node.text),
        Shape::Paragraph | Shape::Item => Text::new(&as_sentences(&node.text)),
    }));
    let mut meanings = Vec::from_iter(nodes.iter().map(|_| Meaning::default()));
    let mut file = read_nodes(nodes, &texts, &mut meanings);
    for kind in by_rank(CHECKS) {
        for (at, reading) in (kind.wordings.read_file)(&file) {
            add(&mut file, at, Reading { check: kind.name, ..reading });
        }
    }
    for (at, meaning) in meanings.iter_mut().enumerate() {
        for note in Vec::from_iter(file.readings[at].iter().flat_map(|reading| reading.notes.clone())) {
            read_note(&note, at, &mut file, &mut meaning.unread);
        }
    }
    drop_rivals(&mut file.readings);
    kinds::drop_differences(nodes, &mut file.readings);
    let roles = meanings.into_iter().enumerate().map(|(at, mut meaning)| {
        if let Some(owner) = file.owners[at] {
            return Role::ArgumentOf(owner);
        }
        meaning.readings = std::mem::take(&mut file.readings[at]);
        if let Some(rule) = &file.rules[at] {
            meaning.unread.splice(..0, unread::clauses(rule, &meaning.readings));
        }
        meaning
            .unread
            .extend(meaning.readings.iter().flat_map(|it| it.left_out.iter().chain(&it.unread)).cloned());
        Role::Rule(meaning)
    });
    roles.collect()
}

/// Reads each node in the context that its parents give it.
fn read_nodes<'a>(nodes: &'a [Node], texts: &'a [Text], meanings: &mut [Meaning]) -> FileText<'a> {
    let (readings, owners) = (vec![Vec::new(); nodes.len()], vec![None; nodes.len()]);
    let mut file = FileText { nodes, rules: Vec::with_capacity(nodes.len()), readings, owners };
    let mut contexts: Vec<Context> = Vec::with_capacity(nodes.len());
    for (at, node) in nodes.iter().enumerate() {
        let mut context = node.parent.map_or_else(Context::default, |parent| contexts[parent]);
        context.restricted |= node.retired;
        context.is_checklist |= node.is_task;
        let (mut rule, mut readings) = (None, Vec::new());
        match node.shape {
            _ if file.owners[at].is_some() || context.restricted => {}
            Shape::Code => {}
            Shape::Table => readings = read_table(node, context, &mut meanings[at]),
            _ => {
                let rule =
                    rule.insert(RuleText { place: Some((nodes, at)), ..RuleText::new(&texts[at], context) });
                readings = read_words(rule, CHECKS);
                context = context.below(node, rule);
            }
        }
        readings.into_iter().for_each(|reading| add(&mut file, at, reading));
        file.rules.push(rule);
        contexts.push(context);
    }
    file
}

fn add(file: &mut FileText, at: usize, reading: Reading) {
    if file.owners[at].is_none() {
        reading.arguments.iter().for_each(|&argument| file.owners[argument] = Some(at));
        file.readings[at].push(reading);
    }
}

fn by_rank(kinds: &'static [CheckSpec]) -> Vec<&'static CheckSpec> {
    let mut kinds = Vec::from_iter(kinds);
    kinds.sort_by_key(|kind| kind.wordings.rank);
    kinds
}

fn rank(reading: &Reading) -> u8 {
    CheckSpec::named(reading.check).map_or(u8::MAX, |kind| kind.wordings.rank)
}

/// The wordings that are data come last, so that a new one never changes the id of a rule that was read before.
fn read_words(rule: &RuleText, kinds: impl IntoIterator<Item = &'static CheckSpec> + Clone) -> Vec<Reading> {
    let read = |kind: &'static CheckSpec| {
        (kind.wordings.read)(rule).into_iter().map(|reading| Reading { check: kind.name, ..reading })
    };
    let mut readings = Vec::from_iter(kinds.clone().into_iter().flat_map(read));
    readings.sort_by_key(|reading| (rank(reading), reading.start));
    kinds.into_iter().for_each(|kind| kind.wordings.read_simple(kind.name, rule, &mut readings));
    readings
}

/// A table lists the arguments of a check in a column, or holds a rule in each row.
fn read_table(table: &Node, context: Context, meaning: &mut Meaning) -> Vec<Reading> {
    let read = |kind: &'static CheckSpec| {
        let readings = (kind.wordings.read_table)(table, context).into_iter();
        readings.map(|reading| Reading { check: kind.name, ..reading })
    };
    let mut readings = Vec::from_iter(CHECKS.iter().flat_map(read));
    if readings.is_empty() && lists_rules(table) {
        for row in table.rows().skip(1) {
            let text = Text::new(&row.join("; "));
            let rule = RuleText::new(&text, Context::default());
            let own = read_words(&rule, CHECKS);
            let unread = unread::clauses(&rule, &own);
            meaning.unread.extend(if own.is_empty() { vec![row.join(" | ")] } else { unread.clone() });
            readings.extend(own.iter().cloned());
            meaning.rows.push(Meaning { readings: own, unread, rows: Vec::new() });
        }
    }
    if readings.is_empty() {
        meaning.unread.clear();
    }
    readings.sort_by_key(rank);
    readings
}

/// Reads what an outline or a sentence says of a section as a rule for that section. What gives no check is `unread`.
fn read_note(note: &SectionNote, owner: usize, file: &mut FileText, unread: &mut Vec<String>) {
    let mut is_read = true;
    for clause in
        note.text.split([';', '；', '，', '。', '(', ')', '（', '）', '[', ']']).flat_map(|it| it.split(", "))
    {
        let mut readings = Vec::new();
        if clause.contains(char::is_numeric) {
            let text = Text::new(&format!("“{}” section: {clause}", note.title));
            let rule = RuleText::new(&text, Context::default());
            CHECKS.iter().for_each(|kind| kind.wordings.read_simple(kind.name, &rule, &mut readings));
            readings.retain(|reading| reading.values.contains_key("in-section"));
        }
        is_read &= !readings.is_empty() || !clause.contains(char::is_alphabetic);
        let own = &mut file.readings[file.owners[note.node].unwrap_or(note.node)];
        readings.retain(|reading| {
            !own.iter().any(|known| {
                known.check == reading.check
                    && known.values.get("in-section") == reading.values.get("in-section")
                    && known.values.get("select") == reading.values.get("select")
            })
        });
        own.extend(readings);
    }
    if is_read {
        return;
    }
    if note.node == owner {
        unread.push(note.text.clone());
    } else if file.owners[note.node] == Some(owner) && file.nodes[note.node].shape == Shape::Item {
        unread.push(file.nodes[note.node].one_line());
    }
}

/// Two patterns for a report's name cannot both hold, nor can the lengths of two kinds of report.
fn drop_rivals(readings: &mut [Vec<Reading>]) {
    for check in CHECKS {
        let is_candidate = |reading: &Reading| reading.kind.is_some() && reading.check == check.name;
        let candidates = || readings.iter().flatten().filter(|it| is_candidate(it));
        let mut so_far = Reading { check: check.name, ..Reading::default() };
        let is_rival = |reading: &Reading| {
            let is_rival = so_far.contradicts(reading);
            so_far.values.extend(reading.values.clone());
            is_rival
        };
        let has_several_kinds =
            candidates().zip(candidates().skip(1)).any(|(one, next)| one.kind != next.kind);
        if has_several_kinds && candidates().any(is_rival) {
            readings.iter_mut().for_each(|readings| readings.retain(|reading| !is_candidate(reading)));
        }
    }
}

/// Whether a line, read on its own, asks for any check.
pub fn gives_a_check(line: &str) -> bool {
    let text = Text::new(without_marker(line).unwrap_or(line));
    !read_words(&RuleText::new(&text, Context::default()), CHECKS).is_empty()
}

/// Whether the words order or forbid something. "Always" and "Must do" only head a list.
pub fn is_order(text: &str) -> bool {
    word_count(text) > 2 && mentions(text, BAN | MUST)
}

/// The check that a manual rule comes close to: its reading without its opening clauses or its unknown words.
/// Only a person can tell whether those mattered, so this is never run unasked.
pub fn suggest(text: &str) -> Option<Reading> {
    const MOST_CLAUSES: usize = 3;
    let text = Text::new(text);
    let tokens = text.tokens();
    if tokens.has(FOREIGN | SPECIMEN) {
        return None;
    }
    let later = tokens.iter().filter(|mark| mark.is(BREAK)).map(|mark| mark.start + mark.text.len());
    std::iter::once(0).chain(later).take(MOST_CLAUSES).find_map(|start| {
        let text = Text::new(&text.as_str()[start..]);
        let read = |context| read_words(&RuleText::new(&text, context), CHECKS);
        // A title, phrase or field would lose some of its own words, and a length its subject.
        let is_sound =
            |reading: &Reading| CheckSpec::named(reading.check).is_some_and(|it| it.wordings.bears_gaps);
        let loosely =
            || read(Context { drops_unknown_words: true, ..Context::default() }).into_iter().find(is_sound);
        read(Context::default()).into_iter().next().or_else(loosely)
    })
}
