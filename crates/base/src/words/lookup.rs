//! Finds the entries that a text starts or ends with. A table takes microseconds to build, where an automaton for
//! each of the many small lists would be felt at start-up.

use std::cmp::Reverse;

pub use crate::marks::eight as leading;

/// The bit that tells a small letter from its capital.
const CASE: u8 = 0x20;

/// Up to eight bytes from one end of a text, the outermost lowest.
pub type Edge = u64;
pub const EDGE: usize = size_of::<Edge>();

/// Entries grouped by their outermost bytes, the longest first.
pub struct Lookup {
    candidates: Vec<Candidate>,
    /// A power of two of them.
    buckets: Vec<Bucket>,
    /// For each outermost byte, the bits of an edge past the shortest entry that has it. The others are hashed.
    spare_bits: [u8; 256],
}

#[derive(Clone, Copy, Default)]
struct Bucket {
    /// A bit for each candidate's hash, which spares most texts a look at any of them.
    filter: u64,
    start: u32,
    end: u32,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    edge: Edge,
    /// The bits of a text's edge that must agree.
    mask: Edge,
    pub length: usize,
    pub entry: usize,
}

impl Candidate {
    fn new(entry: usize, text: &[u8], is_exact: bool, edge: Edge) -> Self {
        let mask =
            edge.to_le_bytes().map(|byte| if byte.is_ascii_lowercase() && !is_exact { !CASE } else { !0 });
        let mask = Edge::from_le_bytes(mask) & Edge::MAX >> spare_bits(text.len());
        Self { edge: edge & mask, mask, length: text.len(), entry }
    }
}

fn spare_bits(length: usize) -> u8 {
    8 * EDGE.saturating_sub(length) as u8
}

impl Lookup {
    /// Takes each entry's bytes, and whether its case matters.
    pub fn new<'e>(entries: impl Iterator<Item = (&'e [u8], bool)>, edge_of: fn(&[u8]) -> Edge) -> Self {
        let candidate = |(entry, (text, is_exact))| Candidate::new(entry, text, is_exact, edge_of(text));
        let unsorted = Vec::from_iter(entries.enumerate().map(candidate));
        let buckets = vec![Bucket::default(); (unsorted.len() / 2).next_power_of_two()];
        let mut lookup = Self { candidates: unsorted.clone(), buckets, spare_bits: [0; 256] };
        for Candidate { edge, length, .. } in &unsorted {
            for byte in [(*edge as u8).to_ascii_lowercase(), (*edge as u8).to_ascii_uppercase()] {
                let spare = &mut lookup.spare_bits[usize::from(byte)];
                *spare = spare_bits(*length).max(*spare);
            }
        }
        // A counting sort.
        let places = Vec::from_iter(unsorted.iter().map(|it| lookup.place(it.edge)));
        places.iter().for_each(|&(index, _)| lookup.buckets[index].start += 1);
        let mut total = 0;
        for bucket in &mut lookup.buckets {
            (bucket.start, bucket.end, total) = (total, total, total + bucket.start);
        }
        for (candidate, (index, bit)) in unsorted.into_iter().zip(places) {
            let bucket = &mut lookup.buckets[index];
            lookup.candidates[bucket.end as usize] = candidate;
            (bucket.end, bucket.filter) = (bucket.end + 1, bucket.filter | bit);
        }
        for Bucket { start, end, .. } in &lookup.buckets {
            lookup.candidates[*start as usize..*end as usize].sort_by_key(|it| Reverse(it.length));
        }
        lookup
    }

    /// The bucket of an edge, and its bit in the filter.
    #[inline(always)]
    fn place(&self, edge: Edge) -> (usize, u64) {
        let spare = self.spare_bits[usize::from(edge as u8)];
        let key = (edge | Edge::from_le_bytes([CASE; EDGE])) & Edge::MAX.wrapping_shr(spare.into());
        let hash = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((hash >> 46) as usize & (self.buckets.len() - 1), 1 << (hash >> 58))
    }

    /// The longest entry that agrees with `edge` and passes `test`.
    #[inline(always)]
    pub fn find(&self, edge: Edge, test: impl Fn(&Candidate) -> bool) -> Option<&Candidate> {
        let (index, bit) = self.place(edge);
        let Bucket { start, end, .. } = self.buckets.get(index).filter(|bucket| bucket.filter & bit != 0)?;
        self.candidates[*start as usize..*end as usize]
            .iter()
            .find(|it| edge & it.mask == it.edge && test(it))
    }
}

#[inline(always)]
pub fn trailing(text: &[u8]) -> Edge {
    match text.last_chunk() {
        Some(bytes) => Edge::from_be_bytes(*bytes),
        None => leading(text).swap_bytes().unbounded_shr(8 * (EDGE - text.len()) as u32),
    }
}
