//! `.evalcheck/config.toml`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use base::finding::{Notice, Quotable, Topic};
use base::source::{self, Edit, Files, RULE_FILE_LIMIT, ReadError};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Globs;
use super::entries::{self, Entry, Mistake};

const KEYS: &[&str] = &[
    "reports",
    "exclude",
    "expect",
    "sources",
    "rule-files",
    "protect",
    "sign-off",
    "baseline",
    "inline-waivers",
    "max-rules",
    "memory-budget",
    "user-budget",
    "lesson-days",
    "skill-budget",
    "skill-sessions",
    "skill-turns",
    "reviewers",
    "reviewer-briefs",
    "review-threshold",
];

/// Which findings a comment in a report may silence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InlineWaivers {
    #[default]
    Soft,
    All,
}

#[derive(Clone, Copy)]
pub struct SkillSettings {
    /// The estimated tokens that the names and descriptions of the active skills may take.
    pub budget: usize,
    /// How many of the newest sessions count for a skill's use.
    pub sessions: u64,
    /// How many turns pass between two questions about a new skill. 0 never asks.
    pub turns: usize,
}

impl SkillSettings {
    /// How far back uses are kept.
    pub const MOST_SESSIONS: u64 = 100;
}

impl Default for SkillSettings {
    fn default() -> Self {
        Self { budget: 2000, sessions: 10, turns: 10 }
    }
}

pub struct ReviewSettings {
    pub reviewers: Vec<String>,
    /// By reviewer. They stand in the configuration so that, like the rules, they change only under a signature.
    pub briefs: BTreeMap<String, String>,
    /// The lowest score that passes.
    pub threshold: f64,
}

impl ReviewSettings {
    pub const SCALE: RangeInclusive<f64> = 0.0..=10.0;
}

impl Default for ReviewSettings {
    fn default() -> Self {
        Self { reviewers: Vec::new(), briefs: BTreeMap::new(), threshold: 9.0 }
    }
}

#[derive(Default)]
pub struct Config {
    pub reports: Globs,
    pub exclude: Globs,
    pub expect: Vec<String>,
    /// Files that are stored pages, where they have a `url` in their front matter.
    pub sources: Globs,
    pub rule_files: Vec<String>,
    pub protect: Globs,
    pub sign_off: Globs,
    /// The id of a commit, or its first digits.
    pub baseline: Option<String>,
    pub inline_waivers: InlineWaivers,
    pub skills: SkillSettings,
    pub review: ReviewSettings,
    max_rules: Option<usize>,
    memory_budget: Option<usize>,
    user_budget: Option<usize>,
    lesson_days: Option<usize>,
}

impl Config {
    pub const PATH: &str = ".evalcheck/config.toml";

    /// The keys that could be read, and an error for each of the others.
    pub fn load(files: &dyn Files) -> (Self, Vec<Notice>) {
        match files.read(Self::PATH, RULE_FILE_LIMIT) {
            Ok(text) => Self::parse(&text),
            Err(ReadError::NotFound) => Default::default(),
            Err(cause) => (Self::default(), vec![Notice::unreadable(Self::PATH, &cause)]),
        }
    }

    pub fn parse(text: &str) -> (Self, Vec<Notice>) {
        let mut config = Self::default();
        let mistakes = match entries::parse(text, |offset| offset) {
            Ok(entries) => {
                let mut mistakes: Vec<_> =
                    entries.iter().filter_map(|entry| config.set(entry).err()).collect();
                if let Some(entry) =
                    entries.iter().find(|it| it.key == "sources").filter(|_| config.sources_cover_reports())
                {
                    mistakes.push(entry.invalid(
                        "it covers the reports, so a `url:` line would hide any of them; name a folder that holds only pages",
                    ));
                    config.sources = Globs::default();
                }
                let ReviewSettings { reviewers, briefs, .. } = &config.review;
                let stranger = briefs.keys().find(|name| !reviewers.contains(name));
                if let Some((name, entry)) =
                    stranger.zip(entries.iter().find(|it| it.key == "reviewer-briefs"))
                {
                    let mistake = entry.invalid(format!("`{name}` is not among the `reviewers`"));
                    mistakes.push(
                        mistake.with_help(
                            "list that name in `reviewers`; every other key goes above this table",
                        ),
                    );
                }
                mistakes
            }
            Err(mistake) => vec![mistake],
        };
        let file = Quotable::new(Self::PATH, text);
        (config, mistakes.into_iter().map(|mistake| mistake.notice(Topic::Config, &file)).collect())
    }

    /// The edit that adds `lines` of keys to `text`: at its end, unless a table there would take them for its own.
    pub fn addition(text: &str, lines: &str) -> Edit {
        let has_table =
            text.parse::<toml::Table>().is_ok_and(|keys| keys.values().any(toml::Value::is_table));
        let lead = if has_table || text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        let at = if has_table { text.len() - text.trim_start_matches('\u{FEFF}').len() } else { text.len() };
        Edit { span: at..at, text: format!("{lead}{lines}").replace('\n', source::line_end(text)) }
    }

