//! The index, as the tree that committing it would give.

use gix::index::entry::{Flags, Stage};

use super::tree::name_text;
use super::{Entry, Error, Id, Mode, Repository};

impl Repository {
    /// Honours `GIT_INDEX_FILE`, which `git commit -a` and `git commit PATH` set for their hooks.
    pub fn staged_tree(&self) -> Result<Id, Error> {
        let index = self
            .gix()
            .index_or_empty()
            .map_err(|cause| Error::new(format!("cannot read the index: {cause}")))?;
        self.tree_of_index(&index)
    }

    pub(super) fn tree_of_index(&self, index: &gix::index::State) -> Result<Id, Error> {
        let mut entries = Vec::with_capacity(index.entries().len());
        for entry in index.entries().iter().filter(|entry| !entry.flags.contains(Flags::INTENT_TO_ADD)) {
            let path: &[u8] = entry.path(index);
            if entry.stage() != Stage::Unconflicted {
                return Err(Error::Unmerged(name_text(path).into_owned()));
            }
            // A sparse index holds whole folders, which become subtrees as they are.
            let mode = entry.mode.to_tree_entry_mode().ok_or_else(|| Error::new("the index is damaged"))?;
            entries.push((path, Entry { mode: Mode::of(mode.kind()), id: Id(entry.id) }));
        }
        self.tree_of(entries)
    }
}
