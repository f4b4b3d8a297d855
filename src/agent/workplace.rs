//! The project and the session that an event is about.

use std::io;
use std::path::{Path, PathBuf};

use super::Event;
use super::state::State;
use crate::gate::OWN_FOLDER;
use crate::git::{self, Repository};
use crate::host::Host;
use crate::run::paths;
use crate::session::Session;

const STATE_FILE: &str = "hooks.json";

/// What only the command line can find out.
pub struct Surroundings {
    pub cwd: PathBuf,
    pub root: PathBuf,
    pub state_folder: PathBuf,
    pub home: Option<PathBuf>,
    pub now: jiff::Timestamp,
    pub cores: usize,
}

pub struct Workplace<'a> {
    pub(super) host: Host,
    pub(super) event: &'a Event,
    pub(super) around: Surroundings,
    /// `None` if the event names none.
    pub(super) session: Option<Session>,
}

impl<'a> Workplace<'a> {
    pub fn new(host: Host, event: &'a Event, around: Surroundings) -> Self {
        let session = (!event.session.is_empty())
            .then(|| Session::new(&around.state_folder, &around.root, &event.session));
        Self { host, event, around, session }
    }

    pub fn is_set_up(&self) -> bool {
        self.around.root.join(OWN_FOLDER).is_dir()
    }

    /// Whether an earlier event of the session was answered.
    pub fn has_begun(&self) -> bool {
        self.session.as_ref().and_then(|session| session.read::<State>(STATE_FILE)).is_some()
    }

    pub(super) fn state(&self) -> State {
        self.session
            .as_ref()
            .and_then(|session| session.read(STATE_FILE))
            .unwrap_or_else(|| self.first_state())
    }

    pub(super) fn update<R>(&self, change: impl FnOnce(&mut State) -> R) -> io::Result<R> {
        let session = self.session.as_ref().ok_or_else(|| io::Error::other("the event names no session"))?;
        session.update(STATE_FILE, || self.first_state(), change)
    }

    pub(super) fn update_other(&self, id: &str, change: impl FnOnce(&mut State)) -> io::Result<()> {
        let session = Session::new(&self.around.state_folder, &self.around.root, id);
        session.update(STATE_FILE, || self.first_state(), change)
    }

    /// Hooks that are installed in the middle of a session count it from their first event.
    fn first_state(&self) -> State {
        let head = Repository::at(&self.around.root).and_then(|repository| repository.resolve("HEAD"));
        State { began_at: head.ok().map(|id| id.to_string()), ..State::default() }
    }

    /// The sub-agent at work, if it is one.
    pub(super) fn sub_agent(&self, state: &State) -> Option<String> {
        self.event.agent.clone().or_else(|| state.is_delegated.then(|| self.event.session.clone()))
    }

    /// A path as the agent gave it, with its folders' symlinks resolved.
    pub(super) fn absolute(&self, given: &str) -> PathBuf {
        let from_home = given.strip_prefix("~/").zip(self.around.home.as_ref());
        let given = from_home.map_or_else(|| given.into(), |(rest, home)| home.join(rest));
        let path = paths::absolute(&self.around.cwd, &given);
        if path.starts_with(&self.around.root) { path } else { paths::real(&path) }
    }

    /// A path as the agent can open it.
    pub(super) fn shown(&self, absolute: &Path) -> String {
        paths::relative(&self.around.cwd, absolute)
    }

    /// The folder that the agent works in, from the root.
    pub(super) fn folder(&self) -> String {
        paths::relative(&self.around.root, &self.around.cwd)
    }
}

/// Whether two work trees belong to one repository.
pub fn are_linked(one: &Path, other: &Path) -> bool {
    let state_of = |root| git::state_folder(root).map(|folder| paths::real(&folder));
    state_of(one).is_some_and(|state| Some(state) == state_of(other))
}
