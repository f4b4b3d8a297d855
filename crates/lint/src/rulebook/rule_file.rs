//! One rule file, compiled.

use std::sync::Arc;

use base::finding::{Level, Notice, Quotable, RuleSource, Topic};
use base::source::{self, Position, RULE_FILE_LIMIT, ReadError, Span};

use super::block::{Effect, RuleBlock};
use super::compile::{self, Home};
use super::entries::Mistake;
use super::statements::{self, LeftOut, MarkupWarning, Statement};
use super::{Globs, Layer, Role, Rule};

/// A file that a rule file imports.
pub struct Import {
    pub path: String,
    pub position: Position,
}

pub struct RuleFile {
    /// The path that users see.
    pub label: String,
    pub layer: Layer,
    /// It runs because it lies in a host's folder of rules.
    pub is_added: bool,
    pub rules: Vec<Arc<Rule>>,
    pub imports: Vec<Import>,
    /// Word lists and templates.
    pub named_files: Vec<String>,
    pub notices: Vec<Notice>,
}

impl RuleFile {
    /// Reads and compiles a file. What goes wrong becomes its notices.
    pub fn load(path: &str, label: &str, home: &Home) -> Self {
        match home.files.read(path, RULE_FILE_LIMIT) {
            Ok(text) => Self::from_text(&text, label, home),
            Err(cause) => Self::failed(label, home.layer, Notice::unreadable(label, &cause)),
        }
    }

    pub fn from_text(text: &str, label: &str, home: &Home) -> Self {
        Self::compile(text, label, home, true)
    }

    /// With each table as one rule, as it is once a block stands below it.
    pub fn with_whole_tables(text: &str, label: &str, home: &Home) -> Self {
        Self::compile(text, label, home, false)
    }

    fn compile(text: &str, label: &str, home: &Home, splits_tables: bool) -> Self {
        let build = || {
            let file = Self { is_added: home.paths_from.is_some(), ..Self::empty(label, home.layer) };
            Builder { file, home, text: Quotable::new(label, text), paths: None, table_digest: None }
                .build(text, splits_tables)
        };
        base::panics::catch(build).unwrap_or_else(|bug| {
            Self::failed(label, home.layer, Notice::error(Topic::Bug, bug).about(label))
        })
    }

    fn empty(label: &str, layer: Layer) -> Self {
        let label = label.to_owned();
        Self {
            label,
            layer,
            is_added: false,
            rules: vec![],
            imports: vec![],
            named_files: vec![],
            notices: vec![],
        }
    }

    fn failed(label: &str, layer: Layer, notice: Notice) -> Self {
        Self { notices: vec![in_layer(layer, notice)], ..Self::empty(label, layer) }
    }
}

/// Anyone may edit a preference, so a broken one is never more than a warning.
pub fn in_layer(layer: Layer, notice: Notice) -> Notice {
    if layer == Layer::Preference && notice.level == Level::Error {
        Notice { level: Level::Warning, topic: Topic::BrokenPreference, ..notice }
    } else {
        notice
    }
}

struct Builder<'a> {
    file: RuleFile,
    home: &'a Home<'a>,
    text: Quotable<'a>,
    /// The reports that the file's front matter keeps its rules to.
    paths: Option<Globs>,
    /// That of the table whose rows are being added.
    table_digest: Option<String>,
}

