//! Who a Chinese cue such as `据` or `表示` speaks of.

use std::ops::Range;

use base::words::word_groups;

use super::{Attribution, AttributionReader, REACH};
use crate::chars::{first_word, is_letter_or_digit, is_year, last_word, tail};
use crate::names;
use crate::vocabulary::DOCUMENTS;

word_groups!("reports/sources.txt":
    DOCUMENT_TITLES = "document-titles",
    EVIDENCE_ZH = "evidence-zh",
    FINDS_ZH = "finds-zh",
    OFFICES = "offices-zh",
    OTHER_WORDS_IN_JU = "other-words-in-ju",
    REPORTS_ZH = "reports-zh",
    SAYS_ZH = "says-zh",
    TAKEN_FROM_ZH = "taken-from-zh",
    TRADES = "trades",
);

impl AttributionReader<'_> {
    pub(super) fn chinese(&self) -> Option<Attribution> {
        match self.word {
            "据" => self.after_ju(),
            "》" => {
                let before = tail(&self.sentence[..self.cue.start], 2 * REACH);
                let title = &before[before.rfind('《')?..];
                let name = title.split(['（', '(']).next().unwrap_or(title);
                let after = self.clause_after();
                let speaks = REPORTS_ZH.starts(after).or_else(|| SAYS_ZH.starts(after)).is_some();
                (speaks || DOCUMENT_TITLES.ends(name).is_some()).then(|| self.verdict(title, true))?
            }
            word if TAKEN_FROM_ZH.has(word) => {
                let origin = self.clause_after();
                names::is_authority(origin).then(|| self.verdict(origin, true))?
            }
            word if REPORTS_ZH.has(word) => {
                let subject = self.clause_before();
                if subject.contains('被')
                    && !subject.contains('《')
                    && names::is_authority(subject)
                    && !names::ends_with_authority(subject)
                {
                    return None;
                }
                let is_named = names::is_name(subject) || subject.contains("》的");
                (is_named || names::is_generic(subject)).then(|| self.verdict(subject, is_named))?
            }
            "获悉" | "了解到" => {
                let (_, origin) = self.clause_before().rsplit_once("记者从")?;
                let is_office = origin.ends_with(['局', '部', '委', '厅', '署']) && names::is_name(origin);
                (is_office || names::ends_with_authority(origin)).then(|| self.verdict(origin, true))?
            }
            // `新华社北京3月5日电`, and not `3月5日电价`.
            "日电" => {
                let (agency, after) = (self.clause_before(), &self.sentence[self.cue.end..]);
                (!after.starts_with(is_letter_or_digit) && names::is_authority(agency))
                    .then(|| self.verdict(agency, true))?
            }
            // A bank or a customs office may also find things.
            "发现" => {
                let subject = self.clause_before();
                self.is_dated_author(subject).then(|| self.verdict(subject, true))?
            }
            word => {
                let subject = self.clause_before();
                // `咨询 / 调研行业` is a trade, and nobody speaks in it.
                if subject.ends_with(['/', '、', '和', '与', '及'])
                    || ["调研", "调查", "数据"].contains(&word)
                        && TRADES.starts(self.clause_after()).is_some()
                {
                    return None;
                }
                let latin = last_word(subject);
                let is_brand = names::is_proper(latin) && latin.bytes().any(|byte| byte.is_ascii_lowercase());
                let gives_figures = ["预测", "测算", "估计", "估算", "统计", "调研"].contains(&word);
                let gives_figures = gives_figures || (word == "显示" && latin.len() == subject.len());
                let is_said_there = ["表示", "称"].contains(&word) && subject.ends_with(['上', '中']);
                let is_document =
                    (["报告", "显示"].contains(&word) || is_said_there) && DOCUMENTS.occurs_in(subject);
                let is_named = names::ends_with_authority(subject)
                    || match word {
                        "表示" | "称" => is_named_official(subject),
                        "预测" => self.is_revised_by_an_authority(subject),
                        _ => self.is_dated_author(subject),
                    };
                (is_named || is_document || (is_brand && gives_figures))
                    .then(|| self.verdict(subject, true))?
            }
        }
    }

    /// `高盛将增速预测上调`.
    fn is_revised_by_an_authority(&self, subject: &str) -> bool {
        ["上调", "下调"].iter().any(|verb| self.clause_after().starts_with(verb))
            && subject.split_once(['将', '把']).is_some_and(|(who, _)| names::ends_with_authority(who))
    }

    /// `王岚等（2021）发现`. `营收（2024）测算` has no author.
    fn is_dated_author(&self, subject: &str) -> bool {
        let inner = self.sentence[..self.cue.start].trim_end().strip_suffix([')', '）']);
        let is_dated = inner.is_some_and(|it| it.rsplit(['(', '（']).next().is_some_and(is_year));
        let is_person = || subject.chars().count() <= 3 || names::is_proper(last_word(subject));
        is_dated
            && FINDS_ZH.has(self.word)
            && (subject.ends_with('等') || matches!(self.word, "发现" | "认为") && is_person())
            && names::is_name(subject)
    }

    fn after_ju(&self) -> Option<Attribution> {
        if OTHER_WORDS_IN_JU.ends(&self.sentence[..self.cue.end]).is_some() {
            return None;
        }
        let clause = self.clause_after();
        // The name may follow `分析师`.
        let is_only_a_job = |it: &Range<usize>| {
            clause[it.end..].starts_with(['师', '员']) && names::is_generic(&clause[..it.start])
        };
        let found = || EVIDENCE_ZH.find_all(clause);
        let evidence = found().find(|it| !is_only_a_job(it)).or_else(|| found().next());
        let name = &clause[..evidence.as_ref().map_or(clause.len(), |evidence| evidence.start)];
        if names::is_authority(clause) && (evidence.is_some() || clause.len() <= 60) {
            return self.verdict(if names::is_authority(name) { name } else { clause }, true);
        }
        match evidence {
            Some(_) if names::is_name(name) => self.verdict(name, true),
            Some(evidence) => self.verdict(&clause[..evidence.end], false),
            None if (clause.is_ascii() || !self.sentence[..self.cue.start].ends_with(['根', '依']))
                && names::is_proper(first_word(clause)) =>
            {
                self.verdict(clause, true)
            }
            None => ["悉", "说", "传", "了解"]
                .iter()
                .find(|word| clause.starts_with(**word))
                .and_then(|word| self.verdict(&clause[..word.len()], false)),
        }
    }
}

/// `统计局局长王岚`.
fn is_named_official(subject: &str) -> bool {
    let mut offices = OFFICES.find_all(subject);
    let Some(first) = offices.next() else { return false };
    let end = offices.last().map_or(first.end, |last| last.end);
    names::ends_with_authority(&subject[..first.start]) && names::is_name(&subject[end..])
}
