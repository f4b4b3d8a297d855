//! The gate's reasons and remedies, in words for someone who has never signed a commit.

use gate::{Cause, Judgement, Problem, Refusal, Restore};

use crate::output::shell::{git_for, shell_word};

/// The name of a cause in JSON, and its sentence.
pub fn cause(cause: &Cause) -> (&'static str, String) {
    let (name, sentence) = match cause {
        Cause::Unsigned => ("unsigned", "The commit is not signed."),
        Cause::DoubledSignature => {
            ("rejected-signature", "The signature does not count: the commit has several signature headers.")
        }
        Cause::Rejected(rejection) => {
            return ("rejected-signature", format!("The signature does not count: {rejection}."));
        }
        Cause::ParentNotApproved => (
            "parent-not-approved",
            "The commit is signed, but it builds on a version of this file that nobody approved. A signature covers only what the commit's own diff shows.",
        ),
        Cause::FromOutside => (
            "from-outside",
            "The merge is signed, but this content comes from a branch that does not descend from the anchor.",
        ),
        Cause::NewlyProtected => (
            "newly-protected",
            "The file was free to edit until this commit made it protected, so no signature has covered its content.",
        ),
        Cause::EmptiesSignerList => (
            "empties-signer-list",
            "It would leave the signer list with no usable key, and nobody could approve anything again.",
        ),
        Cause::Conflict => (
            "conflict",
            "Two branches each approved a different version, and no human has approved the result of merging them.",
        ),
        Cause::StaleKey { name } => {
            return (
                "stale-key",
                format!(
                    "It was approved on a side branch by {name}, whose key is no longer in the signer list."
                ),
            );
        }
        Cause::RecordAhead => (
            "record-ahead",
            "An approval record approves another version of this file, which is not the one committed.",
        ),
        Cause::SignatureLost => (
            "signature-lost",
            "Squashing or rebasing makes new commits, which lose their signatures. An approval record survives that.",
        ),
        Cause::NotSetToSign(hindrance) => {
            return ("not-set-to-sign", format!("It needs a human's signature, and {hindrance}."));
        }
    };
    (name, sentence.to_owned())
}

/// The name of a problem in JSON, its sentence, and its cure.
pub fn problem(problem: &Problem, judgement: &Judgement) -> (&'static str, String, &'static str) {
    match problem {
        Problem::NotFromAnchor => (
            "not-from-anchor",
            format!("this history does not descend from the anchor {}", judgement.anchor.id.short()),
            "Merge or rebase onto the guarded branch. If the history was rewritten on purpose, pin a new anchor.",
        ),
        Problem::Rewound { previous } => (
            "rewound",
            format!(
                "the branch was rewound or rewritten: its old tip {} is no longer in its history",
                previous.short()
            ),
            "Merge the old tip back in, and undo changes with `git revert` in place of a force-push.",
        ),
        Problem::Reference(bad) => (
            "bad-reference",
            format!("{} cannot be guarded: {}", bad.from, bad.problem),
            "Keep what the rules depend on in plain files of this repository.",
        ),
        Problem::NoKeyLeft => (
            "no-key",
            "the approved signer list holds no usable key, so nothing can be approved".into(),
            "Commit a list with a usable key, and pin that commit: `git config evalcheck.anchor COMMIT`, and `--anchor` in CI.",
        ),
    }
}

/// The command that brings back the approved version, from the top of the work tree.
pub fn restore(refusal: &Refusal, is_staged: bool) -> Option<String> {
    // Removing a file that was free until now would lose it; the reference to it is what needs undoing.
    let restore = refusal.restore.filter(|_| !matches!(refusal.cause, Cause::NewlyProtected))?;
    const ASIDE: &str = "\"$(mktemp uncommitted-edits.XXXXXX)\"";
    // `git rm` refuses to lose edits by itself.
    let overwrites = !matches!(restore, Restore::Remove);
    let keep_file = (overwrites && refusal.has_edits && !is_staged)
        .then(|| format!("cp -- {} {ASIDE}", shell_word(&refusal.path)));
    let keep_staged = refusal.has_staged_edits.then(|| copy_staged_command(&refusal.path, ASIDE));
    let command = restore_command(restore, &refusal.path, is_staged);
    Some(Vec::from_iter(keep_file.into_iter().chain(keep_staged).chain([command])).join(" && "))
}

/// `path` is from the root, and `target` is a word of the shell.
pub fn copy_staged_command(path: &str, target: &str) -> String {
    format!("git cat-file --filters {} > {target}", shell_word(&format!(":0:{path}")))
}

pub fn restore_command(restore: Restore, path: &str, is_staged: bool) -> String {
    let git = git_for([path]);
    let path = shell_word(path);
    match restore {
        Restore::From(commit) if is_staged => {
            format!("{git} restore --source={} --staged -- {path}", commit.short())
        }
        Restore::From(commit) => {
            format!("{git} restore --source={} --staged --worktree -- {path}", commit.short())
        }
        Restore::Remove if is_staged => format!("{git} rm --cached -- {path}"),
        Restore::Remove => format!("{git} rm -- {path}"),
    }
}

pub fn undo_commands(judgement: &Judgement) -> Vec<String> {
    let is_staged = judgement.tip.is_none();
    let mut commands: Vec<String> =
        judgement.refusals.iter().filter_map(|refusal| restore(refusal, is_staged)).collect();
    if !commands.is_empty() && !is_staged {
        commands.push("git commit -m 'Restore the approved rules'".into());
    }
    on_its_branch(judgement, commands)
}

fn on_its_branch(judgement: &Judgement, mut commands: Vec<String>) -> Vec<String> {
    if let Some(branch) = judgement.other_branch.as_ref().filter(|_| !commands.is_empty()) {
        commands.insert(0, format!("git switch -- {}", shell_word(branch)));
    }
    commands
}

pub fn approve_commands(judgement: &Judgement, base: Option<&str>) -> Vec<String> {
    if judgement.refusals.is_empty() {
        return Vec::new();
    }
    let base = base.map(|base| format!(" --base {}", shell_word(base))).unwrap_or_default();
    let anchor = if judgement.anchor.is_pinned {
        format!(" --anchor {}", judgement.anchor.id.short())
    } else {
        String::new()
    };
    // With no path, `approve` would also sign off the drafts.
    let named = judgement.refusals.iter().filter(|_| !judgement.awaiting.is_empty());
    let paths: String = named.map(|refusal| format!(" ./{}", shell_word(&refusal.path))).collect();
    let mut commands =
        vec![format!("evalcheck approve{base}{anchor}{paths}"), "git add .evalcheck/approvals".into()];
    commands.extend(judgement.tip.map(|_| "git commit -m 'Approve the change'".into()));
    on_its_branch(judgement, commands)
}
