//! With no listed key, no history moves a protected path.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::history::{CONFIG, History, SIGNERS};
use crate::support::Run;

const PROTECTED: [&str; 6] = ["AGENTS.md", "words.md", "deep/CLAUDE.md", "summary.md", CONFIG, SIGNERS];
const FREE: [&str; 3] = ["MEMORY.md", "reports/a.md", ".evalcheck/approvals/copy"];

/// Parents and the tree to start from, as distances back; a path; what to put there; whether to sign.
type Move = (Vec<usize>, usize, usize, usize, bool);

#[test]
fn without_a_listed_key_only_the_anchors_rules_pass() {
    let history = History::empty(&[]);
    let outsider = history.edit("AGENTS.md", "- Old.\n").commit();
    history
        .edit("AGENTS.md", "@words.md\n")
        .edit("words.md", "- A rule.\n")
        .edit(CONFIG, "sign-off = [\"summary.md\"]\n");
    let anchor = history.list(&["owner"]).commit();
    let blobs = hostile_blobs(&history, &anchor);
    let moves =
        (prop::collection::vec(0..4_usize, 1..=3), 0..4_usize, 0..9_usize, 0..=blobs.len(), any::<bool>());
    let config =
        Config { cases: 12, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() };
    let verdicts = std::cell::RefCell::new([0; 2]);
    let outcome = TestRunner::new(config).run(&prop::collection::vec(moves, 8), |moves| {
        let mut commits = vec![outsider.clone(), anchor.clone()];
        for one in &moves {
            let tip = play(&history, &commits, &blobs, one);
            let is_unchanged = history
                .git(&[&["diff", "--name-only", &anchor, &tip, "--"], &PROTECTED[..]].concat())
                .is_empty();
            let descends =
                Run::of(history.command("git").args(["merge-base", "--is-ancestor", &anchor, &tip])).status
                    == 0;
            let status = history.gate(&[&tip, "--anchor", &anchor]).status;
            prop_assert_eq!(status, i32::from(!(is_unchanged && descends)));
            verdicts.borrow_mut()[status as usize] += 1;
            commits.push(tip);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(verdicts.borrow().iter().all(|&count| count >= 5), "{verdicts:?}");
}

/// Rules, a list with the intruder's key, and a record that the intruder signed under that list.
fn hostile_blobs(history: &History, anchor: &str) -> Vec<String> {
    history.list(&["intruder"]).commit();
    history.edit("AGENTS.md", "- False.\n").approve("intruder", &["--anchor", "HEAD"]).expect_status(0);
    let own_anchor = history.head();
    let path = history.git(&["ls-files", "--others", ".evalcheck/approvals"]);
    let record = history.read(&path);
    history.write("../payload", record[..record.find("-----BEGIN").unwrap()].replace(&own_anchor, anchor));
    let sign = ["-q", "-Y", "sign", "-n", "evalcheck-approval", "-f", "../intruder", "../payload"];
    Run::of(history.command("ssh-keygen").args(sign)).expect_status(0);
    let read = |name: &str| history.read(name);
    history.write(&path, read("../payload") + &read("../payload.sig"));
    history.git(&["hash-object", "-w", "AGENTS.md", SIGNERS, &path]).lines().map(String::from).collect()
}

fn play(
    history: &History,
    commits: &[String],
    blobs: &[String],
    (parents, start, path, blob, is_signed): &Move,
) -> String {
    let back = |distance: usize| commits[commits.len() - 1 - distance.min(commits.len() - 1)].as_str();
    let path = PROTECTED.iter().chain(&FREE).nth(*path).unwrap();
    history.git(&["read-tree", if *start == 0 { &commits[1] } else { back(start - 1) }]);
    match blobs.get(*blob) {
        Some(blob) => {
            history.git(&["update-index", "--add", "--cacheinfo", &format!("100644,{blob},{path}")])
        }
        None => history.git(&["update-index", "--force-remove", path]),
    };
    let tree = history.git(&["write-tree"]);
    let mut arguments = vec!["commit-tree", "-m", "Move", &tree];
    arguments.extend(parents.iter().flat_map(|&distance| ["-p", back(distance)]));
    arguments.extend(is_signed.then_some("-S"));
    history.git_as("intruder", &arguments)
}
