//! The value of a figure, and when two values agree: `$2.87B` is `28.7 亿美元`.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Amount {
    pub value: f64,
    /// The value of the last digit shown.
    pub(super) step: f64,
    /// The same, without the zeros that pad a whole number.
    pub(super) round: f64,
    pub unit: Unit,
    /// How many of `unit` the written one is, such as 1,000 for kilometres.
    pub(super) factor: f32,
    pub(super) hedge: Hedge,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unit {
    /// The codes that its sign may stand for, or `$` for a dollar that says no more.
    Money(&'static str),
    Percent,
    Multiple,
    Measure(&'static str),
    /// A measure that no list converts.
    OtherMeasure,
    Count,
    Rank,
    Unstated,
}

/// How far its writer says that a figure is from the true value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hedge {
    None,
    /// Rounded to the digits that it shows, without a word.
    Rounded,
    About,
    Over,
    Under,
    /// `数十亿`: from this value to ten times as much.
    Several,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Rounded,
    Exact,
}

/// From three digits on, a figure may be rounded without a word, and seldom stands in a page by chance.
const FEW_DIGITS: u64 = 100;
/// How far a round figure may be from the true one, as a share of it: "about 100" is not 140.
const REACH_OF_ABOUT: f64 = 0.05;
const REACH_OF_OVER: f64 = 0.15;
const REACH_OF_UNDER: f64 = 0.08;
const EPSILON: f64 = 1e-11;

impl Unit {
    /// A missing unit fits any.
    pub fn fits(self, stated: Self) -> bool {
        match (self, stated) {
            (Self::Rank, _) | (_, Self::Rank) if self != stated => stated == Self::Unstated,
            (Self::Unstated, _) | (_, Self::Unstated) => true,
            (Self::Money("$"), Self::Money(stated)) => ["$", "USD"].contains(&stated),
            // A page in Sydney or Toronto does not say which dollar it means.
            (Self::Money(code), Self::Money("$")) => code.ends_with('D'),
            (Self::Money(one), Self::Money(other)) => one.split(' ').any(|code| other.contains(code)),
            (Self::OtherMeasure, Self::Measure(_) | Self::Count)
            | (Self::Measure(_) | Self::Count, Self::OtherMeasure) => true,
            _ => self == stated,
        }
    }

    /// Whether the two could answer one question, as dollars and euros could.
    pub fn is_like(self, other: Self) -> bool {
        matches!((self, other), (Self::Money(_), Self::Money(_))) || self == other
    }
}

impl Amount {
    pub(super) fn new(value: f64, step: f64) -> Self {
        let mut amount =
            Self { value, step, round: step, unit: Unit::Unstated, factor: 1.0, hedge: Hedge::None };
        if step >= 1.0 {
            amount.round = amount.significand().1;
        }
        amount
    }

    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, step: self.step * factor, round: self.round * factor, ..self }
    }

    pub(super) fn with_unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    /// `1亿` and `2000万` as one.
    pub(super) fn plus(self, smaller: Self) -> Self {
        Self { value: self.value + smaller.value, ..smaller }
    }

    /// The same, allowed to be rounded to the digits that it shows, however few.
    pub fn rounded(self) -> Self {
        Self { hedge: if self.hedge == Hedge::None { Hedge::Rounded } else { self.hedge }, ..self }
    }

    /// Its digits without the zeros that pad them, and the value of the last.
    fn significand(&self) -> (u64, f64) {
        let (mut digits, mut step) = ((self.value / self.step).round() as u64, self.step);
        while digits > 0 && digits.is_multiple_of(10) {
            (digits, step) = (digits / 10, step * 10.0);
        }
        (digits, step)
    }

    /// One and two digits stand in most pages by chance.
    pub fn has_few_digits(&self) -> bool {
        self.significand().0 < FEW_DIGITS
    }

    /// Five digits stand in next to none.
    pub fn has_many_digits(&self) -> bool {
        self.significand().0 >= 100 * FEW_DIGITS
    }

    /// `8.6 亿` and `8.6 billion`: a slip of the scale.
    pub fn has_digits_of(&self, other: &Self) -> bool {
        self.significand().0 == other.significand().0
    }

    /// Whether this amount, which a report claims, could be a slip for what a source has `stated`.
    pub fn may_be_meant_for(&self, stated: &Self) -> bool {
        stated.unit.is_like(self.unit)
            || self.unit == Unit::Unstated
            || (stated.unit == Unit::Unstated && !self.has_few_digits() && self.has_digits_of(stated))
    }

    /// The least and the greatest value that this one may stand for.
    pub fn bounds(&self) -> (f64, f64) {
        let (value, shown, round) = (self.value, self.step, self.round);
        let bound = |reach: f64| 0.999 * shown.max(round.min(value * reach));
        let (below, above) = match self.hedge {
            // `250` has three digits, but 99.6% is not 100%.
            Hedge::None if (value / shown).round() <= FEW_DIGITS as f64 => (0.0, 0.0),
            Hedge::None if (value / round).round() < FEW_DIGITS as f64 => (shown / 2.0, shown / 2.0),
            Hedge::None => (round / 2.0, round / 2.0),
            Hedge::Rounded => (shown / 2.0, shown / 2.0),
            Hedge::About => {
                let reach = shown.max(round.min(2.0 * value * REACH_OF_ABOUT)) / 2.0;
                (reach, reach)
            }
            Hedge::Over => (0.0, bound(REACH_OF_OVER)),
            Hedge::Under => (bound(REACH_OF_UNDER), 0.0),
            Hedge::Several => (0.0, 9.0 * value),
        };
        (value - below - value * EPSILON, value + above + value * EPSILON)
    }

    /// The same in a calculation, where any figure may be off by half a unit of its last digit.
    pub fn leeway(&self) -> (f64, f64) {
        let (value, half) = (self.value, self.step / 2.0);
        let padding = |most: f64| half.max((self.round / 2.0).min(value * most));
        let (below, above) = match self.hedge {
            // The zeros of `45,000` are seldom digits.
            Hedge::None | Hedge::Rounded if self.round > 99.0 * self.step && value > 999.0 * self.step => {
                (padding(0.01), padding(0.01))
            }
            Hedge::None | Hedge::Rounded => (half, half),
            Hedge::About => (padding(0.1).max(value * 0.02), padding(0.1).max(value * 0.02)),
            Hedge::Over => (half, self.step.max(value * 0.25)),
            Hedge::Under => (self.step.max(value * REACH_OF_OVER), half),
            Hedge::Several => (0.0, 9.0 * value),
        };
        (value - below - value * EPSILON, value + above + value * EPSILON)
    }

    /// The same, as if "about" stood before it.
    pub fn roughly(self) -> Self {
        Self { hedge: if self.hedge == Hedge::None { Hedge::About } else { self.hedge }, ..self }
    }

    /// The items, of some in the order of their values, whose amounts this one agrees with.
    pub fn agreeing<'i, T>(
        &self,
        sorted: &'i [T],
        amount_of: fn(&T) -> &Self,
    ) -> impl Iterator<Item = &'i T> {
        let (low, high) = self.bounds();
        let from_low = sorted[sorted.partition_point(|item| amount_of(item).value < low)..].iter();
        let near = from_low.take_while(move |item| amount_of(item).value <= high);
        near.filter(move |item| self.agreement(amount_of(item)).is_some())
    }

    /// Whether this amount, which a report claims, says what a source has `stated`.
    pub fn agreement(&self, stated: &Self) -> Option<Agreement> {
        // A page may give the unit once, far from its figures.
        let in_own_unit = self.value / f64::from(self.factor);
        if stated.unit == Unit::Unstated
            && self.factor != 1.0
            && (in_own_unit / stated.value - 1.0).abs() < 1e-6
        {
            return Some(Agreement::Exact);
        }
        let (low, high) = self.bounds();
        let is_vague = stated.hedge == Hedge::Several && self.hedge != Hedge::Several;
        if is_vague || !self.unit.fits(stated.unit) || !(low..=high).contains(&stated.value) {
            return None;
        }
        let is_exact = (self.value - stated.value).abs() <= self.value * EPSILON;
        Some(if is_exact { Agreement::Exact } else { Agreement::Rounded })
    }
}
