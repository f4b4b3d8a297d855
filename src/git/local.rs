//! What belongs to one clone, and is in no commit.

use std::path::PathBuf;

use super::{Error, Repository};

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

    /// Whether the user's or the system's settings send every repository to one folder of hooks.
    pub fn shares_hooks(&self) -> bool {
        let scope = self.answer(&["config", "--show-scope", "core.hooksPath"]).unwrap_or_default();
        (scope.starts_with("global") || scope.starts_with("system"))
            && self.path_setting("core.hooksPath").is_some_and(|path| path.has_root())
    }

    pub fn set(&self, key: &str, value: &str) -> Result<(), Error> {
        self.answer(&["config", "--local", "--", key, value]).map(drop)
    }

    /// Whether `git add` or `git commit` would find something new at or below `path`.
    pub fn is_uncommitted(&self, path: &str) -> Result<bool, Error> {
        let status = ["--literal-pathspecs", "status", "--porcelain", "--untracked-files=all", "--", path];
        Ok(!self.answer(&status)?.is_empty())
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        self.answer(&["check-ignore", "--quiet", "--", path]).is_ok()
    }

    fn answer(&self, arguments: &[&str]) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.git(arguments).printed()?).trim_end_matches(['\r', '\n']).to_owned())
    }
}
