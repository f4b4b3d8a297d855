//! Which report of the baseline each moved one was. It goes by the texts, so it needs neither the index nor the commits
//! in between, and each earlier report has at most one heir.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::sync::Arc;

use base::source;
use document::{Document, Format};
use foldhash::quality::FixedState;
use gate::git;
use lint::rulebook::Rulebook;

use super::{Baseline, text_in, view_of};
use crate::run::Project;
use crate::run::select::Selector;
use crate::run::view::View;

/// Earlier reports weighed for one sentence, so that a template is not quadratic.
const MOST_HOLDERS: usize = 64;

#[derive(PartialEq, Eq)]
pub struct RenamedFrom {
    pub path: String,
    /// The ids of the rules that the report came under only by its move.
    pub new_rules: Vec<String>,
}

#[derive(Default)]
pub struct Renames {
    /// By today's path.
    origins: BTreeMap<String, RenamedFrom>,
}

/// The hashes of a text's sentences and cells, with their lengths, however its lines are wrapped.
struct Pieces(BTreeMap<u64, usize>);

impl Pieces {
    fn of(path: &str, text: &str) -> Self {
        if Format::of(path) != Some(Format::Html) {
            return Self::of_lines(document::word_paragraphs(text));
        }
        // Markup changes without the text, and unlike reports share a style sheet.
        let page = Document::parse_file(path, text, None);
        Self::of_lines(&Vec::from_iter(page.sentences.iter().map(|it| page.text(&it.text))).join("\n\n"))
    }

    fn of_lines(text: &str) -> Self {
        let (hasher, mut pieces, mut piece) = (FixedState::default(), BTreeMap::new(), Vec::new());
        for line in text.lines().chain([""]) {
            // An empty line ends a piece too.
            for &byte in if line.trim().is_empty() { b"." } else { line.as_bytes() } {
                let is_end = if byte.is_ascii_alphanumeric() || !byte.is_ascii() {
                    piece.push(byte);
                    matches!(piece[..], [.., 0xE3, 0x80, 0x82] | [.., 0xEF, 0xBC, 0x81 | 0x9F]) // 。！？
                } else {
                    matches!(byte, b'.' | b'!' | b'?' | b'|')
                };
                if is_end && !piece.is_empty() {
                    pieces.insert(hasher.hash_one(&piece), piece.len());
                    piece.clear();
                }
            }
        }
        Self(pieces)
    }

    fn length(&self) -> usize {
        self.0.values().sum()
    }

    /// Whether a text that `shares` so much of this one is a later version of it.
    fn is_continued_by(&self, shares: usize) -> bool {
        shares * 3 >= self.length()
    }
}

pub fn is_continued(path: &str, old: &str, new: &str) -> bool {
    let (old, new) = (Pieces::of(path, old), Pieces::of(path, new));
    old.is_continued_by(
        old.0.iter().filter(|(hash, _)| new.0.contains_key(hash)).map(|(_, length)| length).sum(),
    )
}

impl Renames {
    pub fn find(baseline: &Baseline, project: &Project) -> Self {
        let view = View {
            files: Arc::clone(&project.view.files),
            index: project.view.index.clone(),
            ..View::of_work_tree(&project.root)
        };
        let present = project.at_root(view, Arc::clone(&project.rule_files));
        let Ok(edited) = edited_files(baseline, project) else { return Self::default() };
        let has_left = |path: String| {
            let old = text_in(&baseline.earlier, &path)?;
            let has_stayed = project.files().is_file(&path)
                && text_in(&present, &path).is_none_or(|new| old == new || is_continued(&path, &old, &new));
            (!has_stayed).then(|| (path.clone(), Pieces::of(&path, &old)))
        };
        let mut left = Vec::from_iter(edited.into_iter().filter_map(has_left));
        if left.is_empty() {
            return Self::default();
        }
        let as_it_was = project.at_root(view_of(project, &baseline.tree), baseline.tree.clone());
        let mut stayed = &reports_of(&baseline.earlier) | &reports_of(&as_it_was);
        left.retain(|(path, _)| stayed.remove(path));
        if left.is_empty() {
            return Self::default();
        }
        let (mut today, mut then) = (book_of(&present), book_of(&as_it_was));
        let ids = |book: &mut Rulebook, path: &str| {
            let rules = book.rules_in(source::folder_of(path));
            BTreeSet::from_iter(rules.checks_for(path).map(|(named, ..)| named.id.clone()))
        };
        let origins =
            pairs(&left, &present, &reports_of(&present) - &stayed).into_iter().map(|(new, old)| {
                let held = &ids(&mut today, old) | &ids(&mut then, old);
                let new_rules = Vec::from_iter(&ids(&mut today, &new) - &held);
                (new, RenamedFrom { path: old.to_owned(), new_rules })
            });
        Self { origins: origins.collect() }
    }

