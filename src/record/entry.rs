//! What a record can say. Each entry is one line of JSON, and a student is known in it by their login.

use crate::app::{Attempt, PollQuestion, SavedCopy, SavedHandout, SavedWork, TaskId};
use crate::setup::SavedPlace;
use chrono::{DateTime, FixedOffset};
use serde::{Deserialize, Serialize};
use std::net::IpAddr;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Line {
    /// In the class's own time zone, so that its days are the same wherever it is read.
    pub at: DateTime<FixedOffset>,
    #[serde(flatten)]
    pub entry: RecordEntry,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum RecordEntry {
    // The class.
    Opened(Opening),
    /// The teacher has opened with something else, and has the class's attention for it.
    NewSubject,
    Ended,
    Passcode {
        passcode: String,
    },
    /// From now on only these may join.
    Listed {
        students: Vec<ListedStudent>,
    },
    /// Where the file of a lesson is, or a bundled one's name.
    Lesson {
        id: String,
        source: String,
    },
    /// The lessons that are hosted, and all that they ask.
    Offered {
        lessons: Vec<String>,
        tasks: Vec<TaskId>,
    },
    /// A file that the teacher has served. No other is ever read for a student.
    DataFile {
        path: String,
    },

    // Who is there.
    Joined {
        student: String,
        origin: Provenance,
    },
    Left {
        student: String,
    },
    Removed {
        student: String,
    },
    Readmitted {
        student: String,
    },
    /// The teacher has said that `guest` is `student`.
    Recognized {
        guest: String,
        student: String,
    },

    // The teacher.
    Scene {
        copy: SavedCopy,
    },
    Assigned {
        handout: SavedHandout,
    },
    Recalled,
    Said {
        line: Option<String>,
    },
    Asked {
        poll: u64,
        question: PollQuestion,
    },
    /// With those who were right, so that no later release marks them otherwise.
    Revealed {
        poll: u64,
        answer: Option<String>,
        right: Vec<String>,
    },
    Withdrawn {
        poll: u64,
    },

    // The students.
    Work {
        student: String,
        work: SavedWork,
    },
    /// Only the cursor has moved: a student's, or else the teacher's.
    Step {
        student: Option<String>,
        place: SavedPlace,
    },
    Page {
        student: String,
        lesson: String,
        page: usize,
    },
    Attempt {
        student: String,
        task: TaskId,
        attempt: Attempt,
    },
    Voted {
        student: String,
        poll: u64,
        answer: String,
    },
}

/// What `serve` was given. Going on from the record takes from here whatever is not given again.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Opening {
    /// The settings and the lessons, as they were typed, and the command of the scene that they gave.
    pub subject: Vec<String>,
    pub listen: Option<String>,
    pub host_key: Option<String>,
    pub authorized_keys: Option<String>,
    /// That of the environment, which a removal may since have replaced.
    pub given_passcode: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct ListedStudent {
    pub login: String,
    pub name: String,
    pub passcode: String,
}

/// Where a student has come from.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Provenance {
    pub address: IpAddr,
    /// The fingerprint of the key that let them in, if one did.
    pub key: Option<String>,
}

impl Provenance {
    /// Two keys settle it, since many may share an address.
    pub fn is_like(&self, other: &Self) -> bool {
        match (&self.key, &other.key) {
            (Some(own), Some(others)) => own == others,
            _ => self.address == other.address,
        }
    }
}
