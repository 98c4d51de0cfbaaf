//! Draws an [`App`] into a buffer of cells. One file for each part of the screen.

mod arithmetic;
mod axes;
mod banner;
mod canvas;
mod chart;
mod dots;
mod footer;
mod gauge;
mod header;
mod help;
mod hints;
mod key_names;
mod layout;
mod legend;
mod list;
mod menu;
mod pane;
mod panel;
mod pen;
mod poll;
mod roster;
mod shading;
mod table;
mod target;
mod theme;
mod worksheet;

use crate::app::{App, Mode};
use crate::msg;
use crate::studies::Studies;
use banner::Banner;
use header::Header;
use layout::{PanelStyle, Panels, ScreenLayout};
use pen::Pen;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
pub use target::Target;

/// A smaller screen shows only a request for more room.
const MIN_SIZE: Size = Size::new(40, 12);
/// The rest of a larger screen is left blank.
const MAX_SIZE: Size = Size::new(500, 200);

/// The screen as it was drawn once.
pub struct Frame {
    pub cells: Buffer,
    /// Where the main chart is, for the mouse.
    pub target: Option<Target>,
}

pub fn draw(app: &App, studies: &Studies, [width, height]: [u16; 2]) -> Frame {
    let screen = Rect::new(0, 0, width.min(MAX_SIZE.width), height.min(MAX_SIZE.height));
    let mut pen = Pen::new(screen, app.profile);
    if width < MIN_SIZE.width || height < MIN_SIZE.height {
        draw_too_small(&mut pen, screen);
        return Frame { cells: pen.finish(), target: None };
    }

    let header = Header::new(app, &pen, screen);
    let banner = Banner::new(app, &pen, screen);
    let layout = ScreenLayout::new(app, screen, header.height(), banner.height());
    header.draw(&mut pen, layout.header);
    banner.draw(&mut pen, layout.banner);
    let target = draw_panels(&mut pen, app, studies, &layout.panels);
    draw_overlay(&mut pen, app, &layout);
    let fault_shown = panel::shows_fault(&pen, app, layout.panels.hyperparameters, layout.panels.style);
    footer::draw(&mut pen, app, studies, screen, fault_shown);
    Frame { cells: pen.finish(), target }
}

fn draw_too_small(pen: &mut Pen, screen: Rect) {
    let notice =
        msg!("screen-too-small", width = u64::from(MIN_SIZE.width), height = u64::from(MIN_SIZE.height));
    let lines = pen.say_wrapped(&notice, screen.width);
    pen.paragraph(screen, &lines, Style::new());
}

/// Returns where the main chart is, unless text has taken its place.
fn draw_panels(pen: &mut Pen, app: &App, studies: &Studies, panels: &Panels) -> Option<Target> {
    let context = app.stage(studies);
    let mut target = None;
    match app.mode {
        Mode::Explain { scroll } => pane::explanation(pen, app, studies, panels.chart, scroll),
        Mode::Summary { scroll } => pane::summary(pen, app, studies, panels.chart, scroll),
        _ => target = Some(chart::draw(pen, &context, app.main_view(), panels.chart, panels.style)),
    }
    for linked in &panels.linked_charts {
        chart::draw(pen, &context, linked.view, linked.area, PanelStyle::Boxed);
    }
    table::draw(pen, app, panels.table, panels.style);
    panel::draw(pen, app, studies, panels.hyperparameters, panels.style);
    target
}

/// Draws over the panels, if the mode has a box of its own.
fn draw_overlay(pen: &mut Pen, app: &App, layout: &ScreenLayout) {
    match &app.mode {
        Mode::Help { scroll } => help::draw(pen, app, layout.above_footer, *scroll),
        Mode::Open { choices, selected } => menu::draw(pen, layout.above_footer, choices, *selected),
        Mode::Roster { selected } => roster::draw(pen, app, layout.body, *selected),
        Mode::Worksheet(sheet) => worksheet::draw(pen, layout.above_footer, sheet),
        _ => {}
    }
}
