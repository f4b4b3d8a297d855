//! A file that may not exist yet, and the edits that wait to be written to it.

use std::path::{Path, PathBuf};

use super::Error;
use crate::source::{Edit, Original, ReadError, edited};

pub struct TextFile {
    /// From the project's root.
    pub path: String,
    /// With the edits so far.
    pub text: String,
    on_disk: PathBuf,
    original: Option<Original>,
    rounds: Vec<Vec<Edit>>,
}

impl TextFile {
    pub fn read(root: &Path, path: &str, limit: u64) -> Result<Self, Error> {
        let on_disk = root.join(path);
        let original = match Original::read(&on_disk, limit) {
            Err(ReadError::NotFound) => None,
            read => Some(read.map_err(Error::file("read", path))?),
        };
        let text = original.as_ref().map(|original| original.text.clone()).unwrap_or_default();
        Ok(Self { path: path.to_owned(), text, on_disk, original, rounds: Vec::new() })
    }

    pub fn exists(&self) -> bool {
        self.original.is_some()
    }

    pub fn edit(&mut self, edit: Edit) {
        let round = vec![edit];
        self.text = edited(&self.text, &round);
        self.rounds.push(round);
    }

    pub fn append_line(&mut self, line: &str) {
        let end = super::edit::line_end(&self.text);
        let lead = if self.text.is_empty() || self.text.ends_with(['\r', '\n']) { "" } else { end };
        self.edit(Edit { span: self.text.len()..self.text.len(), text: format!("{lead}{line}{end}") });
    }

    pub fn is_edited(&self) -> bool {
        !self.rounds.is_empty()
    }

    pub fn save(&self) -> Result<(), Error> {
        match &self.original {
            _ if !self.is_edited() => Ok(()),
            Some(original) => original.rewrite(&self.rounds).map_err(Error::file("write", &self.path)),
            None => crate::fs::write_atomically(&self.on_disk, self.text.as_bytes())
                .map_err(Error::file("write", &self.path)),
        }
    }
}

/// Has git merge the files below `.agents/` that match `pattern` by keeping the lines of both sides.
pub fn merge_by_union(root: &Path, pattern: &str) -> Result<(), Error> {
    let mut attributes = TextFile::read(root, ".agents/.gitattributes", crate::source::RULE_FILE_LIMIT)?;
    if !attributes.text.lines().any(|line| line.split_whitespace().next() == Some(pattern)) {
        attributes.append_line(&format!("{pattern} merge=union"));
    }
    attributes.save()
}
