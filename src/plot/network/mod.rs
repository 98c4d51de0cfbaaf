//! A network as a diagram: its units, its weights by sign and size, and what it computes.

mod layout;
mod maps;

use super::data::short_name;
use super::{Axis, Chart, ChartContext, Ink, Layer, Shape};
use crate::jobs::{Bits, Request};
use crate::message::text::{clip, printable, subscripted};
use crate::msg;
use crate::objective::network::{Activation, Connection, Unit};
use crate::objective::{Fit, Loss, Network, Problem};
use layout::{Contents, NetworkLayout, Square};
use maps::UnitMaps;
use std::hash::Hash;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

const MAX_NAME_WIDTH: usize = 12;
/// A weight of this size is drawn at half strength.
const MIDDLING_WEIGHT: f64 = 1.2;
/// Between two layers in cells, more would be a blot.
const MAX_LINKS_IN_CELLS: usize = 12;

/// The problem in focus has a network.
pub fn chart(context: &ChartContext, aspect: f64) -> Chart {
    let title = msg!("chart-network");
    let Some((fit, network)) = context.problem().fit().and_then(|fit| Some((fit, fit.network()?))) else {
        return Chart::waiting(title);
    };
    let followed = context.is_explaining.then(|| network.connection(context.camera.axes[0]));
    let names = [input_names(fit), output_names(fit)];
    let layout = lay_out(context, fit, network, followed, &names, aspect);
    let diagram = Diagram { context, fit, network, layout, followed };

    let [x, y] = diagram.layout.size.map(|length| Axis::linear([0.0, length], ""));
    let mut chart = Chart { has_axes: false, ..Chart::new(title, x, y) };
    chart.explain(Shape::Line, Ink::Positive, "w > 0");
    chart.explain(Shape::Line, Ink::Negative, "w < 0");
    diagram.draw_links(&mut chart);
    diagram.draw_units(&mut chart);
    diagram.write_names(&mut chart, &names);
    if context.is_race() {
        chart.notes.insert(0, context.focused().label.into());
    }
    chart
}

fn input_names(fit: &Fit) -> Vec<String> {
    fit.data.features.iter().map(|name| subscripted(&clip(&printable(name), MAX_NAME_WIDTH))).collect()
}

/// Beside a map of the result, its legend names the classes.
fn output_names(fit: &Fit) -> Vec<String> {
    match &fit.data.classes {
        _ if has_maps(fit) => Vec::new(),
        Some(classes) if fit.loss == Loss::Softmax => {
            classes.iter().map(|name| clip(&printable(&short_name(name)), MAX_NAME_WIDTH)).collect()
        }
        _ => vec!["h".to_owned()],
    }
}

fn has_maps(fit: &Fit) -> bool {
    fit.data.input_names().len() <= 2
}

fn lay_out(
    context: &ChartContext,
    fit: &Fit,
    network: &Network,
    followed: Option<Connection>,
    names: &[Vec<String>; 2],
    aspect: f64,
) -> NetworkLayout {
    let mut widths = vec![fit.data.width()];
    widths.extend(network.layers().iter().map(|layer| layer.units));
    let mut wanted = vec![None; widths.len()];
    if let Some(Connection { unit, input }) = followed {
        wanted[unit.layer] = input;
        wanted[unit.layer + 1] = Some(unit.index);
    }
    let name_widths =
        names.each_ref().map(|names| names.iter().map(|name| name.width() + 2).max().unwrap_or(0) as f64);
    let contents = Contents { widths: &widths, wanted: &wanted, has_maps: has_maps(fit), name_widths };
    NetworkLayout::new(&contents, context.grain, aspect)
}

struct Diagram<'a> {
    context: &'a ChartContext<'a>,
    fit: &'a Fit,
    network: &'a Network,
    layout: NetworkLayout,
    /// What the worked step follows, while that is open.
    followed: Option<Connection>,
}

