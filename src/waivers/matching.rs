//! Decides which findings of a report its stored waivers cover.

use std::collections::HashMap;

use super::identity::PLACE_DIGITS;
use super::{Identities, Waiver};
use crate::finding::Finding;

/// Sets `is_waived` at the `index` of each covered finding, and returns the waivers that match nothing.
///
/// Each waiver serves one finding, so a second copy is not covered.
pub fn apply<'w>(
    waivers: &'w [Waiver],
    findings: &mut [Finding],
    report: &Identities,
    is_waived: &mut [bool],
) -> Vec<&'w Waiver> {
    if waivers.is_empty() {
        return Vec::new();
    }
    let mut unused: HashMap<(&str, &str), &Waiver> =
        waivers.iter().map(|waiver| ((&*waiver.rule, &*waiver.fingerprint), waiver)).collect();
    let mut others = Vec::new();
    for finding in findings {
        match unused.remove(&(finding.rule, report.fingerprint(finding))) {
            Some(_) => is_waived[finding.index] = true,
            None => others.push(finding),
        }
    }
    let mut unused: Vec<&Waiver> = unused.into_values().collect();
    unused.sort_unstable_by_key(|waiver| waiver.key());
    let mut earlier = EarlierForms::new(&unused);
    for finding in others {
        match earlier.claim(finding, report) {
            Some(is_new) if is_new.contains(&true) => narrow(finding, &is_new),
            Some(_) => is_waived[finding.index] = true,
            None => {}
        }
    }
    unused.iter().zip(earlier.is_claimed).filter(|(_, is_claimed)| !is_claimed).map(|(w, _)| *w).collect()
}

/// Waivers of findings with several places. Such a finding gets a new fingerprint when one place comes or goes.
struct EarlierForms<'a> {
    waivers: &'a [&'a Waiver],
    /// By rule and place, the waivers that list it.
    holders: HashMap<(&'a str, &'a str), Vec<usize>>,
    is_claimed: Vec<bool>,
}

impl<'a> EarlierForms<'a> {
    /// Waivers weighed for one place, so that a number in every table is not quadratic.
    const MAX_HOLDERS: usize = 64;

    fn new(waivers: &'a [&'a Waiver]) -> Self {
        let mut holders: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, waiver) in waivers.iter().enumerate() {
            for place in places_of(waiver) {
                let list = holders.entry((waiver.rule.as_str(), place)).or_default();
                if list.last() != Some(&index) && list.len() < Self::MAX_HOLDERS {
                    list.push(index);
                }
            }
        }
        Self { waivers, holders, is_claimed: vec![false; waivers.len()] }
    }

    /// Takes the waiver that lists the most of the finding's places, if that is at least half of them.
    /// Says for each place whether it is new.
    fn claim(&mut self, finding: &Finding, report: &Identities) -> Option<Vec<bool>> {
        if self.holders.is_empty() {
            return None;
        }
        let places = report.places(finding);
        let mut shared: HashMap<usize, usize> = HashMap::new();
        let holders = places.iter().filter_map(|place| self.holders.get(&(finding.rule, place.as_str())));
        for &index in holders.flatten().filter(|&&index| !self.is_claimed[index]) {
            *shared.entry(index).or_default() += 1;
        }
        let closeness = |&(index, count): &(usize, usize)| {
            (count, std::cmp::Reverse(self.waivers[index].places.len()), index)
        };
        let (best, _) = shared.into_iter().max_by_key(closeness)?;
        let mut left: HashMap<&str, usize> = HashMap::new();
        places_of(self.waivers[best]).for_each(|place| *left.entry(place).or_default() += 1);
        let take =
            |place: &String| left.get_mut(place.as_str()).filter(|n| **n > 0).map(|n| *n -= 1).is_none();
        let is_new: Vec<bool> = places.iter().map(take).collect();
        let is_same = is_new.iter().filter(|is_new| **is_new).count() * 2 <= places.len();
        self.is_claimed[best] = is_same;
        is_same.then_some(is_new)
    }
}

fn places_of(waiver: &Waiver) -> impl Iterator<Item = &str> {
    (0..waiver.places.len()).step_by(PLACE_DIGITS).map(|at| &waiver.places[at..at + PLACE_DIGITS])
}

/// Points only at what the author added, which is all that has to be mended.
fn narrow(finding: &mut Finding, is_new: &[bool]) {
    let all = finding.spans.len();
    let mut is_new = is_new.iter();
    finding.spans.retain(|_| is_new.next() != Some(&false));
    finding.message +=
        &format!(" ({} of these {all} are waived; the others are marked)", all - finding.spans.len());
}
