//! Turns a page into plain text: a blank line between blocks, and a table's row on one line, its cells between bars.

mod date;
mod html;
mod markdown;
mod table;

use base::source::{self, Files};
use base::words::word_groups;
use document::Format;
use document::chars::{composed, fold, is_han, last_word, leading_digits};
use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};

use crate::{CELL_BREAK, PAGE_LIMIT};
pub use date::date_in;
use table::rows;

word_groups!("reports/pages.txt": PAYWALLS = "paywalls", WALLS = "walls");

/// In bytes. A longer page that speaks of a captcha is an article about one.
const LONGEST_WALL: usize = 1500;

#[derive(Default, Serialize, Deserialize)]
pub struct Converted {
    pub text: String,
    pub published: Option<String>,
    pub is_partial: bool,
}

impl Converted {
    /// Markdown, plain text or HTML that is text already.
    pub fn of_text(text: &str) -> Self {
        if is_html(text.as_bytes()) {
            return html::read(text).converted;
        }
        let published =
            ["published", "date"].iter().find_map(|name| date_in(source::front_matter_field(text, name)?));
        Self { published, ..Self::of_lines(&markdown::read(text)) }
    }

    /// Text with no markup.
    pub fn of_lines(lines: &str) -> Self {
        let text = tidy(lines);
        Self { is_partial: PAYWALLS.occurs_in(&text), text, published: None }
    }
}

/// PDFs are read by the caller, which can give that a process of its own.
pub type ReadPdf = fn(&[u8]) -> Result<Converted, String>;

/// A page as a server sent it or a person saved it. `content_type` is the header's value, or empty.
pub fn page(bytes: &[u8], content_type: &str, read_pdf: ReadPdf) -> Result<Converted, String> {
    let content_type = content_type.to_ascii_lowercase();
    let converted = if (is_pdf(bytes) || content_type.starts_with("application/pdf")) && !is_html(bytes) {
        read_pdf(bytes)?
    } else if content_type.contains("html") || is_html(bytes) {
        let declared = html::read(&String::from_utf8_lossy(&bytes[..bytes.len().min(4096)])).charset;
        html::read(&decode(bytes, &[charset_in(&content_type), declared.as_deref()])?).into_article()?
    } else if ["image/", "video/", "audio/", "application/zip", "application/vnd", "application/msword"]
        .iter()
        .any(|it| content_type.starts_with(it) && !content_type.contains("+json"))
    {
        return Err("it is no HTML, PDF or text".into());
    } else if content_type.starts_with("text/csv") {
        Converted::of_lines(&rows(&decode(bytes, &[charset_in(&content_type)])?))
    } else {
        Converted::of_text(&decode(bytes, &[charset_in(&content_type)])?)
    };
    match why_not_the_page(&converted.text) {
        Some(problem) => Err(problem.into()),
        None if converted.text.is_empty() => Err("it has no text".into()),
        None => Ok(converted),
    }
}

/// A file that a report links to, or a page that is kept as one.
pub(super) fn project_file(
    files: &dyn Files,
    path: &str,
    read_pdf: Option<ReadPdf>,
) -> Result<Converted, String> {
    let extension = source::extension_of(path).unwrap_or_default().to_ascii_lowercase();
    if let Some(read_pdf) = read_pdf.filter(|_| extension == "pdf") {
        return read_pdf(&files.bytes(path, PAGE_LIMIT).map_err(|cause| cause.to_string())?);
    }
    let text = files.read(path, PAGE_LIMIT).map_err(|cause| cause.to_string())?;
    Ok(match Format::of(path) {
        None if ["csv", "tsv"].contains(&extension.as_str()) => Converted::of_lines(&rows(&text)),
        Some(Format::Html) => html::read(&text).converted,
        Some(Format::Word) => Converted::of_lines(&document::word_paragraphs(&text).replace('\n', "\n\n")),
        _ => Converted::of_text(&text),
    })
}

