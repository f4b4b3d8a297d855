//! The words that a check's wordings see: the shared tables, and a file of the check's own. So a word that is added
//! for one check changes no other.

use std::sync::{LazyLock, OnceLock};

use base::words;
use foldhash::{HashMap, HashMapExt};

use super::class::Class;
use super::lexicon::*;

pub static COMMON: Vocabulary = Vocabulary::new("", &[]);
pub static LIMITS: Vocabulary = Vocabulary::new("[sees]\nlimits", &[]);

/// Every entry, and with no class every start of one, so that a search stops as soon as it cannot match.
type Entries = HashMap<&'static str, Class>;

static SHARED: LazyLock<Entries> = LazyLock::new(|| {
    let mut entries = HashMap::with_capacity(3500);
    for (table, groups) in TABLES {
        for (name, class) in *groups {
            add(&mut entries, words::group(table, &name.to_ascii_lowercase().replace('_', "-")), *class);
        }
    }
    entries
});

fn add(entries: &mut Entries, words: impl Iterator<Item = &'static str>, class: Class) {
    for word in words {
        let known = entries.entry(word).or_insert(Class::NONE);
        *known = *known | class;
        for end in unit_ends(word).filter(|&end| end < word.len()) {
            entries.entry(&word[..end]).or_insert(Class::NONE);
        }
    }
}

/// Nothing but the cues is parsed until a rule holds one of them.
pub struct Vocabulary {
    file: &'static str,
    /// The groups that code has constants for.
    constants: &'static [&'static str],
    cues: OnceLock<Vec<&'static str>>,
    own: OnceLock<OwnWords>,
}

struct OwnWords {
    sees: Class,
    /// In the order of their bits.
    groups: Vec<&'static str>,
    entries: Entries,
}

impl Vocabulary {
    pub const fn new(file: &'static str, constants: &'static [&'static str]) -> Self {
        Self { file, constants, cues: OnceLock::new(), own: OnceLock::new() }
    }

    fn group(&self, name: &str) -> impl Iterator<Item = &'static str> {
        words::group(self.file, name)
    }

    /// Whether a text in the form of the tables could hold one of its wordings.
    pub(super) fn is_cued_by(&self, text: &str) -> bool {
        self.cues.get_or_init(|| self.group("cues").collect()).iter().any(|cue| text.contains(cue))
    }

    pub(super) fn sees(&self, class: Class) -> bool {
        self.own().sees.meets(class)
    }

    /// The class of a group of its own, or else of a shared one.
    pub(super) fn class_named(&self, name: &str) -> Option<Class> {
        let own = self.own();
        own.groups
            .iter()
            .position(|group| is_same_name(group, name))
            .map(Class::own)
            .or(shared_class(name, own.sees))
    }

    fn own(&self) -> &OwnWords {
        self.own.get_or_init(|| {
            let mut own =
                OwnWords { sees: ALWAYS_SEEN, groups: self.constants.to_vec(), entries: HashMap::new() };
            let headers = self.file.lines().filter_map(|line| line.strip_prefix('[')?.strip_suffix(']'));
            for name in headers.filter(|name| !["cues", "wordings"].contains(name)) {
                if name == "sees" {
                    let named =
                        SEEN_BY_NAME.iter().filter(|(table, _)| self.group(name).any(|it| it == *table));
                    own.sees = named.fold(own.sees, |sees, (_, class)| sees | *class);
                    continue;
                }
                // A group with the name of a shared one adds to it.
                let class = shared_class(name, own.sees).unwrap_or_else(|| {
                    let known = own.groups.iter().position(|group| is_same_name(group, name));
                    Class::own(known.unwrap_or_else(|| {
                        own.groups.push(name);
                        own.groups.len() - 1
                    }))
                });
                add(&mut own.entries, self.group(name), class);
            }
            own
        })
    }

    /// The length and classes of the longest entry that lower-case `text` starts with, or of one unknown word.
    pub(super) fn word_at(&self, text: &str) -> (usize, Class) {
        let (own, shared) = (self.own(), &*SHARED);
        let look_up = |word: &str| match (shared.get(word).map(|it| it.and(own.sees)), own.entries.get(word))
        {
            (shared, Some(own)) => Some(shared.unwrap_or(Class::NONE) | *own),
            (shared, None) => shared,
        };
        let mut longest = None;
        for end in unit_ends(text) {
            let word = &text[..end];
            let entry = look_up(word);
            let singular = || look_up(word.strip_suffix('s').filter(|stem| stem.len() > 2)?);
            match entry.filter(|class| !class.is_none()).or_else(singular).filter(|class| !class.is_none()) {
                Some(class) => longest = Some((end, class)),
                None if word.bytes().all(|byte| byte.is_ascii_digit()) => longest = Some((end, COUNT)),
                None => drop(longest.get_or_insert((end, UNKNOWN))),
            }
            if entry.is_none() {
                break;
            }
        }
        longest.unwrap_or((text.len(), UNKNOWN))
    }

    /// The classes of `text` if it is one entry, else none.
    pub fn class_of(&self, text: &str) -> Class {
        let lower = plain_form(text);
        let (len, class) = self.word_at(&lower);
        if len == lower.len() { class } else { Class::NONE }
    }
}

pub fn class_of(text: &str) -> Class {
    COMMON.class_of(text)
}

fn shared_class(name: &str, sees: Class) -> Option<Class> {
    let words = TABLES.iter().flat_map(|(_, groups)| *groups).filter(|(_, class)| class.meets(sees));
    let mut all = words.chain(MARKS).chain(&[("BAN", BAN)]);
    all.find(|(constant, _)| is_same_name(constant, name)).map(|(_, class)| *class)
}

/// `FRONT_MATTER` in code is `[front-matter]` in a file.
fn is_same_name(known: &str, group: &str) -> bool {
    let in_file = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    known.len() == group.len() && known.bytes().map(in_file).eq(group.bytes())
}

/// Where each English word, or other character, ends.
fn unit_ends(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let in_word = move |at: usize| {
        is_letter(at)
            || (at > 0
                && matches!(bytes.get(at), Some(b'\'' | b'-' | b'.' | b'_'))
                && is_letter(at - 1)
                && is_letter(at + 1))
    };
    text.char_indices()
        .map(|(at, c)| (at, at + c.len_utf8()))
        .filter(move |&(at, end)| bytes[at] != b' ' && !(in_word(at) && in_word(end)))
        .map(|(_, end)| end)
}
