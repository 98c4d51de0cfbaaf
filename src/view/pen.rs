//! Writing text and boxes into the screen's cells, in the viewer's language and characters.

use super::picture::Picture;
use super::theme::Theme;
use crate::app::TerminalProfile;
use crate::message::{Locale, Message, text};
use ratatui::buffer::{Buffer, Cell, CellWidth};
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Paragraph, StatefulWidget, Widget};
use tui_input::Input;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Wider than any screen, and small enough that a few widths can be added in a `u16`.
const MAX_TEXT_WIDTH: usize = 10_000;
/// The columns of a border that words cannot have: a corner and a space at each end.
pub const BORDER_MARGIN: u16 = 4;

/// The cells of the screen being drawn. Whatever text it is given, it spells in the terminal's
/// characters, and ends with an ellipsis where there is no room for all of it.
pub struct Pen {
    cells: Buffer,
    pictures: Vec<Picture>,
    pub theme: Theme,
    pub locale: Locale,
}

/// The number of columns that `text` takes.
pub fn width(text: &str) -> u16 {
    text.width().min(MAX_TEXT_WIDTH) as u16
}

/// `Paragraph` can wrap too, but a layout needs the number of lines before anything is drawn.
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

pub fn last_line(area: Rect) -> Rect {
    line(area, usize::from(area.height.saturating_sub(1)))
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

/// A `Span` would send a grapheme of no width to the terminal, as part of its neighbour's cell.
fn without_invisible(text: String) -> String {
    if !text.chars().any(|c| c.width() == Some(0)) {
        return text;
    }
    let span = Span::raw(text);
    let graphemes = span.styled_graphemes(Style::new()).map(|grapheme| grapheme.symbol);
    graphemes.filter(|grapheme| grapheme.cell_width() > 0).collect()
}

/// The first `count` characters of `text`, and the rest.
fn split_after_chars(text: &str, count: usize) -> (&str, &str) {
    let length: usize = text.chars().take(count).map(char::len_utf8).sum();
    text.split_at(length)
}

impl Pen {
    pub fn new(screen: Rect, profile: TerminalProfile) -> Self {
        Self {
            cells: Buffer::empty(screen),
            pictures: Vec::new(),
            theme: Theme::new(profile),
            locale: profile.locale(),
        }
    }

    pub fn finish(mut self) -> (Buffer, Vec<Picture>) {
        for picture in &mut self.pictures {
            picture.claim_cells(&mut self.cells);
        }
        (self.cells, self.pictures)
    }

    pub fn add_picture(&mut self, picture: Picture) {
        self.pictures.push(picture);
    }

    pub fn say(&self, message: &Message) -> String {
        self.locale.say(message)
    }

    pub fn say_joined(&self, messages: &[Message], separator: &str) -> String {
        let said: Vec<String> = messages.iter().map(|message| self.say(message)).collect();
        said.join(separator)
    }

    pub fn say_wrapped(&self, message: &Message, width: u16) -> Vec<String> {
        wrapped(&self.say(message), width)
    }

    fn fit(&self, words: &str, width: u16) -> String {
        let clipped = text::clip(&self.locale.spell(words), width.into());
        // The ellipsis has to be spelt as well.
        self.locale.spell(&clipped)
    }

    /// A line for a stock widget: spelt, and clipped to `width`.
    pub fn fit_line<'a>(&self, spans: impl IntoIterator<Item = Span<'a>>, width: u16) -> Line<'static> {
        let mut line = Line::default();
        let mut room = width;
        for span in spans {
            let words = without_invisible(self.fit(&span.content, room));
            room = room.saturating_sub(self::width(&words));
            line.push_span(Span::styled(words, span.style));
        }
        line
    }

    /// Any text in `widget` is to come from [`Self::fit_line`].
    pub fn render(&mut self, widget: impl Widget, area: Rect) {
        widget.render(area, &mut self.cells);
    }

    pub fn render_stateful<W: StatefulWidget>(&mut self, widget: W, area: Rect, state: &mut W::State) {
        widget.render(area, &mut self.cells, state);
    }

    pub fn cell(&mut self, x: u16, y: u16) -> Option<&mut Cell> {
        self.cells.cell_mut((x, y))
    }

    pub fn put(&mut self, x: u16, y: u16, glyph: char, style: Style) {
        if let Some(cell) = self.cell(x, y) {
            cell.set_char(glyph).set_style(style);
        }
    }

    /// Writes at the start of `area`, and returns what is left of it.
    pub fn write(&mut self, area: Rect, words: &str, style: Style) -> Rect {
        let area = area.intersection(self.cells.area);
        if area.is_empty() {
            return area;
        }
        let words = self.fit(words, area.width);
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
        self.styled_paragraph(area, lines.iter().map(|words| Span::styled(words, style)));
    }

    /// One span to a line.
    pub fn styled_paragraph<'a>(&mut self, area: Rect, spans: impl IntoIterator<Item = Span<'a>>) {
        let visible = spans.into_iter().take(area.height.into());
        let lines: Vec<Line> = visible.map(|span| self.fit_line([span], area.width)).collect();
        // A paragraph visits every cell that it is given, even the empty ones.
        let used = Rect { height: lines.len() as u16, ..area };
        self.render(Paragraph::new(lines), used);
    }

    /// Draws an empty box with a title, and returns its inside.
    pub fn frame(&mut self, area: Rect, title: &Message) -> Rect {
        self.render(Clear, area);
        self.render(Block::bordered().border_set(self.theme.border()).border_style(self.theme.rule()), area);
        self.on_border(line(area, 0), &self.say(title), Style::reset().bold());
        area.inner(Margin::new(1, 1))
    }

    /// Like [`Self::frame`], with a blank column inside each side.
    pub fn padded_frame(&mut self, area: Rect, title: &Message) -> Rect {
        self.frame(area, title).inner(Margin::new(1, 0))
    }

    /// Writes on a box's top or bottom edge, with a space on each side and clear of the corners.
    pub fn on_border(&mut self, edge: Rect, words: &str, style: Style) {
        let words = self.fit(words, edge.width.saturating_sub(BORDER_MARGIN));
        self.write(edge.inner(Margin::new(1, 0)), &format!(" {words} "), style);
    }

    /// A line being typed, scrolled so that its cursor shows.
    pub fn input(&mut self, area: Rect, input: &Input) {
        let (before_cursor, from_cursor) = split_after_chars(input.value(), input.cursor());
        let (under_cursor, after_cursor) = split_after_chars(from_cursor, 1);
        let before_cursor = self.locale.spell(&text::printable(before_cursor));
        let under_cursor = self.locale.spell(&text::printable(under_cursor));
        let after_cursor = self.locale.spell(&text::printable(after_cursor));

        let before_cursor = text::tail(&before_cursor, usize::from(area.width.saturating_sub(1)));
        let under_cursor = if under_cursor.is_empty() { " " } else { &under_cursor };
        let rest = self.write(area, &before_cursor, Style::new());
        let rest = self.write(rest, under_cursor, Style::new().reversed());
        self.write(rest, &after_cursor, Style::new());
    }
}

