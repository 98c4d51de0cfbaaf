//! Paints a drawing into pixels, for the terminal, PNG and GIF.

use super::drawing::{Element, Paint, StrokeStyle, polygon};
use super::{Drawing, font};
use crate::plot::palette::Rgb;
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Pixmap, Stroke, StrokeDash, Transform};

/// None if a side is zero.
pub fn blank([width, height]: [u32; 2], [red, green, blue]: Rgb) -> Option<Pixmap> {
    let mut pixels = Pixmap::new(width, height)?;
    pixels.fill(Color::from_rgba8(red, green, blue, u8::MAX));
    Some(pixels)
}

pub fn paint(drawing: &Drawing, pixels: &mut Pixmap) {
    let in_place = Transform::identity();
    for element in &drawing.elements {
        match element {
            Element::Fill { path, paint } => {
                pixels.fill_path(path, &brush(*paint), FillRule::Winding, in_place, None);
            }
            Element::Stroke { path, style } => {
                pixels.stroke_path(path, &brush(style.paint), &stroke(*style), in_place, None);
            }
            Element::Tile { corners, colour } => {
                let Some(path) = polygon(*corners).finish() else { continue };
                let hard_edged = tiny_skia::Paint { anti_alias: false, ..brush((*colour).into()) };
                pixels.fill_path(&path, &hard_edged, FillRule::Winding, in_place, None);
            }
            Element::Text { at: [x, y], text, size, colour, reads_upwards } => {
                let Some(path) = font::outline(text, *size) else { continue };
                let turn = Transform::from_rotate(if *reads_upwards { -90.0 } else { 0.0 });
                let place = turn.post_translate(*x as f32, *y as f32);
                pixels.fill_path(&path, &brush((*colour).into()), FillRule::Winding, place, None);
            }
        }
    }
}

fn brush(Paint { colour: [red, green, blue], opacity }: Paint) -> tiny_skia::Paint<'static> {
    let mut brush = tiny_skia::Paint::default();
    brush.set_color_rgba8(red, green, blue, (opacity * 255.0).round() as u8);
    brush
}

fn stroke(style: StrokeStyle) -> Stroke {
    Stroke {
        width: style.width as f32,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        dash: style.dashes.and_then(|dashes| StrokeDash::new(dashes.to_vec(), 0.0)),
        ..Stroke::default()
    }
}
