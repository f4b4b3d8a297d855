//! Text as tokens: classed words, quotations, asides in brackets, and punctuation.

use document::chars::composed;
use unicode_width::UnicodeWidthStr;

use document::chars::is_han;

use super::amount;
use super::class::Class;
use super::lexicon::*;
use super::node::ITALIC;
use super::vocabulary::{COMMON, Vocabulary, class_of};

base::words::word_groups!("rules/context.txt": LEAVING_OUT = "leaving-out", LEFT_OUT = "left-out", NEEDLESS = "needless");

/// Bytes within which a quotation or bracket must close; the bound keeps stray marks from costing quadratic time.
const LONGEST_PAIR: usize = 1000;
/// Columns from which a line break is taken for wrapping, not for the end of a rule.
const WRAPPED_LINE: usize = 60;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub class: Class,
    /// For a quotation or aside, what is inside the marks.
    pub text: &'a str,
    pub after_space: bool,
    /// Where it starts in its [`Text`].
    pub start: usize,
}

impl Token<'_> {
    /// A remark in brackets that takes something out: `(except in tables)`, `（不含附录）`, `（摘要不用）`.
    pub fn is_exception(&self) -> bool {
        self.is(ASIDE) && mentions(self.text, EXCEPT) || self.left_out().is_some() || self.frees_a_part()
    }

    /// `(not required in the summary)`, and not `(no need to repeat it)` or `(tables are not exempt)`.
    pub fn frees_a_part(&self) -> bool {
        if !self.is(ASIDE) {
            return false;
        }
        let Some(verb) = NEEDLESS.find_all(self.text).next() else { return false };
        let rest = Text::new(&[&self.text[..verb.start], &self.text[verb.end..]].join(" "));
        let rest = rest.tokens();
        rest.iter().any(|word| word.is(TITLE | PART | REPORT) && !word.is(SOURCE))
            && rest.only(TITLE | PART | SECTION | PLAIN | LOCATIVE | MODIFIER | SOURCE | CITE | LABEL | HAVE)
    }

    /// The `附录` of `（不含附录）`.
    pub fn left_out(&self) -> Option<&str> {
        self.is(ASIDE).then(|| left_out_by(self.text))?
    }

    pub fn is(&self, class: Class) -> bool {
        self.class.meets(class)
    }

    /// A ban that the rule implies without a word for it.
    pub(super) fn implied_ban(start: usize) -> Self {
        Token { class: BAN, text: "", after_space: false, start }
    }
}

/// Questions about a stretch of tokens.
pub trait Tokens {
    fn has(&self, class: Class) -> bool;
    fn only(&self, class: Class) -> bool;
    fn find(&self, class: Class) -> Option<usize>;
    fn rfind(&self, class: Class) -> Option<usize>;
    fn starts(&self, class: Class) -> bool;
    fn ends(&self, class: Class) -> bool;
    /// The tokens before the first of `class`.
    fn until(&self, class: Class) -> &Self;
    /// The tokens after the last of `class`.
    fn since(&self, class: Class) -> &Self;
    /// Without leading tokens of `class`.
    fn skip(&self, class: Class) -> &Self;
    /// Without trailing tokens of `class`.
    fn trim(&self, class: Class) -> &Self;
    /// The words as they were written, without asides.
    fn written(&self) -> String;
}

impl Tokens for [Token<'_>] {
    fn has(&self, class: Class) -> bool {
        self.find(class).is_some()
    }
    fn only(&self, class: Class) -> bool {
        self.iter().all(|token| token.is(class))
    }
    fn find(&self, class: Class) -> Option<usize> {
        self.iter().position(|token| token.is(class))
    }
    fn rfind(&self, class: Class) -> Option<usize> {
        self.iter().rposition(|token| token.is(class))
    }
    fn starts(&self, class: Class) -> bool {
        self.first().is_some_and(|token| token.is(class))
    }
    fn ends(&self, class: Class) -> bool {
        self.last().is_some_and(|token| token.is(class))
    }
    fn until(&self, class: Class) -> &Self {
        &self[..self.find(class).unwrap_or(self.len())]
    }
    fn since(&self, class: Class) -> &Self {
        &self[self.rfind(class).map_or(0, |at| at + 1)..]
    }
    fn skip(&self, class: Class) -> &Self {
        &self[self.iter().take_while(|token| token.is(class)).count()..]
    }
    fn trim(&self, class: Class) -> &Self {
        &self[..self.len() - self.iter().rev().take_while(|token| token.is(class)).count()]
    }
    fn written(&self) -> String {
        let words = self.iter().filter(|token| !token.is(ASIDE));
        let text: String =
            words.flat_map(|token| [if token.after_space { " " } else { "" }, token.text]).collect();
        text.trim_start().to_owned()
    }
}

