//! The case for a promotion.

use std::io::{self, Write};

use gate::git::Id;

use super::{MOST_LISTED, flagged_lines, outcome, write_command, write_list, write_text, write_title};
use crate::commands::memory::{Kind, Lesson, LessonFile, Sighting};
use crate::commands::promote::{Basis, Promotion};
use crate::commands::rules::print::write_rule;
use crate::output::style::{GREEN, YELLOW};
use crate::output::text::{clipped, counted};
use crate::output::{Streams, Style, printable, write_notices};
use crate::run::Project;

pub struct Case<'a> {
    pub lesson_file: &'a LessonFile,
    /// Of the lesson.
    pub index: usize,
    pub promotion: &'a Promotion,
    pub project: &'a Project,
    pub baseline: bool,
    pub style: Style,
}

impl Case<'_> {
    pub fn write(&self, streams: &mut Streams) -> io::Result<()> {
        let (lesson, out) = (self.lesson(), &mut *streams.out);
        let place = format!("{}:{}", self.project.shown(self.lesson_file.path()), lesson.entry.line);
        write_title(
            out,
            if self.lesson_file.kind == Kind::Lesson { "Lesson" } else { "Preference" },
            &place,
            self.style,
        )?;
        write_text(out, &lesson.entry.text, self.style)?;
        for write in [Self::write_evidence, Self::write_rule, Self::write_backtest, Self::write_fit] {
            writeln!(out)?;
            write(self, out)?;
        }
        writeln!(out)?;
        let style = streams.err_style;
        write_notices(streams.err_in_turn()?, &self.promotion.backtest.failures, style, false)
    }

    /// `options` are those with a value that the dry run was given.
    pub fn write_invitation(
        &self,
        out: &mut dyn Write,
        options: &[(&str, Option<&str>)],
        anyway: bool,
    ) -> io::Result<()> {
        let handle = self.lesson_file.handle(self.index);
        let flags = [
            ("--baseline", self.baseline),
            ("--anyway", anyway),
            ("--user", self.lesson_file.kind != Kind::Lesson),
        ];
        let mut words = vec![handle.as_str()];
        words.extend(options.iter().filter_map(|(option, value)| Some([*option, (*value)?])).flatten());
        words.extend(flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag));
        write_command(out, "promote", &words, self.style)
    }

    pub fn write_done(&self, out: &mut dyn Write, commit: Id, signer: &str) -> io::Result<()> {
        let id = self.promotion.trial.new_rules().next().map_or("", |named| named.id.as_str());
        let promoted = self.style.paint(GREEN, "Promoted");
        writeln!(out, "{promoted} as {id} in commit {}, approved by {}.", commit.short(), printable(signer))?;
        let failing = self.promotion.backtest.failing();
        if failing > 0 && !self.baseline {
            let reports = counted(failing, "report");
            writeln!(
                out,
                "It fails {reports} from now on: mend what `evalcheck` finds, or run `evalcheck waive`."
            )?;
        }
        writeln!(out, "The way back: evalcheck demote {id} --reason TEXT")
    }

    pub fn commit_message(&self) -> String {
        let rule = self.promotion.trial.new_rules().next().map_or("", |named| &named.rule.source.text);
        let is_shared =
            |report: &str| !self.lesson_file.is_private() && !self.project.files().is_private(report);
        let sightings = self.sightings(|report| is_shared(report).then(|| report.to_owned()));
        let sightings: String = sightings.iter().map(|line| format!("\n- {}", printable(line))).collect();
        format!(
            "Promote: {}\n\n{}\n\nEvidence: {}{sightings}\n\nBack-test: {}",
            clipped(rule, 63),
            self.promotion.text,
            self.evidence(),
            self.outcome()
        )
    }

    fn lesson(&self) -> &Lesson {
        &self.lesson_file.lessons[self.index]
    }

    /// "3 of 14 reports, 2 against; 1 of the 3 only claimed".
    fn evidence(&self) -> String {
        let (lesson, reports) = (self.lesson(), &self.promotion.backtest.reports);
        let others = lesson.sightings.iter().filter(|(_, sighting)| !reports.contains(&sighting.report));
        let all = counted(reports.len() + others.count(), "report");
        let is_claimed = |sighting| self.basis(sighting) == Basis::Claimed;
        let claimed = match lesson.sightings.iter().filter(|(_, it)| !it.against && is_claimed(it)).count() {
            0 => String::new(),
            claimed => format!("; {claimed} of the {} only claimed", lesson.reports_for()),
        };
        format!("{} of {all}, {} against{claimed}", lesson.reports_for(), lesson.reports_against())
    }

    fn basis(&self, sighting: &Sighting) -> Basis {
        self.promotion.backtest.basis_of(sighting, self.project.files())
    }

    /// Of the reports that `shown` gives a name.
    fn sightings(&self, shown: impl Fn(&str) -> Option<String>) -> Vec<String> {
        let mut sightings: Vec<_> = self.lesson().sightings.iter().collect();
        // What speaks against it must not be what a long list leaves out.
        sightings.sort_by_key(|(_, sighting)| !sighting.against);
        let lines = sightings.into_iter().filter_map(|(time, sighting)| {
            let side = if sighting.against { "against" } else { "for    " };
            let gone = if self.project.files().is_file(&sighting.report) { "" } else { " (no longer there)" };
            let quote = sighting.quote.as_ref().map(|quote| format!(": “{}”", clipped(quote, 160)));
            let basis = match self.basis(sighting) {
                Basis::Finding => "the rule finds a fault there",
                Basis::Quotation => "quoted",
                Basis::Claimed if quote.is_some() => "only claimed: the report does not hold these words now",
                Basis::Claimed => "only claimed",
            };
            Some(format!(
                "{side}  {}  {}{gone}{} ({basis})",
                time.strftime("%F"),
                shown(&sighting.report)?,
                quote.unwrap_or_default()
            ))
        });
        lines.collect()
    }

    fn write_evidence(&self, out: &mut dyn Write) -> io::Result<()> {
        write_title(out, "Evidence", &self.evidence(), self.style)?;
        write_list(out, &self.sightings(|path| Some(self.project.shown(path))), 2 * MOST_LISTED)?;
        self.lesson().former_wordings.iter().try_for_each(|wording| {
            writeln!(
                out,
                "  {} {}",
                self.style.paint(YELLOW, "recorded for an earlier wording:"),
                clipped(wording, 300)
            )
        })
    }

    fn write_rule(&self, out: &mut dyn Write) -> io::Result<()> {
        let Promotion { path, title, is_new_section, trial, .. } = self.promotion;
        let new = if *is_new_section { "the new heading " } else { "" };
        let under =
            title.as_ref().map(|title| format!(", under {new}“{}”", clipped(title, 80))).unwrap_or_default();
        write_title(out, "Rule", &format!("{}{under}", self.project.shown(path)), self.style)?;
        trial.new_rules().try_for_each(|named| write_rule(out, named, self.style))
    }

    fn outcome(&self) -> String {
        match self.promotion.trial.new_rules().any(|named| named.rule.is_runnable()) {
            true => outcome(&self.promotion.backtest),
            false => {
                "not possible, because the rule is manual: agents will read it, and no check runs".into()
            }
        }
    }

    fn write_backtest(&self, out: &mut dyn Write) -> io::Result<()> {
        write_title(out, "Back-test", &self.outcome(), self.style)?;
        let flagged = &self.promotion.backtest.flagged;
        write_list(out, &flagged_lines(&self.promotion.backtest, self.project), MOST_LISTED)?;
        match (flagged.is_empty(), self.baseline) {
            (true, _) => Ok(()),
            (false, true) => {
                writeln!(out, "  The baseline waives these, so the rule holds for new text only.")
            }
            (false, false) => {
                writeln!(out, "  `--baseline` would waive these, and hold only new text to the rule.")
            }
        }
    }

    fn write_fit(&self, out: &mut dyn Write) -> io::Result<()> {
        let trial = &self.promotion.trial;
        let lesson_place = (self.lesson_file.path(), self.lesson().entry.line);
        let mut conflicts = trial.set.conflicts(&trial.files);
        conflicts.retain(|conflict| {
            let source = &conflict.rule.rule.source;
            // A preference that is being promoted repeats its rule only until it is moved.
            (trial.is_new(conflict.rule) || trial.is_new(conflict.other))
                && (&*source.path, source.line) != lesson_place
        });
        let found = if conflicts.is_empty() { "none".into() } else { conflicts.len().to_string() };
        write_title(out, "Conflicts", &found, self.style)?;
        let lines = conflicts.iter().map(|conflict| format!("{}; {}", conflict.message, conflict.help()));
        write_list(out, &lines.collect::<Vec<_>>(), usize::MAX)?;
        let (rules, most) = (trial.set.counted(&trial.files), self.project.config.max_rules());
        let count = rules.len();
        let tally = match rules.iter().any(|named| trial.is_new(named)) {
            true => format!("{count} with this one, of at most {most}"),
            false => format!(
                "{count} of at most {most}; this one seems to be about other work, and is not counted"
            ),
        };
        write_title(out, "Rules about reports", &tally, self.style)?;
        if count > most {
            let advice =
                "Agents keep long lists less well, and `doctor` will object: merge or demote a rule.";
            writeln!(out, "  {}", self.style.paint(YELLOW, advice))?;
        }
        Ok(())
    }
}
