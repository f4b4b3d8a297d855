//! The paths that are protected for their name alone.

use std::borrow::Cow;

use crate::source;

pub const OWN_FOLDER: &str = ".evalcheck";
pub const ALLOWED_SIGNERS: &str = ".evalcheck/allowed_signers";
pub const KEYS_FOLDER: &str = ".evalcheck/keys";
pub const APPROVALS_FOLDER: &str = ".evalcheck/approvals";

/// The files that hosts load as an agent's instructions.
const RULE_FILES: [&str; 6] =
    ["agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md", ".hermes.md"];

/// A name as the most forgiving file system would match it: in any case, without the characters that HFS+
/// ignores, and without the dots and spaces that Windows drops from its end.
pub fn folded(name: &str) -> Cow<'_, str> {
    let name = if name == ".." { name } else { name.trim_end_matches(['.', ' ']) };
    if name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return Cow::Borrowed(name);
    }
    let is_ignored = |c: &char| matches!(c, '\u{200C}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{206A}'..='\u{206F}' | '\u{FEFF}');
    name.chars()
        .filter(|c| !is_ignored(c))
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .collect()
}

pub fn folded_path(path: &str) -> String {
    path.split('/').map(folded).collect::<Vec<_>>().join("/")
}

pub fn is_rule_file(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii() || "aAcCgG.".contains(c)) && RULE_FILES.contains(&&*folded(name))
}

/// Whether a host loads this path as instructions, so that its imports count too.
pub fn holds_rules(path: &str) -> bool {
    let mut neighbours = path.split('/').zip(path.split('/').skip(1));
    is_rule_file(source::name_of(path))
        || neighbours.any(|(outer, inner)| folded(outer) == ".claude" && folded(inner) == "rules")
}

pub fn is_own_file(path: &str) -> bool {
    let is_record = source::is_within(path, APPROVALS_FOLDER);
    folded(path.split('/').next().unwrap_or_default()) == OWN_FOLDER && !is_record
}

/// `.claude` counts where it is no folder: a symlink or a submodule there could bring rules with it.
pub fn is_protected(path: &str) -> bool {
    holds_rules(path) || is_own_file(path) || folded(source::name_of(path)) == ".claude"
}

pub fn is_signer_file(path: &str) -> bool {
    path == ALLOWED_SIGNERS || (source::folder_of(path) == KEYS_FOLDER && path.ends_with(".asc"))
}

/// The folder whose reports a protected file bears on; empty for all.
pub fn reach_of(path: &str) -> &str {
    if is_rule_file(source::name_of(path)) { source::folder_of(path) } else { "" }
}
