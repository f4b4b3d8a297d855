//! Runs the steps of action.yml as GitHub's runner would. Syntax that it does not know is a panic.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Map, Value, json};
use yaml_rust2::{Yaml, YamlLoader};

use crate::support::{Project, Run};

pub fn own_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn yaml(path: &str) -> Yaml {
    YamlLoader::load_from_str(&fs::read_to_string(own_file(path)).unwrap()).unwrap().remove(0)
}

pub fn entries(mapping: &Yaml) -> impl Iterator<Item = (&str, &Yaml)> {
    mapping.as_hash().into_iter().flatten().map(|(key, value)| (key.as_str().unwrap(), value))
}

/// One use of the action, in the checkout `workspace`.
pub struct Job {
    pub workspace: Project,
    pub context: Value,
    pub action_path: PathBuf,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub has_failed: bool,
    pub log: String,
    pub summary: String,
    pub outputs: Map<String, Value>,
}

impl Job {
    pub fn new(workspace: Project, github: Value) -> Self {
        let action = yaml("action.yml");
        let defaults =
            entries(&action["inputs"]).map(|(name, input)| (name.into(), json!(input["default"].as_str())));
        let context = json!({"github": github, "inputs": defaults.collect::<Map<_, _>>()});
        Self { workspace, context, action_path: own_file("") }.with("binary", env!("CARGO_BIN_EXE_evalcheck"))
    }

    pub fn with(mut self, input: &str, value: &str) -> Self {
        *self.context["inputs"].get_mut(input).expect("no such input") = json!(value);
        self
    }

    pub fn run(&self) -> Outcome {
        let temp = self.workspace.path("../temp");
        if temp.exists() {
            fs::remove_dir_all(&temp).unwrap();
        }
        let (action, mut context, mut outcome) =
            (yaml("action.yml"), self.context.clone(), Outcome::default());
        for step in action["runs"]["steps"].as_vec().unwrap() {
            if !is_due(step["if"].as_str(), &context, outcome.has_failed) {
                continue;
            }
            let outputs = match step["uses"].as_str() {
                Some(name) => self.cache(name, &step["with"], &context),
                None => self.shell(step, &context, &mut outcome),
            };
            if let Some(id) = step["id"].as_str() {
                context["steps"][id]["outputs"] = outputs;
            }
        }
        let outputs = entries(&action["outputs"]);
        outcome.outputs =
            outputs.map(|(name, output)| (name.into(), json!(expand(&output["value"], &context)))).collect();
        outcome
    }

    fn shell(&self, step: &Yaml, context: &Value, outcome: &mut Outcome) -> Value {
        assert_eq!(step["shell"].as_str(), Some("bash"));
        let script = step["run"].as_str().unwrap();
        assert!(!script.contains("${{"), "a value is pasted into {script}");
        let mut command = bash(&self.workspace, script);
        for (name, file) in [("GITHUB_OUTPUT", "../temp/output"), ("GITHUB_STEP_SUMMARY", "../temp/summary")]
        {
            command.env(name, self.workspace.write(file, "").path(file));
        }
        command
            .envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("GITHUB_ACTIONS", "true")])
            .env("RUNNER_TEMP", self.workspace.root().with_file_name("temp"))
            .env("GITHUB_WORKSPACE", self.workspace.root())
            .env("GITHUB_ACTION_PATH", &self.action_path)
            .envs(entries(&step["env"]).map(|(name, value)| (name, expand(value, context))))
            .current_dir(self.workspace.path(&expand(&step["working-directory"], context)));
        let run = Run::of(&mut command);
        let read = |file| fs::read_to_string(self.workspace.path(file)).unwrap();
        outcome.has_failed |= run.status != 0;
        outcome.log += &(run.stdout + &run.stderr);
        outcome.summary += &read("../temp/summary");
        read("../temp/output").lines().map(|line| line.split_once('=').unwrap()).collect()
    }

    /// Stands in for actions/cache, with a folder that outlives a run.
    fn cache(&self, name: &str, with: &Yaml, context: &Value) -> Value {
        let path = PathBuf::from(expand(&with["path"], context));
        let stored = self.workspace.path(&format!("../cache-{}", expand(&with["key"], context)));
        let copy =
            |from, to| Command::new("cp").arg("-R").args([from, to]).output().unwrap().status.success();
        match name.split_once('@').unwrap().0 {
            "actions/cache/restore" => json!({"cache-hit": copy(&stored, &path).to_string()}),
            "actions/cache/save" => json!({"saved": copy(&path, &stored).to_string()}),
            other => panic!("unknown action {other}"),
        }
    }
}

/// Programs in `../bin` come first on the PATH.
pub fn bash(workspace: &Project, script: &str) -> Command {
    let mut command = workspace.command("bash");
    command.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]);
    command.env("PATH", format!("{}:{}", workspace.path("../bin").display(), std::env::var("PATH").unwrap()));
    command
}

fn inside_braces(text: &str) -> Option<&str> {
    text.strip_prefix("${{ ")?.strip_suffix(" }}")
}

fn expand(value: &Yaml, context: &Value) -> String {
    value.as_str().map(|text| evaluate(inside_braces(text).unwrap(), context)).unwrap_or_default()
}

fn evaluate(term: &str, context: &Value) -> String {
    if let Some(literal) = term.strip_prefix('\'') {
        return literal.strip_suffix('\'').unwrap().to_owned();
    }
    assert!(term.chars().all(|c| c.is_ascii_lowercase() || "._-".contains(c)), "unknown syntax: {term}");
    term.split('.').fold(context, |value, key| &value[key]).as_str().unwrap_or_default().to_owned()
}

fn is_due(condition: Option<&str>, context: &Value, has_failed: bool) -> bool {
    let Some(condition) = condition else { return !has_failed };
    let condition = inside_braces(condition).unwrap_or(condition);
    let holds = |term: &str| match term.split(' ').collect::<Vec<_>>()[..] {
        ["!cancelled()"] => true,
        [left, "==", right] => evaluate(left, context) == evaluate(right, context),
        [left, "!=", right] => evaluate(left, context) != evaluate(right, context),
        _ => panic!("unknown syntax: {term}"),
    };
    (!has_failed || condition.contains("!cancelled()")) && condition.split(" && ").all(holds)
}

impl Outcome {
    pub fn output(&self, name: &str) -> &str {
        self.outputs[name].as_str().unwrap()
    }

    /// The statuses of the check and the gate, which decide the job's. An empty one did not run.
    #[track_caller]
    pub fn expect(&self, check: &str, gate: &str) -> &Self {
        assert_eq!([self.output("check-status"), self.output("gate-status")], [check, gate], "{}", self.log);
        assert_eq!(
            self.has_failed,
            [check, gate].iter().any(|status| !["", "0"].contains(status)),
            "{}",
            self.log
        );
        self
    }

    /// The job failed with this sentence before anything was judged.
    #[track_caller]
    pub fn expect_stop(&self, part: &str) {
        assert!(self.has_failed && self.output("check-status").is_empty(), "{}", self.log);
        self.expect_annotation("error", part);
    }

    #[track_caller]
    pub fn expect_files(&self, count: usize) -> &Self {
        assert_eq!(self.output("files"), count.to_string(), "{}", self.log);
        self
    }

    #[track_caller]
    pub fn expect_annotation(&self, level: &str, part: &str) -> &Self {
        let is_it = |line: &str| line.starts_with(&format!("::{level}")) && line.contains(part);
        assert!(self.log.lines().any(is_it), "no {level} with {part:?} in:\n{}", self.log);
        self
    }
}
