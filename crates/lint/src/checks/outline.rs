//! The names by which rules speak of sections: `Company > 核心竞争力`, `Sources|参考文献`.

use base::words::word_groups;
use document::{Document, Section, Title};

use super::SettingError;

word_groups!("reports/structure.txt": QUALIFIERS = "title-qualifiers");

/// The name of one section, with its aliases.
#[derive(Clone)]
pub struct Name {
    pub written: String,
    pub titles: Vec<Title>,
}

impl Name {
    /// The names in `Parent > Child`, the value of `key`.
    pub fn path(key: &'static str, written: &str) -> Result<Vec<Self>, SettingError> {
        let name = |written: &str| {
            let titles: Vec<Title> = written.split('|').map(Title::new).collect();
            if titles.iter().any(Title::is_empty) {
                return Err(SettingError::invalid(
                    key,
                    format!("`{}` holds a title with no words", written.trim()),
                ));
            }
            let aliases: Vec<&str> = written.split('|').map(str::trim).collect();
            Ok(Self { written: aliases.join(" / "), titles })
        };
        // A `>` with no space around it can be part of a title, as in `收入>1亿`.
        if written.contains(" > ") {
            written.split(" > ").map(name).collect()
        } else {
            Ok(vec![name(written)?])
        }
    }

    pub fn fits(&self, section: &Section) -> bool {
        self.titles.iter().any(|title| section.title.is_named(title))
    }

    pub fn is_exactly(&self, section: &Section) -> bool {
        self.titles.contains(&section.title)
    }
}

/// The sections that `path` names.
pub fn sections_at<'a>(document: &'a Document, path: &'a [Name]) -> impl Iterator<Item = &'a Section> {
    document.sections.iter().filter(move |section| {
        let Some((name, parents)) = path.split_last() else { return false };
        let parent = |section: &Section| section.parent.map(|parent| &document.sections[parent]);
        let mut ancestors = std::iter::successors(parent(section), |section| parent(section));
        name.fits(section) && parents.iter().rev().all(|name| ancestors.any(|ancestor| name.fits(ancestor)))
    })
}

/// The same or, where there is none, those that only qualify the name: "Executive summary" for "Summary".
pub fn sections_meant_by<'a>(document: &'a Document, path: &'a [Name]) -> Vec<&'a Section> {
    let named = Vec::from_iter(sections_at(document, path));
    let ([name], []) = (path, &named[..]) else { return named };
    let qualifies = |section: &&Section| {
        let title = section.title.as_str();
        let rest = QUALIFIERS.starts(title).map(|length| title[length..].trim_start());
        name.titles.iter().any(|own| Some(own.as_str()) == rest)
    };
    document.sections.iter().filter(qualifies).collect()
}
