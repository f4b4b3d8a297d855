//! `paragraph-endings`: no paragraph ends by sitting on the fence.

mod plain_words;

use base::words;
use document::BlockKind;
use document::chars::is_letter_or_digit;

use super::fault::quote;
use super::phrases::Phrases;
use super::{Check, CheckOutput, CheckSpec, Fault, Key, Report, SettingError, Settings};

pub const SPEC: CheckSpec = CheckSpec {
    name: "paragraph-endings",
    keys: &[Key::value("phrases")],
    build,
    wordings: plain_words::WORDINGS,
};

struct ParagraphEndings(Phrases);

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    let own = settings.strings("phrases")?.unwrap_or_default();
    let built_in = words::group(words::list("reports/endings.txt"), "fence-sitting");
    let phrases = Phrases::new(built_in.chain(own.iter().map(String::as_str)));
    Ok(Box::new(ParagraphEndings(phrases)))
}

impl Check for ParagraphEndings {
    fn run(&self, report: &Report) -> CheckOutput {
        let document = report.document;
        let mut endings: Vec<_> = self
            .0
            .find(document)
            .into_iter()
            .filter_map(|hit| {
                let sentence = report.sentence_at(hit.text.start)?;
                let block = &document.blocks()[sentence.block];
                let rest = document.text(&(sentence.text.end.min(block.text.end)..block.text.end));
                let is_last = block.kind == BlockKind::Paragraph && !says_more(rest);
                is_last.then_some((sentence.block, hit.text))
            })
            .collect();
        endings.dedup_by_key(|(block, _)| *block);
        let fault = |(_, text)| {
            let message = format!("the paragraph ends on the fence, with {}", quote(document.text(&text)));
            Fault::at(
                document,
                vec![text],
                message,
                "End with a judgement: say which side the evidence favours, or what would decide it.",
            )
        };
        endings.into_iter().map(fault).collect()
    }
}

/// An emoji, an image or the `^id` of a block says nothing.
fn says_more(rest: &str) -> bool {
    rest.split(' ').any(|word| !word.starts_with('^') && word.contains(is_letter_or_digit))
}
