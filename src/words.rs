//! Word lists, which are data: the files under `words/`, embedded at build time.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

/// The entries of a word list: one a line, without blank lines and `#` comments.
pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The entries under the `[group]` line of a list that has several groups, split at `|` too.
pub fn group<'a>(list: &'a str, group: &str) -> impl Iterator<Item = &'a str> {
    fn header(line: &str) -> Option<&str> {
        line.strip_prefix('[')?.strip_suffix(']')
    }
    let mut lines = entries(list);
    let found = lines.any(|line| header(line) == Some(group));
    debug_assert!(found, "no group [{group}]");
    lines
        .take_while(|line| header(line).is_none())
        .flat_map(|line| line.split('|'))
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
}

/// Declares `static`s that hold groups of one embedded word list, each read on first use.
macro_rules! word_groups {
    ($file:literal: $($visibility:vis $name:ident = $group:literal),+ $(,)?) => {$(
        $visibility static $name: std::sync::LazyLock<$crate::words::Words> = std::sync::LazyLock::new(|| {
            let list = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/words/", $file));
            $crate::words::Words::new($crate::words::group(list, $group))
        });
    )+};
}
pub(crate) use word_groups;

/// Words to look for at a known place in a text.
///
/// An entry in lower case matches in any case, and one with a capital matches exactly. An entry never matches
/// part of a longer English word; Chinese has no such boundary.
pub struct Words {
    by_first: Buckets,
    by_last: Buckets,
}

impl Words {
    pub fn new(entries: impl IntoIterator<Item = impl Into<Cow<'static, str>>>) -> Self {
        let entry =
            |text: Cow<'static, str>| Entry { exact: text.bytes().any(|b| b.is_ascii_uppercase()), text };
        let mut entries: Vec<Entry> = entries.into_iter().map(|text| entry(text.into())).collect();
        entries.retain(|entry| !entry.text.is_empty());
        Self { by_first: Buckets::new(entries.clone(), first_key), by_last: Buckets::new(entries, last_key) }
    }

    /// The length of the longest entry that `text` starts with.
    pub fn starts(&self, text: &str) -> Option<usize> {
        let bytes = text.as_bytes();
        let mut entries = self.by_first.get(first_key(bytes)).iter();
        let found = entries.find(|entry| {
            let length = entry.text.len();
            bytes.get(..length).is_some_and(|part| entry.matches(part)) && !splits_word(bytes, length)
        });
        found.map(|entry| entry.text.len())
    }

    /// The length of the longest entry that `text` ends with.
    pub fn ends(&self, text: &str) -> Option<usize> {
        let bytes = text.as_bytes();
        let mut entries = self.by_last.get(last_key(bytes)).iter();
        let found = entries.find(|entry| {
            let start = bytes.len().checked_sub(entry.text.len());
            start.is_some_and(|start| entry.matches(&bytes[start..]) && !splits_word(bytes, start))
        });
        found.map(|entry| entry.text.len())
    }

    /// Whether `text` is an entry.
    pub fn has(&self, text: &str) -> bool {
        self.starts(text) == Some(text.len())
    }

    /// The entries in `text`, from the left and the longest first, without overlaps.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut at = 0;
        std::iter::from_fn(move || {
            while at < text.len() {
                let start = at;
                let found = self.starts(&text[start..]);
                at += found.unwrap_or_else(|| token_length(&text[start..]));
                if found.is_some() {
                    return Some(start..at);
                }
            }
            None
        })
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        self.find_all(text).next().is_some()
    }
}

/// The length of the English word, or else the one character, that `text` starts with.
pub fn token_length(text: &str) -> usize {
    match text.bytes().take_while(u8::is_ascii_alphabetic).count() {
        0 => text.chars().next().map_or(0, char::len_utf8),
        letters => letters,
    }
}

fn splits_word(bytes: &[u8], at: usize) -> bool {
    at > 0 && bytes[at - 1].is_ascii_alphabetic() && bytes.get(at).is_some_and(u8::is_ascii_alphabetic)
}

#[derive(Clone)]
struct Entry {
    text: Cow<'static, str>,
    exact: bool,
}

impl Entry {
    fn matches(&self, part: &[u8]) -> bool {
        if self.exact {
            self.text.as_bytes() == part
        } else {
            self.text.as_bytes().eq_ignore_ascii_case(part)
        }
    }
}

/// Entries grouped by one byte, the longest first. This takes microseconds to build, where an automaton for
/// each of the many small lists would be felt at start-up.
struct Buckets {
    entries: Vec<Entry>,
    starts: Box<[usize; 257]>,
}

impl Buckets {
    fn new(mut entries: Vec<Entry>, key: fn(&[u8]) -> u8) -> Self {
        entries.sort_unstable_by_key(|entry| (key(entry.text.as_bytes()), Reverse(entry.text.len())));
        let mut starts = Box::new([0; 257]);
        for entry in &entries {
            starts[usize::from(key(entry.text.as_bytes())) + 1] += 1;
        }
        for bucket in 1..starts.len() {
            starts[bucket] += starts[bucket - 1];
        }
        Self { entries, starts }
    }

    fn get(&self, key: u8) -> &[Entry] {
        &self.entries[self.starts[usize::from(key)]..self.starts[usize::from(key) + 1]]
    }
}

/// Chinese characters share a few lead bytes, so the third byte spreads them better.
fn first_key(text: &[u8]) -> u8 {
    match *text {
        [0xE0..=0xFF, second, third, ..] => third ^ (second << 6),
        [first, ..] => first.to_ascii_lowercase(),
        [] => 0,
    }
}

fn last_key(text: &[u8]) -> u8 {
    text.last().map_or(0, u8::to_ascii_lowercase)
}
