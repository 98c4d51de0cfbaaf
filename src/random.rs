//! Seeded randomness that is the same on every machine and in every release.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

/// Each use has a stream of its own, so that none disturbs another.
#[derive(Clone, Copy)]
pub enum Purpose {
    Epoch(u64),
    Start,
    Data,
    /// Nudges and scouting, which do not depend on the user's seed.
    Search,
}

pub fn stream(seed: u64, purpose: Purpose) -> ChaCha8Rng {
    let mut stream = ChaCha8Rng::seed_from_u64(seed);
    stream.set_stream(match purpose {
        Purpose::Epoch(number) => number,
        Purpose::Start => u64::MAX,
        Purpose::Data => u64::MAX - 1,
        Purpose::Search => u64::MAX - 2,
    });
    stream
}

/// Uniform on [low, high).
pub fn between(stream: &mut ChaCha8Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * ((stream.next_u64() >> 11) as f64 / (1u64 << 53) as f64)
}

/// Standard normal, by Box and Muller. `libm` rounds alike everywhere; the system's library may not.
pub fn normal(stream: &mut ChaCha8Rng) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - between(stream, 0.0, 1.0))).sqrt();
    radius * libm::cos(between(stream, 0.0, std::f64::consts::TAU))
}
