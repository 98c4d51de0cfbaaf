//! Charts as files.

mod animation;
mod page;

use super::draw::{Drawing, pdf, raster, svg};
use super::palette::Palette;
use super::{Chart, ChartContext};
use crate::message::{Lang, Result};
use crate::setup::View;
use crate::{msg, named_choices};
use page::Page;
use std::io::{self, Write};
use tiny_skia::Pixmap;

const MIN_SIDE: u32 = 200;
const MAX_SIDE: u32 = 8000;

named_choices! {
    /// The format of a figure's file.
    pub enum FigureFormat {
        Svg = "svg",
        Png = "png",
        Pdf = "pdf",
        Gif = "gif",
    }
}

named_choices! {
    pub enum FigureTheme {
        Light = "light",
        Dark = "dark",
    }
}

/// How a figure is to look.
#[derive(Clone, Debug)]
pub struct FigureOptions {
    pub format: FigureFormat,
    /// Width and height, in pixels or in PDF's points.
    pub size: [u32; 2],
    /// In place of the chart's own.
    pub title: Option<String>,
    pub theme: FigureTheme,
    pub lang: Lang,
}

impl FigureOptions {
    pub fn new(format: FigureFormat, lang: Lang) -> Self {
        let size = match format {
            FigureFormat::Svg | FigureFormat::Pdf => [1280, 720],
            FigureFormat::Png => [1920, 1080],
            FigureFormat::Gif => [960, 540],
        };
        Self { format, size, title: None, theme: FigureTheme::Light, lang }
    }

    fn palette(&self) -> Palette {
        match self.theme {
            FigureTheme::Light => Palette::LIGHT,
            FigureTheme::Dark => Palette::DARK,
        }
    }
}

/// Reads a size such as `800x600`.
pub fn parse_size(text: &str) -> Result<[u32; 2]> {
    let side = |digits: &str| digits.trim().parse().ok().filter(|side| (MIN_SIDE..=MAX_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| msg!("figure-size", least = u64::from(MIN_SIDE), most = u64::from(MAX_SIDE)).into())
}

/// A chart that is shaped for a figure, with the words that go under its title.
pub struct Figure {
    chart: Chart,
    caption: String,
}

/// One figure, or the frames of an animation, on pages that are all laid out alike.
pub struct FigureSeries {
    options: FigureOptions,
    page: Page,
    figures: Vec<Figure>,
}

impl FigureSeries {
    /// The pages are laid out for the chart and the caption that the series will end with.
    pub fn new(options: FigureOptions, context: &ChartContext, view: View, caption: &str) -> Self {
        // The room that is left depends on the legend and the axes, which do not depend on the aspect much.
        let [width, height] = options.size.map(f64::from);
        let page = Page::new(&options, &context.chart(view, width / height), caption);
        Self { options, page, figures: Vec::new() }
    }

    pub fn add(&mut self, context: &ChartContext, view: View, caption: String) {
        self.figures.push(Figure { chart: context.chart(view, self.page.aspect()), caption });
    }

    /// Writes the last figure; or, for a GIF, all of them.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let last = self.figures.last().ok_or(io::ErrorKind::InvalidInput)?;
        let size = self.options.size;
        match self.options.format {
            FigureFormat::Svg => out.write_all(svg::write(&self.drawing(last), size).as_bytes()),
            FigureFormat::Pdf => out.write_all(&pdf::write(&self.drawing(last), size)?),
            FigureFormat::Png => out.write_all(&self.pixels(last)?.encode_png().map_err(io::Error::other)?),
            FigureFormat::Gif => animation::write(self, out),
        }
    }

    fn drawing(&self, figure: &Figure) -> Drawing {
        self.page.draw(&self.options, &figure.chart, &figure.caption)
    }

    fn pixels(&self, figure: &Figure) -> io::Result<Pixmap> {
        let paper = self.options.palette().paper;
        let mut pixels = raster::blank(self.options.size, paper).ok_or(io::ErrorKind::InvalidInput)?;
        raster::paint(&self.drawing(figure), &mut pixels);
        Ok(pixels)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_read_as_people_type_it() {
        for text in ["800x600", "800X600", "800 × 600"] {
            assert_eq!(parse_size(text), Ok([800, 600]));
        }
    }

    #[test]
    fn a_size_out_of_bounds_or_out_of_form_is_refused() {
        for text in ["800", "0x0", "199x600", "800x8001", "8.5x11", "-800x600", "800x600x2", ""] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
