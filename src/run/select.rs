//! Decides which files of one project are reports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::finding::{Level, Notice, Topic};
use base::source::{self, REPORT_LIMIT, ReadError};
use base::suggest;
use document::Format;
use document::html::SavedBy;
use lint::rulebook::{Config, Rulebook};

use super::Project;
use super::walk::{Candidate, Skip, Start, Walker};

pub const USUAL_REPORTS: &str = "reports/**";

/// Gathers reports, and what there is to say about the files that are none.
pub struct Selector<'a, 'b> {
    project: &'a Project,
    book: &'a mut Rulebook<'b>,
    walker: Walker<'a>,
    only_reports: bool,
    selection: Selection,
    skipped: BTreeMap<String, Skip>,
}

#[derive(Default)]
pub struct Selection {
    /// By path from the root. The path on disk is part of the key, as a name need not be Unicode.
    pub reports: BTreeSet<(String, PathBuf)>,
    /// Folders with Markdown that is not hidden, ignored or excluded.
    pub folders: BTreeSet<String>,
    pub notices: Vec<Notice>,
    /// The files that are left out only because git ignores them.
    pub ignored: BTreeSet<String>,
}

impl<'a, 'b> Selector<'a, 'b> {
    pub fn new(project: &'a Project, book: &'a mut Rulebook<'b>, only_reports: bool) -> Self {
        let walker = Walker::new(project);
        Self {
            project,
            book,
            walker,
            only_reports,
            selection: Selection::default(),
            skipped: BTreeMap::new(),
        }
    }

    /// Adds the reports of a run with no path.
    pub fn add_default(&mut self) {
        let project = self.project;
        let globs = &project.config.reports;
        if globs.is_empty() {
            let folder = self.reports_folder().unwrap_or_else(|| project.cwd.clone());
            self.add_folder(&folder, false);
            self.note_outside(&folder);
        } else {
            let bases: BTreeSet<PathBuf> = globs.bases().map(|base| project.root.join(base)).collect();
            let present = bases.iter().filter(|base| project.is_folder(base) != Err(ReadError::NotFound));
            let mut found: Vec<Candidate> = present.flat_map(|base| self.walker.walk(base, false)).collect();
            found.retain(|found| globs.matches(&found.path));
            if self.only_reports {
                self.add_found(found);
            } else {
                self.add_matches(found);
            }
        }
        self.expect_within("");
    }

    /// Adds what a path on the command line names.
    pub fn add_named(&mut self, on_disk: &Path) {
        let path = self.project.path_of(on_disk);
        match self.project.is_folder(on_disk) {
            Ok(true) => {
                self.add_folder(on_disk, true);
                self.expect_within(&path);
            }
            // A file that was deleted, or is not staged, is no slip of the pen and holds no change to check.
            Err(ReadError::NotFound)
                if self
                    .project
                    .view
                    .base_version
                    .as_ref()
                    .is_some_and(|base| base.holds(&path) || on_disk.exists()) =>
            {
                self.expect_within(&path);
            }
            Err(ReadError::NotFound) => self.note_missing(&path),
            _ => self.add_file(on_disk),
        }
    }

    /// Adds a named file, which need not exist. It is checked whatever it is, unless only reports are wanted.
    pub fn add_file(&mut self, on_disk: &Path) {
        let path = self.project.path_of(on_disk);
        if !self.only_reports {
            self.selection.reports.insert((path, on_disk.to_owned()));
        } else if self.project.config.could_be_report(&path) {
            let skip = self.skip_in_full_run(&path);
            self.add_found(vec![Candidate { path, on_disk: on_disk.to_owned(), skip }]);
        } else if self.skip_in_full_run(&path).is_none() {
            self.walker
                .note_unread_format(&path, Start { folder: source::folder_of(&path), heeds_ignores: true });
        }
    }

    pub fn finish(mut self) -> Selection {
        for (path, _) in &self.selection.reports {
            self.skipped.remove(path);
        }
        self.selection.notices.append(&mut self.walker.notices);
        if let Some(base_version) = &self.project.view.base_version {
            self.selection.notices.retain(|notice| base_version.is_news(notice));
            self.skipped.retain(|path, _| base_version.has_changed(path));
        }
        self.note_hidden();
        self.selection.notices.extend(skipped_notice(self.project, &self.skipped));
        let ignored =
            self.skipped.iter().filter(|(path, skip)| **skip == Skip::Ignored && self.is_report(path));
        self.selection.ignored = ignored.map(|(path, _)| path.clone()).collect();
        self.selection
    }

