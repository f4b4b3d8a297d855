//! Formulas: `141.80 / 10.84 = 13.08x`, `$420M (1,200 shops × $350,000)`.

use std::ops::Range;
use std::sync::LazyLock;

use base::marks::{self, any_of};
use base::words::{Tagged, word_groups};
use document::chars::{is_letter, is_word_char};
use document::figures::{self, Unit};
use document::{Document, Extent};

use super::interval::{Fit, Interval};
use super::passage::{Number, Passage, is_short_name};
use super::{Calculation, Derivation};
use crate::checks::fault::quote;

word_groups!("reports/arithmetic.txt": PRICES_FOR_MANY = "prices-for-many");

const OPERATORS: [char; 12] = ['+', '＋', '-', '–', '－', '×', '*', '✕', '/', '÷', '／', '^'];
const EQUALS: [char; 3] = ['=', '＝', '≈'];
const OPENING: [char; 2] = ['(', '（'];
const CLOSING: [char; 2] = [')', '）'];
const CLAUSE_ENDS: [char; 11] = [',', '，', ';', '；', ':', '：', '。', '→', '=', '＝', '≈'];
const MOST_OPERANDS: usize = 40;
/// Quarters, months, weeks and days of a year.
const CALENDAR: [f64; 4] = [4.0, 12.0, 52.0, 365.0];
const SCALES: [f64; 6] = [1e3, 1e4, 1e6, 1e8, 1e9, 1e12];

/// What joins an operand to the one before it.
#[derive(Clone, Copy)]
struct Joint {
    closed: usize,
    /// One of `+-*/^`.
    operator: char,
    opened: usize,
    /// `10-20` and `80/20` may be no calculation.
    is_tight: bool,
}

struct Formula<'p> {
    passage: &'p Passage,
    operands: &'p [Number],
    joints: Vec<Joint>,
    /// The brackets before the first operand.
    opened: usize,
    result: Number,
    /// Nothing suggests that it has more terms, or means something else.
    is_plain: bool,
}

pub fn find(document: &Document, sentence: &Extent) -> Vec<Calculation> {
    let text = document.simplified(sentence);
    let is_worked = |remark: &Extent| document.text(remark).contains(['×', '÷', '+', '*', '/']);
    let may_show_one = marks::first(text.as_bytes(), |ahead| any_of!(ahead, "=", "≈", "＝")).is_some()
        || document.remarks_in(sentence).iter().any(is_worked);
    if !may_show_one || text.bytes().filter(u8::is_ascii_digit).count() < 3 {
        return Vec::new();
    }
    let passage = read(document, sentence);
    let (count, mut found, mut first) = (passage.numbers.len(), Vec::new(), 0);
    while first < count {
        let joints: Vec<Joint> = (first + 1..count).map_while(|index| joint(&passage, index)).collect();
        let run = first..first + joints.len() + 1;
        first = run.end;
        if (2..=MOST_OPERANDS).contains(&run.len()) {
            found.extend(Formula::around(&passage, run, joints).and_then(|it| it.judge(document)));
        }
    }
    found
}

/// Reads the numbers with the operators hidden, which would pass for units, ranges and fractions.
fn read(document: &Document, sentence: &Extent) -> Passage {
    let mut passage = Passage::of(document, sentence);
    passage.text = passage.text.replace(" x ", " * ");
    let mut hidden = passage.text.clone();
    for (at, operator) in passage.text.match_indices(OPERATORS) {
        let next = passage.text[at + operator.len()..].trim_start();
        let is_suffix = ["×", "+"].contains(&operator)
            && !next.starts_with(|c: char| c.is_alphanumeric() || "$€£¥￥(（~".contains(c));
        let is_in_a_name = operator == "-" && passage.text[..at].ends_with(|c: char| c.is_ascii_uppercase());
        if !is_suffix && !is_in_a_name {
            hidden.replace_range(at..at + operator.len(), &"|".repeat(operator.len()));
        }
    }
    let mut figures = figures::find(&hidden);
    figures.retain(|figure| {
        let (before, after) = (&hidden[..figure.text.start], &hidden[figure.text.end..]);
        let is_sign = |c: char| c == '|' || EQUALS.contains(&c);
        let is_worked_on = after.trim_start().starts_with(is_sign)
            || (before.trim_end().ends_with(is_sign) && !after.trim_start().starts_with(is_letter));
        !figure.is_pointer
            || (is_worked_on
                && !before.ends_with(is_word_char)
                && !hidden[figure.text.clone()].ends_with('年'))
    });
    passage.with(&figures)
}

