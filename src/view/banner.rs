//! The strip under the header: the class, a poll, a lesson's page, or what to watch in an example.

use super::pen::{Pen, after, wrapped};
use super::poll;
use crate::app::{App, Class, Course, Role, Session};
use crate::lesson::Task;
use crate::message::Message;
use crate::msg;
use crate::plot::Ink;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

/// The rows that the header, the footer and the panels keep on the smallest screen.
const MIN_HEIGHT_OF_THE_REST: u16 = 8;
/// A lower screen has no rows to spare for an example's description.
const MIN_HEIGHT_FOR_DESCRIPTION: u16 = 22;

/// The banner's text, wrapped ahead of drawing because the layout needs its height.
pub struct Banner {
    lines: Vec<Span<'static>>,
    width: u16,
}

impl Banner {
    pub fn new(app: &App, pen: &Pen, screen: Rect) -> Self {
        let mut banner = Self { lines: Vec::new(), width: screen.width - 2 };
        if let Some(class) = app.class() {
            banner.add_class(app, pen, class);
        }
        if let Some(course) = app.course() {
            banner.add_lesson(app, pen, course);
        } else if app.class().is_none() && screen.height >= MIN_HEIGHT_FOR_DESCRIPTION {
            banner.add_description(pen, app.session());
        }
        // The last lines are kept, since they say what to do.
        let max_height = usize::from(screen.height - MIN_HEIGHT_OF_THE_REST);
        banner.lines.drain(..banner.lines.len().saturating_sub(max_height));
        banner
    }

    pub fn height(&self) -> u16 {
        self.lines.len() as u16
    }

    pub fn draw(self, pen: &mut Pen, area: Rect) {
        pen.styled_paragraph(after(area, 1), self.lines);
    }

    fn add(&mut self, words: &str, style: Style) {
        self.lines.extend(wrapped(words, self.width).into_iter().map(|line| Span::styled(line, style)));
    }

    /// An example's description holds only while its settings are untouched.
    fn add_description(&mut self, pen: &Pen, session: &Session) {
        let Some(about) = &session.scene().setup.about else { return };
        let words = if session.is_as_opened() { pen.say(about) } else { pen.say(&msg!("banner-changed")) };
        self.add(&words, pen.theme.faint());
    }

    fn add_lesson(&mut self, app: &App, pen: &Pen, course: &Course) {
        let theme = pen.theme;
        let page = course.page();
        let heading = msg!(
            "lesson-heading",
            title = course.lesson().title.clone(),
            page = course.index() + 1,
            pages = course.lesson().pages.len()
        );
        self.add(&pen.say(&heading), theme.accent());
        let heading_end = self.lines.len();
        self.add(&pen.say(&page.say), Style::new());
        if matches!(page.task, Task::Read) {
            return;
        }

        // As tall when done as before, so that the panels do not jump.
        let min_height = self.lines.len() + 1;
        let reply = pen.say_joined(course.reply(), " ");
        if course.is_done() {
            if let Some(conclusion) = &page.then {
                self.lines.truncate(heading_end);
                self.add(&pen.say(conclusion), Style::new());
            }
            let go_on = pen.say(&msg!("lesson-go-on"));
            self.add(&format!("{} {reply} {go_on}", theme.either('✓', '*')), theme.good());
        } else if reply.is_empty() {
            self.add(&pen.say(&instruction(app.session(), &page.task)), theme.request());
        } else {
            self.add(&reply, theme.warning());
        }
        self.lines.resize(self.lines.len().max(min_height), Span::default());
    }

    fn add_class(&mut self, app: &App, pen: &Pen, class: &Class) {
        let Some(status) = class_status(class) else { return };
        if class.role() == Role::Own {
            self.add(&pen.say(&status), pen.theme.warning().bold());
            return;
        }
        self.add(&pen.say(&status), pen.theme.ink(Ink::Momentum).bold());
        if let Some(poll) = class.poll() {
            self.add(&pen.say(&poll::status(app, class, poll)), pen.theme.request());
            if !poll.answers.is_empty() {
                self.add(&poll::histogram(pen, &poll.answers), Style::new());
            }
        }
    }
}

/// What a page asks of a student who has not yet tried.
fn instruction(session: &Session, task: &Task) -> Message {
    let Task::Predict(column) = task else { return msg!("lesson-your-turn") };
    msg!("lesson-predict", cell = column.heading(&session.plan().problem), t = session.cursor() + 1)
}

/// None for a visitor, who has no class to hear about.
fn class_status(class: &Class) -> Option<Message> {
    match (class.role(), class.showing()) {
        (Role::Teacher, Some(name)) => Some(msg!("class-showing", name = name)),
        (Role::Teacher, None) => Some(invitation_and_attendance(class)),
        (Role::Following, Some(name)) => Some(msg!("class-following-shown", name = name)),
        (Role::Following, None) => Some(msg!("class-following")),
        (Role::Own, _) => Some(msg!("class-own")),
        (Role::Visitor, _) => None,
    }
}

fn invitation_and_attendance(class: &Class) -> Message {
    let mut parts = Vec::new();
    if let Some(invitation) = class.invitation() {
        parts.push(invitation.join.clone());
        parts.push(invitation.passcode.clone());
    }
    let present = class.seats().iter().filter(|seat| seat.connected).count();
    parts.push(msg!("class-present", count = present));
    Message::List(parts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::testing::Driver;
    use crate::app::{Action, ClassNews, Seat};

    #[test]
    fn a_student_who_is_away_is_not_counted_as_present() {
        let seat = |connected| Seat { name: String::new(), connected, following: true, own: None };
        let seats = vec![seat(true), seat(false), seat(true)].into();
        let mut teacher = Driver::new("function=x^2");
        teacher.app.become_teacher();
        teacher.update(Action::Class(ClassNews::Roster { seats, votes: None }));
        let status = class_status(teacher.app.class().unwrap());
        assert_eq!(status, Some(Message::List(vec![msg!("class-present", count = 2_usize)])));
    }
}
