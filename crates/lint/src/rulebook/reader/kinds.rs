//! Rules under headings that each name a kind of report. Nothing says which kind a report is.

use std::collections::{BTreeMap, BTreeSet};

use base::words::word_groups;

use crate::wording::*;

word_groups!("rules/context.txt": KINDS = "kinds-of-report", REPORTS = "reports-of-a-kind");

/// Drops the readings of each check that two kinds set differently. What only one kind asks may be meant for all.
pub fn drop_differences(nodes: &[Node], readings: &mut [Vec<Reading>]) {
    let mut kinds: Vec<Option<usize>> = Vec::with_capacity(nodes.len());
    for (at, node) in nodes.iter().enumerate() {
        kinds.push(names_a_kind(node).then_some(at).or_else(|| kinds[node.parent?]));
    }
    let mut settings: BTreeMap<&str, BTreeMap<usize, BTreeSet<String>>> = BTreeMap::new();
    for (kind, own) in kinds.iter().zip(&*readings).filter_map(|(kind, own)| Some(((*kind)?, own))) {
        for reading in own {
            settings
                .entry(reading.check)
                .or_default()
                .entry(kind)
                .or_default()
                .insert(reading.values.to_string());
        }
    }
    settings.retain(|_, by_kind| BTreeSet::from_iter(by_kind.values()).len() > 1);
    for (_, own) in kinds.iter().zip(readings).filter(|(kind, _)| kind.is_some()) {
        own.retain(|reading| !settings.contains_key(reading.check));
    }
}

fn names_a_kind(node: &Node) -> bool {
    matches!(node.shape, Shape::Heading(2..)) && {
        let title = plain_form(document::without_numbering(&node.text));
        let rest = KINDS.starts(&title).map(|length| title[length..].trim());
        rest.is_some_and(|rest| REPORTS.has(rest))
    }
}