/// The `appendix` of `not counting the appendix`, or of `appendix excluded`.
pub fn left_out_by(text: &str) -> Option<&str> {
    let text = text.trim();
    let before = || Some(&text[..text.len() - LEFT_OUT.ends(text)?]).filter(|list| !mentions(list, NEGATION));
    LEAVING_OUT.starts(text).map(|length| &text[length..]).or_else(before)
}

/// Text that is ready to be split into tokens.
pub struct Text {
    written: String,
    /// In the form of the word tables, with the same offsets as `written`.
    lower: String,
}

impl Text {
    pub fn new(text: &str) -> Text {
        let text = composed(text);
        let mut written = String::with_capacity(text.len());
        let mut lines = text.split('\n').peekable();
        while let Some(line) = lines.next() {
            for (at, c) in line.char_indices() {
                let is_apostrophe = c == '’'
                    && line[..at].ends_with(|c: char| c.is_ascii_alphabetic())
                    && line[at + c.len_utf8()..].starts_with(|c: char| c.is_ascii_alphabetic());
                written.push(match c {
                    '\u{A0}' => ' ',
                    _ if is_apostrophe => '\'',
                    _ => c,
                });
            }
            written.push_str(lines.peek().map_or("", |next| line_break(line, next)));
        }
        Text { lower: plain_form(&written), written }
    }

    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// Whether it could hold a wording of `vocabulary`.
    pub fn cues(&self, vocabulary: &Vocabulary) -> bool {
        vocabulary.is_cued_by(&self.lower)
    }

    pub fn tokens(&self) -> Vec<Token<'_>> {
        self.tokens_in(&COMMON)
    }

    pub fn tokens_in(&self, vocabulary: &Vocabulary) -> Vec<Token<'_>> {
        let reads_limits = vocabulary.sees(AMOUNT);
        let mut tokens: Vec<Token> = Vec::new();
        let mut at = 0;
        let mut in_italics = false;
        while let Some(c) = self.written[at..].chars().next() {
            let (before, rest) = self.written.split_at(at);
            let after_space = before.strip_suffix(ITALIC).unwrap_or(before).ends_with(' ');
            let may_open = c != ITALIC || (!in_italics && introduces_mention(&tokens));
            if let Some((class, inner, len)) = may_open.then(|| pair_at(before, rest)).flatten() {
                let start = at;
                at += len;
                let class = if reads_limits && class.meets(QUOTE) {
                    quoted_limit(inner, vocabulary).unwrap_or(class)
                } else {
                    class
                };
                push_pair(&mut tokens, Token { class, text: inner, after_space, start }, &self.written, at);
                continue;
            }
            let (len, class) = match mark_at(rest, after_space) {
                Some(mark) => mark,
                None if c.is_alphanumeric() || "❌🚫✅&+%".contains(c) => {
                    vocabulary.word_at(&self.lower[at..])
                }
                None => (c.len_utf8(), Class::NONE),
            };
            let (len, class) = match reads_limits.then(|| limit_at(&self.lower[at..])).flatten() {
                Some(limit) if limit.0 > len || class.meets(UNKNOWN | COUNT) || class.is_none() => limit,
                Some(limit) if limit.0 == len => (len, class | limit.1),
                _ => (len, class),
            };
            in_italics ^= c == ITALIC;
            if !class.is_none() {
                tokens.push(Token { class, text: &rest[..len], after_space, start: at });
            }
            at += len;
        }
        tokens
    }
}

/// Whether `text` holds a word of `class`.
pub fn mentions(text: &str, class: Class) -> bool {
    mentions_in(&COMMON, text, class)
}

/// As [`mentions`], among the words of `vocabulary`.
pub fn mentions_in(vocabulary: &Vocabulary, text: &str, class: Class) -> bool {
    Text::new(text).tokens_in(vocabulary).has(class)
}

/// The figure or sign of comparison that `text` starts with.
fn limit_at(text: &str) -> Option<(usize, Class)> {
    const SIGNS: &[(&str, Class)] = &[
        ("<=", AT_MOST),
        ("≤", AT_MOST),
        (">=", AT_LEAST),
        ("≥", AT_LEAST),
        ("<", UNDER),
        (">", OVER),
        ("~", ROUGHLY),
        ("≈", ROUGHLY),
    ];
    let sign = SIGNS.iter().find(|(sign, _)| text.starts_with(sign));
    let figure = || amount::at(text).filter(|_| text.starts_with(char::is_alphanumeric));
    sign.map(|(sign, class)| (sign.len(), *class)).or_else(|| figure().map(|amount| (amount.len, AMOUNT)))
}

/// The class of a quotation that is only a figure, or a mark that the vocabulary has a group for.
fn quoted_limit(inner: &str, vocabulary: &Vocabulary) -> Option<Class> {
    let is_figure = inner.starts_with(|c: char| c.is_ascii_digit()) && amount::at(inner)?.len == inner.len();
    let mark = (!inner.contains(char::is_alphanumeric)).then(|| vocabulary.class_of(inner.trim()));
    is_figure.then_some(AMOUNT).or(mark.filter(|class| class.meets(Class::OWN)))
}

