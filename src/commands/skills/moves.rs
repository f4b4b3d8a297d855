//! Takes a skill from one pool to the other. A move is a rename, and never onto something that exists.

use std::path::Path;
use std::{fs, io};

use base::fs::{cannot, ensure_inside};
use base::source::{self, Files, RULE_FILE_LIMIT};
use gate::git::{Checkout, Repository};
use walkdir::WalkDir;

use super::Error;
use super::locations::{self, Folder, Pool, SHELVES};
use crate::shared;

/// Brings a cold skill back to the shelves that it came from, and returns its SKILL.md. `None` if it is active.
pub fn revive(root: &Path, name: &str) -> Result<Option<String>, Error> {
    let holds = |pool| locations::list(root, pool).map(|mut listing| listing.skills.remove(name));
    let _lock = holds(Pool::Cold)?.map(|_| locations::lock(root)).transpose()?;
    let Some(folders) = holds(Pool::Cold)? else {
        return holds(Pool::Active)?.map(|_| None).ok_or_else(|| Error::not_active(root, name));
    };
    relocate(root, name, &folders, Pool::Active)?;
    Ok(Some(Folder { path: folders[0].location.place(Pool::Active, name), ..folders[0] }.manifest()))
}

/// Refuses a name that is taken on any shelf: two different skills must not become copies of one.
fn ensure_room(root: &Path, name: &str, pool: Pool) -> Result<(), Error> {
    let mut places = SHELVES.iter().map(|location| location.place(pool, name));
    match places.find(|place| locations::is_taken(&root.join(place))) {
        Some(taken) => Err(Error::Collision { name: name.to_owned(), taken }),
        None => Ok(()),
    }
}

/// Fails where `relocate` would refuse, and moves nothing.
pub fn ensure_movable(root: &Path, name: &str, folders: &[Folder], to: Pool) -> Result<(), Error> {
    ensure_room(root, name, to)?;
    if to != Pool::Cold {
        return Ok(());
    }
    let Ok(repository) = Repository::at(root) else { return Ok(()) };
    let Ok(head) = repository.head_tree() else { return Ok(()) };
    let checkout = Checkout::new(root);
    let is_committed = |path: &str| matches!(repository.entry_at(head, path), Ok(Some(_)));
    for folder in folders {
        for path in files_of(root, folder) {
            let place = path.replacen(&folder.path, &folder.location.place(to, name), 1);
            if checkout.is_ignored(&place) && is_committed(&path) {
                return Err(Error::WouldLeaveGit { name: name.to_owned(), place });
            }
        }
    }
    Ok(())
}

/// Moves all copies of a skill, or none. The caller holds the lock.
pub fn relocate(root: &Path, name: &str, folders: &[Folder], to: Pool) -> Result<(), Error> {
    ensure_movable(root, name, folders, to)?;
    let target = |folder: &Folder| root.join(folder.location.place(to, name));
    for (done, folder) in folders.iter().enumerate() {
        let ends = [Pool::Active, Pool::Cold].map(|pool| folder.location.path(pool));
        let moved = (ends.iter().try_for_each(|location| ensure_inside(root, location)))
            .and_then(|()| fs::create_dir_all(root.join(folder.location.path(to))))
            .and_then(|()| if to == Pool::Cold { keep_ignored(root, name, folder) } else { Ok(()) })
            .and_then(|()| fs::rename(root.join(&folder.path), target(folder)));
        if let Err(cause) = moved {
            for folder in &folders[..done] {
                // If this fails too, the copy is still whole, and is listed in the other pool.
                let _ = fs::rename(target(folder), root.join(&folder.path));
            }
            return Err(
                cannot("move", format!("{} to {}", folder.path, folder.location.path(to)))(cause).into()
            );
        }
    }
    Ok(())
}

/// The cold pool is committed, so a list of its own keeps out what git ignores of the skill now.
fn keep_ignored(root: &Path, name: &str, folder: &Folder) -> io::Result<()> {
    let (checkout, list) = (Checkout::new(root), format!("{}/.gitignore", folder.location.path(Pool::Cold)));
    let pattern_of = |path: &str| format!("/{}", globset::escape(path));
    let ignored = files_of(root, folder).filter(|path| checkout.is_ignored(path));
    let mut patterns = Vec::from_iter(ignored.map(|path| pattern_of(&path.replacen(&folder.path, name, 1))));
    if patterns.is_empty() {
        return Ok(());
    }
    let mut list = shared::open(root, &list, RULE_FILE_LIMIT).map_err(io::Error::other)?;
    patterns.extend((!list.exists()).then(|| pattern_of(".gitignore")));
    patterns.retain(|pattern| !list.text.lines().any(|line| line == pattern));
    list.append_lines(&patterns);
    list.save().map_err(io::Error::other)
}

fn files_of(root: &Path, folder: &Folder) -> impl Iterator<Item = String> {
    let entries = WalkDir::new(root.join(&folder.path)).follow_root_links(false).into_iter().flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.filter_map(move |file| file.path().strip_prefix(root).ok().map(source::slashed))
}
