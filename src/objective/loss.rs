//! The losses, each beside its slope. p is the prediction, y the target and r = p − y.
//!
//! To add a loss, name it in [`Loss`]. The compiler then points to each match that must say something of it.

use super::{kernel, softmax};
use crate::data::TargetKind;
use crate::named_choices;
use crate::real::{Real, softplus_and_sigmoid};

named_choices! {
    /// What a wrong prediction costs, and how the costs of the rows are put together.
    pub enum Loss {
        HalfMse = "half-mse",
        Mse = "mse",
        HalfSse = "half-sse",
        Sse = "sse",
        Mae = "mae",
        Huber = "huber",
        Logistic = "logistic",
        Hinge = "hinge",
        /// The one loss with several outputs. It is in `softmax.rs`.
        Softmax = "softmax",
    }
}

/// The loss of one prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowLoss<R> {
    pub value: R,
    /// ∂ℓ/∂p
    pub slope: R,
}

impl Loss {
    /// One row's loss and its slope. `delta` is where the Huber loss turns from square to straight.
    #[inline(always)]
    pub fn of_row<R: Real>(self, p: R, y: R, delta: R) -> RowLoss<R> {
        let r = p - y;
        let half = R::of(0.5);
        match self {
            Self::HalfMse | Self::HalfSse => RowLoss { value: half * r * r, slope: r },
            Self::Mse | Self::Sse => RowLoss { value: r * r, slope: r + r },
            Self::Mae => RowLoss { value: r.abs(), slope: r.sign() },
            Self::Huber if r.abs().value() <= delta.value() => RowLoss { value: half * r * r, slope: r },
            Self::Huber => RowLoss { value: delta * (r.abs() - half * delta), slope: delta * r.sign() },
            // ℓ = ln(1 + e^(−yp)), with the slope −y·σ(−yp).
            Self::Logistic => {
                let against = -(y * p);
                let (softplus, sigmoid) = softplus_and_sigmoid(against.value());
                let slope = -y * against.through(sigmoid, sigmoid * (1.0 - sigmoid));
                RowLoss { value: against.through(softplus, sigmoid), slope }
            }
            // ℓ = max(0, 1 − yp)
            Self::Hinge => {
                let shortfall = (R::of(1.0) - y * p).relu();
                RowLoss { value: shortfall, slope: -y * shortfall.sign() }
            }
            // An only class is certain.
            Self::Softmax => RowLoss { value: R::of(0.0), slope: R::of(0.0) },
        }
    }

    /// Replaces the outputs of some rows by the loss's slopes there, and returns the summed loss.
    #[inline(always)]
    pub fn of_rows<R: Real>(self, outputs: &mut [R], targets: &[f64], delta: R) -> R {
        if self == Self::Softmax {
            return softmax::losses(outputs, targets);
        }
        if let Some(floats) = R::floats_mut(outputs) {
            return R::inexact(kernel::losses_of_any_length(self, delta.value(), floats, targets));
        }
        let mut total = R::of(0.0);
        for (output, y) in outputs.iter_mut().zip(targets) {
            let RowLoss { value, slope } = self.of_row(*output, R::of(*y), delta);
            total = total + value;
            *output = slope;
        }
        total
    }

    /// ∂²ℓ/∂p²
    #[inline(always)]
    pub fn curvature<R: Real>(self, p: R, y: R, delta: R) -> R {
        match self {
            Self::HalfMse | Self::Mse | Self::HalfSse | Self::Sse | Self::Mae | Self::Hinge => {
                R::of(self.max_curvature())
            }
            Self::Softmax => R::of(0.0),
            Self::Huber => {
                let is_in_square_part = (p - y).abs().value() <= delta.value();
                R::of(f64::from(is_in_square_part))
            }
            // σ(p)·(1 − σ(p)), from the smaller of the two, which has all its digits.
            Self::Logistic => {
                let (_, sigmoid) = softplus_and_sigmoid(-p.value().abs());
                R::inexact(sigmoid * (1.0 - sigmoid))
            }
        }
    }

    /// The most that [`Loss::curvature`] can be. Zero for a loss that is straight between its kinks.
    pub fn max_curvature(self) -> f64 {
        match self {
            Self::HalfMse | Self::HalfSse | Self::Huber => 1.0,
            Self::Mse | Self::Sse => 2.0,
            Self::Logistic => 0.25,
            Self::Softmax => 0.5,
            Self::Mae | Self::Hinge => 0.0,
        }
    }

    /// Roughly the nanoseconds that it adds to a row.
    pub fn cost_of_row(self) -> f64 {
        match self {
            Self::HalfMse | Self::Mse | Self::HalfSse | Self::Sse | Self::Mae | Self::Huber | Self::Hinge => {
                2.0
            }
            Self::Logistic => 6.0,
            Self::Softmax => 12.0,
        }
    }

