//! Finds pages in what the fetch and search tools of an agent's host return.

use std::path::Path;

use base::source;
use serde_json::Value;

use crate::convert::{self, Converted};
use crate::pipeline::Gatherer;
use crate::{Address, Coverage, Origin, PAGE_LIMIT, Visit};

/// Tools by the end of their names, since users name their servers, with the most that each can give of a page.
/// Other tools are not recorded: what they return may be private, or the agent's own words.
const TOOLS: [(&str, Coverage); 22] = [
    ("WebFetch", Coverage::Summary),
    ("WebSearch", Coverage::Snippet),
    ("webrun", Coverage::Part),
    ("web_extract", Coverage::Whole),
    ("web_search", Coverage::Snippet),
    ("__fetch", Coverage::Whole),
    ("tavily_extract", Coverage::Whole),
    ("tavily_crawl", Coverage::Snippet),
    ("tavily_search", Coverage::Snippet),
    // Exa cuts a page and does not say so.
    ("web_fetch_exa", Coverage::Part),
    ("crawling_exa", Coverage::Part),
    ("web_search_exa", Coverage::Snippet),
    ("firecrawl_scrape", Coverage::Whole),
    ("firecrawl_search", Coverage::Snippet),
    ("read_url", Coverage::Part),
    ("search_web", Coverage::Snippet),
    ("news_search", Coverage::Snippet),
    ("fetch_url", Coverage::Part),
    ("fetch_content", Coverage::Part),
    ("fetch_markdown", Coverage::Part),
    ("browser_navigate", Coverage::Part),
    ("browser_snapshot", Coverage::Part),
];

const CUT_MARKS: [&str; 3] = ["Content truncated", "[TRUNCATED]", "middle omitted"];
/// Lines that start a page in a result of plain text.
const ADDRESS_LEADS: [&str; 5] = ["URL: ", "url: ", "- url: ", "- Page URL: ", "Contents of "];

pub struct ToolCall<'a> {
    pub name: &'a str,
    pub input: &'a Value,
    pub result: &'a Value,
    /// The one folder in which the host keeps the full text of pages that it has cut.
    pub cache: Option<&'a Path>,
}

pub fn is_recorded(tool: &str) -> bool {
    most_of(tool).is_some()
}

fn most_of(tool: &str) -> Option<Coverage> {
    let name = tool.replace('-', "_");
    TOOLS.iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, coverage)| *coverage)
}

impl ToolCall<'_> {
    pub fn visits(&self) -> Vec<(Address, Visit)> {
        let Some(most) = most_of(self.name) else { return Vec::new() };
        let asked = addresses_in(self.input);
        if most == Coverage::Summary {
            return asked.into_iter().take(1).map(|address| (address, self.answer_of_a_model())).collect();
        }
        if self.result.get("isError") == Some(&Value::Bool(true)) {
            return asked
                .into_iter()
                .map(|address| (address, Visit::failed(Origin::Recorded, TOOL_FAILED)))
                .collect();
        }
        let mut gatherer = Gatherer::default();
        gatherer.walk(self.result);
        let mut visits: Vec<(Address, Visit)> = Vec::new();
        for page in gatherer.finish() {
            let visit = match page.status.filter(|status| !(200..300).contains(status)) {
                Some(status) => Visit::failed(Origin::Recorded, format!("the server answered {status}")),
                None if page.has_error => Visit::failed(Origin::Recorded, TOOL_FAILED),
                None if page.texts.is_empty() && most == Coverage::Snippet => continue,
                None => self.visit(&page.texts.join("\n\n"), most),
            };
            let published = visit.published.clone().or(page.published);
            visits.push((page.address, Visit { status: page.status, published, ..visit }));
        }
        if visits.is_empty() {
            let text = texts_in(self.result, 0).join("\n");
            let pages = split_pages(&text, &asked, most == Coverage::Snippet || asked.is_empty());
            visits.extend(pages.into_iter().map(|(address, text)| (address, self.visit(text, most))));
        } else if let ([asked], [(reached, visit)]) = (&asked[..], &mut visits[..])
            && most != Coverage::Snippet
        {
            visit.final_url = Some(std::mem::replace(reached, asked.clone()));
        }
        visits
    }

    fn answer_of_a_model(&self) -> Visit {
        let status =
            self.result.get("code").and_then(Value::as_u64).and_then(|code| u16::try_from(code).ok());
        let answer = self.result.get("result").unwrap_or(self.result).as_str().unwrap_or_default();
        let visit = match status.filter(|status| !(200..300).contains(status)) {
            Some(status) => Visit::failed(Origin::Recorded, format!("the server answered {status}")),
            None if answer.is_empty() => Visit::opened(Origin::Recorded),
            None => Visit::of(Converted::of_text(answer), Origin::Recorded).at_most(Coverage::Summary),
        };
        Visit { status, ..visit }
    }

    fn visit(&self, text: &str, most: Coverage) -> Visit {
        let full = self.full_text(text);
        let is_later_slice =
            ["start_index", "offset"].iter().any(|key| self.input.get(key).and_then(Value::as_u64) > Some(0));
        let is_cut = full.is_none() && (is_later_slice || CUT_MARKS.iter().any(|mark| text.contains(mark)));
        let text = full.as_deref().unwrap_or(text);
        let (text, notice) = text.rsplit_once("<error>").unwrap_or((text, ""));
        if text.trim().is_empty() {
            return if notice.is_empty() {
                Visit::opened(Origin::Recorded)
            } else {
                Visit::failed(Origin::Recorded, TOOL_FAILED)
            };
        }
        let converted = Converted::of_text(text);
        match convert::why_not_the_page(&converted.text).filter(|_| most > Coverage::Snippet) {
            Some(problem) => Visit::failed(Origin::Recorded, problem),
            None => Visit::of(converted, Origin::Recorded).at_most(if is_cut {
                most.min(Coverage::Part)
            } else {
                most
            }),
        }
    }

    /// The path stands inside the page's text, so a page could name any file.
    fn full_text(&self, text: &str) -> Option<String> {
        let named = text.rsplit_once("Full text saved to: ")?.1.lines().next()?;
        let (path, cache) = (Path::new(named.trim()).canonicalize().ok()?, self.cache?.canonicalize().ok()?);
        let full = path.starts_with(cache).then(|| source::read_file(&path, PAGE_LIMIT).ok())??;
        // Nor may it name another page's file.
        full.starts_with(document::chars::head(text, 200)).then_some(full)
    }
}

