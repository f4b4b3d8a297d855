//! A run: find the projects, their reports and the rules for each, then check the reports in parallel.

mod execute;
mod overlap;
pub mod paths;
mod plan;
mod project;
mod report;
mod select;
mod summary;
mod walk;

pub use execute::{Observer, execute};
pub use plan::{Plan, Request, StandardInput};
pub use project::Project;
pub use report::Checked;
pub use summary::{Placed, Summary};
