//! Files that make a host leave AGENTS.md unread, so that its agent is held to rules that it never saw.

use std::collections::HashSet;

use super::{Diagnosis, Patient};
use crate::context::with_imports;
use crate::finding::{Notice, Topic};
use crate::host::CLAUDE_FILES;
use crate::rulebook::Role;
use crate::source;

/// Read in place of AGENTS.md, by hosts that follow no import.
const OVERRIDES: [(&str, &str); 3] =
    [("AGENTS.override.md", "Codex and Hermes"), (".hermes.md", "Hermes"), ("HERMES.md", "Hermes")];

pub fn examine(patient: &Patient, diagnosis: &mut Diagnosis) {
    let files = &*patient.project.rule_files;
    let counted = patient.rules.rule_sets().flat_map(|(_, set)| set.counted(files));
    let with_rules: HashSet<&str> = counted.map(|named| named.rule.source.path.as_str()).collect();
    for agents in patient.rule_files().into_iter().filter(|path| Role::of(path) == Some(Role::Agents)) {
        let Some(text) = patient.read(agents) else { continue };
        let beside = |name: &str| {
            let path = source::child(source::folder_of(agents), name);
            let names = files.names_in(source::folder_of(&path)).ok()?;
            let own = names.iter().find(|own| {
                *own == source::name_of(name)
                    || Role::of(name) == Some(Role::Claude) && Role::of(own) == Some(Role::Claude)
            })?;
            Some(source::child(source::folder_of(&path), own))
        };
        let has_copy = |path: &String| patient.read(path).is_some_and(|other| holds_lines_of(&other, &text));
        let mut hides = |path: &str, host: &str, help: String| {
            let message = format!("it hides {agents} from {host}, which loads this file in its place");
            diagnosis.add(Notice::error(Topic::HiddenRules, message).about(path).with_help(help));
        };
        let claude_files: Vec<String> = CLAUDE_FILES.into_iter().filter_map(beside).collect();
        let loaded = with_imports(files, claude_files.clone());
        let is_lost =
            |path: &String| with_rules.contains(path.as_str()) && !loaded.contains(&files.real_path(path));
        if let Some(first) = claude_files.first()
            && !claude_files.iter().any(has_copy)
            && with_imports(files, [agents.into()]).iter().any(is_lost)
        {
            let up = if source::folder_of(first) == source::folder_of(agents) { "" } else { "../" };
            hides(first, "Claude Code", format!("add the line `@{up}{}` to it", source::name_of(agents)));
        }
        for (name, hosts) in OVERRIDES.into_iter().filter(|_| with_rules.contains(agents)) {
            if let Some(path) = beside(name).filter(|path| !has_copy(path)) {
                hides(&path, hosts, format!("move what it says into {agents}, and delete it"));
            }
        }
    }
}

fn holds_lines_of(copy: &str, original: &str) -> bool {
    let lines: HashSet<&str> = copy.lines().map(str::trim).collect();
    original
        .lines()
        .map(str::trim)
        .all(|line| line.is_empty() || line.starts_with('#') || lines.contains(line))
}
