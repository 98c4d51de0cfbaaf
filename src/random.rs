//! Seeded randomness that is the same on every machine and in every release.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

/// Each use has a stream of its own, so that none disturbs another.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// The order of the rows in the epoch with this number.
    Epoch(u64),
    /// A random starting point.
    Start,
    /// Generated data.
    Data,
    /// Points that the program tries for itself, which do not depend on the user's seed.
    Search,
    /// The rows that are held out.
    Split,
    /// The homework of the student whose name has this hash.
    Student(u64),
}

/// Fowler, Noll and Vo's, which unlike the standard library's never changes.
pub fn stable_hash(text: &str) -> u64 {
    const OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;
    text.bytes().fold(OFFSET, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}

pub fn stream(seed: u64, purpose: Purpose) -> ChaCha8Rng {
    let mut stream = ChaCha8Rng::seed_from_u64(seed);
    stream.set_stream(match purpose {
        Purpose::Epoch(number) | Purpose::Student(number) => number,
        Purpose::Start => u64::MAX,
        Purpose::Data => u64::MAX - 1,
        Purpose::Search => u64::MAX - 2,
        Purpose::Split => u64::MAX - 3,
    });
    stream
}

/// Uniform on [low, high).
pub fn between(stream: &mut ChaCha8Rng, low: f64, high: f64) -> f64 {
    // As many random bits as a float holds exactly.
    const BITS: u32 = f64::MANTISSA_DIGITS;
    let whole = stream.next_u64() >> (u64::BITS - BITS);
    let fraction = whole as f64 / (1u64 << BITS) as f64;
    low + (high - low) * fraction
}

/// Standard normal, by Box and Muller. `libm` rounds alike everywhere; the system's library may not.
pub fn normal(stream: &mut ChaCha8Rng) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - between(stream, 0.0, 1.0))).sqrt();
    let angle = between(stream, 0.0, std::f64::consts::TAU);
    radius * libm::cos(angle)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn a_seed_and_a_purpose_fix_the_stream() {
        assert_eq!(stream(7, Purpose::Data).next_u64(), stream(7, Purpose::Data).next_u64());
    }

    #[test]
    fn each_purpose_has_its_own_stream() {
        let purposes = [Purpose::Epoch(0), Purpose::Epoch(1), Purpose::Start, Purpose::Data, Purpose::Search];
        let first_draws = HashSet::from(purposes.map(|purpose| stream(7, purpose).next_u64()));
        assert_eq!(first_draws.len(), purposes.len());
    }

    #[test]
    fn uniform_draws_stay_in_their_range() {
        let mut stream = stream(7, Purpose::Start);
        for _ in 0..1000 {
            let draw = between(&mut stream, -2.0, 3.0);
            assert!((-2.0..3.0).contains(&draw), "{draw}");
        }
    }

    #[test]
    fn normal_draws_have_mean_zero_and_variance_one() {
        const DRAWS: u32 = 10_000;
        let mut stream = stream(7, Purpose::Data);
        let mut sum = 0.0;
        let mut sum_of_squares = 0.0;
        for _ in 0..DRAWS {
            let draw = normal(&mut stream);
            sum += draw;
            sum_of_squares += draw * draw;
        }
        // The standard errors are 0.01 and 0.014.
        assert!((sum / f64::from(DRAWS)).abs() < 0.05);
        assert!((sum_of_squares / f64::from(DRAWS) - 1.0).abs() < 0.07);
    }
}
