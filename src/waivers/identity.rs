//! What tells the findings of one report apart. Computed on demand, since it costs more than some checks.

use std::cell::OnceCell;

use crate::checks::Fault;
use crate::document::Document;
use crate::finding::{self, Finding, Fingerprints};

pub const FINGERPRINT_DIGITS: usize = 16;
pub(super) const PLACE_DIGITS: usize = 8;

pub struct Identities<'a> {
    document: Document<'a>,
    path: &'a str,
    /// With the id of its rule, at each finding's `index`.
    faults: Vec<(&'a str, Fault)>,
    fingerprints: OnceCell<Vec<String>>,
}

impl<'a> Identities<'a> {
    pub fn new(document: Document<'a>, path: &'a str, faults: Vec<(&'a str, Fault)>) -> Self {
        Self { document, path, faults, fingerprints: OnceCell::new() }
    }

    pub fn fingerprint(&self, finding: &Finding) -> &str {
        &self.fingerprints.get_or_init(|| self.all_fingerprints())[finding.index]
    }

    /// A digest of each offending place with its sentence. Users store these, so the recipe can never change.
    pub(super) fn places(&self, finding: &Finding) -> Vec<String> {
        let places = self.faults[finding.index].1.place_identities(&self.document);
        places.map(|identity| finding::digest(&[&identity], PLACE_DIGITS / 2)).collect()
    }

    pub(super) fn source(&self) -> &str {
        self.document.source
    }

    pub(super) fn path(&self) -> &str {
        self.path
    }

    fn all_fingerprints(&self) -> Vec<String> {
        let mut fingerprints = Fingerprints::default();
        let faults = self.faults.iter();
        faults
            .map(|(rule, fault)| fingerprints.next(rule, self.path, fault.identity(&self.document)))
            .collect()
    }
}
