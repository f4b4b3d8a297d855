//! `length`: the report, or the sections that the rule covers, are neither too short nor too long.

mod exceptions;
pub(super) mod plain_words;

use super::fault::Size;
use super::tokens::Length;
use super::{Check, CheckOutput, CheckSpec, Fault, Holds, Key, Report, SettingError, Settings};

pub const SPEC: CheckSpec = CheckSpec {
    name: "length",
    keys: &[Key::value("min").holding(Holds::LeastLength), Key::value("max").holding(Holds::GreatestLength)],
    build,
    wordings: plain_words::WORDINGS,
};

struct Bounds {
    min: usize,
    max: usize,
}

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    let (min, max) = (settings.count("min", 0)?, settings.count("max", 1)?);
    if min.is_none() && max.is_none() {
        return Err(SettingError::Incomplete("it gives no length: give `min` or `max`"));
    }
    let bounds = Bounds { min: min.unwrap_or(0), max: max.unwrap_or(usize::MAX) };
    if bounds.min > bounds.max {
        Err(SettingError::invalid("min", "it is greater than `max`"))
    } else {
        Ok(Box::new(bounds))
    }
}

impl Check for Bounds {
    fn run(&self, report: &Report) -> CheckOutput {
        let document = report.document;
        // A section's own title is no part of its length.
        let title = report.scope.as_ref().and_then(|_| report.first_heading());
        let counted = report.sentences().filter(|sentence| title.as_ref() != Some(&sentence.text));
        let length =
            counted.fold(Length::default(), |length, sentence| length + Length::of(document, &sentence.text));
        let (problem, size, help) = match length.total() {
            total if total < self.min => (
                format!("needs at least {}", self.min),
                Size::TooShort(total),
                "Add findings and their evidence, and no filler.",
            ),
            total if total > self.max => (
                format!("may have at most {}", self.max),
                Size::TooLong(total),
                "Cut what the reader's decision does not need.",
            ),
            _ => return CheckOutput::default(),
        };
        let subject = if report.scope.is_some() { "this part of the report" } else { "the report" };
        let message = format!("{subject} has {} {}, and {problem}", length.total(), length.unit());
        let fault = Fault::at(document, vec![report.first_heading().unwrap_or(0..0)], message, help);
        CheckOutput::from_iter([fault.about(problem).of_size(size)])
    }
}
