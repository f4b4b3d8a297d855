//! The arguments that a form takes from a clause, and how they become the keys of a check.

use base::words::word_groups;
use toml::Value;

use crate::wording::bound::{self, COMPARISON};
use crate::wording::*;

word_groups!("rules/arguments.txt":
    DAYS = "days", WEEKS = "weeks", MONTHS = "months", YEARS = "years",
    DOMAIN_ENDINGS = "domain-endings",
    DATE_SLOTS = "date-slots", NUMBER_SLOTS = "number-slots", NAME_SLOTS = "name-slots",
);

#[derive(Clone, Copy)]
pub enum Capture {
    /// `$min` and `$max`. A bare figure is the least.
    Bounds,
    /// The same, but a bare figure is an aim.
    Size,
    Days,
    /// A section's, with the word for a section if one follows.
    Title,
    /// Joined by "and".
    Quotes,
    /// Quotations of which one is enough.
    Labels,
    /// Two or more, with or without quotation marks.
    Names,
    Domains,
    /// A file's name with placeholders, as `$template`.
    FileName,
    /// One word of a group, under the group's name.
    Word(&'static str),
}

#[derive(Default)]
pub struct Captured {
    values: Vec<(&'static str, Value)>,
    pub is_soft: bool,
}

impl Capture {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "bounds" => Self::Bounds,
            "size" => Self::Size,
            "days" => Self::Days,
            "title" => Self::Title,
            "quotes" => Self::Quotes,
            "labels" => Self::Labels,
            "names" => Self::Names,
            "domains" => Self::Domains,
            "file-name" => Self::FileName,
            _ => return None,
        })
    }

    pub fn most_words(self) -> usize {
        match self {
            Self::Bounds | Self::Size | Self::FileName | Self::Word(_) => 1,
            Self::Days => 2,
            Self::Title => 6,
            Self::Quotes | Self::Labels | Self::Names | Self::Domains => 48,
        }
    }

    /// `words` lie in `clause`, and `after` follows them. `later` holds the classes of the slots to come.
    pub fn read(self, words: &[Token], after: &[Token], clause: &[Token], later: Class) -> Option<Captured> {
        let is_whole_list = !goes_on_listing(after);
        let (name, value) = match self {
            Self::Bounds | Self::Size => return bounds(&words[0], clause, matches!(self, Self::Size)),
            Self::Days => ("days", days(words)?.into()),
            Self::Title => ("title", section_title(words)?.into()),
            Self::FileName => ("template", file_template(&words[0])?.into()),
            Self::Word(name) => {
                (name.split('/').next()?, words[0].text.trim_matches(['*', ':', '：']).into())
            }
            Self::Labels => ("labels", quotes(words, OR).filter(|_| is_whole_list)?.into()),
            Self::Quotes => ("quotes", quotes(words, AND).filter(|_| is_whole_list)?.into()),
            Self::Names => ("names", names(words, later).filter(|_| is_whole_list)?.into()),
            Self::Domains => ("domains", domains(words).filter(|_| is_whole_list)?.into()),
        };
        Some(Captured { values: vec![(name, value)], is_soft: false })
    }
}

impl Captured {
    pub fn of_softness(is_soft: bool) -> Self {
        Self { values: Vec::new(), is_soft }
    }

    /// Always true, so that it can end a chain of conditions.
    pub fn add(&mut self, other: Captured) -> bool {
        self.values.extend(other.values);
        self.is_soft |= other.is_soft;
        true
    }

    /// The keys with their `$name`s filled in. One that names what was not captured is left out, but a limit that
    /// gives none of the bounds that the keys ask for is another rule.
    pub fn fill(&self, keys: &str) -> Option<toml::Table> {
        let is_lacking = |bound: &str| !keys.contains(&format!("\"${bound}\"")) || self.get(bound).is_none();
        if (keys.contains("\"$min\"") || keys.contains("\"$max\"")) && is_lacking("min") && is_lacking("max")
        {
            return None;
        }
        let written: toml::Table = toml::from_str(&format!("keys = {{ {keys} }}")).expect("tested keys");
        let filled = written["keys"]
            .as_table()?
            .iter()
            .filter_map(|(key, value)| Some((key.clone(), self.filled(value)?)));
        Some(filled.collect())
    }

    fn filled(&self, value: &Value) -> Option<Value> {
        if let Value::Array(entries) = value {
            return entries.iter().map(|entry| self.filled(entry)).collect::<Option<_>>().map(Value::Array);
        }
        let named = value.as_str().and_then(|text| text.rsplit_once('$'));
        Some(match named.filter(|(_, name)| name.starts_with(char::is_alphabetic)) {
            None => value.clone(),
            Some(("", name)) => self.get(name)?.clone(),
            Some((lead, name)) => format!("{lead}{}", self.get(name)?.as_str()?).into(),
        })
    }

    fn get(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }
}

/// Whether what follows a list may be one more entry, which the capture could not read.
fn goes_on_listing(after: &[Token]) -> bool {
    let next = after.skip(SEPARATOR).until(BREAK);
    after.starts(SEPARATOR) && !next.has(MUST | BAN | REASON | EXCEPT) && !next.starts(ADVICE | EVERY)
}

