//! Every skill with its cost, its use and what keeps it in place.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::finding::{Level, Notice, Topic};
use base::source::{self, Files, RULE_FILE_LIMIT, ReadError, WorkTree};
use document::chars::is_wide;
use lint::rulebook::{Config, Rulebook, SkillSettings};
use serde::Serialize;

use super::locations::{self, Folder, Listing, MANIFEST, Pool, SHELVES};
use super::manifest::{self, Manifest};
use super::usage::{Record, Usage};
use super::{Error, SHIPPED, Skill, pins};

/// Only an `Active` or `Idle` skill can go cold.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Active,
    /// Unused in the sessions that count.
    Idle,
    /// Unused, and seen by too few sessions to tell.
    New,
    /// In the file of pins, shipped with evalcheck, protected by the gate, or the home of a rule file.
    Pinned,
    /// Moving it would break a symlink or a submodule, or reach out of the project.
    Linked,
    /// With no description to be found by.
    Broken,
    Cold,
}

pub struct SkillStatus {
    pub skill: Skill,
    pub state: State,
    /// The estimated tokens of its name and description.
    pub cost: usize,
    /// In the sessions that count.
    pub uses: u64,
    /// Sessions begun since its last use.
    pub unused_for: Option<u64>,
    /// Where it departs from the specification.
    pub problems: Vec<String>,
    pub(super) folders: Vec<Folder>,
}

pub struct Inventory {
    /// The active skills, then the cold ones.
    pub skills: Vec<SkillStatus>,
    pub settings: SkillSettings,
    /// How many sessions were ever recorded.
    pub sessions: u64,
    pub notices: Vec<Notice>,
}

impl Inventory {
    /// Pins or uses that cannot be read give an error among the notices, and count as none.
    pub fn take(root: &Path, config: &Config) -> Self {
        let mut notices = Vec::new();
        let usage = match Usage::load(root) {
            Err(Error::NoRepository) => Usage::default(),
            usage => or_note(usage, &mut notices),
        };
        let pins = or_note(pins::load(root), &mut notices);
        let [active, cold] =
            [Pool::Active, Pool::Cold].map(|pool| or_note(locations::list(root, pool), &mut notices));
        notices.extend(active.strays.iter().map(|path| {
            Notice::warning(Topic::Skill, format!("it holds no {MANIFEST}, so it is not counted")).about(path)
        }));
        notices.extend(pins.iter().filter(|name| !active.skills.contains_key(*name)).map(|name| {
            Notice::warning(Topic::Skill, format!("`{name}` is pinned, but is no active skill"))
                .about(pins::PATH)
        }));
        let (linked, rule_files) = (linked(root, &active), rule_files(root, config));
        let is_guarded = |folder: &Folder| {
            config.protect.matches(&folder.manifest())
                || rule_files.iter().any(|path| source::is_within(path, &folder.path))
        };
        let mut inventory =
            Self { skills: Vec::new(), settings: config.skills, sessions: usage.sessions, notices };
        for (name, folders) in active.skills {
            // They teach the agent the loop, and it does not know to look for them.
            let is_shipped = SHIPPED.iter().any(|(shipped, _)| *shipped == name);
            let is_pinned = is_shipped || pins.contains(&name) || folders.iter().any(is_guarded);
            let is_repository = folders.iter().any(|folder| root.join(&folder.path).join(".git").exists());
            let (is_linked, record) = (linked.contains(&name), usage.of(&name));
            let mut standing = inventory.stand(root, name, folders, record);
            let is_outside = inventory.validate(root, &mut standing);
            if is_pinned {
                standing.state = State::Pinned;
            } else if is_outside || is_repository {
                standing.state = State::Linked;
            } else if standing.skill.description.is_empty() {
                standing.state = State::Broken;
            } else if is_linked {
                standing.state = State::Linked;
                let message = "it is, or is reached through, a symlink, so no sweep moves it";
                inventory
                    .notices
                    .push(Notice::new(Level::Note, Topic::Skill, message).about(&standing.folders[0].path));
            }
            inventory.skills.push(standing);
        }
        for (name, folders) in cold.skills {
            let record = usage.of(&name);
            inventory
                .skills
                .push(SkillStatus { state: State::Cold, ..inventory.stand(root, name, folders, record) });
        }
        inventory
    }