#[cfg(test)]
impl Pen {
    /// Each row's text, without the blanks at its end.
    pub fn rows(&self) -> Vec<String> {
        let rows = self.cells.content.chunks(self.cells.area.width.into());
        rows.map(|row| row.iter().map(Cell::symbol).collect::<String>().trim_end().to_owned()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::Glyphs;

    const AREA: Rect = Rect::new(0, 0, 8, 2);

    fn pen(glyphs: Glyphs) -> Pen {
        let mut profile = TerminalProfile::default();
        profile.glyphs = glyphs;
        Pen::new(AREA, profile)
    }

    #[test]
    fn text_is_spelt_before_it_is_clipped() {
        let line = pen(Glyphs::Ascii).fit_line([Span::raw("θ = "), Span::raw("123")], 10);
        assert_eq!(line.to_string(), "theta = 1~");
    }

    #[test]
    fn an_invisible_character_is_dropped_and_an_accent_is_kept() {
        let line = pen(Glyphs::Braille).fit_line([Span::raw("a\u{200b}m\u{302}")], 10);
        assert_eq!(line.to_string(), "am\u{302}");
    }

    #[test]
    fn a_long_input_shows_the_end_where_its_cursor_is() {
        let mut pen = pen(Glyphs::Braille);
        pen.input(AREA, &Input::new("0123456789".into()));
        assert_eq!(pen.rows()[0], "…456789");
    }

    #[test]
    fn a_selection_is_centred_except_near_the_ends() {
        assert_eq!([1, 10, 19].map(|selected| scrolled(selected, 20, 5)), [0, 8, 15]);
    }
}
