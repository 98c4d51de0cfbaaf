//! Which way a key moves along a list or a scale.

/// Forward is later, more, or further down a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub fn sign(self) -> isize {
        match self {
            Self::Forward => 1,
            Self::Backward => -1,
        }
    }

    /// The item next to `current`, going round; or the first, if `current` is not among them.
    pub fn cycle<T: PartialEq + Clone>(self, items: &[T], current: &T) -> T {
        let next = match items.iter().position(|item| item == current) {
            Some(index) => (index as isize + self.sign()).rem_euclid(items.len() as isize) as usize,
            None => 0,
        };
        items[next].clone()
    }

    /// The nearest of the rising `scale` beyond `current`.
    pub fn next_on(self, scale: &[f64], current: f64) -> Option<f64> {
        match self {
            Self::Forward => scale.iter().copied().find(|value| *value > current),
            Self::Backward => scale.iter().copied().rfind(|value| *value < current),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::{Backward, Forward};

    #[test]
    fn a_cycle_goes_round_at_both_ends() {
        assert_eq!(Forward.cycle(&[1, 2, 3], &3), 1);
        assert_eq!(Backward.cycle(&[1, 2, 3], &1), 3);
    }

    #[test]
    fn a_cycle_is_joined_at_its_first_item() {
        assert_eq!(Backward.cycle(&[1, 2, 3], &7), 1);
    }

    #[test]
    fn a_scale_is_joined_from_between_its_values_and_ends() {
        assert_eq!(Forward.next_on(&[1.0, 2.0], 1.5), Some(2.0));
        assert_eq!(Backward.next_on(&[1.0, 2.0], 1.5), Some(1.0));
        assert_eq!(Forward.next_on(&[1.0, 2.0], 2.0), None);
    }
}
