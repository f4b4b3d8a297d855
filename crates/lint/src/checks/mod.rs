//! The checks, and the one registry that lists them.

mod accounts;
mod arithmetic;
mod banned_phrases;
mod cited_sources;
mod condition;
mod context;
mod copied_text;
mod cues;
mod dashes;
mod declared_scope;
mod elements;
mod fault;
mod forbidden_sections;
mod in_pages;
mod labelled_judgements;
mod labels;
mod length;
mod links;
mod mentions;
mod notes;
mod outline;
mod own_figures;
mod paragraph_endings;
mod patterns;
mod phrases;
mod quotations;
mod replacement;
mod report;
mod required_fields;
mod required_sections;
mod required_terms;
mod required_topic;
mod sentence_length;
mod settings;
mod sourced_numbers;
mod stand_in;
mod standing;
mod support;
mod timeline;
mod tokens;
mod traceable_numbers;

use document::{Document, Title};
use pages::Citing;

use crate::wording::Wordings;
use condition::{Aliases, Condition};
pub use context::{Context, Sources};
pub use copied_text::{Survey, hashes};
pub use fault::Fault;
pub use links::{addresses, linked_file, linked_files};
pub use notes::{Notes, bibliography_paths};
pub use report::MOST_LINKS;
use report::{Report, Scope};
pub use settings::{Holds, Key, SettingError, Settings};
pub use sourced_numbers::{Claim, NumberCounts, PageState, claims};
pub use standing::Standing;
pub use support::Cited;

/// Every kind of check, in the order that the docs list them.
pub const CHECKS: &[CheckSpec] = &[
    sourced_numbers::SPEC,
    banned_phrases::SPEC,
    required_sections::SPEC,
    forbidden_sections::SPEC,
    labelled_judgements::SPEC,
    timeline::SPEC,
    required_topic::SPEC,
    declared_scope::SPEC,
    required_terms::SPEC,
    required_fields::SPEC,
    elements::SPEC,
    sentence_length::SPEC,
    length::SPEC,
    dashes::SPEC,
    paragraph_endings::SPEC,
    traceable_numbers::SPEC,
    copied_text::SPEC,
    quotations::SPEC,
    cited_sources::SPEC,
    arithmetic::SPEC,
];

/// A kind of check: its name, its keys, its wordings, and how to build it from their values.
pub struct CheckSpec {
    pub name: &'static str,
    pub keys: &'static [Key],
    /// How plain words turn it on.
    pub wordings: Wordings,
    build: fn(&Settings) -> Result<Box<dyn Check>, SettingError>,
}

impl CheckSpec {
    pub fn named(name: &str) -> Option<&'static Self> {
        CHECKS.iter().find(|kind| kind.name == name)
    }

    /// Reads this kind's own keys, `where`, `in-section` and `except-sections`; other keys are the rulebook's.
    pub fn compile(&self, settings: &Settings) -> Result<Compiled, SettingError> {
        let (condition, scope) = (Condition::read(settings)?, Scope::read(settings)?);
        Ok(Compiled { condition, scope, check: (self.build)(settings)? })
    }
}

trait Check: std::any::Any + Send + Sync {
    fn run(&self, report: &Report) -> CheckOutput;

    /// The titles that this check demands, which no other check may object to.
    fn required_titles(&self) -> Vec<&Title> {
        Vec::new()
    }

    fn caution(&self) -> Option<&str> {
        None
    }

    fn compares_reports(&self) -> bool {
        false
    }

    /// Whether it faults what a report lacks, rather than what it says.
    fn demands(&self) -> bool {
        false
    }

    /// Whether it keeps words or titles out of a report.
    fn bans(&self) -> bool {
        false
    }

    /// Whether it passes over a report's first heading, which is its title.
    fn skips_title(&self) -> bool {
        false
    }

    /// Whether `--fix` may mend its faults.
    fn fixes(&self) -> bool {
        false
    }

    /// Whether each of its faults says that a cited page lacks something.
    fn faults_only_by_pages(&self) -> bool {
        false
    }

    /// Whether it judges the name of a report's file, and none of its text.
    fn reads_file_name(&self) -> bool {
        false
    }

    /// Whether it allows `field` only the values of a list.
    fn closes(&self, _field: &Aliases) -> bool {
        false
    }

    /// What it asks for in plain words, where its keys are hard to read one by one.
    fn description(&self) -> Option<String> {
        None
    }

    fn lists_claims(&self) -> bool {
        false
    }

    /// Every number, as it judges them.
    fn claims(&self, _: &Report) -> Vec<Claim> {
        Vec::new()
    }

    /// Adds the passages of pages that its verdicts rest on.
    fn save_passages(&self, _: &Report, _: &mut Citing) {}
}

/// Past so many in one report, each check gives one more, which stands for the rest.
const MOST_FAULTS: usize = 200_000;

/// What one check found in one report.
#[derive(Default)]
struct CheckOutput {
    faults: Vec<Fault>,
    numbers: Vec<sourced_numbers::JudgedNumber>,
}