/// The gap after a number, without the `/share` of its unit.
fn gap_after(passage: &Passage, index: usize) -> &str {
    let gap = passage.gap(index + 1);
    let per =
        gap.strip_prefix('/').filter(|it| it.starts_with(is_letter) && !passage.numbers[index].is_bare());
    per.filter(|rest| rest.contains(OPERATORS) || rest.contains(EQUALS)).unwrap_or(gap)
}

/// How many of `brackets` stand among the few words of `text`.
fn brackets_in(text: &str, brackets: [char; 2]) -> Option<usize> {
    is_short_name(&text.replace(brackets, "")).then(|| text.matches(brackets).count())
}

fn without_sign<'t>(text: &'t str, number: &Number) -> &'t str {
    text.strip_suffix(['-', '+', '–']).filter(|_| number.sign.is_some()).unwrap_or(text)
}

fn joint(passage: &Passage, index: usize) -> Option<Joint> {
    let gap = gap_after(passage, index - 1);
    let (at, written) = gap.match_indices(OPERATORS).next()?;
    let operator = match written {
        "+" | "＋" => '+',
        "-" | "–" | "－" => '-',
        "/" | "÷" | "／" => '/',
        "^" => '^',
        _ => '*',
    };
    let (before, after) = (&gap[..at], &gap[at + written.len()..]);
    let is_hyphen = operator == '-' && (after.starts_with(is_word_char) || before.ends_with(is_word_char));
    let is_of_a_unit = operator == '/' && before.is_empty() && after.starts_with(is_word_char);
    let is_sign = after.is_empty() && passage.numbers[index].sign.is_some();
    Some(Joint {
        closed: brackets_in(before, CLOSING)?,
        operator,
        opened: brackets_in(without_sign(after, &passage.numbers[index]), OPENING)?,
        is_tight: gap == written && "-/".contains(operator),
    })
    .filter(|_| !(is_hyphen || is_of_a_unit || is_sign && operator == '-'))
}

/// The sign of equality in `gap`, if only brackets and a few words stand beside it.
fn equality<'g>(gap: &'g str, next: &Number) -> Option<&'g str> {
    let (at, sign) = gap.match_indices(EQUALS).next()?;
    brackets_in(&gap[..at], CLOSING)?;
    brackets_in(without_sign(&gap[at + sign.len()..], next), OPENING).map(|_| sign)
}

