//! Looks for a report's figure in a page: whether the page states it, and if not, what it says in its place.

mod basis;
mod digits;
mod index;
mod quotation;
mod rate;
mod setting;
mod terms;
mod time;

use std::cmp::Reverse;

use document::figures::{Agreement, Amount, Figure, Unit};
use document::{has_character, simplified};

use crate::{Page, Passage, Record, labels_of};
pub use digits::Digits;
pub use index::Index;
pub use quotation::{Folded, Quotation};
pub use setting::{Clash, Setting};
use terms::Terms;

/// In passages: how far from a figure the one that a claim really speaks of is looked for.
const REACH_IN_PROSE: usize = 6;
const REACH_IN_A_TABLE: usize = 40;

/// A figure of one or two digits needs words in common with its claim: the more, the longer the claim is.
const WORDS_FOR_ONE_MORE: usize = 8;
const MOST_NEEDED: usize = 2;
/// In words. A shorter passage has few to share.
const SHORT_PASSAGE: usize = 6;
const LARGE: f64 = 1e4;

/// A figure of a report.
pub struct Claimed {
    pub figure: Figure,
    /// `None` for a figure in words.
    pub digits: Option<Digits>,
    pub setting: Setting,
}

/// A passage of one of a page's records.
#[derive(Clone)]
pub struct Hit {
    pub record: usize,
    pub passage: Passage<'static>,
    /// The figure in it.
    pub place: std::ops::Range<usize>,
}

#[derive(Default)]
pub struct Search {
    pub found: Option<Hit>,
    /// Places with the right value that are about something else, each with the passage that shows it.
    pub clashes: Vec<(Clash, Hit)>,
}

/// A figure of a page.
struct Stated<'t> {
    figure: Figure,
    setting: Setting,
    passage: Passage<'t>,
}

/// How well a stated figure bears a claim out. The greater is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// It needs no word of the passages beside it.
    stands_alone: bool,
    agreement: Agreement,
    shared: usize,
}

impl Stated<'_> {
    fn hit(&self, record: usize, with_neighbours: bool) -> Hit {
        let passage = self.passage.clone().into_owned();
        let passage = if with_neighbours { passage } else { passage.without_neighbours() };
        Hit { record, passage, place: self.figure.text.clone() }
    }
}

/// The figures of a passage that are wanted.
fn stated_in(record: &Record, index: usize, is_wanted: impl Fn(&Figure) -> bool) -> Vec<Stated<'_>> {
    let (passage, figures) = record.text.read(index);
    let (text, header) = (simplified(&passage.text), simplified(&passage.header));
    let stated = figures.iter().filter(|figure| is_wanted(figure)).map(|figure| {
        let labels = labels_of(&text, &header, figure.text.start);
        let labels: Vec<&str> =
            labels.map(|(row, column)| column.into_iter().chain([row]).collect()).unwrap_or_default();
        let setting = Setting::new(&text, &figure.text, &figures, &labels);
        Stated { figure: figure.clone(), setting, passage: passage.clone() }
    });
    stated.collect()
}

/// The passages with a figure and at least so many of the words. Of a page in another language, none is read.
fn sharing(record: &Record, words: &Terms, least: usize) -> impl Iterator<Item = usize> {
    let may_share = |body| words.most_in(|c| has_character(body, c)) >= least;
    let index = record.text.body().is_none_or(may_share).then(|| record.index());
    index.into_iter().flat_map(move |index| index.sharing(words, least))
}

impl Claimed {
    pub fn search(&self, page: &Page) -> Search {
        let mut search = Search::default();
        let with_digits = |record: &Record| self.digits.map_or(Vec::new(), |it| record.text.with_digits(it));
        let tried = Vec::from_iter(page.texts().map(|(at, record)| (at, record, with_digits(record))));
        let by_digits = tried.iter().cloned();
        // Only what is not found by its digits needs all the figures of a page to be read.
        let by_value = tried.iter().map(|(at, record, tried)| {
            let mut indices = record.index().passages_with(&self.figure);
            indices.retain(|index| tried.binary_search(index).is_err());
            (*at, *record, indices)
        });
        for (at, record, indices) in by_digits.chain(by_value) {
            search.found = self.search_in(at, record, indices, &mut search.clashes);
            if search.found.is_some() {
                search.clashes.clear();
                break;
            }
        }
        search
    }

