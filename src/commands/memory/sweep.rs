//! Takes out of the prompt what no longer earns its place there.

use std::collections::{BTreeSet, HashSet};

use base::source::{Files, RULE_FILE_LIMIT};
use lint::rulebook::{Config, Layer, RuleCheck, Rulebook};

use super::{Error, Kind, LessonFile, entries, gist};

/// What a sweep does, with the text of each entry.
#[derive(Default)]
pub struct Sweep {
    pub now_rules: Vec<String>,
    /// Kept, because the rule that says the same is not approved.
    pub unapproved: Vec<String>,
    /// Each with its days unseen.
    pub stale: Vec<(String, usize)>,
    pub archive: Option<String>,
    /// How many entries had no date until now.
    pub dated: usize,
}

/// The gist of each hard rule that holds for the whole project, alone and with its nested items and blocks.
pub fn rule_gists(files: &dyn Files, config: &Config) -> HashSet<String> {
    let set = Rulebook::new(files, config, &[]).rules_in("");
    let rules = set.rules.iter().map(|named| &named.rule).filter(|rule| rule.layer == Layer::Hard);
    let paths: BTreeSet<&str> = rules.clone().map(|rule| rule.source.path.as_str()).collect();
    let places: HashSet<(&str, usize)> =
        rules.clone().map(|rule| (&*rule.source.path, rule.source.line)).collect();
    let whole = paths.into_iter().flat_map(|path| {
        let mut all = entries(&files.read(path, RULE_FILE_LIMIT).unwrap_or_default());
        all.retain(|entry| places.contains(&(path, entry.line)));
        all
    });
    let general = rules.filter(|rule| !rule.checks.iter().any(RuleCheck::is_narrowed));
    general.map(|rule| gist(&rule.source.text)).chain(whole.map(|entry| gist(&entry.text))).collect()
}

/// Changes the notebook, and leaves saving it to the caller.
pub fn sweep(
    lesson_file: &mut LessonFile,
    written: &HashSet<String>,
    approved: &HashSet<String>,
    days: usize,
) -> Result<Sweep, Error> {
    let (mut sweep, mut leaving, mut stale) = (Sweep::default(), Vec::new(), Vec::new());
    // Taste does not go stale, and a preference runs as a check.
    let ages = lesson_file.kind == Kind::Lesson;
    for (index, lesson) in lesson_file.lessons.iter().enumerate() {
        let (text, gist) = (lesson.entry.text.clone(), gist(&lesson.entry.text));
        if written.contains(&gist) && approved.contains(&gist) {
            sweep.now_rules.push(text);
            leaving.push(index);
        } else if written.contains(&gist) {
            sweep.unapproved.push(text);
        } else if let Some(unseen) = lesson_file.days_unseen(index).filter(|unseen| ages && *unseen >= days) {
            sweep.stale.push((text, unseen));
            stale.push(index);
        }
    }
    if !stale.is_empty() {
        sweep.archive = Some(lesson_file.archive(&stale)?);
    }
    lesson_file.remove(&[leaving, stale].concat())?;
    if ages {
        sweep.dated = lesson_file.start_clocks()?;
    }
    Ok(sweep)
}
