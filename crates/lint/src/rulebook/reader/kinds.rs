//! Headings that each stand over the rules of one kind of report. Nothing says which kind a report is.

use std::collections::{BTreeMap, BTreeSet};

use base::words::word_groups;

use crate::wording::*;

word_groups!("rules/context.txt": GENERAL = "general-reports", KINDS = "kinds-of-report");

const MOST_WORDS: usize = 3;

/// Those with a sibling of the same sort. One alone names what the whole project writes.
pub fn headings(nodes: &[Node]) -> BTreeSet<usize> {
    let mut by_parent: BTreeMap<Option<usize>, Vec<usize>> = BTreeMap::new();
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| names_a_kind(node)) {
        by_parent.entry(node.parent).or_default().push(at);
    }
    by_parent.into_values().filter(|siblings| siblings.len() > 1).flatten().collect()
}

fn names_a_kind(node: &Node) -> bool {
    matches!(node.shape, Shape::Heading(2..)) && {
        let title = plain_form(document::without_numbering(&node.text));
        KINDS.ends(&title).is_some() && GENERAL.starts(&title).is_none() && word_count(&title) <= MOST_WORDS
    }
}
