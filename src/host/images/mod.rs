//! Pictures as the fewest patches that take a terminal from one frame to the next.
//!
//! A patch is an opaque rectangle of whole cells. Terminals differ on what shows through a transparent one.

mod kitty;
mod patches;
mod sixel;

use crate::app::{ImageProtocol, ImageSupport};
use crate::sync::locked;
use crate::view::{Frame, Picture};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::sync::{Arc, Mutex};

/// kitty's images lie in a pile, each kept while a cell of it shows. When they would cover the screen this
/// many times over, all are sent afresh.
const MAX_PILE_DEPTH: u32 = 4;
/// An image's number is its height in the pile too, which is a signed 32-bit number.
const MAX_IMAGE_NUMBER: u32 = 1 << 30;

/// A frame that is ready to be sent, to any number of viewers.
pub struct Rendered {
    pub cells: Arc<Buffer>,
    pictures: Vec<Picture>,
    /// Viewers who had the same frame before need the same patches.
    encoded: Mutex<HashMap<Rect, Arc<str>>>,
}

impl From<Frame> for Rendered {
    fn from(frame: Frame) -> Self {
        Self { cells: Arc::new(frame.cells), pictures: frame.pictures, encoded: Mutex::default() }
    }
}

impl Rendered {
    pub(super) fn images(&self) -> Option<ImageSupport> {
        self.pictures.first().map(|picture| picture.images)
    }

    fn fingerprint(&self, at: Position) -> Option<u64> {
        self.pictures.iter().find_map(|picture| picture.fingerprint(at))
    }

    fn encode(&self, picture: &Picture, area: Rect) -> Arc<str> {
        let encode = match picture.images.protocol {
            ImageProtocol::Kitty => kitty::encode,
            ImageProtocol::Sixel => sixel::encode,
        };
        locked(&self.encoded).entry(area).or_insert_with(|| encode(&picture.patch(area)).into()).clone()
    }
}

/// What a cell of the terminal shows of a picture.
#[derive(Clone, Copy)]
struct ShownCell {
    fingerprint: u64,
    image: u32,
}

/// The pictures that a terminal is showing.
#[derive(Default)]
pub struct ImageLayer {
    cells: HashMap<Position, ShownCell, foldhash::fast::RandomState>,
    /// kitty's images by their numbers. A sixel image is only pixels once it is drawn.
    kept: Vec<(u32, Rect)>,
    last_image: u32,
}

impl ImageLayer {
    /// Deletes kitty's images. Sixel goes when the screen is cleared or left.
    pub fn clear(&mut self, out: &mut String) {
        if !self.kept.is_empty() {
            *out += kitty::DELETE_ALL;
        }
        *self = Self::default();
    }

    /// Frees the cells that `next` has for text. This comes before the text is written.
    pub fn uncover(&mut self, next: &Rendered, out: &mut String) {
        let piled: u32 = self.kept.iter().map(|(_, area)| area.area()).sum();
        if !self.kept.is_empty()
            && (piled > MAX_PILE_DEPTH * next.cells.area.area() || self.last_image > MAX_IMAGE_NUMBER)
        {
            self.clear(out);
        }
        let mut freed: Vec<Position> =
            self.cells.keys().copied().filter(|at| next.fingerprint(*at).is_none()).collect();
        if freed.is_empty() {
            return;
        }
        if self.kept.is_empty() {
            freed.sort_by_key(|at| (at.y, at.x));
            sixel::erase(&freed, out);
            self.cells.retain(|at, _| next.fingerprint(*at).is_some());
            return;
        }
        // An image goes whole, so its other cells must be sent again.
        let gone = self.delete_images(|_, area| freed.iter().any(|at| area.contains(*at)), out);
        self.cells.retain(|_, cell| !gone.contains(&cell.image));
    }

    /// Sends the cells whose pixels have changed. False if there are none.
    pub fn patch(&mut self, next: &Rendered, out: &mut String) -> bool {
        let before = self.last_image;
        for picture in &next.pictures {
            let is_current =
                |at: Position| self.cells.get(&at).map(|cell| cell.fingerprint) == picture.fingerprint(at);
            let areas = patches::cover(picture, |at| !is_current(at));
            for area in areas {
                self.send(next, picture, area, out);
            }
        }
        if self.last_image == before {
            return false;
        }
        if !self.kept.is_empty() {
            let in_sight: HashSet<u32, foldhash::fast::RandomState> =
                self.cells.values().map(|cell| cell.image).collect();
            self.delete_images(|image, _| !in_sight.contains(&image), out);
        }
        true
    }

    fn send(&mut self, frame: &Rendered, picture: &Picture, area: Rect, out: &mut String) {
        self.last_image += 1;
        let image = self.last_image;
        let _ = write!(out, "\x1b[{};{}H", area.y + 1, area.x + 1);
        let encoded = frame.encode(picture, area);
        match picture.images.protocol {
            ImageProtocol::Kitty => {
                kitty::place(image, area, &encoded, out);
                self.kept.push((image, area));
            }
            ImageProtocol::Sixel => *out += &encoded,
        }
        for at in area.positions() {
            if let Some(fingerprint) = picture.fingerprint(at) {
                self.cells.insert(at, ShownCell { fingerprint, image });
            }
        }
    }

    /// Returns their numbers.
    fn delete_images(&mut self, must_go: impl Fn(u32, Rect) -> bool, out: &mut String) -> HashSet<u32> {
        let mut gone = HashSet::new();
        for (image, _) in self.kept.extract_if(.., |(image, area)| must_go(*image, *area)) {
            kitty::delete(image, out);
            gone.insert(image);
        }
        gone
    }
}
