//! One line a finding, for editors, `grep` and agents.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::style::{self, BOLD};
use super::totals::write_totals;
use super::{Format, Streams, Style, printable, write_notices};
use crate::run::{Checked, Summary};
use crate::source::{LineIndex, Position};

pub struct Concise(pub Style);

impl Format for Concise {
    type Part = String;

    fn render(&self, report: &Checked) -> String {
        let mut part = String::new();
        if report.findings.is_empty() {
            return part;
        }
        let lines = LineIndex::new(report.text);
        let path = self.0.paint(BOLD, printable(&report.project.shown(report.path))).to_string();
        for finding in &report.findings {
            let Position { line, column } = lines.position(finding.spans[0].start);
            let severity = self.0.paint(style::of_severity(finding.severity), finding.severity.name());
            let message = printable(&finding.message);
            // Writing to a string cannot fail.
            let _ = writeln!(part, "{path}:{line}:{column}: {severity}[{}] {message}", finding.rule);
        }
        part
    }

    fn write(&mut self, part: String, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(part.as_bytes())
    }

    /// Standard output holds findings alone, so that its lines can be counted.
    fn finish(&mut self, summary: &Summary, streams: &mut Streams) -> io::Result<()> {
        let style = streams.err_style;
        let err = streams.err_in_turn()?;
        write_notices(err, &summary.notices, style, false)?;
        write_totals(err, summary, style)
    }
}