impl Diagram<'_> {
    /// The strongest go on top. A weight that is exactly zero has no line.
    fn draw_links(&self, chart: &mut Chart) {
        let theta = self.context.focused().row.theta;
        let mut has_left_some_out = false;
        let mut on_top = None;
        for (index, (layer, pair)) in
            self.network.layers().iter().zip(self.layout.columns.windows(2)).enumerate()
        {
            let mut links = Vec::new();
            for (input, from) in &pair[0].units {
                for (unit, to) in &pair[1].units {
                    let ends = [from.right(), to.left()];
                    let connection =
                        Connection { unit: Unit { layer: index, index: *unit }, input: Some(*input) };
                    if self.followed == Some(connection) {
                        on_top = Some(Layer::Link { ends, ink: Ink::Batch, strength: 0.9 });
                    }
                    links.push((theta[layer.weight(*unit, *input)], ends));
                }
            }
            links.retain(|(weight, _)| *weight != 0.0);
            links.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
            if self.context.grain.is_in_cells && links.len() > MAX_LINKS_IN_CELLS {
                links.drain(..links.len() - MAX_LINKS_IN_CELLS);
                has_left_some_out = true;
            }
            for (weight, ends) in links {
                let ink = if weight > 0.0 { Ink::Positive } else { Ink::Negative };
                chart.layers.push(Layer::Link {
                    ends,
                    ink,
                    strength: weight.abs() / (weight.abs() + MIDDLING_WEIGHT),
                });
            }
        }
        chart.layers.extend(on_top);
        if self.followed.is_some() {
            let name = self.context.problem().names[self.context.camera.axes[0]].as_str();
            let is_a_bias = self.followed.is_some_and(|connection| connection.input.is_none());
            chart.explain(if is_a_bias { Shape::Landing } else { Shape::Line }, Ink::Batch, name);
        }
        if has_left_some_out {
            chart.notes.push(msg!("chart-strongest"));
        }
    }

    fn draw_units(&self, chart: &mut Chart) {
        let maps = self.layout.result.map(|_| UnitMaps::new(self.context, self.fit, self.network));
        let idle = self.idle_units();
        for (_, square) in &self.layout.columns[0].units {
            chart.mark(square.centre, Shape::Unit, Ink::Plain);
        }
        for (layer, column) in self.layout.columns[1..].iter().enumerate() {
            for &(index, square) in &column.units {
                let unit = Unit { layer, index };
                match &maps {
                    Some(maps) if square.side > 0.0 => maps.draw_unit(chart, unit, square),
                    _ => chart.mark(square.centre, Shape::Unit, self.ink_of(unit)),
                }
                if idle.contains(&unit) {
                    chart.mark(square.centre, Shape::IdleUnit, Ink::Boundary);
                }
                if self.followed == Some(Connection { unit, input: None }) {
                    chart.mark(square.left(), Shape::Landing, Ink::Batch);
                }
            }
        }
        let is_relu = self.network.activation == Activation::Relu;
        let words = if is_relu { msg!("legend-dead") } else { msg!("legend-saturated") };
        chart.explain(Shape::IdleUnit, Ink::Boundary, words);
        if self.layout.columns.iter().any(|column| column.rest.is_some()) && !idle.is_empty() {
            let note = if is_relu { msg!("chart-dead-units") } else { msg!("chart-saturated-units") };
            chart.notes.push(note.with("count", idle.len()));
        }
        if let (Some(maps), Some(square)) = (maps, self.layout.result) {
            maps.draw_result(chart, square);
        }
    }

    /// A softmax's outputs have their classes' colours.
    fn ink_of(&self, unit: Unit) -> Ink {
        let is_a_class = self.fit.loss == Loss::Softmax && unit.layer == self.network.hidden_layers().len();
        if is_a_class { Ink::Class(unit.index) } else { Ink::Plain }
    }

    fn idle_units(&self) -> Arc<[Unit]> {
        let theta = Bits(self.context.focused().row.theta.to_vec());
        let request = IdleRequest { problem: self.context.problem().clone(), theta };
        self.context.cache.idle_units.get_or_stand_in(request).unwrap_or_default()
    }

    fn write_names(&self, chart: &mut Chart, [inputs, outputs]: &[Vec<String>; 2]) {
        let columns = &self.layout.columns;
        let beside = |square: &Square, name: &str, side: f64| {
            [square.centre[0] + side * (name.width() as f64 / 2.0 + 1.4), square.centre[1]]
        };
        for (index, square) in &columns[0].units {
            chart.inscribe(beside(square, &inputs[*index], -1.0), inputs[*index].clone(), Ink::Plain);
        }
        for (index, square) in &columns[columns.len() - 1].units {
            if let Some(name) = outputs.get(*index) {
                chart.inscribe(beside(square, name, 1.0), name.clone(), Ink::Plain);
            }
        }
        let widths =
            std::iter::once(inputs.len()).chain(self.network.layers().iter().map(|layer| layer.units));
        for (column, count) in columns.iter().zip(widths) {
            if let Some(at) = column.rest {
                chart.inscribe(at, format!("+{}", count - column.units.len()), Ink::Faint);
            }
        }
        let pitch = columns[1].heading[0] - columns[0].heading[0];
        for (layer, column) in self.network.hidden_layers().iter().zip(&columns[1..]) {
            let in_full = format!("{} {}", layer.units, self.network.activation.name());
            let heading = if (in_full.len() + 2) as f64 <= pitch { in_full } else { layer.units.to_string() };
            chart.inscribe(column.heading, heading, Ink::Faint);
        }
    }
}