    fn search_in(
        &self,
        at: usize,
        record: &Record,
        indices: Vec<usize>,
        clashes: &mut Vec<(Clash, Hit)>,
    ) -> Option<Hit> {
        let (mut fitting, mut clashing) = (Vec::new(), Vec::new());
        for index in indices {
            for stated in stated_in(record, index, |figure| self.figure.agreement(figure).is_some()) {
                let near =
                    || Terms::of([&*simplified(&stated.passage.before), &*simplified(&stated.passage.after)]);
                match (self.fit(&stated.figure, &stated.setting, near), self.setting.clash(&stated.setting)) {
                    (Some(fit), None) => fitting.push((fit, index, stated)),
                    (Some(fit), Some(clash)) => {
                        clashes.push((clash, stated.hit(at, !fit.stands_alone)));
                        clashing.push((clash, fit.shared));
                    }
                    (None, _) => {}
                }
            }
        }
        // A page that gives the figure for another year, and repeats it elsewhere with none, still means that year.
        fitting.retain(|(fit, _, stated)| {
            let outweighs = |&(clash, shared): &(Clash, usize)| {
                shared >= fit.shared && !self.setting.is_upheld_by(&stated.setting, clash)
            };
            self.figure.amounts[0].has_few_digits() || !clashing.iter().any(outweighs)
        });
        fitting.sort_by_key(|(fit, index, _)| (Reverse(*fit), *index));
        fitting.iter().find_map(|(fit, index, stated)| {
            // The digits alone do not outweigh a figure that the page gives for the claim's own subject.
            let is_apart = fit.shared == 0 && stated.setting.has_words;
            let rival = self.rival_of(stated, record, *index).or_else(|| self.likelier_than(stated, record));
            match rival.or_else(|| is_apart.then(|| self.contradiction_in(record))?) {
                Some(rival) => {
                    clashes.push((Clash::Subject, rival.hit(at, false)));
                    None
                }
                None => Some(stated.hit(at, !fit.stands_alone)),
            }
        })
    }

    /// Whether another report's figure says what this one does.
    pub fn is_borne_out_by(&self, figure: &Figure, setting: &Setting) -> bool {
        self.fit(figure, setting, Terms::default).is_some() && self.setting.clash(setting).is_none()
    }

    /// Whether this says again what another figure of its own report does.
    pub fn repeats(&self, other: &Self) -> bool {
        self.figure.agreement(&other.figure).is_some_and(|(_, amount)| {
            self.setting.clash(&other.setting).is_none()
                && self.setting.has_subject_of(&other.setting, amount.has_few_digits())
        })
    }

    /// The plainest reading, unless a note over its table makes money of it.
    fn likeliest(&self) -> Amount {
        let money = self.figure.amounts.iter().find(|it| matches!(it.unit, Unit::Money(_)));
        *money.unwrap_or(&self.figure.amounts[0])
    }

    fn fit(&self, figure: &Figure, setting: &Setting, near: impl Fn() -> Terms) -> Option<Fit> {
        let (agreement, claimed) = self.figure.agreement(figure)?;
        let shared = self.setting.all.shared_count(&setting.all);
        let lacks_unit =
            figure.amounts[0].unit == Unit::Unstated && claimed.unit != Unit::Unstated && !setting.is_cell;
        let is_translated = self.setting.is_chinese != setting.is_chinese && setting.has_words;
        let (claim, is_weak) = (&self.setting, claimed.has_few_digits());
        // A number with no unit is anything at all, unless the words right beside it say what.
        let is_named = claim.own.shared_count(&setting.own) > 0
            || (claim.all.shared_count(&setting.own) > 0 && shared > 1);
        if lacks_unit
            && !is_named
            && claim.all.count() > 0
            && (is_weak || !is_translated)
            && !claimed.has_many_digits()
        {
            return None;
        }
        // `30 万元` stands in a page by chance far less often than `30` does.
        let most =
            if claimed.value >= LARGE || setting.all.count() < SHORT_PASSAGE { 1 } else { MOST_NEEDED };
        let needed = if is_weak && !is_translated {
            (1 + claim.all.count() / WORDS_FOR_ONE_MORE).min(most)
        } else {
            0
        };
        let needed = needed.min(claim.all.count());
        let stands_alone = shared >= needed;
        let with_near = || shared + self.setting.all.without(&setting.all).shared_count(&near());
        (stands_alone || with_near() >= needed).then_some(Fit { stands_alone, agreement, shared })
    }

