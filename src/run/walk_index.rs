//! The walk, where the reports come from the index. Nothing there is ignored, as all of it is tracked.

use super::walk::{Found, Start, Walker};
use crate::finding::{Notice, Topic};
use crate::git::{Mode, TreeFiles};
use crate::source::{self, ReadError};

impl Walker<'_> {
    pub(super) fn walk_index(&mut self, index: &TreeFiles, start: Start) -> Vec<Found> {
        let mut found = Vec::new();
        // Each path with the real paths of the folders above it, which a symlink must not lead back to.
        let mut pending = vec![(start.folder.to_owned(), Vec::new())];
        while let Some((path, mut above)) = pending.pop() {
            let reached = match index.resolve(&path) {
                Ok(reached) if above.contains(&reached.path) => Err(ReadError::LoopingLink),
                reached => reached,
            };
            match reached.map(|reached| (reached.entry, reached)) {
                Err(cause) => self.note_unreadable(&path, false, &cause, start),
                Ok((entry, _)) if entry.mode.is_file() => found.extend(self.found(path, start)),
                Ok((entry, _)) if entry.mode == Mode::Submodule => self.note_submodule(&path),
                Ok((_, reached)) if !reached.links.is_empty() && self.leaves_link(&path, start) => {}
                Ok((entry, reached)) => match index.listing(entry.id) {
                    Err(cause) => self.note_unreadable(&path, true, &cause.into(), start),
                    Ok(listing) => {
                        above.push(reached.path);
                        for (name, entry) in listing.iter() {
                            let path = source::child(&path, name);
                            if entry.mode.is_file() {
                                found.extend(self.found(path, start));
                            } else {
                                pending.push((path, above.clone()));
                            }
                        }
                    }
                },
            }
        }
        found
    }

    fn found(&mut self, path: String, start: Start) -> Option<Found> {
        self.project.config.could_be_report(&path).then(|| Found {
            skip: self.skip(&path, start),
            on_disk: self.project.root.join(&path),
            path,
        })
    }

    fn note_submodule(&mut self, path: &str) {
        if !self.project.config.exclude.matches(path) {
            let message =
                "it is a repository of its own, so its reports are not in the index and are not checked";
            self.notices.push(Notice::warning(Topic::Skipped, message).about(path));
        }
    }
}
