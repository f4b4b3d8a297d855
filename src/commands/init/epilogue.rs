//! What `init` did, what is left, and the one commit to make.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use base::source;
use gate::git::Repository;
use gate::{OWN_FOLDER, PendingCommit};

use super::Setup;
use super::survey::RuleCounts;
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment};
use crate::output::{clipped, counted, printable, shell_word, wrapped};
use crate::run::paths;

const RULES_SHOWN: usize = 12;

pub fn print(
    repository: &Repository,
    mut setup: Setup,
    reading: &RuleCounts,
    folder: &Path,
    is_guarded: bool,
) -> Result<(), Failure> {
    let commands = commit_commands(repository, &mut setup, folder, is_guarded)?;
    if !environment::is_on_path() {
        setup
            .advice
            .push("evalcheck is not on PATH, so the hooks will stop every commit. Add its folder.".into());
    }
    let lead = match is_guarded || setup.signer_files().is_empty() {
        true => "Make this commit:",
        false => {
            "Read the rules: this commit is trusted as it stands, and later changes need a signature. Then:"
        }
    };
    let mut terminal = Terminal::open();
    let width = terminal.out_style.width;
    Ok(terminal.print(|streams| {
        let out = &mut *streams.out;
        if folder != setup.root {
            writeln!(out, "At the repository's root, {}:", printable(&paths::relative(folder, setup.root)))?;
        }
        setup
            .steps
            .iter()
            .try_for_each(|step| writeln!(out, "{:>8} {}", step.verb, printable(&step.subject)))?;
        write_reading(out, reading, width)?;
        for advice in &setup.advice {
            // A second line is there to be copied, so it stays whole.
            let mut lines = advice.lines();
            writeln!(out, "\n! {}", wrapped(lines.next().unwrap_or_default(), width, 2))?;
            lines.try_for_each(|line| writeln!(out, "    {}", printable(line)))?;
        }
        if commands.is_empty() {
            return writeln!(out, "\nThere is nothing to commit.");
        }
        writeln!(out, "\n{}", wrapped(lead, width, 0))?;
        commands.iter().try_for_each(|command| writeln!(out, "    {}", printable(command)))
    })?)
}

fn write_reading(
    out: &mut dyn Write,
    RuleCounts { checked, others }: &RuleCounts,
    width: usize,
) -> io::Result<()> {
    let total = counted(checked.len() + others, "rule");
    writeln!(out, "\nRead as checks: {} of {total}. `evalcheck rules` lists them all.", checked.len())?;
    checked.iter().take(RULES_SHOWN).try_for_each(|rule| writeln!(out, "  {}", clipped(rule, width - 2)))?;
    if *others > 0 {
        writeln!(out, "To make more of them run, have your agent follow `evalcheck propose`.")?;
    }
    Ok(())
}

fn commit_commands(
    repository: &Repository,
    setup: &mut Setup,
    folder: &Path,
    is_guarded: bool,
) -> Result<Vec<String>, Failure> {
    let whole =
        |path: &String| if source::is_within(path, OWN_FOLDER) { OWN_FOLDER.into() } else { path.clone() };
    let mut changed = BTreeSet::new();
    for path in setup.paths.iter().map(whole).collect::<BTreeSet<String>>() {
        if repository.is_ignored(&path) {
            setup.advice.push(format!("Git ignores {path}, so no commit will hold it. Stop ignoring it."));
        } else if repository.edits(&path)?.is_uncommitted {
            changed.insert(path);
        }
    }
    if changed.is_empty() {
        return Ok(Vec::new());
    }
    let (root, mut commands) = (repository.work_tree()?, Vec::new());
    if folder != root {
        commands.push(format!("cd {}", shell_word(&paths::relative(folder, root))));
    }
    if is_guarded && needs_approval(repository) {
        commands.push("evalcheck approve".into());
        changed.insert(OWN_FOLDER.into());
    }
    commands.push(format!(
        "git add -- {}",
        Vec::from_iter(changed.iter().map(|path| shell_word(path))).join(" ")
    ));
    commands.push("git commit -m \"Set up evalcheck\"".into());
    Ok(commands)
}

/// In doubt it does, and `approve` explains the doubt.
fn needs_approval(repository: &Repository) -> bool {
    let now = environment::now();
    let pending_commit = PendingCommit::of_work_tree(repository, None, None, now.as_second()).ok();
    pending_commit
        .and_then(|mut pending_commit| pending_commit.propose(&[], now).ok())
        .is_none_or(|it| !it.items.is_empty())
}
