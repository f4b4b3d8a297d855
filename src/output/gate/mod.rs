//! The gate's verdict.

mod human;
mod json;
mod wording;

pub use human::write_judgement;
pub use json::write_judgement_json;
pub use wording::shell_word;
