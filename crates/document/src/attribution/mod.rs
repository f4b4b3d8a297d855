//! Sources named in a sentence's own words: `据IDC数据`, `according to Gartner`, `a Pew survey found`.

mod chinese;
mod english;

use std::ops::Range;
use std::sync::LazyLock;

use base::words::{self, Words};

use crate::chars::{head, tail};
use crate::{denials, names};

static CUES: LazyLock<Words> = LazyLock::new(|| {
    let list = base::words::list("reports/sources.txt");
    let groups =
        ["according-en", "evidence-en", "reports-en", "reports-zh", "says-zh", "shows-en", "taken-from-zh"];
    Words::new(groups.into_iter().flat_map(|group| words::group(list, group)).chain(["据", "》", "et al"]))
});

const REACH: usize = 90;

pub struct Attribution {
    /// The name, or the words that name nobody, within the sentence.
    pub text: Range<usize>,
    pub is_named: bool,
}

pub fn find(sentence: &str) -> impl Iterator<Item = Attribution> {
    let found = CUES.find_all(sentence).filter_map(|cue| {
        let reading = AttributionReader { sentence, word: &sentence[cue.clone()], cue };
        let found = if reading.word.is_ascii() { reading.english() } else { reading.chinese() };
        found.filter(|found| !found.is_named || !reading.is_denied(found))
    });
    found.flat_map(|found| each_publisher(sentence, found)).flatten()
}

/// `Gartner and IDC` are two sources, and the `Institute of Health and Welfare Research` is one.
fn each_publisher(sentence: &str, found: Attribution) -> [Option<Attribution>; 2] {
    let (start, name) = (found.text.start, &sentence[found.text.clone()]);
    let mut joints = [" and ", "和", "与", "及", "、"].into_iter().filter_map(|joint| name.split_once(joint));
    match joints
        .find(|(left, right)| found.is_named && names::is_publisher(left) && names::is_authority(right))
    {
        Some((left, right))
            if !right.starts_with(|c: char| c.is_ascii_lowercase()) || right.starts_with("the ") =>
        {
            [start..start + left.len(), found.text.end - right.len()..found.text.end]
                .map(|text| Some(Attribution { text, is_named: true }))
        }
        _ => [Some(found), None],
    }
}

struct AttributionReader<'a> {
    sentence: &'a str,
    cue: Range<usize>,
    word: &'a str,
}

impl<'a> AttributionReader<'a> {
    fn clause_before(&self) -> &'a str {
        let before = tail(&self.sentence[..self.cue.start], REACH);
        let before = before.trim_end();
        // The year in `Lee (2022) found` is no end of a clause.
        let dated = before
            .strip_suffix([')', '）'])
            .map(|inner| inner.trim_end_matches(|c: char| c.is_ascii_digit() || c == '年'));
        let before = dated.and_then(|inner| inner.strip_suffix(['(', '（'])).map_or(before, str::trim_end);
        let is_open = |at: usize| !before[at..].contains([')', '）']);
        let start = before
            .char_indices()
            .rfind(|&(at, c)| "，。；：,;:—".contains(c) || ("(（".contains(c) && is_open(at)));
        before[start.map_or(0, |(at, c)| at + c.len_utf8())..].trim_start()
    }

    fn clause_after(&self) -> &'a str {
        let after = head(&self.sentence[self.cue.end..], REACH);
        let is_end = |&(at, c): &(usize, char)| {
            "，。；：,;:[".contains(c) || (")）".contains(c) && !after[..at].contains(['(', '（']))
        };
        after[..after.char_indices().find(is_end).map_or(after.len(), |(at, _)| at)].trim()
    }

    /// `不是年报披露的`, `not reported by IDC`. A denial that only precedes `据` is part of the claim.
    fn is_denied(&self, found: &Attribution) -> bool {
        let clause = self.clause_before();
        match found.text.start < self.cue.start && self.word != "》" {
            true => denials::is_denial(clause),
            false => denials::ends_with_denial(clause),
        }
    }

    /// `part` is a slice of the sentence.
    fn offset_of(&self, part: &str) -> usize {
        part.as_ptr() as usize - self.sentence.as_ptr() as usize
    }

    fn verdict(&self, name: &str, is_named: bool) -> Option<Attribution> {
        let start = self.offset_of(name);
        let end = start + name.len();
        let text = if is_named { start..end } else { start.min(self.cue.start)..end.max(self.cue.end) };
        Some(Attribution { text, is_named })
    }
}
