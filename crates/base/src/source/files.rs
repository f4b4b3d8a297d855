//! A source of files, so that the work tree, the index and a commit share one path through the code.

use crate::limits::Excess;

/// The largest rule file, word list or template, in bytes.
pub const RULE_FILE_LIMIT: u64 = 4 << 20;

/// The largest report, in bytes.
pub const REPORT_LIMIT: u64 = 64 << 20;

/// Why a file gave no text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("no such file")]
    NotFound,
    #[error("it is larger than the limit of {} MiB", .limit >> 20)]
    TooLarge { limit: u64 },
    #[error(transparent)]
    Excess(#[from] Excess),
    #[error(
        "it is a binary file, or UTF-16 or UTF-32 without a byte-order mark, which must be saved as UTF-8"
    )]
    Binary,
    #[error("its encoding is {0}; save it as UTF-8")]
    Encoding(&'static str),
    #[error("it is not valid UTF-8 on line {line}; mend the broken bytes there")]
    BrokenUtf8 { line: usize },
    #[error("it has a zero byte on line {line}, as only a binary file should; remove it")]
    ZeroByte { line: usize },
    #[error(
        "it is a Git LFS pointer, not the file itself; run `git lfs pull`, or set `lfs: true` on the checkout step"
    )]
    LfsPointer,
    #[error("it is a folder")]
    Folder,
    #[error("it is a pipe, socket or device, not a regular file")]
    Special,
    #[error("it is a dangling symlink: its target does not exist")]
    DanglingLink,
    #[error("it is a symlink that loops")]
    LoopingLink,
    #[error("a symlink leads it out of the project")]
    LeavesProject,
    #[error("{0}")]
    Other(String),
}

impl ReadError {
    /// Whether the file's bytes were read, and are no text.
    pub fn is_about_content(&self) -> bool {
        matches!(
            self,
            Self::Binary
                | Self::Encoding(_)
                | Self::BrokenUtf8 { .. }
                | Self::ZeroByte { .. }
                | Self::LfsPointer
        )
    }
}

/// Files by their path from the project's root, with `/` between the parts.
pub trait Files: Sync {
    /// The decoded text of a file of at most `limit` bytes, without its byte-order mark. The work tree and git's
    /// trees give a Word file as the text that checks read.
    fn read(&self, path: &str, limit: u64) -> Result<String, ReadError>;

    /// The same file undecoded, for one that is no text, such as a PDF.
    fn bytes(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.read(path, limit).map(String::into_bytes)
    }

    /// Whether the path names a file.
    fn is_file(&self, path: &str) -> bool;

    /// The sorted names of everything directly in a folder (empty for the root).
    fn names_in(&self, _folder: &str) -> Result<Vec<String>, ReadError> {
        Ok(Vec::new())
    }

    /// The path with its symlinks resolved, so that one file under two names is read once.
    fn real_path(&self, path: &str) -> String {
        path.to_owned()
    }

    /// Whether git leaves the file out, so that it may hold secrets.
    fn is_ignored(&self, _path: &str) -> bool {
        false
    }

    /// The same, also of the file that a symlink leads to. No committed file may quote it.
    fn is_private(&self, path: &str) -> bool {
        self.is_ignored(path) || self.is_ignored(&self.real_path(path))
    }

    /// Whether another program that opens the file gets other text than `read` gives.
    fn is_garbled(&self, _path: &str) -> bool {
        false
    }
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

/// The root, each folder on the way, and `folder` itself.
pub fn folders_down_to(folder: &str) -> impl Iterator<Item = &str> {
    let ends =
        folder.match_indices('/').map(|(at, _)| at).chain((!folder.is_empty()).then_some(folder.len()));
    std::iter::once("").chain(ends.map(|end| &folder[..end]))
}

/// The last part of `path`.
pub fn name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The path of `name` in `folder`.
pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Whether `path` is `folder` or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// What follows the last dot of the name, unless that dot begins the name.
pub fn extension_of(path: &str) -> Option<&str> {
    name_of(path).rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map(|(_, extension)| extension)
}

pub fn is_markdown(path: &str) -> bool {
    const EXTENSIONS: [&str; 5] = ["md", "markdown", "mdx", "mdown", "mkd"];
    extension_of(path).is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}
