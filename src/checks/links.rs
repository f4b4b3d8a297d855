//! The files of the project that a text links to.

use super::support::linked_file;
use crate::document::{Backing, Document, Extent};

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
