//! What belongs to one clone, and is in no commit.

use std::path::PathBuf;

use super::{Error, Repository};

/// What no commit holds of a path.
#[derive(Clone, Copy, Default)]
pub struct Edits {
    /// `git add` or `git commit` would find something new at or below it.
    pub is_uncommitted: bool,
    /// The index holds a text of the file that neither HEAD nor the work tree does.
    pub is_only_staged: bool,
}

impl Repository {
    /// The branch that the remote's HEAD named when it was last asked.
    pub fn default_branch(&self, remote: &str) -> Option<String> {
        let prefix = format!("refs/remotes/{remote}/");
        let target = self.answer(&["symbolic-ref", "--quiet", &format!("{prefix}HEAD")]).ok()?;
        target.strip_prefix(&prefix).map(String::from)
    }

    /// Where git looks for hooks: `core.hooksPath`, or the folder that linked work trees share.
    pub fn hooks_folder(&self) -> Result<PathBuf, Error> {
        Ok(self.folder.join(self.answer(&["rev-parse", "--git-path", "hooks"])?))
    }

    /// Where the clone's own `exclude` file is.
    pub fn info_folder(&self) -> Result<PathBuf, Error> {
        Ok(self.folder.join(self.answer(&["rev-parse", "--git-path", "info"])?))
    }

    /// The full name of the branch that is checked out.
    pub fn current_branch(&self) -> Option<String> {
        self.answer(&["symbolic-ref", "--quiet", "HEAD"]).ok()
    }

    /// The short names of the local branches whose tip is `commit`.
    pub fn branches_at(&self, commit: super::Id) -> Vec<String> {
        let list =
            ["for-each-ref", "--format=%(refname:lstrip=2)", &format!("--points-at={commit}"), "refs/heads"];
        self.answer(&list).unwrap_or_default().lines().map(String::from).collect()
    }

    /// Whether the user's or the system's settings send every repository to one folder of hooks.
    pub fn shares_hooks(&self) -> bool {
        let scope = self.answer(&["config", "--show-scope", "core.hooksPath"]).unwrap_or_default();
        (scope.starts_with("global") || scope.starts_with("system"))
            && self.path_setting("core.hooksPath").is_some_and(|path| path.has_root())
    }

    pub fn set(&self, key: &str, value: &str) -> Result<(), Error> {
        self.answer(&["config", "--local", "--", key, value]).map(drop)
    }

    pub fn edits(&self, path: &str) -> Result<Edits, Error> {
        let status = self.answer(&[
            "--literal-pathspecs",
            "status",
            "--porcelain",
            "--untracked-files=all",
            "--",
            path,
        ])?;
        Ok(Edits {
            is_uncommitted: !status.is_empty(),
            is_only_staged: matches!(status.as_bytes(), [b'M' | b'A', b'M' | b'D', ..]),
        })
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        self.answer(&["check-ignore", "--quiet", "--", path]).is_ok()
    }

    /// Each commit that HEAD has been moved to, with git's note on the move. The latest comes first.
    pub fn head_moves(&self) -> Vec<(super::Id, String)> {
        let log = ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--"];
        let entry = |line: &str| {
            let (id, note) = line.split_once(' ').unwrap_or((line, ""));
            Some((self.parse_id(id)?, note.to_owned()))
        };
        self.answer(&log).unwrap_or_default().lines().filter_map(entry).collect()
    }

    /// The top of each work tree that is on disk, this one too.
    pub fn work_trees(&self) -> Vec<PathBuf> {
        let repository = self.gix();
        let linked =
            repository.worktrees().unwrap_or_default().into_iter().filter_map(|tree| tree.base().ok());
        let main = repository.main_repo().ok().and_then(|main| main.workdir().map(PathBuf::from));
        linked.chain(main).filter_map(|top| top.canonicalize().ok()).collect()
    }

    /// `Name <address>`, from the variables or the configuration.
    pub fn committer(&self) -> Option<String> {
        let identity = self.answer(&["var", "GIT_COMMITTER_IDENT"]).ok()?;
        Some(identity[..=identity.rfind('>')?].to_owned())
    }

    fn answer(&self, arguments: &[&str]) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.git(arguments).printed()?).trim_end_matches(['\r', '\n']).to_owned())
    }
}
