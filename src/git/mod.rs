//! Everything that knows about git. No other module imports gix.

mod ignores;

use std::path::Path;

pub use ignores::Ignores;

/// Why a repository could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// The top of the work tree that holds `folder`. It reads no configuration, so it is cheap.
pub fn work_tree_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|ancestor| gix::discover::is_git(&ancestor.join(".git")).is_ok())
}
