//! `.agents/archive/`: the lessons that a sweep took out of the prompt, a file for each day.

use std::collections::HashSet;
use std::path::Path;

use base::source::{self, Files, RULE_FILE_LIMIT, TextFile, WorkTree};
use jiff::Timestamp;

use super::wording::{refutation, revives};
use super::{Error, edit, entries};
use crate::shared;

const NAME: &str = "archive";

fn path_on(folder: &str, now: Timestamp) -> String {
    format!("{folder}/{NAME}/lessons-{}.md", now.strftime("%F"))
}

/// The day's file with these entries in it. One that is there already is not repeated, so a run that was
/// interrupted can be run again.
pub fn with(root: &Path, folder: &str, texts: &[&str], now: Timestamp) -> Result<TextFile, Error> {
    let mut file = shared::open(root, &path_on(folder, now), RULE_FILE_LIMIT)?;
    if !file.exists() {
        file.append_line(&format!("# Lessons archived on {}", now.strftime("%F")));
    }
    let known: HashSet<String> = entries(&file.text).into_iter().map(|entry| entry.text).collect();
    let end = source::line_end(&file.text);
    let new = texts.iter().filter(|text| !known.contains(**text));
    let mut items: Vec<String> = new.map(|text| format!("- {}", edit::indented(text, "- ", end))).collect();
    if !items.is_empty() && !file.text.trim_end().contains(['\r', '\n']) {
        items.insert(0, String::new());
    }
    file.append_lines(&items);
    Ok(file)
}

pub fn save(root: &Path, file: &TextFile) -> Result<(), Error> {
    Ok(shared::save_log(root, file, "archive/lessons-*.md")?)
}

/// The reason, if the archive holds this lesson as refuted.
pub fn refutation_of(root: &Path, lesson: &str) -> Option<String> {
    let files = WorkTree::new(root);
    let paths = [shared::FOLDER, shared::PRIVATE_FOLDER].into_iter().flat_map(|folder| {
        let folder = source::child(folder, NAME);
        files.names_in(&folder).unwrap_or_default().into_iter().map(move |name| source::child(&folder, &name))
    });
    let texts = paths.filter_map(|path| files.read(&path, RULE_FILE_LIMIT).ok());
    texts.flat_map(|text| entries(&text)).find_map(|entry| {
        refutation(&entry.text)
            .filter(|(words, _)| revives(lesson, words))
            .map(|(_, reason)| reason.to_owned())
    })
}
