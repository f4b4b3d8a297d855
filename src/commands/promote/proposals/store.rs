//! The file in which proposals wait. Anyone may write it, and nothing in it runs.

use std::path::Path;

use base::finding::{RuleSource, digest};
use base::fs::{FileError, cannot};
use base::source::{Edit, RULE_FILE_LIMIT, TextFile};
use serde::{Deserialize, Serialize};
use toml_parser::lexer::TokenKind;

use crate::shared;

pub const PATH: &str = ".agents/proposals.toml";
const VERSION: u32 = 1;
const HEADER: &str = "# Nothing here runs. A person takes these with `evalcheck promote --proposals`.\n";

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    version: u32,
    #[serde(default, rename = "proposal", skip_serializing_if = "Vec::is_empty")]
    proposals: Vec<Stored>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    pub path: String,
    /// Only tells two rules with the same text apart.
    pub line: usize,
    pub rule: String,
    pub blocks: Vec<String>,
}

impl Stored {
    /// Changes with the rule's words and with each block.
    pub fn digest(&self) -> String {
        let parts = [&self.path, &self.rule].into_iter().chain(&self.blocks);
        digest(&Vec::from_iter(parts.map(String::as_str)), 8)
    }

    /// Which of `rules` it is for.
    pub fn rule_among<'r>(&self, rules: impl Iterator<Item = &'r RuleSource>) -> Option<&'r RuleSource> {
        let alike = rules.filter(|rule| rule.path == self.path && rule.text == self.rule);
        alike.min_by_key(|rule| rule.line.abs_diff(self.line))
    }
}

pub struct Store {
    file: TextFile,
    pub proposals: Vec<Stored>,
}

impl Store {
    pub fn open(root: &Path) -> Result<Self, FileError> {
        let file = shared::open(root, PATH, RULE_FILE_LIMIT)?;
        Ok(Self { proposals: parse(&file.text).map_err(cannot("read", PATH))?, file })
    }

    pub fn save(mut self) -> Result<(), FileError> {
        let text = written(self.proposals, &self.file.text).map_err(cannot("write", PATH))?;
        self.file.edit(Edit { span: 0..self.file.text.len(), text });
        self.file.save()
    }
}

fn parse(text: &str) -> Result<Vec<Stored>, String> {
    let damaged = |error: toml::de::Error| {
        let line =
            text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|&it| it == b'\n').count()
                + 1;
        format!("line {line}: {}; mend it, or delete the file and propose again", error.message())
    };
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    match toml::from_str::<Versioned>(text).map_err(damaged)?.version {
        VERSION => Ok(toml::from_str::<Contents>(text).map_err(damaged)?.proposals),
        other => {
            Err(format!("it has version {other}, and this evalcheck reads version {VERSION}; upgrade it"))
        }
    }
}

/// The comments of the `earlier` text stay, at the top.
fn written(proposals: Vec<Stored>, earlier: &str) -> Result<String, String> {
    let comments = toml_parser::Source::new(earlier).lex().filter(|token| token.kind() == TokenKind::Comment);
    let comments = comments.map(|token| format!("{}\n", &earlier[token.span().start()..token.span().end()]));
    let top = HEADER.to_owned() + &String::from_iter(comments.filter(|comment| comment != HEADER));
    let body = toml::to_string_pretty(&Contents { version: VERSION, proposals })
        .map_err(|error| error.to_string())?;
    match (top.len() + body.len()) as u64 {
        ..=RULE_FILE_LIMIT => Ok(top + &body),
        _ => Err(format!("the proposals would take more than the limit of {RULE_FILE_LIMIT} bytes")),
    }
}

/// The file's text without the proposals that have these digests. `None` if it has none of them.
pub fn without(text: &str, digests: &[String]) -> Option<String> {
    let (taken, left): (Vec<_>, _) =
        parse(text).ok()?.into_iter().partition(|it| digests.contains(&it.digest()));
    (!taken.is_empty()).then(|| written(left, text).ok())?
}