    /// How many rules about reports an agent is expected to keep in mind.
    pub fn max_rules(&self) -> usize {
        self.max_rules.unwrap_or(20)
    }

    /// The characters that MEMORY.md may hold.
    pub fn memory_budget(&self) -> usize {
        self.memory_budget.unwrap_or(2200)
    }

    /// The characters that USER.md may hold.
    pub fn user_budget(&self) -> usize {
        self.user_budget.unwrap_or(1375)
    }

    /// How long a lesson may go unseen before a sweep archives it.
    pub fn lesson_days(&self) -> usize {
        self.lesson_days.unwrap_or(28)
    }

    fn set(&mut self, entry: &Entry) -> Result<(), Mistake> {
        let globs = || Globs::new("", &entry.strings()?).map_err(|problem| entry.invalid(problem));
        match entry.key.as_str() {
            "reports" => self.reports = globs()?,
            "exclude" => self.exclude = globs()?,
            "expect" => self.expect = paths(entry)?,
            "sources" => self.sources = globs()?,
            "rule-files" => self.rule_files = paths(entry)?,
            "protect" => self.protect = globs()?,
            "sign-off" => self.sign_off = globs()?,
            "baseline" => self.baseline = Some(commit_id(entry)?),
            "inline-waivers" => self.inline_waivers = entry.get()?,
            "max-rules" => self.max_rules = Some(count(entry)?),
            "memory-budget" => self.memory_budget = Some(count(entry)?),
            "user-budget" => self.user_budget = Some(count(entry)?),
            "lesson-days" => self.lesson_days = Some(count(entry)?),
            "skill-budget" => self.skills.budget = count(entry)?,
            "skill-sessions" => self.skills.sessions = within(entry, 1..=SkillSettings::MOST_SESSIONS)?,
            "skill-turns" => self.skills.turns = within(entry, 0..=10_000)?,
            "reviewers" => self.review.reviewers = names(entry)?,
            "reviewer-briefs" => self.review.briefs = briefs(entry)?,
            "review-threshold" => self.review.threshold = within(entry, ReviewSettings::SCALE)?,
            _ => return Err(entry.unknown(KEYS)),
        }
        Ok(())
    }
}

fn commit_id(entry: &Entry) -> Result<String, Mistake> {
    let is_id = |id: &&str| (7..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    entry.value.as_str().map(str::trim).filter(is_id).map(str::to_ascii_lowercase).ok_or_else(|| {
        entry
            .invalid("expected the id of a commit, since a branch or a tag can be moved without a signature")
            .with_help("`git rev-parse HEAD` prints the id of the current one; put it in quotes")
    })
}

fn count(entry: &Entry) -> Result<usize, Mistake> {
    let count = entry.get().ok().filter(|&count| count > 0);
    count.ok_or_else(|| entry.invalid("expected a whole number of at least 1"))
}

fn within<T: DeserializeOwned + PartialOrd + Display>(
    entry: &Entry,
    range: RangeInclusive<T>,
) -> Result<T, Mistake> {
    let number = entry.get().ok().filter(|number| range.contains(number));
    number
        .ok_or_else(|| entry.invalid(format!("expected a number from {} to {}", range.start(), range.end())))
}

fn names(entry: &Entry) -> Result<Vec<String>, Mistake> {
    let mut names: Vec<String> = Vec::new();
    for name in entry.strings()?.iter().map(|name| name.trim()) {
        if name.is_empty() || names.iter().any(|known| known == name) {
            return Err(entry.invalid("expected names that differ and are not empty"));
        }
        names.push(name.to_owned());
    }
    Ok(names)
}

fn briefs(entry: &Entry) -> Result<BTreeMap<String, String>, Mistake> {
    let briefs: Option<BTreeMap<String, String>> = entry.get().ok();
    briefs.filter(|briefs| briefs.values().all(|text| !text.trim().is_empty())).ok_or_else(|| {
        let mistake = entry.invalid("expected a text for each name, as in `editor = \"Read for clarity.\"`");
        mistake.with_help("every other key goes above this table")
    })
}

fn paths(entry: &Entry) -> Result<Vec<String>, Mistake> {
    let resolve = |written: &String| {
        if written.contains('*') {
            return Err(entry.invalid(format!("`{written}` is a pattern; list each file by its path")));
        }
        let path = source::join("", written.replace('\\', "/").trim_start_matches('/'));
        let path = path.filter(|path| !path.is_empty());
        path.ok_or_else(|| entry.invalid(format!("`{written}` is not a file of the project")))
    };
    entry.strings()?.iter().map(resolve).collect()
}
