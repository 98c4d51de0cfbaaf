//! The losses, each beside its slope. p is the prediction, y the target and r = p − y.

use crate::named_choices;
use crate::real::{Real, softplus_and_sigmoid};

named_choices! {
    pub enum Loss {
        HalfMse = "half-mse",
        Mse = "mse",
        HalfSse = "half-sse",
        Sse = "sse",
        Mae = "mae",
        Huber = "huber",
        Logistic = "logistic",
        Hinge = "hinge",
    }
}

impl Loss {
    /// One row's loss, and its slope in p.
    #[inline(always)]
    pub fn of_row<R: Real>(self, p: R, y: R, delta: R) -> (R, R) {
        let (r, half) = (p - y, R::of(0.5));
        match self {
            Self::HalfMse | Self::HalfSse => (half * r * r, r),
            Self::Mse | Self::Sse => (r * r, r + r),
            Self::Mae => (r.abs(), r.sign()),
            Self::Huber if r.abs().value() <= delta.value() => (half * r * r, r),
            Self::Huber => (delta * (r.abs() - half * delta), delta * r.sign()),
            Self::Logistic => {
                let (loss, wrong) = softplus_and_sigmoid(-(y * p).value());
                (R::inexact(loss), -y * R::inexact(wrong))
            }
            Self::Hinge => {
                let shortfall = (R::of(1.0) - y * p).relu();
                (shortfall, -y * shortfall.sign())
            }
        }
    }

    /// The second derivative in p.
    #[inline(always)]
    pub fn curvature<R: Real>(self, p: R, y: R, delta: R) -> R {
        match self {
            Self::Huber => R::of(f64::from((p - y).abs().value() <= delta.value())),
            Self::Logistic => {
                let unlikely = softplus_and_sigmoid(-p.value().abs()).1;
                R::inexact(unlikely * (1.0 - unlikely))
            }
            _ => R::of(self.max_curvature()),
        }
    }

    pub fn max_curvature(self) -> f64 {
        match self {
            Self::HalfMse | Self::HalfSse | Self::Huber => 1.0,
            Self::Mse | Self::Sse => 2.0,
            Self::Logistic => 0.25,
            Self::Mae | Self::Hinge => 0.0,
        }
    }

    /// Roughly the nanoseconds that it adds to a row.
    pub fn cost_of_row(self) -> f64 {
        if self == Self::Logistic { 6.0 } else { 2.0 }
    }

    /// What the sum over `rows` rows is divided by.
    pub fn divisor(self, rows: usize) -> f64 {
        if matches!(self, Self::HalfSse | Self::Sse) { 1.0 } else { rows as f64 }
    }

    pub fn is_squared(self) -> bool {
        matches!(self, Self::HalfMse | Self::Mse | Self::HalfSse | Self::Sse)
    }

    pub fn classifies(self) -> bool {
        matches!(self, Self::Logistic | Self::Hinge)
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
        }
    }
}
