//! Who changed which rule, and which reports were written under a bad one.
//!
//! An `edition` is what one set of protected files says. `timeline` compares the editions along a history, and
//! `review` finds the reports that were written under an edition that did not last.

mod edition;
mod review;
mod shelf;
mod timeline;

use std::rc::Rc;

pub use edition::{Clause, Wording};

use crate::gate::{Anchor, Error, Trail};
use crate::git::{Description, Id, Repository};
use crate::signature::Signer;

pub struct History {
    pub anchor: Anchor,
    pub tip: Id,
    /// Parents first.
    pub changes: Vec<Change>,
    pub concerns: Vec<Concern>,
}

pub struct Change {
    pub commit: Rc<Description>,
    /// `None` if it was added.
    pub old: Option<Rc<Clause>>,
    /// `None` if it was removed.
    pub new: Option<Rc<Clause>>,
    pub approval: Approval,
}

#[derive(Clone)]
pub enum Approval {
    Nobody,
    Anchor,
    /// It undoes a change that nobody approved, which needs no signature.
    Restored,
    Signed {
        signer: Signer,
        is_record: bool,
        landed: Id,
    },
}

/// A reason to read some reports again.
pub struct Concern {
    pub reason: Reason,
    pub clause: Rc<Clause>,
    pub reports: Vec<Report>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reason {
    Unapproved,
    /// It was approved, and has since been removed or reworded.
    Withdrawn,
    /// It was removed without approval.
    Missing,
}

pub struct Report {
    pub path: String,
    pub commit: Id,
    pub fate: Fate,
}

/// What the tip holds of a report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Unchanged,
    Rewritten,
    Deleted,
}

/// `None` if `tip` does not descend from the anchor.
pub fn read(repository: &Repository, tip: &str, anchor: Option<&str>) -> Result<Option<History>, Error> {
    let tip = repository.resolve(tip)?;
    let trail = Trail::walk(repository, anchor, &[tip])?;
    if trail.step(tip).is_none() {
        return Ok(None);
    }
    let timeline = timeline::Timeline::of(&trail)?;
    let concerns = review::concerns(&trail, &timeline, tip)?;
    Ok(Some(History { anchor: trail.anchor, tip, changes: timeline.changes(repository)?, concerns }))
}
