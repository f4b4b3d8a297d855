//! The number of a figure, in digits or in words, before its scale and unit.

use smallvec::{SmallVec, smallvec};

use super::amount::Hedge;
use super::meanings::{self, Meaning};
use super::{Amount, Readings, SEVERAL, Unit, skip_gap};
use crate::chars::{drop_space, leading_digits, superscript_digit};
use crate::quantities::Numeral;

/// One way to read the characters from some place on.
#[derive(Clone, Copy)]
pub struct Written {
    pub amount: Amount,
    pub end: usize,
}

/// The ways to read the digits at `start`. The first is the plainest.
pub fn in_digits(text: &str, start: usize) -> Readings<Written> {
    let numeral = Numeral::read(text, start);
    let is_fraction =
        text[..start].strip_suffix('.').is_some_and(|before| before.ends_with([' ', '=', '<', '(']));
    let digits = &text[start..numeral.end];
    let plain = if is_fraction { parse(&format!("0.{digits}")) } else { parse(digits) };
    let end = numeral.end + uncertainty(&text[numeral.end..]);
    let mut ways: Readings<Written> = smallvec![Written { amount: plain, end }];
    if let Some(power) = power_of_ten(text, plain, end) {
        // `10-2` may be a score.
        ways.insert(0, power);
        ways.truncate(if text[end..].starts_with('-') { 2 } else { 1 });
    } else if let Some((grouped, is_sure)) = otherwise_grouped(text, start) {
        ways.insert(if is_sure { 0 } else { 1 }, grouped);
        ways.truncate(if is_sure { 1 } else { 2 });
    } else if let Some(share) = share(text, plain, end) {
        ways[0].end = share.end;
        ways.push(share);
    }
    ways
}

fn parse(digits: &str) -> Amount {
    let decimals = digits.bytes().position(|byte| byte == b'.').map_or(0, |point| digits.len() - point - 1);
    let value = digits.parse().or_else(|_| digits.replace(',', "").parse());
    Amount::new(value.unwrap_or(0.0), 0.1_f64.powi(decimals.min(99) as i32))
}

/// The length of the `(1)` of `12.6(1)`.
fn uncertainty(after: &str) -> usize {
    let digits = after.strip_prefix('(').map_or("", leading_digits);
    let is_closed = (1..=2).contains(&digits.len()) && after[1 + digits.len()..].starts_with(')');
    if is_closed { digits.len() + 2 } else { 0 }
}

/// `10⁻²`, `10^-2`, `1.7 × 10-4`, `1.7e-4`.
fn power_of_ten(text: &str, first: Amount, end: usize) -> Option<Written> {
    let after = &text[end..];
    let times =
        skip_gap(after).strip_prefix(['×', 'x', 'X', '*']).and_then(|rest| skip_gap(rest).strip_prefix("10"));
    let (mantissa, rest) = match times {
        Some(rest) => (first, rest),
        None if after.starts_with('⁻') => (Amount::new(first.value / 10.0, 1.0), after),
        None if first.value == 10.0 => (Amount::new(1.0, 1.0), after),
        None => (first, after.strip_prefix(['e', 'E']).filter(|rest| !rest.starts_with('^'))?),
    };
    let raised = rest.strip_prefix('^').map(|rest| rest.trim_start_matches(['{', '(']));
    let signed = raised.unwrap_or(rest);
    let unsigned = signed.trim_start_matches(['-', '–', '⁻', '+']);
    let digit = |c: char| superscript_digit(c).or(c.to_digit(10));
    let digits: Vec<(char, u32)> = unsigned.chars().map_while(|c| Some((c, digit(c)?))).take(3).collect();
    let exponent = digits.iter().fold(0, |sum, (_, digit)| sum * 10 + *digit as i32);
    let tail = &unsigned[digits.iter().map(|(c, _)| c.len_utf8()).sum::<usize>()..];
    let is_marked =
        raised.is_some() || times.is_some() || !digits.first()?.0.is_ascii() || rest.len() < after.len();
    // A flattened superscript: no range runs from 10 down to 2.
    let is_flattened = signed.starts_with('-') && exponent < 10 && !tail.starts_with(['.', ',', '-']);
    if !(1..=2).contains(&digits.len()) || !(is_marked || is_flattened) {
        return None;
    }
    let exponent = if signed.starts_with(['-', '–', '⁻']) { -exponent } else { exponent };
    let tail = tail.strip_prefix('}').unwrap_or(tail);
    Some(Written { amount: mantissa.times(10_f64.powi(exponent)), end: text.len() - tail.len() })
}

