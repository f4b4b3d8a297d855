//! Where a deviation came from, why no signature covers it, and where the approved version is to be had.

use std::rc::Rc;

use base::source;

use crate::evidence::Unsigned;
use crate::git::{Description, Id};
use crate::ledger::{Content, Origin};
use crate::policy::{self, Obstacle};
use crate::signature::{Purpose, Rejection};
use crate::walk::{Deviation, HistoryWalk, Step};
use crate::{Error, names};

/// A protected path that is not at its approved version, explained.
pub struct Refusal {
    pub path: String,
    /// The commit that brought it; `None` if that commit is yet to be made.
    pub commit: Option<Description>,
    pub cause: Cause,
    /// Why records that name exactly this version do not apply.
    pub idle_records: Vec<String>,
    pub comparison: Comparison,
    pub restore: Option<Restore>,
    /// The work tree has edits of it that no commit holds, and that restoring it would overwrite.
    pub has_edits: bool,
    /// The same of the index, which has yet another text.
    pub has_staged_edits: bool,
}

impl Refusal {
    pub fn is_unverifiable(&self) -> bool {
        matches!(self.cause, Cause::Rejected(Rejection::X509))
    }
}

/// Two versions of a file, to show as a diff.
pub struct Comparison {
    pub before: Option<Side>,
    pub after: Option<Side>,
}

pub struct Side {
    pub mode: u32,
    /// `None` if it is not text, or no commit here holds it.
    pub text: Option<String>,
}

/// How to get the approved version back.
#[derive(Clone, Copy)]
pub enum Restore {
    From(Id),
    Remove,
}

#[derive(Clone)]
pub enum Cause {
    Unsigned,
    DoubledSignature,
    Rejected(Rejection),
    ParentNotApproved,
    FromOutside,
    NewlyProtected,
    EmptiesSignerList,
    Conflict,
    StaleKey {
        name: String,
    },
    /// A record approves a version that the tree does not hold.
    RecordAhead,
    /// Squashing or rebasing makes new commits, which no listed key signs.
    SignatureLost,
    /// Staged, and nothing shows that the commit will be signed.
    NotSetToSign(String),
}

