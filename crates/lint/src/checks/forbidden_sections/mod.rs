//! `forbidden-sections`: no section has a forbidden title, and none sums up at the end.

mod plain_words;

use base::words::{Words, word_groups};
use document::chars::{fold_text, head, is_han};
use document::{
    BOLD_LINE, Block, BlockKind, Document, Extent, Section, Title, leading_label, simplified,
    without_numbering,
};

use super::fault::{Size, quote};
use super::tokens::Length;
use super::{Check, CheckOutput, CheckSpec, Fault, Key, Report, SettingError, Settings};

pub const SPEC: CheckSpec = CheckSpec {
    name: "forbidden-sections",
    keys: &[Key::value("sections"), Key::value("closing")],
    build,
    wordings: plain_words::WORDINGS,
};

word_groups!("reports/structure.txt": OTHER_WORDS = "other-words", SUMMING_UP = "summing-up");

const LONGEST_LABEL: usize = 60;
const HELP: &str = "Remove it, and move any conclusion into the section that holds its evidence.";

struct ForbiddenSections {
    titles: Words,
    closing: bool,
}

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    let written = settings.strings("sections")?.unwrap_or_default();
    let closing = settings.get("closing")?.unwrap_or(false);
    if written.is_empty() && !closing {
        return Err(SettingError::Incomplete("it forbids nothing: give `sections` or `closing = true`"));
    }
    let spellings = written.iter().flat_map(|titles| titles.split('|')).flat_map(|title| {
        let plain = Title::new(title).as_str().to_owned();
        let plural = plain.is_ascii().then(|| format!("{plain}s"));
        let spaced =
            plain.chars().all(is_han).then(|| Vec::from_iter(plain.chars().map(String::from)).join(" "));
        [simplified(&fold_text(title)).trim().to_lowercase(), plain].into_iter().chain(plural).chain(spaced)
    });
    Ok(Box::new(ForbiddenSections { titles: Words::new(spellings), closing }))
}

impl Check for ForbiddenSections {
    fn skips_title(&self) -> bool {
        true
    }

    fn bans(&self) -> bool {
        true
    }

    fn run(&self, report: &Report) -> CheckOutput {
        let document = report.document;
        let blocks = self.blocks_with_titles(document).into_iter().filter(|&index| report.covers(index));
        let forbidden: Vec<(usize, Extent)> = blocks
            .filter(|&index| !self.is_required(report, index))
            .filter_map(|index| Some((index, self.title_in(document, &document.blocks()[index])?)))
            .collect();
        let closing = self.closing.then(|| summing_up(report)).flatten();
        let closing = closing.filter(|(block, _)| forbidden.iter().all(|(other, _)| other != block));
        let fault = |(block, place): (usize, Extent), problem: &str| {
            Fault::at(
                document,
                vec![place.clone()],
                format!("{} {problem}", quote(document.text(&place))),
                HELP,
            )
            .of_size(Size::TooLong(length_from(document, block)))
        };
        let forbidden = forbidden.into_iter().map(|found| fault(found, "is a forbidden section"));
        forbidden.chain(closing.map(|found| fault(found, "is a summing-up section at the end"))).collect()
    }
}

impl ForbiddenSections {
    /// The blocks that hold a forbidden title anywhere, in order.
    fn blocks_with_titles(&self, document: &Document) -> Vec<usize> {
        let (blocks, mut holders) = (document.blocks(), Vec::new());
        for title in self.titles.entries() {
            document.visit_places(title, |at| holders.push(blocks.partition_point(|it| it.text.end <= at)));
        }
        holders.sort_unstable();
        holders.dedup();
        holders.retain(|&index| index < blocks.len());
        holders
    }

    /// A ban on "Summary" does not reach the "Executive summary" that another rule asks for.
    fn is_required(&self, report: &Report, block: usize) -> bool {
        let sections = &report.document.sections;
        let section = sections.binary_search_by_key(&block, |section| section.blocks.start);
        let is_longer =
            |title: &Title| self.titles.occurs_in(title.as_str()) && !self.titles.has(title.as_str());
        section.is_ok_and(|at| report.required_titles().any(|it| *it == sections[at].title && is_longer(it)))
    }

