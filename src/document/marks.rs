//! The places of a few chosen characters in a whole text, as one bit for each byte.
//!
//! Most blocks are table cells of a few bytes, where starting a search costs more than the search. One pass of
//! vector instructions serves them all.

use std::ops::{Range, RangeInclusive};

use wide::u8x16;

const WORD: usize = u64::BITS as usize;
const LANES: usize = 16;

#[derive(Default)]
pub struct Marks(Vec<u64>);

/// For each of sixteen places, all ones where a test holds.
pub type Lanes = u8x16;

/// The three bytes from each of sixteen places on, which is enough for any character of Chinese punctuation.
#[derive(Clone, Copy)]
pub struct Ahead([u8x16; 3]);

impl Ahead {
    /// Where the byte `distance` ahead is in `range`.
    #[inline(always)]
    pub fn byte_in(self, distance: usize, range: RangeInclusive<u8>) -> Lanes {
        let offset = self.0[distance] - u8x16::splat(*range.start());
        offset.min(u8x16::splat(range.end() - range.start())).simd_eq(offset)
    }

    #[inline(always)]
    pub fn byte(self, distance: usize, byte: u8) -> Lanes {
        self.0[distance].simd_eq(u8x16::splat(byte))
    }

    /// Where `text`, of up to three bytes, starts.
    #[inline(always)]
    pub fn is(self, text: &str) -> Lanes {
        match *text.as_bytes() {
            [first, second, third] => self.byte(0, first) & self.byte(1, second) & self.byte(2, third),
            [first, second] => self.byte(0, first) & self.byte(1, second),
            [first] => self.byte(0, first),
            _ => u8x16::splat(0),
        }
    }
}

/// Where any of the texts starts. A loop over them would not be folded into constants.
macro_rules! any_of {
    ($ahead:expr, $($text:literal),+) => { $($ahead.is($text))|+ };
}
pub(super) use any_of;

impl Marks {
    #[inline(always)]
    pub fn new(text: &str, test: impl Fn(Ahead) -> Lanes) -> Self {
        let mut words = Vec::with_capacity(text.len().div_ceil(WORD));
        let mut padded = [0; WORD + 2];
        for start in (0..text.len()).step_by(WORD) {
            let rest = &text.as_bytes()[start..];
            let bytes: &[u8; WORD + 2] = rest.first_chunk().unwrap_or_else(|| {
                padded.fill(0);
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            });
            let lanes = |at: usize| u8x16::from_array(bytes[at..].first_chunk().copied().unwrap_or_default());
            let mut word = 0;
            for at in [0, LANES, 2 * LANES, 3 * LANES] {
                word |= u64::from(test(Ahead([lanes(at), lanes(at + 1), lanes(at + 2)])).to_bitmask()) << at;
            }
            words.push(word);
        }
        Self(words)
    }

    pub fn at(length: usize, places: impl Iterator<Item = usize>) -> Self {
        let mut words = vec![0; length.div_ceil(WORD)];
        places.for_each(|at| words[at / WORD] |= 1 << (at % WORD));
        Self(words)
    }

    pub fn first_in(&self, range: Range<usize>) -> Option<usize> {
        let mut at = range.start;
        while at < range.end {
            let rest = self.0[at / WORD] >> (at % WORD);
            if rest != 0 {
                return Some(at + rest.trailing_zeros() as usize).filter(|&found| found < range.end);
            }
            at = (at / WORD + 1) * WORD;
        }
        None
    }

    pub fn all_in(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(self.first_in(range.clone()), move |&at| self.first_in(at + 1..range.end))
    }
}
