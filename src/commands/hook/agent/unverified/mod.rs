//! What passes every rule and is still not verified. Each has honest causes too, so the person is told, once, and
//! the agent is not held up.

mod figures;
mod files;
pub mod former_errors;

use std::path::PathBuf;

use base::source::{Files, LineIndex, REPORT_LIMIT, Span};
use base::{limits, panics};
use document::Document;
use pages::search::Quotation;

use super::HookContext;
use crate::output::clipped;
use crate::run::{Job, Plan};

const MOST_LINES: usize = 8;
/// Of one kind in one report.
const MOST_DOUBTS: usize = 50;

pub struct Doubt {
    file: PathBuf,
    line: Option<usize>,
    message: String,
}

/// A report that has changed since the session's first commit.
struct Changed<'a> {
    job: &'a Job,
    document: &'a Document<'a>,
    lines: LineIndex<'a>,
    /// Its text in that commit.
    before: String,
}

impl Changed<'_> {
    fn doubt(&self, span: &Span, message: String) -> Doubt {
        Doubt { file: self.job.file(), line: Some(self.lines.position(span.start).line), message }
    }
}

/// The message for the person, without what they have heard before.
pub fn account(hook: &HookContext, plans: &[Plan], mut doubts: Vec<Doubt>) -> Option<String> {
    for plan in plans {
        let versions = Vec::from_iter(plan.jobs.iter().map(|job| (job, job.file(), job.digest())));
        // Each text is read once, and not at all if it is as the agent found it.
        let unread = hook.update(|state| {
            let is_unread = |(_, file, text): &&(&Job, PathBuf, String)| {
                state.inherited.get(file).is_none_or(|then| then.text.as_ref() != Some(text))
                    && state.is_news(&["read", &file.to_string_lossy(), text])
            };
            Vec::from_iter(versions.iter().filter(is_unread))
        });
        let unread = unread.unwrap_or_else(|_| versions.iter().collect());
        doubts.extend(figures::no_longer_sourced(
            hook,
            plan,
            unread.iter().map(|(_, file, _)| file.clone()).collect(),
        ));
        for (job, ..) in unread {
            // The check has named any report that cannot be read.
            let found = panics::catch(|| limits::within(|| in_report(hook, plan, job)));
            doubts.extend(found.into_iter().flatten().flatten().flatten());
        }
    }
    if doubts.is_empty() {
        return None;
    }
    let _ =
        hook.update(|state| doubts.retain(|it| state.is_news(&[&it.file.to_string_lossy(), &it.message])));
    let line = |Doubt { file, line, message }: &Doubt| {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("\n  {}{line}: {}", clipped(&hook.shown(file), 100), clipped(message, 220))
    };
    let more = doubts.len().checked_sub(MOST_LINES + 1).map(|left| format!("\n  and {} more", left + 1));
    let lines = String::from_iter(doubts.iter().take(MOST_LINES).map(line).chain(more));
    (!lines.is_empty()).then(|| format!("evalcheck: these pass the rules, and are not verified:{lines}"))
}

fn in_report(hook: &HookContext, plan: &Plan, job: &Job) -> Option<Vec<Doubt>> {
    let text = job.text().ok()?;
    let document = job.context().parse(&job.path, &text);
    let base_version = job.project.view.base_version.as_ref();
    let before = base_version.and_then(|it| it.tree.read(&job.path, REPORT_LIMIT).ok()).unwrap_or_default();
    let report = Changed { job, document: &document, lines: LineIndex::new(&text), before };
    let rules = Some(job.claims_rules(&document)).filter(|rules| !rules.is_empty())?;
    let mut doubts = files::written_in_session(hook, plan, &report);
    doubts.extend(figures::unlike_their_pages(&report, &rules));
    doubts.extend(figures::outside_prose(&report));
    Some(doubts)
}

/// Tells whether a stored page that the report cites has some words.
fn cited_pages_hold(job: &Job, document: &Document) -> impl Fn(&str) -> bool + use<> {
    let (addresses, store) = (lint::checks::addresses(document), &job.project.sources.pages);
    let pages = Vec::from_iter(addresses.iter().map(|(_, address)| store.page(address)));
    move |words| {
        let words = Quotation::new(words);
        pages.iter().any(|page| words.search(page).is_some())
    }
}
