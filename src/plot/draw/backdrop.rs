//! The scenery of the latest pictures, kept painted, so that a step only paints what moves.

use super::{Drawing, raster};
use crate::memory::Claim;
use crate::plot::palette::Rgb;
use crate::sync::locked;
use std::sync::Mutex;
use tiny_skia::Pixmap;

/// As many as a screen has charts.
const MAX_BACKDROPS: usize = 3;

/// The most recently used is last.
#[derive(Default)]
pub struct Backdrops(Mutex<Vec<Backdrop>>);

struct Backdrop {
    paper: Rgb,
    scenery: Drawing,
    pixels: Pixmap,
    _claim: Claim,
}

impl Backdrops {
    /// `scenery` and then `action`, on paper of that size. None if a side is zero.
    pub fn paint(&self, size: [u32; 2], paper: Rgb, scenery: Drawing, action: &Drawing) -> Option<Pixmap> {
        let mut kept = locked(&self.0);
        let is_same_size = |backdrop: &Backdrop| [backdrop.pixels.width(), backdrop.pixels.height()] == size;
        let found =
            kept.iter().position(|kept| is_same_size(kept) && kept.paper == paper && kept.scenery == scenery);
        let mut pixels;
        if let Some(index) = found {
            pixels = kept[index].pixels.clone();
            kept[index..].rotate_left(1);
        } else {
            pixels = raster::blank(size, paper)?;
            raster::paint(&scenery, &mut pixels);
            // One of the same size is most likely the one that this replaces.
            if let Some(outdated) = kept.iter().position(is_same_size) {
                kept.remove(outdated);
            } else if kept.len() == MAX_BACKDROPS {
                kept.remove(0);
            }
            if let Some(claim) = Claim::for_a_picture(pixels.data().len()) {
                kept.push(Backdrop { paper, scenery, pixels: pixels.clone(), _claim: claim });
            }
        }
        raster::paint(action, &mut pixels);
        Some(pixels)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::draw::PixelRect;

    fn square(side: f64, colour: Rgb) -> Drawing {
        let mut drawing = Drawing::default();
        drawing.rectangle(PixelRect::between([0.0; 2], [side; 2]), colour);
        drawing
    }

    #[test]
    fn what_was_painted_before_leaves_no_trace() {
        let paint = |backdrops: &Backdrops, scenery: f64, action: f64| {
            backdrops.paint([8, 8], [0; 3], square(scenery, [9; 3]), &square(action, [99; 3])).unwrap()
        };
        let used = Backdrops::default();
        for [scenery, action] in [[6.0, 4.0], [6.0, 2.0], [3.0, 2.0], [6.0, 1.0]] {
            assert!(paint(&used, scenery, action) == paint(&Backdrops::default(), scenery, action));
        }
    }
}
