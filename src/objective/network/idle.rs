//! Hidden units that have stopped learning.

use super::Unit;
use crate::objective::Fit;

/// A tanh or a sigmoid counts as saturated if it is flat on this share of the rows.
const SATURATED_SHARE: f64 = 0.95;
const ROWS_AT_ONCE: usize = 256;

impl Fit {
    /// Those through which next to no gradient passes: a relu that is off for every fitted row is *dead*, and
    /// any other unit that is flat for nearly all is *saturated*.
    pub fn idle_units(&self, theta: &[f64]) -> Vec<Unit> {
        let Some(network) = self.network().filter(|network| network.is_deep()) else { return Vec::new() };
        let hidden = 0..network.hidden_layers().len();
        let allowed = if network.activation == super::Activation::Relu {
            0
        } else {
            ((1.0 - SATURATED_SHARE) * self.data.len() as f64) as usize
        };
        // Each with the rows on which it has been seen to have a slope.
        let mut suspects: Vec<(Unit, usize)> =
            network.units().filter(|unit| hidden.contains(&unit.layer)).map(|unit| (unit, 0)).collect();
        for block in self.data.rows().blocks(ROWS_AT_ONCE) {
            let outputs = network.outputs_of_layers(theta, block.x, hidden.clone());
            for (unit, sloped) in &mut suspects {
                let of_unit = outputs[unit.layer].column(unit.index);
                *sloped += of_unit.iter().filter(|a| !network.activation.is_flat_at(**a)).count();
            }
            suspects.retain(|(_, sloped)| *sloped <= allowed);
            if suspects.is_empty() {
                break;
            }
        }
        suspects.into_iter().map(|(unit, _)| unit).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn idle(activation: &str, theta: &[f64]) -> Vec<Unit> {
        let scene = scene(&format!("points=1,1;2,0;3,1 hidden=2 lr=0.1 activation={activation}"));
        scene.problem_of(0).fit().unwrap().idle_units(theta)
    }

    #[test]
    fn a_relu_is_dead_only_if_no_row_turns_it_on() {
        assert_eq!(idle("relu", &[1.0, 1.0, -2.5, -3.5, 1.0, 1.0, 0.0]), [Unit { layer: 0, index: 1 }]);
    }

    #[test]
    fn a_tanh_is_saturated_far_from_zero() {
        assert_eq!(idle("tanh", &[9.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0]), [Unit { layer: 0, index: 0 }]);
    }
}
