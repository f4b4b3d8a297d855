//! The GitHub Action's own steps and the ready workflows, run against local repositories.

#![cfg(unix)]

mod gitlab;
mod host;
mod inputs;
mod install;
mod pull_requests;
mod pushes;
mod runner;