impl<'p> Formula<'p> {
    /// The formula whose operands are the numbers of `run`, if a result stands after or before them.
    fn around(passage: &'p Passage, run: Range<usize>, joints: Vec<Joint>) -> Option<Self> {
        let numbers = &passage.numbers;
        let (lead, rest) = (passage.gap(run.start), gap_after(passage, run.end - 1));
        let lead = without_sign(lead, &numbers[run.start]);
        let depths = joints.iter().scan(0, |depth: &mut isize, joint| {
            let lowest = *depth - joint.closed as isize;
            *depth = lowest + joint.opened as isize;
            Some(lowest)
        });
        let opened = depths.min()?.min(0).unsigned_abs();
        let is_alone = |index: usize| {
            let is_joined = |at: usize| (1..numbers.len()).contains(&at) && joint(passage, at).is_some();
            !is_joined(index) && !is_joined(index + 1) && !passage.is_end_of_a_range(index)
        };
        let clause = lead.rsplit(CLAUSE_ENDS).next().unwrap_or(lead);
        let (index, sign, is_whole) = match numbers.get(run.end).and_then(|next| equality(rest, next)) {
            Some(sign) => {
                let starts_clause = run.start == 0 || clause.len() < lead.len() || lead.contains(OPENING);
                let after = gap_after(passage, run.end).trim_start();
                let goes_on = after.starts_with(['*', '×', '÷', '^']) || after.starts_with("/ ");
                (run.end, sign, starts_clause && !clause.contains(OPERATORS) && !goes_on)
            }
            None => {
                let index = run.start.checked_sub(1)?;
                let is_aside = brackets_in(lead, OPENING) == Some(opened + 1) && rest.contains(CLOSING);
                let sign = equality(lead, &numbers[run.start]).or(is_aside.then_some("="))?;
                let tail = rest.split(CLOSING).next()?.trim_end_matches(['.', '。']);
                // Brackets also hold lists and ratios that only go with a figure.
                let is_product = joints.iter().any(|joint| joint.operator == '*');
                let shares_unit = numbers[run.clone()].iter().any(|it| it.unit() == numbers[index].unit());
                let is_result = matches!(numbers[index].unit(), Unit::Money(_))
                    && shares_unit
                    && !passage.gap(index).trim_end().ends_with(OPERATORS);
                (
                    index,
                    sign,
                    is_result
                        && is_short_name(tail)
                        && (!is_aside || is_product && !lead.contains(is_letter)),
                )
            }
        };
        let (mut result, operands) = (numbers[index].clone(), &numbers[run.clone()]);
        if sign == "≈" {
            result.amount = result.amount.roughly();
        }
        let is_whole_number = |it: &Number| it.is_bare() && !passage.written(it).contains('.');
        let is_code = operands.iter().chain([&result]).all(is_whole_number)
            && !passage.gap(run.start + 1).contains([' ', '×', '÷']);
        let may_be_range = joints.iter().zip(operands.windows(2)).any(|(joint, pair)| {
            joint.is_tight && joint.operator == '-' && pair[0].unscaled().value < pair[1].unscaled().value
        });
        let is_plain = is_whole && !is_code && !may_be_range && opened <= clause.matches(OPENING).count();
        is_alone(index).then_some(Self { passage, operands, joints, opened, result, is_plain })
    }

    /// Which operands claim nothing. They are exact, and need no source.
    fn constants(&self) -> Vec<bool> {
        let (mut has_factor, mut exponent_depth) = (false, None);
        let mut depth = self.opened;
        let constants = self.operands.iter().enumerate().map(|(index, number)| {
            let joint = index.checked_sub(1).map(|before| self.joints[before]);
            if let Some(joint) = joint {
                depth = depth.saturating_sub(joint.closed);
                exponent_depth = exponent_depth.filter(|outer| depth > *outer);
                exponent_depth = exponent_depth.or((joint.operator == '^').then_some(depth));
                depth += joint.opened;
            }
            let (value, operator) = (number.amount.value, joint.map(|joint| joint.operator));
            let is_factor = matches!(operator, Some('*' | '/'));
            let is_whole = !self.passage.written(number).contains('.') && !number.is_scaled();
            let is_period =
                matches!(number.unit(), Unit::Measure("month" | "week" | "day")) || number.is_bare();
            let is_count = index + 1 == self.operands.len() && operator == Some('/') && value == index as f64;
            is_whole
                && match number.unit() {
                    Unit::Percent => value == 100.0,
                    Unit::Unstated if value == 1.0 || exponent_depth.is_some() => true,
                    Unit::Unstated if value == 100.0 => {
                        let beside = operator.or(self.joints.first().map(|joint| joint.operator));
                        beside == Some('*') && self.result.unit() == Unit::Percent
                    }
                    _ if is_period && is_factor && (CALENDAR.contains(&value) || is_count) => {
                        !std::mem::replace(&mut has_factor, true)
                    }
                    _ => false,
                }
        });
        constants.collect()
    }

