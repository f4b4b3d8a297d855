//! Claims as CSV that a spreadsheet opens as text.

use std::io;

use csv::{Terminator, WriterBuilder};
use document::chars::head;
use lint::checks::Claim;

use crate::output::{Streams, printable, write_notices};
use crate::run::claims::{Change, Claims, Earlier};

const COLUMNS: [&str; 14] = [
    "path", "line", "column", "number", "verdict", "sentence", "sources", "reason", "header", "rule", "page",
    "passage", "origin", "extent",
];
const COLUMNS_OF_CHANGES: [&str; 7] = [
    "change",
    "before_path",
    "before_line",
    "before_number",
    "before_verdict",
    "before_sentence",
    "before_sources",
];
const FORMULA_STARTS: [char; 12] = ['=', '+', '-', '@', '＝', '＋', '－', '＠', '﹦', '﹢', '﹣', '﹫'];
/// Excel spills a cell of over 32,767 characters into a new row, where nothing guards its start.
const LONGEST_CELL: usize = 16_000;

pub fn write_csv(claims: &Claims, streams: &mut Streams) -> io::Result<()> {
    // Without the byte-order mark, Excel reads the file in the system's legacy encoding.
    streams.out.write_all("\u{feff}".as_bytes())?;
    let mut table = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(&mut *streams.out);
    table.write_record(COLUMNS.iter().chain(COLUMNS_OF_CHANGES.iter().filter(|_| claims.is_of_a_change)))?;
    let all = claims.reports.iter().flat_map(|report| report.each().map(move |each| (report, each)));
    for (report, (claim, change)) in all {
        let row: [&str; COLUMNS.len()] = [
            &report.path,
            &claim.start.line.to_string(),
            &claim.start.column.to_string(),
            &claim.number,
            claim.standing.name(),
            &claim.sentence,
            &sources(claim),
            claim.reason.as_deref().unwrap_or_default(),
            claim.header.as_deref().unwrap_or_default(),
            claim.rule.as_deref().unwrap_or_default(),
            claim.page.state.name(),
            claim.page.passage.as_deref().unwrap_or_default(),
            claim.page.record.as_ref().map_or("", |(_, origin, _)| origin.name()),
            claim.page.record.as_ref().map_or("", |(.., coverage)| coverage.name()),
        ];
        table.write_record(row.map(cell).into_iter().chain(change.into_iter().flat_map(cells_of_change)))?;
    }
    table.flush()?;
    drop(table);
    let style = streams.err_style;
    write_notices(streams.err_in_turn()?, &claims.notices, style, false)
}

fn cells_of_change(change: &Change) -> [String; COLUMNS_OF_CHANGES.len()] {
    let [path, line, number, verdict, sentence, sources] =
        change.before.as_ref().map_or_else(Default::default, |Earlier { path, claim, .. }| {
            let line = claim.start.line.to_string();
            [path, &line, &claim.number, claim.standing.name(), &claim.sentence, &sources(claim)].map(cell)
        });
    [change.kind.name().into(), path, line, number, verdict, sentence, sources]
}

fn sources(claim: &Claim) -> String {
    Vec::from_iter(claim.sources.iter().map(|source| &*source.value)).join(" | ")
}

/// Text with an apostrophe wherever a spreadsheet would compute. Where the list separator is a semicolon, Excel
/// starts a new cell at each one.
fn cell(text: &str) -> String {
    let text = printable(text);
    let shown = head(&text, LONGEST_CELL);
    let guard = |part: &str| {
        let is_formula =
            part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_STARTS);
        [if is_formula { "'" } else { "" }, part].concat()
    };
    if looks_like_date(shown) {
        return format!("'{shown}");
    }
    shown.split_inclusive(';').map(guard).chain((shown.len() < text.len()).then(|| "…".into())).collect()
}

/// A score of `4/5`, a range of `3-5` and a ratio of `3:1` would all open as dates or times.
fn looks_like_date(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.trim().bytes().all(|byte| byte.is_ascii_digit());
    text.contains(['/', '-', ':']) && text.split(['/', '-', ':']).all(is_digits)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_cell_computes_and_no_text_is_lost(text in "[-=+@＝＋－＠;\" \t\r\n1字]{0,12}") {
            let safe = cell(&text);
            prop_assert!(!safe.contains(['\t', '\r', '\n']));
            prop_assert!(safe.split(';').all(|part| !part.trim_start().starts_with(FORMULA_STARTS)));
            prop_assert_eq!(safe.replace('\'', ""), printable(&text));
        }
    }
}