#[derive(Hash)]
pub struct IdleRequest {
    problem: Arc<Problem>,
    theta: Bits<Vec<f64>>,
}

impl Request for IdleRequest {
    type Output = Arc<[Unit]>;

    fn cost(&self) -> f64 {
        self.problem.cost()
    }

    fn compute(self) -> Arc<[Unit]> {
        self.problem.fit().map(|fit| fit.idle_units(&self.theta)).unwrap_or_default().into()
    }

    fn subject(&self) -> impl Hash {
        &self.problem
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::Tone;
    use crate::plot::testing::{ChartFixture, marks};
    use crate::setup::View;

    /// The first unit is x₁, and the second is off for every row.
    const ONE_DEAD: &str = "generate=xor hidden=2 activation=relu start=1,0,0.5,-3,0,-99,-2,0,0 lr=0.1";

    #[test]
    fn each_weight_but_a_zero_has_a_link_by_its_sign_and_size() {
        let chart = ChartFixture::new(ONE_DEAD, 0).chart(View::Network);
        let mut links = Vec::new();
        for layer in &chart.layers {
            if let Layer::Link { ink, strength, .. } = layer {
                links.push((*ink, *strength));
            }
        }
        let strength = |size: f64| size / (size + MIDDLING_WEIGHT);
        let expected =
            [(Ink::Positive, 0.5), (Ink::Positive, 1.0), (Ink::Negative, 3.0), (Ink::Negative, 2.0)];
        assert_eq!(links, expected.map(|(ink, size)| (ink, strength(size))));
    }

    #[test]
    fn a_map_shows_its_unit_and_a_dead_one_is_marked() {
        let chart = ChartFixture::new(ONE_DEAD, 0).chart(View::Network);
        let insets: Vec<_> = chart
            .layers
            .iter()
            .filter_map(|layer| if let Layer::Inset(field) = layer { Some(&field.tones) } else { None })
            .collect();
        let [alive, dead, _result] = insets[..] else { panic!("{} insets", insets.len()) };
        assert_eq!([alive.values[(8, 0)], alive.values[(8, 16)]], [Tone::Signed(0.0), Tone::Signed(1.0)]);
        assert!(dead.values.iter().all(|tone| *tone == Tone::Signed(0.0)));
        assert_eq!(marks(&chart, Shape::IdleUnit), [[dead.lattice.x.middle(), dead.lattice.y.middle()]]);
    }
}