    /// The hooks show no notes, so a changed report in a hidden folder among the reports needs a warning.
    fn note_hidden(&mut self) {
        let folder = self.reports_folder().filter(|_| self.project.view.base_version.is_some());
        let Some(folder) = folder.map(|folder| self.project.path_of(&folder)) else { return };
        let hidden = self
            .skipped
            .iter()
            .filter(|(path, skip)| **skip == Skip::Hidden && source::is_within(path, &folder));
        let warning =
            || Notice::warning(Topic::Skipped, "it is not checked, because it is in a hidden folder");
        self.selection.notices.extend(hidden.map(|(path, _)| warning().about(path)));
    }

    /// Anyone may make a `reports` folder, which takes all other Markdown out of a run.
    fn note_outside(&mut self, folder: &Path) {
        if self.project.view.approved.is_some() && folder != self.project.cwd {
            for Candidate { path, on_disk, .. } in self.walker.survey(&self.project.cwd) {
                if !on_disk.starts_with(folder) && self.is_report(&path) {
                    self.skipped.insert(path, Skip::NotAReport);
                }
            }
        }
    }

    fn reports_folder(&self) -> Option<PathBuf> {
        let Project { cwd, root, .. } = self.project;
        let parents = [cwd, root].into_iter().filter(|parent| parent.starts_with(root));
        parents
            .map(|parent| parent.join(Config::REPORTS_FOLDER))
            .find(|folder| !matches!(self.project.is_folder(folder), Ok(false) | Err(ReadError::NotFound)))
    }

    /// Why a run with no path would leave this file out.
    fn skip_in_full_run(&mut self, path: &str) -> Option<Skip> {
        let globs = &self.project.config.reports;
        let folder = self.reports_folder().filter(|_| globs.is_empty());
        let folder = folder.map(|folder| self.project.path_of(&folder)).unwrap_or_default();
        if !source::is_within(path, &folder) || !globs.is_empty() && !globs.matches(path) {
            return Some(Skip::NotAReport);
        }
        self.walker.skip(path, Start { folder: &folder, heeds_ignores: true })
    }

    /// Adds what the `reports` globs match, and names those that match nothing.
    fn add_matches(&mut self, found: Vec<Candidate>) {
        let idle = self.project.config.reports.idle(found.iter().map(|found| found.path.as_str()));
        // `init` writes this one for reports to come.
        let idle = idle.filter(|glob| *glob != USUAL_REPORTS || found.is_empty());
        let warn = |glob| Notice::warning(Topic::NoReports, format!("no file matches `{glob}` in `reports`"));
        let mut notices = Vec::from_iter(idle.map(warn));
        if self.add_found(found) == 0 {
            notices = vec![Notice::error(Topic::NoReports, "no report matches the `reports` globs")];
        }
        self.selection.notices.extend(notices.into_iter().map(|notice| notice.about(Config::PATH)));
    }

    fn add_folder(&mut self, folder: &Path, is_named: bool) {
        let mut found = self.walker.walk(folder, is_named);
        if self.only_reports {
            found.iter_mut().for_each(|found| found.skip = self.skip_in_full_run(&found.path));
        }
        if self.add_found(found) == 0 && !self.only_reports {
            let notice = Notice::error(Topic::NoReports, "no report in this folder")
                .with_help("reports are Markdown files, and HTML and Word files in a folder of reports; name a file to check it \
                     even where a walk skips it");
            self.selection.notices.push(notice.about(&self.project.path_of(folder)));
        }
    }

    /// Returns how many are reports.
    fn add_found(&mut self, found: Vec<Candidate>) -> usize {
        // Rules first, since what any of them imports or names is not a report.
        for found in found.iter().filter(|found| found.skip.is_none()) {
            let folder = source::folder_of(&found.path);
            if self.selection.folders.insert(folder.to_owned()) {
                self.book.rules_in(folder);
            }
        }
        let mut reports = 0;
        for Candidate { path, on_disk, skip } in found {
            let is_in_place = skip.is_none();
            let skip = skip.or_else(|| (!self.is_report(&path)).then_some(Skip::NotAReport));
            if let Some(skip) = skip.or_else(|| self.skip_of_other_format(&path)) {
                if skip == Skip::NotAReport && is_in_place {
                    let has_changed = self.project.view.base_version.is_some() || self.only_reports;
                    self.selection.notices.extend(self.project.config.hidden_by_name(&path, has_changed));
                }
                self.skipped.insert(path, skip);
            } else {
                self.selection.reports.insert((path, on_disk));
                reports += 1;
            }
        }
        reports
    }

