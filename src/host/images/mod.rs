//! Pictures as the fewest patches that take a terminal from one frame to the next.
//!
//! A patch is an opaque rectangle of whole cells. Terminals differ on what shows through a transparent one.

mod kitty;
mod patches;
mod rendered;
mod sixel;

use crate::app::ImageProtocol;
use ratatui::layout::{Position, Rect};
use rendered::Patch;
pub use rendered::Rendered;
use std::fmt::Write;
use std::sync::Arc;

/// kitty's images lie in a pile, each kept while a cell of it shows. When they would cover the screen this
/// many times over, all are sent afresh.
const MAX_PILE_DEPTH: u32 = 4;
/// An image's number is its height in the pile too, which is a signed 32-bit number.
const MAX_IMAGE_NUMBER: u32 = 1 << 30;

/// For each cell of a screen, row by row, the fingerprint of its pixels. Empty if it has no picture.
type Fingerprints = Arc<[Option<u64>]>;

/// The pictures that a terminal is showing.
#[derive(Default)]
pub struct ImageLayer {
    shown: Fingerprints,
    /// From the bottom up. A sixel image is only pixels once it is drawn, and is not in it.
    pile: Vec<KittyImage>,
    last_number: u32,
}

struct KittyImage {
    number: u32,
    area: Rect,
    /// Those of its cells that no later image covers.
    in_sight: Vec<Position>,
}

impl ImageLayer {
    /// Deletes kitty's images. Sixel goes when the screen is cleared or left.
    pub fn clear(&mut self, out: &mut String) {
        if !self.pile.is_empty() {
            *out += kitty::DELETE_ALL;
        }
        *self = Self::default();
    }

    /// Frees the cells that `next`, a frame of the same size, has for text. This comes before the text.
    pub fn uncover(&mut self, next: &Rendered, out: &mut String) {
        let screen = next.cells.area;
        let piled: u32 = self.pile.iter().map(|image| image.area.area()).sum();
        if piled > MAX_PILE_DEPTH * screen.area() || self.last_number > MAX_IMAGE_NUMBER {
            self.clear(out);
        }
        let is_freed = |cell: &usize| self.shown[*cell].is_some() && next.fingerprint(*cell).is_none();
        let freed: Vec<Position> =
            (0..self.shown.len()).filter(is_freed).map(|cell| next.position_of(cell)).collect();
        if freed.is_empty() {
            return;
        }
        if self.pile.is_empty() {
            sixel::erase(&freed, out);
            return;
        }
        // An image goes whole, so its other cells must be sent again.
        let shown = Arc::make_mut(&mut self.shown);
        for image in self.pile.extract_if(.., |image| freed.iter().any(|at| image.area.contains(*at))) {
            kitty::delete(image.number, out);
            for at in image.in_sight {
                shown[next.cells.index_of(at.x, at.y)] = None;
            }
        }
    }

    /// Sends the cells whose pixels have changed. False if there are none.
    pub fn patch(&mut self, next: &Rendered, out: &mut String) -> bool {
        let patches = next.patches_since(&self.shown);
        for Patch { area, protocol, encoded } in patches.iter() {
            let _ = write!(out, "\x1b[{};{}H", area.y + 1, area.x + 1);
            match protocol {
                ImageProtocol::Kitty => self.pile_on(*area, encoded, out),
                ImageProtocol::Sixel => *out += encoded,
            }
        }
        for image in self.pile.extract_if(.., |image| image.in_sight.is_empty()) {
            kitty::delete(image.number, out);
        }
        self.shown = next.fingerprints.clone();
        !patches.is_empty()
    }

    fn pile_on(&mut self, area: Rect, encoded: &str, out: &mut String) {
        for image in self.pile.iter_mut().filter(|image| image.area.intersects(area)) {
            image.in_sight.retain(|at| !area.contains(*at));
        }
        self.last_number += 1;
        kitty::place(self.last_number, area, encoded, out);
        self.pile.push(KittyImage { number: self.last_number, area, in_sight: area.positions().collect() });
    }
}
