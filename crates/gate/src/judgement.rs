//! The gate's answer for a tip, or for what merging it would give.

use std::rc::Rc;

use base::finding::{Level, Notice, Topic, Verdict};
use lint::rulebook::Config;

use crate::blame::Refusal;
use crate::git::{Id, Repository};
use crate::protection::BadReference;
use crate::walk::{Deviation, HistoryWalk, Step};
use crate::{Anchor, Error, Start, remarks, windows};

pub struct Question<'a> {
    pub tip: &'a str,
    pub anchor: Option<&'a str>,
    /// The old tip of a push.
    pub previous: Option<&'a str>,
    /// The branch that `tip` is to be merged into.
    pub base: Option<(&'a str, MergeMethod)>,
    /// Whether conclusions may await their sign-off.
    pub drafts: bool,
    pub now: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MergeMethod {
    Merge,
    /// A squash or a rebase: the base gains the changes, and none of the signatures on the commits.
    Rewrite,
}

pub struct Judgement {
    pub anchor: Anchor,
    /// `None` for the index.
    pub tip: Option<Id>,
    /// The branch of a refused tip that is not checked out, where that is plain.
    pub other_branch: Option<String>,
    pub problems: Vec<Problem>,
    pub refusals: Vec<Refusal>,
    /// Conclusions that were let through as drafts.
    pub awaiting: Vec<String>,
    pub protected: usize,
    pub notices: Vec<Notice>,
}

/// A reason to refuse that is not about one path's content.
pub enum Problem {
    NotFromAnchor,
    Rewound { previous: Id },
    Reference(BadReference),
    NoKeyLeft,
}

impl Judgement {
    pub(super) fn new(anchor: Anchor, tip: Option<Id>) -> Self {
        Self {
            anchor,
            tip,
            other_branch: None,
            problems: vec![],
            refusals: vec![],
            awaiting: vec![],
            protected: 0,
            notices: vec![],
        }
    }

    pub fn verdict(&self) -> Verdict {
        if !self.problems.is_empty() || !self.refusals.iter().all(Refusal::is_unverifiable) {
            Verdict::Failed
        } else if self.notices.iter().any(|notice| notice.level == Level::Error) {
            Verdict::Undecided
        } else {
            Verdict::Clean
        }
    }

    /// Sets drafts aside, and returns the other deviations of `step`.
    pub(super) fn weigh(
        &mut self,
        walk: &mut HistoryWalk,
        step: &Rc<Step>,
        drafts: bool,
    ) -> Result<Vec<Deviation>, Error> {
        let protected = &step.snapshot.protected;
        let (awaiting, deviations): (Vec<_>, Vec<_>) = walk
            .deviations(step)
            .into_iter()
            .partition(|deviation| drafts && protected.is_conclusions(&deviation.path));
        self.awaiting = awaiting.into_iter().map(|deviation| deviation.path).collect();
        self.protected = protected.files.values().flatten().count();
        self.problems.extend(protected.refused.iter().cloned().map(Problem::Reference));
        if let Some(mistake) = &protected.settings.mistake {
            let message = format!("the gate cannot tell which paths are protected: {mistake}");
            self.notices.push(
                Notice::error(Topic::Config, message)
                    .about(Config::PATH)
                    .with_help("mend it, in a signed commit"),
            );
        }
        if walk.trusted(&step.approved)?.is_empty() {
            self.problems.push(Problem::NoKeyLeft);
        }
        self.notices.extend(remarks::about(walk, step)?);
        Ok(deviations)
    }
}

pub fn judge(repository: &Repository, question: &Question) -> Result<Judgement, Error> {
    let judgement = judge_from(repository, Start::Anchor(question.anchor), question)?;
    let is_elsewhere =
        |tip: &Id| !judgement.refusals.is_empty() && repository.resolve("HEAD").ok() != Some(*tip);
    let branches =
        judgement.tip.filter(is_elsewhere).map(|tip| repository.branches_at(tip)).unwrap_or_default();
    let other_branch = branches.iter().find(|name| branches.len() == 1 || *name == question.tip).cloned();
    Ok(Judgement { other_branch, ..judgement })
}

/// For a hook: what merging `incoming` into HEAD would give. A refusal is explained from the whole history.
pub fn judge_incoming(repository: &Repository, incoming: Id, now: i64) -> Result<Judgement, Error> {
    let (tip, base) = (&*incoming.to_string(), Some(("HEAD", MergeMethod::Merge)));
    let question = Question { tip, anchor: None, previous: None, base, drafts: true, now };
    match judge_from(repository, Start::Checkpoint, &question)? {
        judgement if judgement.verdict() == Verdict::Clean => Ok(judgement),
        _ => judge_from(repository, Start::Anchor(None), &question),
    }
}

fn judge_from(repository: &Repository, start: Start, question: &Question) -> Result<Judgement, Error> {
    let tip = repository.resolve(question.tip)?;
    let base =
        question.base.map(|(base, method)| repository.resolve(base).map(|id| (id, method))).transpose()?;
    // A host reports the old tip of a new branch as all zeros.
    let previous =
        question.previous.filter(|previous| previous.len() < 40 || previous.contains(|c| c != '0'));
    let previous = previous.map(|previous| repository.resolve(previous)).transpose()?;
    // The anchor is looked for in what was there before, which the change under judgement cannot have written.
    let tips: Vec<Id> = base.map(|(base, _)| base).into_iter().chain(previous).chain([tip]).collect();
    HistoryWalk::ask(repository, start, &tips, |mut walk| judge_tip(&mut walk, question, tip, base, previous))
}

fn judge_tip(
    walk: &mut HistoryWalk,
    question: &Question,
    tip: Id,
    base: Option<(Id, MergeMethod)>,
    previous: Option<Id>,
) -> Result<Judgement, Error> {
    let mut judgement = Judgement::new(walk.anchor, Some(tip));
    if let Some(previous) = previous
        && !walk.leads_to(previous, tip)?
    {
        judgement.problems.push(Problem::Rewound { previous });
    }
    let step = match base {
        Some((base, method)) => merge(walk, base, tip, method, question.now, &mut judgement.notices)?,
        None => walk.step(tip),
    };
    let Some(step) = step else {
        judgement.problems.push(Problem::NotFromAnchor);
        return Ok(judgement);
    };
    judgement.notices.extend(windows::notices(walk)?);
    let own = walk.step(tip);
    let own_deviations = own.as_ref().map(|own| walk.deviations(own)).unwrap_or_default();
    for deviation in judgement.weigh(walk, &step, question.drafts)? {
        let mut refusal = walk.explain(&step, &deviation)?;
        // A change that was never approved on its branch has a commit there to name.
        if let (None, Some(own)) = (&refusal.commit, &own)
            && let Some(earlier) = own_deviations.iter().find(|earlier| earlier.path == deviation.path)
        {
            let Refusal { commit, cause, .. } = walk.explain(own, earlier)?;
            refusal = Refusal { commit, cause, ..refusal };
        }
        if refusal.is_unverifiable() {
            let notice =
                Notice::error(Topic::Gate, "its change has an x509 signature, which cannot be verified");
            judgement
                .notices
                .push(notice.about(&refusal.path).with_help("approve it with an SSH or OpenPGP key"));
        }
        judgement.refusals.push(refusal);
    }
    Ok(judgement)
}

/// The unsigned commit that a host would make.
fn merge(
    walk: &mut HistoryWalk,
    base: Id,
    tip: Id,
    method: MergeMethod,
    now: i64,
    notices: &mut Vec<Notice>,
) -> Result<Option<Rc<Step>>, Error> {
    let (tree, is_clean) = match walk.graph.leads_to(base, tip) {
        true => (walk.graph[tip].tree, true),
        false => walk.archive.repository.merged_tree(base, tip)?,
    };
    if !is_clean {
        let notice = Notice::warning(
            Topic::Gate,
            "the merge has conflicts, and is judged with their markers in place",
        );
        notices.push(notice.with_help("merge the base into the branch, and run the gate again"));
    }
    walk.child(if method == MergeMethod::Merge { vec![base, tip] } else { vec![base] }, tree, now)
}
