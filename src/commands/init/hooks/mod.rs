//! Git's hooks, installed around the ones that are there.

mod lefthook;

use std::fs;
use std::path::{Path, PathBuf};

use base::fs::{cannot, write_atomically};
use base::source;
use gate::git::{HookFile, HookManager, HookRun};

use super::{Error, Setup};
use crate::run::paths;

struct Hook {
    name: &'static str,
    script: &'static str,
    /// What a script of the user's must run to do the same.
    command: &'static str,
}

const HOOKS: [Hook; 3] = [
    Hook { name: "pre-commit", script: include_str!("../../../../hooks/pre-commit"), command: "pre-commit" },
    Hook {
        name: "pre-merge-commit",
        script: include_str!("../../../../hooks/pre-merge-commit"),
        command: "pre-commit",
    },
    Hook { name: "pre-push", script: include_str!("../../../../hooks/pre-push"), command: "pre-push \"$@\"" },
];

/// How scripts ask for their own path, in the shell, Perl, Python, Ruby and Node.
const OWN_PATH: [&str; 9] = [
    "$0",
    "${0",
    "BASH_SOURCE",
    "argv[0]",
    "__file__",
    "__FILE__",
    "$PROGRAM_NAME",
    "__filename",
    "process.argv[1]",
];

impl Setup<'_> {
    pub fn add_hooks(&mut self) -> Result<(), Error> {
        let folder = paths::normalise(&self.repository.hooks_folder()?);
        let (obstacle, scripts) = if folder.ends_with(".husky/_") {
            ("Husky rewrites it", "its scripts in .husky")
        } else if folder.exists() && !folder.is_dir() {
            ("it is not a folder", "the hooks, once `core.hooksPath` names a folder")
        } else if self.repository.shares_hooks() {
            ("all your repositories share it", "hooks of this repository's own")
        } else {
            return self.add_hooks_in(&folder);
        };
        self.advice.push(format!(
            "No hook was installed in {}, because {obstacle}. Add `evalcheck hook pre-commit` and `evalcheck hook \
             pre-push \"$@\"` to {scripts}.",
            self.shown(&folder)
        ));
        Ok(())
    }

    fn add_hooks_in(&mut self, folder: &Path) -> Result<(), Error> {
        HOOKS.iter().try_for_each(|hook| self.reinstate_manager(hook.name, folder))?;
        let managers =
            Vec::from_iter(HOOKS.iter().filter_map(|hook| HookFile::read(folder.join(hook.name)).manager()));
        let is_set_up = |manager: &HookManager| !manager.settings(self.root).is_empty();
        let by_hooks = managers.into_iter().find(is_set_up);
        let by_settings =
            || HookManager::FRAMEWORKS.into_iter().chain([HookManager::Lefthook]).find(is_set_up);
        let manager = by_hooks.or_else(by_settings);
        if manager == Some(HookManager::Lefthook) {
            return self.add_to_lefthook(folder);
        }
        let mut hooks = Vec::from_iter(&HOOKS);
        if let Some(framework) = manager.filter(|manager| manager.is_framework()) {
            let (name, file) = (framework.name(), framework.settings(self.root).swap_remove(0));
            let is_listed = framework.runs("pre-commit", self.root) == HookRun::Always;
            // A framework names one ref of a push at most, and not always its old tip. So pre-push is always added.
            hooks.retain(|hook| !is_listed || hook.name == "pre-push");
            self.advice.push(match is_listed {
                true => format!("{file} runs evalcheck. In each clone, run `{name} install -t pre-commit -t pre-merge-commit -t pre-push`."),
                false => format!(
                    "This project uses {name}. To give every clone the hooks, add `evalcheck`, `evalcheck-gate` and \
                     `evalcheck-push` to {file}."
                ),
            });
        }
        hooks.into_iter().try_for_each(|hook| self.add_hook(hook, folder))
    }

    /// A manager's hook that was moved aside runs from there only until the manager installs again. A framework
    /// then calls itself, and stops every commit.
    fn reinstate_manager(&mut self, name: &str, folder: &Path) -> Result<(), Error> {
        let (current, earlier) =
            (HookFile::read(folder.join(name)), HookFile::read(earlier_hook(folder, name)));
        let Some(manager) = earlier.manager() else { return Ok(()) };
        if current.manager() == Some(manager) {
            fs::remove_file(&earlier.path).map_err(cannot("remove", &earlier.path))?;
            self.note(
                "removed",
                format!("{}, an old copy of {}'s hook", self.shown(&earlier.path), manager.name()),
            );
        } else if manager.is_framework() && current.calls_evalcheck() {
            let legacy = current.path.with_extension("legacy");
            if !legacy.exists() {
                fs::rename(&current.path, &legacy).map_err(cannot("move", &current.path))?;
                fs::rename(&earlier.path, &current.path).map_err(cannot("move", &earlier.path))?;
                self.note(
                    "moved",
                    format!("{}'s hook back to {}", manager.name(), self.shown(&current.path)),
                );
            }
        }
        Ok(())
    }

    fn add_hook(&mut self, Hook { name, script, command }: &Hook, folder: &Path) -> Result<(), Error> {
        let is_there = |path: &Path| path.symlink_metadata().is_ok();
        let hook = HookFile::read(folder.join(name));
        let hook = hook.legacy().unwrap_or(hook);
        let (path, earlier) = (hook.path.clone(), earlier_hook(folder, name));
        let is_ours = |line: &str| !line.trim_start().starts_with('#') && line.contains("evalcheck hook");
        if hook.script.lines().any(is_ours) {
            match hook.is_executable() {
                true => self.note("kept", self.shown(&path)),
                false => self.note("updated", format!("{}, which is now executable", self.shown(&path))),
            }
            make_executable(&path).map_err(cannot("set the mode of", &path))?;
        } else if let Some(manager) = hook.manager() {
            let (path, manager) = (self.shown(&path), manager.name());
            self.advice
                .push(format!("{manager} writes {path}. Add `evalcheck hook {command}` to its settings."));
            return Ok(());
        } else if hook.exists() && (is_there(&earlier) || reads_own_name(&hook.script)) {
            let path = self.shown(&path);
            self.advice.push(format!(
                "{path} cannot be moved safely. Add `evalcheck hook {command} || exit` to it."
            ));
            return Ok(());
        } else {
            if hook.exists() {
                let fate = if hook.is_executable() { "still runs" } else { "is not executable" };
                fs::rename(&path, &earlier).map_err(cannot("move", &path))?;
                self.note(
                    "moved",
                    format!("{} to {}, which {fate}", self.shown(&path), self.shown(&earlier)),
                );
            }
            self.write_script(&path, script)?;
        }
        let inside =
            [&path, &earlier].map(|path| path.strip_prefix(self.root).ok().filter(|_| is_there(path)));
        self.paths.extend(
            inside.into_iter().flatten().filter(|path| !path.starts_with(".git")).map(source::slashed),
        );
        Ok(())
    }

    fn write_script(&mut self, path: &Path, script: &str) -> Result<(), Error> {
        // A checkout on Windows may have given the embedded script line ends that sh cannot read.
        write_atomically(path, script.replace('\r', "").as_bytes()).map_err(cannot("write", path))?;
        self.note("created", self.shown(path));
        Ok(make_executable(path).map_err(cannot("set the mode of", path))?)
    }

    fn shown(&self, path: &Path) -> String {
        path.strip_prefix(self.root).map_or_else(|_| path.display().to_string(), source::slashed)
    }
}

/// Whether a script may pick its job by its file's name, so that under another it would do nothing. Its folder stays
/// the same, a message does no work, and awk's `$0` is a line.
fn reads_own_name(script: &str) -> bool {
    let asks = |line: &str| {
        let paths: usize = OWN_PATH.iter().map(|sign| line.matches(sign).count()).sum();
        let harmless: usize =
            ["dirname", "0%/*}", "$0:", "sage: $0"].iter().map(|sign| line.matches(sign).count()).sum();
        !line.trim_start().starts_with('#') && !line.contains("awk ") && paths > harmless
    };
    script.contains("husky") || script.lines().any(asks)
}

fn earlier_hook(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.before-evalcheck"))
}

#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = path.metadata()?.permissions().mode();
    // Whoever may read it may run it.
    let runnable = mode | (mode & 0o444) >> 2;
    if mode & 0o100 == 0 { fs::set_permissions(path, fs::Permissions::from_mode(runnable)) } else { Ok(()) }
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}
