//! What supports a sentence: the sources and labels in it, and in the text that vouches for it.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use document::chars::{head, is_word_char};
use document::{Backing, Citation, Extent, Flaw, host, registrable_domain};
use foldhash::HashMap;
use pages::Address;
use serde::Deserialize;

use super::Report;
use super::labels::Labels;
use super::links::linked_file;

/// How many sources are listed for one sentence, since a source line can hold any number.
const MOST_CITED: usize = 20;
/// The same, where each may be the one that holds a number.
const MOST_SEARCHED: usize = 100;
/// In bytes. Each is repeated for every number that rests on it.
const LONGEST_CITED: usize = 4096;

/// What a rule accepts as support.
pub struct SourcingPolicy {
    pub within: Within,
    pub require: Require,
    pub min_sources: usize,
    pub labels: Labels,
    /// Whether a figure that is sourced elsewhere in the report needs no source again.
    pub repeats: bool,
    /// Tells it from every other, for what is remembered about a file under it.
    pub id: usize,
}

impl SourcingPolicy {
    pub fn new(within: Within, require: Require, min_sources: usize, labels: Labels) -> Self {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        Self {
            within,
            require,
            min_sources,
            labels,
            repeats: false,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Within {
    #[default]
    Sentence,
    Paragraph,
    Section,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Require {
    #[default]
    Any,
    Link,
    Page,
}

#[derive(Clone, Default)]
pub struct Support {
    /// Distinct sources that the standard accepts, up to as many as it asks for.
    pub sources: Vec<Rc<str>>,
    pub is_linked: bool,
    pub has_url: bool,
    pub label: Option<Extent>,
    /// The first thing that looks like a source and is not accepted.
    pub rejected: Option<(Rejection, Extent)>,
    /// The accepted sources in full, the nearest first. Only a resolver that is `listing` fills this.
    pub cited: Vec<Cited>,
}

/// A source as a human would look it up.
#[derive(Clone, PartialEq, Eq)]
pub struct Cited {
    /// `url`, `file` or `name`.
    pub kind: &'static str,
    pub value: Arc<str>,
}

impl Cited {
    /// A file goes by its `identity`, which is its path from the root.
    fn new(backing: &Backing, identity: &str) -> Self {
        let (kind, value) = match backing {
            Backing::Url(url) | Backing::PlaceholderUrl(url) => ("url", &**url),
            Backing::Name(name) => ("name", &**name),
            _ => ("file", identity),
        };
        Self { kind, value: head(value, LONGEST_CITED).into() }
    }

    /// What tells this source from another.
    pub fn identity(&self) -> Arc<str> {
        if self.kind == "url" { site_of(&self.value).into() } else { Arc::clone(&self.value) }
    }
}

/// The registrable domain, since all pages of one site are one source.
fn site_of(url: &str) -> String {
    let host = host(url.split_once("://").map_or(url, |(_, rest)| rest)).to_lowercase();
    let is_ip_address = host.parse::<std::net::Ipv4Addr>().is_ok();
    registrable_domain(&host).filter(|_| !is_ip_address).unwrap_or(&host).to_owned()
}

pub fn distinct_sources(identities: Vec<Arc<str>>) -> Vec<Arc<str>> {
    identities.into_iter().fold(Vec::new(), |mut distinct, identity| {
        if !distinct.iter().any(|known| are_one_source(known, &identity)) {
            distinct.push(identity);
        }
        distinct
    })
}

impl Support {
    fn list(&mut self, cited: &Cited, enough: usize) {
        if self.cited.len() < enough.max(MOST_CITED) && !self.cited.contains(cited) {
            self.cited.push(cited.clone());
        }
    }

    fn add_source(&mut self, source: &Rc<str>, enough: usize) {
        if self.sources.len() < enough && !self.sources.iter().any(|known| are_one_source(known, source)) {
            self.sources.push(source.clone());
        }
    }

    fn absorb(&mut self, other: &Self, enough: usize) {
        other.sources.iter().for_each(|source| self.add_source(source, enough));
        other.cited.iter().for_each(|cited| self.list(cited, enough));
        self.is_linked |= other.is_linked;
        self.has_url |= other.has_url;
        self.label = self.label.take().or_else(|| other.label.clone());
        self.rejected = self.rejected.take().or_else(|| other.rejected.clone());
    }
}

/// Whether two identities, in lower case, may be one source: `idc`, `据idc`, `idc tracker` and `idc.com` all are.
fn are_one_source(one: &str, other: &str) -> bool {
    let is_address = |source: &str| !source.contains(' ') && source.contains(['.', '/']);
    let holds = |whole: &str, part: &str| {
        let is_word = |(at, _): (usize, &str)| {
            !whole[..at].ends_with(is_word_char) && !whole[at + part.len()..].starts_with(is_word_char)
        };
        whole.match_indices(part).any(is_word)
    };
    let (one, other) = (head(one, LONGEST_CITED), head(other, LONGEST_CITED));
    one == other || (!(is_address(one) && is_address(other)) && (holds(one, other) || holds(other, one)))
}

#[derive(Clone, Copy)]
pub enum Rejection {
    Flawed(Flaw),
    MissingFile,
    SetUpFile,
    NotALink,
}

/// Weighs the sentences of one report. It remembers each run of sentences, since one lead-in or source line can
/// vouch for thousands of cells.
pub struct SupportResolver<'a> {
    report: &'a Report<'a>,
    policy: &'a SourcingPolicy,
    runs: HashMap<Range<usize>, Support>,
    /// The table or block last asked about, with what vouches for all of it.
    around: (Range<usize>, Support),
    is_listing: bool,
    /// How many sources end the search for more.
    enough: usize,
}

impl<'a> SupportResolver<'a> {
    pub fn new(report: &'a Report<'a>, policy: &'a SourcingPolicy) -> Self {
        let (runs, around) = Default::default();
        Self { report, policy, runs, around, is_listing: false, enough: policy.min_sources }
    }

    /// Also lists the sources, which changes no verdict.
    pub fn listing(self) -> Self {
        Self { is_listing: true, ..self }
    }

    /// Lists every source in reach, and looks for a label even where there are sources.
    pub fn exhaustive(self) -> Self {
        Self { enough: MOST_SEARCHED, ..self.listing() }
    }

    pub fn is_sourced(&self, support: &Support) -> bool {
        support.sources.len() >= self.policy.min_sources
    }

    fn has_enough(&self, support: &Support) -> bool {
        support.sources.len() >= self.enough
    }

    pub fn resolve(&mut self, sentence: usize) -> Support {
        let mut support = Support::default();
        self.add_sentence(sentence, &mut support);
        if self.has_enough(&support) {
            return support;
        }
        let document = self.report.document;
        let block = document.sentences[sentence].block;
        let wider = match self.policy.within {
            Within::Sentence => None,
            Within::Paragraph => Some(document.paragraph_around(block)),
            Within::Section => Some(document.section_around(block)),
        };
        for run in document.cell_source_runs(block) {
            self.add_run(run, &mut support);
        }
        let whole = document.whole_around(block);
        if self.around.0 != whole {
            let mut around = Support::default();
            document.source_runs(&whole).into_iter().for_each(|run| self.add_run(run, &mut around));
            self.around = (whole, around);
        }
        support.absorb(&self.around.1, self.enough);
        if let Some(blocks) = wider {
            // A label speaks for its own sentence, however far a source may be.
            let label = support.label.take();
            self.add_run(document.sentences_of(blocks), &mut support);
            support.label = label;
        }
        support
    }

    fn add_run(&mut self, run: Range<usize>, support: &mut Support) {
        if let Some(resolved) = self.runs.get(&run) {
            return support.absorb(resolved, self.enough);
        }
        let mut resolved = Support::default();
        run.clone().for_each(|sentence| self.add_sentence(sentence, &mut resolved));
        support.absorb(&resolved, self.enough);
        self.runs.insert(run, resolved);
    }

    fn add_sentence(&self, sentence: usize, support: &mut Support) {
        let document = self.report.document;
        let sentence = &document.sentences[sentence];
        for citation in document.citations_in(&sentence.text) {
            self.add_citation(citation, support);
        }
        // A source that is both named and cited is one source.
        if support.sources.is_empty() || (!self.has_enough(support) && !support.is_linked) {
            document
                .attributions_in(&sentence.text)
                .for_each(|citation| self.add_citation(&citation, support));
        }
        if !self.has_enough(support) && support.label.is_none() {
            support.label = self.policy.labels.find(document, sentence);
        }
    }

    fn add_citation(&self, citation: &Citation, support: &mut Support) {
        if support.is_linked && self.has_enough(support) && !self.is_listing {
            return;
        }
        match self.identify(&citation.backing) {
            Ok(source) => {
                support.is_linked |= !matches!(citation.backing, Backing::Name(_));
                support.has_url |= matches!(citation.backing, Backing::Url(_));
                support.add_source(&source, self.enough);
                if self.is_listing {
                    support.list(&Cited::new(&citation.backing, &source), self.enough);
                }
            }
            Err(rejection) => drop(support.rejected.get_or_insert((rejection, citation.text.clone()))),
        }
    }

    /// What tells this source from another.
    fn identify(&self, backing: &Backing) -> Result<Rc<str>, Rejection> {
        let (context, policy) = (self.report.context, self.policy);
        let is_stored = |url: &str| {
            let pages = Some(&context.sources.pages).filter(|pages| !pages.is_empty());
            pages
                .zip(Address::parse(url))
                .is_some_and(|(pages, address)| pages.page(&address).texts().next().is_some())
        };
        match backing {
            Backing::Flawed(flaw) => Err(Rejection::Flawed(*flaw)),
            // An intranet's address looks like a placeholder, until its page is fetched.
            Backing::PlaceholderUrl(url) if policy.require != Require::Page && !is_stored(url) => {
                Err(Rejection::Flawed(Flaw::Placeholder))
            }
            Backing::Name(_) if policy.require != Require::Any => Err(Rejection::NotALink),
            Backing::Url(text) | Backing::PlaceholderUrl(text) | Backing::Name(text)
                if policy.min_sources == 1 =>
            {
                Ok(text.clone())
            }
            Backing::Name(name) => Ok(name.to_lowercase().into()),
            Backing::Url(url) | Backing::PlaceholderUrl(url) => Ok(site_of(url).into()),
            Backing::File(link) => match linked_file(self.report.path, link) {
                Some(path) if path == self.report.path => Err(Rejection::Flawed(Flaw::OwnReport)),
                Some(path) if !context.files.is_file(&path) => Err(Rejection::MissingFile),
                Some(path) if context.is_set_up(&path) => Err(Rejection::SetUpFile),
                path => path.map(Into::into).ok_or(Rejection::MissingFile),
            },
        }
    }
}
