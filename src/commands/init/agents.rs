//! The hooks and skills of agents' hosts.

use std::path::Path;

use base::fs::{self, cannot};
use base::source::{self, Edit, Original, RULE_FILE_LIMIT, ReadError};

use super::{Error, Setup};
use crate::agent::host::Host;
use crate::commands::skills::{self, Pool};
use crate::run::paths;

impl Setup<'_> {
    /// Fails where `add_agent` would, and writes nothing.
    pub fn check_agent(&self, host: Host, own_settings: &Path) -> Result<(), Error> {
        match host.settings_path {
            Some(path) if Some(self.project_settings(host, path)?) == self.read(path)? => Ok(()),
            Some(path) => self.ensure_writable(path),
            None => user_settings(host, own_settings).map(drop),
        }
    }

    /// `own_settings` is the user's file, for a host that has none in a project.
    pub fn add_agent(&mut self, host: Host, own_settings: &Path) -> Result<(), Error> {
        let is_new = match host.settings_path {
            Some(path) => {
                let text = self.project_settings(host, path)?;
                let is_new = self.read(path)?.as_ref() != Some(&text);
                self.put(path, &text)?;
                is_new
            }
            None => self.add_user_settings(host, own_settings)?,
        };
        self.add_skills(host.skills_folder)?;
        self.advice.extend(host.advice.filter(|_| is_new).map(String::from));
        Ok(())
    }

    /// A skill that was edited, or has gone cold, stays as it is.
    fn add_skills(&mut self, folder: &str) -> Result<(), Error> {
        let cold = skills::list(self.root, Pool::Cold).unwrap_or_default();
        for (name, text) in skills::SHIPPED.iter().filter(|(name, _)| cold.iter().all(|it| it.name != *name))
        {
            let path = format!("{folder}/{name}/SKILL.md");
            if self.paths.contains(&path) {
                continue;
            }
            // One folder of skills is often a link to the other.
            let real = paths::relative(self.root, &paths::real(&self.root.join(&path)));
            if self.exists(&path) {
                self.note("kept", path);
            } else if source::join("", &real).is_some() {
                self.put(&real, &text.replace('\r', ""))?;
            } else {
                self.advice.push(format!(
                    "{folder} leads out of the project, so the skill {name} was not put there."
                ));
            }
        }
        Ok(())
    }

    fn project_settings(&self, host: Host, path: &str) -> Result<String, Error> {
        host.with_hooks(&self.read(path)?.unwrap_or_default())
            .map_err(|cause| refusal(Path::new(path), cause))
    }

    fn add_user_settings(&mut self, host: Host, path: &Path) -> Result<bool, Error> {
        let verb = match user_settings(host, path)? {
            (Some(original), text) if original.text == text => "kept",
            (Some(original), text) => {
                let whole = Edit { span: 0..original.text.len(), text };
                original.rewrite(&[vec![whole]]).map_err(|cause| refusal(path, cause))?;
                "updated"
            }
            (None, text) => {
                fs::write_atomically(path, text.as_bytes()).map_err(cannot("write", path))?;
                "created"
            }
        };
        self.note(verb, path.display().to_string());
        Ok(verb != "kept")
    }
}

/// The file as it is, if it exists, and the text that it should have.
fn user_settings(host: Host, path: &Path) -> Result<(Option<Original>, String), Error> {
    let original = match Original::read(path, RULE_FILE_LIMIT) {
        Err(ReadError::NotFound) => None,
        read => Some(read.map_err(|cause| refusal(path, cause))?),
    };
    let text = host.with_hooks(original.as_ref().map_or("", |original| &original.text));
    Ok((original, text.map_err(|cause| refusal(path, cause))?))
}

fn refusal(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Refused(format!(
        "cannot add the hooks to {}, because {cause}; mend it and run this again",
        path.display()
    ))
}