fn line_break(line: &str, next: &str) -> &'static str {
    let goes_on = line.width() >= WRAPPED_LINE
        || line.ends_with([',', ':', '，', '、', '：'])
        || next.starts_with(|c: char| c.is_ascii_lowercase() || "\"“「".contains(c));
    match goes_on {
        false => "\n",
        true if line.ends_with(is_han) && next.starts_with(is_han) => "",
        true => " ",
    }
}

/// Italics are a mention only where a rule names words; elsewhere they are emphasis.
fn introduces_mention(before: &[Token]) -> bool {
    before.ends(SAY | AVOID | WORDING | EXAMPLE | COLON | INSTEAD)
        || (before.len() > 1
            && before[before.len().saturating_sub(3)..].trim(SEPARATOR | VERSUS).ends(STRESSED))
}

/// The class, content and length of the quotation or aside that `text` starts with.
fn pair_at<'a>(before: &str, text: &'a str) -> Option<(Class, &'a str, usize)> {
    let open = text.chars().next()?;
    let (class, closers): (Class, &[char]) = match open {
        '"' | '“' => (QUOTED, &['"', '”']),
        '\'' if !before.ends_with(|c: char| c.is_ascii_alphanumeric()) => (QUOTED, &['\'']),
        '‘' => (QUOTED, &['’']),
        '「' => (QUOTED, &['」']),
        '『' => (QUOTED, &['』']),
        '【' if !before.is_empty() => (QUOTED, &['】']),
        '`' => (CODE, &['`']),
        ITALIC => (STRESSED, &[ITALIC]),
        '(' | '（' => (ASIDE, &[')', '）']),
        _ => return None,
    };
    let body = &text[open.len_utf8()..];
    let body = &body[..body.floor_char_boundary(LONGEST_PAIR)];
    let is_apostrophe =
        |at: usize, c: char| c == '\'' && body[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic());
    let (end, close) =
        body.char_indices().find(|&(at, c)| (c == open || closers.contains(&c)) && !is_apostrophe(at, c))?;
    if !closers.contains(&close) {
        return None;
    }
    let inner = &body[..end];
    let wraps_more =
        class == STRESSED && (inner.contains(['"', '“']) || class_of(inner).meets(BAN | MUST | EVERY));
    (!wraps_more).then_some((class, inner, open.len_utf8() + end + close.len_utf8()))
}

/// American usage puts the sentence's full stop inside the closing mark.
fn push_pair<'a>(tokens: &mut Vec<Token<'a>>, pair: Token<'a>, text: &str, end: usize) {
    let rest = &text[end..];
    let ends_sentence =
        rest.strip_prefix(' ').map_or(rest.is_empty(), |next| next.starts_with(char::is_uppercase));
    let is_abbreviation = |text: &str| text.ends_with("etc") || text.contains('.');
    match pair.text.strip_suffix('.') {
        Some(text) if pair.is(QUOTED | STRESSED) && ends_sentence && !is_abbreviation(text) => {
            let stop = Token { class: STOP, text: "", after_space: false, start: end };
            tokens.extend([Token { text, ..pair }, stop]);
        }
        _ => tokens.push(pair),
    }
}

/// Whether the text after a dot goes on with the name of a firm or product.
pub fn ends_name(text: &str) -> bool {
    const ENDINGS: [&str; 12] = ["ai", "app", "cn", "co", "com", "dev", "fm", "io", "js", "net", "org", "tv"];
    let word = text.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    ENDINGS.iter().any(|ending| ending.eq_ignore_ascii_case(word))
}

fn mark_at(text: &str, after_space: bool) -> Option<(usize, Class)> {
    const LONG: &[(&str, Class)] = &[
        ("...", UNKNOWN),
        ("->", ARROW),
        ("=>", ARROW),
        ("--", DASH),
        ("——", DASH),
        ("e.g.", EXAMPLE),
        ("E.g.", EXAMPLE),
        ("etc.", SUCH_AS_THESE),
    ];
    if let Some((mark, class)) = LONG.iter().find(|(mark, _)| text.starts_with(mark)) {
        return Some((mark.len(), *class));
    }
    let c = text.chars().next()?;
    let class = match c {
        '.' if !after_space && ends_name(&text[1..]) => UNKNOWN,
        '.' | '。' | '!' | '！' | ';' | '；' | '\n' => STOP,
        '?' | '？' => QUESTION,
        ',' | '，' => COMMA,
        ':' | '：' => COLON,
        '、' | '/' | '／' | '|' | '·' => LIST_MARK,
        '—' | '–' | '←' => DASH,
        '-' if after_space => DASH,
        '→' | '⇒' => ARROW,
        '…' | '[' | ']' | '{' | '}' | '<' | '>' | '=' | '$' => UNKNOWN,
        _ => return None,
    };
    Some((c.len_utf8(), class))
}
