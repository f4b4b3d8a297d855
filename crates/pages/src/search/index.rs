//! All the figures of a record by their values, for a claim that its digits do not lead to.

use document::figures::{Amount, Figure};
use document::simplified;

use super::setting::between;
use super::terms::Terms;
use crate::Text;

pub struct Index {
    /// Each reading of each figure, with its passage, in the order of their values.
    amounts: Vec<(Amount, usize)>,
    /// The words of each passage that has a figure.
    terms: Vec<Terms>,
}

impl Index {
    pub fn of(text: &Text) -> Self {
        let (mut amounts, mut terms) = (Vec::new(), Vec::with_capacity(text.count()));
        for index in 0..text.count() {
            let (passage, figures) = text.read(index);
            amounts.extend(figures.iter().flat_map(|figure| &figure.amounts).map(|amount| (*amount, index)));
            let (words, header) = (simplified(&passage.text), simplified(&passage.header));
            let words = between(&words, 0..words.len(), &figures).chain([&*header]);
            terms.push(if figures.is_empty() { Terms::default() } else { Terms::of(words) });
        }
        amounts.sort_by(|(one, _), (other, _)| one.value.total_cmp(&other.value));
        Self { amounts, terms }
    }

    /// The passages with a value that `figure` may stand for, in order.
    pub fn passages_with(&self, figure: &Figure) -> Vec<usize> {
        let agreeing =
            figure.amounts.iter().flat_map(|claimed| claimed.agreeing(&self.amounts, |(amount, _)| amount));
        let mut passages: Vec<usize> = agreeing.map(|(_, passage)| *passage).collect();
        passages.sort_unstable();
        passages.dedup();
        passages
    }

    /// The passages with a figure and at least so many of the words.
    pub fn sharing(&self, words: &Terms, least: usize) -> impl Iterator<Item = usize> {
        (0..self.terms.len()).filter(move |&passage| words.shared_count(&self.terms[passage]) >= least)
    }

    /// The passages with a figure of the same kind: first those with the same digits, then those that share most words.
    pub fn closest_to(&self, claimed: &Amount, words: &Terms) -> impl Iterator<Item = usize> + use<> {
        let like = self.amounts.iter().filter(|(it, _)| claimed.may_be_meant_for(it));
        let rank = |(amount, passage): &(Amount, usize)| {
            let has_same_digits = amount.has_digits_of(claimed) && !claimed.has_few_digits();
            (std::cmp::Reverse((has_same_digits, words.shared_count(&self.terms[*passage]))), *passage)
        };
        let mut ranked: Vec<_> = like.map(rank).collect();
        ranked.sort_unstable();
        ranked.dedup();
        ranked.into_iter().map(|(_, passage)| passage)
    }
}
