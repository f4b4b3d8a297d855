//! The options that say where rules come from.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Failure, environment};
use crate::rulebook::RESEARCH_PRESET;
use crate::run::Request;

#[derive(Args, Default)]
pub struct RuleSources {
    /// Read rules from this file, in place of the rule files found (repeatable)
    #[arg(long = "rules", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run built-in starter rules, in place of the rule files found
    #[arg(long, value_name = "NAME")]
    preset: Option<Preset>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Preset {
    Research,
}

impl RuleSources {
    pub fn into_request(self, paths: Vec<PathBuf>) -> Result<Request, Failure> {
        let cwd = environment::current_folder()?;
        let preset = self.preset.map(|Preset::Research| ("<preset research>", RESEARCH_PRESET));
        Ok(Request { cwd, paths, stdin: None, rule_files: self.files, preset, only_reports: false })
    }
}
