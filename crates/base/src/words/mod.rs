//! Word lists, which are data: the files under `words/`, embedded at build time.

mod lists;
mod lookup;
mod search;

pub use lists::list;
pub use search::{Tagged, Words, token_length};

/// The entries of a word list: one a line, without blank lines and `#` comments.
pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The entries under the `[group]` line of a list that has several groups, split at `|` too.
pub fn group<'a>(list: &'a str, group: &str) -> impl Iterator<Item = &'a str> {
    let is_header = |&at: &usize| {
        let rest = list.as_bytes()[at + 1..].strip_prefix(group.as_bytes());
        rest.is_some_and(|rest| rest.starts_with(b"]")) && (at == 0 || list.as_bytes()[at - 1] == b'\n')
    };
    let header = memchr::memchr_iter(b'[', list.as_bytes()).find(is_header);
    debug_assert!(header.is_some(), "no group [{group}]");
    let lines = pieces(&list[header.unwrap_or(list.len())..], b'\n').skip(1);
    lines
        .take_while(|line| !(line.starts_with('[') && line.ends_with(']')))
        .filter(|line| !line.starts_with('#'))
        .flat_map(|line| pieces(line, b'|'))
}

/// What stands between the separators, trimmed and not empty. Start-up does little else, so this works on bytes.
fn pieces(mut text: &str, separator: u8) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        while !text.is_empty() {
            let end = memchr::memchr(separator, text.as_bytes()).unwrap_or(text.len());
            let piece = text[..end].trim_ascii();
            text = text.get(end + 1..).unwrap_or_default();
            if !piece.is_empty() {
                return Some(piece);
            }
        }
        None
    })
}

/// Declares `static`s that hold groups of one embedded word list, each read on first use.
#[macro_export]
macro_rules! word_groups {
    ($file:literal: $($visibility:vis $name:ident = $group:literal),+ $(,)?) => {$(
        $visibility static $name: std::sync::LazyLock<$crate::words::Words> = std::sync::LazyLock::new(|| {
            let list = const { $crate::words::list($file) };
            $crate::words::Words::new($crate::words::group(list, $group))
        });
    )+};
}
pub use word_groups;
