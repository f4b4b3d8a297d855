//! The store of cited pages under `.sources/`: all that was read, and the passages of it that go into git.

mod address;
mod cited;
pub mod convert;
mod keep;
mod passages;
pub mod pipeline;
mod record;
pub mod search;
mod store;
pub mod tool_results;

pub use address::Address;
pub use cited::{CitedFolder, Citing, Saved, pathspec_of, report_of};
pub use keep::{Visit, keep};
pub use passages::{CELL_BREAK, Passage, Text, labels_of};
pub use record::{Coverage, Facts, Language, Origin};
pub use store::{Page, PageStore, Record};

pub const FOLDER: &str = ".sources";
/// Pages are other people's, and may be private, so this folder ignores itself.
pub const PAGES_FOLDER: &str = ".sources/pages";
pub const CITED_FOLDER: &str = ".sources/cited";

/// The largest page, in bytes: as it is sent, once it is unpacked, and as text.
pub const PAGE_LIMIT: u64 = 32 << 20;
