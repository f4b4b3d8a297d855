//! The sections that an outline lists: as items, as headings of the file, or in a fenced template.

use base::words::word_groups;
use document::without_numbering;

use crate::wording::*;

word_groups!("rules/sections.txt": BOUNDS = "bounds", IF_EMPTY = "if-empty", SIZES = "sizes");

/// Levels of an outline that are read as titles.
const DEEPEST: usize = 3;
/// Fewer headings or paragraphs below a label may be a discussion of the structure.
const FEWEST_HEADINGS: usize = 3;

#[derive(Default)]
pub struct Outline {
    pub titles: Vec<String>,
    /// The nodes that are nothing but the outline.
    pub nodes: Vec<usize>,
    pub notes: Vec<SectionNote>,
    pub is_template: bool,
}

impl Outline {
    /// The list or template straight below a node.
    pub fn below(nodes: &[Node], at: usize) -> Option<Outline> {
        let first =
            nodes[at].children.iter().copied().find(|&child| nodes[child].shape != Shape::Paragraph)?;
        let mut outline = Outline::default();
        match nodes[first].shape {
            Shape::Code => outline.add_template(first, &nodes[first].text),
            Shape::Item => outline.add_items(nodes, at, "", 1),
            _ => {}
        }
        (!outline.titles.is_empty()).then_some(outline)
    }

    /// Subheadings or paragraphs that are numbered, or mostly usual titles. They stay rules, with what is below them.
    pub fn of_headings(nodes: &[Node], at: usize) -> Option<Outline> {
        let is_numbered = |node: &Node| without_numbering(&node.text).len() < node.text.len();
        let is_part = |&part: &usize| match nodes[part].shape {
            Shape::Heading(_) => !nodes[part].retired,
            shape => {
                shape == Shape::Paragraph && is_numbered(&nodes[part]) && !nodes[part].children.is_empty()
            }
        };
        let (mut outline, mut numbered) = (Outline::default(), 0);
        for part in nodes[at].children.iter().copied().filter(is_part) {
            numbered += usize::from(is_numbered(&nodes[part]));
            outline.add_heading(part, &nodes[part].text);
        }
        let (all, familiar) = (outline.titles.len(), outline.familiar());
        (all >= FEWEST_HEADINGS && (familiar * 2 > all || familiar > 1 && numbered >= all)).then_some(outline)
    }

    /// How many of its top titles are usual ones.
    pub fn familiar(&self) -> usize {
        self.top().filter(|title| is_familiar(title)).count()
    }

    pub fn top(&self) -> impl Iterator<Item = &String> {
        self.titles.iter().filter(|title| !title.contains(" > "))
    }

    fn add(&mut self, node: usize, path: &str, title: &str, note: &str) {
        // No report has a "Top N" section.
        if title.split(' ').any(|word| word == "N") {
            return;
        }
        self.titles.push(format!("{path}{title}"));
        let title = title.split('|').next().unwrap_or(title);
        if note.contains(char::is_alphabetic) {
            self.notes.push(SectionNote { node, title: title.to_owned(), text: note.to_owned() });
        }
    }

    /// Whether it was added. One with `+` or `→` describes its section, and does not name it.
    fn add_heading(&mut self, node: usize, heading: &str) -> bool {
        let (name, note) = heading.split_at(heading.find(['(', '（', ':', '：']).unwrap_or(heading.len()));
        let is_described = name.contains(" + ") || name.contains('→');
        let name = title(name.trim_start_matches(|c: char| !c.is_alphanumeric() && !"[{<".contains(c)))
            .filter(|name| !is_described && !is_furniture(name));
        let Some(name) = name.filter(|_| !is_optional(note.trim_start_matches([':', '：']))) else {
            return false;
        };
        self.add(node, "", &name.replace(" / ", "|"), note.trim_start_matches([':', '：']));
        true
    }

