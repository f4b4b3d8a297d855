//! Everything that knows about git. No other module imports gix.

mod attributes;
mod changes;
mod checkout;
mod command;
mod commit;
mod committing;
mod filters;
mod hooks;
mod ignores;
mod index;
mod local;
mod repository;
mod tree;
mod tree_diff;
mod tree_files;
mod work_tree;

use std::fmt;
use std::path::{Path, PathBuf};

pub use checkout::Checkout;
pub use commit::{Commit, CommitSignature, Description};
pub use committing::CommitKey;
pub use filters::{Filters, is_opaque};
pub use hooks::{HookFile, HookManager, HookRun};
pub use ignores::Ignores;
pub use local::Edits;
pub use repository::Repository;
pub use tree::{Entry, Mode};
pub use tree_diff::Difference;
pub use tree_files::TreeFiles;
pub use work_tree::ScratchIndex;

/// The id of a commit, tree or blob.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(gix::ObjectId);

impl Id {
    pub fn short(self) -> String {
        self.0.to_hex_with_len(10).to_string()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Why a repository could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this folder is not in a git repository; run `git init`, or change to one")]
    NoRepository,
    #[error("the repository has no commits yet; make the first one")]
    NoCommits,
    #[error("`{0}` names no commit here; check its spelling, or fetch it")]
    UnknownRevision(String),
    #[error(
        "this is a shallow clone, and the history is cut off at {}; run `git fetch --unshallow`, or set \
         `fetch-depth: 0` on the checkout step",
        .0.short()
    )]
    Shallow(Id),
    #[error(
        "this is a partial clone, and the object {} was not downloaded; clone without `--filter`, or run \
         `git fetch --refetch --no-filter`",
        .0.short()
    )]
    Partial(Id),
    #[error("the object {} is missing or damaged; run `git fsck`, then fetch again or clone afresh", .0.short())]
    Damaged(Id),
    #[error("{0} has unresolved conflicts; resolve them and `git add` it")]
    Unmerged(String),
    #[error(
        "its attributes name a filter beside `working-tree-encoding` or `ident`, so its text cannot be told; \
         remove one of them from .gitattributes"
    )]
    FilteredAndRewritten,
    #[error("{0}")]
    Other(String),
}

impl Error {
    fn new(cause: impl ToString) -> Self {
        Self::Other(cause.to_string())
    }
}

/// The top of the work tree that holds `folder`. It reads no configuration, so it is cheap.
pub fn work_tree_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|ancestor| gix::discover::is_git(&ancestor.join(".git")).is_ok())
}

/// Where evalcheck keeps what belongs to this clone and to no commit. Linked work trees share it. It may not exist
/// yet, and it is `None` if `root` is not the top of a work tree. It reads no configuration, so it is cheap.
pub fn state_folder(root: &Path) -> Option<PathBuf> {
    let own = root.join(".git");
    let own = if own.is_dir() { own } else { gix::discover::path::from_gitdir_file(&own).ok()? };
    let common = std::fs::read_to_string(own.join("commondir")).unwrap_or_default();
    Some(own.join(common.trim_end()).join("evalcheck"))
}
