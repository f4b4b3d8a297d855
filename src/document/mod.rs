//! A report, parsed once.

use crate::source::Span;

/// Something odd about a report that is no fault of its prose, such as a fence that is never closed.
pub struct Oddity {
    pub message: &'static str,
    pub span: Span,
}

pub struct Document<'s> {
    pub source: &'s str,
    pub oddities: Vec<Oddity>,
}

impl<'s> Document<'s> {
    pub fn parse(source: &'s str) -> Self {
        Self { source, oddities: Vec::new() }
    }
}