impl FromIterator<Fault> for CheckOutput {
    fn from_iter<I: IntoIterator<Item = Fault>>(faults: I) -> Self {
        Self { faults: faults.into_iter().take(MOST_FAULTS + 1).collect(), numbers: Vec::new() }
    }
}

/// A check with its settings, ready to run on any number of reports.
pub struct Compiled {
    condition: Condition,
    scope: Scope,
    check: Box<dyn Check>,
}

impl Compiled {
    /// Whether the report is of a kind that `where` names.
    pub fn holds_for(&self, document: &Document) -> bool {
        self.condition.holds_for(document)
    }

    /// The fields of `where` whose values none of `others` keeps to a list.
    pub fn open_fields<'c>(
        &self,
        others: impl Iterator<Item = &'c Self> + Clone,
    ) -> impl Iterator<Item = &str> {
        let is_open = move |field: &&Aliases| !others.clone().any(|other| other.check.closes(field));
        self.condition.fields().filter(is_open).map(|field| field.written.as_str())
    }

    pub fn demands(&self) -> bool {
        self.check.demands()
    }

    pub fn bans(&self) -> bool {
        self.check.bans()
    }

    pub fn skips_title(&self) -> bool {
        self.check.skips_title()
    }

    pub fn fixes(&self) -> bool {
        self.check.fixes()
    }

    pub fn faults_only_by_pages(&self) -> bool {
        self.check.faults_only_by_pages()
    }

    /// Whether [`claims`] can list the numbers as this judges them.
    pub fn lists_claims(&self) -> bool {
        self.check.lists_claims()
    }

    pub fn reads_file_name(&self) -> bool {
        self.check.reads_file_name()
    }

    pub fn description(&self) -> Option<String> {
        self.check.description()
    }

    /// Whether this needs a [`Survey`] of all reports before it can run on one.
    pub fn compares_reports(&self) -> bool {
        self.check.compares_reports()
    }

    /// A setting that is valid and probably does not do what its author meant.
    pub fn caution(&self) -> Option<&str> {
        self.check.caution()
    }
}

/// A check that applies to a report.
#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub check: &'a Compiled,
    /// False for a preference, which must never change what a hard rule finds.
    pub hard: bool,
}

/// What the checks found in one report.
#[derive(Default)]
pub struct Faults {
    /// Each fault with the index of its check.
    pub faults: Vec<(usize, Fault)>,
    pub numbers: NumberCounts,
    /// The index of each check with `in-section`, and whether the report has such a section.
    pub confined: Vec<(usize, bool)>,
    /// It has checks, and `where` keeps each of them from it.
    pub is_of_no_kind: bool,
}

/// Runs `checks` on the report at `path`.
pub fn run(document: &Document, path: &str, context: Context, checks: &[Applied]) -> Faults {
    let (mut faults, mut numbers, mut confined) = (Vec::new(), Vec::new(), Vec::new());
    let selections = elements::Selections::default();
    let mut report =
        Report { checks, selections: Some(&selections), ..Report::whole(document, path, context) };
    let mut holding = checks.iter().enumerate().filter(|(_, it)| it.check.holds_for(document)).peekable();
    let is_of_no_kind = !checks.is_empty() && holding.peek().is_none();
    for (index, applied) in holding {
        (report.scope, report.hard) = (applied.check.scope.blocks(document), applied.hard);
        confined.extend(applied.check.scope.is_met_in(document).map(|is_met| (index, is_met)));
        let mut found = applied.check.check.run(&report);
        let room = MOST_FAULTS.saturating_sub(faults.len());
        if found.faults.len() > room {
            found.faults.truncate(room + 1);
            found.faults[room].message += &format!(
                "; the rule's later findings are not listed, as the report is past the limit of {MOST_FAULTS}"
            );
        }
        faults.extend(found.faults.into_iter().map(|fault| (index, fault)));
        numbers.append(&mut found.numbers);
    }
    Faults { faults, numbers: NumberCounts::of(numbers), confined, is_of_no_kind }
}

/// What must be saved of the pages that a report cites, for `checks` and `claims` to find the same without them.
pub fn passages(document: &Document, path: &str, context: Context, checks: &[Applied]) -> Citing {
    let (mut citing, report) = (Citing::default(), Report::whole(document, path, context));
    for (_, address) in addresses(document) {
        let page = context.sources.pages.page(&address);
        let records = || page.records.iter().map(|record| &record.facts);
        let dated = records().find(|facts| facts.published.is_some());
        let telling = [records().next(), records().find(|facts| facts.is_visit()), dated];
        telling.into_iter().flatten().for_each(|facts| citing.add(&address, facts, None));
    }
    if checks.iter().all(|applied| !applied.check.lists_claims()) {
        sourced_numbers::by_default().save_passages(&report, &mut citing);
    }
    checks.iter().for_each(|applied| applied.check.check.save_passages(&report, &mut citing));
    citing
}
