//! Builds histories with real git and real signatures.

use std::path::PathBuf;

use crate::support::{Project, Run};

pub const SIGNERS: &str = ".evalcheck/allowed_signers";
pub const CONFIG: &str = ".evalcheck/config.toml";
pub const RULES: &str = "- Never write \"synergy\".\n";

/// A repository whose commits are made in the work tree, on the branch that is checked out.
pub struct History {
    pub project: Project,
}

impl std::ops::Deref for History {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl History {
    /// A repository with no commit, made with these options of `git init`.
    pub fn empty(options: &[&str]) -> Self {
        let project = Project::new();
        project.git(&[&["init", "--quiet", "--initial-branch=main"], options].concat());
        Self { project }
    }

    /// One commit, the anchor, with [`RULES`] and the keys `owner` and `deputy`.
    pub fn guarded() -> Self {
        Self::empty(&[]).guard()
    }

    pub fn guard(self) -> Self {
        self.write("AGENTS.md", RULES);
        self.list(&["owner", "deputy"]);
        self.commit();
        self
    }

    /// The private key of that name, made on first use. It lies outside the repository.
    pub fn key(&self, name: &str) -> PathBuf {
        let path = self.path(&format!("../{name}"));
        if !path.exists() {
            let options = ["-q", "-t", "ed25519", "-N", "", "-C", name, "-f"];
            Run::of(self.command("ssh-keygen").args(options).arg(&path)).expect_status(0);
        }
        path
    }

    pub fn public_key(&self, name: &str) -> String {
        std::fs::read_to_string(self.key(name).with_extension("pub")).unwrap()
    }

    /// Writes the signer list.
    pub fn list(&self, names: &[&str]) -> &Self {
        let lines = names.iter().map(|name| format!("{name}@example.test {}", self.public_key(name)));
        self.write(SIGNERS, lines.collect::<String>());
        self
    }

    pub fn edit(&self, path: &str, content: &str) -> &Self {
        self.write(path, content);
        self
    }

    /// Commits everything in the work tree without a signature, and returns the commit's id.
    pub fn commit(&self) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message=Work"]);
        self.head()
    }

    /// The same, signed with the key of that name.
    pub fn sign(&self, name: &str) -> String {
        self.git(&["add", "--all"]);
        self.git_as(name, &["commit", "--quiet", "--allow-empty", "--message=Signed work"]);
        self.head()
    }

    /// Runs git so that it signs what it commits.
    pub fn git_as(&self, name: &str, arguments: &[&str]) -> String {
        let key = format!("user.signingKey={}", self.key(name).display());
        self.git(&[&["-c", "gpg.format=ssh", "-c", "commit.gpgSign=true", "-c", &key], arguments].concat())
    }

    /// Runs `evalcheck approve` with the key of that name.
    pub fn approve(&self, name: &str, arguments: &[&str]) -> Run {
        Run::of(self.evalcheck().args(["approve", "--yes", "--key"]).arg(self.key(name)).args(arguments))
    }

    pub fn head(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }

    /// Starts a branch at `start` and checks it out.
    pub fn branch(&self, name: &str, start: &str) -> &Self {
        self.git(&["switch", "--quiet", "--force-create", name, start]);
        self
    }

    pub fn switch(&self, name: &str) -> &Self {
        self.git(&["switch", "--quiet", name]);
        self
    }

    /// Merges a branch and stops before the commit.
    pub fn merge(&self, name: &str) -> &Self {
        self.git(&["merge", "--quiet", "--no-ff", "--no-commit", "--allow-unrelated-histories", name]);
        self
    }

    /// Stages a branch's changes as a squash would.
    pub fn squash(&self, name: &str) -> &Self {
        self.git(&["merge", "--quiet", "--squash", name]);
        self
    }

    pub fn gate(&self, arguments: &[&str]) -> Run {
        self.run(&[&["gate"], arguments].concat())
    }

    #[track_caller]
    pub fn expect_pass(&self) {
        self.gate(&[]).expect_status(0);
    }

    /// The gate refuses HEAD for exactly one reason, whose `kind` in JSON is this.
    #[track_caller]
    pub fn expect_refusal(&self, kind: &str) {
        let run = self.gate(&["--format", "json"]);
        let reasons = [run.expect_status(1).list("problems"), run.list("refusals")].concat();
        assert_eq!(crate::support::strings(&reasons, "kind"), [kind], "{}", run.stdout);
    }
}
