//! The skills that no sweep moves: a shared file with one name a line.

use std::collections::BTreeSet;
use std::path::Path;

use super::Error;
use super::shelves::{self, Pool};
use crate::source::{self, Edit, Files, Original, RULE_FILE_LIMIT, ReadError, WorkTree};
use crate::{fs, words};

pub const PATH: &str = ".agents/pinned-skills.txt";

pub fn load(root: &Path) -> Result<BTreeSet<String>, Error> {
    match WorkTree::new(root).read(PATH, RULE_FILE_LIMIT) {
        Ok(text) => Ok(words::entries(&source::without_lone_cr(&text)).map(String::from).collect()),
        Err(ReadError::NotFound) => Ok(BTreeSet::new()),
        Err(cause) => Err(Error::file("read", PATH, cause)),
    }
}

/// `false` if it was pinned already.
pub fn pin(root: &Path, name: &str) -> Result<bool, Error> {
    if !shelves::list(root, Pool::Active)?.skills.contains_key(name) {
        return Err(Error::not_active(root, name));
    }
    if words::entries(name).ne([name]) || name.contains('\r') {
        return Err(Error::file("write", PATH, format!("`{name}` would not read back; rename the skill")));
    }
    let _lock = shelves::lock(root)?;
    if load(root)?.contains(name) {
        return Ok(false);
    }
    if shelves::is_taken(&root.join(PATH)) {
        rewrite(root, |text| vec![appended(text, name)])?;
    } else {
        let written = fs::write_atomically(&root.join(PATH), format!("{name}\n").as_bytes());
        written.map_err(|cause| Error::file("write", PATH, cause))?;
    }
    Ok(true)
}

/// `false` if it was not pinned. The skill itself may be gone.
pub fn unpin(root: &Path, name: &str) -> Result<bool, Error> {
    if !load(root)?.contains(name) {
        return match shelves::list(root, Pool::Active)?.skills.contains_key(name) {
            true => Ok(false),
            false => Err(Error::not_active(root, name)),
        };
    }
    let _lock = shelves::lock(root)?;
    rewrite(root, |text| without(text, name)).map(|()| true)
}

fn rewrite(root: &Path, edits: impl FnOnce(&str) -> Vec<Edit>) -> Result<(), Error> {
    let original = Original::read(&root.join(PATH), RULE_FILE_LIMIT);
    let original = original.map_err(|cause| Error::file("read", PATH, cause))?;
    original.rewrite(&[edits(&original.text)]).map_err(|cause| Error::file("write", PATH, cause))
}

fn appended(text: &str, name: &str) -> Edit {
    let end = ["\r\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
    let lead = if text.is_empty() || text.ends_with(['\n', '\r']) { "" } else { end };
    Edit { span: text.len()..text.len(), text: format!("{lead}{name}{end}") }
}

fn without(text: &str, name: &str) -> Vec<Edit> {
    let (mut edits, mut at) = (Vec::new(), 0);
    for line in source::without_lone_cr(text).split_inclusive('\n') {
        edits.extend((line.trim() == name).then(|| Edit { span: at..at + line.len(), text: String::new() }));
        at += line.len();
    }
    edits
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn unpinning_undoes_pinning(text in "([a-c字# ]{0,6}(\n|\r\n|\r)){0,6}") {
            let pinned = source::edited(&text, &[appended(&text, "new")]);
            prop_assert_eq!(source::edited(&pinned, &without(&pinned, "new")), text);
        }
    }
}
