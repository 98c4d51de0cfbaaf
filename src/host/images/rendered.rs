//! A frame that is ready to be sent, to any number of viewers.

use super::{Fingerprints, kitty, patches, sixel};
use crate::app::{ImageProtocol, ImageSupport};
use crate::sync::locked;
use crate::view::{Frame, Picture};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use std::sync::{Arc, Mutex};

pub struct Rendered {
    pub cells: Arc<Buffer>,
    pub(super) fingerprints: Fingerprints,
    pictures: Vec<Picture>,
    /// Viewers who had the same frame before need the same patches.
    updates: Mutex<Vec<Update>>,
}

struct Update {
    from: Fingerprints,
    patches: Arc<[Patch]>,
}

pub(super) struct Patch {
    pub area: Rect,
    pub protocol: ImageProtocol,
    pub encoded: String,
}

impl From<Frame> for Rendered {
    fn from(Frame { cells, pictures, .. }: Frame) -> Self {
        let fingerprint = |at| pictures.iter().find_map(|picture: &Picture| picture.fingerprint(at));
        let fingerprints = if pictures.is_empty() {
            Arc::default()
        } else {
            cells.area.positions().map(fingerprint).collect()
        };
        Self { cells: Arc::new(cells), fingerprints, pictures, updates: Mutex::default() }
    }
}

impl Rendered {
    pub fn images(&self) -> Option<ImageSupport> {
        self.pictures.first().map(|picture| picture.images)
    }

    /// Cells are numbered row by row.
    pub(super) fn fingerprint(&self, cell: usize) -> Option<u64> {
        *self.fingerprints.get(cell)?
    }

    pub(super) fn position_of(&self, cell: usize) -> Position {
        self.cells.pos_of(cell).into()
    }

    /// What brings a terminal that shows `shown` up to this frame.
    pub(super) fn patches_since(&self, shown: &Fingerprints) -> Arc<[Patch]> {
        // The lock is held while they are made, so that others wait for them and do not make them too.
        let mut updates = locked(&self.updates);
        if let Some(update) =
            updates.iter().find(|update| Arc::ptr_eq(&update.from, shown) || update.from == *shown)
        {
            return update.patches.clone();
        }
        let has_changed = |at: Position| {
            let cell = self.cells.index_of(at.x, at.y);
            shown.get(cell) != self.fingerprints.get(cell)
        };
        let mut patches = Vec::new();
        for picture in &self.pictures {
            let protocol = picture.images.protocol;
            let encode = match protocol {
                ImageProtocol::Kitty => kitty::encode,
                ImageProtocol::Sixel => sixel::encode,
            };
            for area in patches::cover(picture, has_changed) {
                patches.push(Patch { area, protocol, encoded: encode(&picture.patch(area)) });
            }
        }
        let patches: Arc<[Patch]> = patches.into();
        updates.push(Update { from: shown.clone(), patches: patches.clone() });
        patches
    }
}
