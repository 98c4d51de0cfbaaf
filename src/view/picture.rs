//! A plot in pixels. The axes' names stay in cells, where the terminal's own fonts can show any user's text.

use super::pen::{Pen, last_line, line, width};
use crate::app::{ImageProtocol, ImageSupport};
use crate::message::text::clip;
use crate::plot::draw::{
    ColourTable, DrawStyle, Drawing, IndexedImage, PixelRect, Plot, Smoothing, TickRoom,
};
use crate::plot::{Chart, ChartCache};
use foldhash::quality::FixedState;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::Clear;
use std::hash::{BuildHasher, Hasher};
use tiny_skia::{BYTES_PER_PIXEL, Pixmap};

/// What a cell holds while it shows a picture. Whatever is drawn over it later takes the cell back.
const PLACEHOLDER: &str = "\u{fffc}";
/// The height of a cell, in pixels, at which lines and letters have their plain size.
const PLAIN_CELL_HEIGHT: f64 = 18.0;
const MIN_SCALE: f64 = 0.75;
// At a scale of 1. The margin leaves room for a mark on the edge of the plotting area.
const MIN_GUTTER_WIDTH: f64 = 33.0;
const MARGIN: f64 = 7.0;

/// An image that lies exactly over some cells.
pub struct Picture {
    pub area: Rect,
    pub images: ImageSupport,
    colours: ColourTable,
    pixels: Pixmap,
    /// For each cell, row by row, a hash of its pixels and of the colours that they are sent in. None
    /// where text has been put instead.
    fingerprints: Vec<Option<u64>>,
}

impl Picture {
    /// None for a cell that does not show this picture.
    pub fn fingerprint(&self, at: Position) -> Option<u64> {
        if !self.area.contains(at) {
            return None;
        }
        let row = usize::from(at.y - self.area.y);
        self.fingerprints[row * usize::from(self.area.width) + usize::from(at.x - self.area.x)]
    }

    /// Some of its cells, in the colours that are sent.
    pub fn patch(&self, cells: Rect) -> IndexedImage {
        self.colours.quantise(self.rows(cells))
    }

    /// Whether a cell has no more than a background and a grid line, which cost next to nothing to send.
    pub fn is_plain(&self, at: Position) -> bool {
        let mut colours = Vec::new();
        for pixel in
            self.rows(Rect::new(at.x, at.y, 1, 1)).flat_map(|row| row.as_chunks::<BYTES_PER_PIXEL>().0)
        {
            if !colours.contains(&pixel) {
                colours.push(pixel);
            }
            if colours.len() > 2 {
                return false;
            }
        }
        true
    }

    /// Each row of pixels of some of its cells, as red, green, blue and an opaque alpha.
    fn rows(&self, cells: Rect) -> impl Iterator<Item = &[u8]> {
        let [cell_width, cell_height] = self.images.cell.map(usize::from);
        let start = usize::from(cells.x - self.area.x) * cell_width * BYTES_PER_PIXEL;
        let end = start + usize::from(cells.width) * cell_width * BYTES_PER_PIXEL;
        let top = usize::from(cells.y - self.area.y) * cell_height;
        let rows = self.pixels.data().chunks_exact(self.pixels.width() as usize * BYTES_PER_PIXEL);
        rows.skip(top).take(usize::from(cells.height) * cell_height).map(move |row| &row[start..end])
    }

    /// Once the screen is drawn: notes the cells that are still this picture's, and leaves them blank.
    pub(super) fn claim_cells(&mut self, cells: &mut Buffer) {
        let hashing = FixedState::with_seed(FixedState::default().hash_one(&self.colours));
        for at in self.area.positions() {
            let mut fingerprint = None;
            if let Some(cell) = cells.cell_mut(at)
                && cell.symbol() == PLACEHOLDER
            {
                cell.reset();
                fingerprint = Some(self.hash_of(at, &hashing));
            }
            self.fingerprints.push(fingerprint);
        }
    }

    fn hash_of(&self, at: Position, hashing: &FixedState) -> u64 {
        let mut hasher = hashing.build_hasher();
        for row in self.rows(Rect::new(at.x, at.y, 1, 1)) {
            hasher.write(row);
        }
        hasher.finish()
    }
}

