//! Reads sections from an outline: a list or fenced template below a rule, or elsewhere in its file.

use super::clause::{Rule, clauses, restricts};
use super::lexicon::*;
use super::node::{Node, Shape};
use super::sections::{KNOWN, forbidden, required};
use super::titles::{is_bare_title, is_familiar, title};
use super::token::{Text, Token, Tokens, mentions};
use super::{Reading, Role};

/// Levels of an outline that are read as titles.
const DEEPEST: usize = 3;
/// Rules that get a copy of the file's structure; the bound keeps the work linear.
const MOST_REFERENCES: usize = 16;

#[derive(Default)]
struct Outline {
    titles: Vec<String>,
    nodes: Vec<usize>,
}

/// An outline under a heading or label such as "Report structure".
struct Structure {
    at: usize,
    outline: Outline,
    /// The label says that this is the structure of reports, so it binds even if no rule points at it.
    binds: bool,
    ordered: bool,
}

struct Reference {
    at: usize,
    ordered: bool,
    soft: bool,
}

/// The outlines of one file and the rules that ask for them.
#[derive(Default)]
pub struct Structures {
    owned: Vec<(usize, Reading, Vec<usize>)>,
    labelled: Vec<Structure>,
    references: Vec<Reference>,
}

impl Structures {
    pub fn note(&mut self, nodes: &[Node], at: usize, rule: &Rule) {
        let lead = rule.tokens.trim(STOP | COLON).since(STOP);
        let (ordered, soft) = (rule.tokens.has(ORDER), lead.has(SOFT));
        let refers = rule.sentences().any(refers_to_structure);
        let is_known = |clause: &[Token]| clause.only(KNOWN | SECTION | PRESET | FORMAT | BAN | OMIT);
        let last = clauses(lead)
            .filter(|clause| !clause.only(ORDER | PLAIN) || clause.has(REPORT))
            .last()
            .unwrap_or_default();
        let introduces = !nodes[at].children.is_empty() && is_known(last) && !restricts(lead);
        let outline = (introduces || refers).then(|| outline_below(nodes, at)).flatten();
        let Some(outline) = outline else {
            if refers {
                self.references.push(Reference { at, ordered, soft });
            }
            return;
        };
        let says_sections = last.has(SECTION | STRUCTURE);
        let is_about_a_section = last.until(MUST | HAVE).has(SECTION) && last.has(EVERY) && !last.has(REPORT);
        let top: Vec<_> = outline.titles.iter().filter(|title| !title.contains(" > ")).collect();
        let is_familiar = top.iter().filter(|title| is_familiar(title)).count() * 2 >= top.len();
        if is_about_a_section {
            return;
        }
        if last.has(BAN) != last.has(OMIT) {
            if last.has(SECTION) {
                self.owned.push((at, forbidden(&outline.titles, last, soft), outline.nodes));
            }
        } else if refers
            || last.has(MUST | HAVE | FOLLOW)
                && (last.has(SECTION) || lead.has(REPORT) && (says_sections || is_familiar))
        {
            self.owned.push((at, required(outline.titles, ordered, soft), outline.nodes));
        } else if says_sections || last.has(FORMAT) && last.has(REPORT) && is_familiar {
            let binds = last.has(PRESET)
                || lead.has(REPORT) && (is_familiar || nodes[outline.nodes[0]].shape == Shape::Code);
            self.labelled.push(Structure { at, outline, binds, ordered });
        }
    }

    pub fn resolve(mut self, nodes: &[Node], roles: &mut [Role]) {
        // Several structures serve several kinds of document, and nothing says which one a report is.
        if self.labelled.iter().any(|structure| structure.binds) {
            self.labelled.retain(|structure| structure.binds);
        }
        let structure = if self.labelled.len() == 1 { self.labelled.pop() } else { None };
        for (count, rule) in self.references.iter().enumerate() {
            let structure = structure.as_ref().filter(|_| count < MOST_REFERENCES);
            let titles = structure.map(|structure| structure.outline.titles.clone()).unwrap_or_default();
            let ordered = rule.ordered || structure.is_some_and(|structure| structure.ordered);
            self.owned.push((rule.at, required(titles, ordered, rule.soft), Vec::new()));
        }
        match (structure, self.references.first()) {
            (Some(Structure { at, outline, .. }), Some(rule)) => {
                let label = (nodes[at].shape != Shape::Item && at != rule.at).then_some(at);
                for node in outline.nodes.into_iter().chain(label) {
                    roles[node] = Role::ArgumentOf(rule.at);
                }
            }
            (Some(Structure { at, outline, binds: true, ordered }), None) => {
                self.owned.push((at, required(outline.titles, ordered, false), outline.nodes));
            }
            _ => {}
        }
        for (at, reading, arguments) in self.owned {
            let Role::Rule(readings) = &mut roles[at] else { continue };
            readings.push(reading);
            for node in arguments {
                roles[node] = Role::ArgumentOf(at);
            }
        }
    }
}

