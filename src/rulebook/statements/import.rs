//! `@path` imports.

use crate::source::Span;
use pulldown_cmark::{Event, Tag, TagEnd};

pub struct Import {
    pub path: String,
    /// Of the path with its `@`.
    pub span: Span,
}

/// The imports of a rule file, without reading its rules. Code and comments hold none.
pub fn imports(text: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    if !text.contains('@') {
        return imports;
    }
    let text = &*crate::source::without_lone_cr(text);
    let mut in_code = false;
    let mut read_to = 0;
    for (event, span) in super::events(text) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(_) if !in_code => {
                for (at, _) in text[span.clone()].match_indices('@') {
                    let start = span.start + at;
                    if start < read_to || text[..start].ends_with(continues_address) {
                        continue;
                    }
                    // The path comes from the source, because `_` splits the parser's text.
                    let path = path_at(&text[start + 1..]);
                    read_to = start + 1 + path.len();
                    if names_file(path, stands_alone(text, start..read_to)) {
                        imports.push(Import { path: path.to_owned(), span: start..read_to });
                    }
                }
            }
            _ => {}
        }
    }
    imports
}

/// Whether a word of a line is an import and nothing else.
pub(super) fn is_import(word: &str) -> bool {
    word.strip_prefix('@').is_some_and(|rest| path_at(rest) == rest && names_file(rest, true))
}

fn continues_address(c: char) -> bool {
    c.is_ascii_alphanumeric() || "._-+/\\@".contains(c)
}

fn path_at(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"._-/~+".contains(c)).unwrap_or(text.len());
    let path = text[..end].trim_end_matches('.');
    // Chinese goes on without a space: `@rules.md里的规则`.
    match path.find(".md").map(|at| path.split_at(at + 3)) {
        Some((file, rest)) if rest.starts_with(|c: char| !c.is_ascii()) && !rest.contains('.') => file,
        _ => path,
    }
}

fn stands_alone(text: &str, span: Span) -> bool {
    let is_break = |c: Option<char>| c.is_none_or(|c| c == '\n' || c == '\r');
    is_break(text[..span.start].trim_end_matches(' ').chars().next_back())
        && is_break(text[span.end..].trim_start_matches(' ').chars().next())
}

/// In a sentence, `@alice`, `@john.doe` and `@types/node` are names, so a path needs a sign of being one.
fn names_file(path: &str, alone: bool) -> bool {
    let extension = path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    let is_text = matches!(extension.as_deref(), Some("md" | "mdc" | "mdx" | "markdown" | "txt"));
    let is_anchored = ["./", "../", "~/"].iter().any(|start| path.starts_with(start));
    is_text || is_anchored || path == "README" || (alone && path.contains(['/', '.']))
}
