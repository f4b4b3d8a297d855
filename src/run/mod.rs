//! A run: find the projects, their reports and the rules for each, then check the reports in parallel.

mod approved;
pub mod baseline;
mod changes;
pub mod claims;
mod collect;
mod confined;
mod execute;
pub mod fix;
mod given;
mod inputs;
pub mod paths;
pub mod plan;
mod project;
pub mod report;
mod request;
mod select;
mod shown;
mod summary;
mod survey;

mod unapproved;
mod view;
mod walk;
mod walk_index;
pub mod workers;

pub use approved::ApprovedFiles;
pub use collect::{collect, totals};
pub use execute::{Observer, execute};
pub use inputs::Inputs;
pub use plan::{Job, Plan};
pub use project::{Project, is_marked, is_root, root_of};
pub use report::Checked;
pub use request::{Request, StandardInput};
pub use select::USUAL_REPORTS;
pub use shown::Shown;
pub use summary::{Placed, Summary};

pub use unapproved::unapproved_rules;
pub use view::{Approval, Versions};
