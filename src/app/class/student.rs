//! A student's side: following, taking a copy, voting.

use super::{Broadcast, Class, ClassEffect, Role};
use crate::app::{Allowance, App, Effect, Session};
use crate::check::Answer;
use crate::message::Result;
use crate::msg;
use std::sync::Arc;

impl App {
    /// Makes this app a student's, with a student's share of memory.
    pub fn seat(&mut self, role: Role) {
        (self.class, self.session.allowance) = (Some(Class::new(role, None)), Allowance::STUDENT);
    }

    /// The student's own run, whether on screen or parked.
    pub fn own_session(&self) -> Option<&Session> {
        let class = self.class.as_ref()?;
        if class.role == Role::Following {
            class.parked.as_ref().map(|parked| &parked.session)
        } else {
            Some(&self.session)
        }
    }

    /// Stepping or tuning makes a follower's run their own.
    pub(in crate::app) fn take_own_copy(&mut self) {
        let polled = self.open_poll().is_some();
        if let Some(class) = self.class.as_mut().filter(|class| class.role == Role::Following) {
            class.role = Role::Own;
            if let Some(parked) = class.parked.take() {
                class.earlier = Some(parked);
                self.remark(msg!("class-set-aside"));
            }
            self.session.hidden |= polled;
            self.session.allowance = Allowance::STUDENT.beyond(&self.session);
            self.session.set_playing(false);
        }
    }

    pub(in crate::app) fn hear_teacher(&mut self, news: Arc<Broadcast>) {
        let Some(class) = &mut self.class else { return };
        let before = class.latest.replace(news.clone());
        class.poll.clone_from(&news.poll);
        class.showing.clone_from(&news.showing);
        let called = before.as_ref().is_some_and(|old| news.calls_everyone_since(old));
        if before.as_ref().is_some_and(|old| old.assignments != news.assignments) {
            self.follow();
            self.take_own_copy();
            self.remark(msg!("class-assigned"));
        } else if class.role == Role::Following {
            self.keep_up(before.as_deref(), &news);
        } else if called {
            self.follow();
            self.remark(msg!("class-recalled"));
        }
    }

    /// A follower may look around; the view is only taken over when the teacher changes theirs.
    fn keep_up(&mut self, before: Option<&Broadcast>, news: &Broadcast) {
        let (view, camera, new) = (self.view, self.camera.clone(), &news.workspace);
        let same_problem = Arc::ptr_eq(self.session.scene.problem_of(0), new.session.scene.problem_of(0));
        self.enter(new.clone());
        if same_problem
            && before
                .is_some_and(|old| (old.workspace.view, &old.workspace.camera) == (new.view, &new.camera))
        {
            (self.view, self.camera) = (view, camera);
        }
        let was_alike = before.is_none_or(|old| old.mode.shows_same(&self.mode));
        // The rest of a half-typed line would be taken for commands.
        if was_alike && !self.mode.takes_text() {
            self.mode = news.mode.clone();
        }
        if before.is_none_or(|old| old.fractions != news.fractions) {
            self.fractions = news.fractions;
        }
    }

    /// Whether this screen is just what any follower of the same size and look has.
    pub fn mirrors_teacher(&self) -> bool {
        let Some(class) =
            self.class.as_ref().filter(|class| class.role == Role::Following && !class.has_voted())
        else {
            return false;
        };
        class.latest.as_ref().is_some_and(|news| {
            let looks_alike = (self.view, &self.camera, self.fractions)
                == (news.workspace.view, &news.workspace.camera, news.fractions);
            let no_hint = self.course.as_ref().map(|course| &course.reply)
                == news.workspace.course.as_ref().map(|course| &course.reply);
            looks_alike
                && no_hint
                && self.mode.shows_same(&news.mode)
                && self.notice.is_none()
                && self.selected == crate::setup::table::LR
        })
    }

    fn follow(&mut self) {
        let own = self.workspace();
        let Some((class, news)) =
            self.class.as_mut().and_then(|class| class.latest.clone().map(|news| (class, news)))
        else {
            return;
        };
        if std::mem::replace(&mut class.role, Role::Following) == Role::Own {
            class.parked = Some(Box::new(own));
        }
        self.keep_up(None, &news);
    }

    pub(in crate::app) fn toggle_following(&mut self) {
        let Some(class) = self.class.as_mut() else { return };
        if class.role == Role::Own {
            self.follow();
        } else if let Some(parked) = class.parked.take() {
            class.role = Role::Own;
            self.enter(*parked);
        }
    }

    /// Swaps the student's copy with the one before it.
    pub(in crate::app) fn return_to_earlier_copy(&mut self) -> Result<()> {
        let earlier = self.class.as_mut().and_then(|class| class.earlier.take());
        let (earlier, own) = (earlier.ok_or_else(|| msg!("class-no-earlier"))?, Box::new(self.workspace()));
        if let Some(class) = &mut self.class {
            class.earlier = if class.role == Role::Own { Some(own) } else { class.parked.take() };
            class.role = Role::Own;
        }
        self.enter(*earlier);
        Ok(())
    }

    pub(in crate::app) fn vote(&mut self, answer: &Answer) {
        let Some((number, class)) = self.open_poll().map(|poll| poll.number).zip(self.class.as_mut()) else {
            return;
        };
        class.voted = Some(number);
        self.effects.push(Effect::Class(ClassEffect::Vote(number, answer.value)));
    }
}
