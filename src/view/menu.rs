//! The list of examples and lessons.

use super::list;
use super::pen::{Pen, width};
use crate::app::MenuItem;
use crate::message::Message;
use crate::message::text::pad_right;
use crate::msg;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

/// The lines under the list for the selected item's description in full.
const DESCRIPTION_HEIGHT: u16 = 3;

pub fn draw(pen: &mut Pen, area: Rect, items: &[MenuItem], selected: usize) {
    let inside = pen.padded_frame(area, &msg!("menu-title"));
    let [list_area, description_area] =
        Layout::vertical([Fill(1), Length(DESCRIPTION_HEIGHT)]).spacing(1).areas(inside);

    let name_width = items.iter().map(|item| usize::from(width(&item.name))).max().unwrap_or(0);
    list::draw(pen, list_area, items, selected, |pen, item, style| {
        let name = format!(" {}  ", pad_right(&pen.say(&(&item.name).into()), name_width));
        vec![Span::styled(name, style), Span::styled(pen.say(&caption(item)), pen.theme.faint())]
    });

    let description = pen.say_wrapped(&items[selected].about, description_area.width);
    pen.paragraph(description_area, &description, Style::new());
}

fn caption(item: &MenuItem) -> Message {
    let about = item.about.clone();
    if item.is_lesson { msg!("menu-lesson", title = about) } else { about }
}
