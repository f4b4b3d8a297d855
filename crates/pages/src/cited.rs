//! Writes `cited/`: for each report and page, the passages that the report's verdicts rest on.
//!
//! A file belongs to one report and is named for its content. It is never edited, only added or removed, so two branches
//! that cite one page merge without a conflict, and neither can remove what the other needs.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use base::finding::digest;
use base::fs::{self, FileError, cannot};
use base::source;
use serde::{Deserialize, Serialize};

use crate::record::parse_versioned;
use crate::{Address, CITED_FOLDER, Facts, Origin, PAGE_LIMIT, PAGES_FOLDER, Passage};

#[derive(Clone, Serialize, Deserialize)]
pub struct SavedFile {
    #[serde(flatten)]
    pub facts: Facts,
    pub report: String,
    #[serde(default, rename = "passage", skip_serializing_if = "Vec::is_empty")]
    pub passages: Vec<Passage<'static>>,
}

impl SavedFile {
    pub const EXTENSION: &str = ".toml";
}

/// What one report needs of the pages that it cites.
#[derive(Default)]
pub struct Citing(BTreeMap<RecordKey, (Facts, BTreeMap<usize, Passage<'static>>)>);

/// The page's folder, and what tells its records apart.
type RecordKey = (String, String, &'static str, bool);

fn key(folder: String, facts: &Facts) -> RecordKey {
    (folder, facts.digest.clone(), facts.coverage.name(), facts.is_visit())
}

impl Citing {
    /// Asks for the facts of a record, and for one of its passages.
    pub fn add(&mut self, address: &Address, facts: &Facts, passage: Option<Passage<'static>>) {
        // A file of the project is in git as it is.
        if facts.origin != Origin::File {
            let entry = self.0.entry(key(address.folder(), facts));
            let (_, passages) = entry.or_insert_with(|| (facts.clone(), BTreeMap::new()));
            if let Some(passage) = passage {
                passages.entry(passage.at).or_insert_with(|| passage.clone()).merge(passage);
            }
        }
    }
}

#[derive(Default, Clone, Copy)]
pub struct Saved {
    pub passages: usize,
    pub written: usize,
    pub removed: usize,
}

pub struct Changes {
    /// Each with the folder of its page.
    pub new: Vec<(String, SavedFile)>,
    outdated: Vec<String>,
}

pub struct CitedFolder {
    root: PathBuf,
    /// The paths of its files, from the folder, by the mark of their report.
    files: BTreeMap<String, Vec<String>>,
    pub saved: Saved,
    /// Whether to keep the passages of a page that is not stored here, which could not be saved again.
    pub spares_last_copies: bool,
}

impl CitedFolder {
    pub fn open(root: &Path) -> Result<Self, FileError> {
        if let Some(link) = fs::symlink_on_the_way(root, CITED_FOLDER) {
            return Err(cannot("write", link)("it is a symlink"));
        }
        let (folder, mut files) = (root.join(CITED_FOLDER), BTreeMap::<String, Vec<String>>::new());
        for entry in walkdir::WalkDir::new(&folder).min_depth(3).max_depth(3).into_iter().flatten() {
            let name = entry.file_name().to_string_lossy();
            let mark = name.strip_suffix(SavedFile::EXTENSION).and_then(|stem| stem.split_once('-'));
            if let (Some((mark, _)), Ok(path)) = (mark, entry.path().strip_prefix(&folder)) {
                files.entry(mark.to_owned()).or_default().push(source::slashed(path));
            }
        }
        Ok(Self { root: root.to_owned(), files, saved: Saved::default(), spares_last_copies: false })
    }

    /// Makes the files of `report` hold what it is `citing`, and no more.
    pub fn save(&mut self, report: &str, citing: Citing) -> Result<(), FileError> {
        self.saved.passages += citing.0.values().map(|(_, passages)| passages.len()).sum::<usize>();
        let Changes { new, outdated } = self.changes(report, citing);
        // New files come first, so that a kill in between loses nothing.
        for (folder, file) in new {
            self.write(&folder, &file).map_err(cannot("write", format!("{CITED_FOLDER}/{folder}")))?;
        }
        outdated.iter().try_for_each(|path| self.remove(path))
    }

    /// What `save` would do. Each report can be asked about once.
    pub fn changes(&mut self, report: &str, Citing(mut wanted): Citing) -> Changes {
        let (mut outdated, mut present) = (Vec::new(), BTreeSet::new());
        for path in self.files.remove(&mark_of(report)).unwrap_or_default() {
            // What cannot be read may be a newer evalcheck's, and stays.
            let Some(file) = self.read(&path) else { continue };
            let key = key(source::folder_of(&path).to_owned(), &file.facts);
            let is_wanted = |passages: &BTreeMap<usize, Passage>| {
                file.passages.iter().all(|it| passages.get(&it.at) == Some(it))
            };
            match wanted.get_mut(&key).filter(|(_, passages)| is_wanted(passages)) {
                Some((_, passages)) => {
                    file.passages.iter().for_each(|passage| drop(passages.remove(&passage.at)));
                    present.insert(key);
                }
                None => outdated.push(path),
            }
        }
        wanted.retain(|key, (_, passages)| !passages.is_empty() || !present.contains(key));
        let new = wanted.into_iter().map(|((folder, ..), (facts, passages))| {
            (
                folder,
                SavedFile { facts, report: report.to_owned(), passages: passages.into_values().collect() },
            )
        });
        Changes { new: new.collect(), outdated }
    }

    /// The files of `report`, by their paths from the root. They are then no orphans.
    pub fn take_files_of(&mut self, report: &str) -> Vec<String> {
        let files = self.files.remove(&mark_of(report)).unwrap_or_default();
        files.iter().map(|path| source::child(CITED_FOLDER, path)).collect()
    }

    /// Removes the files of the reports that were not saved and that `is_gone`.
    pub fn remove_orphans(&mut self, is_gone: impl Fn(&str) -> bool) -> Result<(), FileError> {
        let mut orphans: Vec<String> = std::mem::take(&mut self.files).into_values().flatten().collect();
        orphans.retain(|path| self.read(path).is_some_and(|file| is_gone(&file.report)));
        orphans.iter().try_for_each(|path| self.remove(path))
    }

    fn read(&self, path: &str) -> Option<SavedFile> {
        parse_versioned(&source::read_file(&self.root.join(CITED_FOLDER).join(path), PAGE_LIMIT).ok()?).ok()
    }

    fn write(&mut self, folder: &str, file: &SavedFile) -> io::Result<()> {
        let text = toml::to_string(file).map_err(io::Error::other)?;
        let path = format!(
            "{CITED_FOLDER}/{folder}/{}-{}{}",
            mark_of(&file.report),
            digest(&[&text], 4),
            SavedFile::EXTENSION
        );
        fs::ensure_inside(&self.root, &path)?;
        self.saved.written += 1;
        fs::write_atomically(&self.root.join(path), text.as_bytes())
    }

    fn remove(&mut self, path: &str) -> Result<(), FileError> {
        if self.spares_last_copies && !self.root.join(PAGES_FOLDER).join(source::folder_of(path)).is_dir() {
            return Ok(());
        }
        let on_disk = self.root.join(CITED_FOLDER).join(path);
        match std::fs::remove_file(&on_disk) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(cannot("remove", on_disk)(error));
            }
            _ => self.saved.removed += 1,
        }
        // Only an empty folder can be removed.
        on_disk.ancestors().skip(1).take(2).for_each(|folder| drop(std::fs::remove_dir(folder)));
        Ok(())
    }
}

/// The report that a file of passages with this text belongs to.
pub fn report_of(text: &str) -> Option<String> {
    parse_versioned::<SavedFile>(text).ok().map(|file| file.report)
}

/// A pathspec for the files of `report`.
pub fn pathspec_of(report: &str) -> String {
    format!("{CITED_FOLDER}/*/{}-*", mark_of(report))
}

fn mark_of(report: &str) -> String {
    digest(&[report], 5)
}
