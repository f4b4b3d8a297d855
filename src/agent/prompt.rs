//! What each host puts in the prompt by itself, and how much more it takes from a hook.

use std::collections::HashSet;

use crate::context;
use crate::host::{CLAUDE_FILES, Host};
use crate::source::{self, Files};

/// Each host moves longer text to a file: past 10,000 characters, or for Codex past 2,500 tokens of four bytes.
/// The rest is room for the mention of a skill.
const LONGEST_CONTEXT: usize = 9_000;

impl Host {
    /// Whether it finds a project's skills by itself.
    pub(super) fn loads_skills(self) -> bool {
        self != Self::Hermes
    }

    pub(super) fn takes_context(self, text: &str) -> bool {
        (if self == Self::Codex { text.len() } else { text.encode_utf16().count() }) <= LONGEST_CONTEXT
    }

    /// The real paths of what the host puts in the prompt by itself, when it starts in `folder`.
    pub(super) fn loads(self, files: &dyn Files, folder: &str, is_parent: bool) -> HashSet<String> {
        let present = |folder: &str, names: &[&str]| -> Vec<String> {
            names.iter().map(|name| source::child(folder, name)).filter(|path| files.is_file(path)).collect()
        };
        let on_the_way = |names: &[&str], most: usize| -> Vec<String> {
            let folders = source::folders_down_to(folder);
            folders.flat_map(|folder| present(folder, names).into_iter().take(most)).collect()
        };
        let alone = |paths: &[String]| paths.iter().map(|path| files.real_path(path)).collect::<HashSet<_>>();
        match self {
            Self::Claude => {
                let own = on_the_way(&CLAUDE_FILES, usize::MAX);
                let rules = files.names_in(".claude/rules").unwrap_or_default();
                let rules = rules.iter().map(|name| source::child(".claude/rules", name));
                let first = if own.is_empty() { on_the_way(&["AGENTS.md"], 1) } else { own };
                context::with_imports(files, first.into_iter().chain(rules))
            }
            Self::Qoder => context::with_imports(files, on_the_way(&["AGENTS.md", "AGENTS.local.md"], 2)),
            Self::Codex => alone(&on_the_way(&["AGENTS.override.md", "AGENTS.md"], 1)),
            Self::Hermes if !is_parent => HashSet::new(),
            Self::Hermes => {
                let names = [".hermes.md", "HERMES.md", "AGENTS.md", "agents.md", "CLAUDE.md", "claude.md"];
                alone(present(folder, &names).get(..1).unwrap_or_default())
            }
        }
    }
}
