//! A rule file's Markdown, split into its rules, imports and `evalcheck` blocks.

use crate::source::Span;

pub struct RuleFile {
    pub statements: Vec<Statement>,
    pub imports: Vec<Import>,
    /// Blocks that follow no rule.
    pub stray_blocks: Vec<Block>,
}

pub struct Import {
    pub path: String,
    pub span: Span,
}

pub struct Statement {
    /// The rule's own words on one line, without list marker and block.
    pub text: String,
    pub span: Span,
    /// Empty for a manual rule.
    pub readings: Vec<Reading>,
    pub blocks: Vec<Block>,
}

pub struct Block {
    pub toml: String,
    pub span: Span,
}

impl Block {
    pub fn source_offset(&self, toml_offset: usize) -> usize {
        self.span.start + toml_offset
    }
}

pub struct Reading {
    pub check: &'static str,
    /// The keys of the equivalent block.
    pub values: toml::Table,
    /// A warning even in a file of hard rules.
    pub soft: bool,
}

pub fn parse(text: &str) -> RuleFile {
    RuleFile { statements: Vec::new(), imports: imports(text), stray_blocks: blocks(text) }
}

pub fn imports(_text: &str) -> Vec<Import> {
    Vec::new()
}

pub fn blocks(_text: &str) -> Vec<Block> {
    Vec::new()
}
