//! Claims as JSON.

use std::io;

use lint::checks::{Cited, Claim, PageState, Standing};
use pages::{Coverage, Origin};
use serde::Serialize;
use serde_json::json;

use crate::output::Streams;
use crate::output::json::{VERSION, repeat_failures, write_items, write_notice_list};
use crate::run::claims::{ChangeKind, Claims, Earlier};

#[derive(Serialize)]
struct JsonClaim<'a> {
    path: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    number: &'a str,
    sentence: &'a str,
    header: Option<&'a str>,
    verdict: Standing,
    reason: Option<&'a str>,
    sources: Vec<JsonSource<'a>>,
    rule: Option<&'a str>,
    page: PageState,
    passage: Option<&'a str>,
    page_source: Option<&'a str>,
    origin: Option<Origin>,
    extent: Option<Coverage>,
    rests_on_line: Option<usize>,
    #[serde(flatten)]
    change: Option<JsonChange<'a>>,
}

#[derive(Serialize)]
struct JsonChange<'a> {
    change: ChangeKind,
    before: Option<Box<JsonClaim<'a>>>,
}

#[derive(Serialize)]
struct JsonSource<'a> {
    kind: &'a str,
    value: &'a str,
}

impl<'a> JsonClaim<'a> {
    fn of(claim: &'a Claim, path: &'a str) -> Self {
        Self {
            path,
            line: claim.start.line,
            column: claim.start.column,
            end_line: claim.end.line,
            end_column: claim.end.column,
            number: &claim.number,
            sentence: &claim.sentence,
            header: claim.header.as_deref(),
            verdict: claim.standing,
            reason: claim.reason.as_deref(),
            sources: claim.sources.iter().map(|Cited { kind, value }| JsonSource { kind, value }).collect(),
            rule: claim.rule.as_deref(),
            page: claim.page.state,
            passage: claim.page.passage.as_deref(),
            page_source: claim.page.record.as_ref().map(|(source, ..)| &*source.value),
            origin: claim.page.record.as_ref().map(|(_, origin, _)| *origin),
            extent: claim.page.record.as_ref().map(|(.., coverage)| *coverage),
            rests_on_line: claim.rests_on_line,
            change: None,
        }
    }
}

pub fn write_json(claims: &Claims, streams: &mut Streams) -> io::Result<()> {
    let items = |are_reworded: bool| {
        let all = claims.reports.iter().flat_map(|report| report.each().map(move |each| (report, each)));
        let chosen = all.filter(move |(_, (_, change))| {
            change.is_some_and(|change| change.kind == ChangeKind::Reworded) == are_reworded
        });
        chosen.map(|(report, (claim, change))| {
            let change = change.map(|change| JsonChange {
                change: change.kind,
                before: change
                    .before
                    .as_ref()
                    .map(|Earlier { claim, path, .. }| JsonClaim::of(claim, path).into()),
            });
            JsonClaim { change, ..JsonClaim::of(claim, &report.path) }
        })
    };
    write!(streams.out, "{{\"version\":{VERSION},\n\"claims\":[")?;
    write_items(&mut streams.out, items(false))?;
    let listed = claims.each().count() - items(true).count();
    let mut summary = json!({"files": claims.reports.len(), "listed": listed, "numbers": claims.numbers});
    if claims.is_of_a_change {
        streams.out.write_all(b"],\n\"reworded\":[")?;
        write_items(&mut streams.out, items(true))?;
        summary["changes"] = json!(claims.kinds);
    }
    streams.out.write_all(b"],\n")?;
    write_notice_list(streams.out, &claims.notices)?;
    writeln!(streams.out, ",\n\"summary\":{summary}}}")?;
    repeat_failures(&claims.notices, streams)
}
