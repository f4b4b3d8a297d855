//! A change to one file, stated so that it can be made to each version of it: that of HEAD, of the index and of the
//! work tree. So whatever else is uncommitted in the file stays out of the commit, and stays where it was.

use super::slot::Slot;
use super::{Error, removal};
use crate::fs::cannot;
use crate::memory::{self, edit, gist};
use crate::source::{self, Edit};
use crate::waivers;

pub struct Rewrite {
    /// From the root, with its symlinks resolved.
    pub path: String,
    pub change: Change,
}

pub enum Change {
    AddRule {
        slot: Slot,
        text: String,
    },
    RemoveRule {
        line: usize,
    },
    Waive(waivers::Change),
    /// Removes the entry with this text.
    Forget(String),
    /// Enters a lesson as refuted.
    Refute {
        lesson: String,
        reason: String,
    },
}

impl Rewrite {
    /// Whether git should start to track the file for this. A MEMORY.md may be kept out of git on purpose.
    pub fn tracks(&self) -> bool {
        !matches!(self.change, Change::Forget(_) | Change::Refute { .. })
    }

    /// The new bytes of one version, in its own encoding. `None` if it stays as it is.
    pub fn apply(&self, bytes: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let text = source::decode(bytes).map_err(cannot("read", &self.path))?;
        let rewritten = |edit| source::rewritten(bytes, &text, &[vec![edit]]);
        Ok(self.edit(&text)?.map(rewritten).transpose().map_err(cannot("write", &self.path))?)
    }

    fn edit(&self, text: &str) -> Result<Option<Edit>, Error> {
        let moved = || Error::Refused(format!("{} is not the same in git and in the work tree", self.path));
        let position_of = |wanted: &str| {
            let wanted = gist(wanted);
            memory::entries(text).iter().position(|entry| gist(&entry.text) == wanted)
        };
        Ok(match &self.change {
            Change::AddRule { slot, text: rule } => Some(slot.edit(text, rule).ok_or_else(moved)?),
            Change::RemoveRule { line } => Some(removal::of_line(text, *line).ok_or_else(moved)?.edit),
            Change::Waive(change) => {
                let (new, count) = waivers::edited(text, change).map_err(cannot("update", &self.path))?;
                (count > 0).then_some(Edit { span: 0..text.len(), text: new })
            }
            Change::Forget(lesson) => {
                position_of(lesson).map(|index| edit::remove(text, index)).transpose()?
            }
            Change::Refute { lesson, reason } => {
                let entry = memory::refuted(lesson, reason);
                Some(match position_of(lesson) {
                    Some(index) => edit::replace(text, index, &entry)?,
                    None => edit::add(text, &entry)?,
                })
            }
        })
    }
}
