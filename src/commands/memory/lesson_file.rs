//! MEMORY.md or USER.md with its sightings, open for a change. Nothing is written before `save`.

use std::cell::OnceCell;
use std::fs::File;
use std::path::{Path, PathBuf};

use base::finding::Notice;
use base::fs::{self, cannot};
use base::source::{Edit, Files, RULE_FILE_LIMIT, TextFile, WorkTree, conflict_line, edited};
use gate::git::Checkout;
use jiff::Timestamp;
use lint::rulebook::{Config, Role};
use serde::{Deserialize, Serialize};

use super::journal::{Journal, JournalEvent};
use super::wording::{GistIndex, Terms, gist, handle, revives, share_a_quote, without_imports};
use super::{Error, Lesson, Sighting, archive, edit, evidence, size};
use crate::shared;

/// Two entries that are this much alike may well say the same.
const NEAR_DUPLICATE: f64 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Lesson,
    Preference,
}

impl Kind {
    /// The file at the root, in whatever letter case it has.
    pub fn file_in(self, files: &dyn Files) -> String {
        let (role, usual) = match self {
            Self::Lesson => (Role::Memory, "MEMORY.md"),
            Self::Preference => (Role::User, "USER.md"),
        };
        let mut names = files.names_in("").unwrap_or_default().into_iter();
        names.find(|name| Role::of(name) == Some(role)).unwrap_or_else(|| usual.into())
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Lesson => "lesson",
            Self::Preference => "preference",
        }
    }
}

pub enum Added {
    New(usize),
    /// The file already says this.
    Known(usize),
}

pub struct LessonFile {
    pub kind: Kind,
    pub lessons: Vec<Lesson>,
    pub budget: usize,
    /// Of the lessons.
    gists: OnceCell<Vec<String>>,
    index: OnceCell<GistIndex>,
    root: PathBuf,
    file: TextFile,
    /// Where its journal and its archive are written.
    log_folder: &'static str,
    journal: Journal,
    archive: Option<TextFile>,
    now: Timestamp,
    lock: Option<File>,
}

impl LessonFile {
    /// Waits until no other process has the project's notebooks open.
    pub fn open(root: &Path, kind: Kind, config: &Config, now: Timestamp) -> Result<Self, Error> {
        let lock = fs::lock_folder(root).map_err(cannot("lock", root))?;
        let files = WorkTree::new(root);
        let file = shared::open(root, &kind.file_in(&files), RULE_FILE_LIMIT)?;
        // A sweep would find that every entry is a rule by now, and delete the rules.
        let real = files.real_path(&file.path);
        if Role::of(&real).is_some_and(Role::holds_hard_rules) {
            return Err(
                cannot("use", &file.path)(format!("a symlink leads it to the rules in {real}")).into()
            );
        }
        if let Some(line) = conflict_line(&file.text) {
            let cause =
                format!("the merge conflict in line {line} is not resolved; keep the entries of both sides");
            return Err(cannot("use", &file.path)(cause).into());
        }
        let is_private = Checkout::new(root).is_private(&file.path);
        let log_folder = if is_private { shared::PRIVATE_FOLDER } else { shared::FOLDER };
        let journal = Journal::read(root, kind, log_folder)?;
        let lessons = evidence::lessons(&file.text, &journal.events, root);
        let budget = match kind {
            Kind::Lesson => config.memory_budget(),
            Kind::Preference => config.user_budget(),
        };
        // Whoever waited for the lock has an older reading of the clock than the last writer.
        let soon = |time: &Timestamp| time.as_second() - now.as_second() < 600;
        let now = journal.events.iter().map(|event| event.time).filter(soon).fold(now, Timestamp::max);
        Ok(Self {
            kind,
            lessons,
            budget,
            gists: OnceCell::new(),
            index: OnceCell::new(),
            root: root.to_owned(),
            file,
            log_folder,
            journal,
            archive: None,
            now,
            lock: Some(lock),
        })
    }

    /// Lets other processes in. The notebook can still be shown, but must not be saved.
    pub fn close(&mut self) {
        self.lock = None;
    }

