//! Finds the files below a folder that could be reports.

use std::path::{Path, PathBuf};

use base::finding::{Level, Notice, Topic};
use base::source::{self, ReadError};
use gate::git::{self, Ignores};
use walkdir::WalkDir;

use super::Project;

/// Why a file that could be a report is not checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    NotAReport,
    Excluded,
    Ignored,
    Hidden,
    /// Beside a Markdown report of the same name.
    Export,
}

pub struct Candidate {
    pub path: String,
    pub on_disk: PathBuf,
    pub skip: Option<Skip>,
}

pub struct Walker<'p> {
    pub(super) project: &'p Project,
    /// Opened when first needed: a run on named files never pays for it.
    ignores: Option<Option<Ignores>>,
    pub notices: Vec<Notice>,
    /// Whether the walk is of a folder that was named as one of reports.
    takes_every_format: bool,
}

/// Where a walk began.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub folder: &'a str,
    pub heeds_ignores: bool,
}

impl<'p> Walker<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self { project, ignores: None, notices: Vec::new(), takes_every_format: false }
    }

    /// Skipped folders are walked too, so that the run can say how much it left out.
    pub fn walk(&mut self, folder: &Path, is_named: bool) -> Vec<Candidate> {
        let base = self.project.path_of(folder);
        // Whoever names an ignored folder wants what is in it.
        let heeds_ignores = !is_named || !self.ignores().is_some_and(|ignores| ignores.matches(&base, true));
        self.takes_every_format = is_named && !base.is_empty();
        let found = self.walk_from(folder, Start { folder: &base, heeds_ignores }, true);
        self.takes_every_format = false;
        found
    }

    pub(super) fn takes(&self, path: &str) -> bool {
        let config = &self.project.config;
        config.could_be_report(path) || (self.takes_every_format && config.is_in_other_format(path))
    }

    /// What a walk would take, without its notices or the cost of the folders that it skips.
    pub fn survey(&mut self, folder: &Path) -> Vec<Candidate> {
        let (base, notices) = (self.project.path_of(folder), self.notices.len());
        let mut found = self.walk_from(folder, Start { folder: &base, heeds_ignores: true }, false);
        found.retain(|found| found.skip.is_none());
        self.notices.truncate(notices);
        found
    }

    fn walk_from(&mut self, folder: &Path, start: Start, enters_skipped: bool) -> Vec<Candidate> {
        if let Some(index) = &self.project.view.index {
            return self.walk_index(index, start);
        }
        let mut found = self.walk_beyond_disk(start);
        if !folder.is_dir() && self.project.files().names_in(start.folder).is_ok() {
            return found;
        }
        let mut entries = WalkDir::new(folder).follow_links(true).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.note_failure(error.path().unwrap_or(folder), &error, start);
                    continue;
                }
            };
            let path = self.project.path_of(entry.path());
            if entry.file_type().is_dir() {
                let is_left = entry.file_name() == ".git"
                    || entry.path_is_symlink() && self.leaves_link(&path, start)
                    || !enters_skipped && self.skips(&path, true, start);
                if entry.depth() > 0 && is_left {
                    entries.skip_current_dir();
                }
            } else if self.takes(&path) {
                found.push(Candidate { skip: self.skip(&path, start), path, on_disk: entry.into_path() });
            } else {
                self.note_unread_format(&path, start);
            }
        }
        found
    }

    /// Beside a report of the same name, such a file is its export.
    pub(super) fn note_unread_format(&mut self, path: &str, start: Start) {
        let config = &self.project.config;
        let (message, cure) = if config.is_in_unread_format(path) {
            ("it is not checked, because only Markdown, HTML and .docx are read", "save it in one of those")
        } else if config.is_in_unasked_format(path) {
            (
                "it is not checked, because `reports` does not ask for its extension",
                "add a pattern for it there",
            )
        } else {
            return;
        };
        if self.skip(path, start).is_none()
            && !self.has_namesake(path, &["md", "markdown", "mdx", "html", "docx"])
        {
            let help = format!(
                "if it is a report, {cure}; if not, list it under `sources` or `exclude` in .evalcheck/config.toml"
            );
            self.notices.push(Notice::warning(Topic::Skipped, message).with_help(help).about(path));
        }
    }

    /// Whether a report stands beside the file that differs from it only by one of these extensions.
    pub(super) fn has_namesake(&mut self, path: &str, extensions: &[&str]) -> bool {
        let (project, stem) = (self.project, path.rsplit_once('.').map_or(path, |(stem, _)| stem));
        let (config, start) =
            (&project.config, Start { folder: source::folder_of(path), heeds_ignores: true });
        extensions.iter().map(|extension| format!("{stem}.{extension}")).any(|other| {
            project.files().is_file(&other)
                && !config.has_other_role(&other)
                && (config.reports.matches(&other) || !config.reports.matches(path))
                && self.skip(&other, start) == self.skip(path, start)
        })
    }

    /// Why a file is left out because of where it lies.
    pub fn skip(&mut self, path: &str, start: Start) -> Option<Skip> {
        let config = &self.project.config;
        if config.exclude.matches(path) {
            Some(Skip::Excluded)
        } else if is_hidden(source::folder_of(path), start) && !config.reports.matches(path) {
            Some(Skip::Hidden)
        } else {
            self.is_ignored(path, false, start).then_some(Skip::Ignored)
        }
    }

    /// Whether nothing at or below this path would be checked.
    fn skips(&mut self, path: &str, is_folder: bool, start: Start) -> bool {
        let config = &self.project.config;
        config.exclude.matches(path)
            || is_hidden(path, start) && !config.reports.matches(path)
            || self.is_ignored(path, is_folder, start)
    }

    fn is_ignored(&mut self, path: &str, is_folder: bool, start: Start) -> bool {
        start.heeds_ignores && self.ignores().is_some_and(|ignores| ignores.hides(path, is_folder))
    }

    /// Whether a walk stays out of a linked folder. Its files are not counted, so approved rules need a word on it.
    pub(super) fn leaves_link(&mut self, path: &str, start: Start) -> bool {
        let is_left = path != start.folder && self.skips(path, false, start);
        if is_left && self.project.view.approved.is_some() && !self.project.config.exclude.matches(path) {
            let message = "this linked folder is hidden or ignored by git, so nothing in it is checked";
            self.notices.push(Notice::new(Level::Note, Topic::Skipped, message).about(path));
        }
        is_left
    }

    fn note_failure(&mut self, on_disk: &Path, error: &walkdir::Error, start: Start) {
        let cause = error.io_error().map_or(ReadError::LoopingLink, |error| source::explain(on_disk, error));
        let (path, is_folder) = (self.project.path_of(on_disk), on_disk.is_dir());
        if is_folder && on_disk.is_symlink() && self.leaves_link(&path, start) {
            return;
        }
        self.note_unreadable(&path, is_folder, &cause, start);
    }

    pub(super) fn note_unreadable(&mut self, path: &str, is_folder: bool, cause: &ReadError, start: Start) {
        // A dangling link without an extension may have led to a folder of reports.
        let matters = is_folder || self.takes(path) || source::extension_of(path).is_none();
        if !matters {
            return;
        }
        if !self.skips(path, is_folder, start) {
            self.notices.push(Notice::unreadable(path, cause));
        } else if self.project.view.approved.is_some() && !self.project.config.exclude.matches(path) {
            self.notices.push(Notice { level: Level::Note, ..Notice::unreadable(path, cause) });
        }
    }

    fn ignores(&mut self) -> Option<&mut Ignores> {
        if self.project.view.index.is_some() {
            return None;
        }
        let root = self.project.root.as_path();
        let open = || {
            let opened = Ignores::open(git::work_tree_root(root).filter(|top| *top == root)?);
            let warn = |cause: &git::Error| {
                let message =
                    format!("git-ignored files are checked too, as the repository cannot be read: {cause}");
                self.notices.push(Notice::warning(Topic::Unreadable, message));
            };
            opened.inspect_err(warn).ok()
        };
        self.ignores.get_or_insert_with(open).as_mut()
    }
}

fn is_hidden(folder: &str, start: Start) -> bool {
    folder.strip_prefix(start.folder).is_some_and(|below| below.split('/').any(|name| name.starts_with('.')))
}
