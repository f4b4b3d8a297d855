//! The hooks under lefthook, which takes back any hook that is put in the place of its own.

use std::path::Path;

use base::fs::{cannot, write_atomically};
use base::source::{RULE_FILE_LIMIT, TextFile};
use gate::git::{HookFile, HookManager, HookRun};

use super::{HOOKS, Hook};
use crate::commands::init::{Error, Setup};

/// Lefthook's own places for what belongs to one clone, as git's hooks do.
const SETTINGS: &str = "lefthook-local.yml";
const SCRIPTS: &str = ".lefthook-local";

impl Setup<'_> {
    /// As scripts, since lefthook skips a command when it finds no staged or unpushed file.
    pub(super) fn add_to_lefthook(&mut self, folder: &Path) -> Result<(), Error> {
        let is_missing = |hook: &&Hook| HookManager::Lefthook.runs(hook.name, self.root) != HookRun::Always;
        let missing = Vec::from_iter(HOOKS.iter().filter(is_missing));
        if missing.is_empty() {
            self.note("kept", "lefthook's settings, which run evalcheck");
            return Ok(());
        }
        let mut settings = String::new();
        for Hook { name, script, .. } in missing {
            match self.root.join(SCRIPTS).join(name).join("evalcheck") {
                path if path.exists() => self.note("kept", self.shown(&path)),
                path => self.write_script(&path, script)?,
            }
            let input = if *name == "pre-push" { "      use_stdin: true\n" } else { "" };
            settings += &format!("{name}:\n  scripts:\n    evalcheck:\n      runner: sh\n{input}");
        }
        self.exclude(SCRIPTS)?;
        let files = HookManager::Lefthook.settings(self.root);
        let moves_scripts =
            |file: &String| HookFile::read(self.root.join(file)).script.contains("source_dir_local");
        if let Some(file) = files.iter().find(|file| file.contains("-local") || moves_scripts(file)) {
            self.advice.push(format!(
                "lefthook does not run evalcheck yet. Merge this into {file}, with the scripts in {SCRIPTS} as its \
                 `source_dir_local`, and run `lefthook install`:\n{}",
                settings.trim_end()
            ));
            return Ok(());
        }
        write_atomically(&self.root.join(SETTINGS), settings.as_bytes())
            .map_err(cannot("write", SETTINGS))?;
        self.note("created", format!("{SETTINGS}, which has lefthook run those scripts in this clone"));
        self.exclude(SETTINGS)?;
        // Until lefthook installs the hooks that it has not had so far, evalcheck's own stand there.
        let is_free = |hook: &&Hook| HookFile::read(folder.join(hook.name)).manager().is_none();
        HOOKS.iter().filter(is_free).try_for_each(|hook| self.add_hook(hook, folder))
    }

    /// Keeps a path out of commits, without touching the project's .gitignore.
    fn exclude(&self, path: &str) -> Result<(), Error> {
        if !self.repository.is_ignored(path) {
            let mut list = TextFile::read(&self.repository.info_folder()?, "exclude", RULE_FILE_LIMIT)?;
            list.append_line(&format!("/{path}"));
            list.save()?;
        }
        Ok(())
    }
}
