//! The project around the current folder, for the commands that work on its lessons.

use std::path::{Path, PathBuf};

use base::finding::Verdict;
use base::source::{self, REPORT_LIMIT};
use lint::rulebook::Role;

use super::print::Page;
use super::{Error, Kind, LessonFile, Sighting, holds_quote};
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment};
use crate::commands::{promote, review};
use crate::output::write_notices;
use crate::run::{Project, Versions, paths};

pub struct MemoryContext {
    pub folder: PathBuf,
    pub project: Project,
}

impl MemoryContext {
    pub fn open() -> Result<Self, Failure> {
        let folder = environment::current_folder()?;
        let project = Project::around(&folder, &Versions::default())?;
        if let Some(commit) = promote::finish_interrupted(&project.root)? {
            let note = format!("finished the interrupted promotion or demotion of commit {}", commit.short());
            Terminal::open().print(|to| writeln!(to.err, "note: {note}"))?;
        }
        if project.config_mistakes().is_empty() {
            return Ok(Self { folder, project });
        }
        Terminal::open().print(|to| write_notices(to.err, project.config_mistakes(), to.err_style, true))?;
        Err(Failure::Other("the configuration has a mistake, so nothing was done".into()))
    }

    pub fn lesson_file(&self, kind: Kind) -> Result<LessonFile, Failure> {
        let lesson_file =
            LessonFile::open(&self.project.root, kind, &self.project.config, environment::now())?;
        Terminal::open().print(|to| write_notices(to.err, lesson_file.damage(), to.err_style, false))?;
        Ok(lesson_file)
    }

    /// Prints an error with the entries that help to mend it.
    pub fn explain(&self, error: &Error, lesson_file: &LessonFile) -> Result<Verdict, Failure> {
        Terminal::open().print(|streams| {
            Page { lesson_file, project: &self.project, style: streams.err_style }
                .write_error(error, streams.err)
        })?;
        Ok(if matches!(error, Error::Budget { .. }) { Verdict::Failed } else { Verdict::Undecided })
    }

    /// A sighting in a report of this project, which must hold the quote.
    pub fn sighting(&self, typed: &Path, quote: Option<&str>, against: bool) -> Result<Sighting, Error> {
        let refusal =
            |problem: &str| Error::Text(format!("{} {problem}; nothing was recorded", typed.display()));
        let root = &self.project.root;
        // A path that was copied from the sightings or from JSON starts at the root.
        let places = [paths::absolute(&self.folder, typed), paths::absolute(root, typed)];
        let file = places.iter().find(|file| file.exists()).unwrap_or(&places[0]);
        // A report counts once, under whatever name.
        let real = file.canonicalize().unwrap_or_else(|_| file.clone());
        let report =
            real.strip_prefix(root).map(source::slashed).map_err(|_| refusal("is outside this project"))?;
        let text = source::read_bytes(file, REPORT_LIMIT)
            .and_then(|bytes| document::report_text(&report, &bytes))
            .map_err(|cause| refusal(&format!("cannot be read: {cause}")))?;
        let role = self.project.config.role_of(&report);
        if role.is_some_and(|role| !matches!(role, Role::Readme | Role::Housekeeping)) {
            return Err(refusal("is not a report"));
        }
        if quote.is_some_and(|quote| !holds_quote(&text, quote)) {
            return Err(refusal("does not hold that quote, which must be words that it has now"));
        }
        // The sightings are committed, and a report that git ignores is private.
        let quote = quote.filter(|_| !self.project.files().is_private(&report));
        let (quote, content) = (quote.map(|quote| quote.trim().to_owned()), Some(review::content_id(&text)));
        Ok(Sighting { report, quote, against, content })
    }
}
