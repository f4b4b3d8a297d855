//! Writes that are whole or do not happen, and that stay inside the project.

mod draft;

use std::io;
use std::path::Path;

use draft::Draft;

#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {path}: {cause}")]
pub struct FileError {
    action: &'static str,
    path: String,
    cause: String,
}

/// For `map_err`: `cannot("write", path)` says which file a failure was about.
pub fn cannot<Cause: ToString>(
    action: &'static str,
    path: impl AsRef<Path>,
) -> impl FnOnce(Cause) -> FileError {
    move |cause| FileError { action, path: path.as_ref().display().to_string(), cause: cause.to_string() }
}

/// Creates or replaces a file, and the folders that lead to it. No reader ever sees a part of it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically_if(path, bytes, || Ok(true)).map(drop)
}

/// The same, if `is_wanted` agrees at the last moment. Returns its answer.
pub fn write_atomically_if(
    path: &Path,
    bytes: &[u8],
    is_wanted: impl FnOnce() -> io::Result<bool>,
) -> io::Result<bool> {
    let draft = Draft::new(path, bytes)?;
    draft.sync()?;
    if !is_wanted()? {
        return Ok(false);
    }
    draft.replace(path)?;
    Ok(true)
}

/// Replaces a file that can be made again, without waiting for the disk. A power cut may leave it empty.
pub fn write_disposable(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::new(path, bytes)?.replace(path)
}

/// A rename would replace such a file all the same.
pub fn is_read_only(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.permissions().readonly())
}

/// Creates the folder, and waits until no other process holds it. The lock ends when the file is dropped.
pub fn lock_folder(folder: &Path) -> io::Result<std::fs::File> {
    std::fs::create_dir_all(folder)?;
    // Not the file to be changed, which a rename replaces, and no side file that could be committed.
    let file = if cfg!(unix) {
        std::fs::File::open(folder)?
    } else {
        use sha2::{Digest, Sha256};
        let name = Sha256::digest(folder.canonicalize()?.as_os_str().as_encoded_bytes());
        let path = std::env::temp_dir().join(format!("evalcheck-{name:x}.lock"));
        std::fs::File::options().create(true).write(true).truncate(false).open(path)?
    };
    file.lock()?;
    Ok(file)
}

/// Refuses a path, which need not exist yet, if a symlink leads it out of `root` or into git's own folder.
pub fn ensure_inside(root: &Path, path: &str) -> io::Result<()> {
    let (path, root) = (root.join(path), root.canonicalize()?);
    let real = path.ancestors().find_map(|existing| existing.canonicalize().ok());
    let inside = real.as_ref().and_then(|real| real.strip_prefix(root).ok());
    match inside.is_some_and(|inside| inside.iter().all(|part| !part.eq_ignore_ascii_case(".git"))) {
        true => Ok(()),
        false => Err(io::Error::other("a symlink leads it out of the project")),
    }
}

/// The deepest part of `path`, which starts at `root` and need not exist, that is a symlink.
pub fn symlink_on_the_way<'p>(root: &Path, path: &'p str) -> Option<&'p Path> {
    Path::new(path).ancestors().find(|part| !part.as_os_str().is_empty() && root.join(part).is_symlink())
}
