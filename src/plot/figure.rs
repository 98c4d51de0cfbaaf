//! Charts as files: SVG as it is, PNG and GIF by painting that SVG with an embedded font.

use super::{Chart, ChartContext, svg};
use crate::message::Lang;
use crate::named_choices;
use crate::setup::View;
use rayon::prelude::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use resvg::{tiny_skia, usvg};
use std::io::{self, Write};

/// Pixels for each of the SVG's.
const PNG_SCALE: f32 = 1.5;
const GIF_SCALE: f32 = 0.75;
const GIF_WIDTH: u16 = (svg::WIDTH as f32 * GIF_SCALE) as u16;
const GIF_HEIGHT: u16 = (svg::HEIGHT as f32 * GIF_SCALE) as u16;
/// From 1, for the best choice of colours, to 30.
const GIF_QUANTISER_SPEED: i32 = 20;

// In hundredths of a second: the first steps are slow enough to follow, and the end lingers.
const SLOW_FRAME_DELAY: u16 = 60;
const FRAME_DELAY: u16 = 20;
const LAST_FRAME_DELAY: u16 = 250;
const SLOW_FRAMES: usize = 6;

named_choices! {
    /// The format of a figure's file.
    pub enum FigureFormat {
        Svg = "svg",
        Png = "png",
        Gif = "gif",
    }
}

/// A chart that is shaped for a figure, with the line that goes under its title.
pub struct Picture {
    chart: Chart,
    caption: String,
}

impl Picture {
    pub fn new(context: &ChartContext, view: View, caption: String) -> Self {
        Self { chart: context.chart(view, svg::ASPECT), caption }
    }

    fn to_svg(&self, lang: Lang) -> String {
        svg::render(&self.chart, &self.caption, lang)
    }

    fn to_pixels(&self, lang: Lang, scale: f32) -> io::Result<tiny_skia::Pixmap> {
        let resolvers = usvg::Resolvers { font: &EmbeddedFont, ..Default::default() };
        let options = usvg::Options::default();
        let tree =
            usvg::Tree::from_str(&self.to_svg(lang), &options, &resolvers).map_err(io::Error::other)?;
        let width = (svg::WIDTH as f32 * scale) as u32;
        let height = (svg::HEIGHT as f32 * scale) as u32;
        let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or(io::ErrorKind::InvalidInput)?;
        resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
        Ok(pixels)
    }

    fn to_png(&self, lang: Lang) -> io::Result<Vec<u8>> {
        self.to_pixels(lang, PNG_SCALE)?.encode_png().map_err(io::Error::other)
    }

    /// It is compressed already, so that frames can be made in parallel.
    fn to_gif_frame(&self, lang: Lang, delay: u16) -> io::Result<gif::Frame<'static>> {
        let mut pixels = self.to_pixels(lang, GIF_SCALE)?;
        let mut frame =
            gif::Frame::from_rgba_speed(GIF_WIDTH, GIF_HEIGHT, pixels.data_mut(), GIF_QUANTISER_SPEED);
        frame.delay = delay;
        frame.make_lzw_pre_encoded();
        Ok(frame)
    }
}

/// Sets all text in DejaVu Sans, whatever fonts the machine has.
struct EmbeddedFont;

impl usvg::FontResolver for EmbeddedFont {
    fn select_font(&self, _: &usvg::Font) -> Option<usvg::FontKey> {
        Some(usvg::FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[usvg::FontKey]) -> Option<usvg::FontKey> {
        None
    }

    fn load(&self, _: usvg::FontKey) -> Option<usvg::FontData> {
        Some(usvg::FontData::new(dejavu::sans::regular(), 0))
    }
}

/// Writes the last of `pictures`; or, for a GIF, all of them.
pub fn write(format: FigureFormat, pictures: &[Picture], lang: Lang, out: &mut dyn Write) -> io::Result<()> {
    let last = pictures.last().ok_or(io::ErrorKind::InvalidInput)?;
    match format {
        FigureFormat::Svg => out.write_all(last.to_svg(lang).as_bytes()),
        FigureFormat::Png => out.write_all(&last.to_png(lang)?),
        FigureFormat::Gif => write_gif(pictures, lang, out),
    }
}

fn write_gif(pictures: &[Picture], lang: Lang, out: &mut dyn Write) -> io::Result<()> {
    let frames: Vec<gif::Frame> = pictures
        .par_iter()
        .enumerate()
        .map(|(index, picture)| picture.to_gif_frame(lang, frame_delay(index, pictures.len())))
        .collect::<io::Result<_>>()?;
    encode_gif(&frames, out).map_err(io::Error::other)
}

fn frame_delay(index: usize, frame_count: usize) -> u16 {
    if index + 1 == frame_count {
        LAST_FRAME_DELAY
    } else if index < SLOW_FRAMES {
        SLOW_FRAME_DELAY
    } else {
        FRAME_DELAY
    }
}

fn encode_gif(frames: &[gif::Frame], out: &mut dyn Write) -> Result<(), gif::EncodingError> {
    let mut encoder = gif::Encoder::new(out, GIF_WIDTH, GIF_HEIGHT, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for frame in frames {
        encoder.write_lzw_pre_encoded_frame(frame)?;
    }
    // Dropping the encoder would write the file's end too, but hide an error.
    encoder.into_inner()?;
    Ok(())
}
