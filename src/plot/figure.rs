//! Charts as files: SVG as it is, PNG and GIF by painting that SVG with an embedded font.

use super::svg::{self, SIZE};
use super::{Chart, ChartContext};
use crate::message::Lang;
use crate::setup::View;
use rayon::prelude::*;
use resvg::{tiny_skia, usvg};
use std::io::{self, Write};

crate::named_choices! {
    pub enum Kind {
        Svg = "svg",
        Png = "png",
        Gif = "gif",
    }
}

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

pub struct Picture {
    chart: Chart,
    caption: String,
}

impl Picture {
    pub fn new(stage: &ChartContext, view: View, caption: String) -> Self {
        Self { chart: stage.chart(view, svg::ASPECT), caption }
    }

    fn painted(&self, lang: Lang, scale: f32) -> io::Result<tiny_skia::Pixmap> {
        let (svg, resolvers) = (
            svg::render(&self.chart, &self.caption, lang),
            usvg::Resolvers { font: &EmbeddedFont, ..Default::default() },
        );
        let tree =
            usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers).map_err(io::Error::other)?;
        let [width, height] = SIZE.map(|side| (side as f32 * scale) as u32);
        let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or(io::ErrorKind::InvalidInput)?;
        resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
        Ok(pixels)
    }
}

/// Writes the last of `pictures`; or, for a GIF, all of them.
pub fn write(kind: Kind, pictures: &[Picture], lang: Lang, out: &mut dyn Write) -> io::Result<()> {
    let last = pictures.last().ok_or(io::ErrorKind::InvalidInput)?;
    match kind {
        Kind::Svg => out.write_all(svg::render(&last.chart, &last.caption, lang).as_bytes()),
        Kind::Png => out.write_all(&last.painted(lang, 1.5)?.encode_png().map_err(io::Error::other)?),
        Kind::Gif => animate(pictures, lang, out),
    }
}

fn animate(pictures: &[Picture], lang: Lang, out: &mut dyn Write) -> io::Result<()> {
    const SCALE: f32 = 0.75;
    let [width, height] = SIZE.map(|side| (side as f32 * SCALE) as u16);
    let frame = |(index, picture): (usize, &Picture)| {
        let mut frame =
            gif::Frame::from_rgba_speed(width, height, picture.painted(lang, SCALE)?.data_mut(), 20);
        // In hundredths of a second: the first steps are slow enough to follow, and the end lingers.
        frame.delay = if index + 1 == pictures.len() {
            250
        } else if index < 6 {
            60
        } else {
            20
        };
        frame.make_lzw_pre_encoded();
        Ok(frame)
    };
    let frames = pictures.par_iter().enumerate().map(frame).collect::<io::Result<Vec<_>>>()?;
    let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    frames
        .iter()
        .try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))
        .map_err(io::Error::other)?;
    encoder.into_inner().map(drop).map_err(io::Error::other)
}
