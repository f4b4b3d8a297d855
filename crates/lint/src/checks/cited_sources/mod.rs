//! `cited-sources`: which pages a report may cite, how many, how old, and that each was opened.

use base::source;
use base::words::word_groups;
use document::chars::head;
use document::{Backing, Extent};
use foldhash::HashSet;
use jiff::civil::Date;
use pages::Address;
use pages::convert::date_in;

use super::fault::quote;
use super::in_pages::{Source, how_to_fetch, name_of, why_unread};
use super::links::{addresses, linked_files};
use super::support::Cited;
use super::{Check, CheckOutput, CheckSpec, Fault, Key, Report, SettingError, Settings};
use crate::wording::{Wordings, vocabulary};

word_groups!("reports/pages.txt": DATE_FIELDS = "date-fields");

vocabulary!(WORDINGS = "wordings.txt");

pub const SPEC: CheckSpec = CheckSpec {
    name: "cited-sources",
    keys: &[
        Key::value("opened"),
        Key::value("allow"),
        Key::value("deny"),
        Key::value("min"),
        Key::value("max-age-days"),
    ],
    build,
    wordings: Wordings { simple: &[&WORDINGS], ..Wordings::NONE },
};

struct CitedSources {
    must_be_opened: bool,
    allowed: Option<Vec<String>>,
    denied: Vec<String>,
    fewest: Option<usize>,
    most_days: Option<usize>,
}

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    let domains = |key| {
        let domain = |written: &String| {
            let name = written.trim().trim_start_matches(['*', '.']);
            let address = Address::parse(name).filter(|it| it.url().path() == "/" && !name.contains('*'));
            let problem = || {
                SettingError::invalid(key, format!("`{written}` is no domain, such as `sec.gov` or `gov.cn`"))
            };
            address.map(|address| address.host().to_owned()).ok_or_else(problem)
        };
        settings.strings(key)?.map(|all| all.iter().map(domain).collect::<Result<Vec<_>, _>>()).transpose()
    };
    let check = CitedSources {
        must_be_opened: settings.get("opened")?.unwrap_or(false),
        allowed: domains("allow")?,
        denied: domains("deny")?.unwrap_or_default(),
        fewest: settings.count("min", 1)?,
        most_days: settings.count("max-age-days", 0)?,
    };
    let asks_something = check.must_be_opened || check.allowed.is_some() || !check.denied.is_empty();
    if !(asks_something || check.fewest.or(check.most_days).is_some()) {
        return Err(SettingError::Incomplete(
            "it asks nothing of the sources: give `opened`, `allow`, `deny`, `min` or `max-age-days`",
        ));
    }
    Ok(Box::new(check))
}

impl Check for CitedSources {
    fn run(&self, report: &Report) -> CheckOutput {
        let date = self.most_days.and_then(|_| date_of(report));
        let (addresses, mut faults) = (addresses(report.document), Vec::new());
        let is_covered = |place: &Extent| report.sentence_at(place.start).is_some() || report.scope.is_none();
        for (place, address) in addresses.iter().filter(|(place, _)| is_covered(place)) {
            let Some(source) =
                Source::open(report, &Cited { kind: "url", value: address.url().as_str().into() })
            else {
                continue;
            };
            let problem = self.domain_problem(address).or_else(|| self.visit_problem(report, &source));
            if let Some((problem, help)) = problem.or_else(|| self.age_problem(report, &source, date?)) {
                let message = format!("{} {problem}", name_of(&source));
                faults.push(
                    Fault::at(report.document, vec![place.clone()], message, help).about(address.identity()),
                );
            }
        }
        let citations = report.document.citations_in(&(0..report.document.prose().len()));
        let mut named =
            HashSet::from_iter(addresses.iter().map(|(_, address)| address.identity().to_owned()));
        for citation in citations.iter().filter(|citation| is_covered(&citation.text)) {
            let address = citation.backing.as_named_site().and_then(Address::parse);
            let Some(address) = address.filter(|it| named.insert(it.identity().to_owned())) else { continue };
            faults.extend(self.domain_problem(&address).map(|(problem, help)| {
                let message = format!("{} {problem}", quote(report.document.text(&citation.text)));
                Fault::at(report.document, vec![citation.text.clone()], message, help)
                    .about(address.identity())
            }));
        }
        let of_report = |subject: &str, message: String, help: &'static str| {
            Fault::at(report.document, vec![report.first_heading().unwrap_or_default()], message, help)
                .about(subject)
        };
        if let Some((count, fewest)) =
            self.fewest.map(|fewest| (count_sources(report), fewest)).filter(|(count, fewest)| count < fewest)
        {
            let message = format!("the report cites {count} of the {fewest} distinct sources that it needs");
            faults.push(of_report(
                &format!("min {count}"),
                message,
                "Read more sources, and cite each where you use it. Never invent a link.",
            ));
        }
        if self.most_days.is_some() && date.is_none() && !addresses.is_empty() {
            let message = "the report has no date, so the age of its sources cannot be told".into();
            faults.push(of_report(
                "date",
                message,
                "Write the day, as 2025-03-14, after `date:` in the front matter or under the title.",
            ));
        }
        faults.into_iter().collect()
    }
}

