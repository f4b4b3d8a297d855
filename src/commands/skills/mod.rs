//! The books on a project's skills: what each costs, when it was used, and which wait in the cold pool.
//!
//! A skill is known by the name of its folder. Nothing in it is ever run.

pub mod command;
mod inventory;
mod locations;
mod manifest;
mod moves;
mod pins;
pub mod print;
mod search;
mod sweep;
mod usage;

use std::path::Path;

use base::fs::FileError;
use base::suggest;

pub use inventory::{Inventory, State};
pub use locations::Pool;
pub use moves::revive;
pub use pins::{pin, unpin};
pub use search::{find, fitting};
pub use sweep::{Reason, Sweep, sweep};
pub use usage::{begin_session, record_use};

/// The skills that `init` installs: each name with the text of its SKILL.md.
pub const SHIPPED: [(&str, &str); 4] = [
    ("align-task", include_str!("../../../starters/skills/align-task/SKILL.md")),
    ("cite-sources", include_str!("../../../starters/skills/cite-sources/SKILL.md")),
    ("propose-checks", include_str!("../../../starters/skills/propose-checks/SKILL.md")),
    ("research-loop", include_str!("../../../starters/skills/research-loop/SKILL.md")),
];

pub struct Skill {
    pub name: String,
    /// On one line. Empty if the front matter gives none.
    pub description: String,
    /// Its SKILL.md, from the project's root.
    pub path: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no skill named `{name}`; {help}")]
    Unknown { name: String, help: String },
    #[error("`{0}` is cold; bring it back first with `evalcheck skills revive`")]
    Cold(String),
    #[error("`{name}` stays where it is, because {taken} exists; rename or remove one of the two")]
    Collision { name: String, taken: String },
    #[error("`{name}` stays where it is, because git ignores {place}, and a commit would only delete it")]
    WouldLeaveGit { name: String, place: String },
    #[error("uses are kept in the git directory, and this folder is not in a git repository")]
    NoRepository,
    #[error("{path} is damaged ({cause}); delete it to count afresh, and every skill is new again")]
    DamagedUsage { path: String, cause: String },
    #[error(transparent)]
    File(#[from] FileError),
}

impl Error {
    /// Why `name` is not among the active skills.
    pub fn not_active(root: &Path, name: &str) -> Self {
        let names = |pool| locations::list(root, pool).unwrap_or_default().skills.into_keys();
        if names(Pool::Cold).any(|cold| cold == name) {
            return Self::Cold(name.to_owned());
        }
        let known: Vec<String> = names(Pool::Active).chain(names(Pool::Cold)).collect();
        let help = match suggest::nearest(name, known.iter().map(String::as_str)) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => "`evalcheck skills` lists them".into(),
        };
        Self::Unknown { name: name.to_owned(), help }
    }
}

/// The skills of a pool, in the order of their names.
pub fn list(root: &Path, pool: Pool) -> Result<Vec<Skill>, Error> {
    let skills = locations::list(root, pool)?.skills.into_iter();
    Ok(skills.map(|(name, folders)| manifest::read(root, name, &folders).0).collect())
}

/// The active skill whose SKILL.md is `file`, which is absolute or starts at the root.
pub fn owner_of(root: &Path, file: &Path) -> Option<String> {
    let real = root.join(file.ends_with(locations::MANIFEST).then_some(file)?).canonicalize().ok()?;
    let is_it =
        |folder: &locations::Folder| root.join(folder.manifest()).canonicalize().is_ok_and(|it| it == real);
    let mut skills = locations::list(root, Pool::Active).ok()?.skills.into_iter();
    skills.find(|(_, folders)| folders.iter().any(is_it)).map(|(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_skills_meet_the_specification_and_are_short() {
        for (name, text) in SHIPPED {
            assert_eq!(manifest::Manifest::parse(text, name).problems, [""; 0], "{name}");
            assert!(text.lines().count() < 80, "{name}");
        }
    }

    #[test]
    fn a_file_leads_to_its_skill_only_if_it_is_an_active_manifest() {
        let root = tempfile::tempdir().unwrap();
        let files = [".claude/skills/a/SKILL.md", ".claude/skills/a/notes.md", "docs/a/SKILL.md"];
        for file in files {
            base::fs::write_atomically(&root.path().join(file), b"").unwrap();
        }
        let owner = |file: &Path| owner_of(root.path(), file);
        assert_eq!(files.map(|file| owner(Path::new(file))), [Some("a".to_owned()), None, None]);
        assert_eq!(owner(&root.path().join("docs/../.claude/skills/a/SKILL.md")).as_deref(), Some("a"));
    }
}
