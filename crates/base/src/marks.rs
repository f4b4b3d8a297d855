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
    /// From `at` on, where `bytes` go on for long enough.
    #[inline(always)]
    fn within<const N: usize>(bytes: &[u8; N], at: usize) -> Self {
        let lanes = |at: usize| u8x16::from_array(bytes[at..].first_chunk().copied().unwrap_or_default());
        Self([lanes(at), lanes(at + 1), lanes(at + 2)])
    }

    /// From the start of `bytes`, with zeros past their end.
    #[inline(always)]
    fn of(bytes: &[u8]) -> Self {
        if let Some(whole) = bytes.first_chunk::<{ LANES + 2 }>() {
            return Self::within(whole, 0);
        }
        Self::of_few(bytes)
    }

    #[inline]
    fn of_few(bytes: &[u8]) -> Self {
        // In registers, since a load from a padded copy would wait for the copy's stores.
        let first = u128::from(eight(bytes)) | u128::from(eight(bytes.get(8..).unwrap_or_default())) << 64;
        let second = first >> 8 | u128::from(bytes.get(LANES).copied().unwrap_or(0)) << 120;
        let lanes = |bits: u128| u8x16::from_array(bits.to_le_bytes());
        Self([lanes(first), lanes(second), lanes(second >> 8)])
    }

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

    /// Where the byte `distance` ahead is an ASCII letter.
    #[inline(always)]
    pub fn letter(self, distance: usize) -> Lanes {
        Self([self.0[distance] | u8x16::splat(0x20); 3]).byte_in(0, b'a'..=b'z')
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
#[macro_export]
macro_rules! any_of {
    ($ahead:expr, $($text:literal),+) => { $($ahead.is($text))|+ };
}
pub use any_of;

/// Up to eight bytes as a number, the first one lowest.
#[inline(always)]
pub fn eight(bytes: &[u8]) -> u64 {
    if let Some(whole) = bytes.first_chunk() {
        return u64::from_le_bytes(*whole);
    }
    // Loads that overlap, since a loop over so few bytes is mispredicted.
    let half = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
    let byte = |at: usize| u64::from(bytes[at]) << (8 * at);
    match bytes.first_chunk().zip(bytes.last_chunk()) {
        Some((first, last)) => half(first) | half(last) << (8 * (bytes.len() - 4)),
        None if bytes.is_empty() => 0,
        None => byte(0) | byte(bytes.len() / 2) | byte(bytes.len() - 1),
    }
}

/// The first place where the test holds. Past the end it sees zeros.
#[inline(always)]
pub fn first(bytes: &[u8], test: impl Fn(Ahead) -> Lanes) -> Option<usize> {
    let mut at = 0;
    while at < bytes.len() {
        let found = test(Ahead::of(&bytes[at..])).to_bitmask();
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize).filter(|&place| place < bytes.len());
        }
        at += LANES;
    }
    None
}

/// Each place where the test holds. It must not hold past the end, where it sees zeros.
#[inline(always)]
pub fn all(bytes: &[u8], test: impl Fn(Ahead) -> Lanes) -> impl Iterator<Item = usize> {
    let (mut bits, mut base, mut next) = (0_u64, 0, 0);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while bits == 0 {
                base = Some(next).filter(|&next| next < bytes.len())?;
                while next < bytes.len().min(base + WORD) {
                    bits |= u64::from(test(Ahead::of(&bytes[next..])).to_bitmask()) << (next - base);
                    next += LANES;
                }
            }
            let at = base + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(at)
        },
    )
}

/// At how many places each test holds. None may hold at a zero byte.
#[inline(always)]
pub fn count<const N: usize>(bytes: &[u8], tests: impl Fn(Ahead) -> [Lanes; N]) -> [usize; N] {
    const UNTIL_A_LANE_IS_FULL: usize = u8::MAX as usize * LANES;
    let (mut totals, mut at) = ([0; N], 0);
    while at < bytes.len() {
        let (mut tallies, end) = ([u8x16::splat(0); N], bytes.len().min(at + UNTIL_A_LANE_IS_FULL));
        while at < end {
            let found = tests(Ahead::of(&bytes[at..]));
            for test in 0..N {
                // All ones is minus one.
                tallies[test] -= found[test];
            }
            at += LANES;
        }
        for test in 0..N {
            totals[test] += sum(tallies[test]);
        }
    }
    totals
}

#[inline(always)]
fn sum(lanes: u8x16) -> usize {
    const EVEN: u128 = 0x00FF_00FF_00FF_00FF_00FF_00FF_00FF_00FF;
    let bytes = u128::from_le_bytes(lanes.to_array());
    let pairs = (bytes & EVEN) + (bytes >> 8 & EVEN);
    // The product adds four 16-bit fields up in its highest one.
    ((pairs as u64 + (pairs >> 64) as u64).wrapping_mul(0x0001_0001_0001_0001) >> 48) as usize
}

impl Marks {
    #[inline(always)]
    pub fn new(text: &str, test: impl Fn(Ahead) -> Lanes) -> Self {
        let (mut words, mut padded) = (vec![0; text.len().div_ceil(WORD)], [0; WORD + 2]);
        for (index, word) in words.iter_mut().enumerate() {
            let rest = &text.as_bytes()[index * WORD..];
            let bytes: &[u8; WORD + 2] = rest.first_chunk().unwrap_or_else(|| {
                padded.fill(0);
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            });
            for at in [0, LANES, 2 * LANES, 3 * LANES] {
                *word |= u64::from(test(Ahead::within(bytes, at)).to_bitmask()) << at;
            }
        }
        Self(words)
    }

    pub fn none(length: usize) -> Self {
        Self(vec![0; length.div_ceil(WORD)])
    }

    #[inline]
    pub fn add(&mut self, at: usize) {
        self.0[at / WORD] |= 1 << (at % WORD);
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn first_in(&self, range: Range<usize>) -> Option<usize> {
        self.all_in(range).next()
    }

    #[inline(always)]
    pub fn all_in(&self, Range { start, end }: Range<usize>) -> Places<'_> {
        let bits = self.0.get(start / WORD).map_or(0, |word| word & u64::MAX << (start % WORD));
        Places { words: &self.0, bits, base: start - start % WORD, end }
    }
}

pub struct Places<'m> {
    words: &'m [u64],
    /// What is left of the word for the places from `base` on.
    bits: u64,
    base: usize,
    end: usize,
}

impl Iterator for Places<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            self.base += WORD;
            if self.base >= self.end {
                return None;
            }
            self.bits = *self.words.get(self.base / WORD)?;
        }
        let at = self.base + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        if at < self.end { Some(at) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn marks_agree_with_a_search(text in "[a字。]{0,150}", start in 0..300_usize, end in 0..300_usize) {
            let all = text.match_indices('。').map(|(at, _)| at);
            let expected: Vec<usize> = all.filter(|at| (start..end).contains(at)).collect();
            let marks = Marks::new(&text, |ahead| ahead.is("。"));
            prop_assert_eq!(Vec::from_iter(marks.all_in(start..end)), expected);
        }
    }

    #[test]
    fn a_count_outgrows_its_lanes() {
        assert_eq!(count(&[b'a'; 10_001], |ahead| [ahead.is("a"), ahead.is("aa")]), [10_001, 10_000]);
    }
}
