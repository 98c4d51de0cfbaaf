//! DejaVu Sans, which is built in so that text looks and measures the same on every machine.

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use std::ops::Range;
use std::sync::LazyLock;
use tiny_skia::{Path, PathBuilder};

static FONT: LazyLock<FontRef> = LazyLock::new(|| FontRef::new(bytes()).expect("the built-in font is sound"));

pub(super) fn bytes() -> &'static [u8] {
    dejavu::sans::regular()
}

pub(super) struct Glyph {
    pub id: GlyphId,
    /// As a share of the font's size.
    pub advance: f32,
    /// The bytes of its character.
    pub source: Range<usize>,
}

pub(super) fn glyphs(text: &str) -> Vec<Glyph> {
    let characters = FONT.charmap();
    let units = f32::from(FONT.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
    let metrics = FONT.glyph_metrics(Size::unscaled(), LocationRef::default());
    let mut glyphs = Vec::new();
    for (start, character) in text.char_indices() {
        let id = characters.map(character).unwrap_or(GlyphId::NOTDEF);
        let advance = metrics.advance_width(id).unwrap_or(0.0) / units;
        glyphs.push(Glyph { id, advance, source: start..start + character.len_utf8() });
    }
    glyphs
}

pub fn width(text: &str, size: f64) -> f64 {
    size * glyphs(text).iter().map(|glyph| f64::from(glyph.advance)).sum::<f64>()
}

/// The letters' shapes, with the start of the baseline at the origin and y downwards.
pub(super) fn outline(text: &str, size: f64) -> Option<Path> {
    let outlines = FONT.outline_glyphs();
    let mut pen = GlyphPen { path: PathBuilder::new(), left: 0.0 };
    for glyph in glyphs(text) {
        if let Some(outline) = outlines.get(glyph.id) {
            outline.draw(Size::new(size as f32), &mut pen).ok()?;
        }
        pen.left += glyph.advance * size as f32;
    }
    pen.path.finish()
}

struct GlyphPen {
    path: PathBuilder,
    left: f32,
}

impl OutlinePen for GlyphPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, -y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, -y);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + control_x, -control_y, self.left + x, -y);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + first_x, -first_y, self.left + second_x, -second_y, self.left + x, -y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

/// Breaks `text` into at most `max_lines` lines no wider than `room`. An ellipsis ends what is cut.
pub fn wrap(text: &str, size: f64, room: f64, max_lines: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() && lines.len() < max_lines {
        let mut end = fitting_bytes(rest, room / size);
        if end < rest.len() && lines.len() + 1 == max_lines {
            end = fitting_bytes(rest, room / size - width("…", 1.0));
            lines.push(format!("{}…", rest[..end].trim_end()));
            break;
        }
        if end < rest.len() {
            end = break_before(rest, end);
        }
        lines.push(rest[..end].trim_end().to_owned());
        rest = rest[end..].trim_start();
    }
    lines
}

/// Where to end a line that has room up to `limit`: after a clause if one ends late in it, or else a word.
fn break_before(text: &str, limit: usize) -> usize {
    let with_next_space = &text[..limit + usize::from(text[limit..].starts_with(' '))];
    let clause_end = [", ", "; "].into_iter().filter_map(|pause| with_next_space.rfind(pause)).max();
    match clause_end {
        Some(end) if 4 * end >= 3 * limit => end + 1,
        _ => with_next_space.rfind(' ').unwrap_or(limit),
    }
}

/// The length of as much of `text` as fits in `room` times the font's size. It is one character at least.
fn fitting_bytes(text: &str, room: f64) -> usize {
    let mut used = 0.0;
    for glyph in glyphs(text) {
        used += f64::from(glyph.advance);
        if used > room && glyph.source.start > 0 {
            return glyph.source.start;
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_broken_between_words() {
        assert_eq!(wrap("one two three", 10.0, width("one two t", 10.0), 5), ["one two", "three"]);
    }

    #[test]
    fn a_setting_is_not_parted_from_its_value() {
        let room = width("the first of the settings, a = 1, b = ", 10.0);
        assert_eq!(wrap("the first of the settings, a = 1, b = 2222", 10.0, room, 5)[1], "b = 2222");
    }

    #[test]
    fn a_word_that_is_too_long_is_broken_too() {
        assert_eq!(wrap("000000", 10.0, width("0000", 10.0) + 0.1, 5), ["0000", "00"]);
    }

    #[test]
    fn what_has_no_line_left_is_cut_with_an_ellipsis() {
        let room = width("one two", 10.0) + 0.1;
        let lines = wrap("one two three four five", 10.0, room, 2);
        assert_eq!(lines.len(), 2);
        assert!(lines[1].ends_with('…') && width(&lines[1], 10.0) <= room, "{lines:?}");
    }
}
