//! A project's files, with the approved version in place of each one that gives the rules their meaning.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use base::finding::{Notice, Topic};
use base::source::{self, Files, RULE_FILE_LIMIT, ReadError};
use gate::git::{self, Mode, Repository, TreeFiles};
use gate::{ApprovedRules, OWN_FOLDER};
use lint::rulebook::{self, HostFile, Role};

use super::changes::differs;
use crate::waivers::Waivers;

pub struct ApprovedFiles {
    repository: Arc<Repository>,
    rules: ApprovedRules,
    approved: TreeFiles,
    /// Only for blobs that are no text. A filter needs no signature, so it never changes rules that can be read.
    unfiltered: TreeFiles,
    /// The work tree, the index or a commit.
    free: Arc<dyn Files + Send>,
}

impl ApprovedFiles {
    pub fn new(repository: &Arc<Repository>, rules: ApprovedRules, free: Arc<dyn Files + Send>) -> Self {
        let unfiltered = TreeFiles::unfiltered(repository, rules.tree);
        Self {
            repository: Arc::clone(repository),
            approved: TreeFiles::new(repository, rules.tree),
            unfiltered,
            rules,
            free,
        }
    }

    /// The files that are not as approved. New ones are looked for in `folders` and above them.
    pub fn differing<'f>(&self, folders: impl Iterator<Item = &'f str>) -> Vec<String> {
        let folders: BTreeSet<&str> =
            folders.flat_map(source::folders_down_to).chain(["", OWN_FOLDER]).collect();
        let mut paths: BTreeSet<String> = self.rules.paths.iter().cloned().collect();
        for folder in folders {
            let names = self.free.names_in(folder).unwrap_or_default();
            paths.extend(
                names.iter().map(|name| source::child(folder, name)).filter(|path| self.rules.governs(path)),
            );
            let loaded = HostFile::found_in(&*self.free, folder).into_iter().map(|(_, path)| path);
            paths.extend(loaded.filter(|path| !self.free.is_ignored(path)));
        }
        let limit = |path: &str| if path == Waivers::PATH { Waivers::LIMIT } else { RULE_FILE_LIMIT };
        paths.retain(|path| differs(self, &*self.free, path, limit(path)) || self.free.is_garbled(path));
        // The gate sees no file of a submodule, so nobody could approve one.
        let index = LazyCell::new(|| self.repository.staged_tree().ok());
        let is_submodule = |folder: &str| {
            let entry = index.and_then(|tree| self.repository.entry_at(tree, folder).ok()?);
            entry.is_some_and(|entry| entry.mode == Mode::Submodule)
        };
        let is_seen = |path: &String| {
            self.rules.paths.contains(path)
                || !source::folders_down_to(source::folder_of(path)).skip(1).any(is_submodule)
        };
        paths.into_iter().filter(is_seen).collect()
    }

    /// Names those files.
    pub fn differences<'f>(&self, folders: impl Iterator<Item = &'f str>) -> Option<Notice> {
        let paths = self.differing(folders);
        let verb = if paths.len() == 1 { "differs" } else { "differ" };
        let message =
            format!("{} {verb} from what was approved; the approved rules are run", paths.join(", "));
        let help = "restore the approved version, or have a human run `evalcheck approve`";
        (!paths.is_empty()).then(|| Notice::warning(Topic::Gate, message).with_help(help))
    }

    /// The gate reads blobs as they are stored, so it cannot protect what such a file refers to.
    fn read_unfiltered(&self, path: &str, limit: u64) -> Result<String, ReadError> {
        let text = self.unfiltered.read(path, limit)?;
        let references = rulebook::references(&text);
        let imports = references.imports.iter().filter(|import| !Role::is_free(import));
        let mut targets = imports
            .chain(&references.named_files)
            .filter_map(|written| source::join(source::folder_of(path), written));
        match targets.find(|target| !self.rules.governs(target) && self.free.is_file(target)) {
            Some(target) => Err(ReadError::Other(format!(
                "git stores it through a filter, so the gate cannot see that it refers to {target}; list that file under `protect`"
            ))),
            None => Ok(text),
        }
    }

    /// The files that decide about `path`, and its path among them.
    fn locate(&self, path: &str) -> (&dyn Files, String) {
        if self.rules.governs(path) && self.approved.is_file(path) {
            return (&self.approved, path.to_owned());
        }
        // A linked folder of reports brings the approved rules of its target.
        let real = source::child(&self.free.real_path(source::folder_of(path)), source::name_of(path));
        match (self.rules.governs(path), self.rules.governs(&real)) {
            (_, true) if !source::is_within(path, OWN_FOLDER) => (&self.approved, real),
            (true, _) => (&self.approved, path.to_owned()),
            (false, _) => (&*self.free, path.to_owned()),
        }
    }
}

impl Files for ApprovedFiles {
    fn read(&self, path: &str, limit: u64) -> Result<String, ReadError> {
        let (files, path) = self.locate(path);
        let read = files.read(&path, limit);
        if git::is_opaque(&read) && self.rules.governs(&path) {
            self.read_unfiltered(&path, limit)
        } else {
            read
        }
    }

    fn bytes(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        let (files, path) = self.locate(path);
        if self.rules.governs(&path) {
            self.unfiltered.bytes(&path, limit)
        } else {
            files.bytes(&path, limit)
        }
    }

    fn is_file(&self, path: &str) -> bool {
        let (files, path) = self.locate(path);
        files.is_file(&path)
    }

    fn names_in(&self, folder: &str) -> Result<Vec<String>, ReadError> {
        let mut names = match self.free.names_in(folder) {
            Err(ReadError::NotFound) => Vec::new(),
            names => names?,
        };
        names.retain(|name| !self.rules.governs(&source::child(folder, name)));
        for folder in [folder, &self.free.real_path(folder)] {
            let approved = self.approved.names_in(folder).unwrap_or_default();
            names
                .extend(approved.into_iter().filter(|name| self.rules.governs(&source::child(folder, name))));
        }
        names.sort_unstable();
        names.dedup();
        Ok(names)
    }

    fn is_ignored(&self, path: &str) -> bool {
        let (files, path) = self.locate(path);
        files.is_ignored(&path)
    }

    fn real_path(&self, path: &str) -> String {
        let (files, path) = self.locate(path);
        files.real_path(&path)
    }
}
