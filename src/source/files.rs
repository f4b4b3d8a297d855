//! A source of files, so that the work tree, the index and a commit share one path through the code.

/// The largest rule file, word list or template, in bytes.
pub const RULE_FILE_LIMIT: u64 = 4 << 20;

/// Why a file gave no text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("no such file")]
    NotFound,
}

/// Files by their path from the project's root, with `/` between the parts.
pub trait Files: Sync {
    /// The decoded text of a file of at most `limit` bytes, without its byte-order mark.
    fn read(&self, path: &str, limit: u64) -> Result<String, ReadError>;

    /// Whether the path names a file.
    fn is_file(&self, path: &str) -> bool;
}

/// Resolves `reference` against `folder` (empty for the root). `None` if it leaves the root.
pub fn join(folder: &str, reference: &str) -> Option<String> {
    if reference.starts_with('/') {
        return None;
    }
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(reference.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// The folder that holds `path`; empty for the root.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