    /// What the sum over `rows` rows is divided by.
    pub fn divisor(self, rows: usize) -> f64 {
        match self {
            Self::HalfSse | Self::Sse => 1.0,
            Self::HalfMse
            | Self::Mse
            | Self::Mae
            | Self::Huber
            | Self::Logistic
            | Self::Hinge
            | Self::Softmax => rows as f64,
        }
    }

    /// Whether it is a multiple of r², so that least squares minimises it.
    pub fn is_squared(self) -> bool {
        match self {
            Self::HalfMse | Self::Mse | Self::HalfSse | Self::Sse => true,
            Self::Mae | Self::Huber | Self::Logistic | Self::Hinge | Self::Softmax => false,
        }
    }

    pub fn targets(self) -> TargetKind {
        match self {
            Self::HalfMse | Self::Mse | Self::HalfSse | Self::Sse | Self::Mae | Self::Huber => {
                TargetKind::Number
            }
            Self::Logistic | Self::Hinge => TargetKind::TwoClasses,
            Self::Softmax => TargetKind::Classes,
        }
    }

    pub fn classifies(self) -> bool {
        self.targets() != TargetKind::Number
    }

    /// Whether it is convex in p, so that a linear model has no more than one valley.
    pub fn is_convex(self) -> bool {
        match self {
            Self::HalfMse | Self::Mse | Self::HalfSse | Self::Sse => true,
            Self::Mae | Self::Huber | Self::Logistic | Self::Hinge | Self::Softmax => true,
        }
    }

    /// Whether it reaches its lowest value, as opposed to nearing it for ever.
    pub fn has_a_floor(self) -> bool {
        match self {
            Self::HalfMse | Self::Mse | Self::HalfSse | Self::Sse | Self::Mae | Self::Huber | Self::Hinge => {
                true
            }
            Self::Logistic | Self::Softmax => false,
        }
    }

    /// The whole loss as text, for a prediction written `h`.
    pub fn formula(self, h: &str) -> String {
        let factor = if h.contains(' ') { format!("({h})") } else { h.to_owned() };
        match self {
            Self::HalfMse => format!("Σ({h} − y)²/(2N)"),
            Self::Mse => format!("Σ({h} − y)²/N"),
            Self::HalfSse => format!("Σ({h} − y)²/2"),
            Self::Sse => format!("Σ({h} − y)²"),
            Self::Mae => format!("Σ|{h} − y|/N"),
            Self::Huber => format!("Σ huber({h} − y)/N"),
            Self::Logistic => format!("Σ ln(1 + e^(−y·{factor}))/N"),
            Self::Hinge => format!("Σ max(0, 1 − y·{factor})/N"),
            Self::Softmax => format!("−Σ ln softmax({h})[y]/N"),
        }
    }

    /// One row's loss ℓ and its slope ∂ℓ/∂h as text.
    pub fn row_formulas(self) -> [&'static str; 2] {
        match self {
            Self::HalfMse | Self::HalfSse => ["(h − y)²/2", "h − y"],
            Self::Mse | Self::Sse => ["(h − y)²", "2(h − y)"],
            Self::Mae => ["|h − y|", "sign(h − y)"],
            Self::Huber => ["huber(h − y)", "huber′(h − y)"],
            Self::Logistic => ["ln(1 + e^(−y·h))", "−y/(1 + e^(y·h))"],
            Self::Hinge => ["max(0, 1 − y·h)", "−y·[y·h < 1]"],
            Self::Softmax => ["−ln p[y]", "p − onehot(y)"],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Predictions for the target 1, on both sides of each kink and on none.
    const PREDICTIONS: [f64; 4] = [-1.5, 0.4, 1.3, 3.5];

    fn central_difference(f: impl Fn(f64) -> f64, at: f64) -> f64 {
        (f(at + 1e-6) - f(at - 1e-6)) / 2e-6
    }

    #[test]
    fn each_slope_is_the_derivative_of_its_loss() {
        for loss in Loss::ALL {
            for p in PREDICTIONS {
                let expected = central_difference(|p| loss.of_row(p, 1.0, 1.0).value, p);
                assert!((loss.of_row(p, 1.0, 1.0).slope - expected).abs() < 1e-8, "{loss:?} at {p}");
            }
        }
    }

    #[test]
    fn each_curvature_is_the_derivative_of_its_slope_and_within_its_bound() {
        for loss in Loss::ALL {
            for p in PREDICTIONS {
                let curvature = loss.curvature(p, 1.0, 1.0);
                let expected = central_difference(|p| loss.of_row(p, 1.0, 1.0).slope, p);
                assert!((curvature - expected).abs() < 1e-8, "{loss:?} at {p}");
                assert!(curvature <= loss.max_curvature(), "{loss:?} at {p}");
            }
        }
    }

    #[test]
    fn the_huber_loss_is_straight_beyond_delta() {
        assert_eq!(Loss::Huber.of_row(5.0, 0.0, 2.0), RowLoss { value: 8.0, slope: 2.0 });
    }
}
