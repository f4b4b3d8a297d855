//! The first AGENTS.md, USER.md and MEMORY.md.

use std::path::Path;

use base::fs::cannot;
use base::source::WorkTree;
use lint::rulebook::{HostFile, Role, Usage};

use super::{Error, Setup};

#[derive(Clone, Copy)]
pub enum Language {
    English,
    Chinese,
}

macro_rules! starters {
    ($folder:literal) => {
        [
            ("AGENTS.md", include_str!(concat!("../../../starters/", $folder, "/AGENTS.md"))),
            ("USER.md", include_str!(concat!("../../../starters/", $folder, "/USER.md"))),
            ("MEMORY.md", include_str!(concat!("../../../starters/", $folder, "/MEMORY.md"))),
        ]
    };
}

impl Setup<'_> {
    /// Writes the starters, unless the project has rules of its own, at its root or on the way down to `folder`.
    pub fn add_rules(&mut self, language: Language, folder: &Path) -> Result<(), Error> {
        let found = files_with_a_role(self.root)?;
        let tucked_away = self.host_files(&[Usage::Adoptable, Usage::Added]);
        let mut has_rules = self.has_rules_at_root()? || self.adoptable_rules().is_some();
        for inner in folder.ancestors().take_while(|inner| inner.starts_with(self.root)) {
            has_rules |= has_hard_rules(inner)?;
        }
        found.iter().map(|(name, _)| name).chain(&tucked_away).try_for_each(|name| self.keep(name))?;
        let starters = match language {
            Language::English => starters!("en"),
            Language::Chinese => starters!("zh"),
        };
        let is_wanted = |name| !has_rules && found.iter().all(|(_, role)| Role::of(name) != Some(*role));
        starters.iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(name, text)| self.put(name, text))
    }

    /// A host's other place for a project's rules, which runs only if the configuration names it.
    pub(super) fn adoptable_rules(&self) -> Option<String> {
        self.host_files(&[Usage::Adoptable]).pop()
    }

    fn host_files(&self, usages: &[Usage]) -> Vec<String> {
        let found = HostFile::found_in(&WorkTree::new(self.root), "").into_iter();
        found.filter(|(file, _)| usages.contains(&file.usage)).map(|(_, path)| path).collect()
    }

    pub(super) fn has_rules_at_root(&self) -> Result<bool, Error> {
        has_hard_rules(self.root)
    }
}

fn has_hard_rules(folder: &Path) -> Result<bool, Error> {
    Ok(files_with_a_role(folder)?.iter().any(|(_, role)| role.holds_hard_rules()))
}

/// In whatever letter case they have.
fn files_with_a_role(folder: &Path) -> Result<Vec<(String, Role)>, Error> {
    let entries = folder.read_dir().map_err(cannot("read", folder))?;
    let mut names: Vec<_> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.sort();
    let roles = names.into_iter().filter_map(|name| Role::of(&name).map(|role| (name, role)));
    Ok(roles
        .filter(|(_, role)| role.holds_hard_rules() || matches!(role, Role::User | Role::Memory))
        .collect())
}