    fn skip_of_other_format(&mut self, path: &str) -> Option<Skip> {
        let (project, format) = (self.project, Format::of(path).filter(|_| !source::is_markdown(path))?);
        if self.walker.has_namesake(path, &["md", "markdown", "mdx"]) {
            return Some(Skip::Export);
        }
        let bytes = (format == Format::Html).then(|| project.files().bytes(path, REPORT_LIMIT).ok())??;
        let origin = SavedBy::of(&bytes)?;
        let cause = match origin {
            SavedBy::Nobody => "it is empty",
            SavedBy::Evalcheck => "it is evalcheck's own page",
            SavedBy::Browser => "a browser saved it from the web",
        };
        // A line in the file decides this, so a change to it needs more than a note, which the hooks do not show.
        let notice = Notice::warning(Topic::Skipped, format!("it is not checked, because {cause}"));
        let help = "list it under `sources` or `exclude` in .evalcheck/config.toml, or under `expect` if it is a report";
        let is_expected = project.config.expect.iter().any(|it| it == path);
        let is_news =
            origin != SavedBy::Evalcheck || project.view.base_version.is_some() || self.only_reports;
        self.selection.notices.extend((is_news && !is_expected).then(|| notice.with_help(help).about(path)));
        Some(Skip::NotAReport)
    }

    fn is_report(&self, path: &str) -> bool {
        let Project { config, sources, .. } = self.project;
        !config.has_other_role(path) && !self.book.supports_rules(path) && !sources.pages.is_kept(path)
    }

    /// An expected report must exist, and is checked even where a walk would skip it.
    fn expect_within(&mut self, folder: &str) {
        for path in self.project.config.expect.iter().filter(|path| source::is_within(path, folder)) {
            if self.project.files().is_file(path) {
                self.selection.reports.insert((path.clone(), self.project.root.join(path)));
            } else {
                let notice =
                    Notice::error(Topic::MissingReport, "this report is expected, but it does not exist")
                        .with_help("write it: `expect` in .evalcheck/config.toml lists it");
                self.selection.notices.push(notice.about(path));
            }
        }
    }

    fn note_missing(&mut self, path: &str) {
        let help = self.respell(path).map(|path| format!("did you mean `{}`?", self.project.shown(&path)));
        let notice = Notice::error(Topic::Unreadable, "no such file or folder").about(path);
        self.selection.notices.push(Notice { help, ..notice });
    }

    /// The existing path that is nearest to a misspelt one, part by part.
    fn respell(&self, path: &str) -> Option<String> {
        path.split('/').try_fold(String::new(), |folder, part| {
            let names = self.project.files().names_in(&folder).ok()?;
            Some(source::child(&folder, suggest::nearest(part, names.iter().map(String::as_str))?))
        })
    }
}

fn skipped_notice(project: &Project, skipped: &BTreeMap<String, Skip>) -> Option<Notice> {
    const NAMED: usize = 3;
    let mut by_reason: BTreeMap<Skip, Vec<&str>> = BTreeMap::new();
    skipped.iter().for_each(|(path, skip)| by_reason.entry(*skip).or_default().push(path));
    let describe = |(skip, paths): (&Skip, &Vec<&str>)| {
        let reason = match skip {
            Skip::NotAReport if paths.len() == 1 => "not a report",
            Skip::NotAReport => "not reports",
            Skip::Excluded => "excluded",
            Skip::Ignored => "ignored by git",
            Skip::Hidden => "in hidden folders",
            Skip::Export => "with a Markdown report of the same name",
        };
        let names: Vec<String> = paths.iter().take(NAMED).map(|path| project.shown(path)).collect();
        let more = if paths.len() > NAMED { ", …" } else { "" };
        format!("{} {reason} ({}{more})", paths.len(), names.join(", "))
    };
    let reasons: Vec<String> = by_reason.iter().map(describe).collect();
    let files = if skipped.len() == 1 { "file" } else { "files" };
    let kind = if skipped.keys().all(|path| source::is_markdown(path)) { "Markdown " } else { "" };
    let message = format!("skipped {} {kind}{files}: {}", skipped.len(), reasons.join("; "));
    (!skipped.is_empty()).then(|| Notice::new(Level::Note, Topic::Skipped, message))
}