    fn compute(&self, constants: &[bool], value_of: fn(&Number) -> Interval) -> Interval {
        let rank = |operator| ["(", "+-", "*/", "^"].iter().position(|it| it.contains(operator));
        let (mut values, mut pending) = (Vec::<Interval>::new(), vec!['('; self.opened]);
        let reduce = |values: &mut Vec<Interval>, pending: &mut Vec<char>, next: char| {
            while let Some(operator) = pending.pop_if(|operator| rank(*operator) >= rank(next)) {
                let Some((right, left)) = values.pop().zip(values.pop()) else { return };
                values.push(match operator {
                    '+' => left + right,
                    '-' => left - right,
                    '*' => left * right,
                    '/' => left / right,
                    _ => left.pow(right),
                });
            }
        };
        for (index, number) in self.operands.iter().enumerate() {
            let value =
                if number.unit() == Unit::Percent { number.interval().times(0.01) } else { value_of(number) };
            values.push(if constants[index] { Interval::exactly(value.value) } else { value });
            let joint = self.joints.get(index);
            for _ in 0..joint.map_or(pending.len(), |joint| joint.closed) {
                reduce(&mut values, &mut pending, '+');
                pending.pop();
            }
            if let Some(joint) = joint {
                reduce(&mut values, &mut pending, joint.operator);
                pending.push(joint.operator);
                pending.extend(std::iter::repeat_n('(', joint.opened));
            }
        }
        values.pop().unwrap_or(Interval::exactly(f64::NAN))
    }

