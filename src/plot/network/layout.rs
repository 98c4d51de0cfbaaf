//! Where a network's units stand. Lengths are in widths of a character, of which a line is two high, so that
//! whole numbers fall on the halves of cells.

use crate::plot::{Grain, Interval, Point};

/// The top line names the layers.
const HEADING_HEIGHT: f64 = 2.0;
const MAX_SHOWN_UNITS: usize = 12;
/// A smaller map would show nothing.
const MIN_MAP_SIDE: f64 = 3.0;
const MAX_MAP_SIDE: f64 = 10.0;
/// Of the room from one layer to the next, its maps take no more.
const MAX_MAP_SHARE: f64 = 0.45;
const MAX_RESULT_SHARE: f64 = 0.36;
/// For an output's mark, and a space.
const OUTPUT_WIDTH: f64 = 2.0;
/// The least room for a unit: a line for a mark, or in pixels a small map.
const MIN_SLOT: f64 = 2.0;
const MAX_SLOT: f64 = 14.0;

#[derive(Clone, Copy, Debug)]
pub struct Square {
    pub centre: Point,
    /// Zero for a unit that is only a mark.
    pub side: f64,
}

impl Square {
    pub fn range(self, axis: usize) -> Interval {
        Interval::new(self.centre[axis] - self.side / 2.0, self.centre[axis] + self.side / 2.0)
    }

    pub fn left(self) -> Point {
        [self.range(0).low, self.centre[1]]
    }

    pub fn right(self) -> Point {
        [self.range(0).high, self.centre[1]]
    }

    /// The point at these shares of its width and height.
    pub fn at(self, unit: Point) -> Point {
        [0, 1].map(|axis| self.range(axis).at(unit[axis]))
    }
}

/// The inputs, or a layer.
pub struct UnitColumn {
    /// Those that are shown, each after its index.
    pub units: Vec<(usize, Square)>,
    /// Where the rest are counted, if there are more.
    pub rest: Option<Point>,
    pub heading: Point,
}

pub struct NetworkLayout {
    pub size: Point,
    /// The inputs first.
    pub columns: Vec<UnitColumn>,
    /// For what the whole network computes.
    pub result: Option<Square>,
}

/// What there is to lay out.
pub struct Contents<'a> {
    /// The inputs first.
    pub widths: &'a [usize],
    /// For each of those, a unit that must be among the shown.
    pub wanted: &'a [Option<usize>],
    pub has_maps: bool,
    /// Left of the inputs, and right of the outputs.
    pub name_widths: [f64; 2],
}

impl NetworkLayout {
    pub fn new(contents: &Contents, grain: Grain, aspect: f64) -> Self {
        let height = 2.0 * f64::from(grain.lines.max(2));
        let snapped = |length: f64| if grain.is_in_cells { length.floor() } else { length };
        let width = if grain.is_in_cells { (aspect * height).round() } else { aspect * height };
        let room = height - HEADING_HEIGHT;
        let result_side =
            if contents.has_maps { snapped(room.min(MAX_RESULT_SHARE * width) / 2.0) * 2.0 } else { 0.0 };
        let first_x = contents.name_widths[0] + 0.5;
        let last_x = width - result_side - contents.name_widths[1] - OUTPUT_WIDTH + 0.5;
        let last = contents.widths.len() - 1;
        let pitch = (last_x - first_x) / last as f64;

        let min_slot = if contents.has_maps { MIN_MAP_SIDE + f64::from(grain.is_in_cells) } else { MIN_SLOT };
        let widest = contents.widths[1..last].iter().copied().max().unwrap_or(1).min(MAX_SHOWN_UNITS);
        let slot = snapped((room / widest as f64).max(min_slot));
        let gap = if grain.is_in_cells { 1.0 } else { (0.14 * slot).max(0.4) };
        let side = snapped((slot - gap).min(MAX_MAP_SHARE * pitch).min(MAX_MAP_SIDE));
        let map_side = if contents.has_maps && side >= MIN_MAP_SIDE - 0.5 { side } else { 0.0 };

        let mut columns = Vec::new();
        for (index, (&count, &wanted)) in contents.widths.iter().zip(contents.wanted).enumerate() {
            let side = if index == 0 || index == last { 0.0 } else { map_side };
            let x = snapped(first_x + pitch * index as f64 - side / 2.0)
                + if side == 0.0 && grain.is_in_cells { 0.5 } else { side / 2.0 };
            let stack =
                Stack { x, side, room, min_slot: if side > 0.0 { side + gap } else { MIN_SLOT }, grain };
            columns.push(stack.column(count, wanted));
        }
        let bottom = height - HEADING_HEIGHT - snapped((room - result_side) / 4.0) * 2.0 - result_side;
        let centre = [width - result_side / 2.0, bottom + result_side / 2.0];
        Self {
            size: [width, height],
            columns,
            result: contents.has_maps.then_some(Square { centre, side: result_side }),
        }
    }
}

