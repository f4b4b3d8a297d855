//! The files of the project that a text links to.

use crate::document::{Backing, Document, Extent};
use crate::source;

/// From the root, whether they exist or not. `from` is the path of `document`.
pub fn linked_files<'a>(
    document: &'a Document,
    extent: &Extent,
    from: &'a str,
) -> impl Iterator<Item = String> {
    document.citations_in(extent).iter().filter_map(move |citation| match &citation.backing {
        Backing::File(link) => linked_file(from, link),
        _ => None,
    })
}

/// The path from the root that `link`, in the report at `from`, leads to.
pub fn linked_file(from: &str, link: &str) -> Option<String> {
    let written = link.split(['#', '?']).next().unwrap_or(link);
    let path = percent_encoding::percent_decode_str(written).decode_utf8().ok()?;
    match path.strip_prefix('/') {
        Some(from_root) => source::join("", from_root),
        None => source::join(source::folder_of(from), &path),
    }
}