/// `100 000`, `1.234.567`, `1,23,456` and `3,5`, with whether the digits can be read in no other way.
fn otherwise_grouped(text: &str, start: usize) -> Option<(Written, bool)> {
    const MOST_GROUPS: usize = 6;
    let first = leading_digits(&text[start..]);
    let (mut groups, mut rest) = (SmallVec::<[_; MOST_GROUPS]>::new(), &text[start + first.len()..]);
    while let Some(mark @ (' ' | ',' | '.' | '\'')) =
        rest.chars().next().filter(|_| groups.len() < MOST_GROUPS)
    {
        let group = leading_digits(&rest[1..]);
        if group.is_empty()
            || (mark == ' ' && group.len() != 3)
            || groups.last().is_some_and(|&(it, _)| it != mark && mark == ' ')
        {
            break;
        }
        groups.push((mark, group));
        rest = &rest[1 + group.len()..];
    }
    let (&(mark, second), &(last_mark, last)) = (groups.first()?, groups.last()?);
    let has_decimals = last_mark != mark || (mark == ',' && groups.len() == 1 && last.len() < 3);
    let whole = &groups[..groups.len() - usize::from(has_decimals)];
    let is_by_threes = first.len() <= 3 && whole.iter().all(|(it, group)| *it == mark && group.len() == 3);
    let is_sure = match mark {
        ' ' if is_by_threes => second.starts_with('0'),
        '\'' if is_by_threes => true,
        '.' if is_by_threes && groups.len() > 1 => true,
        ',' if whole.is_empty() => false,
        ',' if second.len() == 2 && whole.len() > 1 && whole.last()?.1.len() == 3 => true,
        _ => return None,
    };
    let mut digits: String = std::iter::once(first).chain(whole.iter().map(|(_, group)| *group)).collect();
    digits.extend(has_decimals.then(|| format!(".{last}")));
    Some((Written { amount: parse(&digits), end: text.len() - rest.len() }, is_sure))
}

/// `1/3`, `4.5/5`, `9 out of 10`: the whole says what kind of figure it is, and is no figure of its own.
fn share(text: &str, part: Amount, end: usize) -> Option<Written> {
    let rest = ["/", " / ", " out of ", " in "].iter().find_map(|joint| text[end..].strip_prefix(joint))?;
    let digits = leading_digits(rest);
    let whole: f64 = digits.parse().ok().filter(|whole| (2.0..=10.0).contains(whole) || *whole == 100.0)?;
    let after = &rest[digits.len()..];
    let goes_on = after.strip_prefix(['/', '.', ',']).is_some_and(|more| !leading_digits(more).is_empty());
    (part.value <= whole && !goes_on)
        .then(|| Written { amount: percent(part.value, whole), end: text.len() - after.len() })
}

/// "A third" is 33%, or near it.
fn percent(part: f64, whole: f64) -> Amount {
    Amount {
        hedge: Hedge::About,
        round: 5.0,
        ..Amount::new((100.0 * part / whole).round(), 1.0).with_unit(Unit::Percent)
    }
}

/// The ways to read a number in words at `start`.
pub fn in_words(text: &str, start: usize) -> Readings<Written> {
    let (before, rest) = text.split_at(start);
    let at = |amount, end| Written { amount, end };
    let parts = [("百分之", 1.0), ("千分之", 0.1), ("万分之", 0.01)];
    if let Some((rest, factor)) = parts.iter().find_map(|(word, it)| Some((rest.strip_prefix(word)?, *it))) {
        let start = text.len() - rest.len();
        let number = if leading_digits(rest).is_empty() {
            whole_number(text, start)
        } else {
            in_digits(text, start).pop()
        };
        return Readings::from_iter(
            number.map(|it| at(it.amount.times(factor).with_unit(Unit::Percent), it.end)),
        );
    }
    if rest.get(.."half a ".len()).is_some_and(|it| it.eq_ignore_ascii_case("half a "))
        && let Some((_, [Meaning::Scale(_), ..])) = meanings::first(&rest["half a ".len()..])
    {
        return smallvec![at(Amount::new(0.5, 0.1), start + "half a".len())];
    }
    if let Some(half) = meanings::HALVES.iter().find(|half| rest.starts_with(**half)) {
        let hedge = if *half == "过半" { Hedge::Over } else { Hedge::About };
        return smallvec![at(Amount { hedge, ..percent(1.0, 2.0) }, start + half.len())];
    }
    if let Some(mut number) = whole_number(text, start) {
        if SEVERAL.ends(drop_space(before)).is_some() && number.amount.value >= 10.0 {
            number.amount.hedge = Hedge::Several;
        }
        return smallvec![part_of_a_whole(text, number).unwrap_or(number)];
    }
    let Some((length, meanings)) = meanings::first(rest) else { return Readings::new() };
    let is_one_part = length == "half".len() || before.ends_with("a ") || before.ends_with("A ");
    let amounts = meanings.iter().flat_map(|meaning| match *meaning {
        Meaning::Part(whole) if is_one_part => vec![percent(1.0, whole)],
        Meaning::Ordinal(place) => vec![Amount::new(place, 1.0).with_unit(Unit::Rank)],
        Meaning::Times(times) => {
            let growth = Amount::new(100.0 * (times - 1.0), 1.0).with_unit(Unit::Percent);
            let multiple = Amount::new(times, 0.1).with_unit(Unit::Multiple);
            [multiple, growth].map(|amount| Amount { hedge: Hedge::Over, ..amount }).into()
        }
        _ => Vec::new(),
    });
    amounts.map(|amount| at(amount, start + length)).collect()
}