/// "Every report follows the preset structure".
fn refers_to_structure(sentence: &[Token]) -> bool {
    let Some(verb) = sentence.find(FOLLOW | SAY).filter(|_| sentence.has(STRUCTURE)) else { return false };
    let before = &sentence[..verb];
    let clause = sentence[verb - before.since(BREAK).len()..].until(BREAK);
    clause.has(STRUCTURE)
        && clause.has(PRESET | REPORT)
        && clause.only(KNOWN | PRESET | SECTION)
        && (clause.has(FOLLOW | PRESET) || clause.trim(FOLLOWING).ends(STRUCTURE))
        && !clause.has(ASIDE)
        && !restricts(before)
}

fn outline_below(nodes: &[Node], at: usize) -> Option<Outline> {
    let children = &nodes[at].children;
    let first = children.iter().copied().find(|&child| nodes[child].shape != Shape::Paragraph)?;
    let mut outline = Outline::default();
    match nodes[first].shape {
        Shape::Code => outline = Outline { titles: template_titles(&nodes[first].text), nodes: vec![first] },
        Shape::Item => add_items(nodes, at, "", 1, &mut outline),
        _ => {}
    }
    (!outline.titles.is_empty()).then_some(outline)
}

/// Adds the items below `parent`, if all of them are titles.
fn add_items(nodes: &[Node], parent: usize, path: &str, depth: usize, outline: &mut Outline) {
    let items = nodes[parent]
        .children
        .iter()
        .copied()
        .filter(|&item| nodes[item].shape == Shape::Item && !nodes[item].retired)
        .collect::<Vec<_>>();
    let items = if depth == 1 { without_appended_rules(nodes, &items) } else { &items };
    let Some(items) = items
        .iter()
        .copied()
        .map(|item| Some((item, item_title(&nodes[item].text, depth)?)))
        .collect::<Option<Vec<_>>>()
    else {
        return;
    };
    for (item, (title, is_optional)) in items {
        outline.nodes.push(item);
        if !is_optional && class_of(&title) & FURNITURE == 0 {
            outline.titles.push(format!("{path}{title}"));
            if depth < DEEPEST {
                add_items(nodes, item, &format!("{path}{title} > "), depth + 1, outline);
            }
        }
    }
}

/// A rule added to the end of a file that ends in an outline joins its list, and must not undo the outline.
fn without_appended_rules<'i>(nodes: &[Node], items: &'i [usize]) -> &'i [usize] {
    let is_title = |&&item: &&usize| {
        item_title(&nodes[item].text, 1).is_some() && !nodes[item].text.trim_end().ends_with(['。', '.'])
    };
    let (titles, rest) = items.split_at(items.iter().take_while(is_title).count());
    let is_sentence = |&item: &usize| {
        item_title(&nodes[item].text, 1).is_none() && nodes[item].text.trim_end().ends_with(['。', '.'])
    };
    if titles.len() >= 2 && rest.iter().all(is_sentence) { titles } else { items }
}

/// The title that an item starts with, and whether the item says that it may be left out.
fn item_title(item: &str, depth: usize) -> Option<(String, bool)> {
    let text = Text::new(item);
    let tokens = text.tokens();
    let head = tokens.until(COLON | DASH | ASIDE | STOP);
    let rest = &tokens[head.len()..];
    let is_optional = rest.has(ALLOW) || rest.starts(ASIDE) && mentions(rest[0].text, ALLOW | CONDITION);
    let title = match head {
        [quote] if quote.is(QUOTE) => title(quote.text.trim_start_matches('#')),
        _ if head.has(QUOTE) || (depth > 1 && head.has(COMMA)) => None,
        _ => title(&head.written()).filter(|title| is_bare_title(title)),
    };
    Some((title?, is_optional))
}

/// The highest headings of a template, below its title. Deeper ones are mostly samples.
fn template_titles(template: &str) -> Vec<String> {
    let headings = template.lines().filter_map(|line| {
        let text = line.trim_start_matches('#');
        (text.len() < line.len() && text.starts_with(' ')).then_some((line.len() - text.len(), text))
    });
    let mut headings: Vec<_> = headings.collect();
    if headings.split_first().is_some_and(|(first, rest)| rest.iter().all(|heading| heading.0 > first.0)) {
        headings.remove(0);
    }
    let top = headings.iter().map(|(level, _)| *level).min();
    let titles = headings.iter().filter(|(level, _)| Some(*level) == top).filter_map(|(_, text)| {
        let (name, note) = text.split_once(['(', '（', ':', '：']).unwrap_or((text, ""));
        title(name).filter(|_| !mentions(note, ALLOW | CONDITION))
    });
    titles.collect()
}
