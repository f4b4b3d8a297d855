//! `.agents/`: what agents write and a team shares.

use std::path::Path;

use crate::fs::{self, FileError, cannot};
use crate::source::{RULE_FILE_LIMIT, TextFile};

pub const FOLDER: &str = ".agents";
const ATTRIBUTES: &str = ".agents/.gitattributes";

/// Saves a file that only ever gains lines, and has git merge those that match `pattern` by keeping the lines of
/// both sides. The caller holds the lock of `root`, since all such files share one list of attributes.
pub fn save_log(root: &Path, file: &TextFile, pattern: &str) -> Result<(), FileError> {
    if !file.is_edited() {
        return Ok(());
    }
    // A repository may be a stranger's, and must not have lines added to a file outside it.
    for path in [&file.path, ATTRIBUTES] {
        fs::ensure_inside(root, path).map_err(cannot("write", path))?;
    }
    let mut attributes = TextFile::read(root, ATTRIBUTES, RULE_FILE_LIMIT)?;
    if !attributes.text.lines().any(|line| line.split_whitespace().next() == Some(pattern)) {
        attributes.append_line(&format!("{pattern} merge=union"));
    }
    attributes.save()?;
    file.save()
}