type Problem = (String, &'static str);

impl CitedSources {
    fn domain_problem(&self, address: &Address) -> Option<Problem> {
        const HELP: &str = "Cite a page that the rule allows, after reading it, or remove the claim.";
        let is_under = |domain: &String| {
            address.host().strip_suffix(domain).is_some_and(|it| it.is_empty() || it.ends_with('.'))
        };
        match self.denied.iter().find(|domain| is_under(domain)) {
            Some(domain) => Some((format!("is on {domain}, which may not be cited"), HELP)),
            None => {
                let allowed = self.allowed.as_ref().filter(|allowed| !allowed.iter().any(is_under))?;
                Some((
                    format!("is on none of the allowed domains ({})", head(&allowed.join(", "), 200)),
                    HELP,
                ))
            }
        }
    }

    fn visit_problem(&self, report: &Report, source: &Source) -> Option<Problem> {
        if !self.must_be_opened || source.page.records.iter().any(|record| record.facts.is_visit()) {
            return None;
        }
        let cause = if source.has_text() {
            "it was only a hit in a search".into()
        } else {
            why_unread(report, source)
        };
        Some((format!("was not opened: {}", cause.replacen(&name_of(source), "it", 1)), how_to_fetch(report)))
    }

    /// A page that gives no date is at least as old as its reading.
    fn age_problem(&self, report: &Report, source: &Source, report_date: Date) -> Option<Problem> {
        let read =
            || source.page.records.iter().map(|record| &record.facts).filter(|facts| facts.problem.is_none());
        let in_address = || date_in(source.address.as_ref()?.url().path());
        let published = read().find_map(|facts| facts.published.clone()).or_else(in_address);
        let verb = if published.is_some() { "is dated" } else { "was last read on" };
        let Some(date) = published.or_else(|| read().filter_map(|facts| date_in(&facts.time)).max()) else {
            return Some(("has no known date, since it was not read".into(), how_to_fetch(report)));
        };
        let (days, most) = ((report_date - date.parse::<Date>().ok()?).get_days(), self.most_days?);
        (i64::from(days) > most as i64).then(|| {
            (
                format!("{verb} {date}, {days} days before the report, and at most {most} may lie between"),
                "Cite a newer source.",
            )
        })
    }
}

/// Pages and files that its text cites, and the works that it names in its citations.
fn count_sources(report: &Report) -> usize {
    let all: Extent = 0..report.document.prose().len();
    let cited =
        report.document.citations_in(&all).iter().filter(|it| report.sentence_at(it.text.start).is_some());
    let mut sources = HashSet::default();
    for citation in cited {
        sources.extend(match &citation.backing {
            Backing::Url(url) => Address::parse(url).map(|address| address.identity().to_owned()),
            Backing::PlaceholderUrl(url) => {
                let is_stored = |it: &Address| report.context.sources.pages.page(it).texts().next().is_some();
                Address::parse(url).filter(is_stored).map(|address| address.identity().to_owned())
            }
            Backing::Name(name) => Some(name.to_lowercase()),
            _ => linked_files(report.document, &citation.text, report.path).find(|path| {
                path != report.path && report.context.files.is_file(path) && !report.context.is_set_up(path)
            }),
        });
    }
    sources.len()
}

/// From a field of the front matter or a labelled line near the top, or else from the file's name.
fn date_of(report: &Report) -> Option<Date> {
    let fields = report.document.fields().iter().filter(|field| DATE_FIELDS.has(&field.name));
    let written = fields.flat_map(|field| &field.values).find_map(|value| date_in(value));
    written.or_else(|| date_in(source::name_of(report.path)))?.parse().ok()
}