    pub fn active(&self) -> impl Iterator<Item = &SkillStatus> {
        self.skills.iter().filter(|standing| standing.state != State::Cold)
    }

    pub fn cost(&self) -> usize {
        self.active().map(|standing| standing.cost).sum()
    }

    pub fn is_over_budget(&self) -> bool {
        self.cost() > self.settings.budget
    }

    fn stand(&self, root: &Path, name: String, folders: Vec<Folder>, record: Option<&Record>) -> SkillStatus {
        let (skill, _) = manifest::read(root, name, &folders);
        let age = |session: u64| self.sessions.saturating_sub(session);
        let uses = record.map_or(0, |record| record.uses_from(age(self.settings.sessions - 1)));
        // The newest session may have only just begun, so it is not one of a new skill's chances.
        let is_new =
            record.and_then(|record| record.since).is_none_or(|since| age(since) < self.settings.sessions);
        SkillStatus {
            state: match uses {
                0 if is_new => State::New,
                0 => State::Idle,
                _ => State::Active,
            },
            cost: tokens(&skill.name) + tokens(&skill.description),
            uses,
            unused_for: record.and_then(Record::last_use).map(age),
            problems: Vec::new(),
            skill,
            folders,
        }
    }

    /// Each copy is loaded by some host, so each is validated, and the dearest gives the cost. Returns whether a copy
    /// lies outside the project.
    fn validate(&mut self, root: &Path, standing: &mut SkillStatus) -> bool {
        let (name, files, mut is_outside) = (&standing.skill.name, WorkTree::new(root), false);
        for folder in &standing.folders {
            let is_dangling = !root.join(&folder.path).exists();
            let path = if is_dangling { folder.path.clone() } else { folder.manifest() };
            let manifest = match files.read(&path, RULE_FILE_LIMIT) {
                Ok(text) => Manifest::parse(&text, name),
                Err(ReadError::LeavesProject) => {
                    let message = "it is, or is reached through, a symlink out of the project, so it is not read or \
                                   moved, and its description is not counted";
                    self.notices.push(Notice::warning(Topic::Skill, message).about(&folder.path));
                    is_outside = true;
                    continue;
                }
                Err(cause) => {
                    Manifest { problems: vec![format!("cannot be read: {cause}")], ..Manifest::default() }
                }
            };
            standing.cost = standing.cost.max(tokens(name) + tokens(&manifest.description));
            for problem in manifest.problems {
                if !standing.problems.contains(&problem) {
                    self.notices.push(Notice::warning(Topic::Skill, &problem).about(&path));
                    standing.problems.push(problem);
                }
            }
        }
        is_outside
    }
}

fn or_note<T: Default>(result: Result<T, Error>, notices: &mut Vec<Notice>) -> T {
    result.map_err(|error| notices.push(Notice::error(Topic::Skill, error.to_string()))).unwrap_or_default()
}

/// The files that the project's rules are read from. A skill that holds one cannot leave.
fn rule_files(root: &Path, config: &Config) -> Vec<String> {
    let rules = Rulebook::new(&WorkTree::new(root), config, &[]).rules_in("");
    [&rules.files[..], &rules.named_files].concat()
}

/// One for a Chinese character, and one for four of any other kind.
fn tokens(text: &str) -> usize {
    text.chars().map(|c| if is_wide(c) { 4 } else { 1 }).sum::<usize>().div_ceil(4)
}

/// The skills at either end of a symlink. A link to the skill's own twin on the other shelf does not count: the
/// two move together.
fn linked(root: &Path, active: &Listing) -> BTreeSet<String> {
    let real = |path: &str| root.join(path).canonicalize().ok();
    let inside = SHELVES.iter().map(|location| location.path(Pool::Active));
    let locations: Vec<PathBuf> =
        inside.filter(|path| base::fs::ensure_inside(root, path).is_ok()).filter_map(real).collect();
    let mut linked = BTreeSet::new();
    for (name, folders) in &active.skills {
        for target in folders.iter().filter_map(|folder| real(&folder.manifest())) {
            let owner = locations
                .iter()
                .find_map(|location| target.strip_prefix(location).ok()?.iter().next()?.to_str());
            if owner != Some(name) {
                linked.extend(owner.into_iter().chain([name.as_str()]).map(String::from));
            }
        }
    }
    linked
}
