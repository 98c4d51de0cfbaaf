//! The list of examples and lessons.

use super::layout::split_bottom;
use super::pen::{Pen, line, scrolled, wrapped};
use crate::app::Choice;
use crate::message::text::pad_right;
use crate::msg;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

pub fn draw(pen: &mut Pen, area: Rect, choices: &[Choice], selected: usize) {
    let (inside, theme) = (pen.frame(area, &msg!("menu-title")).inner(Margin::new(1, 0)), pen.theme);
    let (list, foot) = split_bottom(inside, 4);
    let (first, name_width) = (
        scrolled(selected, choices.len(), list.height.into()),
        choices.iter().map(|choice| choice.name.len()).max().unwrap_or(0),
    );
    for (index, choice) in choices.iter().enumerate().skip(first).take(list.height.into()) {
        let (pointer, style) =
            if index == selected { (theme.pointer(), theme.accent()) } else { (' ', Style::new()) };
        let rest = pen.write(
            line(list, index - first),
            &format!("{pointer} {}  ", pad_right(choice.name, name_width)),
            style,
        );
        let about = if choice.is_lesson {
            msg!("menu-lesson", title = choice.about.clone())
        } else {
            choice.about.clone()
        };
        pen.write(rest, &pen.say(&about), theme.faint());
    }
    let about = wrapped(&pen.say(&choices[selected].about), foot.width);
    pen.paragraph(split_bottom(foot, 3).1, &about, Style::new());
}
