//! Sixel: bands of six rows of pixels, each drawn once for every colour in it. The encoders in libraries
//! choose their own colours for each image, so that a patch would not match its surroundings.

use crate::plot::draw::Quantiser;
use crate::view::Picture;
use ratatui::layout::{Position, Rect};
use std::fmt::Write;

const BAND_HEIGHT: usize = 6;
/// A column with no pixel set. Each row from the top adds a bit to it.
const EMPTY_COLUMN: u8 = b'?';
/// A shorter run is no longer when it is written out.
const MIN_COUNTED_RUN: usize = 4;

/// Some cells of a picture, to be drawn at the cursor.
pub fn encode(picture: &Picture, area: Rect, quantiser: &mut Quantiser) -> String {
    let width = usize::from(area.width) * usize::from(picture.images.cell[0]);
    let mut indices = Vec::new();
    for row in picture.rows(area) {
        quantiser.extend(&mut indices, row);
    }
    // Square pixels, and the rows below the image are left alone if its last band is short.
    let mut out = format!("\x1bP0;1q\"1;1;{width};{}", indices.len() / width);
    let mut registers = Registers { colours: &quantiser.table.colours, of_colour: [None; 256], count: 0 };
    for (number, band) in indices.chunks(BAND_HEIGHT * width).enumerate() {
        if number > 0 {
            out.push('-');
        }
        encode_band(band, width, &mut registers, &mut out);
    }
    out + "\x1b\\"
}

/// The terminal's colour registers, which are filled as they are first needed.
struct Registers<'a> {
    colours: &'a [[u8; 3]],
    of_colour: [Option<u16>; 256],
    count: u16,
}

impl Registers<'_> {
    fn select(&mut self, colour: u8, out: &mut String) {
        let register = *self.of_colour[usize::from(colour)].get_or_insert(self.count);
        if register == self.count {
            self.count += 1;
            let percent = |channel: u8| (u16::from(channel) * 100 + 127) / 255;
            let [red, green, blue] = self.colours[usize::from(colour)].map(percent);
            let _ = write!(out, "#{register};2;{red};{green};{blue}");
        }
        out.push('#');
        out.push_str(itoa::Buffer::new().format(register));
    }
}

/// The pixels of one colour in a band.
struct ColourPass {
    colour: u8,
    pixels: usize,
    /// As far as its last pixel.
    columns: Vec<u8>,
}

fn encode_band(band: &[u8], width: usize, registers: &mut Registers, out: &mut String) {
    let mut passes = passes(band, width);
    // The commonest colour goes under the whole band, which takes a few bytes whatever its shape.
    passes.sort_by_key(|pass| usize::MAX - pass.pixels);
    let all_rows = (1 << (band.len() / width)) - 1;
    if let Some(commonest) = passes.first_mut() {
        commonest.columns = vec![all_rows; width];
    }
    for (number, pass) in passes.iter().enumerate() {
        if number > 0 {
            out.push('$');
        }
        registers.select(pass.colour, out);
        for run in pass.columns.chunk_by(|a, b| a == b) {
            let column = char::from(EMPTY_COLUMN + run[0]);
            if run.len() >= MIN_COUNTED_RUN {
                out.push('!');
                out.push_str(itoa::Buffer::new().format(run.len()));
                out.push(column);
            } else {
                out.extend(run.iter().map(|_| column));
            }
        }
    }
}

fn passes(band: &[u8], width: usize) -> Vec<ColourPass> {
    let mut passes: Vec<ColourPass> = Vec::new();
    let mut pass_of_colour = [None; 256];
    for (row, colours) in band.chunks(width).enumerate() {
        let mut start = 0;
        for run in colours.chunk_by(|a, b| a == b) {
            let index = *pass_of_colour[usize::from(run[0])].get_or_insert(passes.len());
            if index == passes.len() {
                passes.push(ColourPass { colour: run[0], pixels: 0, columns: Vec::new() });
            }
            let pass = &mut passes[index];
            let end = start + run.len();
            pass.pixels += run.len();
            pass.columns.resize(pass.columns.len().max(end), 0);
            for column in &mut pass.columns[start..end] {
                *column |= 1 << row;
            }
            start = end;
        }
    }
    passes
}

/// Writing a cell erases its pixels. `cells` are in reading order.
pub fn erase(cells: &[Position], out: &mut String) {
    for run in cells.chunk_by(|left, right| left.y == right.y && left.x + 1 == right.x) {
        let _ = write!(out, "\x1b[{};{}H{}", run[0].y + 1, run[0].x + 1, " ".repeat(run.len()));
    }
}