    /// Chinese has no spaces to show that `汇总结果` holds no `总结`.
    fn titles_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Extent> + 'a {
        self.titles.find_all(text).filter(|found| !OTHER_WORDS.encloses(text, found))
    }

    /// A forbidden title in a heading, or at either end of a paragraph's leading label.
    fn title_in(&self, document: &Document, block: &Block) -> Option<Extent> {
        let text = document.simplified(&block.text);
        let found = match block.kind {
            BlockKind::Heading(_) => self.titles_in(text).next()?,
            BlockKind::Paragraph => {
                let label = leading(text, block.bold_lead)?;
                let start = label.len() - without_numbering(label).len();
                let label = label.trim_end_matches(|c: char| !c.is_alphanumeric());
                // More words before it make a clause: `He drew one conclusion:`.
                let ends_label = |found: &Extent| {
                    found.end == label.len()
                        && label[start.min(found.start)..found.start].matches(' ').count() <= 2
                };
                self.titles_in(label).find(|found| found.start == start || ends_label(found))?
            }
            _ => return None,
        };
        Some(block.text.start + found.start..block.text.start + found.end)
    }
}

/// The length of the section that a block opens, or of the block alone.
fn length_from(document: &Document, block: usize) -> usize {
    let section = document.sections.binary_search_by_key(&block, |section| section.blocks.start);
    let blocks = section.map_or(block..block + 1, |index| document.sections[index].blocks.clone());
    document.blocks()[blocks].iter().map(|block| Length::of(document, &block.text).total()).sum()
}

/// The label that a paragraph starts with: before a colon, in `【】` or in bold.
fn leading(text: &str, bold_lead: usize) -> Option<&str> {
    let bracketed =
        || text.starts_with('【').then(|| head(text, LONGEST_LABEL).split_inclusive('】').next())?;
    let is_set_off = || {
        text[..bold_lead].ends_with(['。', '.'])
            || text[bold_lead..].trim_start().starts_with(['—', '–', '-', '。', '.'])
    };
    let bold = || (bold_lead > 0 && bold_lead <= LONGEST_LABEL && is_set_off()).then(|| &text[..bold_lead]);
    let label =
        leading_label(text, LONGEST_LABEL).map(|(label, _)| label).or_else(bracketed).or_else(bold)?;
    let words = without_numbering(label).trim_end_matches(['。', '.']);
    (!words.contains(['，', '。', ',', '.']) && words.split(' ').count() <= 4).then_some(label)
}

/// The block and the words of a summing-up title on the body's last section, or on that one's last part.
fn summing_up(report: &Report) -> Option<(usize, Extent)> {
    let document = report.document;
    let mut back_matter_end = 0;
    let in_body = |section: &&Section| {
        // The report's own title can start with any word.
        if section.blocks.start >= back_matter_end.max(1) && section.is_back_matter() {
            back_matter_end = section.blocks.end;
        }
        section.blocks.start >= back_matter_end
    };
    let body: Vec<&Section> = document.sections.iter().filter(in_body).collect();
    let (_, later) = body.split_first()?;
    let top_level = later.iter().map(|section| section.level).min()?;
    let last_top = later.iter().rfind(|section| section.level == top_level);
    let last_heading = later.iter().rfind(|section| section.level < BOLD_LINE);
    [last_top, last_heading, later.last()].into_iter().flatten().find_map(|section| {
        let heading = document.simplified(&section.heading);
        let words = SUMMING_UP.find_all(heading).find(|found| !OTHER_WORDS.encloses(heading, found));
        // `结 语`.
        let words = words.or_else(|| SUMMING_UP.has(section.title.as_str()).then_some(0..heading.len()))?;
        let is_required = || report.required_titles().any(|title| section.title.is_named(title));
        let place = section.heading.start + words.start..section.heading.start + words.end;
        (report.covers(section.blocks.start) && !is_required()).then_some((section.blocks.start, place))
    })
}
