//! A chart as an SVG picture, sized for a slide.

use super::palette::{self, Rgb};
use super::{Chart, Field, Ink, Layer, Point, Shape, Tone};
use crate::message::{Lang, number, text::clip};

pub const SIZE: [f64; 2] = [1280.0, 720.0];
/// Left, top, width and height of the plotting area.
const AREA: [f64; 4] = [130.0, 116.0, 1020.0, 466.0];
pub const ASPECT: f64 = AREA[2] / AREA[3];
const TEXT: Rgb = [32, 36, 44];

struct Page<'a> {
    chart: &'a Chart,
    lang: Lang,
    svg: String,
    /// Where labels stand, so that none is written over another.
    labelled: Vec<Point>,
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn pixel([x, y]: Point) -> Point {
    [AREA[0] + x * AREA[2], AREA[1] + (1.0 - y) * AREA[3]]
}

/// The picture, with `caption` under its title.
pub fn render(chart: &Chart, caption: &str, lang: Lang) -> String {
    let [width, height] = SIZE;
    let svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"DejaVu Sans, sans-serif\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
    );
    let mut page = Page { chart, lang, svg, labelled: Vec::new() };
    page.text([AREA[0], 46.0], 30, "start", TEXT, &chart.title.say(lang));
    let size = (2050 / caption.chars().count().max(1)).clamp(13, 19);
    page.text([AREA[0], 76.0], size as u32, "start", TEXT, &clip(caption, 158));
    let notes: Vec<String> = chart.notes.iter().map(|note| note.say(lang)).collect();
    page.text([AREA[0], 103.0], 17, "start", [100, 104, 112], &clip(&notes.join(" · "), 115));
    chart.field.iter().for_each(|field| page.field(field));
    if chart.framed {
        page.axes();
    } else {
        page.rectangle(
            [AREA[0], AREA[1] - 4.0],
            [AREA[2], 654.0 - AREA[1]],
            palette::tone(Tone::Height(0.0)),
        );
    }
    // The latest labels matter most, so they choose their places first.
    let mut layers: Vec<(usize, &Layer)> = chart.layers.iter().enumerate().collect();
    layers.sort_by_key(|(index, layer)| match layer {
        Layer::Label { .. } => (2, usize::MAX - index),
        Layer::Mark { .. } => (1, *index),
        _ => (0, *index),
    });
    layers.into_iter().for_each(|(_, layer)| page.layer(layer));
    page.legend();
    page.svg + "</svg>\n"
}

