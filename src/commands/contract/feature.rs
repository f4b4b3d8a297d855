//! From the sections of a contract to its features, with every path and rule resolved.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::finding::{Notice, Quotable, Topic};
use base::source::{self, Span};
use base::suggest;
use base::words::word_groups;
use document::Format;
use lint::rulebook::{Config, Globs, Layer, NamedRule, RuleCheck, RuleSet, Rulebook};

use super::outline::{Field, Label, Section, Value};
use crate::shared;

word_groups!("contract.txt": ALL = "all", NONE = "none", FEATURE = "feature");

const LABELS: [&str; 3] = ["Deliverables", "Rules", "Paths"];
/// Books that an agent keeps while it works on any feature.
const BOOKS: [&str; 3] = ["MEMORY.md", shared::FOLDER, pages::CITED_FOLDER];

pub struct Feature {
    pub id: String,
    pub title: String,
    pub line: usize,
    /// From the project's root.
    pub deliverables: Vec<String>,
    /// Whether no hard rule may give an error.
    pub(super) has_all_rules: bool,
    /// The ids of the rules that may give no finding at all.
    pub(super) rules: BTreeSet<String>,
    paths: Globs,
}

impl Feature {
    pub(super) fn may_touch(&self, path: &str) -> bool {
        let is_book = BOOKS.iter().any(|book| source::is_within(path, book))
            && !source::is_within(path, ".agents/skills");
        is_book || self.deliverables.iter().any(|own| own == path) || self.paths.matches(path)
    }

    /// The deliverables that rules run on.
    pub(super) fn reports(&self, config: &Config) -> impl Iterator<Item = &String> {
        let has_rules = self.has_all_rules || !self.rules.is_empty();
        let is_report = move |path: &str| Format::of(path).is_some() || config.could_be_report(path);
        self.deliverables.iter().filter(move |path| has_rules && is_report(path))
    }
}

pub struct Reader<'a> {
    pub file: Quotable<'a>,
    pub book: Rulebook<'a>,
    pub mistakes: Vec<Notice>,
}

