//! Gives each entry its sightings. An entry carries no id, so it is known by its wording, now and earlier.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;

use super::journal::{Event, JournalEvent, Sighting};
use super::wording::{Terms, gist, refutation, share_a_quote};
use super::{Entry, entries};

/// How many distinct reports make a lesson a candidate for a rule.
pub const SIGHTINGS_NEEDED: usize = 3;

/// An entry with no past of its own takes that of a vanished entry that is at least this much like it.
const EDITED_BY_HAND: f64 = 0.6;

#[derive(Clone)]
pub struct Lesson {
    pub entry: Entry,
    /// The latest of each report, by the report's path.
    pub sightings: Vec<(Timestamp, Sighting)>,
    /// When it was last added, reworded or seen. `None` for an entry that was only ever written by hand.
    pub last_seen: Option<Timestamp>,
    /// The wording that the sightings were recorded under, if the entry has since been edited by hand.
    pub earlier_wording: Option<String>,
    /// The other wordings that sightings were recorded for.
    pub former_wordings: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LessonState {
    Open,
    Candidate,
    Refuted,
}

impl Lesson {
    /// Its text, without the mark and the reason of a refutation.
    pub fn words(&self) -> &str {
        words(&self.entry)
    }

    /// Why a human took it back as a rule.
    pub fn refutation(&self) -> Option<&str> {
        refutation(&self.entry.text).map(|(_, reason)| reason)
    }

    pub fn reports_for(&self) -> usize {
        self.sightings.len() - self.reports_against()
    }

    pub fn reports_against(&self) -> usize {
        self.sightings.iter().filter(|(_, sighting)| sighting.against).count()
    }

    pub fn standing(&self) -> LessonState {
        match self.refutation() {
            Some(_) => LessonState::Refuted,
            None if self.reports_for() >= SIGHTINGS_NEEDED => LessonState::Candidate,
            None => LessonState::Open,
        }
    }
}

fn words(entry: &Entry) -> &str {
    refutation(&entry.text).map_or(&entry.text, |(lesson, _)| lesson)
}

/// The events of one lesson, through all its wordings.
#[derive(Default)]
struct Thread<'e> {
    wording: &'e str,
    events: Vec<&'e Event>,
    is_removed: bool,
}

#[derive(Default)]
struct Threads<'e> {
    all: Vec<Thread<'e>>,
    /// Old wordings stay, for the sightings that another branch recorded under them.
    by_gist: HashMap<String, usize>,
}

impl<'e> Threads<'e> {
    fn take(&mut self, event: &'e Event) {
        let key = gist(&event.lesson);
        let is_added_anew = |index: &usize| {
            matches!(event.what, JournalEvent::Added) && gist(self.all[*index].wording) != key
        };
        let index =
            self.by_gist.get(&key).copied().filter(|index| !is_added_anew(index)).unwrap_or_else(|| {
                self.all.push(Thread { wording: &event.lesson, ..Thread::default() });
                self.all.len() - 1
            });
        self.by_gist.insert(key, index);
        self.all[index].is_removed = matches!(event.what, JournalEvent::Removed);
        self.all[index].events.push(event);
        if let JournalEvent::Reworded { to } = &event.what {
            self.all[index].wording = to;
            if let Some(other) = self.by_gist.insert(gist(to), index).filter(|other| *other != index) {
                let joined = std::mem::take(&mut self.all[other].events);
                self.all[other].is_removed = true;
                self.all[index].events.extend(joined);
                self.all[index].events.sort_by_key(|event| event.time);
                self.by_gist.values_mut().filter(|owner| **owner == other).for_each(|owner| *owner = index);
            }
        }
    }
}

/// The entries of `text`, each with what `events` say about it in the project at `root`.
pub fn lessons(text: &str, events: &[Event], root: &Path) -> Vec<Lesson> {
    let mut threads = Threads::default();
    events.iter().for_each(|event| threads.take(event));
    let all = entries(text);
    let own: Vec<Option<usize>> =
        all.iter().map(|entry| threads.by_gist.get(&gist(words(entry))).copied()).collect();
    let inherited = inherit(&all, &own, &threads.all);
    let lesson = |(index, entry): (usize, Entry)| {
        let inherited = inherited.get(&index).map(|thread| &threads.all[*thread]);
        let events =
            own[index].map(|thread| &threads.all[thread]).or(inherited).map_or(&[][..], |it| &it.events);
        let own_gist = gist(words(&entry));
        let reworded = events
            .iter()
            .filter(|it| matches!(it.what, JournalEvent::Seen(_)) && gist(&it.lesson) != own_gist);
        Lesson {
            former_wordings: reworded.map(|event| event.lesson.clone()).collect(),
            entry,
            sightings: sightings(events, root),
            last_seen: events.iter().map(|event| event.time).max(),
            earlier_wording: inherited.map(|thread| thread.wording.to_owned()),
        }
    };
    all.into_iter().enumerate().map(lesson).collect()
}

/// The latest of each report. One that is gone, and whose text was later seen under another name, was renamed.
fn sightings(events: &[&Event], root: &Path) -> Vec<(Timestamp, Sighting)> {
    let (mut by_report, mut by_content) = (BTreeMap::new(), HashMap::new());
    for event in events {
        let JournalEvent::Seen(sighting) = &event.what else { continue };
        let earlier = sighting.content.as_ref().and_then(|it| by_content.insert(it, &sighting.report));
        if let Some(renamed) = earlier.filter(|report| !root.join(report).exists()) {
            by_report.remove(renamed);
        }
        by_report.insert(&sighting.report, (event.time, sighting.clone()));
    }
    by_report.into_values().collect()
}

/// Pairs entries that have no thread with threads that have lost their entry, the most alike first.
fn inherit(entries: &[Entry], own: &[Option<usize>], threads: &[Thread]) -> HashMap<usize, usize> {
    let mut taken: HashSet<usize> = own.iter().flatten().copied().collect();
    let orphans = threads.iter().enumerate().filter(|(index, it)| !it.is_removed && !taken.contains(index));
    let orphans: Vec<_> =
        orphans.map(|(index, it)| (index, Terms::of(it.wording), gist(it.wording))).collect();
    let mut pairs = Vec::new();
    for (index, entry) in entries.iter().enumerate().filter(|(index, _)| own[*index].is_none()) {
        let (terms, own_gist) = (Terms::of(words(entry)), gist(words(entry)));
        for (thread, old_terms, old_gist) in &orphans {
            let likeness = terms.likeness(old_terms);
            // A person who adds a second sentence or a block has still only edited the lesson.
            let is_alike = likeness >= EDITED_BY_HAND || own_gist.starts_with(old_gist);
            if is_alike && share_a_quote(words(entry), threads[*thread].wording) != Some(false) {
                pairs.push((likeness, index, *thread));
            }
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut inherited = HashMap::new();
    for (_, entry, thread) in pairs {
        if !inherited.contains_key(&entry) && taken.insert(thread) {
            inherited.insert(entry, thread);
        }
    }
    inherited
}
