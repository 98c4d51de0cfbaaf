//! kitty's graphics protocol. Each command has `q=2`, so that the terminal does not reply.

use crate::plot::draw::IndexedImage;
use base64::prelude::{BASE64_STANDARD, Engine};
use ratatui::layout::Rect;
use std::fmt::Write;

pub const DELETE_ALL: &str = "\x1b_Ga=d,d=A,q=2\x1b\\";
const MAX_CHUNK_BYTES: usize = 4096;
/// A patch with more pixels is compressed less, so that it is ready in time.
const MAX_PIXELS_FOR_BEST_COMPRESSION: usize = 80_000;

/// As PNG in Base64.
pub fn encode(image: &IndexedImage) -> String {
    BASE64_STANDARD.encode(png(image).unwrap_or_default())
}

fn png(image: &IndexedImage) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width as u32, image.height() as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(image.colours.as_flattened());
    let level = if image.indices.len() > MAX_PIXELS_FOR_BEST_COMPRESSION { 3 } else { 6 };
    encoder.set_deflate_compression(png::DeflateCompression::Level(level));
    // Flat colours repeat exactly, and a filter would only hide that.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&image.indices)?;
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
