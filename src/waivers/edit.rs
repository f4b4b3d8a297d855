//! Adds and removes lines of `waivers.toml`, and leaves every other byte as it is.

use std::collections::HashSet;
use std::path::Path;

use base::controls::is_unsafe;
use base::fs;
use base::source::{self, Edit, Files, ReadError, Span, WorkTree};

use super::parse::{self, Entry, KEYS, LIST_LINE, VERSION_LINE};
use super::{Waiver, Waivers};

const HEADER: &str =
    "# Findings that are accepted. `evalcheck waive` adds them, and a human's signature approves them.";

pub enum Change {
    Add(Vec<Waiver>),
    Remove(Vec<Waiver>),
}

/// Changes the file below `root`. Returns how many waivers were added or removed.
pub fn update(root: &Path, change: &Change) -> Result<usize, String> {
    let files = WorkTree::new(root);
    let folder = root.join(source::folder_of(Waivers::PATH));
    let _lock = fs::lock_folder(&folder).map_err(|error| error.to_string())?;
    let text = match files.read(Waivers::PATH, Waivers::LIMIT) {
        Err(ReadError::NotFound) if !folder.is_symlink() => String::new(),
        text => text.map_err(|cause| cause.to_string())?,
    };
    let (edited, count) = edited(&text, change)?;
    if edited.len() as u64 > Waivers::LIMIT {
        return Err(ReadError::TooLarge { limit: Waivers::LIMIT }.to_string());
    }
    if count > 0 {
        let path = root.join(files.real_path(Waivers::PATH));
        if fs::is_read_only(&path) {
            return Err("it is read-only".into());
        }
        fs::write_atomically(&path, edited.as_bytes()).map_err(|error| error.to_string())?;
    }
    Ok(count)
}

/// The text after the change, and how many waivers that adds or removes.
pub fn edited(text: &str, change: &Change) -> Result<(String, usize), String> {
    let read = |text: &str| parse::parse(text).map_err(|mistake| mistake.message);
    let newline = base::source::line_end(text);
    let listing = read(text)?;
    let Some(list_start) = listing.list_start else {
        let header = if text.is_empty() { HEADER } else { text.trim_end_matches(['\r', '\n']) };
        let version = if listing.version.is_some() { "" } else { VERSION_LINE };
        return edited(&[header, version, LIST_LINE, "]", ""].join(newline), change);
    };
    let (mut edits, count) = match change {
        Change::Add(waivers) => insertions(text, list_start, &listing.entries, waivers, newline),
        Change::Remove(waivers) => removals(text, &listing.entries, waivers),
    };
    // A new waiver may have keys that version 1 lacks.
    if matches!(change, Change::Add(_)) {
        edits.extend(listing.version.map(|span| Edit { span, text: "2".into() }));
    }
    edits.sort_by_key(|edit| edit.span.start);
    let result = source::edited(text, &edits);
    // A file that cannot be read back would stop every run.
    read(&result)?;
    Ok((result, count))
}

fn insertions(
    text: &str,
    list_start: usize,
    entries: &[Entry],
    waivers: &[Waiver],
    newline: &str,
) -> (Vec<Edit>, usize) {
    let mut known: HashSet<_> = entries.iter().map(|entry| entry.waiver.key()).collect();
    let mut new: Vec<&Waiver> = waivers.iter().filter(|waiver| known.insert(waiver.key())).collect();
    new.sort_by_key(|waiver| waiver.key());
    let mut edits = Vec::new();
    let mut last_without_comma = entries.last().filter(|last| comma_after(text, last).is_none());
    for waiver in &new {
        // After the entry before it, since a comment above an entry belongs to that entry.
        let previous = entries[..entries.partition_point(|entry| entry.waiver.key() < waiver.key())].last();
        let from = previous.map_or(list_start, |entry| comma_after(text, entry).unwrap_or(entry.span.end));
        if last_without_comma.take_if(|last| last.span.end == from).is_some() {
            edits.push(Edit { span: from..from, text: ",".into() });
        }
        let at = after_remark(text, from);
        edits.push(Edit { span: at..at, text: format!("{newline}  {},", written(waiver)) });
    }
    (edits, new.len())
}

fn removals(text: &str, entries: &[Entry], waivers: &[Waiver]) -> (Vec<Edit>, usize) {
    let unwanted: HashSet<_> = waivers.iter().map(Waiver::key).collect();
    let (mut spans, mut removed) = (Vec::new(), HashSet::new());
    for entry in entries.iter().filter(|entry| unwanted.contains(&entry.waiver.key())) {
        removed.insert(entry.waiver.key());
        match comma_after(text, entry) {
            Some(end) if end > entry.span.end + 1 => spans.extend([entry.span.clone(), end - 1..end]),
            end => spans.push(with_own_line(text, entry.span.start..end.unwrap_or(entry.span.end))),
        }
    }
    (spans.into_iter().map(|span| Edit { span, text: String::new() }).collect(), removed.len())
}

