//! The shell command that undoes an edit of a rule file, and loses no text.

use base::source;
use gate::Restore;
use gate::git::{self, Id, Repository};

use super::HookContext;
use crate::commands::gate::print::{copy_staged_command, restore_command};
use crate::output::shell_word;

/// The command that puts the approved version back. It first moves the file aside, as no commit may hold its text.
pub fn restore(
    hook: &HookContext,
    repository: &Repository,
    approved: Id,
    path: &str,
    is_free: &dyn Fn(&str) -> bool,
) -> Result<String, git::Error> {
    let shown = |path: &str| hook.shown(&hook.around.root.join(path));
    let (head, entry) = (repository.resolve("HEAD")?, repository.entry_at(approved, path)?);
    let committed = repository.entry_at(repository.commit(head)?.tree, path)?;
    let put_back = entry.map(|entry| match Some(entry) == committed {
        true => restore_command(Restore::From(head), &shown(path), false),
        // Through the filters, or an encrypted file would come back as its ciphertext.
        false => format!(
            "git cat-file --filters {} {} > {}",
            shell_word(&format!("--path={path}")),
            entry.id.short(),
            shell_word(&shown(path))
        ),
    });
    let is_there = hook.around.root.join(path).symlink_metadata().is_ok();
    let aside = is_there.then(|| name_aside(path, entry.is_none(), is_free));
    // An agent may run the command again, and must not overwrite the first copy.
    let keep = aside.map(|aside| {
        let (file, aside) = (shell_word(&shown(path)).to_string(), shell_word(&shown(&aside)).to_string());
        format!("test ! -e {aside} && mv -- {file} {aside}")
    });
    let keep_staged = repository.edits(path).is_ok_and(|edits| edits.is_only_staged).then(|| {
        let aside = shown(&name_aside(&format!("{path}.staged"), false, is_free));
        copy_staged_command(path, &shell_word(&aside))
    });
    let is_staged = entry.is_none()
        && committed.is_none()
        && repository.entry_at(repository.staged_tree()?, path)?.is_some();
    let unstage = is_staged.then(|| restore_command(Restore::Remove, &shown(path), true));
    Ok(Vec::from_iter(keep.into_iter().chain(keep_staged).chain(put_back).chain(unstage)).join(" && "))
}

/// A new `gemini.md` is more likely a report on Gemini than a rule file, so it keeps a report's name.
fn name_aside(path: &str, is_new: bool, is_free: &dyn Fn(&str) -> bool) -> String {
    let name = source::name_of(path);
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let is_report = is_new && source::is_markdown(path) && stem.contains(char::is_lowercase);
    let numbers = || std::iter::once(String::new()).chain((2..100).map(|number| format!("-{number}")));
    let as_report =
        numbers().filter(|_| is_report).map(|number| format!("{stem}-report{number}.{extension}"));
    let as_draft = || numbers().map(|number| format!("{name}.unapproved{number}"));
    let beside = as_report.chain(as_draft()).map(|name| source::child(source::folder_of(path), &name));
    // In a protected folder no name is free, so the text goes to the root.
    beside.chain(as_draft()).find(|name| is_free(name)).unwrap_or_else(|| format!("{path}.unapproved"))
}
