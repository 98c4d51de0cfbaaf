//! The strip under the header: the class, a poll, a lesson's page, or what to watch in an example.

use super::pen::{Pen, after, width, wrapped};
use super::{class_lines, poll};
use crate::app::{App, Course, Session};
use crate::lesson::Task;
use crate::message::Message;
use crate::msg;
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
            banner.add_all(class_lines::standing(app, pen, class));
        }
        if let Some(course) = app.course() {
            banner.add_lesson(app, pen, course);
        } else if app.class().is_none() && screen.height >= MIN_HEIGHT_FOR_DESCRIPTION {
            banner.add_description(pen, app.session());
        }
        if let Some(class) = app.class() {
            banner.add_all(class_lines::from_the_teacher(app, pen, class));
            banner.add_all(poll::lines(pen, class, banner.width));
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

    /// A line that fits keeps all its spaces, since it may be a row of bars.
    fn add_all(&mut self, paragraphs: Vec<Span<'static>>) {
        for paragraph in paragraphs {
            if width(&paragraph.content) <= self.width {
                self.lines.push(paragraph);
            } else {
                self.add(&paragraph.content, paragraph.style);
            }
        }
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
        // A poll takes the keys that the page would ask for.
        if matches!(page.task, Task::Read) || app.open_poll().is_some() {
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
}

/// What a page asks of a student who has not yet tried.
fn instruction(session: &Session, task: &Task) -> Message {
    let Task::Predict(column) = task else { return msg!("lesson-your-turn") };
    msg!("lesson-predict", cell = column.heading(&session.plan().problem), t = session.cursor() + 1)
}
