//! Sums that are kept in four running parts, which vector instructions add side by side.

use std::array;

const LANES: usize = 4;

#[inline(always)]
pub fn sum(values: &[f64]) -> f64 {
    let (groups, rest) = values.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for group in groups {
        lanes = array::from_fn(|lane| lanes[lane] + group[lane]);
    }
    rest.iter().fold(total_of(lanes), |sum, value| sum + value)
}

#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a_groups, a_rest) = a.as_chunks::<LANES>();
    let (b_groups, b_rest) = b.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for (a, b) in a_groups.iter().zip(b_groups) {
        lanes = array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).fold(total_of(lanes), |sum, (a, b)| sum + a * b)
}

#[inline(always)]
fn total_of(lanes: [f64; LANES]) -> f64 {
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_does_not_fill_the_lanes_is_counted_too() {
        let values = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
        assert_eq!(sum(&values), 21.0);
        assert_eq!(dot(&values, &values), 91.0);
    }
}
