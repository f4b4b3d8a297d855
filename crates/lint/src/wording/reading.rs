//! What the reader gets from a check, and the file that it is read from.

use super::clause::RuleText;
use super::node::Node;

/// One check that a rule asks for.
#[derive(Clone, Default, PartialEq)]
pub struct Reading {
    /// The reader fills it in.
    pub check: &'static str,
    /// The keys of the equivalent block.
    pub values: toml::Table,
    /// A warning even in a file of hard rules.
    pub soft: bool,
    /// Where its words start, for the order of readings of one rank.
    pub start: usize,
    /// The check enforces less than its words ask for, so they stay unread too.
    pub is_partial: bool,
    /// The kind of document that it may be meant for. If those for several kinds cannot all hold, a file gets none.
    pub kind: Option<String>,
    /// Entries of its list that it does not look for.
    pub left_out: Vec<String>,
    /// Remarks on its entries that no key can say.
    pub unread: Vec<String>,
    /// The nodes of the list or template that it takes, which are no rules of their own.
    pub arguments: Vec<usize>,
    pub notes: Vec<SectionNote>,
}

impl Reading {
    pub fn new(soft: bool) -> Reading {
        Reading { soft, ..Reading::default() }
    }

    pub fn set(&mut self, key: &str, value: impl Into<toml::Value>) {
        self.values.insert(key.to_owned(), value.into());
    }

    /// Whether the two give one key different values, or leave no room between a `min` and a `max`.
    pub fn contradicts(&self, other: &Reading) -> bool {
        let differs = |(key, value)| other.values.get(key).is_some_and(|theirs| theirs != value);
        let bound = |reading: &Reading, key| reading.values.get(key).and_then(toml::Value::as_integer);
        let exceeds =
            |one, other| bound(one, "min").zip(bound(other, "max")).is_some_and(|(min, max)| min > max);
        self.check == other.check
            && (self.values.iter().any(differs) || exceeds(self, other) || exceeds(other, self))
    }

    /// Whether both would run the same check.
    pub fn is_like(&self, other: &Reading) -> bool {
        (self.check, self.soft, &self.values) == (other.check, other.soft, &other.values)
    }
}

/// What a rule says of one of its sections, such as "200-300 words".
#[derive(Clone, PartialEq)]
pub struct SectionNote {
    pub node: usize,
    pub title: String,
    pub text: String,
}

/// A rule file whose nodes have each been read.
pub struct FileText<'a> {
    pub nodes: &'a [Node],
    /// None for code, a table, an argument, and what does not hold for reports.
    pub rules: Vec<Option<RuleText<'a>>>,
    pub readings: Vec<Vec<Reading>>,
    /// For an argument, the node of its rule.
    pub owners: Vec<Option<usize>>,
}

impl<'a> FileText<'a> {
    /// Each rule with its node.
    pub fn rules(&self) -> impl Iterator<Item = (usize, &RuleText<'a>)> {
        let rules = self.rules.iter().enumerate().filter(|(at, _)| self.owners[*at].is_none());
        rules.filter_map(|(at, rule)| Some((at, rule.as_ref()?)))
    }
}