/// `三分之一`, `two-thirds`, `one in five`.
fn part_of_a_whole(text: &str, first: Written) -> Option<Written> {
    let after = &text[first.end..];
    let number_after = |joint| whole_number(text, text.len() - after.strip_prefix(joint)?.len());
    if let Some(part) = number_after("分之") {
        return Some(Written { amount: percent(part.amount.value, first.amount.value), ..part });
    }
    if let Some(whole) =
        [" in ", " in every ", " out of ", " out of every "].into_iter().find_map(number_after)
    {
        return Some(Written { amount: percent(first.amount.value, whole.amount.value), ..whole });
    }
    let (length, meanings) = meanings::first(after.strip_prefix([' ', '-'])?)?;
    meanings.iter().find_map(|meaning| match *meaning {
        Meaning::Part(whole) if first.amount.value < whole => {
            Some(Written { amount: percent(first.amount.value, whole), end: first.end + 1 + length })
        }
        _ => None,
    })
}

/// `两千三百万`, `forty-five thousand`, `三点五`, `a million`.
fn whole_number(text: &str, start: usize) -> Option<Written> {
    let (mut number, mut end, mut next) = (Spelled::default(), start, start);
    while let Some((length, meanings)) = meanings::first(&text[next..]) {
        let word = &text[next..next + length];
        match meanings.iter().find(|it| matches!(it, Meaning::Digit(_) | Meaning::Scale(_))) {
            // `三五` is two numbers, and `twenty-five` one.
            Some(Meaning::Digit(digit))
                if number.digits == 0.0 || (number.digits >= 20.0 && *digit < 10.0) =>
            {
                number.digit(*digit);
            }
            Some(Meaning::Scale(scale)) if end > start && (length > 3 || !word.is_ascii()) => {
                number.scale(*scale)
            }
            Some(Meaning::Scale(scale)) if starts_with_scale(&text[..start], word) => {
                number.digit(1.0);
                number.scale(*scale);
            }
            _ => break,
        }
        end = next + length;
        let gap = [" and ", " ", "-"].iter().find(|gap| word.is_ascii() && text[end..].starts_with(**gap));
        next = end + gap.filter(|gap| **gap != " and " || number.digits == 0.0).map_or(0, |gap| gap.len());
    }
    let mut amount = Amount::new(number.large + number.small + number.digits, number.step);
    if let Some(decimals) = text[end..].strip_prefix('点') {
        for (c, place) in decimals.chars().zip(1..6) {
            let Some((_, [Meaning::Digit(digit)])) = meanings::first(c.encode_utf8(&mut [0; 4])) else {
                break;
            };
            amount = amount.plus(Amount::new(*digit, 1.0).times(0.1_f64.powi(place)));
            end += c.len_utf8() + if place == 1 { '点'.len_utf8() } else { 0 };
        }
    }
    (end > start).then_some(Written { amount, end })
}

/// `十五`, `千亿` and `a million` leave out their leading one. `万元` and `in millions` name a unit.
fn starts_with_scale(before: &str, scale: &str) -> bool {
    let before = drop_space(before);
    match scale {
        "十" | "百" | "千" => !before.ends_with(['（', '(', '：', ':', '/']),
        _ if scale.is_ascii() && scale.len() < 5 => false,
        _ => {
            SEVERAL.ends(before).is_some()
                || before.ends_with(['过', '近', '超', '破'])
                || before == "A"
                || before.ends_with(" a")
        }
    }
}

/// A number in words, as far as it has been read: `两千 | 三百万`, `forty-five | thousand`.
#[derive(Default)]
struct Spelled {
    large: f64,
    small: f64,
    digits: f64,
    step: f64,
}

impl Spelled {
    fn digit(&mut self, digit: f64) {
        (self.digits, self.step) = (self.digits + digit, 1.0);
    }

    fn scale(&mut self, scale: f64) {
        let digits = std::mem::take(&mut self.digits);
        self.step *= if scale > 1000.0 { scale } else { 1.0 };
        if scale <= 100.0 || (scale <= 1000.0 && self.small == 0.0 && digits < 10.0) {
            self.small += digits.max(1.0) * scale;
        } else if scale > self.large {
            self.large = (self.large + std::mem::take(&mut self.small) + digits) * scale;
        } else {
            self.large += (std::mem::take(&mut self.small) + digits) * scale;
        }
    }
}
