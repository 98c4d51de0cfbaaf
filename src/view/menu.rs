//! The list of examples and lessons.

use super::list;
use super::pen::Pen;
use crate::app::Choice;
use crate::message::Message;
use crate::message::text::pad_right;
use crate::msg;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

/// The lines under the list for the selected choice's description in full.
const DESCRIPTION_HEIGHT: u16 = 3;

pub fn draw(pen: &mut Pen, area: Rect, choices: &[Choice], selected: usize) {
    let inside = pen.padded_frame(area, &msg!("menu-title"));
    let [list_area, description_area] =
        Layout::vertical([Fill(1), Length(DESCRIPTION_HEIGHT)]).spacing(1).areas(inside);

    let name_width = choices.iter().map(|choice| choice.name.len()).max().unwrap_or(0);
    list::draw(pen, list_area, choices, selected, |pen, choice, style| {
        let name = format!(" {}  ", pad_right(choice.name, name_width));
        vec![Span::styled(name, style), Span::styled(pen.say(&caption(choice)), pen.theme.faint())]
    });

    let description = pen.say_wrapped(&choices[selected].about, description_area.width);
    pen.paragraph(description_area, &description, Style::new());
}

fn caption(choice: &Choice) -> Message {
    let about = choice.about.clone();
    if choice.is_lesson { msg!("menu-lesson", title = about) } else { about }
}