/// How the pixels of a plot's cells are shared out.
struct PictureLayout {
    cell: [f64; 2],
    size: [f64; 2],
    scale: f64,
}

impl PictureLayout {
    fn new(area: Rect, images: ImageSupport) -> Self {
        let cell = images.cell.map(f64::from);
        let size = [cell[0] * f64::from(area.width), cell[1] * f64::from(area.height)];
        Self { cell, size, scale: (cell[1] / PLAIN_CELL_HEIGHT).max(MIN_SCALE) }
    }

    /// The bottom row of cells is for the horizontal axis.
    fn within_axes(&self, gutter_width: f64, top: f64) -> PixelRect {
        let left = gutter_width.max(MIN_GUTTER_WIDTH * self.scale).min(self.size[0] / 2.0);
        PixelRect::between(
            [left, top + self.margin()],
            [self.size[0] - self.margin(), self.size[1] - self.cell[1] - 1.0],
        )
    }

    fn margin(&self) -> f64 {
        MARGIN * self.scale
    }
}

/// The plotting area's width over its height, unless the axes need more room than usual.
pub fn expected_aspect(area: Rect, images: ImageSupport) -> f64 {
    PictureLayout::new(area, images).within_axes(0.0, 0.0).aspect()
}

/// Returns the cells that come nearest to the plotting area.
pub fn draw(pen: &mut Pen, chart: &Chart, area: Rect, images: ImageSupport, cache: &ChartCache) -> Rect {
    let layout = PictureLayout::new(area, images);
    let [cell_width, cell_height] = layout.cell;
    let x_name = clip(&pen.say(&chart.x.label), (area.width / 3).into());
    let y_name = clip(&pen.say(&chart.y.label), area.width.into());
    let mut room = PixelRect::between([0.0; 2], layout.size);
    if chart.has_axes {
        let gutter_width = Plot::gutter_width(chart, layout.size[1] - cell_height, layout.scale);
        room = layout.within_axes(gutter_width, 0.0);
        if f64::from(width(&y_name)) * cell_width > room.left - layout.margin() {
            room = layout.within_axes(gutter_width, cell_height);
        }
    }
    let palette = pen.theme.palette();
    let plot = Plot::new(chart, room, DrawStyle { palette, scale: layout.scale });
    let tick_room =
        TickRoom { top: cell_height, right: layout.size[0] - (f64::from(width(&x_name)) + 0.5) * cell_width };
    let [mut scenery, mut action] = [Drawing::default(), Drawing::default()];
    plot.draw_scenery(&mut scenery, tick_room);
    plot.draw_action(&mut action);

    let size = layout.size.map(|side| side as u32);
    let Some(pixels) = cache.backdrops.paint(size, palette.paper, scenery, &action) else {
        return Rect::ZERO;
    };
    let smoothing = match images.protocol {
        ImageProtocol::Kitty => Smoothing::Fine,
        ImageProtocol::Sixel => Smoothing::Coarse,
    };
    pen.add_picture(Picture {
        area,
        images,
        colours: ColourTable::new(palette, chart, smoothing),
        pixels,
        fingerprints: Vec::new(),
    });
    pen.render(Clear, area);
    for at in area.positions() {
        if let Some(cell) = pen.cell(at.x, at.y) {
            cell.set_symbol(PLACEHOLDER);
        }
    }
    if chart.has_axes {
        pen.write(line(area, 0), &y_name, Style::new().bold());
        pen.write_right(last_line(area), &x_name, Style::new().bold());
    }
    nearest_cells(plot.area, layout.cell, area)
}

fn nearest_cells(pixels: PixelRect, [cell_width, cell_height]: [f64; 2], area: Rect) -> Rect {
    let [left, right] = [pixels.left, pixels.right()].map(|x| (x / cell_width).round() as u16);
    let [top, bottom] = [pixels.top, pixels.bottom()].map(|y| (y / cell_height).round() as u16);
    Rect::new(area.x + left, area.y + top, right - left, bottom - top).intersection(area)
}