impl HistoryWalk<'_> {
    pub fn explain(&mut self, tip: &Rc<Step>, deviation: &Deviation) -> Result<Refusal, Error> {
        let path = deviation.path.as_str();
        let culprit = self.culprit(tip, deviation)?;
        let approved = deviation.approved.unwrap_or_else(|| self.least_contested(tip, deviation));
        let repository = &self.archive.repository;
        let edits = repository.edits(path).unwrap_or_default();
        let has_edits =
            edits.is_uncommitted && repository.work_tree().is_ok_and(|root| root.join(path).is_file());
        Ok(Refusal {
            path: path.to_owned(),
            commit: culprit.commit.map(|id| repository.describe(id)).transpose()?,
            cause: self.cause(tip, &culprit, deviation)?,
            idle_records: self.idle_records(tip, deviation)?,
            comparison: Comparison {
                before: self.side(path, approved)?,
                after: self.side(path, deviation.held)?,
            },
            restore: deviation.approved.and_then(|approved| self.restore(path, approved)),
            has_edits,
            has_staged_edits: edits.is_only_staged,
        })
    }

    /// A host reads past a stray byte, so one must not hide a file's text from the person who judges it.
    pub fn side(&self, path: &str, content: Content) -> Result<Option<Side>, Error> {
        let text = self.archive.contents.bytes(content)?.and_then(|bytes| {
            let is_binary = bytes.contains(&0) && !source::is_markdown(path);
            if is_binary { source::decode(&bytes).ok() } else { Some(source::decode_anyhow(&bytes)) }
        });
        Ok(content.map(|version| Side { mode: version.mode, text }))
    }

    /// In a conflict, an approved version to compare with.
    pub fn least_contested(&self, tip: &Step, deviation: &Deviation) -> Content {
        let mut contents = tip.approved.approvals(&deviation.path).iter().map(|&id| self.ledger[id].content);
        contents.find(|content| *content != deviation.held).flatten()
    }

    /// The earliest commit of the line that has carried this same deviation up to the tip.
    fn culprit(&mut self, tip: &Rc<Step>, deviation: &Deviation) -> Result<Rc<Step>, Error> {
        let (path, mut step) = (deviation.path.as_str(), Rc::clone(tip));
        'line: loop {
            for parent in self.parents_of(&step.parents) {
                let is_unapproved = parent.snapshot.protected.covers(path)
                    && self.ledger.approved(&parent.approved, path) != Some(deviation.held);
                let is_in_conflict = self.ledger.approved(&parent.approved, path).is_none();
                if is_unapproved
                    && (is_in_conflict || deviation.approved.is_some())
                    && self.archive.content(&parent.snapshot, path)? == deviation.held
                {
                    step = parent;
                    continue 'line;
                }
            }
            return Ok(step);
        }
    }

    fn cause(&mut self, tip: &Step, culprit: &Step, deviation: &Deviation) -> Result<Cause, Error> {
        let path = deviation.path.as_str();
        let mut approvals = tip.approved.approvals(path).iter().map(|&id| &self.ledger[id]);
        if deviation.approved.is_none() {
            let objection = approvals.find(|approval| matches!(approval.origin, Origin::Objection(_)));
            let stale = objection.and_then(|objection| objection.signer.as_ref());
            return Ok(stale.map_or(Cause::Conflict, |signer| Cause::StaleKey { name: signer.name.clone() }));
        }
        let parents = self.parents_of(&culprit.parents);
        let (mut is_unchanged, mut was_free) = (true, false);
        for parent in &parents {
            let content = self.archive.content(&parent.snapshot, path)?;
            is_unchanged &= content == deviation.held;
            was_free |= content.is_some() && !parent.snapshot.protected.covers(path);
        }
        if was_free {
            return Ok(Cause::NewlyProtected);
        }
        if is_unchanged && culprit.approved != culprit.inherited {
            return Ok(Cause::RecordAhead);
        }
        let Some(id) = culprit.commit else {
            return Ok(if culprit.parents.len() > 1 { Cause::Unsigned } else { Cause::SignatureLost });
        };
        let list = policy::signer_list(&self.ledger, &culprit.inherited);
        Ok(match (self.archive.commit_signer(id, culprit.time, &list)?, self.obstacle(culprit, path)?) {
            (Err(Unsigned::NoSignature), _) => Cause::Unsigned,
            (Err(Unsigned::Doubled), _) => Cause::DoubledSignature,
            (Err(Unsigned::Rejected(rejection)), _) => Cause::Rejected(rejection),
            (Ok(_), Some(Obstacle::FromOutside)) => Cause::FromOutside,
            (Ok(_), None) if names::is_signer_file(path) => Cause::EmptiesSignerList,
            (Ok(_), _) => Cause::ParentNotApproved,
        })
    }

    fn idle_records(&mut self, tip: &Step, deviation: &Deviation) -> Result<Vec<String>, Error> {
        let trusted = self.trusted(&tip.inherited)?;
        let mut reasons = Vec::new();
        for (file, record) in self.archive.records(&tip.snapshot)? {
            let Ok(record) = &*record else { continue };
            if !record
                .claim
                .changes
                .iter()
                .any(|change| change.path == deviation.path && change.content == deviation.held)
            {
                continue;
            }
            let reason = match trusted.verify(&record.signed, Purpose::Approval, tip.time) {
                _ if record.anchor != self.anchor.id.to_string() => "it was made under another anchor, as after a rebase or squash of the set-up commit; approve again".to_owned(),
                Err(rejection) => rejection.to_string(),
                Ok(_) if policy::is_current(&self.ledger, &tip.approved, &record.claim) => "it would leave the signer list with no key".to_owned(),
                Ok(_) => "it follows another approval than the current one; for a pull request, approve again with `--base`".to_owned(),
            };
            reasons.push(format!("{file} does not apply: {reason}"));
        }
        Ok(reasons)
    }

    fn restore(&self, path: &str, approved: Content) -> Option<Restore> {
        let holds = |step: &&Rc<Step>| step.snapshot.protected.files.get(path) == Some(&approved);
        match approved {
            None => Some(Restore::Remove),
            Some(_) => self.steps().rev().find(holds)?.commit.map(Restore::From),
        }
    }
}
