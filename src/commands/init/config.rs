//! `.evalcheck/config.toml`.

use std::collections::{BTreeMap, BTreeSet};

use base::source::edited;
use gate::git::Id;
use lint::rulebook::Config;
use toml::{Spanned, Value};

use super::{Error, Setup, workflow};
use crate::run::{USUAL_REPORTS, baseline};

impl Setup<'_> {
    /// The configuration that exists, which must have no mistake.
    pub fn existing_config(&self) -> Result<Option<String>, Error> {
        let text = self.read(Config::PATH)?;
        match text.as_deref().and_then(|text| Config::parse(text).1.into_iter().next()) {
            Some(mistake) => Err(Error::Refused(format!("mend {} first: {}", Config::PATH, mistake.message))),
            None => Ok(text),
        }
    }

    /// `reports` are the paths that a run would check today. The workflow is protected, and so are `more` paths.
    pub fn add_config(&mut self, reports: &[&str], more: &[&str]) -> Result<(), Error> {
        let text = match self.existing_config()? {
            Some(text) => text,
            None => self.first_config(reports)?,
        };
        let text = [workflow::PATH]
            .iter()
            .chain(more)
            .try_fold(text, |text, path| protecting(&text, path))
            .map_err(|cause| {
            Error::Refused(format!("mend {} first: {}", Config::PATH, cause.message()))
        })?;
        self.put(Config::PATH, &text)
    }

    pub fn set_baseline(&mut self, commit: Id) -> Result<(), Error> {
        let text = self.existing_config()?.unwrap_or_default();
        let steps = self.steps.len();
        self.put(Config::PATH, &edited(&text, &[baseline::setting(&text, commit)]))?;
        // The step that made or kept the file has its line already.
        self.steps.truncate(steps);
        let kept = self.steps.iter_mut().filter(|step| step.subject == Config::PATH && step.verb == "kept");
        kept.for_each(|step| step.verb = "updated");
        Ok(())
    }

    fn first_config(&mut self, reports: &[&str]) -> Result<String, Error> {
        let place = |path: &&str| match path.split_once('/') {
            Some((folder, _)) => format!("{}/**", globset::escape(folder)),
            None => "*.md".into(),
        };
        let globs: BTreeSet<String> = reports.iter().map(place).chain([USUAL_REPORTS.into()]).collect();
        let list = Value::from(Vec::from_iter(globs.iter().cloned()));
        let mut text = format!("# Which files are reports.\nreports = {list}\n");
        if globs.contains("*.md") {
            text += "exclude = [\"README*\"]\n";
        }
        if globs.len() > 1 {
            let path = Config::PATH;
            self.advice
                .push(format!("The Markdown in {list} is taken for reports. If some is not, edit {path}."));
        }
        if let Some(path) = self.adoptable_rules()
            && !self.has_rules_at_root()?
        {
            text += &format!("rule-files = [\"{path}\"]\n");
        }
        Ok(text)
    }
}

/// The same text, comments and all, with `path` under `protect`.
fn protecting(text: &str, path: &str) -> Result<String, toml::de::Error> {
    if Config::parse(text).0.protect.matches(path) {
        return Ok(text.into());
    }
    let keys: BTreeMap<String, Spanned<Value>> = toml::from_str(text)?;
    let (mut text, item) = (text.to_owned(), Value::from(path));
    match keys.get("protect").map(|value| (value.get_ref(), value.span())) {
        Some((Value::Array(items), span)) => {
            text.insert_str(span.start + 1, &format!("{item}{}", if items.is_empty() { "" } else { ", " }));
        }
        Some((only, span)) => text.replace_range(span, &format!("[{item}, {only}]")),
        None => {
            let lines =
                format!("# Files that, like the rules, change only under a signature.\nprotect = [{item}]\n");
            text = edited(&text, &[Config::addition(&text, &lines)]);
        }
    }
    Ok(text)
}
