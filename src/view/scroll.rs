//! Text that may be taller than its area: the help, the worked step and the summary.

use super::pen::Pen;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// Text of any length is scrolled from top to bottom in at most this many steps.
const MAX_STEPS: usize = 25;

/// Where a text stands in its area.
#[derive(Debug, PartialEq)]
pub struct ScrollPosition {
    /// The first line in sight.
    pub first_line: usize,
    /// The scroll value that brings the last line into sight. A larger one shows the same.
    pub limit: usize,
}

impl ScrollPosition {
    fn new(line_count: usize, height: usize, scroll: usize) -> Self {
        let lines_per_step = line_count.div_ceil(MAX_STEPS).max(1);
        let hidden_lines = line_count.saturating_sub(height);
        let first_line = scroll.saturating_mul(lines_per_step).min(hidden_lines);
        let limit = if height == 0 { 0 } else { hidden_lines.div_ceil(lines_per_step) };
        Self { first_line, limit }
    }
}

/// Draws `lines` moved up by `scroll` steps, with a mark to the right of `area` where there are more.
pub fn draw(pen: &mut Pen, area: Rect, lines: &[String], scroll: usize) -> ScrollPosition {
    let height = usize::from(area.height);
    let position = ScrollPosition::new(lines.len(), height, scroll);
    pen.paragraph(area, &lines[position.first_line..], Style::new());

    let theme = pen.theme;
    if position.first_line > 0 {
        pen.put(area.right(), area.y, theme.either('▲', '^'), theme.accent());
    }
    if position.first_line + height < lines.len() {
        pen.put(area.right(), area.bottom().saturating_sub(1), theme.either('▼', 'v'), theme.accent());
    }
    position
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::TerminalProfile;

    #[test]
    fn scrolling_stops_with_the_last_line_at_the_bottom() {
        let mut pen = Pen::new(Rect::new(0, 0, 4, 2), TerminalProfile::default());
        draw(&mut pen, Rect::new(0, 0, 3, 2), &["a", "b", "c"].map(String::from), 20);
        assert_eq!(pen.rows(), ["b  ▲", "c"]);
    }

    #[test]
    fn a_last_short_step_counts_towards_the_limit() {
        // Sixty lines move three at a time, and fifty of them are out of sight.
        assert_eq!(ScrollPosition::new(60, 10, 16), ScrollPosition { first_line: 48, limit: 17 });
        assert_eq!(ScrollPosition::new(60, 10, 17), ScrollPosition { first_line: 50, limit: 17 });
    }

    #[test]
    fn text_that_fits_does_not_scroll() {
        assert_eq!(ScrollPosition::new(10, 10, 3), ScrollPosition { first_line: 0, limit: 0 });
        assert_eq!(ScrollPosition::new(0, 10, 3), ScrollPosition { first_line: 0, limit: 0 });
    }

    #[test]
    fn text_with_no_room_does_not_scroll() {
        assert_eq!(ScrollPosition::new(10, 0, 0).limit, 0);
    }
}
