//! kitty's graphics protocol. Each command has `q=2`, so that the terminal does not reply.

use crate::view::Picture;
use base64::prelude::{BASE64_STANDARD, Engine};
use ratatui::layout::Rect;
use std::fmt::Write;

pub const DELETE_ALL: &str = "\x1b_Ga=d,d=A,q=2\x1b\\";
const MAX_CHUNK_BYTES: usize = 4096;
/// A patch with more pixels is compressed less, so that it is ready in time.
const MAX_PIXELS_FOR_BEST_COMPRESSION: u32 = 40_000;

/// Some cells of a picture, as PNG in Base64.
pub fn encode(picture: &Picture, area: Rect) -> String {
    let [cell_width, cell_height] = picture.images.cell.map(u32::from);
    let size = [u32::from(area.width) * cell_width, u32::from(area.height) * cell_height];
    let mut rgb = Vec::with_capacity(3 * (size[0] * size[1]) as usize);
    for row in picture.rows(area) {
        let (pixels, _) = row.as_chunks::<4>();
        rgb.extend(pixels.iter().flat_map(|[red, green, blue, _]| [*red, *green, *blue]));
    }
    BASE64_STANDARD.encode(png(&rgb, size).unwrap_or_default())
}

fn png(rgb: &[u8], [width, height]: [u32; 2]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let level = if width * height > MAX_PIXELS_FOR_BEST_COMPRESSION { 2 } else { 6 };
    encoder.set_deflate_compression(png::DeflateCompression::Level(level));
    // Flat colours repeat exactly, and a filter would only hide that.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    writer.finish()?;
    Ok(bytes)
}

/// Shows an image at the cursor, scaled to `area`, over those with lower numbers.
pub fn place(image: u32, area: Rect, encoded: &str, out: &mut String) {
    let mut keys = format!("a=T,f=100,i={image},z={image},c={},r={},C=1,", area.width, area.height);
    let mut rest = encoded;
    while !rest.is_empty() {
        let (chunk, after) = rest.split_at(rest.len().min(MAX_CHUNK_BYTES));
        let _ = write!(out, "\x1b_G{keys}q=2,m={};{chunk}\x1b\\", u8::from(!after.is_empty()));
        keys.clear();
        rest = after;
    }
}

pub fn delete(image: u32, out: &mut String) {
    let _ = write!(out, "\x1b_Ga=d,d=I,i={image},q=2\x1b\\");
}