/// Why a text is not the page that was asked for.
pub(super) fn why_not_the_page(text: &str) -> Option<&'static str> {
    (text.len() <= LONGEST_WALL && WALLS.occurs_in(text))
        .then_some("it shows a login form, a test for robots or an error in place of its text")
}

fn is_pdf(bytes: &[u8]) -> bool {
    memchr::memmem::find(&bytes[..bytes.len().min(1024)], b"%PDF-1").is_some() || bytes.starts_with(b"%PDF-")
}

fn is_html(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_ascii_lowercase();
    start.trim_start_matches(['\u{feff}', ' ', '\n', '\r', '\t']).starts_with('<')
        && ["<!doctype html", "<html", "<head", "<body"].iter().any(|tag| start.contains(tag))
}

fn charset_in(content_type: &str) -> Option<&str> {
    Some(content_type.split_once("charset=")?.1.split(';').next()?.trim_matches(['"', '\'', ' ']))
}

/// Text in another charset is next to never valid UTF-8, so that comes before whatever is declared.
fn decode(bytes: &[u8], declared: &[Option<&str>]) -> Result<String, String> {
    let declared: Vec<_> =
        declared.iter().flatten().filter_map(|label| Encoding::for_label(label.as_bytes())).collect();
    let Some(first) = declared.first() else {
        return source::decode(bytes).map_err(|cause| cause.to_string());
    };
    let readings = std::iter::once(&UTF_8).chain(&declared).map(|encoding| encoding.decode(bytes).0);
    let lost = |text: &str| text.matches('\u{FFFD}').count();
    // Pages are often cut in the middle of a character here and there.
    let is_sound = |text: &str| lost(text) * 50 <= text.chars().filter(|c| !c.is_ascii()).count();
    let sound = readings.into_iter().find(|text| is_sound(text));
    sound
        .map(Into::into)
        .ok_or_else(|| format!("its bytes are not in its declared charset, {}", first.name()))
}

/// Folds characters as a report's are folded, and takes out addresses, controls and spare space.
fn tidy(lines: &str) -> String {
    let mut text = String::with_capacity(lines.len());
    for line in composed(lines).lines() {
        let cells = with_decimal_points(line).replace('\t', CELL_BREAK);
        let folded: String = cells.chars().filter_map(fold).filter(|c| !c.is_control()).collect();
        let words: Vec<_> =
            folded.split_whitespace().map(without_address).filter(|word| !word.is_empty()).collect();
        if words.iter().any(|word| word != "|") {
            text += &words.join(" ");
            text.push('\n');
        } else if words.is_empty() && !text.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
    }
    text.truncate(text.trim_end().len());
    text
}

/// Some journals print `22·9%`. In Chinese, `3·15` is a date.
fn with_decimal_points(line: &str) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut plain = String::with_capacity(line.len());
    for (index, part) in line.split('·').enumerate() {
        let is_point = plain.ends_with(is_digit)
            && matches!((last_word(&plain).len(), leading_digits(part).len()), (1, 1..) | (_, 1..=2))
            && !part.trim_start_matches(is_digit).starts_with(|c| is_han(c) || c == '”');
        plain.extend((index > 0).then_some(if is_point { '.' } else { '·' }));
        plain += part;
    }
    plain
}

/// Chinese text, and JSON, runs on from an address with no space.
fn without_address(word: &str) -> std::borrow::Cow<'_, str> {
    let Some(scheme) = word.find("://") else { return word.into() };
    let before = word[..scheme].trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let is_in_address = |c: char| c.is_ascii() && !"\"<>|".contains(c);
    let after = word[scheme..].trim_start_matches(is_in_address);
    let rest = after.split("://").enumerate().map(|(index, part)| match index {
        0 => part,
        _ => part.trim_start_matches(is_in_address),
    });
    std::iter::once(before).chain(rest).collect::<String>().into()
}