    pub fn is_private(&self) -> bool {
        self.log_folder == shared::PRIVATE_FOLDER
    }

    pub fn path(&self) -> &str {
        &self.file.path
    }

    pub fn size(&self) -> usize {
        size(&self.file.text)
    }

    pub fn damage(&self) -> Option<&Notice> {
        self.journal.damage.as_ref()
    }

    /// A short MATCH for a lesson.
    pub fn handle(&self, index: usize) -> String {
        handle(&self.lessons[index].entry.text, self.index.get_or_init(|| GistIndex::new(self.gists())))
    }

    fn gists(&self) -> &[String] {
        self.gists.get_or_init(|| self.lessons.iter().map(|lesson| gist(&lesson.entry.text)).collect())
    }

    /// The one entry that is `typed`, or else the one that holds it.
    pub fn pick(&self, typed: &str) -> Result<usize, Error> {
        let wanted = gist(typed.trim_start().strip_prefix("- ").unwrap_or(typed));
        let gists = self.gists();
        let holding: Vec<usize> =
            (0..gists.len()).filter(|&index| !wanted.is_empty() && gists[index].contains(&wanted)).collect();
        let to_the_letter: Vec<usize> =
            holding.iter().copied().filter(|&index| self.lessons[index].entry.text.contains(typed)).collect();
        // Nothing could tell copies apart, so the first stands for them.
        let only = |found: &[usize]| {
            found.first().copied().filter(|&first| found.iter().all(|&other| gists[other] == gists[first]))
        };
        let whole = holding.iter().copied().find(|&index| gists[index] == wanted);
        whole.or_else(|| only(&holding)).or_else(|| only(&to_the_letter)).ok_or_else(|| Error::Match {
            typed: typed.to_owned(),
            path: self.path().to_owned(),
            is_ambiguous: !holding.is_empty(),
            candidates: if holding.is_empty() { self.alike(typed, 0.0) } else { holding },
        })
    }

    /// The other entries that may say the same as this one, the likeliest first.
    pub fn near_duplicates(&self, index: usize) -> Vec<usize> {
        let words = self.lessons[index].words();
        let alike = self.alike(words, NEAR_DUPLICATE);
        let is_twin = |other: &usize| {
            share_a_quote(words, self.lessons[*other].words()).unwrap_or(alike.contains(other))
        };
        let mut found = self.alike(words, 0.0);
        found.retain(|other| *other != index && is_twin(other));
        found
    }

    /// Why this lesson was refuted, also in other words, or if the refutation has since been archived.
    pub fn refutation_of(&self, index: usize) -> Option<String> {
        let words = self.lessons[index].words();
        let refuted = self
            .lessons
            .iter()
            .find_map(|other| other.refutation().filter(|_| revives(words, other.words())));
        refuted.map(String::from).or_else(|| archive::refutation_of(&self.root, words))
    }

    fn alike(&self, text: &str, least: f64) -> Vec<usize> {
        let terms = Terms::of(text);
        let scores = self.lessons.iter().map(|lesson| terms.likeness(&Terms::of(lesson.words())));
        let mut scored: Vec<(usize, f64)> = scores.enumerate().filter(|(_, score)| *score >= least).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().map(|(index, _)| index).collect()
    }

    fn position_of(&self, text: &str) -> Option<usize> {
        let wanted = gist(text);
        self.lessons.iter().position(|lesson| gist(lesson.words()) == wanted || lesson.entry.text == text)
    }

    pub fn add(&mut self, typed: &str) -> Result<Added, Error> {
        let text = without_imports(&edit::tidied(typed)?);
        if let Some(index) = self.position_of(&text) {
            return Ok(Added::Known(index));
        }
        if !self.file.exists() && !self.file.is_edited() {
            self.file.append_line(&format!("# {}", self.file.path));
        }
        self.edit_within_budget(edit::add(&self.file.text, &text)?)?;
        self.journal.record(&text, JournalEvent::Added, self.now)?;
        self.reread();
        Ok(Added::New(self.lessons.len() - 1))
    }