    /// A report that was rewritten `in_place` keeps what is left of its earlier text, unless that has moved away.
    pub fn origin_of<'o>(&'o self, path: &str, in_place: Option<&'o RenamedFrom>) -> Option<&'o RenamedFrom> {
        self.origins
            .get(path)
            .or_else(|| in_place.filter(|_| self.origins.values().all(|it| it.path != path)))
    }

    pub fn unlike(&self, other: &Self) -> Vec<String> {
        let all = self.origins.iter().chain(&other.origins);
        let unlike = all.filter(|(path, _)| self.origins.get(*path) != other.origins.get(*path));
        unlike.flat_map(|(path, origin)| [path.clone(), origin.path.clone()]).collect()
    }
}

/// The files of the baseline that could be reports, and are gone or changed. No other needs to be read.
fn edited_files(baseline: &Baseline, project: &Project) -> Result<BTreeSet<String>, git::Error> {
    let Baseline { repository, commit, .. } = baseline;
    let since = project.view.base_version_at(repository, Some(*commit))?;
    let files =
        repository.differences(None, repository.commit(*commit)?.tree)?.into_iter().map(|file| file.path);
    let is_readable = |path: &str| Format::of(path).is_some() || project.config.could_be_report(path);
    Ok(files.filter(|path| is_readable(path) && since.has_changed(path)).collect())
}

fn book_of(project: &Project) -> Rulebook<'_> {
    Rulebook::new(&*project.rule_files, &project.config, &[])
}

pub fn reports_of(project: &Project) -> BTreeSet<String> {
    let book = &mut book_of(project);
    let mut selector = Selector::new(project, book, true);
    selector.add_default();
    selector.finish().reports.into_iter().map(|(path, _)| path).collect()
}

/// Each of the `arrived` reports with the one of those that `left` that it continues. The most alike pair first.
fn pairs<'l>(
    left: &'l [(String, Pieces)],
    present: &Arc<Project>,
    arrived: BTreeSet<String>,
) -> BTreeMap<String, &'l str> {
    let (mut holders, mut namesakes) =
        (HashMap::<u64, Vec<usize>>::new(), HashMap::<&str, Vec<usize>>::new());
    for (index, (path, pieces)) in left.iter().enumerate() {
        pieces.0.keys().for_each(|hash| holders.entry(*hash).or_default().push(index));
        namesakes.entry(source::name_of(path)).or_default().push(index);
    }
    let (mut offers, lengths) = (Vec::new(), Vec::from_iter(left.iter().map(|(_, pieces)| pieces.length())));
    for path in &arrived {
        let pieces = Pieces::of(path, &text_in(present, path).unwrap_or_default());
        let lists = || pieces.0.keys().filter_map(|hash| holders.get(hash));
        let mut votes = BTreeMap::<usize, usize>::new();
        lists()
            .filter(|list| list.len() <= MOST_HOLDERS)
            .flatten()
            .for_each(|&index| *votes.entry(index).or_default() += 1);
        let mut likely = Vec::from_iter(votes.keys().copied());
        likely.sort_by_key(|index| Reverse(votes[index]));
        let namesakes = namesakes.get(source::name_of(path)).filter(|list| list.len() <= MOST_HOLDERS);
        // Among many equal texts, only the rarest sentence and the name can tell.
        let rarest =
            lists().min_by_key(|list| list.len()).filter(|_| likely.is_empty() && namesakes.is_none());
        likely.truncate(MOST_HOLDERS);
        for &index in BTreeSet::from_iter(likely.iter().chain(namesakes.into_iter().chain(rarest).flatten()))
        {
            let (old_path, old) = &left[index];
            let shares: usize =
                old.0.iter().filter(|(hash, _)| pieces.0.contains_key(hash)).map(|(_, it)| it).sum();
            let likeness = shares * 1000 / lengths[index].max(pieces.length()).max(1);
            let same_ending = old_path.rsplit('/').zip(path.rsplit('/')).take_while(|(a, b)| a == b).count();
            offers.extend((shares > 0 && old.is_continued_by(shares)).then_some((
                Reverse((likeness, same_ending)),
                path,
                index,
            )));
        }
    }
    offers.sort_unstable();
    let (mut pairs, mut is_taken) = (BTreeMap::new(), vec![false; left.len()]);
    for (_, path, index) in offers {
        if !is_taken[index] && !pairs.contains_key(path) {
            is_taken[index] = true;
            pairs.insert(path.clone(), left[index].0.as_str());
        }
    }
    pairs
}
