//! `.agents/sightings.jsonl`: what happened to each lesson, one event a line. Lines are only ever added, and each
//! stands alone, so that git can merge two versions by keeping the lines of both.

use std::path::Path;

use base::finding::{Notice, Topic};
use base::fs::cannot;
use base::source::{self, Position, REPORT_LIMIT, TextFile};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Error, Kind};
use crate::shared;

const NAME: &str = "sightings.jsonl";
const VERSION: u32 = 1;

/// A report in which a lesson held, or did not.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sighting {
    /// From the project's root.
    pub report: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    #[serde(default)]
    pub against: bool,
    /// A digest of its text, by which it is known again after a rename.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum JournalEvent {
    Added,
    Seen(Sighting),
    Reworded { to: String },
    Removed,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Event {
    version: u32,
    pub time: Timestamp,
    kind: Kind,
    /// The wording at that time.
    pub lesson: String,
    #[serde(flatten)]
    pub what: JournalEvent,
}

pub struct Journal {
    file: TextFile,
    /// Lines that wait for `save`, which copies the file only once for all of them.
    unsaved: Vec<String>,
    kind: Kind,
    /// Those of `kind`, oldest first.
    pub events: Vec<Event>,
    /// About lines that were passed over.
    pub damage: Option<Notice>,
}

impl Journal {
    /// With the events of both folders, since a file may have come to be ignored or shared. New ones go to `folder`.
    pub fn read(root: &Path, kind: Kind, folder: &str) -> Result<Self, Error> {
        let other = if folder == shared::FOLDER { shared::PRIVATE_FOLDER } else { shared::FOLDER };
        let (mut own, other) = (Self::read_in(root, kind, folder)?, Self::read_in(root, kind, other)?);
        own.events.extend(other.events);
        // A merge leaves the lines of each branch together.
        own.events.sort_by_key(|event| event.time);
        Ok(Self { damage: own.damage.or(other.damage), ..own })
    }

    fn read_in(root: &Path, kind: Kind, folder: &str) -> Result<Self, Error> {
        let file = shared::open(root, &source::child(folder, NAME), REPORT_LIMIT)?;
        let (mut events, mut damaged) = (Vec::new(), Vec::new());
        for (index, line) in source::without_lone_cr(&file.text).lines().enumerate() {
            match serde_json::from_str::<Event>(line) {
                Ok(event) if event.version == VERSION => events.extend((event.kind == kind).then_some(event)),
                _ if line.trim().is_empty() => {}
                _ => damaged.push(index + 1),
            }
        }
        let damage = damaged.first().map(|&line| {
            let others =
                if damaged.len() > 1 { format!(" (and {} more)", damaged.len() - 1) } else { "".into() };
            let message =
                format!("this line{others} is damaged or from a newer evalcheck, and does not count");
            Notice::warning(Topic::Unreadable, message).about(&file.path).at(Position { line, column: 1 })
        });
        Ok(Self { file, unsaved: Vec::new(), kind, events, damage })
    }

    pub fn record(&mut self, lesson: &str, what: JournalEvent, now: Timestamp) -> Result<(), Error> {
        let time = Timestamp::from_second(now.as_second()).unwrap_or(now);
        let event = Event { version: VERSION, time, kind: self.kind, lesson: lesson.to_owned(), what };
        self.unsaved.push(serde_json::to_string(&event).map_err(cannot("write", &self.file.path))?);
        self.events.push(event);
        Ok(())
    }

    pub fn save(&mut self, root: &Path) -> Result<(), Error> {
        self.file.append_lines(&std::mem::take(&mut self.unsaved));
        Ok(shared::save_log(root, &self.file, NAME)?)
    }
}
