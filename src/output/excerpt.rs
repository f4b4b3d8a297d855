//! A few clipped lines of a file with carets under the marked text, drawn by miette.
//!
//! miette never clips a line, counts columns in bytes and scans the file for every label. So it is
//! shown only a small window, which claims the true line and column.

use std::fmt;

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents, ThemeCharacters, ThemeStyles,
};

use super::Style;
use super::text::{bytes_within, printable};
use crate::finding::Severity;
use crate::source::{LineIndex, Position, Span};

const MAX_LINES: usize = 4;
/// Room for the line number, the bar and a mark at each clipped end.
const MARGIN: usize = 10;

#[derive(Debug)]
pub struct Excerpt {
    name: String,
    start: Position,
    text: String,
    marks: Vec<Span>,
    /// How many of the spans are out of sight.
    pub unseen: usize,
}

impl Excerpt {
    /// The window at the first of `spans`, which are in order.
    pub fn new(name: &str, lines: &LineIndex, spans: &[Span], style: Style) -> Self {
        let start = lines.position(spans.first().map_or(0, |span| span.start));
        let name = printable(name).into_owned();
        let mut excerpt = Self { name, start, text: String::new(), marks: Vec::new(), unseen: spans.len() };
        let last_bytes =
            spans.iter().flat_map(|span| [span.start, span.start.max(span.end.saturating_sub(1))]);
        let in_reach =
            last_bytes.map(|at| lines.position(at).line).take_while(|line| *line < start.line + MAX_LINES);
        for line in start.line..=in_reach.max().unwrap_or(start.line) {
            excerpt.add_line(
                lines.text(),
                lines.line(line),
                spans,
                style.width.saturating_sub(MARGIN).max(20),
            );
        }
        excerpt
    }

    fn add_line(&mut self, source: &str, line: Span, spans: &[Span], width: usize) {
        let touches =
            |span: &&Span| span.start <= line.end && (span.end > line.start || span.start >= line.start);
        let focus = spans.iter().find(touches).map_or(line.start, |span| span.start.max(line.start));
        let window = window(source, &line, focus, width);
        if window.start > line.start {
            self.text.push('…');
        }
        let mut done = window.start;
        for span in spans.iter().filter(touches).filter(|span| span.start < window.end || span.start == focus)
        {
            let mark = span.start.clamp(done, window.end)..span.end.clamp(done, window.end);
            self.text.push_str(&printable(&source[done..mark.start]));
            let from = self.text.len();
            self.text.push_str(&printable(&source[mark.clone()]));
            if mark.is_empty() && mark.end == line.end {
                self.text.push(' ');
            }
            self.marks.push(from..self.text.len());
            self.unseen -= usize::from(span.start >= line.start);
            done = mark.end;
        }
        self.text.push_str(&printable(&source[done..window.end]));
        self.text.push_str(if window.end < line.end { "…\n" } else { "\n" });
    }

    /// The framed lines, ending in a line end.
    pub fn draw(&self, severity: Severity, style: Style) -> String {
        let mut styles = if style.colour { ThemeStyles::ansi() } else { ThemeStyles::none() };
        styles.highlights = vec![if severity == Severity::Error { styles.error } else { styles.warning }];
        let characters =
            ThemeCharacters { underline: '^', underbar: '^', uarrow: '^', ..ThemeCharacters::unicode() };
        let frame_start = characters.ltop;
        let handler =
            GraphicalReportHandler::new_themed(GraphicalTheme { characters, styles }).with_links(false);
        let mut drawn = String::new();
        if handler.render_report(&mut drawn, self).is_err() {
            return format!("  at {}:{}:{}\n", self.name, self.start.line, self.start.column);
        }
        // The caller prints its own headline in place of miette's.
        let frame = drawn.lines().skip_while(|line| !line.contains(frame_start));
        frame.flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}

/// The part of a line that fits into `width` cells, with a little of what leads up to `focus`.
fn window(source: &str, line: &Span, focus: usize, width: usize) -> Span {
    let forwards = |from: usize| from + bytes_within(source[from..line.end].chars(), width);
    let backwards = |to: usize, width: usize| to - bytes_within(source[line.start..to].chars().rev(), width);
    let end = forwards(backwards(focus, width / 3));
    backwards(end, width)..end
}

impl fmt::Display for Excerpt {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Excerpt {}

impl Diagnostic for Excerpt {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.marks.iter().cloned().map(LabeledSpan::underline)))
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let Position { line, column } = self.start;
        let (data, whole) = (self.text.as_bytes(), (0..self.text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            data,
            whole,
            line - 1,
            column - 1,
            MAX_LINES,
        )))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use unicode_width::UnicodeWidthStr;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_spans_give_a_small_frame(
            text in "([a 字\t\u{1b}\u{202e}]{0,90}(\n|\r\n|\r)?){0,6}",
            mut cuts in prop::collection::vec(0..900_usize, 2..9),
        ) {
            cuts.sort_unstable();
            let at = |cut: usize| text.floor_char_boundary(cut);
            let spans: Vec<Span> = cuts.chunks_exact(2).map(|pair| at(pair[0])..at(pair[1])).collect();
            let style = Style { colour: false, width: 60 };
            let drawn = Excerpt::new("r.md", &LineIndex::new(&text), &spans, style).draw(Severity::Error, style);
            prop_assert!(drawn.contains("r.md:"), "{drawn}");
            prop_assert!(drawn.lines().all(|line| line.width() <= 64), "{drawn}");
            prop_assert!(!drawn.contains(['\u{1b}', '\u{202e}', '\r']), "{}", drawn);
        }
    }
}
