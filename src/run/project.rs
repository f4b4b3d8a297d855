//! A project: the folder that rule files, configuration and stored paths start from.

use std::path::{Path, PathBuf};

use super::paths;
use crate::finding::Notice;
use crate::git;
use crate::rulebook::{Config, Role};
use crate::source::{self, Files, WorkTree};

pub struct Project {
    pub root: PathBuf,
    pub files: WorkTree,
    pub config: Config,
    pub(super) config_notices: Vec<Notice>,
    pub(super) cwd: PathBuf,
}

impl Project {
    pub(super) fn open(root: PathBuf, cwd: &Path) -> Self {
        let files = WorkTree::new(&root);
        let (config, config_notices) = Config::load(&files);
        Self { root, files, config, config_notices, cwd: cwd.to_owned() }
    }

    /// An absolute path as a path from the root.
    pub(super) fn path_of(&self, absolute: &Path) -> String {
        paths::relative(&self.root, absolute)
    }

    /// A path from the root as a path from the current folder, which is what a terminal can open.
    pub fn shown(&self, path: &str) -> String {
        let names_no_file = path.starts_with('<') && path.ends_with('>');
        let shown = if self.root == self.cwd || names_no_file {
            path.to_owned()
        } else {
            paths::relative(&self.cwd, &paths::normalise(&self.root.join(path)))
        };
        if shown.is_empty() { ".".into() } else { shown }
    }
}

/// Finds the root that a path belongs to.
pub(super) struct Roots<'a> {
    cwd: &'a Path,
    /// The root around the current folder, if anything marks one.
    home: Option<&'a Path>,
}

impl<'a> Roots<'a> {
    pub fn new(cwd: &'a Path) -> Self {
        Self { cwd, home: marked_root(cwd) }
    }

    pub fn home(&self) -> &'a Path {
        self.home.unwrap_or(self.cwd)
    }

    /// The root for a typed path, and the path in an absolute form that starts with that root.
    pub fn locate(&self, typed: &Path) -> (PathBuf, PathBuf) {
        let path = paths::absolute(self.cwd, typed);
        let path = if path.starts_with(self.home()) { path } else { paths::real(&path) };
        if let Some(home) = self.home.filter(|home| path.starts_with(home)) {
            return (home.to_owned(), path);
        }
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(self.cwd);
        let unmarked = if path.starts_with(self.cwd) { self.cwd } else { folder };
        (marked_root(folder).unwrap_or(unmarked).to_owned(), path)
    }
}

fn marked_root(folder: &Path) -> Option<&Path> {
    let nearest = |is_marker: fn(&str) -> bool| {
        let names = |folder: &Path| WorkTree::new(folder).names_in("").unwrap_or_default();
        folder.ancestors().find(|folder| names(folder).iter().any(|name| is_marker(name)))
    };
    let is_hard = |name: &str| {
        name == source::folder_of(Config::PATH) || Role::of(name).is_some_and(Role::holds_hard_rules)
    };
    // USER.md comes last: were it as good as the others, adding one would cut off the hard rules above it.
    git::work_tree_root(folder)
        .or_else(|| nearest(is_hard))
        .or_else(|| nearest(|name| Role::of(name) == Some(Role::User)))
}