impl Page<'_> {
    fn colour(&self, ink: Ink) -> Rgb {
        palette::ink(ink, self.chart.field.is_some() || !self.chart.framed).unwrap_or(TEXT)
    }

    fn text(&mut self, [x, y]: Point, size: u32, anchor: &str, colour: Rgb, text: &str) {
        let text = text
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace(['\u{fffe}', '\u{ffff}'], "?");
        self.svg += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size}\" text-anchor=\"{anchor}\" fill=\"{}\">{text}</text>\n",
            hex(colour)
        );
    }

    fn rectangle(&mut self, [x, y]: Point, [width, height]: Point, colour: Rgb) {
        self.svg += &format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" fill=\"{}\" shape-rendering=\"crispEdges\"/>\n",
            hex(colour)
        );
    }

    fn stroke(&mut self, segments: impl Iterator<Item = [Point; 2]>, colour: Rgb, width: f64, dashed: bool) {
        let (mut path, mut pen) = (String::new(), None);
        for [from, to] in segments {
            if pen != Some(from) {
                path += &format!("M{:.1} {:.1}", from[0], from[1]);
            }
            path += &format!("L{:.1} {:.1}", to[0], to[1]);
            pen = Some(to);
        }
        let dashes = if dashed { " stroke-dasharray=\"3 8\"" } else { "" };
        self.svg += &format!(
            "<path d=\"{path}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{width}\"{dashes}/>\n",
            hex(colour)
        );
    }

    fn field(&mut self, field: &Field) {
        const CELLS: [usize; 2] = [255, 117];
        let (chart, size) = (self.chart, [AREA[2] / CELLS[0] as f64, AREA[3] / CELLS[1] as f64]);
        for row in 0..CELLS[1] {
            let y = chart.y.value(1.0 - (row as f64 + 0.5) / CELLS[1] as f64);
            let tone =
                |column: usize| field.tones.near([chart.x.value((column as f64 + 0.5) / CELLS[0] as f64), y]);
            let colours: Vec<Rgb> =
                (0..CELLS[0]).map(|column| palette::tone(tone(column).unwrap_or(Tone::Undefined))).collect();
            let mut left = AREA[0];
            for run in colours.chunk_by(|a, b| a == b) {
                let width = run.len() as f64 * size[0];
                self.rectangle([left, AREA[1] + row as f64 * size[1]], [width + 0.4, size[1] + 0.4], run[0]);
                left += width;
            }
        }
        let (bands, left) = (field.levels.len() as f64 + 1.0, AREA[0] + AREA[2] + 18.0);
        for band in (0..=field.levels.len()).filter(|_| !field.levels.is_empty()) {
            let top = pixel([0.0, (band as f64 + 1.0) / bands])[1];
            self.rectangle(
                [left, top],
                [20.0, AREA[3] / bands + 0.4],
                palette::tone(Tone::Height(((band as f64 + 0.5) / bands) as f32)),
            );
            field.levels.get(band).into_iter().for_each(|level| {
                self.text([left + 27.0, top + 5.0], 16, "start", TEXT, &number::significant(*level, 6))
            });
        }
    }

    fn axes(&mut self) {
        let (chart, [left, top, width, height]) = (self.chart, AREA);
        let mut rules = Vec::new();
        for (value, label) in chart.x.ticks(9) {
            let x = pixel([chart.x.unit(value), 0.0])[0];
            self.text([x, top + height + 27.0], 18, "middle", TEXT, &label);
            rules
                .push([[x, if chart.field.is_some() { top + height } else { top }], [x, top + height + 6.0]]);
        }
        for (value, label) in chart.y.ticks(7) {
            let y = pixel([0.0, chart.y.unit(value)])[1];
            self.text([left - 12.0, y + 6.0], 18, "end", TEXT, &label);
            rules.push([[left - 6.0, y], [if chart.field.is_some() { left } else { left + width }, y]]);
        }
        self.stroke(rules.into_iter(), [222, 225, 230], 1.0, false);
        self.stroke(
            [[[0.0, 1.0], [0.0, 0.0]], [[0.0, 0.0], [1.0, 0.0]]].into_iter().map(|ends| ends.map(pixel)),
            TEXT,
            1.5,
            false,
        );
        self.text(
            [left + 0.5 * width, top + height + 56.0],
            22,
            "middle",
            TEXT,
            &chart.x.label.say(self.lang),
        );
        self.svg += &format!("<g transform=\"translate(38 {}) rotate(-90)\">", top + 0.5 * height);
        self.text([0.0, 0.0], 22, "middle", TEXT, &chart.y.label.say(self.lang));
        self.svg += "</g>\n";
    }

    fn layer(&mut self, layer: &Layer) {
        let chart = self.chart;
        let (visible, place) =
            (|ends| chart.clipped(ends).map(|ends| ends.map(pixel)), |at: &Point| pixel(chart.unit(*at)));
        let width =
            |ink: Ink| if matches!(ink, Ink::Level { .. } | Ink::Faint | Ink::Wire) { 1.5 } else { 3.0 };
        match layer {
            Layer::Line { points, ink, dashed } => self.stroke(
                points.windows(2).filter_map(|pair| visible([pair[0], pair[1]])),
                self.colour(*ink),
                width(*ink),
                *dashed,
            ),
            Layer::Segments { segments, ink, dashed } => self.stroke(
                segments.iter().copied().filter_map(visible),
                self.colour(*ink),
                width(*ink),
                *dashed,
            ),
            Layer::Dots { points, ink } => {
                let dots = points
                    .iter()
                    .filter(|point| chart.contains(**point))
                    .map(place)
                    .map(|[x, y]| [[x, y], [x + 0.1, y]]);
                self.stroke(dots, self.colour(*ink), 4.0, false);
            }
            Layer::Mark { at, shape, ink } => self.shape(place(at), *shape, self.colour(*ink)),
            Layer::Label { at, text, ink }
                if self.labelled.iter().all(|other| crate::real::distance(other, &place(at)) > 30.0) =>
            {
                let [x, y] = place(at);
                self.labelled.push([x, y]);
                let (place, anchor) = if let Ink::Run(_) = ink {
                    ([x + 11.0, (y - 9.0).max(AREA[1] + 16.0)], "start")
                } else {
                    ([x, y + 6.0], "middle")
                };
                self.text(place, 17, anchor, self.colour(*ink), text);
            }
            Layer::Label { .. } => {}
            Layer::Facets(facets) => facets.iter().for_each(|facet| {
                let (points, colour) = (
                    facet.corners.each_ref().map(place).map(|[x, y]| format!("{x:.1},{y:.1}")),
                    hex(palette::facet(facet)),
                );
                self.svg += &format!(
                    "<polygon points=\"{}\" fill=\"{colour}\" stroke=\"{colour}\"/>\n",
                    points.join(" ")
                );
            }),
        }
    }

    fn shape(&mut self, [x, y]: Point, shape: Shape, colour: Rgb) {
        let circle = |radius: f64| {
            format!("M-{radius} 0a{radius} {radius} 0 1 0 {0} 0a{radius} {radius} 0 1 0 -{0} 0", 2.0 * radius)
        };
        let (diamond, square, triangle) = ("M0 -9L9 0L0 9L-9 0Z", "M-6 -6H6V6H-6Z", "M0 -8L8 6H-8Z");
        let (path, filled, turn) = match shape {
            Shape::Present(run) => {
                ([&circle(8.0), diamond, square, triangle][run % 4].to_owned(), run % 8 < 4, 0)
            }
            Shape::Visited | Shape::Datum => (circle(3.5), true, 0),
            Shape::Ghost => (circle(1.5), true, 0),
            Shape::Landing => (circle(8.0), false, 0),
            Shape::Unprojected => (square.into(), false, 0),
            Shape::Minimum => ("M-7 -7L7 7M-7 7L7 -7".into(), false, 0),
            Shape::Chosen => (diamond.into(), true, 0),
            Shape::Class { positive, violates } => {
                (if positive { circle(5.5) } else { triangle.into() }, !violates, 0)
            }
            Shape::Arrowhead(octant) | Shape::Beyond(octant) => {
                ("M7 0L-6 -6V6Z".into(), true, -45 * i32::from(octant))
            }
            Shape::Line => ("M-11 0H11".into(), false, 0),
            Shape::Dashes => ("M-11 0h2M-1 0h2M9 0h2".into(), false, 0),
            Shape::Hatch => (square.into(), true, 0),
        };
        let (colour, fill) = (hex(colour), if filled { hex(colour) } else { "none".into() });
        self.svg += &format!(
            "<path transform=\"translate({x:.1} {y:.1}) rotate({turn})\" d=\"{path}\" fill=\"{fill}\" stroke=\"{colour}\" stroke-width=\"2.5\"/>\n"
        );
    }

    /// On the same dark ground as the marks that it explains, if they have one.
    fn legend(&mut self) {
        let (chart, [mut x, mut y]) = (self.chart, [AREA[0] + 22.0, 669.0]);
        let dark = chart.field.is_some() || !chart.framed;
        let above = std::mem::take(&mut self.svg);
        for (shape, ink, words) in &chart.legend {
            let words = clip(&words.say(self.lang), 90);
            let width =
                30.0 + if words.is_empty() { 0.0 } else { 22.0 + 10.2 * words.chars().count() as f64 };
            if x + width > AREA[0] + AREA[2] + 40.0 {
                [x, y] = [AREA[0] + 22.0, y + 26.0];
            }
            self.shape([x, y], *shape, self.colour(*ink));
            self.text([x + 19.0, y + 6.0], 18, "start", if dark { [240; 3] } else { TEXT }, &words);
            x += width;
        }
        let entries = std::mem::replace(&mut self.svg, above);
        if dark && !chart.legend.is_empty() {
            self.rectangle([AREA[0], 650.0], [AREA[2], y - 631.0], palette::tone(Tone::Height(0.15)));
        }
        self.svg += &entries;
    }
}
