//! Text as users save it: where files come from, their encodings, and positions in them.

mod conflict;
mod decode;
mod encode;
mod files;
mod front_matter;
mod lines;
mod overlay;
mod text_file;
mod work_tree;

pub use conflict::conflict_line;
pub use decode::{decode, decode_anyhow, is_lfs_pointer};
pub use encode::{Edit, Original, edited, rewritten};
pub use files::{
    Files, REPORT_LIMIT, RULE_FILE_LIMIT, ReadError, child, extension_of, folder_of, folders_down_to,
    is_markdown, is_within, join, name_of,
};
pub use front_matter::{front_matter_field, front_matter_len};
pub use lines::{LineIndex, Position, without_lone_cr};
pub use overlay::{Drafts, Overlay};
pub use text_file::{TextFile, line_end};
pub use work_tree::{WorkTree, explain, read_bytes, read_file, read_stream, slashed};

/// Bytes of a decoded file. Spans become lines and columns only on their way out.
pub type Span = std::ops::Range<usize>;
