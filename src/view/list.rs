//! A list with a pointer at the selected item, as in the menu and the roster.

use super::pen::{Pen, scrolled};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::{HighlightSpacing, List, ListState};

const POINTER_WIDTH: u16 = 1;

/// `spans_of` words an item, given the style that says whether it is selected. It is called only for
/// the items in sight.
pub fn draw<T>(
    pen: &mut Pen,
    area: Rect,
    items: &[T],
    selected: usize,
    spans_of: impl Fn(&Pen, &T, Style) -> Vec<Span<'static>>,
) {
    let height = usize::from(area.height);
    let first = scrolled(selected, items.len(), height);
    let mut lines = Vec::new();
    let mut state = ListState::default();
    for (index, item) in items.iter().enumerate().skip(first).take(height) {
        let mut style = Style::new();
        if index == selected {
            style = pen.theme.accent();
            state.select(Some(index - first));
        }
        lines.push(pen.fit_line(spans_of(pen, item, style), area.width.saturating_sub(POINTER_WIDTH)));
    }
    let pointer = Span::styled(pen.theme.pointer().to_string(), pen.theme.accent());
    let list = List::new(lines).highlight_symbol(pointer).highlight_spacing(HighlightSpacing::Always);
    pen.render_stateful(list, area, &mut state);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::TerminalProfile;

    fn rows(selected: usize) -> Vec<String> {
        let area = Rect::new(0, 0, 5, 3);
        let mut pen = Pen::new(area, TerminalProfile::default());
        let items = ["one", "two", "three", "four", "five"];
        draw(&mut pen, area, &items, selected, |_, item, style| vec![Span::styled(*item, style)]);
        pen.rows()
    }

    #[test]
    fn the_list_scrolls_to_its_selection() {
        assert_eq!(rows(2), [" two", "▶thr…", " four"]);
    }

    #[test]
    fn a_selection_past_the_end_points_at_nothing() {
        assert_eq!(rows(9), [" thr…", " four", " five"]);
    }
}
