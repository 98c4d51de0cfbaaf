//! Writes a drawing as a page of PDF, with a point for each pixel and the font embedded.

use super::drawing::{Element, Paint, StrokeStyle, polygon};
use super::{Drawing, font};
use krilla::Document;
use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Transform};
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineCap, LineJoin, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use std::io;
use tiny_skia::{Path, PathSegment};

/// The outline that closes the seams between tiles.
const SEAM_WIDTH: f64 = 0.7;

pub fn write(drawing: &Drawing, [width, height]: [u32; 2]) -> io::Result<Vec<u8>> {
    let font = Font::new(font::bytes().into(), 0).ok_or(io::ErrorKind::InvalidData)?;
    let settings = PageSettings::from_wh(width as f32, height as f32).ok_or(io::ErrorKind::InvalidInput)?;
    let mut document = Document::new();
    let mut page = document.start_page_with(settings);
    let mut surface = page.surface();
    for element in &drawing.elements {
        draw_element(&mut surface, element, &font);
    }
    surface.finish();
    page.finish();
    document.finish().map_err(|error| io::Error::other(format!("{error:?}")))
}

fn draw_element(surface: &mut Surface, element: &Element, font: &Font) {
    surface.set_fill(None);
    surface.set_stroke(None);
    match element {
        Element::Fill { path, paint } => {
            surface.set_fill(Some(fill(*paint)));
            draw_path(surface, path);
        }
        Element::Stroke { path, style } => {
            surface.set_stroke(Some(stroke(*style)));
            draw_path(surface, path);
        }
        Element::Tile { corners, colour } => {
            let Some(path) = polygon(*corners).finish() else { return };
            surface.set_fill(Some(fill((*colour).into())));
            surface.set_stroke(Some(stroke(StrokeStyle::solid(*colour, SEAM_WIDTH))));
            draw_path(surface, &path);
        }
        Element::Text { at, text, size, colour, reads_upwards } => {
            let [x, y] = at.map(|coordinate| coordinate as f32);
            surface.set_fill(Some(fill((*colour).into())));
            surface.push_transform(&Transform::from_rotate_at(
                if *reads_upwards { -90.0 } else { 0.0 },
                x,
                y,
            ));
            surface.draw_glyphs(Point::from_xy(x, y), &glyphs(text), font.clone(), text, *size as f32, false);
            surface.pop();
        }
    }
}

fn glyphs(text: &str) -> Vec<KrillaGlyph> {
    let converted = |glyph: font::Glyph| {
        KrillaGlyph::new(GlyphId::new(glyph.id.to_u32()), glyph.advance, 0.0, 0.0, 0.0, glyph.source, None)
    };
    font::glyphs(text).into_iter().map(converted).collect()
}

fn fill(Paint { colour: [red, green, blue], opacity }: Paint) -> Fill {
    let opacity = NormalizedF32::new(opacity).unwrap_or(NormalizedF32::ONE);
    Fill { paint: rgb::Color::new(red, green, blue).into(), opacity, ..Fill::default() }
}

fn stroke(style: StrokeStyle) -> Stroke {
    let Fill { paint, opacity, .. } = fill(style.paint);
    Stroke {
        paint,
        opacity,
        width: style.width as f32,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        dash: style.dashes.map(|dashes| StrokeDash { array: dashes.to_vec(), offset: 0.0 }),
        ..Stroke::default()
    }
}

fn draw_path(surface: &mut Surface, path: &Path) {
    let mut builder = PathBuilder::new();
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(to) => builder.move_to(to.x, to.y),
            PathSegment::LineTo(to) => builder.line_to(to.x, to.y),
            PathSegment::QuadTo(control, to) => builder.quad_to(control.x, control.y, to.x, to.y),
            PathSegment::CubicTo(first, second, to) => {
                builder.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
            }
            PathSegment::Close => builder.close(),
        }
    }
    if let Some(path) = builder.finish() {
        surface.draw_path(&path);
    }
}
