//! What the hooks remember during one session, for each work tree that it enters.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::repair::Repair;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// HEAD when the session began; `None` if there was no commit.
    pub began_at: Option<String>,
    /// In milliseconds since 1970. Unset if the hooks did not see it begin.
    pub started_at: Option<i64>,
    /// The length of HEAD's reflog then.
    pub head_moves: usize,
    /// The repository's work trees then.
    pub work_trees: Option<BTreeSet<PathBuf>>,
    /// The anchor, as last seen. It is empty where the rules are unguarded.
    pub anchor: Option<String>,
    /// Whether the agent has worked since it was last allowed to stop. What changes in between is not its doing.
    pub is_at_work: bool,
    /// When it last went to work, in milliseconds since 1970.
    pub resumed_at: Option<i64>,
    /// The changed reports that had problems then.
    pub inherited: BTreeMap<PathBuf, Inherited>,
    /// What the host has seen it write since.
    pub written: BTreeSet<PathBuf>,
    /// The roots of the other work trees and projects that it has written to.
    pub other_roots: BTreeSet<PathBuf>,
    /// The reports that had errors when they were last checked, with the digests of their texts.
    pub failing: BTreeMap<PathBuf, String>,
    /// Messages for the person that the host has no way to show.
    pub undelivered: Vec<String>,
    /// Whether the whole session is a sub-agent of another.
    pub is_delegated: bool,
    /// The approved paths, as last seen. The guard has no time to ask the history.
    pub protected: BTreeSet<String>,
    /// The rule files that were not as approved when the session began, so that a person may be editing them.
    pub edited_before: Option<BTreeSet<String>>,
    /// The rule files that the agent has been sent back for in this turn.
    pub edits_this_turn: BTreeSet<String>,
    /// Digests of what has been said, and is not worth saying twice.
    pub said: BTreeSet<String>,
    /// Since the agent was last asked about a skill.
    pub turns: usize,
    pub parent: Repair,
    pub sub_agents: BTreeMap<String, SubAgent>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SubAgent {
    pub written: BTreeSet<PathBuf>,
    pub is_at_work: bool,
    pub repair: Repair,
}

/// A report as the agent found it.
#[derive(Default, Serialize, Deserialize)]
pub struct Inherited {
    /// A digest, as are the problems.
    pub text: Option<String>,
    pub problems: BTreeSet<String>,
}

impl State {
    pub fn was_edited_before(&self, path: &str) -> bool {
        self.edited_before.as_ref().is_some_and(|paths| paths.contains(path))
    }

    /// Of HEAD's reflog, whose latest move comes first.
    pub fn moves_in_session<'m, Move>(&self, moves: &'m [Move]) -> &'m [Move] {
        &moves[..moves.len().saturating_sub(self.head_moves)]
    }

    /// Records the message. False if it was said before.
    pub fn is_news(&mut self, parts: &[&str]) -> bool {
        self.said.insert(base::finding::digest(parts, 8))
    }
}
