//! Sixel: bands of six rows of pixels, each drawn once for every colour in it. The encoders in libraries
//! choose their own colours for each image, so that a patch would not match its surroundings.

use crate::plot::draw::IndexedImage;
use ratatui::layout::Position;
use std::fmt::Write;

const BAND_HEIGHT: usize = 6;
/// A column with no pixel set. Each row from the top adds a bit to it.
const EMPTY_COLUMN: u8 = b'?';
/// A shorter run is no longer when it is written out.
const MIN_COUNTED_RUN: usize = 4;

/// To be drawn at the cursor.
pub fn encode(image: &IndexedImage) -> String {
    // Square pixels, and the rows below the image are left alone if its last band is short.
    let mut out = format!("\x1bP0;1q\"1;1;{};{}", image.width, image.height());
    for (register, colour) in image.colours.iter().enumerate() {
        let [red, green, blue] = colour.map(|channel| (u16::from(channel) * 100 + 127) / 255);
        let _ = write!(out, "#{register};2;{red};{green};{blue}");
    }
    for (number, band) in image.indices.chunks(BAND_HEIGHT * image.width).enumerate() {
        if number > 0 {
            out.push('-');
        }
        encode_band(band, image.width, &mut out);
    }
    out + "\x1b\\"
}

/// The pixels of one colour in a band.
struct ColourPass {
    colour: u8,
    pixels: usize,
    /// As far as its last pixel.
    columns: Vec<u8>,
}

fn encode_band(band: &[u8], width: usize, out: &mut String) {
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
        out.push('#');
        out.push_str(itoa::Buffer::new().format(pass.colour));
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