const TOOL_FAILED: &str = "the host's tool could not read it";

/// The addresses that a call asked for.
fn addresses_in(input: &Value) -> Vec<Address> {
    match input {
        Value::String(text) if text.starts_with("http") && !text.contains(' ') => {
            Vec::from_iter(Address::parse(text))
        }
        Value::Array(items) => items.iter().flat_map(addresses_in).collect(),
        Value::Object(object) => ["url", "urls", "open", "ref_id"]
            .iter()
            .filter_map(|key| object.get(*key))
            .flat_map(addresses_in)
            .collect(),
        _ => Vec::new(),
    }
}

/// The text blocks of a result, in whichever wrappers a host puts them.
fn texts_in(result: &Value, depth: usize) -> Vec<String> {
    match result {
        Value::String(text) => match serde_json::from_str(text) {
            Ok(inner @ (Value::Array(_) | Value::Object(_))) if depth < 3 => texts_in(&inner, depth + 1),
            _ => vec![text.clone()],
        },
        Value::Array(items) => items.iter().flat_map(|item| texts_in(item, depth)).collect(),
        Value::Object(object) => {
            let inner = ["content", "result", "llmContent", "text", "snapshot"]
                .iter()
                .find_map(|key| object.get(*key));
            inner.map(|inner| texts_in(inner, depth)).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

/// A page can itself hold a line `URL: …`, so an address starts a page only if it was asked for, or if none was.
fn split_pages<'t>(text: &'t str, asked: &[Address], takes_any: bool) -> Vec<(Address, &'t str)> {
    let (mut pages, mut at) = (Vec::<(Address, usize, usize)>::new(), 0);
    let mut title_start = None;
    for line in text.split_inclusive('\n') {
        let written = ADDRESS_LEADS
            .iter()
            .find_map(|lead| line.strip_prefix(lead))
            .map(|it| it.trim().trim_end_matches(':'));
        let is_new =
            |address: &Address| pages.iter().all(|(known, ..)| known.identity() != address.identity());
        let is_asked = |address: &Address| asked.iter().any(|it| it.identity() == address.identity());
        let address = written.filter(|it| it.starts_with("http")).and_then(Address::parse);
        let is_first_of_a_snapshot = pages.is_empty() && line.starts_with("- Page URL");
        let takes_this = takes_any && (is_first_of_a_snapshot || !text.contains("- Page URL: "));
        if let Some(address) = address.filter(|address| is_new(address) && (takes_this || is_asked(address)))
        {
            // A hit's title stands above its address.
            if let Some(last) = pages.last_mut() {
                last.2 = title_start.unwrap_or(at).max(last.1);
            }
            pages.push((address, at + line.len(), text.len()));
        }
        title_start = (line.starts_with("Title: ") || line.starts_with("# ")).then_some(at);
        at += line.len();
    }
    match asked {
        [only]
            if pages.is_empty()
                && !takes_any
                && !text.starts_with("Error")
                && !text.starts_with("Failed") =>
        {
            vec![(only.clone(), text)]
        }
        _ => pages.into_iter().map(|(address, start, end)| (address, &text[start..end])).collect(),
    }
}
