//! Word lists, which are data: the files under `words/`, embedded at build time.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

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
pub struct Words<Tag = ()> {
    entries: Vec<Entry<Tag>>,
    by_first: OnceLock<Buckets>,
    by_last: OnceLock<Buckets>,
}

impl Words {
    pub fn new(entries: impl IntoIterator<Item = impl Into<Cow<'static, str>>>) -> Self {
        Self::tagged(entries.into_iter().map(|text| (text.into(), ())))
    }
}

impl<Tag: Copy> Words<Tag> {
    /// Several groups of one list, so that one look tells which of them a word is in. The earlier group wins a tie.
    pub fn of_groups(list: &'static str, groups: &[(&str, Tag)]) -> Self {
        Self::tagged(
            groups.iter().flat_map(|&(name, tag)| group(list, name).map(move |text| (text.into(), tag))),
        )
    }

    fn tagged(entries: impl Iterator<Item = (Cow<'static, str>, Tag)>) -> Self {
        let entries = entries.filter(|(text, _)| !text.is_empty());
        let entries = entries.map(|(text, tag)| Entry {
            exact: text.bytes().any(|byte| byte.is_ascii_uppercase()),
            text,
            tag,
        });
        Self { entries: entries.collect(), by_first: OnceLock::new(), by_last: OnceLock::new() }
    }

    /// The length and tag of the longest entry that `text` starts with.
    pub fn first(&self, text: &str) -> Option<(usize, Tag)> {
        let bytes = text.as_bytes();
        let buckets = self.by_first.get_or_init(|| Buckets::new(&self.entries, leading));
        let entry = buckets.candidates(leading(bytes)).map(|index| &self.entries[index]).find(|entry| {
            let length = entry.text.len();
            bytes.get(..length).is_some_and(|part| entry.matches(part)) && !splits_word(bytes, length)
        })?;
        Some((entry.text.len(), entry.tag))
    }

    /// The length of the longest entry that `text` starts with.
    pub fn starts(&self, text: &str) -> Option<usize> {
        self.first(text).map(|(length, _)| length)
    }

    /// The length of the longest entry that `text` ends with.
    pub fn ends(&self, text: &str) -> Option<usize> {
        let bytes = text.as_bytes();
        let buckets = self.by_last.get_or_init(|| Buckets::new(&self.entries, trailing));
        let entry = buckets.candidates(trailing(bytes)).map(|index| &self.entries[index]).find(|entry| {
            let start = bytes.len().checked_sub(entry.text.len());
            start.is_some_and(|start| entry.matches(&bytes[start..]) && !splits_word(bytes, start))
        })?;
        Some(entry.text.len())
    }

    /// Whether `text` is an entry.
    pub fn has(&self, text: &str) -> bool {
        self.starts(text) == Some(text.len())
    }

    /// The entries in `text`, from the left and the longest first, without overlaps.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let buckets = self.by_first.get_or_init(|| Buckets::new(&self.entries, leading));
        let (bytes, mut at) = (text.as_bytes(), 0);
        std::iter::from_fn(move || {
            while at < text.len() {
                let start = at;
                let found = buckets.may_hold(&bytes[start..]).then(|| self.starts(&text[start..])).flatten();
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
#[inline]
pub fn token_length(text: &str) -> usize {
    match text.as_bytes().first() {
        None => 0,
        Some(byte) if byte.is_ascii_alphabetic() => text.bytes().take_while(u8::is_ascii_alphabetic).count(),
        Some(byte) => byte.leading_ones().max(1) as usize,
    }
}

fn splits_word(bytes: &[u8], at: usize) -> bool {
    at > 0 && bytes[at - 1].is_ascii_alphabetic() && bytes.get(at).is_some_and(u8::is_ascii_alphabetic)
}

struct Entry<Tag> {
    text: Cow<'static, str>,
    exact: bool,
    tag: Tag,
}

impl<Tag> Entry<Tag> {
    fn matches(&self, part: &[u8]) -> bool {
        self.text.as_bytes() == part || (!self.exact && self.text.as_bytes().eq_ignore_ascii_case(part))
    }
}

/// Entries grouped by their outermost character, the longest first. This takes microseconds to build, where an
/// automaton for each of the many small lists would be felt at start-up.
struct Buckets {
    candidates: Vec<Candidate>,
    starts: Box<[usize; 257]>,
}

struct Candidate {
    edge: u64,
    mask: u64,
    entry: usize,
}

impl Buckets {
    fn new<Tag>(entries: &[Entry<Tag>], edge_of: fn(&[u8]) -> u64) -> Self {
        let candidate = |(entry, Entry { text, .. }): (usize, &Entry<Tag>)| {
            let mask = u64::MAX >> (64 - 8 * text.len().min(8));
            Candidate { edge: edge_of(text.as_bytes()) & mask, mask, entry }
        };
        let mut candidates: Vec<Candidate> = entries.iter().enumerate().map(candidate).collect();
        candidates
            .sort_unstable_by_key(|it| (bucket(it.edge), Reverse(entries[it.entry].text.len()), it.entry));
        let mut starts = Box::new([0; 257]);
        candidates.iter().for_each(|candidate| starts[bucket(candidate.edge) + 1] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        Self { candidates, starts }
    }

    #[inline]
    fn candidates(&self, edge: u64) -> impl Iterator<Item = usize> {
        let bucket = &self.candidates[self.starts[bucket(edge)]..self.starts[bucket(edge) + 1]];
        bucket
            .iter()
            .filter(move |candidate| edge & candidate.mask == candidate.edge)
            .map(|candidate| candidate.entry)
    }

    #[inline]
    fn may_hold(&self, text: &[u8]) -> bool {
        self.candidates(leading(text)).next().is_some()
    }
}

/// Makes capitals equal to small letters, and a few other bytes equal by accident, which a full comparison undoes.
const ANY_CASE: u64 = 0x2020_2020_2020_2020;

/// The first eight bytes of `text`, the first one lowest.
#[inline]
fn leading(text: &[u8]) -> u64 {
    let short = || text.iter().rev().fold(0, |edge, &byte| edge << 8 | u64::from(byte));
    text.first_chunk().map_or_else(short, |bytes| u64::from_le_bytes(*bytes)) | ANY_CASE
}

/// The last eight bytes of `text`, the last one lowest.
#[inline]
fn trailing(text: &[u8]) -> u64 {
    let short = || text.iter().fold(0, |edge, &byte| edge << 8 | u64::from(byte));
    text.last_chunk().map_or_else(short, |bytes| u64::from_be_bytes(*bytes)) | ANY_CASE
}

/// Any character beyond ASCII has a second byte, which spreads the few lead bytes of Chinese.
#[inline]
fn bucket(edge: u64) -> usize {
    let [outer, next, ..] = edge.to_le_bytes();
    usize::from(if outer.is_ascii() { outer } else { 0x80 | (outer.wrapping_mul(32) ^ next) })
}
