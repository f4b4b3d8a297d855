//! Text as users save it: where files come from, their encodings, and positions in them.

mod files;

pub use files::{Files, RULE_FILE_LIMIT, ReadError, folder_of, join};

/// Bytes of a decoded file. Spans become lines and columns only in `output`.
pub type Span = std::ops::Range<usize>;