    /// Whether `rival` fits this claim as well as `stated` does in all but its words: in time, way and kind.
    fn may_prefer(&self, rival: &Stated, stated: &Stated) -> bool {
        let (claim, own, theirs) = (&self.setting, &stated.setting, &rival.setting);
        let is_in_one_list = own.is_listed && rival.passage.at == stated.passage.at;
        !is_in_one_list
            && !claim.is_unlike(theirs, own)
            && claim.clash(theirs).is_none()
            && (!claim.has_year_of(own) || claim.has_year_of(theirs))
    }

    /// A figure near by, in a sentence or a cell of the same build, that is plainly the one about the claim's subject.
    fn rival_of<'t>(&self, stated: &Stated, record: &'t Record, index: usize) -> Option<Stated<'t>> {
        let (claim, own) = (&self.setting, &stated.setting);
        let (shared, lacked) = (claim.own.shared(&own.own), claim.own.without(&own.own));
        let is_parallel = shared.count() > 0 || own.is_cell;
        if !is_parallel || lacked.count() == 0 || own.own.without(&claim.all).count() == 0 {
            return None;
        }
        let reach = if own.is_cell { REACH_IN_A_TABLE } else { REACH_IN_PROSE };
        let around = index.saturating_sub(reach)..record.text.count().min(index + reach + 1);
        let unit = stated.figure.amounts[0].unit;
        let is_other = |figure: &Figure| {
            let theirs = figure.amounts[0].unit;
            (theirs == unit || (own.is_cell && ![theirs, unit].contains(&Unit::Percent)))
                && self.figure.agreement(figure).is_none()
        };
        let near = around.filter(|&other| {
            let (at, text) = record.text.words(other);
            at.abs_diff(stated.passage.at) <= reach && text.contains(|c: char| c.is_ascii_digit())
        });
        near.flat_map(|other| stated_in(record, other, is_other)).find(|rival| {
            let theirs = &rival.setting;
            // In another clause of the same sentence, the words that the claim lacks here may be meant for both.
            let gained = lacked.shared(&theirs.own);
            let gained =
                if rival.passage.at == stated.passage.at { gained } else { gained.without(&own.all) };
            // What the two cells' labels share, such as a unit, names no other subject.
            let foreign = theirs.own.without(&claim.all);
            let foreign = if own.is_cell { foreign.without(&own.own) } else { foreign };
            rival.passage.header == stated.passage.header
                && gained.count() > 0
                && shared.without(&theirs.own).count() == 0
                && foreign.count() * 4 <= theirs.own.count()
                && self.may_prefer(rival, stated)
        })
    }

    /// One or two digits may share a word with the claim by chance. That shows where another figure shares far more.
    fn likelier_than<'t>(&self, stated: &Stated, record: &'t Record) -> Option<Stated<'t>> {
        /// In words of the figures' own clauses.
        const LEAD: usize = 2;
        let (claim, (agreement, claimed)) = (&self.setting, self.figure.agreement(&stated.figure)?);
        let (own, all) =
            (claim.all.shared_count(&stated.setting.own), claim.all.shared_count(&stated.setting.all));
        let (least_own, least_all) = ((own + LEAD).max(2 * own), 2 * all + LEAD);
        let least = least_own.min(least_all);
        let is_doubtful = claimed.has_few_digits() || agreement == Agreement::Rounded;
        // The claim has all the words of this clause, and may add a name that the page gave earlier.
        let is_covered = own > 1 && own == stated.setting.own.count();
        if !is_doubtful || is_covered || claim.all.count() < least {
            return None;
        }
        let is_other = |figure: &Figure| {
            self.figure.agreement(figure).is_none()
                && figure.amounts.iter().any(|it| it.unit == claimed.unit || claimed.unit == Unit::Unstated)
        };
        let mut others =
            sharing(record, &claim.all, least).flat_map(|index| stated_in(record, index, is_other));
        others.find(|other| {
            let (their_own, their_all) =
                (claim.own.shared_count(&other.setting.own), claim.all.shared_count(&other.setting.all));
            let is_closer = their_own >= least_own && their_all >= all;
            (is_closer
                || (their_all >= least_all && their_own >= own.max(1) && !claim.has_value(&other.figure)))
                && self.may_prefer(other, stated)
        })
    }

    /// A figure that the page gives for the very subject and time of this one, and that the claim does not quote beside it.
    pub fn contradiction(&self, page: &Page) -> Option<Hit> {
        page.texts().find_map(|(at, record)| Some(self.contradiction_in(record)?.hit(at, false)))
    }

    fn contradiction_in<'t>(&self, record: &'t Record) -> Option<Stated<'t>> {
        let (claim, units) = (&self.setting, [self.figure.amounts[0].unit, self.likeliest().unit]);
        let least = (claim.own.count() * 2).div_ceil(3).max(1);
        let is_other = |figure: &Figure| {
            figure.amounts.iter().any(|it| units.contains(&it.unit))
                && self.figure.agreement(figure).is_none()
                && !claim.has_value(figure)
        };
        let mut others =
            sharing(record, &claim.own, least).flat_map(|index| stated_in(record, index, is_other));
        let is_it = |other: &Stated| {
            claim.own.shared_count(&other.setting.all) >= least
                    && claim.own.shared_count(&other.setting.own) > 0
                    && claim.is_of_time_of(&other.setting)
                    // One word names a subject only if the page has no other for it, and gives the same year.
                    && (least > 1 || other.setting.own.count() == 1 && claim.has_year_of(&other.setting))
        };
        others.find(is_it)
    }

    /// The very figure, in a passage that does not seem to be about the claim.
    pub fn in_other_words(&self, page: &Page) -> Option<Hit> {
        let is_same = |figure: &Figure| {
            let has_unit = |unit| figure.amounts.iter().any(|it| it.unit == unit);
            matches!(self.figure.agreement(figure), Some((Agreement::Exact, claimed)) if has_unit(claimed.unit))
        };
        page.texts().find_map(|(at, record)| {
            let passages = record.index().passages_with(&self.figure).into_iter();
            passages.flat_map(|index| stated_in(record, index, is_same)).next().map(|it| it.hit(at, false))
        })
    }

    /// The figure that the page gives where the claim gives its own.
    pub fn instead(&self, page: &Page) -> Option<Hit> {
        /// Passages whose figures are looked at closely.
        const MOST_PASSAGES: usize = 6;
        let claimed = self.likeliest();
        let is_like = |figure: &Figure| {
            self.figure.agreement(figure).is_none()
                && (figure.is_exact() || !self.figure.is_exact())
                && figure.amounts.iter().any(|it| claimed.may_be_meant_for(it))
        };
        let candidates = page.texts().flat_map(|(at, record)| {
            let closest = record.index().closest_to(&claimed, &self.setting.all).take(MOST_PASSAGES);
            closest
                .flat_map(|index| stated_in(record, index, is_like))
                .map(move |stated| (at, stated))
                .collect::<Vec<_>>()
        });
        let scored = candidates.filter_map(|(at, stated)| {
            let (own, all) = (
                self.setting.own.shared_count(&stated.setting.own),
                self.setting.all.shared_count(&stated.setting.all),
            );
            let has_same_digits =
                stated.figure.amounts[0].has_digits_of(&claimed) && (all > 0 || !claimed.has_few_digits());
            let is_about_it = own > 0 && (own >= 3 || own * 2 >= self.setting.own.count());
            let distance = (stated.figure.amounts[0].value / claimed.value).ln().abs();
            let is_in_step = self.setting.clash(&stated.setting).is_none();
            let rank = (
                has_same_digits,
                is_in_step,
                2 * own + all,
                Reverse((distance * 1000.0) as u64),
                Reverse(stated.passage.at),
            );
            (has_same_digits || is_about_it).then_some((rank, at, stated))
        });
        scored.max_by_key(|(rank, ..)| *rank).map(|(_, at, stated)| stated.hit(at, false))
    }
}
