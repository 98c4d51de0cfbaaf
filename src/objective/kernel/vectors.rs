//! Arithmetic on as many numbers as one instruction takes.

use crate::real::Real;
use pulp::Simd;

pub trait Vectors<R: Real>: Copy {
    type Vector: Copy;
    const LANES: usize;
    /// How many vectors a tile may be wide, if four rows of them are to fit in the registers.
    const MAX_TILE_WIDTH: usize;

    fn splat(self, number: R) -> Self::Vector;
    /// `numbers` may be fewer than a vector holds.
    fn load(self, numbers: &[R]) -> Self::Vector;
    fn store(self, numbers: &mut [R], vector: Self::Vector);
    /// sum + a·b
    fn plus_product(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `numbers` fill all the vectors but the last.
    #[inline(always)]
    fn load_all<const COUNT: usize>(self, numbers: &[R]) -> [Self::Vector; COUNT] {
        let (whole, rest) = numbers.split_at((COUNT - 1) * Self::LANES);
        let mut vectors = [self.load(rest); COUNT];
        for (place, vector) in vectors[..COUNT - 1].iter_mut().enumerate() {
            *vector = self.load(&whole[place * Self::LANES..][..Self::LANES]);
        }
        vectors
    }

    #[inline(always)]
    fn store_all<const COUNT: usize>(self, numbers: &mut [R], vectors: &[Self::Vector; COUNT]) {
        let (whole, rest) = numbers.split_at_mut((COUNT - 1) * Self::LANES);
        for (place, vector) in vectors[..COUNT - 1].iter().enumerate() {
            self.store(&mut whole[place * Self::LANES..][..Self::LANES], *vector);
        }
        self.store(rest, vectors[COUNT - 1]);
    }
}

/// Floats, in the processor's widest registers. If `FUSED`, a product is added without being rounded first,
/// where the processor can do that.
#[derive(Clone, Copy)]
pub struct Floats<S, const FUSED: bool>(pub S);

impl<S: Simd, const FUSED: bool> Vectors<f64> for Floats<S, FUSED> {
    type Vector = S::f64s;
    const LANES: usize = S::F64_LANES;
    const MAX_TILE_WIDTH: usize = S::REGISTER_COUNT / 8;

    #[inline(always)]
    fn splat(self, number: f64) -> S::f64s {
        self.0.splat_f64s(number)
    }

    #[inline(always)]
    fn load(self, numbers: &[f64]) -> S::f64s {
        match S::as_simd_f64s(numbers) {
            ([whole, ..], _) => *whole,
            _ => self.0.partial_load_f64s(numbers),
        }
    }

    #[inline(always)]
    fn store(self, numbers: &mut [f64], vector: S::f64s) {
        match S::as_mut_simd_f64s(numbers) {
            ([whole, ..], _) => *whole = vector,
            (_, part) => self.0.partial_store_f64s(part, vector),
        }
    }

    #[inline(always)]
    fn plus_product(self, sum: S::f64s, a: S::f64s, b: S::f64s) -> S::f64s {
        if FUSED { self.0.mul_add_e_f64s(a, b, sum) } else { self.0.add_f64s(sum, self.0.mul_f64s(a, b)) }
    }
}

/// Any numbers, one at a time.
#[derive(Clone, Copy)]
pub struct Singly;

impl<R: Real> Vectors<R> for Singly {
    type Vector = R;
    const LANES: usize = 1;
    const MAX_TILE_WIDTH: usize = 4;

    #[inline(always)]
    fn splat(self, number: R) -> R {
        number
    }

    #[inline(always)]
    fn load(self, numbers: &[R]) -> R {
        numbers[0]
    }

    #[inline(always)]
    fn store(self, numbers: &mut [R], vector: R) {
        numbers[0] = vector;
    }

    #[inline(always)]
    fn plus_product(self, sum: R, a: R, b: R) -> R {
        sum + a * b
    }
}
