//! The patch format that Codex and Hermes edit files with.

const HEADERS: [&str; 5] = ["Add File:", "Update File:", "Delete File:", "Move to:", "Move File:"];

/// Every file that the patch adds, changes, deletes or moves.
pub fn paths(patch: &str) -> Vec<String> {
    // Codex accepts a header after white space, so it is safer to take a line of context for one.
    let headers = patch.lines().filter_map(|line| Some(line.trim().strip_prefix("***")?.trim_start()));
    let named = headers.filter_map(|header| HEADERS.iter().find_map(|start| header.strip_prefix(start)));
    named.flat_map(|paths| paths.split(" -> ")).map(|path| path.trim().to_owned()).collect()
}
