//! The numbers that a change touched.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use base::finding::{Level, Notice};
use lint::checks::Claim;

use super::pairing::{ChangeKind, Filed, pair};
use super::{Claims, ReportClaims, bearing_on_claims, read_all};
use crate::run::{Job, Plan};

pub struct Change {
    pub kind: ChangeKind,
    /// With its sign.
    pub number: String,
    /// Unset only for one that was added.
    pub before: Option<Earlier>,
}

pub struct Earlier {
    pub path: String,
    /// With its sign.
    pub number: String,
    pub claim: Claim,
}

impl Claims {
    /// Those that differ between the two versions in a plan `for_comparison`.
    pub fn changed(plan: &Plan, threads: usize) -> Self {
        let mut changed = Self::between(&plan.earlier, &plan.jobs, plan.named.as_ref(), threads);
        changed.notices.splice(..0, plan.notices.iter().filter_map(bearing_on_claims));
        changed
    }

    /// Those that differ, of the reports that are `named` or of all. A report's removed numbers follow its others.
    pub fn between(old: &[Job], new: &[Job], named: Option<&BTreeSet<PathBuf>>, threads: usize) -> Self {
        let is_named = |file: &PathBuf| named.is_none_or(|named| named.contains(file));
        let ((mut old, mut old_notices), (now, mut notices)) =
            (read_all(old, threads, true), read_all(new, threads, true));
        // What cannot be read is not known to be gone.
        let planned = BTreeSet::from_iter(new.iter().map(|job| job.file()));
        let unread = &planned - &now.iter().map(|report| report.file.clone()).collect();
        old.retain(|report| !unread.contains(&report.file));
        old_notices.retain(|placed| placed.notice.position.is_none() && placed.notice.level == Level::Error);
        for Notice { level, message, .. } in old_notices.iter_mut().map(|placed| &mut placed.notice) {
            (*level, *message) = (Level::Warning, format!("its earlier version is left out: {message}"));
        }
        notices.extend(old_notices);
        notices.retain(|it| it.notice.path.as_ref().is_none_or(|path| is_named(&it.project.root.join(path))));

        let (old_keys, new_keys) = (filed(&old), filed(&now));
        let (olds, news) = (each_claim(&old), each_claim(&now));
        let partners = pair(&old_keys, &new_keys);
        let mut origins = vec![None; news.len()];
        partners
            .iter()
            .enumerate()
            .for_each(|(old, new)| new.iter().for_each(|&new| origins[new] = Some(old)));

        let mut reports: BTreeMap<&PathBuf, ReportClaims> = BTreeMap::new();
        let earlier = |index: usize| Earlier {
            path: olds[index].0.path.clone(),
            number: old_keys[index].1.number.clone(),
            claim: olds[index].1.clone(),
        };
        let present = origins.iter().enumerate().filter_map(|(new, &old)| {
            let key = new_keys[new].1;
            let kind =
                old.map_or(Some(ChangeKind::Added), |old| ChangeKind::between(old_keys[old].1, key))?;
            Some((news[new], Change { kind, number: key.number.clone(), before: old.map(earlier) }))
        });
        let removed = (0..olds.len()).filter(|old| partners[*old].is_none()).map(|old| {
            let number = old_keys[old].1.number.clone();
            (olds[old], Change { kind: ChangeKind::Removed, number, before: Some(earlier(old)) })
        });
        let mut changed = Self { notices, is_of_a_change: true, ..Self::default() };
        for ((report, claim), change) in
            present.chain(removed).filter(|((report, _), _)| is_named(&report.file))
        {
            changed.numbers.add(claim.standing, usize::from(change.kind != ChangeKind::Removed));
            *changed.kinds.entry(change.kind).or_default() += 1;
            let listed = reports
                .entry(&report.file)
                .or_insert_with(|| ReportClaims::empty(&report.project, &report.path));
            listed.claims.push(claim.clone());
            listed.changes.push(change);
        }
        Self { reports: reports.into_values().collect(), ..changed }
    }
}

fn filed(reports: &[ReportClaims]) -> Vec<Filed<'_>> {
    reports.iter().flat_map(|report| report.keys.iter().map(|key| (&*report.file, key))).collect()
}

fn each_claim(reports: &[ReportClaims]) -> Vec<(&ReportClaims, &Claim)> {
    reports.iter().flat_map(|report| report.claims.iter().map(move |claim| (report, claim))).collect()
}