impl Builder<'_> {
    fn build(mut self, text: &str, splits_tables: bool) -> RuleFile {
        let text = &source::without_lone_cr(text);
        let parsed = statements::parse(text);
        self.file
            .notices
            .extend(Notice::of_conflict(&self.file.label, text).map(|it| in_layer(self.file.layer, it)));
        for MarkupWarning { message, help, span } in statements::markup_warnings(&statements::readable(text))
        {
            self.notify(Notice::warning(Topic::RuleMistake, message).with_help(help), &span);
        }
        self.name_left_out(&parsed.left_out);
        self.read_paths(text);
        for statement in &parsed.statements {
            if splits_tables && statement.blocks.is_empty() && !statement.rows.is_empty() {
                self.table_digest = Some(Rule::digest_of(&statement.text));
                statement.rows.iter().for_each(|row| self.add_statement(row));
                self.table_digest = None;
            } else {
                self.add_statement(statement);
            }
        }
        for block in parsed.stray_blocks {
            // With no sentence to quote, the block speaks for itself.
            let text = block.toml.split_whitespace().collect::<Vec<_>>().join(" ");
            let span = block.span.clone();
            self.add_statement(&Statement { text, span, blocks: vec![block], ..Statement::default() });
        }
        self.file.rules.sort_by_key(|rule| rule.source.line);
        parsed.imports.iter().for_each(|import| self.add_import(import));
        self.file
    }

    fn name_left_out(&mut self, lines: &[LeftOut]) {
        for (is_set_apart, level, place) in [
            (false, Level::Warning, "the Markdown around it keeps it from being one"),
            (true, Level::Note, "it stands in a code fence or the front matter"),
        ] {
            let mut lines = lines.iter().filter(|line| line.is_set_apart == is_set_apart);
            let Some(first) = lines.next() else { continue };
            let more = match lines.count() {
                0 => String::new(),
                count => format!(", and {count} more like it"),
            };
            let message = format!("this line is not run: it reads as a rule, but {place}{more}");
            let help = "if it is a rule, make it a list item of its own";
            self.notify(Notice::new(level, Topic::UnusedRules, message).with_help(help), &first.span);
        }
    }

    /// A mistake in `paths` leaves the rules in force for every report.
    fn read_paths(&mut self, text: &str) {
        let patterns = statements::scoped_paths(text);
        let Some(folder) = self.home.paths_from.filter(|_| !patterns.is_empty()) else { return };
        match Globs::as_hosts_match(folder, &patterns) {
            Ok(paths) => self.paths = Some(paths),
            Err(problem) => {
                let message =
                    format!("its rules run on every report, because its `paths` cannot be read: {problem}");
                self.notify(Notice::warning(Topic::RuleMistake, message), &(0..0));
            }
        }
    }

    fn add_statement(&mut self, statement: &Statement) {
        match statement.blocks.iter().map(RuleBlock::parse).collect::<Result<Vec<_>, _>>() {
            Ok(blocks) => by_rule(blocks).iter().for_each(|blocks| self.add_rule(statement, blocks)),
            Err(mistake) => self.add_broken(self.bare_rule(statement), mistake),
        }
    }

    fn bare_rule(&self, statement: &Statement) -> Rule {
        let line = self.text.lines.position(statement.span.start).line;
        let source = RuleSource { path: self.file.label.clone(), line, text: statement.text.clone() };
        let (layer, table_digest) = (self.home.layer, self.table_digest.clone());
        Rule {
            source,
            layer,
            table_digest,
            written_id: None,
            checks: Vec::new(),
            problem: None,
            unread: Vec::new(),
        }
    }

    fn add_rule(&mut self, statement: &Statement, blocks: &[RuleBlock]) {
        let written_id = blocks.iter().find_map(|block| block.id.clone());
        let mut rule = Rule { written_id, ..self.bare_rule(statement) };
        if let Err(mistake) = self.add_checks(&mut rule, statement, blocks) {
            return self.add_broken(rule, mistake);
        }
        if blocks.iter().all(|block| matches!(block.effect, Effect::Adjusts)) {
            let lists_phrases =
                blocks.iter().flat_map(|block| &block.entries).any(|entry| entry.key == "phrases");
            let is_listed = |clause: &&String| {
                lists_phrases && statement.readings.iter().any(|it| it.left_out.contains(clause))
            };
            rule.unread.extend(statement.unread.iter().filter(|clause| !is_listed(clause)).cloned());
        }
        if !rule.checks.is_empty() {
            rule.unread.extend(blocks.iter().flat_map(|block| block.unread.iter().cloned()));
        }
        if let Some(lack) = &rule.problem {
            let notice = Notice::warning(Topic::IncompleteRule, format!("this rule is incomplete: {lack}"))
                .with_help("add what it lacks, in words or in an `evalcheck` block under the rule");
            self.notify(notice, &statement.span);
        }
        for caution in rule.checks.iter().filter_map(|check| check.compiled.as_ref()?.caution()) {
            self.notify(Notice::warning(Topic::RuleMistake, caution), &statement.span);
        }
        let left_out =
            Vec::from_iter(statement.readings.iter().flat_map(|it| &it.left_out).map(|it| format!("“{it}”")));
        let is_as_read = |block: &RuleBlock| {
            matches!(block.effect, Effect::Adjusts) && block.entries.iter().all(|it| it.key != "phrases")
        };
        if !left_out.is_empty() && blocks.iter().all(is_as_read) {
            const NAMED: usize = 5;
            let more = if left_out.len() > NAMED { ", …" } else { "" };
            let message = format!(
                "this ban does not look for {}{more}",
                left_out[..left_out.len().min(NAMED)].join(", ")
            );
            let help = "list what it must find under `phrases`, in an `evalcheck` block under the rule";
            self.notify(
                Notice::new(Level::Note, Topic::UnusedRules, message).with_help(help),
                &statement.span,
            );
        }
        let mut entries = blocks.iter().flat_map(|block| &block.entries);
        let raised = entries.find(|entry| entry.key == "severity" && entry.value.as_str() == Some("error"));
        if let Some(entry) = raised.filter(|_| self.home.layer == Layer::Preference) {
            let notice = Notice::warning(Topic::RuleMistake, "a preference is always a warning");
            self.notify(
                notice.with_help("move the rule to AGENTS.md to make it an error"),
                &entry.value_span,
            );
        }
        self.file.rules.push(Arc::new(rule));
    }

    fn add_checks(
        &mut self,
        rule: &mut Rule,
        statement: &Statement,
        blocks: &[RuleBlock],
    ) -> Result<(), Mistake> {
        if let Some(second) = blocks.iter().filter(|block| block.id.is_some()).nth(1) {
            return Err(Mistake::new("this rule already has an `id`", &second.span));
        }
        for draft in compile::drafts(&statement.readings, blocks)? {
            self.file.named_files.extend(draft.named_files(self.home.folder));
            let (mut check, lack) = draft.build(self.home)?;
            check.paths = check.paths.or_else(|| self.paths.clone());
            rule.checks.push(check);
            rule.problem = rule.problem.take().or(lack);
        }
        Ok(())
    }

    fn add_broken(&mut self, rule: Rule, Mistake { message, help, span }: Mistake) {
        self.file.rules.push(Arc::new(Rule { problem: Some(message.clone()), ..rule }));
        self.notify(Notice { help, ..Notice::error(Topic::RuleMistake, message) }, &span);
    }

    fn add_import(&mut self, statements::Import { path: written, span, is_guess }: &statements::Import) {
        if !may_hold_rules(written) || Role::of(written) == Some(Role::Memory) {
            return;
        }
        // A missing `@name` without an extension is a person or a package, not a file.
        let is_surely_a_file = source::is_markdown(written) && !is_guess;
        let Some(path) = source::join(self.home.folder, written).filter(|_| !written.starts_with('~')) else {
            if is_surely_a_file {
                let message = format!("the import of {written} is not followed: it is outside the project");
                self.notify(Notice::warning(Topic::UnusedRules, message), span);
            }
            return;
        };
        if self.home.files.is_file(&path) {
            self.file.imports.push(Import { path, position: self.text.lines.position(span.start) });
        } else if is_surely_a_file {
            let cause = self.home.files.read(&path, 0).err().unwrap_or(ReadError::NotFound);
            let notice = Notice::error(Topic::Unreadable, format!("cannot import {written}: {cause}"));
            let layer = if Role::of(&path) == Some(Role::User) { Layer::Preference } else { self.home.layer };
            let notice = if cause == ReadError::NotFound && layer != self.home.layer {
                // Preferences are often personal files that a clone does not have.
                Notice { level: Level::Note, ..notice }
            } else {
                in_layer(layer, notice)
            };
            self.notify(notice, span);
        } else if written.split(' ').next().is_some_and(|word| !is_guess || word.contains('/'))
            && source::extension_of(written).is_some()
        {
            let message = format!("the import of {written} is not followed: there is no such file");
            self.notify(Notice::warning(Topic::UnusedRules, message), span);
        }
    }

    fn notify(&mut self, notice: Notice, span: &Span) {
        self.file.notices.push(in_layer(self.home.layer, self.text.point(notice, span.clone())));
    }
}

/// Agents also import code and data, which hold no rules.
fn may_hold_rules(path: &str) -> bool {
    source::is_markdown(path) || matches!(source::extension_of(path), None | Some("txt" | "mdc"))
}

/// Blocks under one sentence are one rule, until a second one brings its own `check` and `id`.
fn by_rule(blocks: Vec<RuleBlock>) -> Vec<Vec<RuleBlock>> {
    let (mut rules, mut current) = (Vec::new(), Vec::<RuleBlock>::new());
    for block in blocks {
        let stands_alone = block.id.is_some() && !matches!(block.effect, Effect::Adjusts);
        if stands_alone && current.iter().any(|earlier| earlier.id.is_some()) {
            rules.push(std::mem::take(&mut current));
        }
        current.push(block);
    }
    rules.push(current);
    rules
}