/// Units one above another.
struct Stack {
    x: f64,
    side: f64,
    room: f64,
    min_slot: f64,
    grain: Grain,
}

impl Stack {
    fn column(&self, count: usize, wanted: Option<usize>) -> UnitColumn {
        let fitting = |room: f64| ((room / self.min_slot + 1e-9) as usize).clamp(1, MAX_SHOWN_UNITS);
        let has_rest = count > fitting(self.room);
        let floor = if has_rest { MIN_SLOT } else { 0.0 };
        let room = self.room - floor;
        let mut shown: Vec<usize> = (0..count.min(fitting(room))).collect();
        if let (Some(wanted), Some(last)) = (wanted, shown.last_mut()) {
            *last = wanted.max(*last);
        }
        let mut slot = (room / shown.len() as f64).min(MAX_SLOT);
        if self.grain.is_in_cells {
            slot = slot.floor();
        }
        let top = floor + (room + slot * shown.len() as f64) / 2.0;
        let square = |place: usize| Square {
            centre: [self.x, self.snapped(top - slot * (place as f64 + 0.5))],
            side: self.side,
        };
        UnitColumn {
            units: shown.iter().enumerate().map(|(place, unit)| (*unit, square(place))).collect(),
            rest: has_rest.then_some([self.x, MIN_SLOT / 2.0]),
            heading: [self.x, self.room + HEADING_HEIGHT / 2.0],
        }
    }

    /// In cells, a map's edges lie between halves of cells, and a mark in the middle of one.
    fn snapped(&self, y: f64) -> f64 {
        if !self.grain.is_in_cells {
            y
        } else if self.side > 0.0 {
            (y - self.side / 2.0).floor() + self.side / 2.0
        } else {
            (y / 2.0).floor() * 2.0 + 1.0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_cells(widths: &[usize], wanted: Option<usize>, [columns, lines]: [u16; 2]) -> NetworkLayout {
        let contents =
            Contents { widths, wanted: &vec![wanted; widths.len()], has_maps: true, name_widths: [3.0, 0.0] };
        NetworkLayout::new(
            &contents,
            Grain { lines, is_in_cells: true },
            f64::from(columns) / f64::from(2 * lines),
        )
    }

    #[test]
    fn a_small_network_has_all_its_maps_on_a_small_screen() {
        let layout = in_cells(&[2, 4, 2, 1], None, [78, 12]);
        let shown: Vec<usize> = layout.columns.iter().map(|column| column.units.len()).collect();
        assert_eq!(shown, [2, 4, 2, 1]);
        for pair in layout.columns[1].units.windows(2) {
            assert!(pair[0].1.side >= 4.0 && pair[0].1.range(1).low > pair[1].1.range(1).high);
            assert_eq!(pair[0].1.range(0).low.fract(), 0.0);
        }
    }

    #[test]
    fn a_wide_layer_is_cut_short_but_keeps_the_wanted_unit() {
        let layout = in_cells(&[100, 100, 100], Some(70), [78, 12]);
        for column in &layout.columns {
            assert!(column.rest.is_some());
            assert_eq!(column.units.last().unwrap().0, 70);
            assert!(column.units.iter().all(|(_, square)| square.range(1).low >= MIN_SLOT));
        }
    }
}
