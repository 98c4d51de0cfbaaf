//! Writes a drawing as SVG.

use super::Drawing;
use super::drawing::{Element, Paint, StrokeStyle};
use crate::plot::palette::Rgb;
use tiny_skia::{Path, PathSegment};

pub fn write(drawing: &Drawing, [width, height]: [u32; 2]) -> String {
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, sans-serif\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\">\n"
    );
    for element in &drawing.elements {
        svg += &tag(element);
        svg.push('\n');
    }
    svg + "</svg>\n"
}

fn tag(element: &Element) -> String {
    match element {
        Element::Fill { path, paint } => {
            format!("<path d=\"{}\" {}/>", path_data(path), painted("fill", *paint))
        }
        Element::Stroke { path, style: StrokeStyle { paint, width, dashes } } => {
            let path = path_data(path);
            let stroke = painted("stroke", *paint);
            let dashes = dashes.map(|[dash, gap]| format!(" stroke-dasharray=\"{dash:.1} {gap:.1}\""));
            let dashes = dashes.unwrap_or_default();
            format!("<path d=\"{path}\" fill=\"none\" {stroke} stroke-width=\"{width:.2}\"{dashes}/>")
        }
        // An outline of the same colour closes the seams.
        Element::Tile { corners, colour } => {
            let points = corners.map(|[x, y]| format!("{x:.1},{y:.1}")).join(" ");
            let colour = hex(*colour);
            format!("<polygon points=\"{points}\" fill=\"{colour}\" stroke=\"{colour}\"/>")
        }
        Element::Text { at: [x, y], text, size, colour, reads_upwards } => {
            let turn =
                if *reads_upwards { format!(" transform=\"rotate(-90 {x} {y})\"") } else { String::new() };
            let fill = hex(*colour);
            let text = escape(text);
            format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{size:.1}\" fill=\"{fill}\"{turn}>{text}</text>")
        }
    }
}

/// `attribute` is `fill` or `stroke`.
fn painted(attribute: &str, Paint { colour, opacity }: Paint) -> String {
    let solid = format!("{attribute}=\"{}\"", hex(colour));
    if opacity < 1.0 { format!("{solid} {attribute}-opacity=\"{opacity}\"") } else { solid }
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

fn path_data(path: &Path) -> String {
    let pair = |point: tiny_skia::Point| format!("{:.1} {:.1}", point.x, point.y);
    let command = |segment| match segment {
        PathSegment::MoveTo(to) => format!("M{}", pair(to)),
        PathSegment::LineTo(to) => format!("L{}", pair(to)),
        PathSegment::QuadTo(control, to) => format!("Q{} {}", pair(control), pair(to)),
        PathSegment::CubicTo(first, second, to) => format!("C{} {} {}", pair(first), pair(second), pair(to)),
        PathSegment::Close => "Z".to_owned(),
    };
    path.segments().map(command).collect()
}

#[cfg(test)]
mod tests {
    use super::super::drawing::lines;
    use super::*;

    #[test]
    fn markup_in_text_is_escaped() {
        assert_eq!(escape("x<1 & y>\u{ffff}"), "x&lt;1 &amp; y&gt;?");
    }

    #[test]
    fn the_pen_is_lifted_only_at_a_gap() {
        let segments = [[[0.0, 0.0], [1.0, 0.0]], [[1.0, 0.0], [1.0, 1.0]], [[5.0, 5.0], [6.0, 6.0]]];
        assert_eq!(path_data(&lines(segments).finish().unwrap()), "M0.0 0.0L1.0 0.0L1.0 1.0M5.0 5.0L6.0 6.0");
    }
}
