//! Word lists, which are data: the files under `words/`, embedded at build time.

/// The entries of a word list: one a line, without blank lines and `#` comments.
pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The entries under the `[group]` line of a list that has several groups, split at `|` too.
pub fn group<'a>(list: &'a str, group: &str) -> impl Iterator<Item = &'a str> {
    fn header(line: &str) -> Option<&str> {
        line.strip_prefix('[')?.strip_suffix(']')
    }
    let mut lines = entries(list);
    let found = lines.any(|line| header(line) == Some(group));
    debug_assert!(found, "no group [{group}]");
    lines
        .take_while(|line| header(line).is_none())
        .flat_map(|line| line.split('|'))
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
}
