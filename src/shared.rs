//! The files that commands write and a team shares, most of them under `.agents/`.

use std::path::Path;

use base::fs::{self, FileError, cannot};
use base::source::{Files, RULE_FILE_LIMIT, TextFile, WorkTree, extension_of, is_within};
use gate::git::Checkout;

pub const FOLDER: &str = ".agents";
/// For what comes from a file that git ignores. It ignores itself.
pub const PRIVATE_FOLDER: &str = ".agents/private";
const ATTRIBUTES: &str = ".agents/.gitattributes";

/// Refuses a path that a symlink leads out of the project, or that a sparse checkout leaves out: a file written afresh
/// there would replace the committed one.
pub fn ensure_at_hand(root: &Path, path: &str) -> Result<(), FileError> {
    fs::ensure_inside(root, path).map_err(cannot("use", path))?;
    match Checkout::new(root).is_left_out(path) {
        true => Err(cannot("use", path)(
            "the sparse checkout leaves it out; `git sparse-checkout add` its folder",
        )),
        false => Ok(()),
    }
}

/// Opens a file of the project for a change. A repository may be a stranger's, so a symlink may lead only to a file of
/// the same kind.
pub fn open(root: &Path, path: &str, limit: u64) -> Result<TextFile, FileError> {
    ensure_at_hand(root, path)?;
    let real = WorkTree::new(root).real_path(path);
    let kind = |path: &str| extension_of(path).map(str::to_ascii_lowercase);
    if kind(&real) != kind(path) {
        return Err(cannot("use", path)(format!("a symlink leads it to {real}, a file of another kind")));
    }
    TextFile::read(root, path, limit)
}

/// Saves a file that only ever gains lines, and has git merge those that match `pattern` by keeping the lines of
/// both sides. The caller holds the lock of `root`, since all such files share one list of attributes.
pub fn save_log(root: &Path, file: &TextFile, pattern: &str) -> Result<(), FileError> {
    if !file.is_edited() {
        return Ok(());
    }
    if is_within(&file.path, PRIVATE_FOLDER) {
        let ignore = format!("{PRIVATE_FOLDER}/.gitignore");
        fs::write_atomically(&root.join(&ignore), b"*\n").map_err(cannot("write", ignore))?;
        return file.save();
    }
    let mut attributes = open(root, ATTRIBUTES, RULE_FILE_LIMIT)?;
    if !attributes.text.lines().any(|line| line.split_whitespace().next() == Some(pattern)) {
        attributes.append_line(&format!("{pattern} merge=union"));
    }
    attributes.save()?;
    file.save()
}
