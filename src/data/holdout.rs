//! Which rows are kept out of the fit.

use crate::message::{Error, Result};
use crate::random::{self, Purpose};
use crate::real::{Real, Traced};
use crate::{msg, named_choices};

named_choices! {
    pub enum Split {
        /// Drawn from the seed.
        Shuffle = "shuffle",
        Last = "last",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Holdout {
    /// Between 0 and 1.
    pub share: Traced,
    pub split: Split,
    pub seed: u64,
}

/// The positions of the rows on each side, in rising order.
#[derive(Debug)]
pub struct Partition {
    pub fitted: Vec<usize>,
    pub held_out: Vec<usize>,
}

impl Holdout {
    pub(super) fn partition(self, rows: usize) -> Result<Partition> {
        let count = self.count(rows);
        if count >= rows {
            let message = msg!("holdout-leaves-nothing", share = self.share.value(), rows = rows);
            return Err(Error::from(message).within("holdout"));
        }
        let mut positions: Vec<usize> = (0..rows).collect();
        if self.split == Split::Shuffle {
            // Fisher and Yates's shuffle, as far as the places that are held out.
            let mut stream = random::stream(self.seed, Purpose::Split);
            for place in (rows - count..rows).rev() {
                positions.swap(place, random::between(&mut stream, 0.0, (place + 1) as f64) as usize);
            }
        }
        let mut held_out = positions.split_off(rows - count);
        held_out.sort_unstable();
        positions.sort_unstable();
        Ok(Partition { fitted: positions, held_out })
    }

    /// ⌈share × rows⌉. In floats, 0.07 × 100 is a little over 7.
    fn count(self, rows: usize) -> usize {
        let product = self.share * Traced::of(rows as f64);
        match product.exact() {
            Some(fraction) => fraction.ceil().to_integer() as usize,
            None => product.value().ceil() as usize,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holdout(share: f64, split: Split, seed: u64) -> Holdout {
        Holdout { share: Traced::of(share), split, seed }
    }

    #[test]
    fn the_count_is_rounded_up_from_the_share_as_it_was_typed() {
        assert_eq!(holdout(0.07, Split::Last, 0).count(100), 7);
        assert_eq!(holdout(0.25, Split::Last, 0).partition(5).unwrap().held_out, [3, 4]);
    }

    #[test]
    fn a_shuffle_follows_its_seed_and_loses_no_row() {
        let drawn = |seed| holdout(0.3, Split::Shuffle, seed).partition(20).unwrap();
        assert_eq!(drawn(1).held_out, drawn(1).held_out);
        assert_ne!(drawn(1).held_out, drawn(2).held_out);
        let mut all = [drawn(1).fitted, drawn(1).held_out].concat();
        all.sort_unstable();
        assert_eq!(all, (0..20).collect::<Vec<_>>());
    }

    #[test]
    fn some_row_must_be_left_to_fit() {
        assert!(holdout(0.9, Split::Last, 0).partition(5).is_err());
    }
}
