//! A commit that is put together beside the index, so that it holds nothing but what it is given.

use std::io::{Seek, Write};
use std::process::Stdio;
use std::time::Duration;

use super::command::Git;
use super::{Entry, Error, Id, Repository};

/// Editors run `git status` at any moment, and hold the index while it lasts.
const INDEX_PATIENCE: (usize, Duration) = (40, Duration::from_millis(50));

/// How to sign a commit.
pub enum CommitKey {
    /// As `git commit` would: with git's own key if `commit.gpgSign` is on.
    AsConfigured,
    /// Values for `gpg.format` and `user.signingKey`.
    Given { format: &'static str, key: String },
}

impl Repository {
    pub fn store_blob(&self, bytes: &[u8]) -> Result<Id, Error> {
        self.store_blob_with("--no-filters", bytes)
    }

    pub(super) fn store_blob_with(&self, option: &str, bytes: &[u8]) -> Result<Id, Error> {
        self.id_from(fed(self.git(&["hash-object", "-w", option, "--stdin"]), bytes)?)
    }

    /// Stores the tree that is `base` with these files in it.
    pub fn store_tree(&self, base: Id, files: &[(String, Entry)]) -> Result<Id, Error> {
        let folder = tempfile::tempdir().map_err(scratch_problem)?;
        let git = |arguments: &[&str]| {
            let settings = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"];
            let mut git = self.git(&[&settings, arguments].concat());
            git.0.env("GIT_INDEX_FILE", folder.path().join("index"));
            git
        };
        git(&["read-tree", &base.to_string()]).printed()?;
        entering(git(&["update-index", "--add"]), files).printed()?;
        self.id_from(git(&["write-tree", "--missing-ok"]))
    }

    /// Stores a commit that no ref leads to yet. No hook runs. The signing program may prompt on the terminal.
    pub fn store_commit(&self, tree: Id, parent: Id, message: &str, key: &CommitKey) -> Result<Id, Error> {
        let mut git = self.git(&[]);
        if let CommitKey::Given { format, key } = key {
            git.0.args(["-c", &format!("gpg.format={format}"), "-c", &format!("user.signingKey={key}")]);
        }
        let signs = matches!(key, CommitKey::Given { .. }) || self.is_on("commit.gpgSign");
        git.0.args(["commit-tree", if signs { "-S" } else { "--no-gpg-sign" }, "-m", message]);
        git.0.args(["-p", &parent.to_string(), &tree.to_string()]).stdin(Stdio::inherit());
        self.id_from(git)
    }

    /// Fails if HEAD is no longer at `from`.
    pub fn move_head(&self, from: Id, to: Id, reason: &str) -> Result<(), Error> {
        self.git(&["update-ref", "-m", reason, "HEAD", &to.to_string(), &from.to_string()])
            .printed()
            .map(drop)
    }

    /// Sets these entries of the index, and leaves the others.
    pub fn stage(&self, files: &[(String, Entry)]) -> Result<(), Error> {
        self.wait_for_index()?;
        let mut listing = self.git(&["--literal-pathspecs", "ls-files", "-vz", "--"]);
        listing.0.args(files.iter().map(|(path, _)| path));
        let listing = String::from_utf8_lossy(&listing.printed()?).into_owned();
        entering(self.git(&["update-index", "--add"]), files).printed()?;
        // A new entry lacks the marks that keep a person's own edits out of commits.
        for (tag, path) in listing.split('\0').filter_map(|line| line.split_once(' ')) {
            let marks = [("--skip-worktree", ["S", "s"]), ("--assume-unchanged", ["h", "s"])];
            for (mark, _) in marks.iter().filter(|(_, tags)| tags.contains(&tag)) {
                self.git(&["update-index", mark, "--", path]).printed()?;
            }
        }
        // Only saves later commands from reading the files again.
        self.git(&["update-index", "-q", "--refresh"]).output().map(drop)
    }

    pub fn wait_for_index(&self) -> Result<(), Error> {
        let lock = self.index_path().with_added_extension("lock");
        let (tries, pause) = INDEX_PATIENCE;
        for _ in 0..tries {
            if !lock.exists() {
                return Ok(());
            }
            std::thread::sleep(pause);
        }
        Err(Error::new(format!(
            "another git command holds {}; if none is running, delete it",
            lock.display()
        )))
    }

    /// Fails as `git commit` would if git does not know who commits.
    pub fn check_identity(&self) -> Result<(), Error> {
        ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].iter().try_for_each(|role| {
            let unknown = |_| Error::new("git does not know who you are; set `user.name` and `user.email`");
            self.git(&["var", role]).printed().map(drop).map_err(unknown)
        })
    }

    pub(super) fn id_from(&self, mut git: Git) -> Result<Id, Error> {
        let id = self.parse_id(String::from_utf8_lossy(&git.printed()?).trim());
        id.ok_or_else(|| Error::new("git printed no object id"))
    }
}

fn entering(mut git: Git, files: &[(String, Entry)]) -> Git {
    for (path, Entry { mode, id }) in files {
        git.0.args(["--cacheinfo", &format!("{:o},{id},{path}", mode.number())]);
    }
    git
}

fn fed(mut git: Git, bytes: &[u8]) -> Result<Git, Error> {
    let mut file = tempfile::tempfile().map_err(scratch_problem)?;
    file.write_all(bytes).and_then(|()| file.rewind()).map_err(scratch_problem)?;
    git.0.stdin(file);
    Ok(git)
}

pub(super) fn scratch_problem(cause: std::io::Error) -> Error {
    Error::new(format!("cannot write a temporary file: {cause}"))
}
