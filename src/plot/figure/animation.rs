//! A series of figures as an animated GIF.

use super::{Figure, FigureSeries};
use crate::plot::draw::{ColourTable, Smoothing};
use rayon::prelude::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use std::io::{self, Write};

// In hundredths of a second: the first steps are slow enough to follow, and the end lingers.
const SLOW_FRAME_DELAY: u16 = 60;
const FRAME_DELAY: u16 = 20;
const LAST_FRAME_DELAY: u16 = 250;
const SLOW_FRAMES: usize = 6;

pub fn write(series: &FigureSeries, out: &mut dyn Write) -> io::Result<()> {
    let figures = series.figures.par_iter().enumerate();
    let frames: Vec<gif::Frame> = figures
        .map(|(index, figure)| frame(series, figure, frame_delay(index, series.figures.len())))
        .collect::<io::Result<_>>()?;
    encode(series, &frames, out).map_err(io::Error::other)
}

/// It is compressed already, so that frames can be made in parallel.
fn frame(series: &FigureSeries, figure: &Figure, delay: u16) -> io::Result<gif::Frame<'static>> {
    let pixels = series.pixels(figure)?;
    let rows = pixels.data().chunks_exact(pixels.width() as usize * tiny_skia::BYTES_PER_PIXEL);
    let image = ColourTable::new(series.options.palette(), &figure.chart, Smoothing::Fine).quantise(rows);
    let [width, height] = series.options.size.map(|side| side as u16);
    let mut frame =
        gif::Frame::from_palette_pixels(width, height, image.indices, image.colours.as_flattened(), None);
    frame.delay = delay;
    frame.make_lzw_pre_encoded();
    Ok(frame)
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

fn encode(
    series: &FigureSeries,
    frames: &[gif::Frame],
    out: &mut dyn Write,
) -> Result<(), gif::EncodingError> {
    let [width, height] = series.options.size.map(|side| side as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for frame in frames {
        encoder.write_lzw_pre_encoded_frame(frame)?;
    }
    // Dropping the encoder would write the file's end too, but hide an error.
    encoder.into_inner()?;
    Ok(())
}
