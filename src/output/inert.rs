//! Keeps users' text from becoming a command to the runner that reads a CI job's log.
//!
//! GitHub's runner acts on `::` after any white space at the start of a line, and on `##[` anywhere. Wrapping can
//! move any word to the start of a line, so this is done to the finished stream.

use std::io::{self, Write};

use memchr::memmem;

/// How far back to look for the start of a line. A longer run of white space counts as one.
const LOOK_BACK: usize = 256;
/// What is written is copied first, so a long text goes in pieces.
const LONGEST_WRITE: usize = 64 << 10;

/// Spells out the last character of each command marker, in a way that leaves a JSON string the same.
pub struct Inert<W> {
    stream: W,
    /// The end of what was written, since a marker can straddle two writes.
    recent: Vec<u8>,
    /// For a format that writes commands of its own, and never starts a line with users' text.
    pub allows_annotations: bool,
}

impl<W> Inert<W> {
    pub fn new(stream: W) -> Self {
        Self { stream, recent: Vec::new(), allows_annotations: false }
    }
}

impl<W: Write> Write for Inert<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(LONGEST_WRITE)];
        let mut done = self.recent.len();
        self.recent.extend_from_slice(bytes);
        let text = &self.recent;
        let mut places: Vec<usize> = memmem::find_iter(text, "##[").map(|at| at + 2).collect();
        if !self.allows_annotations {
            places.extend(
                memmem::find_iter(text, "::").filter(|at| starts_line(&text[..*at])).map(|at| at + 1),
            );
        }
        places.retain(|at| *at >= done);
        places.sort_unstable();
        for at in places {
            self.stream.write_all(&text[done..at])?;
            write!(self.stream, "\\u{:04x}", text[at])?;
            done = at + 1;
        }
        self.stream.write_all(&text[done..])?;
        self.recent.drain(..self.recent.len().saturating_sub(LOOK_BACK + 1));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

fn starts_line(before: &[u8]) -> bool {
    let near = &before[before.len().saturating_sub(LOOK_BACK)..];
    let line = memchr::memrchr2(b'\n', b'\r', near).map_or(near, |at| &near[at + 1..]);
    line.utf8_chunks().all(|chunk| chunk.valid().trim().is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn written(text: &str, piece: usize) -> String {
        let mut inert = Inert::new(Vec::new());
        text.as_bytes().chunks(piece).for_each(|bytes| inert.write_all(bytes).unwrap());
        String::from_utf8(inert.stream).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_command_survives_however_the_writes_are_cut(text in "[:#\\[ \u{3000}\na]{0,400}", piece in 1..9_usize) {
            let safe = written(&text, piece);
            prop_assert!(!safe.contains("##[") && !safe.lines().any(|line| line.trim_start().starts_with("::")));
            prop_assert_eq!(&safe, &written(&text, 1000));
            prop_assert_eq!(safe.replace("\\u005b", "[").replace("\\u003a", ":"), text);
        }
    }
}
