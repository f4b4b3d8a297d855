//! The edit that puts a replacement in the place of a banned phrase, where the text around it allows one.

mod article;
mod headings;
mod quotation;

use base::finding::Fix;
use base::source::{Edit, Span};
use document::chars::{first_word, is_han, is_letter};
use document::{Document, Extent, Sentence};

pub use headings::LinkedHeadings;

/// In Chinese characters.
const LONGEST_CONNECTIVE: usize = 2;

/// Replaces `place`, where the listed `phrase` was found, with `new`.
pub fn fix(
    document: &Document,
    place: &Extent,
    phrase: &str,
    new: &str,
    linked: &LinkedHeadings,
) -> Option<Fix> {
    let span = document.replaceable_span(place, new)?;
    let (source, found) = (document.source, document.text(place));
    let Sentence { text: sentence, whole, block } = &document.sentences[document.sentence_at(place.start)?];
    let block = &document.blocks()[*block];
    let is_linked = block.heading_level().is_some() && linked.has(document.text(&block.text));
    if is_linked || quotation::holds(document, block, place) {
        return None;
    }
    let after = document.text(&(place.end.min(sentence.end)..sentence.end));
    let before = document.text(&(sentence.start..place.start));
    // `12pct` would become `12percent`.
    if before.ends_with(|c: char| c.is_ascii_digit()) && found.is_ascii() && new.is_ascii() {
        return None;
    }
    // `The Very Group` and `公司PCT专利` hold names.
    let is_name = found.starts_with(char::is_uppercase) && !phrase.starts_with(char::is_uppercase);
    if is_name && before.trim_end().ends_with(is_letter) && block.heading_level().is_none() {
        return None;
    }
    let opens_sentence = !before.chars().rev().any(char::is_alphanumeric);
    // A phrase that is listed with its capital is a name, whose capital says nothing about the replacement.
    let has_capital =
        found.starts_with(char::is_uppercase) && (opens_sentence || !phrase.starts_with(char::is_uppercase));
    let edit = if new.is_empty() {
        let is_word = |c: char| c.is_alphanumeric();
        // The `但` of `但值得注意的是，` is no clause.
        let has_clause = before.trim_end().ends_with(is_word)
            && !(1..=LONGEST_CONNECTIVE).contains(
                &before.chars().rev().take_while(|&c| is_han(c)).take(LONGEST_CONNECTIVE + 1).count(),
            );
        let strands_punctuation = !has_clause && !after.trim_start().starts_with(is_word);
        (!strands_punctuation).then(|| deletion(source, span, has_capital && opens_sentence))?
    } else if is_shouted(found) && !is_shouted(phrase) {
        Edit { span, text: new.to_uppercase() }
    } else {
        Edit { span, text: if has_capital { capitalised(new) } else { new.to_owned() } }
    };
    let edit = match article::ending(before) {
        Some(found) => {
            let article = document.span(sentence.start + found.start..sentence.start + found.end);
            with_article(source, edit, article, if new.is_empty() { after.trim_start() } else { new })?
        }
        None => edit,
    };
    Some(Fix { edit, sentence: document.span(whole.clone()) })
}

/// `edit`, with the `article` before it made to agree with the words that will be `next` to it.
fn with_article(source: &str, edit: Edit, article: Span, next: &str) -> Option<Edit> {
    let old = source.get(article.clone()).filter(|old| old.is_ascii() && old.len() <= 2)?;
    let (new, between) = (article::before(next, old)?, source.get(article.end..edit.span.start)?);
    // A deletion takes in the next word, so that no edit of that word is made beside it without the article.
    let kept = if edit.text.is_empty() { first_word(&source[edit.span.end..]) } else { "" };
    Some(Edit {
        span: article.start..edit.span.end + kept.len(),
        text: format!("{new}{between}{}{kept}", edit.text),
    })
}

/// Takes along the space that would be left over, and hands a capital on to the next word.
fn deletion(source: &str, mut span: Span, has_capital: bool) -> Edit {
    let (before, after) = (&source[..span.start], &source[span.end..]);
    if after.starts_with(' ') && !before.ends_with(char::is_alphanumeric) && !before.ends_with([',', ';']) {
        span.end += 1;
    } else if before.ends_with(' ') && !after.starts_with(char::is_alphanumeric) {
        span.start -= 1;
    }
    let next = source[span.end..].split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let next = if has_capital { next } else { "" };
    Edit { span: span.start..span.end + next.len(), text: capitalised(next) }
}

fn is_shouted(text: &str) -> bool {
    text.chars().filter(|c| c.is_uppercase()).count() > 1 && !text.contains(char::is_lowercase)
}

/// A word with a capital of its own, such as `iPhone`, stays as it is.
fn capitalised(text: &str) -> String {
    if text.split(' ').next().is_some_and(|word| word.contains(char::is_uppercase)) {
        return text.to_owned();
    }
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}
