//! Sends idle skills to the cold pool, and then the least recently used while the rest cost too much.

use std::cmp::Reverse;
use std::path::Path;

use base::finding::{Level, Notice, Topic};
use gate::git;
use lint::rulebook::Config;
use serde::Serialize;

use super::locations::{self, Pool};
use super::{Error, Inventory, State, moves};

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Idle,
    Budget,
}

pub struct Sweep {
    /// As the sweep leaves it, but for the paths.
    pub inventory: Inventory,
    pub moved: Vec<(String, Reason)>,
    /// Whether a skill that was due had to stay.
    pub is_hindered: bool,
}

/// Moves nothing unless the pins and the uses could be read.
pub fn sweep(root: &Path, config: &Config, is_dry_run: bool) -> Result<Sweep, Error> {
    git::state_folder(root).ok_or(Error::NoRepository)?;
    let may_move = !is_dry_run && !locations::list(root, Pool::Active)?.skills.is_empty();
    let _lock = may_move.then(|| locations::lock(root)).transpose()?;
    let mut sweep = Sweep { inventory: Inventory::take(root, config), moved: Vec::new(), is_hindered: false };
    if sweep.inventory.notices.iter().any(|notice| notice.level == Level::Error) {
        return Ok(sweep);
    }
    let due = movable(&sweep.inventory);
    let (budget, mut cost) = (config.skills.budget, sweep.inventory.cost() - excused(&sweep.inventory, &due));
    for index in due {
        let standing = &mut sweep.inventory.skills[index];
        let reason = match standing.state {
            State::Idle => Reason::Idle,
            _ if cost > budget => Reason::Budget,
            _ => continue,
        };
        let name = &standing.skill.name;
        let moved = match may_move {
            true => moves::relocate(root, name, &standing.folders, Pool::Cold),
            false => moves::ensure_movable(root, name, &standing.folders, Pool::Cold),
        };
        if let Err(error) = moved {
            let level = if matches!(error, Error::Collision { .. } | Error::WouldLeaveGit { .. }) {
                Level::Warning
            } else {
                Level::Error
            };
            sweep.inventory.notices.push(Notice::new(level, Topic::Skill, error.to_string()));
            sweep.is_hindered = true;
            continue;
        }
        sweep.moved.push((name.clone(), reason));
        (standing.state, cost) = (State::Cold, cost - standing.cost);
    }
    Ok(sweep)
}

/// The skills that may go, least recently used first. One that the newest session used is in use.
fn movable(inventory: &Inventory) -> Vec<usize> {
    let skills = &inventory.skills;
    let may_go = |&index: &usize| {
        matches!(skills[index].state, State::Idle | State::Active) && skills[index].unused_for != Some(0)
    };
    let mut order: Vec<usize> = (0..skills.len()).filter(may_go).collect();
    order.sort_by_key(|&index| (Reverse(skills[index].unused_for.unwrap_or(u64::MAX)), skills[index].uses));
    order
}

/// The cost of the new skills, where no sweep could make room for them: a large import must not drive out every
/// skill that is in use, and still miss the budget.
fn excused(inventory: &Inventory, movable: &[usize]) -> usize {
    let freeable: usize = movable.iter().map(|&index| inventory.skills[index].cost).sum();
    let new = inventory.active().filter(|standing| standing.state == State::New);
    if inventory.cost() - freeable > inventory.settings.budget { new.map(|it| it.cost).sum() } else { 0 }
}
