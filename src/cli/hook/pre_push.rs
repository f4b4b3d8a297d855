//! `evalcheck hook pre-push`.

use std::io::{self, IsTerminal, Read};

use clap::Args;

use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment};
use crate::finding::{Notice, Topic, Verdict};
use crate::gate::{self, Judgement, Problem, Question};
use crate::git::Repository;
use crate::output::printable;

#[derive(Args)]
pub struct Arguments {
    /// The remote's name, as git passes it [default: origin]
    remote: Option<String>,
    /// The remote's address, as git passes it. It is never contacted
    url: Option<String>,
}

/// One ref of a push.
struct Update {
    /// The ref's full name on the remote.
    name: String,
    tip: String,
    previous: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let repository = Repository::discover(&environment::current_folder()?)?;
    let updates = from_framework().map_or_else(from_git, |update| Ok(vec![update]))?;
    let remote = arguments.remote.or_else(|| variable("PRE_COMMIT_REMOTE_NAME"));
    let defaults = default_branches(&repository, remote.as_deref().unwrap_or("origin"));
    let (mut terminal, mut verdict) = (Terminal::open(), Verdict::Clean);
    for update in updates.iter().filter(|update| brings_files(update, &repository)) {
        let notice = match judge(&repository, update, defaults.contains(&update.name)) {
            Ok(judgement) => {
                if super::is_worth_showing(&judgement) {
                    terminal
                        .print(|streams| writeln!(streams.out, "Pushing {}:", printable(&update.name)))?;
                    super::show(&judgement, &mut terminal)?;
                }
                verdict = verdict.max(judgement.verdict());
                continue;
            }
            Err(Failure::Gate(gate::Error::NoAnchor)) => super::unguarded(),
            Err(failure) => {
                verdict = Verdict::Undecided;
                Notice::error(Topic::Gate, failure.to_string())
            }
        };
        super::say(&notice.about(&update.name), &mut terminal)?;
    }
    Ok(verdict)
}

fn judge(repository: &Repository, update: &Update, is_default: bool) -> Result<Judgement, Failure> {
    let now = environment::now().as_second();
    let ask = |previous| {
        let question =
            Question { tip: &update.tip, anchor: None, previous, base: None, drafts: !is_default, now };
        gate::judge(repository, &question)
    };
    match update.previous.as_deref().filter(|_| is_default) {
        Some(previous) if repository.resolve(previous).is_err() => {
            ask(None)?;
            Err(Failure::Other(format!(
                "the remote is at {previous}, which this clone does not have, so the push could drop approved \
                 rules; run `git pull` first"
            )))
        }
        // The push that brings the first signer list has no anchor behind its old tip.
        Some(previous) => match ask(Some(previous)) {
            Err(gate::Error::NoAnchor) => Ok(ask(None)?),
            answer => Ok(answer?),
        },
        None => {
            let mut judgement = ask(None)?;
            // An old tag or a branch of web pages has no approved rules to break, pinned anchor or not.
            if !is_default && matches!(judgement.problems[..], [Problem::NotFromAnchor]) {
                let message = "its rules are unguarded, because it does not descend from the anchor";
                judgement.problems.clear();
                judgement.notices.push(Notice::warning(Topic::Gate, message).about(&update.name));
            }
            Ok(judgement)
        }
    }
}

/// A deletion does not, nor do notes, nor a tag on a blob or a tree.
fn brings_files(update: &Update, repository: &Repository) -> bool {
    let is_odd_tag = || {
        update.name.starts_with("refs/tags/")
            && repository.resolve(&update.tip).is_err()
            && repository.parse_id(&update.tip).is_some_and(|id| repository.size(id).is_ok())
    };
    !is_null(&update.tip) && !update.name.starts_with("refs/notes/") && !is_odd_tag()
}

/// The remote's default branch as this clone last saw it. If it never has, each name that is usual for one.
fn default_branches(repository: &Repository, remote: &str) -> Vec<String> {
    let usual =
        || repository.setting("init.defaultBranch").into_iter().chain(["main".into(), "master".into()]);
    let names = repository.default_branch(remote).map_or_else(|| usual().collect(), |name| vec![name]);
    names.iter().map(|name| format!("refs/heads/{name}")).collect()
}

fn from_git() -> Result<Vec<Update>, Failure> {
    if io::stdin().is_terminal() {
        return Err(Failure::Other("git runs this hook during a push; by hand, run `evalcheck gate`".into()));
    }
    let mut input = Vec::new();
    let read = io::stdin().read_to_end(&mut input);
    read.map_err(|cause| Failure::Other(format!("cannot read the pushed refs: {cause}")))?;
    String::from_utf8_lossy(&input).lines().filter(|line| !line.trim().is_empty()).map(parse).collect()
}

fn parse(line: &str) -> Result<Update, Failure> {
    let is_id =
        |text: &str| matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    // From the right, because the local side is as it was typed, and `HEAD@{1 day ago}` holds spaces.
    match line.rsplitn(4, ' ').collect::<Vec<_>>()[..] {
        [previous, name, tip, _] if is_id(previous) && is_id(tip) => Ok(Update {
            name: name.into(),
            tip: tip.into(),
            previous: (!is_null(previous)).then(|| previous.into()),
        }),
        _ => Err(Failure::Other(format!("expected `LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID`, not `{line}`"))),
    }
}

/// The pre-commit framework reads git's list itself. It sets no ids for a push that holds the root commit.
fn from_framework() -> Option<Update> {
    let (name, tip) = (variable("PRE_COMMIT_REMOTE_BRANCH"), variable("PRE_COMMIT_TO_REF"));
    (name.is_some() || tip.is_some() || variable("PRE_COMMIT").is_some()).then(|| Update {
        name: name.unwrap_or_else(|| "HEAD".into()),
        tip: tip.or_else(|| variable("PRE_COMMIT_LOCAL_BRANCH")).unwrap_or_else(|| "HEAD".into()),
        previous: variable("PRE_COMMIT_FROM_REF").filter(|id| !is_null(id)),
    })
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn is_null(id: &str) -> bool {
    id.bytes().all(|byte| byte == b'0')
}
