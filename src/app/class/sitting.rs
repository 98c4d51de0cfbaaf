//! What a record keeps of the teacher's side, and going on from that.

use super::broadcast::Handout;
use super::polling::Polling;
use super::teacher::Teacher;
use super::{Class, Poll, PollQuestion, SavedCopy, Sources, TaskId};
use crate::app::{Allowance, App};
use crate::message::Result;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct SavedHandout {
    pub number: u64,
    /// As it was typed.
    pub line: String,
    /// What it asks to have done.
    pub task: Option<TaskId>,
    copy: SavedCopy,
}

/// Where a class stood, apart from the teacher's own run.
#[derive(Clone, Debug, Default)]
pub struct Sitting {
    pub handout: Option<SavedHandout>,
    pub last_handout: u64,
    pub announcement: Option<String>,
    pub last_poll: u64,
    /// That of the last poll, if it was never ended.
    pub open_question: Option<PollQuestion>,
}

impl App {
    fn teacher(&self) -> Option<&Teacher> {
        if let Some(Class::Teacher(teacher)) = &self.class { Some(teacher) } else { None }
    }

    /// The teacher's own run, though a student's may be on show.
    pub fn saved_copy(&self, sources: &dyn Sources) -> SavedCopy {
        SavedCopy::of(
            self.teacher().map_or(&self.workspace, |teacher| teacher.own_workspace(&self.workspace)),
            sources,
        )
    }

    /// The number of the scene that the class is working on.
    pub fn handout_number(&self) -> Option<u64> {
        self.teacher()?.bulletin.handout.as_ref().map(|handout| handout.number)
    }

    pub fn saved_handout(&self, sources: &dyn Sources) -> Option<SavedHandout> {
        let Handout { number, workspace } = self.teacher()?.bulletin.handout.as_deref()?;
        let line =
            workspace.assignment.as_ref().map(|assignment| assignment.line.clone()).unwrap_or_default();
        Some(SavedHandout {
            number: *number,
            line,
            task: workspace.task(),
            copy: SavedCopy::of(workspace, sources),
        })
    }

    /// Those that the teacher has opened since the class was.
    pub fn polls(&self) -> &[Poll] {
        self.teacher().map_or(&[], |teacher| teacher.polling.polls())
    }

    /// On an error nothing has changed.
    pub fn restore_copy(&mut self, saved: &SavedCopy, sources: &dyn Sources) -> Result<()> {
        self.workspace = saved.restore(sources, self.allowance)?;
        self.controls.reset(&[]);
        Ok(())
    }

    /// Becomes the teacher of a class that has met before. A handout that cannot be built again is left out.
    pub fn resume_teaching(&mut self, sitting: Sitting, sources: &dyn Sources) {
        let mut teacher = Teacher::default();
        teacher.polling = Polling::resumed(sitting.last_poll, sitting.open_question, self.session());
        teacher.last_handout = sitting.last_handout;
        teacher.bulletin.announcement = sitting.announcement;
        teacher.bulletin.handout = sitting.handout.and_then(|saved| {
            let workspace = saved.copy.restore(sources, Allowance::STUDENT).ok()?;
            Some(Arc::new(Handout { number: saved.number, workspace }))
        });
        self.class = Some(Class::Teacher(teacher));
    }
}
