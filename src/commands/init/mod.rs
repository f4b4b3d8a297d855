//! Sets a repository up. Each step adds what is missing and keeps what is there, so any of them can run again.

mod agents;
pub mod command;
mod config;
pub mod epilogue;
mod hooks;
mod key;
mod signer;
mod starters;
pub mod survey;
mod workflow;

use std::path::Path;

use base::fs::{self, FileError, cannot};
use gate::git::{self, Repository};

use crate::shared;
pub use key::approval_key;
pub use signer::PublicKey;
pub use starters::Language;
pub use workflow::{Action, PATH as WORKFLOW};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Git(#[from] git::Error),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{0}")]
    Refused(String),
}

/// One thing that was done, or found done.
pub struct Step {
    pub verb: &'static str,
    pub subject: String,
}

pub struct Setup<'r> {
    repository: &'r Repository,
    root: &'r Path,
    pub steps: Vec<Step>,
    /// What is left for a person to do.
    pub advice: Vec<String>,
    /// The paths that belong in the commit, from the root.
    pub paths: Vec<String>,
}

impl<'r> Setup<'r> {
    pub fn new(repository: &'r Repository) -> Result<Self, Error> {
        let root = repository.work_tree()?;
        Ok(Self { repository, root, steps: Vec::new(), advice: Vec::new(), paths: Vec::new() })
    }

    pub fn note(&mut self, verb: &'static str, subject: impl Into<String>) {
        self.steps.push(Step { verb, subject: subject.into() });
    }

    fn exists(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    fn read(&self, path: &str) -> Result<Option<String>, Error> {
        shared::ensure_at_hand(self.root, path)?;
        let text = self.exists(path).then(|| std::fs::read_to_string(self.root.join(path)));
        Ok(text.transpose().map_err(cannot("read", path))?)
    }

    /// Gives `path` this text, which the caller has built on whatever it held.
    fn put(&mut self, path: &str, text: &str) -> Result<(), Error> {
        let verb = match self.read(path)? {
            Some(old) if old == text => return self.keep(path),
            Some(_) => "updated",
            None => "created",
        };
        self.ensure_writable(path)?;
        fs::write_atomically(&self.root.join(path), text.as_bytes()).map_err(cannot("write", path))?;
        self.note(verb, path);
        self.paths.push(path.into());
        Ok(())
    }

    fn ensure_writable(&self, path: &str) -> Result<(), Error> {
        let cause = match fs::symlink_on_the_way(self.root, path) {
            Some(link) => format!("{} is a symlink", link.display()),
            None if fs::is_read_only(&self.root.join(path)) => "it is read-only".into(),
            None => return Ok(()),
        };
        Err(Error::Refused(format!("cannot write {path}, because {cause}")))
    }

    fn keep(&mut self, path: &str) -> Result<(), Error> {
        self.note("kept", path);
        self.paths.push(path.into());
        Ok(())
    }
}
