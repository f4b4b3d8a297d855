//! A local repository in the host's place: its events, and the checkouts that jobs get.

use serde_json::{Value, json};

use super::runner::Job;
use crate::history::{History, RULES};
use crate::support::Project;

pub const GOOD: &str = "# Report\n\nPlain words.\n";
pub const BAD: &str = "# Report\n\nThere is synergy.\n";
pub const LAX_RULES: &str = "- Never write \"paradigm\".\n";
pub const ZEROS: &str = "0000000000000000000000000000000000000000";

/// Rules, and two reports of which one fails them, so that checking too much shows.
pub fn unguarded() -> History {
    let host = History::empty(&[]);
    host.edit("AGENTS.md", RULES).edit("reports/old.md", BAD).edit("reports/kept.md", GOOD).commit();
    host
}

pub fn guarded() -> History {
    unguarded().guard()
}

/// Guarded, on a new branch with a draft of the conclusions.
pub fn with_draft() -> History {
    let host = unguarded();
    host.edit(crate::history::CONFIG, "sign-off = [\"reports/final.md\"]\n");
    let host = host.guard();
    host.git(&["branch", "staging"]);
    host.branch("topic", "main").edit("reports/final.md", GOOD).commit();
    host
}

/// Only `reference` and its history, detached.
pub fn checkout(host: &History, reference: &str, options: &[&str]) -> Project {
    let workspace = Project::repository();
    workspace.git(&["remote", "add", "origin", &format!("file://{}", host.root().display())]);
    workspace.git(&[&["fetch", "--quiet", "--no-tags"], options, &["origin", reference]].concat());
    workspace.git(&["checkout", "--quiet", "--detach", "FETCH_HEAD"]);
    workspace
}

pub fn cut_off(job: Job) -> Job {
    job.workspace.git(&["remote", "set-url", "origin", "../gone"]);
    job
}

/// A job with a checkout one commit deep, as actions/checkout makes by default.
pub fn event(host: &History, name: &str, reference: &str, mut payload: Value) -> Job {
    payload["repository"] = json!({"default_branch": "main"});
    let github = json!({"event_name": name, "ref": reference, "event": payload});
    Job::new(checkout(host, reference, &["--depth=1"]), github)
}

/// A pull request from the branch that is checked out.
pub fn pull_request(host: &History, target: &str) -> Job {
    let (branch, head) = (host.git(&["branch", "--show-current"]), host.head());
    let base = host.git(&["rev-parse", target]);
    host.git(&["switch", "--quiet", "--detach", &base]);
    host.git(&["update-ref", "refs/pull/1/merge", &host.merge(&head).commit()]);
    host.switch(&branch);
    let request = json!({"base": {"sha": base, "ref": target}, "head": {"sha": head, "ref": branch}});
    event(host, "pull_request", "refs/pull/1/merge", json!({"pull_request": request}))
}

/// A push of the branch that is checked out.
pub fn push(host: &History, before: &str) -> Job {
    let reference = host.git(&["symbolic-ref", "HEAD"]);
    event(host, "push", &reference, json!({"before": before, "after": host.head()}))
}
