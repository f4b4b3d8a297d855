//! What a sentence says of the sections that it asks for: `Summary (at most 200 words)`, `附录（可选）`.

use base::words::word_groups;

use super::named::Named;
use super::parts::is_optional;
use crate::wording::*;

word_groups!("rules/sections.txt": OF_SEVERAL = "of-several", OPTIONAL = "optional");

#[derive(Default)]
pub struct SectionRemarks {
    /// Those that are not optional.
    pub titles: Vec<String>,
    /// Limits, each on one section.
    pub notes: Vec<SectionNote>,
    pub unread: Vec<String>,
}

impl SectionRemarks {
    /// `predicate` follows the titles in the rule at `node`.
    pub fn read(named: &Named, predicate: &[Token], node: Option<usize>) -> Self {
        let mut said = Vec::from_iter(named.remarks.iter().map(|(title, text)| (title, (*text).to_owned())));
        if let [only] = &named.titles[..] {
            let rest = predicate.find(SECTION).map_or(predicate, |noun| &predicate[noun + 1..]).until(AND);
            said.extend(rest.iter().filter(|it| it.is(ASIDE)).map(|remark| (only, remark.text.to_owned())));
            said.extend(rest.has(COUNT).then(|| (only, rest.skip(FILLER | HAVE).written())));
        }
        let is_wanted =
            |title: &&String| !said.iter().any(|(own, text)| own == title && OPTIONAL.has(text.trim()));
        // A lone remark at the end of a list may speak of all of it.
        let is_of_list =
            matches!((&said[..], &named.titles[..]), ([(title, _)], [_, .., last]) if *title == last);
        let mut read =
            Self { titles: named.titles.iter().filter(is_wanted).cloned().collect(), ..Self::default() };
        for (title, text) in said.iter().filter(|(title, _)| is_wanted(title)) {
            let is_limit = text.contains(char::is_numeric);
            if is_limit && !is_of_list && !OF_SEVERAL.occurs_in(text) && !mentions(text, REPORT) {
                let title = title.split('|').next().unwrap_or(title).to_owned();
                read.notes.extend(node.map(|node| SectionNote { node, title, text: text.clone() }));
            } else if is_limit || is_optional(text) {
                read.unread.push(text.clone());
            }
        }
        read
    }
}