impl Reader<'_> {
    pub fn features(&mut self, sections: &[Section]) -> Vec<Feature> {
        let has_fields = |section: &Section| section.fields.iter().any(|field| field.label.is_ok());
        let levels: BTreeSet<_> = sections.iter().filter(|it| has_fields(it)).map(|it| it.level).collect();
        let mut features: Vec<Feature> = Vec::new();
        for section in sections {
            let (id, title) = split_heading(&section.heading);
            // A feature whose fields were forgotten or misspelt must not drop out of the contract.
            let is_misspelt = |label: &String| misspelt(label) == Some(LABELS[0]);
            let looks_like_one = levels.contains(&section.level) && !title.is_empty() && is_id(id)
                || section.fields.iter().any(|field| field.label.as_ref().is_err_and(is_misspelt));
            if !has_fields(section) && !looks_like_one {
                continue;
            }
            if !is_id(id) {
                let span = if section.level.is_some() { &section.span } else { &section.fields[0].span };
                self.note(
                    span,
                    "this feature has no id".into(),
                    "head it with one word, as in `## acme: Profile of Acme`",
                );
            } else if let Some(twin) = features.iter().find(|other| other.id.eq_ignore_ascii_case(id)) {
                let message = format!("the id `{id}` is already used on line {}", twin.line);
                self.note(&section.span, message, "give each feature an id of its own");
            } else {
                features.push(self.feature(section, id, title));
            }
        }
        features
    }

    fn feature(&mut self, section: &Section, id: &str, title: &str) -> Feature {
        let known = self.mistakes.len();
        self.note_slips(&section.fields);
        let values = |label| {
            section
                .fields
                .iter()
                .filter(move |field| field.label == Ok(label))
                .flat_map(|field| &field.values)
        };
        let mut seen = BTreeSet::new();
        let deliverables = values(Label::Deliverables).filter_map(|value| self.deliverable(value));
        let deliverables: Vec<String> = deliverables.filter(|path| seen.insert(path.clone())).collect();
        if deliverables.is_empty() && self.mistakes.len() == known {
            let help = "add a line such as `- Deliverables: reports/acme.md`; if this is no feature, take the colon out of its heading";
            self.note(&section.span, format!("the feature `{id}` has no deliverables"), help);
        }
        let mut rules = BTreeSet::new();
        let named = values(Label::Rules).filter(|value| !ALL.has(&value.text) && !NONE.has(&value.text));
        for value in named.filter(|_| !deliverables.is_empty()) {
            rules.extend(self.rules(value, &deliverables));
        }
        Feature {
            id: id.to_owned(),
            title: title.to_owned(),
            line: self.file.lines.position(section.span.start).line,
            has_all_rules: values(Label::Rules).next().is_none()
                || values(Label::Rules).any(|it| ALL.has(&it.text)),
            paths: self.globs(values(Label::Paths)),
            deliverables,
            rules,
        }
    }

    fn note_slips(&mut self, fields: &[Field]) {
        let mut given = Vec::new();
        for Field { label, span, values } in fields {
            match label {
                Ok(label) if given.contains(label) => {
                    let help = "join the two, or give the second feature a heading such as `## acme: Profile of Acme`";
                    self.note(span, "this field is given twice under one heading".into(), help);
                }
                Ok(_) if values.is_empty() => {
                    self.note(
                        span,
                        "this field is empty".into(),
                        "give its values after the colon, or in a list below it",
                    );
                }
                Ok(label) => given.push(*label),
                Err(label) if label.starts_with("##") => {
                    self.note(span, "this line is no heading".into(), "put a space after `##`");
                }
                Err(label) => {
                    if let Some(meant) = misspelt(label) {
                        self.note(
                            span,
                            format!("unknown field `{label}`"),
                            &format!("did you mean `{meant}`?"),
                        );
                    }
                }
            }
        }
    }

    fn deliverable(&mut self, Value { text, span }: &Value) -> Option<String> {
        let written = text.replace('\\', "/");
        let folder = if written.starts_with('/') { "" } else { source::folder_of(self.file.path) };
        let path = source::join(folder, written.trim_start_matches('/')).filter(|path| !path.is_empty());
        let problem = match path {
            None => "is not a file of the project",
            Some(_) if written.contains('*') || written.ends_with('/') => "is not one file",
            path => return path,
        };
        self.note(
            span,
            format!("`{text}` {problem}"),
            "list each deliverable by its path from the contract's folder",
        );
        None
    }

    fn globs<'v>(&mut self, values: impl Iterator<Item = &'v Value>) -> Globs {
        let (folder, mut patterns) = (source::folder_of(self.file.path), Vec::new());
        for Value { text, span } in values.filter(|value| !NONE.has(&value.text)) {
            match Globs::new(folder, std::slice::from_ref(text)) {
                Ok(_) => patterns.push(text.clone()),
                Err(problem) => {
                    self.note(span, problem, "list the files, folders or globs that the feature may touch")
                }
            }
        }
        Globs::new(folder, &patterns).unwrap_or_default()
    }

    /// The ids that a value stands for: it is a rule's id, or the name of a check that hard rules use.
    fn rules(&mut self, Value { text, span }: &Value, deliverables: &[String]) -> Vec<String> {
        let sets: Vec<(&String, Arc<RuleSet>)> =
            deliverables.iter().map(|path| (path, self.book.rules_in(source::folder_of(path)))).collect();
        let is_meant = |named: &NamedRule, check: &RuleCheck| {
            named.id == *text || check.name == text && named.rule.layer == Layer::Hard
        };
        let running = sets
            .iter()
            .filter(|(path, _)| Format::of(path).is_some())
            .flat_map(|(path, set)| set.checks_for(path));
        let ids: Vec<String> = running
            .filter(|(named, check, _)| is_meant(named, check))
            .map(|(named, ..)| named.id.clone())
            .collect();
        if !ids.is_empty() {
            return ids;
        }
        let all = || sets.iter().flat_map(|(_, set)| &set.rules);
        let listed = "`evalcheck rules` shows each rule with its id and its check";
        match all()
            .find(|named| named.id == *text || named.rule.checks.iter().any(|check| is_meant(named, check)))
        {
            Some(named) if named.rule.is_runnable() => {
                self.note(
                    span,
                    format!("the rule `{text}` applies to no deliverable of this feature"),
                    listed,
                );
            }
            Some(_) => {
                self.note(span, format!("no check runs the rule `{text}`"), "leave it to `evalcheck review`")
            }
            None => {
                let nearest = suggest::nearest(text, all().map(|named| named.id.as_str()));
                let help = nearest.map_or(listed.to_owned(), |id| format!("did you mean `{id}`?"));
                self.note(span, format!("unknown rule `{text}`"), &help);
                // The rule may be missing because its file is broken.
                if self.mistakes.iter().all(|mistake| mistake.topic == Topic::Contract) {
                    self.mistakes.extend(sets[0].1.notices.iter().cloned());
                }
            }
        }
        Vec::new()
    }

    fn note(&mut self, span: &Span, message: String, help: &str) {
        self.mistakes
            .push(self.file.point(Notice::error(Topic::Contract, message).with_help(help), span.clone()));
    }
}

fn misspelt(label: &str) -> Option<&'static str> {
    let is_near = |known: &&str| {
        let allowed = known.len() / 5;
        label.len() <= known.len() + allowed
            && strsim::osa_distance(&label.to_lowercase(), &known.to_lowercase()) <= allowed
    };
    LABELS.into_iter().find(is_near)
}

/// The id and the title.
fn split_heading(heading: &str) -> (&str, &str) {
    let (lead, title) = heading.split_once([':', '：']).unwrap_or((heading, ""));
    let after_word = FEATURE.starts(lead).map(|length| &lead[length..]).filter(|rest| rest.starts_with(' '));
    (after_word.map(str::trim).filter(|id| !id.is_empty()).unwrap_or(lead.trim()), title.trim())
}

/// One word, so that a trailer can list several.
fn is_id(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '/'))
}
