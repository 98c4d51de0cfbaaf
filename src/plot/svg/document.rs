//! Writes SVG elements. Positions are in pixels from the top left.

use super::symbol::SvgSymbol;
use crate::plot::palette::Rgb;
use crate::plot::{Point, Segment};

#[derive(Clone, Copy)]
pub struct PixelRect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl PixelRect {
    pub const fn right(self) -> f64 {
        self.left + self.width
    }

    pub const fn bottom(self) -> f64 {
        self.top + self.height
    }
}

/// Which part of a text's baseline is at its position.
#[derive(Clone, Copy)]
pub enum TextAnchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub size: usize,
    pub anchor: TextAnchor,
    pub colour: Rgb,
}

#[derive(Clone, Copy)]
pub struct StrokeStyle {
    pub colour: Rgb,
    pub width: f64,
    pub dashed: bool,
}

/// An SVG picture so far. Each element covers those before it.
pub struct SvgDocument {
    source: String,
}

impl SvgDocument {
    /// A white page.
    pub fn new(width: f64, height: f64) -> Self {
        let source = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, sans-serif\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
        );
        Self { source }
    }

    pub fn finish(self) -> String {
        self.source + "</svg>\n"
    }

    pub fn text(&mut self, [x, y]: Point, style: TextStyle, text: &str) {
        let size = style.size;
        let anchor = match style.anchor {
            TextAnchor::Start => "start",
            TextAnchor::Middle => "middle",
            TextAnchor::End => "end",
        };
        let fill = hex(style.colour);
        let text = escape(text);
        self.source += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size}\" text-anchor=\"{anchor}\" \
             fill=\"{fill}\">{text}</text>\n"
        );
    }

    /// Text that reads upwards.
    pub fn vertical_text(&mut self, [x, y]: Point, style: TextStyle, text: &str) {
        self.source += &format!("<g transform=\"translate({x} {y}) rotate(-90)\">");
        self.text([0.0, 0.0], style, text);
        self.source += "</g>\n";
    }

    pub fn rectangle(&mut self, PixelRect { left, top, width, height }: PixelRect, colour: Rgb) {
        let fill = hex(colour);
        self.source += &format!(
            "<rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" \
             fill=\"{fill}\" shape-rendering=\"crispEdges\"/>\n"
        );
    }

    /// Its outline has the same colour, which closes the seams between neighbours.
    pub fn polygon(&mut self, corners: &[Point], colour: Rgb) {
        let corners: Vec<String> = corners.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        let points = corners.join(" ");
        let colour = hex(colour);
        self.source += &format!("<polygon points=\"{points}\" fill=\"{colour}\" stroke=\"{colour}\"/>\n");
    }

    pub fn stroke(&mut self, segments: impl IntoIterator<Item = Segment>, style: StrokeStyle) {
        let path = path_data(segments);
        let colour = hex(style.colour);
        let width = style.width;
        let dashes = if style.dashed { " stroke-dasharray=\"3 8\"" } else { "" };
        self.source += &format!(
            "<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"{dashes}/>\n"
        );
    }

    pub fn symbol(&mut self, [x, y]: Point, symbol: &SvgSymbol, colour: Rgb) {
        let SvgSymbol { path, is_filled, rotation } = symbol;
        let colour = hex(colour);
        let fill = if *is_filled { &colour } else { "none" };
        self.source += &format!(
            "<path transform=\"translate({x:.1} {y:.1}) rotate({rotation})\" d=\"{path}\" fill=\"{fill}\" \
             stroke=\"{colour}\" stroke-width=\"2.5\"/>\n"
        );
    }
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// XML does not allow U+FFFE and U+FFFF in any form.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "?")
}

/// A segment that begins where the last one ended continues its line, and so its dashes.
fn path_data(segments: impl IntoIterator<Item = Segment>) -> String {
    let mut path = String::new();
    let mut pen = None;
    for [from, to] in segments {
        if pen != Some(from) {
            let [x, y] = from;
            path += &format!("M{x:.1} {y:.1}");
        }
        let [x, y] = to;
        path += &format!("L{x:.1} {y:.1}");
        pen = Some(to);
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_text_is_escaped() {
        assert_eq!(escape("x<1 & y>\u{ffff}"), "x&lt;1 &amp; y&gt;?");
    }

    #[test]
    fn the_pen_is_lifted_only_at_a_gap() {
        let segments = [[[0.0, 0.0], [1.0, 0.0]], [[1.0, 0.0], [1.0, 1.0]], [[5.0, 5.0], [6.0, 6.0]]];
        assert_eq!(path_data(segments), "M0.0 0.0L1.0 0.0L1.0 1.0M5.0 5.0L6.0 6.0");
    }
}
