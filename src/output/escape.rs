//! Users' text inside HTML, XML and a Markdown fence.

use super::printable;

/// Safe in an element and in a quoted attribute.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            '\'' => safe += "&#39;",
            // The output stream would otherwise spell `##[` and `::` out, for the sake of CI runners.
            '[' if safe.ends_with('#') => safe += "&#91;",
            ':' if safe.ends_with(':') => safe += "&#58;",
            '\u{FFFE}' | '\u{FFFF}' => safe.extend(c.escape_unicode()),
            _ => safe.push(c),
        }
    }
    safe
}

/// A fence that nothing in `text` can close.
pub fn fence_around(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(longest_run.max(2) + 1)
}