    /// The highest headings of a template, below its title. Deeper ones are mostly samples.
    fn add_template(&mut self, node: usize, template: &str) {
        let lines = Vec::from_iter(template.lines().filter(|line| !line.trim().is_empty()));
        let level = |line: &str| {
            let text = line.trim_start_matches('#');
            let is_numbered = line
                .split_once('、')
                .is_some_and(|(number, _)| number.chars().all(|c| "一二三四五六七八九十".contains(c)));
            if is_numbered {
                Some(2)
            } else {
                (text.len() < line.len() && text.starts_with(' ')).then_some(line.len() - text.len())
            }
        };
        let has_marks = lines.iter().any(|line| line.starts_with("##"));
        let headings = (0..lines.len()).filter(|&at| !has_marks || lines[at].starts_with('#'));
        let mut headings = Vec::from_iter(headings.filter_map(|at| Some((level(lines[at])?, at))));
        if headings.split_first().is_some_and(|(first, rest)| rest.iter().all(|heading| heading.0 > first.0))
        {
            headings.remove(0);
        }
        let top = headings.iter().map(|(level, _)| *level).min();
        for &(_, at) in headings.iter().filter(|(level, _)| Some(*level) == top) {
            let slot = lines.get(at + 1).filter(|next| next.starts_with(['[', '(', '（']));
            if self.add_heading(node, lines[at].trim_start_matches('#'))
                && let (Some(slot), Some(title)) = (slot, self.titles.last())
            {
                self.notes.push(SectionNote { node, title: title.clone(), text: (*slot).to_owned() });
            }
        }
        (self.nodes, self.is_template) = (vec![node], true);
    }

    /// Adds the items below `parent`, if all of them are titles.
    fn add_items(&mut self, nodes: &[Node], parent: usize, path: &str, depth: usize) {
        let is_item = |&item: &usize| {
            nodes[item].shape == Shape::Item
                && !nodes[item].retired
                && BOUNDS.starts(&nodes[item].text).is_none()
        };
        let items = Vec::from_iter(nodes[parent].children.iter().copied().filter(is_item));
        let items = if depth == 1 { without_appended_rules(nodes, &items) } else { &items };
        let parts = items.iter().map(|&item| Some((item, item_title(&nodes[item].text, depth)?)));
        for (item, (title, note)) in parts.collect::<Option<Vec<_>>>().unwrap_or_default() {
            self.nodes.push(item);
            if !is_optional(&note) && !is_furniture(&title) {
                self.add(item, path, &title, &note);
                if depth < DEEPEST {
                    self.add_items(nodes, item, &format!("{path}{title} > "), depth + 1);
                }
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

/// The title that an item starts with, and what the item goes on to say of it.
fn item_title(item: &str, depth: usize) -> Option<(String, String)> {
    let text = Text::new(item);
    let tokens = text.tokens();
    let head = tokens.until(COLON | DASH | ASIDE | STOP);
    // "Summary with a recommendation" is a summary.
    let link = head.iter().position(|word| word.text == "with").filter(|&at| head[..at].ends(TITLE));
    let link = link.or(head.find(COMMA).filter(|&at| head[at + 1..].starts(CONDITION | ALLOW)));
    let head = &head[..link.unwrap_or(head.len())];
    let title = match head {
        [quote] if quote.is(QUOTE) => title(quote.text.trim_start_matches('#')),
        _ if head.has(QUOTE) || (depth > 1 && head.has(COMMA)) => None,
        [size, usual] if usual.is(TITLE) && SIZES.ends(size.text).is_some() => title(usual.text),
        _ => title(&head.written()).filter(|title| is_bare_title(title)).map(with_alternatives),
    };
    let note = tokens[head.len()..]
        .skip(COLON | DASH | STOP | COMMA)
        .first()
        .map_or("", |word| &text.as_str()[word.start..]);
    Some((title?, note.to_owned()))
}

/// Either of `Sources / References` will do, where `Pricing / Packaging` is one title.
fn with_alternatives(title: String) -> String {
    if title.split(" / ").all(|part| class_of(part).meets(TITLE)) { title.replace(" / ", "|") } else { title }
}

/// "Title and date".
fn is_furniture(title: &str) -> bool {
    let text = Text::new(title);
    let words = text.tokens();
    words.has(FURNITURE) && words.only(FURNITURE | SEPARATOR)
}

/// Whether a note lets its section be left out. "With an optional chart" speaks of the chart.
pub fn is_optional(note: &str) -> bool {
    let text = Text::new(note);
    let tokens = text.tokens();
    let inside = note.trim_matches(['(', ')', '（', '）']);
    if IF_EMPTY.occurs_in(note) && mentions(inside, SAY | LABEL) && !mentions(inside, ALLOW | BAN | OMIT) {
        return false;
    }
    let allows = |clause: &[Token]| {
        clause.starts(ALLOW)
            || clause.trim(ASIDE).ends(ALLOW)
            || clause.has(ALLOW) && !clause.has(UNKNOWN | PART)
            || clause.has(OMIT) && clause.has(CONDITION | ALLOW)
            || clause.starts(CONDITION)
    };
    tokens.first().is_some_and(|aside| aside.is(ASIDE) && mentions(aside.text, ALLOW | CONDITION))
        || tokens.split(|word| word.is(BREAK | STOP)).any(allows)
}
