//! Draws an [`App`] into a buffer of cells. One file for each part of the screen.

mod banner;
mod canvas;
mod chart;
mod footer;
mod gauge;
mod header;
mod help;
mod layout;
mod menu;
mod pane;
mod panel;
mod pen;
mod roster;
mod shading;
mod table;
mod theme;
mod worksheet;

use crate::app::{App, Mode, Notice};
use crate::msg;
use crate::studies::Studies;
pub use chart::Target;
use layout::Layout;
use pen::Pen;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// The smallest screen, and the largest that is drawn on.
pub const MIN_SIZE: [u16; 2] = [40, 12];
pub const MAX_SIZE: [u16; 2] = [500, 200];

pub struct Frame {
    pub cells: Buffer,
    /// Where the main chart is, for the mouse.
    pub target: Option<Target>,
}

pub fn draw(app: &App, studies: &Studies, [width, height]: [u16; 2]) -> Frame {
    let screen = Rect::new(0, 0, width.min(MAX_SIZE[0]), height.min(MAX_SIZE[1]));
    let mut pen = Pen::new(screen, app.profile);
    if width < MIN_SIZE[0] || height < MIN_SIZE[1] {
        let notice = pen.say(&msg!(
            "screen-too-small",
            width = u64::from(MIN_SIZE[0]),
            height = u64::from(MIN_SIZE[1])
        ));
        pen.paragraph(screen, &pen::wrapped(&notice, screen.width), Style::new());
        return Frame { cells: pen.finish(), target: None };
    }
    let (stage, header, banner) =
        (app.stage(studies), header::Header::new(app, &pen, screen), banner::Banner::new(app, &pen, screen));
    let layout = Layout::new(app, screen, header.height(), banner.height());
    header.draw(&mut pen, layout.header);
    banner.draw(&mut pen, layout.banner);
    let mut target = None;
    match app.mode {
        Mode::Explain { scroll } => pane::explanation(&mut pen, app, studies, layout.chart, scroll),
        Mode::Summary { scroll } => pane::summary(&mut pen, app, studies, layout.chart, scroll),
        _ => target = chart::draw(&mut pen, &stage, app.main_view(), layout.chart, layout.boxed),
    }
    for (view, area) in &layout.linked {
        chart::draw(&mut pen, &stage, *view, *area, true);
    }
    table::draw(&mut pen, app, layout.table, layout.boxed);
    panel::draw(&mut pen, app, studies, layout.panel, layout.boxed);
    match &app.mode {
        Mode::Help { scroll } => help::draw(&mut pen, app, layout.above_footer, *scroll),
        Mode::Open { choices, selected } => menu::draw(&mut pen, layout.above_footer, choices, *selected),
        Mode::Roster { selected } => roster::draw(&mut pen, app, layout.body, *selected),
        Mode::Worksheet(sheet) => worksheet::draw(&mut pen, layout.above_footer, sheet),
        _ => {}
    }
    let fault_shown = matches!(&app.notice, Some(Notice::FieldFault(error)) if panel::shows_fault(&pen, error, layout.panel, layout.boxed));
    footer::draw(&mut pen, app, studies, screen, fault_shown);
    Frame { cells: pen.finish(), target }
}
