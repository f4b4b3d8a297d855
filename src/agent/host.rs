//! What differs between the hosts, apart from their JSON.

use std::collections::HashSet;

use crate::context;
use crate::source::{self, Files};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Host {
    Claude,
    Codex,
    Hermes,
    Qoder,
}

/// An event that the hook must be called for, and for which tools.
pub struct Subscription {
    pub event: &'static str,
    pub tools: Option<&'static str>,
}

/// Each host moves longer text to a file: past 10,000 characters, or for Codex past 2,500 tokens of four bytes.
/// The rest is room for the mention of a skill.
const LONGEST_CONTEXT: usize = 9_000;

const CLAUDE_FILES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

impl Host {
    pub const ALL: [Self; 4] = [Self::Claude, Self::Codex, Self::Hermes, Self::Qoder];

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Hermes => "hermes",
            Self::Qoder => "qoder",
        }
    }

    /// The project's file of hooks. Hermes has only the user's.
    pub fn settings_path(self) -> Option<&'static str> {
        match self {
            Self::Claude => Some(".claude/settings.json"),
            Self::Codex => Some(".codex/hooks.json"),
            Self::Hermes => None,
            Self::Qoder => Some(".qoder/settings.json"),
        }
    }

    pub fn skills_folder(self) -> &'static str {
        if self == Self::Claude { ".claude/skills" } else { ".agents/skills" }
    }

    /// Whether it finds a project's skills by itself.
    pub(super) fn loads_skills(self) -> bool {
        self != Self::Hermes
    }

    pub fn subscriptions(self) -> Vec<Subscription> {
        let (tool_event, tools) = match self {
            Self::Claude | Self::Qoder => ("PreToolUse", "Write|Edit|MultiEdit|NotebookEdit|Skill"),
            // Codex opens a skill with a shell command.
            Self::Codex => ("PreToolUse", "apply_patch|Bash"),
            Self::Hermes => ("pre_tool_call", "write_file|patch|read_file|skill_view"),
        };
        let others: &[&str] = match self {
            Self::Hermes => &["pre_llm_call", "subagent_start", "pre_verify"],
            _ => &["SessionStart", "UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop"],
        };
        let others = others.iter().map(|event| Subscription { event, tools: None });
        std::iter::once(Subscription { event: tool_event, tools: Some(tools) }).chain(others).collect()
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
