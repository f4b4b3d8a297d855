//! The words and the characters beyond ASCII of a text, by their first bytes. One pass builds it, and then a list
//! of phrases costs a look for each phrase, where a search would cost a pass for each list.

use base::marks::Marks;

const HEAD: usize = 3;

/// How a phrase starts. Phrases with the same head are looked for together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Head {
    Indexed([u8; HEAD]),
    /// The first byte of a very short phrase, or of one that starts with a digit or punctuation.
    Byte(u8),
}

impl Head {
    pub fn of(phrase: &str) -> Self {
        match phrase.as_bytes().first_chunk::<HEAD>() {
            Some(&head) if head[0].is_ascii_alphabetic() || !head[0].is_ascii() => Self::Indexed(head),
            _ => Self::Byte(phrase.bytes().next().unwrap_or_default()),
        }
    }
}

/// A hash table with chains. Entries are numbered from 1, so that 0 ends a chain.
pub struct Index {
    /// For each slot, its last entry.
    slots: Box<[u32; SLOTS]>,
    entries: Vec<Entry>,
}

const SLOTS: usize = 1 << 12;

#[derive(Clone, Copy, Default)]
struct Entry {
    place: u32,
    earlier: u32,
}

#[inline]
fn slot([first, second, third]: [u8; HEAD]) -> usize {
    (u32::from_le_bytes([first, second, third, 0]).wrapping_mul(0x9E37_79B1) >> (32 - SLOTS.ilog2())) as usize
}

impl Index {
    pub fn new(lowercase: &str) -> Self {
        let before_starts = Marks::new(lowercase, |ahead| {
            (ahead.byte_in(1, b'a'..=b'z') & !ahead.byte_in(0, b'a'..=b'z')) | ahead.byte_in(1, 0xC0..=0xFF)
        });
        let (mut slots, mut entries) = (Box::new([0; SLOTS]), Vec::with_capacity(before_starts.count() + 2));
        entries.push(Entry::default());
        let (bytes, mut places) = (lowercase.as_bytes(), before_starts.all_in(0..lowercase.len()));
        let mut place = 0;
        while let Some(&[first, second, third]) = bytes.get(place..place + HEAD) {
            let earlier = std::mem::replace(&mut slots[slot([first, second, third])], entries.len() as u32);
            entries.push(Entry { place: place as u32, earlier });
            let Some(before) = places.next() else { break };
            place = before + 1;
        }
        Self { slots, entries }
    }

    /// Visits, in no order, each place of `head` that is not inside an English word, and maybe others.
    #[inline]
    pub fn visit(&self, lowercase: &str, head: Head, mut visit: impl FnMut(usize)) {
        match head {
            Head::Byte(byte) => memchr::memchr_iter(byte, lowercase.as_bytes()).for_each(visit),
            Head::Indexed(head) => {
                let mut number = self.slots[slot(head)];
                while number != 0 {
                    let Entry { place, earlier } = self.entries[number as usize];
                    if lowercase.as_bytes()[place as usize..].first_chunk() == Some(&head) {
                        visit(place as usize);
                    }
                    number = earlier;
                }
            }
        }
    }
}