/// The whole line, if `span` is alone on it.
fn with_own_line(text: &str, span: Span) -> Span {
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    let after = text[span.end..].trim_start_matches([' ', '\t']);
    let next_line = after.strip_prefix("\r\n").or_else(|| after.strip_prefix(['\r', '\n']));
    let next_line = next_line.filter(|_| before.ends_with(['\r', '\n']));
    next_line.map_or(span, |next_line| before.len()..text.len() - next_line.len())
}

/// Just past the comma that follows an entry. The last entry may have none.
fn comma_after(text: &str, entry: &Entry) -> Option<usize> {
    let mut at = entry.span.end;
    loop {
        at = after_remark(text, at);
        match text.as_bytes().get(at)? {
            b',' => return Some(at + 1),
            b'\r' | b'\n' => at += 1,
            _ => return None,
        }
    }
}

/// Past the spaces and the comment at `at`, within the line.
fn after_remark(text: &str, at: usize) -> usize {
    let rest = text[at..].trim_start_matches([' ', '\t']);
    let comment = if rest.starts_with('#') { rest.find(['\r', '\n']).unwrap_or(rest.len()) } else { 0 };
    text.len() - rest.len() + comment
}

fn written(waiver: &Waiver) -> String {
    let Waiver { path, rule, fingerprint, excerpt, reason, places, cells, size, sample } = waiver;
    let pairs = KEYS.iter().zip([path, rule, fingerprint, excerpt, reason, places, cells, size, sample]);
    let pairs = pairs.filter(|(_, value)| !value.is_empty());
    let pairs = pairs.map(|(key, value)| format!("{key} = {}", quoted(value)));
    format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
}

/// On one line, and with nothing raw that could reorder or hide what the signer reads.
fn quoted(value: &str) -> String {
    let mut text = String::from('"');
    for c in value.chars() {
        match c {
            '"' | '\\' => text.extend(['\\', c]),
            _ if is_unsafe(c) => text += &format!("\\u{:04X}", u32::from(c)),
            _ => text.push(c),
        }
    }
    text + "\""
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn waivers() -> impl Strategy<Value = Vec<Waiver>> {
        let waiver = ("[a-c]", "[0-9a-f]{16}", "(?s)[\"\\\\#\n\r\u{202e}]{0,3}.{0,9}").prop_map(
            |(path, fingerprint, text)| Waiver {
                path,
                rule: "r".into(),
                fingerprint,
                reason: format!("x{text}"),
                excerpt: text,
                ..Waiver::default()
            },
        );
        prop::collection::vec(waiver, 1..6)
    }

    fn listed(text: &str) -> Vec<Waiver> {
        parse::as_toml(text).unwrap().entries.into_iter().map(|entry| entry.waiver).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn removing_undoes_adding(first in waivers(), second in waivers(), start in "(# note\r?\n)?(version = 1)?") {
            let (one, _) = edited(&start, &Change::Add(first.clone())).unwrap();
            let (both, _) = edited(&one, &Change::Add(second.clone())).unwrap();
            let mut all = [first, second.clone()].concat();
            all.sort_by(|a, b| a.key().cmp(&b.key()));
            prop_assert_eq!(listed(&both), all);
            prop_assert_eq!(parse::as_written(&both), parse::as_toml(&both).ok());
            prop_assert_eq!(edited(&both, &Change::Remove(second)).unwrap().0, one);
        }

        #[test]
        fn any_layout_keeps_its_entries_and_comments(
            old in waivers(), new in waivers(), gap in "( |\n| # é\n){0,2}", has_comma: bool,
        ) {
            let entries = Vec::from_iter(old.iter().map(written)).join(&format!("{gap},{gap}"));
            let text = format!("waivers=[{gap}{entries}{}{gap}]\nversion=1", if has_comma { "," } else { "" });
            let (both, _) = edited(&text, &Change::Add(new.clone())).unwrap();
            prop_assert_eq!(listed(&both).len(), old.len() + new.len());
            let (rest, _) = edited(&both, &Change::Remove(old)).unwrap();
            prop_assert!(listed(&rest).len() == new.len() && listed(&rest).iter().all(|one| new.contains(one)));
            prop_assert_eq!(rest.matches("# é").count(), text.matches("# é").count());
        }

        #[test]
        fn the_quick_reader_accepts_only_what_toml_does(all in waivers(), at in 0..400usize, slip in "[\"\\\\,#{}\\[\\]\n\t\u{1} a]") {
            let (mut text, _) = edited("version = 1", &Change::Add(all)).unwrap();
            text.insert_str(text.floor_char_boundary(at % text.len()), &slip);
            if let Some(listing) = parse::as_written(&text) {
                prop_assert_eq!(Some(listing), parse::as_toml(&text).ok());
            }
        }
    }
}
