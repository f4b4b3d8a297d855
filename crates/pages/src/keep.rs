//! Writes what was read to `pages/`. Each record is a file that is written once, so writers need no lock.

use std::io;
use std::path::Path;

use base::finding::digest;
use base::fs::{self, FileError, cannot};

use crate::convert::Converted;
use crate::record::{VERSION, parse_versioned};
use crate::{Address, Coverage, Facts, Language, Origin, PAGES_FOLDER, Text};

pub(super) const EXTENSION: &str = ".txt";
const END_OF_FACTS: &str = "\n---\n";

/// One reading of a page, or a try at it.
#[derive(Clone)]
pub struct Visit {
    pub final_url: Option<Address>,
    pub status: Option<u16>,
    pub origin: Origin,
    pub coverage: Coverage,
    pub problem: Option<String>,
    pub published: Option<String>,
    pub text: String,
}

impl Visit {
    pub fn of(converted: Converted, origin: Origin) -> Self {
        let Converted { text, published, is_partial } = converted;
        let coverage = if is_partial { Coverage::Part } else { Coverage::Whole };
        Self { final_url: None, status: None, origin, coverage, problem: None, published, text }
    }

    /// The page was opened, and none of its text came back.
    pub fn opened(origin: Origin) -> Self {
        Self { coverage: Coverage::None, ..Self::of(Converted::default(), origin) }
    }

    pub fn failed(origin: Origin, problem: impl ToString) -> Self {
        Self { problem: Some(problem.to_string()), ..Self::opened(origin) }
    }

    pub fn at_most(self, coverage: Coverage) -> Self {
        Self { coverage: self.coverage.min(coverage), ..self }
    }

    pub(super) fn facts(&self, url: String, time: String) -> Facts {
        let bare = |address: &Address| address.public().split(['?', '#']).next().map(str::to_owned);
        Facts {
            version: VERSION,
            final_url: self.final_url.as_ref().filter(|it| it.public() != url).and_then(bare),
            url,
            time,
            status: self.status,
            origin: self.origin,
            coverage: self.coverage,
            problem: self.problem.clone(),
            published: self.published.clone(),
            language: Language::of(&self.text),
            digest: digest(&[&self.text], 32),
        }
    }
}

/// Adds the visit to the store of the project at `root`, and says whether it replaced an earlier one.
pub fn keep(root: &Path, address: &Address, visit: &Visit, time: jiff::Timestamp) -> Result<bool, FileError> {
    let folder = format!("{PAGES_FOLDER}/{}", address.folder());
    write(root, &folder, &visit.facts(address.public(), format!("{time:.0}")), &visit.text)
        .map_err(cannot("write", folder))
}

fn write(root: &Path, folder: &str, facts: &Facts, text: &str) -> io::Result<bool> {
    if let Some(link) = fs::symlink_on_the_way(root, folder) {
        return Err(io::Error::other(format!("{} is a symlink", link.display())));
    }
    let ignore = root.join(PAGES_FOLDER).join(".gitignore");
    if !std::fs::read(&ignore).is_ok_and(|patterns| patterns == b"*\n") {
        fs::write_disposable(&ignore, b"*\n")?;
    }
    let kind = if facts.problem.is_some() { "failed" } else { facts.coverage.name() };
    let family = format!("{}-{kind}-", facts.origin.name());
    let (folder, name) = (root.join(folder), format!("{family}{}{EXTENSION}", &facts.digest[..16]));
    let content = [toml::to_string(facts).map_err(io::Error::other)?.trim_end(), END_OF_FACTS, text].concat();
    // What a host's tool gave can be fetched again, and its hook must not wait for the disk.
    let write = if facts.origin == Origin::Recorded { fs::write_disposable } else { fs::write_atomically };
    write(&folder.join(&name), content.as_bytes())?;
    let mut has_replaced = false;
    if facts.coverage == Coverage::Whole {
        // A page that has lost most of its text is more often an error page than a new edition.
        let is_outdated = |entry: &std::fs::DirEntry| {
            let is_older = entry.file_name().to_str().is_some_and(|it| it != name && it.starts_with(&family));
            is_older && entry.metadata().is_ok_and(|old| old.len() < 4 * content.len() as u64)
        };
        // Recorded pages only add up, since hooks run side by side.
        for entry in std::fs::read_dir(&folder)?
            .flatten()
            .filter(|it| facts.origin != Origin::Recorded && is_outdated(it))
        {
            has_replaced |= std::fs::remove_file(entry.path()).is_ok();
        }
    }
    Ok(has_replaced)
}

pub(super) fn parse(mut file: String) -> Result<(Facts, Text), String> {
    let end = file.find(END_OF_FACTS).ok_or("it is cut short")?;
    let facts = parse_versioned(&file[..end])?;
    file.drain(..end + END_OF_FACTS.len());
    Ok((facts, Text::whole(file)))
}
