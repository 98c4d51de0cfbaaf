//! Writing text and boxes into the screen's cells, in the viewer's language and characters.

use super::theme::Theme;
use crate::app::TerminalProfile;
use crate::message::{Locale, Message, text};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::symbols::border;
use ratatui::widgets::{Block, Clear, Widget};
use tui_input::Input;
use unicode_width::UnicodeWidthStr;

#[rustfmt::skip]
const ASCII_BORDER: border::Set = border::Set {
    top_left: "+", top_right: "+", bottom_left: "+", bottom_right: "+",
    vertical_left: "|", vertical_right: "|", horizontal_top: "-", horizontal_bottom: "-",
};

pub struct Pen {
    cells: Buffer,
    pub theme: Theme,
    pub locale: Locale,
}

pub fn width(text: &str) -> u16 {
    text.width().min(10_000) as u16
}

pub fn wrapped(text: &str, width: u16) -> Vec<String> {
    let options = textwrap::Options::new(usize::from(width.max(1)))
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

/// Row `index` of `area`; empty if there is none.
pub fn line(area: Rect, index: usize) -> Rect {
    let index = index.min(usize::from(area.height)) as u16;
    Rect { y: area.y + index, height: u16::from(index < area.height), ..area }
}

/// `area` without its first `columns` columns.
pub fn after(area: Rect, columns: u16) -> Rect {
    let columns = columns.min(area.width);
    Rect { x: area.x + columns, width: area.width - columns, ..area }
}

/// The first of `count` items to show in `height` lines so that `selected` is among them.
pub fn scrolled(selected: usize, count: usize, height: usize) -> usize {
    selected.saturating_sub(height / 2).min(count.saturating_sub(height))
}

impl Pen {
    pub fn new(screen: Rect, profile: TerminalProfile) -> Self {
        Self { cells: Buffer::empty(screen), theme: Theme(profile), locale: profile.locale() }
    }

    pub fn finish(self) -> Buffer {
        self.cells
    }

    pub fn say(&self, message: &Message) -> String {
        self.locale.say(message)
    }

    pub fn cell(&mut self, x: u16, y: u16) -> Option<&mut Cell> {
        self.cells.cell_mut((x, y))
    }

    pub fn put(&mut self, x: u16, y: u16, glyph: char, style: Style) {
        self.cell(x, y).into_iter().for_each(|cell| _ = cell.set_char(glyph).set_style(style));
    }

    /// Writes at the start of `area`, and returns what is left of it.
    pub fn write(&mut self, area: Rect, words: &str, style: Style) -> Rect {
        let area = area.intersection(self.cells.area);
        if area.is_empty() {
            return area;
        }
        let words = self.locale.spell(&text::clip(&self.locale.spell(words), area.width.into()));
        let (end, _) = self.cells.set_stringn(area.x, area.y, words, area.width.into(), style);
        after(area, end - area.x)
    }

    /// Writes at the end of `area`, and returns what is left of it.
    pub fn write_right(&mut self, area: Rect, words: &str, style: Style) -> Rect {
        let rest = area.width.saturating_sub(width(&self.locale.spell(words)));
        self.write(after(area, rest), words, style);
        Rect { width: rest, ..area }
    }

    pub fn paragraph(&mut self, area: Rect, lines: &[String], style: Style) {
        lines.iter().enumerate().for_each(|(index, words)| _ = self.write(line(area, index), words, style));
    }

    /// Lines from `scroll` on, with marks on the right where there are more. Returns the first shown.
    pub fn scrolling(&mut self, area: Rect, lines: &[String], scroll: usize) -> usize {
        let (height, right) = (usize::from(area.height), area.right());
        let first = (scroll * lines.len().div_ceil(25)).min(lines.len().saturating_sub(height));
        self.paragraph(area, &lines[first..], Style::new());
        for (more, y, fancy, plain) in [
            (first > 0, area.y, '▲', '^'),
            (first + height < lines.len(), area.bottom().saturating_sub(1), '▼', 'v'),
        ] {
            if more {
                self.put(right, y, self.theme.either(fancy, plain), self.theme.accent());
            }
        }
        first
    }

    pub fn clear(&mut self, area: Rect) {
        Clear.render(area, &mut self.cells);
    }

    /// Draws an empty box with a title, and returns its inside.
    pub fn frame(&mut self, area: Rect, title: &Message) -> Rect {
        let set = match (self.theme.either('╭', '+'), self.theme.either('┌', '+')) {
            ('╭', _) => border::ROUNDED,
            (_, '┌') => border::PLAIN,
            _ => ASCII_BORDER,
        };
        self.clear(area);
        Block::bordered().border_set(set).border_style(self.theme.faint()).render(area, &mut self.cells);
        self.on_border(line(area, 0), &self.say(title), Style::reset().bold());
        area.inner(Margin::new(1, 1))
    }

    /// Writes on a box's top or bottom edge.
    pub fn on_border(&mut self, edge: Rect, words: &str, style: Style) {
        let words = text::clip(&self.locale.spell(words), usize::from(edge.width.saturating_sub(4)));
        self.write(edge.inner(Margin::new(1, 0)), &format!(" {words} "), style);
    }

    /// A line being typed, scrolled so that its cursor shows.
    pub fn input(&mut self, area: Rect, input: &Input) {
        let (before, rest) = input.value().split_at(
            input.value().char_indices().nth(input.cursor()).map_or(input.value().len(), |(at, _)| at),
        );
        let (under, later) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
        let shown = |part: &str| self.locale.spell(&text::printable(part));
        let (before, under, later) = (
            text::tail(&shown(before), usize::from(area.width.saturating_sub(1))),
            shown(under),
            shown(later),
        );
        let area = self.write(area, &before, Style::new());
        let area = self.write(area, if under.is_empty() { " " } else { &under }, Style::new().reversed());
        self.write(area, &later, Style::new());
    }
}
