//! Commands that a person or an agent can paste into a shell.

use std::borrow::Cow;

/// `text` as one word of a POSIX shell.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "._-/@+=,".contains(c)) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(format!("'{}'", text.replace('\'', r"'\''")))
    }
}

/// The start of a git command that takes these paths as they are, and not as patterns.
pub fn git_for<'p>(paths: impl IntoIterator<Item = &'p str>) -> &'static str {
    let has_pattern = paths.into_iter().any(|path| path.contains(['*', '?', '[', '\\', ':']));
    if has_pattern { "git --literal-pathspecs" } else { "git" }
}
