//! A report as one check sees it: the document, narrowed to the sections that the rule covers.

use document::{Document, Extent, Quantity, Sentence, Title};

use super::elements::Selections;
use super::outline::{self, Name};
use super::{Applied, Context, SettingError, Settings};

/// How long a chain of reports may be, each resting on the next.
pub const MOST_LINKS: usize = 4;

pub struct Report<'a> {
    pub document: &'a Document<'a>,
    pub path: &'a str,
    pub context: Context<'a>,
    /// How many more links to other reports may be followed from here.
    pub links_left: usize,
    /// For each block, whether the rule covers it. `None` where it covers all.
    pub scope: Option<Vec<bool>>,
    /// Every check on this report, and whether the one that is running is a hard rule.
    pub checks: &'a [Applied<'a>],
    pub hard: bool,
    /// What the checks of one run over this report share.
    pub selections: Option<&'a Selections>,
}

impl<'a> Report<'a> {
    pub fn whole(document: &'a Document, path: &'a str, context: Context<'a>) -> Self {
        Self {
            document,
            path,
            context,
            links_left: MOST_LINKS,
            scope: None,
            checks: &[],
            hard: true,
            selections: None,
        }
    }

    #[inline]
    pub fn covers(&self, block: usize) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope[block])
    }

    /// The titles that the report's rules demand. A preference cannot excuse what a hard rule forbids.
    pub fn required_titles(&self) -> impl Iterator<Item = &Title> {
        let binding = self.checks.iter().filter(|other| other.hard || !self.hard);
        let binding = binding.filter(|other| other.check.holds_for(self.document));
        binding.flat_map(|other| other.check.check.required_titles())
    }

    pub fn sentences(&self) -> impl Iterator<Item = &Sentence> {
        self.document.sentences.iter().filter(|sentence| self.covers(sentence.block))
    }

    /// Each covered sentence that has quantities, by its index, with them.
    pub fn quantities_by_sentence(&self) -> impl Iterator<Item = (usize, &[Quantity])> {
        let mut rest = self.document.quantities();
        self.document.sentences.iter().enumerate().filter_map(move |(index, sentence)| {
            let own;
            (own, rest) = rest
                .split_at(rest.iter().take_while(|quantity| quantity.text.start < sentence.text.end).count());
            (!own.is_empty() && self.covers(sentence.block)).then_some((index, own))
        })
    }

    /// Where a finding about all that the rule covers belongs.
    pub fn first_heading(&self) -> Option<Extent> {
        self.document
            .sections
            .iter()
            .find(|section| self.covers(section.blocks.start))
            .map(|section| section.heading.clone())
    }

    /// The covered sentence that holds the byte at `position` of the prose.
    pub fn sentence_at(&self, position: usize) -> Option<&Sentence> {
        let sentence = &self.document.sentences[self.document.sentence_at(position)?];
        self.covers(sentence.block).then_some(sentence)
    }
}

/// The keys `in-section` and `except-sections`.
pub struct Scope {
    only: Vec<Vec<Name>>,
    except: Vec<Vec<Name>>,
}

impl Scope {
    pub fn read(settings: &Settings) -> Result<Self, SettingError> {
        let paths = |key| {
            let written = settings.strings(key)?.unwrap_or_default();
            written.iter().map(|path| Name::path(key, path)).collect::<Result<_, _>>()
        };
        Ok(Self { only: paths("in-section")?, except: paths("except-sections")? })
    }

    /// Whether the report has a section of `in-section`, if that is set.
    pub fn is_met_in(&self, document: &Document) -> Option<bool> {
        let is_met = || self.only.iter().any(|path| !outline::sections_meant_by(document, path).is_empty());
        (!self.only.is_empty()).then(is_met)
    }

    pub fn blocks(&self, document: &Document) -> Option<Vec<bool>> {
        if self.only.is_empty() && self.except.is_empty() {
            return None;
        }
        let mut covered = vec![self.only.is_empty(); document.blocks().len()];
        for section in self.only.iter().flat_map(|path| outline::sections_meant_by(document, path)) {
            covered[section.blocks.clone()].fill(true);
        }
        for section in self.except.iter().flat_map(|path| outline::sections_at(document, path)) {
            covered[section.blocks.clone()].fill(false);
        }
        Some(covered)
    }
}