    pub fn see(&mut self, index: usize, sighting: Sighting) -> Result<(), Error> {
        self.record(index, JournalEvent::Seen(sighting))?;
        self.reread();
        Ok(())
    }

    /// Rewords a lesson, which keeps its sightings. If another entry has the new wording, the two become one.
    /// Returns the index that it then has.
    pub fn replace(&mut self, index: usize, typed: &str) -> Result<usize, Error> {
        let text = without_imports(&edit::tidied(typed)?);
        let twin = self.position_of(&text).filter(|twin| *twin != index);
        self.edit_within_budget(match twin {
            Some(_) => edit::remove(&self.file.text, index)?,
            None => edit::replace(&self.file.text, index, &text)?,
        })?;
        self.record(index, JournalEvent::Reworded { to: text.clone() })?;
        self.reread();
        self.position_of(&text).ok_or_else(|| Error::Text("the new text would not read back".into()))
    }

    pub fn remove(&mut self, indices: &[usize]) -> Result<(), Error> {
        let mut indices = indices.to_vec();
        indices.sort_unstable();
        for &index in indices.iter().rev() {
            if self.lessons[index].last_seen.is_some() {
                self.record(index, JournalEvent::Removed)?;
            }
        }
        edit::remove_all(&self.file.text, &indices)?.into_iter().for_each(|round| self.file.edit_all(round));
        self.reread();
        Ok(())
    }

    /// Copies lessons to the day's archive file, and returns its path.
    pub fn archive(&mut self, indices: &[usize]) -> Result<String, Error> {
        let texts: Vec<&str> = indices.iter().map(|&index| self.lessons[index].entry.text.as_str()).collect();
        Ok(self.archive.insert(archive::with(&self.root, self.log_folder, &texts, self.now)?).path.clone())
    }

    /// Archives an entry that has left the file in another way, and returns the archive's path.
    pub fn archive_text(&self, text: &str) -> Result<String, Error> {
        let file = archive::with(&self.root, self.log_folder, &[text], self.now)?;
        archive::save(&self.root, &file).map(|()| file.path)
    }

    /// Dates the entries that were written by hand as of now, and returns how many there are.
    pub fn start_clocks(&mut self) -> Result<usize, Error> {
        let undated: Vec<usize> =
            (0..self.lessons.len()).filter(|&index| self.lessons[index].last_seen.is_none()).collect();
        undated.iter().try_for_each(|&index| self.record(index, JournalEvent::Added))?;
        self.reread();
        Ok(undated.len())
    }

    /// Whole days since a lesson was last added, reworded or seen.
    pub fn days_unseen(&self, index: usize) -> Option<usize> {
        let seconds = self.now.as_second() - self.lessons[index].last_seen?.as_second();
        usize::try_from(seconds / 86_400).ok()
    }

    /// The notebook comes last, so that a failure on the way loses nothing: events and copies without an entry are
    /// harmless.
    pub fn save(&mut self) -> Result<(), Error> {
        self.archive.iter().try_for_each(|file| archive::save(&self.root, file))?;
        self.journal.save(&self.root)?;
        Ok(self.file.save()?)
    }

    fn edit_within_budget(&mut self, edit: Edit) -> Result<(), Error> {
        let size = size(&edited(&self.file.text, std::slice::from_ref(&edit)));
        if size > self.budget.max(self.size()) {
            return Err(Error::Budget { path: self.path().to_owned(), size, budget: self.budget });
        }
        self.file.edit(edit);
        Ok(())
    }

    fn record(&mut self, index: usize, what: JournalEvent) -> Result<(), Error> {
        let lesson = &self.lessons[index];
        // Settles what was only a likeness, before a further edit takes the two wordings too far apart.
        if let Some(earlier) = &lesson.earlier_wording {
            self.journal.record(
                earlier,
                JournalEvent::Reworded { to: lesson.words().to_owned() },
                self.now,
            )?;
        }
        self.journal.record(lesson.words(), what, self.now)
    }

    fn reread(&mut self) {
        self.gists.take();
        self.index.take();
        self.lessons = evidence::lessons(&self.file.text, &self.journal.events, &self.root);
    }
}
