//! The three ways to a binary. Releases are local files, and a script stands in for cargo.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::host::{ZEROS, guarded, push};
use super::runner::{Job, own_file};
use crate::support::Run;

const RELEASE: &str = "../server/some/action/releases/download/v1.2.3";
const ARCHIVE: &str = "evalcheck-x86_64-unknown-linux-musl.tar.gz";

fn script(job: &Job, path: &str, body: &str) {
    job.workspace.write(path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(job.workspace.path(path), fs::Permissions::from_mode(0o755)).unwrap();
}

/// A job at this ref of the action, whose release v1.2.3 is packaged as the real ones are.
fn job_at(reference: &str) -> Job {
    let host = guarded();
    let mut job = push(&host, ZEROS).with("binary", "");
    job.workspace.git(&["fetch", "--unshallow"]);
    let github = &mut job.context["github"];
    github["server_url"] =
        json!(format!("file://{}", job.workspace.root().with_file_name("server").display()));
    github["action_repository"] = json!("some/action");
    github["action_ref"] = json!(reference);
    job.action_path = job.workspace.root().with_file_name("action");
    job.workspace.write("../action/Cargo.toml", "first");
    job.workspace.symlink("../action/ci", own_file("ci").to_str().unwrap());

    script(&job, "../evalcheck", &format!("exec '{}' \"$@\"", env!("CARGO_BIN_EXE_evalcheck")));
    let cargo = r#"echo "$(basename "$PWD"): $1 $2 $3 $4 $5" >>../builds; mkdir -p "$6/bin"; cp ../evalcheck "$6/bin""#;
    script(&job, "../bin/cargo", cargo);
    let arguments = ["../evalcheck", "x86_64-unknown-linux-musl", RELEASE];
    Run::of(job.workspace.command(own_file("ci/package.sh")).args(arguments)).expect_status(0);
    job
}

fn builds(job: &Job) -> Vec<String> {
    fs::read_to_string(job.workspace.path("../builds"))
        .unwrap_or_default()
        .lines()
        .map(String::from)
        .collect()
}

#[test]
fn a_given_binary_is_found_by_name_or_path() {
    let job = job_at("main").with("working-directory", "reports").with("binary", "../evalcheck");
    job.run().expect("1", "0");
    job.workspace.symlink("../bin/checker", "../evalcheck");
    let job = job.with("binary", "checker");
    job.run().expect("1", "0");
    assert!(builds(&job).is_empty());
}

#[test]
fn a_release_runs_only_if_it_matches_its_checksum() {
    let job = job_at("v1.2.3");
    job.run().expect("1", "0");
    let checksum = format!("{RELEASE}/{ARCHIVE}.sha256");
    job.workspace.write(&format!("{RELEASE}/{ARCHIVE}"), "something else");
    job.run().expect_stop("does not match its checksum");
    job.workspace.write(&checksum, "");
    job.run().expect_stop("does not match its checksum");
    fs::remove_file(job.workspace.path(&checksum)).unwrap();
    job.run().expect_stop("checksum");
    assert!(builds(&job).is_empty());
}

#[test]
fn without_a_release_each_source_is_built_once() {
    let job = job_at("v9.0.0");
    job.run().expect("1", "0").expect_annotation("notice", "built from source");
    job.run().expect("1", "0");
    assert_eq!(builds(&job), ["action: install --locked --path . --root"]);
    job.workspace.write("../action/Cargo.toml", "second");
    job.run().expect("1", "0");
    assert_eq!(builds(&job).len(), 2);
}

#[test]
fn a_failed_build_stops_the_job() {
    let job = job_at("main");
    script(&job, "../bin/cargo", "exit 101");
    job.run().expect_stop("could not be built");
}
