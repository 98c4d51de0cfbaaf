//! Draws an [`App`] into a buffer of cells. One file for each part of the screen.

mod arithmetic;
mod axes;
mod banner;
mod canvas;
mod chart;
mod class_lines;
mod dots;
mod footer;
mod gauge;
mod header;
mod help;
mod hints;
mod inset;
mod key_names;
mod labels;
mod layout;
mod legend;
mod list;
mod listing;
mod menu;
mod pane;
mod panel;
mod pen;
mod picture;
mod poll;
mod roster;
mod scroll;
mod shading;
mod table;
mod target;
mod theme;
mod worksheet;

use crate::app::{App, JobCache, Mode};
use crate::msg;
use banner::Banner;
use header::Header;
use layout::{Panels, ScreenLayout};
use pane::TextPane;
use pen::Pen;
pub use picture::Picture;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
pub use target::{GaugeTarget, MouseTarget};

/// A smaller screen shows only a request for more room.
const MIN_SIZE: Size = Size::new(40, 12);
/// The rest of a larger screen is left blank.
const MAX_SIZE: Size = Size::new(500, 200);

/// The screen as it was drawn once.
pub struct Frame {
    /// Those under a picture are blank.
    pub cells: Buffer,
    pub pictures: Vec<Picture>,
    /// Where the main chart is, for the mouse.
    pub target: Option<MouseTarget>,
    pub gauge: Option<GaugeTarget>,
    /// The largest scroll value that still changes what the open help, worked step or summary shows.
    /// Zero when nothing scrolls.
    pub scroll_limit: usize,
}

impl Frame {
    /// With no chart, and nothing that scrolls.
    pub fn of_cells(cells: Buffer) -> Self {
        Self { cells, pictures: Vec::new(), target: None, gauge: None, scroll_limit: 0 }
    }
}

/// Draws the whole screen, given its columns and rows.
pub fn draw(app: &App, cache: &JobCache, [width, height]: [u16; 2]) -> Frame {
    let screen = Rect::new(0, 0, width.min(MAX_SIZE.width), height.min(MAX_SIZE.height));
    let mut pen = Pen::new(screen, app.profile().for_screen([width, height]));
    if width < MIN_SIZE.width || height < MIN_SIZE.height {
        draw_too_small(&mut pen, screen);
        let (cells, _) = pen.finish();
        return Frame::of_cells(cells);
    }

    let header = Header::new(app, &pen, screen);
    let banner = Banner::new(app, &pen, screen);
    let mut layout = ScreenLayout::new(app, screen, header.height(), banner.height());
    header.draw(&mut pen, layout.header);
    banner.draw(&mut pen, layout.banner);
    let mut text_scroll_limit = 0;
    if let Some(text) = TextPane::new(&pen, app, cache, layout.panels.chart) {
        text_scroll_limit = text.draw(&mut pen, layout.panels.make_room_for_text(text.height()));
    }
    let panels = &layout.panels;
    let mut target = draw_charts(&mut pen, app, cache, panels);
    if !panels.table.is_empty() {
        table::draw(&mut pen, app, cache, panels.table, panels.style, panels.table_form);
    }
    let mut gauge = panel::draw(&mut pen, app, cache, panels.hyperparameters, panels.style);
    let scroll_limit = text_scroll_limit.max(draw_overlay(&mut pen, app, &layout));
    let fault_shown = panel::shows_fault(&pen, app, panels.hyperparameters, panels.style);
    footer::draw(&mut pen, app, cache, screen, fault_shown);
    if app.mode().covers_panels() || matches!(app.mode(), Mode::Worksheet(_)) {
        target = None;
        gauge = None;
    }
    let (cells, pictures) = pen.finish();
    Frame { cells, pictures, target, gauge, scroll_limit }
}

fn draw_too_small(pen: &mut Pen, screen: Rect) {
    let notice =
        msg!("screen-too-small", width = u64::from(MIN_SIZE.width), height = u64::from(MIN_SIZE.height));
    let lines = pen.say_wrapped(&notice, screen.width);
    pen.paragraph(screen, &lines, Style::new());
}

/// Returns where the main one is, if it is shown.
fn draw_charts(pen: &mut Pen, app: &App, cache: &JobCache, panels: &Panels) -> Option<MouseTarget> {
    let context = app.charts(cache);
    for linked in &panels.linked_charts {
        chart::draw_linked(pen, &context, linked.view, linked.area);
    }
    if panels.chart.is_empty() {
        return None;
    }
    Some(chart::draw(pen, &context, app.main_view(), panels.chart, panels.chart_style))
}

/// Draws over the panels, if the mode has a box of its own. Returns that box's scroll limit.
fn draw_overlay(pen: &mut Pen, app: &App, layout: &ScreenLayout) -> usize {
    let mut scroll_limit = 0;
    match app.mode() {
        Mode::Help { scroll } => scroll_limit = help::draw(pen, app, layout.above_footer, *scroll),
        Mode::Menu { items, selected } => menu::draw(pen, layout.above_footer, items, *selected),
        Mode::Roster { selected } => roster::draw(pen, app, layout.above_footer, *selected),
        Mode::Worksheet(sheet) => worksheet::draw(pen, layout.above_footer, sheet),
        _ => {}
    }
    scroll_limit
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::Key;
    use crate::app::testing::Driver;

    /// The keys that open the help, the worked step and the summary.
    const SCROLLING_MODES: [&str; 3] = ["?", "e", "d"];

    fn frame(keys: &str, scroll: usize, size: [u16; 2]) -> Frame {
        let mut driver = Driver::new("example=line");
        driver.type_keys(keys);
        for _ in 0..scroll {
            driver.press(Key::Down);
        }
        draw(&driver.app, &driver.cache, size)
    }

    #[test]
    fn the_scroll_limit_is_the_last_value_that_changes_the_screen() {
        let size = [40, 12];
        for mode in SCROLLING_MODES {
            let limit = frame(mode, 0, size).scroll_limit;
            let at_limit = frame(mode, limit, size);
            assert!(limit > 0);
            assert_eq!(at_limit.scroll_limit, limit);
            assert_ne!(frame(mode, limit - 1, size).cells, at_limit.cells);
            assert_eq!(frame(mode, limit + 1, size).cells, at_limit.cells);
        }
    }

    #[test]
    fn text_that_fits_has_a_scroll_limit_of_zero() {
        for mode in SCROLLING_MODES {
            assert_eq!(frame(mode, 3, [200, 120]).scroll_limit, 0);
        }
    }

    #[test]
    fn a_screen_without_text_to_scroll_has_a_scroll_limit_of_zero() {
        assert_eq!(frame("m", 0, [40, 12]).scroll_limit, 0);
        assert_eq!(frame("?", 0, [30, 6]).scroll_limit, 0);
    }
}
