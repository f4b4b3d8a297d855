//! Temporary projects, real git, and the real binary in a scrubbed environment.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A folder that is removed when the test ends.
pub struct Project {
    /// Holds the project, and beside it the home folder.
    outer: TempDir,
    root: PathBuf,
}

impl Project {
    /// An empty folder outside any repository.
    pub fn new() -> Self {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().join("project");
        fs::create_dir(&root).unwrap();
        fs::create_dir(outer.path().join("home")).unwrap();
        Self { outer, root }
    }

    /// A folder with this AGENTS.md.
    pub fn with_rules(rules: &str) -> Self {
        let project = Self::new();
        project.write("AGENTS.md", rules);
        project
    }

    /// An empty git repository.
    pub fn repository() -> Self {
        let project = Self::new();
        project.git(&["init", "--quiet", "--initial-branch=main"]);
        project
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// Writes a file and the folders above it. `../name` lies outside the project.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    #[cfg(unix)]
    pub fn symlink(&self, path: &str, target: &str) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
        self
    }

    /// A program in the project's folder that sees none of the developer's settings.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let kept = ["PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "LLVM_PROFILE_FILE"];
        command.env_clear().envs(kept.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.env("HOME", self.outer.path().join("home")).env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.test");
        }
        command.current_dir(&self.root).stdin(Stdio::null());
        command
    }

    /// Runs git, which must succeed, and returns what it printed.
    pub fn git(&self, arguments: &[&str]) -> String {
        let run = Run::of(self.command("git").args(arguments));
        run.expect_status(0).stdout.trim_end().to_owned()
    }

    /// The binary, for a test that sets more than arguments.
    pub fn evalcheck(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_evalcheck"))
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_in("", arguments)
    }

    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Run {
        Run::of(self.evalcheck().current_dir(self.path(folder)).args(arguments))
    }

    pub fn run_with_stdin(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut command = self.evalcheck();
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// `evalcheck check --format json` with more arguments.
    pub fn check(&self, arguments: &[&str]) -> Run {
        self.run(&[&["check", "--format", "json"], arguments].concat())
    }

    /// The entries of `evalcheck rules --format json`.
    pub fn rules(&self) -> Vec<Value> {
        self.run(&["rules", "--format", "json"]).list("rules")
    }
}

/// A finished process.
#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        Self {
            status: output.status.code().expect("ended by a signal"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn expect_status(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn expect_stdout(&self, part: &str) -> &Self {
        assert!(self.stdout.contains(part), "no {part:?} in stdout:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn expect_stderr(&self, part: &str) -> &Self {
        assert!(self.stderr.contains(part), "no {part:?} in stderr:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    #[track_caller]
    pub fn list(&self, key: &str) -> Vec<Value> {
        self.json()[key].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn findings(&self) -> Vec<Value> {
        self.list("findings")
    }

    /// One string field of every finding.
    #[track_caller]
    pub fn each(&self, field: &str) -> Vec<String> {
        strings(&self.findings(), field)
    }

    /// The text of every span of every finding.
    #[track_caller]
    pub fn flagged(&self) -> Vec<String> {
        self.findings()
            .iter()
            .flat_map(|finding| strings(finding["spans"].as_array().unwrap(), "text"))
            .collect()
    }
}

/// One string field of every item.
#[track_caller]
pub fn strings(items: &[Value], field: &str) -> Vec<String> {
    items.iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

/// A rule with a block that holds these lines of TOML.
pub fn rule(text: &str, toml: &str) -> String {
    let lines: String = toml.lines().map(|line| format!("  {line}\n")).collect();
    format!("- {text}\n  ```evalcheck\n{lines}  ```\n")
}

/// A rule that bans one phrase, whatever the plain-words reader makes of it.
pub fn ban(phrase: &str) -> String {
    ban_with(phrase, "")
}

/// The same with more lines in its block.
pub fn ban_with(phrase: &str, toml: &str) -> String {
    rule(
        &format!("Leave {phrase} out."),
        &format!("check = \"banned-phrases\"\nphrases = [\"{phrase}\"]\n{toml}"),
    )
}
