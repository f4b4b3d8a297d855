//! Edits to a file in its own encoding. Bytes outside an edit are copied, never encoded anew: GB18030 has two
//! spellings for some characters.

use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::GB18030;

use super::{ReadError, Span, decode, explain, read_file};

/// Text to put in the place of a span.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// `text` after `edits`, which are in order and do not overlap.
pub fn edited(text: &str, edits: &[Edit]) -> String {
    let (mut result, mut at) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result.extend([&text[at..edit.span.start], &edit.text]);
        at = edit.span.end;
    }
    result + &text[at..]
}

/// Why a file was left as it is.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("it changed while evalcheck was reading it")]
    Changed,
    #[error("it is read-only")]
    ReadOnly,
    #[error("the new text would not read back in its encoding; save it as UTF-8")]
    Encoding,
    #[error("{0}")]
    Io(#[from] std::io::Error),
}

/// A file as it was read.
pub struct Original {
    pub text: String,
    /// With its symlinks resolved, so that writing keeps them.
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Original {
    pub fn read(path: &Path, limit: u64) -> Result<Self, ReadError> {
        // Refuses pipes and huge files before their bytes are asked for.
        read_file(path, limit)?;
        let path = path.canonicalize().map_err(|error| explain(path, &error))?;
        let bytes = fs::read(&path).map_err(|error| explain(&path, &error))?;
        Ok(Self { text: decode(&bytes)?, path, bytes })
    }

    /// Writes the file after some rounds of edits, each to the text that the one before left.
    pub fn rewrite(&self, rounds: &[Vec<Edit>]) -> Result<(), WriteError> {
        let bytes = rewritten(&self.bytes, &self.text, rounds)?;
        if crate::fs::is_read_only(&self.path) {
            return Err(WriteError::ReadOnly);
        }
        let is_unchanged = || Ok(fs::read(&self.path)? == self.bytes);
        let is_written = crate::fs::write_atomically_if(&self.path, &bytes, is_unchanged)?;
        if is_written { Ok(()) } else { Err(WriteError::Changed) }
    }
}

/// `bytes`, which spell `text`, after some rounds of edits.
pub fn rewritten(bytes: &[u8], text: &str, rounds: &[Vec<Edit>]) -> Result<Vec<u8>, WriteError> {
    let (encoding, mark) = Encoding::of(bytes);
    let (mut text, mut body) = (text.to_owned(), bytes[mark..].to_vec());
    for edits in rounds {
        body = encoding.splice(&body, &text, edits).ok_or(WriteError::Encoding)?;
        text = edited(&text, edits);
    }
    let bytes = [&bytes[..mark], &body].concat();
    if decode(&bytes) == Ok(text) { Ok(bytes) } else { Err(WriteError::Encoding) }
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn(u16) -> [u8; 2]),
    Gb18030,
}

impl Encoding {
    /// The encoding of bytes that [`decode`] accepts, and the length of their byte-order mark.
    fn of(bytes: &[u8]) -> (Self, usize) {
        match bytes {
            [0xFF, 0xFE, ..] => (Self::Utf16(u16::to_le_bytes), 2),
            [0xFE, 0xFF, ..] => (Self::Utf16(u16::to_be_bytes), 2),
            [0xEF, 0xBB, 0xBF, ..] => (Self::Utf8, 3),
            [0x84, 0x31, 0x95, 0x33, ..] => (Self::Gb18030, 4),
            _ if str::from_utf8(bytes).is_ok() => (Self::Utf8, 0),
            _ => (Self::Gb18030, 0),
        }
    }

    fn splice(self, mut bytes: &[u8], text: &str, edits: &[Edit]) -> Option<Vec<u8>> {
        let (mut result, mut at) = (Vec::with_capacity(bytes.len()), 0);
        for edit in edits {
            let (kept, rest) = bytes.split_at_checked(self.length(bytes, &text[at..edit.span.start])?)?;
            result.extend(kept);
            result.extend(self.encode(&edit.text)?);
            bytes = rest.get(self.length(rest, &text[edit.span.clone()])?..)?;
            at = edit.span.end;
        }
        result.extend(bytes);
        Some(result)
    }

    /// How many of the first `bytes` spell `text`.
    fn length(self, bytes: &[u8], text: &str) -> Option<usize> {
        match self {
            Self::Utf8 => Some(text.len()),
            Self::Utf16(_) => Some(2 * text.encode_utf16().count()),
            Self::Gb18030 => text.chars().try_fold(0, |at, _| match bytes.get(at..)? {
                [0..=0x80, ..] => Some(at + 1),
                [_, b'0'..=b'9', ..] => Some(at + 4),
                _ => Some(at + 2),
            }),
        }
    }

    fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Utf8 => Some(text.into()),
            Self::Utf16(to_bytes) => Some(text.encode_utf16().flat_map(to_bytes).collect()),
            Self::Gb18030 => {
                let (bytes, _, is_lossy) = GB18030.encode(text);
                (!is_lossy).then(|| bytes.into_owned())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_since_it_was_read_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.md");
        fs::write(&path, "old").unwrap();
        let original = Original::read(&path, 100).unwrap();
        fs::write(&path, "odd").unwrap();
        let result = original.rewrite(&[vec![Edit { span: 0..3, text: "new".into() }]]);
        assert!(matches!(result, Err(WriteError::Changed)));
        assert_eq!(fs::read(&path).unwrap(), b"odd");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
