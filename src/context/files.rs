//! Finds the files of each layer, and follows their imports.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::{Layer, Part, Scope};
use crate::finding::{Notice, Topic};
use crate::rulebook::{self, Config, MAX_HOPS, Role};
use crate::run::paths;
use crate::source::{self, Files, RULE_FILE_LIMIT, ReadError};

/// Instructions that one person keeps in a project's folder, and does not commit.
const LOCAL_FILES: [&str; 3] = ["AGENTS.override.md", "AGENTS.local.md", "CLAUDE.local.md"];

/// The instruction files outside the project, which need not exist.
#[derive(Default)]
pub struct Elsewhere {
    pub files: Vec<(Scope, PathBuf)>,
    pub home: Option<PathBuf>,
}

pub fn gather(project: &dyn Files, folder: &str, elsewhere: &Elsewhere) -> (Vec<Part>, Vec<Notice>) {
    let mut found = Found::default();
    for (scope, path) in elsewhere.files.iter().filter(|(_, path)| path.is_file()) {
        found.add(elsewhere, *scope, elsewhere.label(path));
    }
    let configured = Config::load(project).0.rule_files;
    for folder in source::folders_down_to(folder) {
        let names = project.names_in(folder).unwrap_or_default();
        let named = |role| names.iter().filter(move |name| Role::of(name) == Some(role));
        let hard = if named(Role::Agents).next().is_some() { Role::Agents } else { Role::Claude };
        let shared = [hard, Role::User, Role::Memory].into_iter().flat_map(named);
        let shared = shared.map(|name| source::child(folder, name));
        for path in shared.chain(configured.iter().filter(|_| folder.is_empty()).cloned()) {
            found.add(&Inside(project), Scope::Project, path);
        }
        for name in names.iter().filter(|name| LOCAL_FILES.contains(&name.as_str())) {
            found.add(&Inside(project), Scope::Local, source::child(folder, name));
        }
    }
    found.parts.sort_by_key(|part| (part.layer, part.scope));
    (found.parts, found.notices)
}

/// The real paths of these files of the project, and of all that they import.
pub fn with_imports(project: &dyn Files, paths: impl IntoIterator<Item = String>) -> HashSet<String> {
    let mut found = Found::default();
    paths.into_iter().for_each(|path| found.add(&Inside(project), Scope::Project, path));
    found.seen
}

/// Where a file and its imports are read from.
trait Place {
    fn text(&self, path: &str) -> Result<String, ReadError>;
    fn real_path(&self, path: &str) -> String;
    /// `None` if the import may not be followed.
    fn imported(&self, by: &str, written: &str) -> Option<String>;
}

/// A repository may be a stranger's, so its imports never reach a file outside it.
struct Inside<'a>(&'a dyn Files);

impl Place for Inside<'_> {
    fn text(&self, path: &str) -> Result<String, ReadError> {
        self.0.read(path, RULE_FILE_LIMIT)
    }

    fn real_path(&self, path: &str) -> String {
        self.0.real_path(path)
    }

    fn imported(&self, by: &str, written: &str) -> Option<String> {
        source::join(source::folder_of(by), written).filter(|_| !written.starts_with('~'))
    }
}

impl Elsewhere {
    fn label(&self, path: &Path) -> String {
        let from_home = self.home.as_ref().and_then(|home| path.strip_prefix(home).ok());
        from_home.map_or_else(|| path.to_string_lossy().into(), |rest| format!("~/{}", source::slashed(rest)))
    }

    fn path(&self, label: &str) -> PathBuf {
        label.strip_prefix("~/").zip(self.home.as_ref()).map_or(label.into(), |(rest, home)| home.join(rest))
    }
}

impl Place for Elsewhere {
    fn text(&self, path: &str) -> Result<String, ReadError> {
        source::read_file(&self.path(path), RULE_FILE_LIMIT)
    }

    fn real_path(&self, path: &str) -> String {
        self.path(path).canonicalize().map_or_else(|_| path.into(), |real| real.to_string_lossy().into())
    }

    fn imported(&self, by: &str, written: &str) -> Option<String> {
        Some(self.label(&paths::absolute(self.path(by).parent()?, &self.path(written))))
    }
}

#[derive(Default)]
struct Found {
    parts: Vec<Part>,
    notices: Vec<Notice>,
    seen: HashSet<String>,
}

impl Found {
    fn add(&mut self, place: &dyn Place, scope: Scope, path: String) {
        let mut queue = VecDeque::from([(path, Layer::Rules, 0)]);
        while let Some((path, inherited, hops)) = queue.pop_front() {
            if !self.seen.insert(place.real_path(&path)) {
                continue;
            }
            let text = match place.text(&path) {
                Ok(text) => source::without_lone_cr(&text).into_owned(),
                Err(cause) => {
                    self.notices.push(Notice::unreadable(&path, &cause));
                    continue;
                }
            };
            let layer = match Role::of(&path) {
                Some(Role::User) => Layer::Preferences,
                Some(Role::Memory) => Layer::Lessons,
                _ => inherited,
            };
            for written in rulebook::imports(&text).into_iter().map(|import| import.path) {
                match place.imported(&path, &written) {
                    Some(next) if hops < MAX_HOPS => queue.push_back((next, layer, hops + 1)),
                    Some(next) if self.seen.contains(&place.real_path(&next)) => {}
                    Some(_) => self.leave_out(&path, &written, &format!("more than {MAX_HOPS} imports deep")),
                    None => self.leave_out(&path, &written, "outside the project"),
                }
            }
            self.parts.extend((!text.trim().is_empty()).then_some(Part { layer, scope, path, text }));
        }
    }

    fn leave_out(&mut self, importer: &str, written: &str, reason: &str) {
        let message = format!("the import of {written} is not followed: it is {reason}");
        self.notices.push(Notice::warning(Topic::UnusedRules, message).about(importer));
    }
}