fn bounds(figure: &Token, clause: &[Token], is_size: bool) -> Option<Captured> {
    let amount = bound::amount_of(figure)?;
    let is_bare = amount.from.is_none() && !clause.has(COMPARISON | BAN | SPLIT);
    let is_aim = is_bare && (is_size || clause.has(ROUGHLY));
    let (min, max) = match bound::read(clause, amount) {
        Some(bounds) => (bounds.min, bounds.max),
        // Nobody would call less than half of a figure, or more than twice, "about" that figure.
        None if is_aim => (Some(amount.value / 2), Some(amount.value.saturating_mul(2))),
        // A least size of one sentence would say nothing.
        None if is_bare && amount.value == 1 && clause.ends(SENTENCE | PARAGRAPH) => (Some(1), Some(1)),
        None if is_bare => (Some(amount.value), None),
        None => return None,
    };
    let values = [("min", min.filter(|min| *min > 0)), ("max", max.filter(|max| *max > 0))];
    let values = values.into_iter().filter_map(|(name, value)| Some((name, value?.into())));
    Some(Captured { values: values.collect(), is_soft: is_aim })
}

/// Months and years are rounded up, so that nothing within the limit is over it.
fn days(words: &[Token]) -> Option<i64> {
    let [figure, unit] = words else { return None };
    let (count, unit) = (bound::amount_of(figure)?.value as f64, plain_form(unit.text));
    let units = [(&DAYS, 1.0), (&WEEKS, 7.0), (&MONTHS, 365.25 / 12.0), (&YEARS, 365.25)];
    units.iter().find(|(names, _)| names.has(&unit)).map(|(_, days)| (count * days).ceil() as i64)
}

fn section_title(words: &[Token]) -> Option<String> {
    let is_section = words.ends(SECTION) && !words.ends(PARAGRAPH | HEADING);
    match &words[..words.len() - usize::from(is_section)] {
        [quote] if quote.is(QUOTE) => {
            title(quote.text.trim_start_matches('#')).filter(|_| is_section || quote.text.starts_with('#'))
        }
        [word] if word.is(LONE_SECTION) || word.is(TITLE) && is_section => Some(word.text.to_owned()),
        words
            if is_section && !words.starts(PLAIN) && !words.has(QUOTE | BREAK | AMOUNT | LOCATIVE | HAVE) =>
        {
            title(&words.written()).filter(|title| is_bare_title(title) && is_familiar(title))
        }
        _ => None,
    }
}

fn quotes(words: &[Token], link: Class) -> Option<Vec<String>> {
    let is_list = words.starts(QUOTED | CODE) && words.ends(QUOTED | CODE);
    (is_list && words.only(QUOTED | CODE | COMMA | LIST_MARK | link | ARTICLE)).then(|| quotations(words))
}

fn names(words: &[Token], later: Class) -> Option<Vec<String>> {
    const LONGEST_NAME: usize = 4;
    let name = |entry: &[Token]| match entry {
        [quote] if quote.is(QUOTE) => Some(quote.text.to_owned()),
        _ => {
            // 中 is a filler, and the first character of 中性.
            let is_grammar =
                |word: &Token| word.is(PLAIN) && !word.is(REPORT) && word.text.chars().count() > 1;
            let fits = !entry.first().is_some_and(is_grammar)
                && !entry.has(QUOTE | BREAK | ASIDE | AMOUNT | COUNT | BAN | later.and(Class::OWN))
                && !entry.has(SUCH_AS_THESE | EXAMPLE | CONDITION);
            Some(entry.written()).filter(|name| fits && word_count(name) <= LONGEST_NAME)
        }
    };
    let names: Vec<String> = items(words).into_iter().map(name).collect::<Option<_>>()?;
    (names.len() > 1 && !words.starts(SEPARATOR) && !words.ends(SEPARATOR)).then_some(names)
}

fn domains(words: &[Token]) -> Option<Vec<String>> {
    let domain = |word: &Token| {
        let name = plain_form(word.text.trim_start_matches("*.").trim_end_matches([',', '/']));
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
        let ending = name.rsplit_once('.').filter(|(rest, _)| !rest.is_empty())?.1;
        (is_name && DOMAIN_ENDINGS.has(ending)).then(|| name.clone())
    };
    let listed = words.iter().filter(|word| !word.is(SEPARATOR));
    listed.map(domain).collect::<Option<_>>().filter(|_| !words.starts(SEPARATOR) && !words.ends(SEPARATOR))
}

/// `reports/YYYY-MM-DD-<topic>.md` is `{date}-{any}.md`. With no placeholder it names one file, which is no rule.
fn file_template(word: &Token) -> Option<String> {
    let name = word.text.rsplit('/').next()?.strip_suffix(".md").filter(|_| word.is(QUOTED | CODE))?;
    let (mut template, mut rest) = (String::new(), name);
    while let Some(c) = rest.chars().next() {
        let is_bracket = "{[<".contains(c);
        let len = match DATE_SLOTS.starts(rest).or_else(|| NAME_SLOTS.starts(rest).filter(|_| c.is_ascii())) {
            _ if is_bracket => rest.find(['}', ']', '>'])? + 1,
            Some(len) => len,
            None if c.is_alphanumeric() => rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()),
            None => c.len_utf8(),
        };
        let (written, after) = rest.split_at(len);
        let inner = if is_bracket { &written[1..len - 1] } else { written };
        template += match () {
            _ if inner.eq_ignore_ascii_case("yyyy-mm-dd") => "{date}",
            _ if NUMBER_SLOTS.has(inner) || DATE_SLOTS.has(inner) && !inner.contains(['-', '_']) => {
                "{number}"
            }
            _ if ["Qn", "QN", "Qx", "QX"].contains(&inner) => "Q{number}",
            _ if is_bracket || c == '*' || DATE_SLOTS.has(inner) || NAME_SLOTS.has(inner) => "{any}",
            _ if "$}]> ".contains(c) => return None,
            _ => written,
        };
        rest = after;
    }
    template.contains('{').then(|| template + ".md")
}
