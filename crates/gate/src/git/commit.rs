//! Commits: their place in the history, who made them, and what their signature covers.

use gix::object::Kind;
use gix::objs::{CommitRef, CommitRefIter};

use super::{Error, Id, Repository};

pub struct Commit {
    pub tree: Id,
    pub parents: Vec<Id>,
    /// The committer's date, in seconds since 1970. Its author chooses it.
    pub time: i64,
    pub is_signed: bool,
}

#[derive(Clone)]
pub struct Description {
    pub id: Id,
    /// `Name <address>`.
    pub author: String,
    /// The committer's day, as `2025-03-31`.
    pub date: String,
    pub message: String,
}

impl Description {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

pub enum CommitSignature {
    None,
    /// Programs disagree on which of several signature headers counts, so none does.
    Doubled,
    One {
        payload: Vec<u8>,
        armored: Vec<u8>,
    },
}

impl Repository {
    fn with_commit<T>(&self, id: Id, read: impl FnOnce(&CommitRef, &[u8]) -> T) -> Result<T, Error> {
        let data = self.object(id, Kind::Commit)?;
        let commit = CommitRef::from_bytes(&data, self.hash).map_err(|_| Error::Damaged(id))?;
        Ok(read(&commit, &data))
    }

    fn signature_headers(&self, commit: &CommitRef) -> usize {
        let header = gix::objs::commit::signature_field_name(self.hash);
        commit.extra_headers.iter().filter(|(name, _)| *name == header).count()
    }

    pub fn head_tree(&self) -> Result<Id, Error> {
        Ok(self.commit(self.resolve("HEAD")?)?.tree)
    }

    /// The parents are those in the object, whatever a shallow cut or a graft says.
    pub fn commit(&self, id: Id) -> Result<Commit, Error> {
        self.with_commit(id, |commit, _| Commit {
            tree: Id(commit.tree()),
            parents: commit.parents().map(Id).collect(),
            time: commit.time().map_or(0, |time| time.seconds),
            is_signed: self.signature_headers(commit) > 0,
        })
    }

    pub fn describe(&self, id: Id) -> Result<Description, Error> {
        self.with_commit(id, |commit, _| Description {
            id,
            author: commit
                .author()
                .map(|author| format!("{} <{}>", author.name, author.email))
                .unwrap_or_default(),
            date: commit
                .time()
                .map(|time| time.format_or_unix(gix::date::time::format::SHORT))
                .unwrap_or_default(),
            message: commit.message.to_string(),
        })
    }

    pub fn signature(&self, id: Id) -> Result<CommitSignature, Error> {
        self.with_commit(id, |commit, data| {
            match (self.signature_headers(commit), CommitRefIter::signature(data, self.hash)) {
                (0, _) => Ok(CommitSignature::None),
                (1, Ok(Some((armored, payload)))) => Ok(CommitSignature::One {
                    payload: payload.to_bstring().into(),
                    armored: armored.to_vec(),
                }),
                (1, _) => Err(Error::Damaged(id)),
                _ => Ok(CommitSignature::Doubled),
            }
        })?
    }
}
