//! Markers that point into the reference list: `[3]`, `【1,7】`, `[2-5]`, `[cite: 3]`, `³`.

use base::marks::{Marks, any_of};
use base::words::word_groups;

use super::{Backing, Flaw, Scanner};
use crate::chars::{is_han, leading_digits};
use crate::marker_text::superscript_number;
use crate::{Extent, quantities};

word_groups!("reports/sources.txt": MARKER_LEADS = "marker-leads");

const LONGEST_RANGE: u32 = 100;

pub fn superscript_places(prose: &str) -> Marks {
    Marks::new(prose, |ahead| any_of!(ahead, "¹", "²", "³") | (ahead.byte(0, 0xE2) & ahead.byte(1, 0x81)))
}

/// The numbers that `text` lists, as in `2, 5-7`, and what follows them.
fn numbers(text: &str) -> Option<(Vec<u32>, &str)> {
    let number = |text: &str| {
        let digits = leading_digits(text);
        digits
            .parse::<u32>()
            .ok()
            .filter(|&number| number > 0 && digits.len() <= 5)
            .map(|number| (number, digits.len()))
    };
    let (mut numbers, mut rest) = (Vec::new(), text);
    loop {
        let (first, length) = number(rest)?;
        rest = &rest[length..];
        let upper = rest.trim_start().strip_prefix(['-', '–', '—', '~']).map(str::trim_start);
        match upper.and_then(|upper| number(upper).map(|(last, length)| (last, &upper[length..]))) {
            Some((last, after)) if last > first && last - first <= LONGEST_RANGE => {
                numbers.extend(first..=last);
                rest = after;
            }
            _ => numbers.push(first),
        }
        let next = rest.trim_start_matches([',', '，', '、', ';', '；', ' ']);
        if next.len() == rest.len() || leading_digits(next).is_empty() {
            return Some((numbers, next));
        }
        rest = next;
    }
}

impl Scanner<'_> {
    /// Reads the `inside` of square brackets as a marker, if it is one.
    pub(super) fn marker(&mut self, whole: &Extent, inside: &str) -> bool {
        if inside.starts_with("cite_")
            || inside.starts_with("oaicite")
            || inside.starts_with("turn") && inside.contains("search")
        {
            self.cite_aside(whole.clone(), Backing::Flawed(Flaw::ToolToken));
            return true;
        }
        let label = inside.trim_matches('^');
        let lead = MARKER_LEADS.starts(label);
        let listed = numbers(label[lead.unwrap_or(0)..].trim_start_matches([':', '：', ' ', '.']));
        let Some((numbers, rest)) = listed.filter(|(_, rest)| rest.is_empty() || !inside.starts_with('^'))
        else {
            // The parser resolves the footnotes that have a definition.
            let is_footnote = inside.starts_with('^') && !label.is_empty() && !label.contains(' ');
            if is_footnote {
                self.cite_aside(whole.clone(), Backing::Flawed(Flaw::NoEntry));
            }
            return is_footnote;
        };
        let is_token = inside.contains('†') || (lead.is_some() && label.starts_with(['c', 'w']));
        let resolves = numbers.iter().any(|&number| self.references.numbered(number, whole.start).is_some());
        let is_locator = rest.starts_with("p.") || rest.starts_with("pp.") || rest.starts_with(':');
        let is_remark = rest.len() <= 12 && rest.chars().all(is_han) && !quantities::starts_with_unit(rest);
        let is_marker = match rest {
            "" => resolves || numbers.iter().all(|&number| number < 1000),
            _ => is_token || (resolves && (is_locator || is_remark)),
        };
        if is_marker {
            self.numbered(whole.clone(), &numbers, if is_token { Flaw::ToolToken } else { Flaw::NoEntry });
        }
        is_marker
    }

    pub(super) fn numbered(&mut self, text: Extent, numbers: &[u32], otherwise: Flaw) {
        for &number in numbers {
            let backing = self.references.numbered(number, text.start).cloned();
            self.cite(text.clone(), backing.unwrap_or(Backing::Flawed(otherwise)));
        }
        self.found.asides.push(text);
    }

    pub(super) fn superscript(&mut self, text: Extent) {
        match numbers(self.layout.text(&text).trim()) {
            Some((numbers, "")) if !self.is_exponent(text.start) => {
                self.numbered(text, &numbers, Flaw::NoEntry)
            }
            Some((_, "")) => self.found.asides.push(text),
            _ => {}
        }
    }

    pub(super) fn superscript_digits(&mut self, block: &Extent) {
        let text = self.layout.text(block);
        let mut reached = 0;
        while let Some(at) =
            self.superscript_places.first_in(block.start + reached..block.end).map(|at| at - block.start)
        {
            let (number, length) = superscript_number(&text[at..]).unwrap_or_default();
            let marker = block.start + at..block.start + at + length;
            if length > 0
                && !self.is_exponent(marker.start)
                && self.references.numbered(number, marker.start).is_some()
            {
                self.numbered(marker, &[number], Flaw::NoEntry);
            }
            reached = at + length.max(1);
        }
    }

    /// `10⁶`, `m²` and `R²` cite nothing.
    fn is_exponent(&self, at: usize) -> bool {
        let before = &self.layout.prose.text()[..at];
        let base =
            crate::chars::last_word(before).trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        before.ends_with("10")
            || before.ends_with('⁻')
            || ((1..=2).contains(&base.len()) && !base.ends_with('.') && base != "B" && base != "M")
    }
}