    fn judge(&self, document: &Document) -> Option<Calculation> {
        let (passage, result, constants) = (self.passage, &self.result, self.constants());
        let of_kind =
            |wanted| self.operands.iter().zip(&constants).filter(move |it| *it.1 == wanted).map(|it| it.0);
        let terms = || of_kind(false).chain([result]);
        let is_percent = result.unit() == Unit::Percent;
        let has_hundred = of_kind(true).any(|it| it.is_bare() && it.amount.value == 100.0);
        let in_unit = |it: Interval| if is_percent && !has_hundred { it.times(100.0) } else { it };
        let fit = |it: Interval| if result.sign.is_some() { it } else { it.abs() }.fit(result.interval());
        let computed = in_unit(self.compute(&constants, Number::interval));
        let of_digits = in_unit(self.compute(&constants, Number::unscaled)).times(result.scale);

        // `87051 - 41518 = 45533 亿元` gives its scale once.
        let scaled: Vec<&Number> = terms().filter(|it| it.is_scaled()).collect();
        let has_bare = terms().any(Number::is_bare);
        let has_measure = terms().any(|it| matches!(it.unit(), Unit::Measure(_) | Unit::OtherMeasure));
        let has_one_scale = (has_bare || has_measure) && scaled.iter().all(|it| it.has_scale_of(scaled[0]));
        let best = fit(computed).max(if has_one_scale { fit(of_digits) } else { Fit::Wrong });
        // `41% × 1 = 41%` only says its operand again.
        let is_idle = of_kind(false).any(|it| it.amount.value == result.amount.value);
        if best == Fit::Follows && !is_idle {
            let places = |wanted| of_kind(wanted).map(|it| passage.extent(it)).collect();
            let (result, operands, constants) = (passage.extent(result), places(false), places(true));
            return Some(Calculation::Right(Derivation { result, operands, constants, is_formula: true }));
        }

        let is_price_for_many = |price: &Number| {
            let after = passage.text[price.place.end..].trim_start();
            PRICES_FOR_MANY.starts(after).is_some_and(|length| !after[length..].starts_with(['²', '³', '2']))
        };
        let may_hide_a_scale = has_bare || has_measure || self.operands.iter().any(is_price_for_many);
        let rescaled = SCALES.iter().filter(|_| may_hide_a_scale).flat_map(|it| [*it, 1.0 / it]);
        let as_rate = [computed - Interval::exactly(100.0), computed.times(0.01)];
        let rescaled = rescaled.chain(conversions_of_time(&passage.text));
        let mut guesses =
            rescaled.map(|it| computed.times(it)).chain(as_rate.into_iter().filter(|_| is_percent));
        let is_converted = |one: &Number| {
            let is_convertible = |it: &Number| matches!(it.unit(), Unit::Money(_) | Unit::Measure(_));
            let mut others = of_kind(false).filter(|it| is_convertible(it) && it.unit().is_like(one.unit()));
            is_convertible(one) && others.any(|it| !it.is_like(one))
        };
        // `$100 + 10% = $110`.
        let adds_a_rate = !is_percent
            && self.joints.iter().zip(self.operands.windows(2)).any(|(joint, pair)| {
                "+-".contains(joint.operator)
                    && pair[1].unit() == Unit::Percent
                    && pair[0].amount.value != 1.0
            });
        // `175B × 4 bit = 87.5 GB` converts as it goes.
        let is_in_another_measure = matches!(result.unit(), Unit::Measure(_) | Unit::OtherMeasure)
            && of_kind(false).all(|it| it.unit() != result.unit());
        let is_wrong = best == Fit::Wrong
            && !is_in_another_measure
            && self.is_plain
            && !adds_a_rate
            && !terms().any(|it| it.is_ambiguous || is_converted(it) && !has_bare)
            && !has_mixed_times(terms())
            && guesses.all(|it| fit(it) == Fit::Wrong);
        let shown = passage.extent(&self.operands[0]).start..passage.extent(self.operands.last()?).end;
        let distance = |it: Interval| (it.value / result.amount.value).abs().ln().abs();
        let right =
            if has_one_scale && distance(of_digits) < distance(computed) { of_digits } else { computed };
        is_wrong.then(|| {
            let closed = self.joints.iter().fold(self.opened, |depth, it| depth - it.closed + it.opened);
            let formula =
                ["(".repeat(self.opened), document.text(&shown).into(), ")".repeat(closed)].concat();
            let (stated, right) = (passage.quoted(document, result), passage.like(result, right.value));
            Calculation::wrong(
                passage.extent(result),
                format!("{} gives {right}, not {stated}", quote(&formula)),
            )
        })
    }
}

/// Hours and days convert by no power of ten.
fn has_mixed_times<'n>(terms: impl Iterator<Item = &'n Number>) -> bool {
    let mut times = terms.map(Number::unit).filter(|unit| {
        matches!(unit, Unit::Measure("second" | "minute" | "hour" | "day" | "week" | "month" | "year"))
    });
    times.next().is_some_and(|first| times.any(|other| other != first))
}

/// The factors between the lengths of time that `text` names, as in `4,000 × $50/month = $2.4M a year`.
fn conversions_of_time(text: &str) -> Vec<f64> {
    /// Tagged with how many make a year.
    static PERIODS: LazyLock<Tagged<f64>> = LazyLock::new(|| {
        let periods = [
            ("hours", 8760.0),
            ("days", 365.0),
            ("weeks", 52.0),
            ("months", 12.0),
            ("quarters", 4.0),
            ("years", 1.0),
        ];
        Tagged::of_groups(base::words::list("reports/arithmetic.txt"), &periods)
    });
    let mut named = Vec::from_iter(PERIODS.tags_in(text));
    named.sort_by(f64::total_cmp);
    named.dedup();
    // A month counts 30 days.
    let pairs = named.iter().flat_map(|one| named.iter().map(move |other| one / other));
    pairs.filter(|&factor| factor != 1.0).flat_map(|factor| [factor, factor.round().max(1.0)]).collect()
}
