//! The gate's verdict.

mod human;
mod json;
mod outcome;
mod wording;

pub use human::write_judgement;
pub use json::write_judgement_json;
pub use outcome::write_gate_log;
pub use wording::{copy_staged_command, restore_command};
