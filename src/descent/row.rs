//! One line of the iteration table.

use super::Watch;

/// θ(t) and what was measured there, with all that is needed to go on from it. It borrows its numbers from
/// a stepper, a history or a [`SavedRow`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Row<'a, R = f64> {
    /// The steps taken so far.
    pub t: u64,
    /// Rows of data used before this step.
    pub seen: u64,
    pub theta: &'a [R],
    /// Like `loss`, it is on the step's batch if there is one.
    pub gradient: &'a [R],
    pub loss: R,
    /// The rate of the step that leaves this row.
    pub rate: R,
    /// The loss on all the data. With batches, known only at an epoch's start.
    pub full_loss: Option<f64>,
    /// What `tol` is compared with; known whenever `full_loss` is.
    pub residual: Option<f64>,
    /// The loss on the rows that are held out, if any are; known whenever `full_loss` is.
    pub holdout_loss: Option<f64>,
    /// The lowest of those so far, this row's included.
    pub best_holdout: Option<BestHoldout>,
    pub watch: Watch,
    /// The optimizer's memory as it arrives at this row.
    pub state: &'a [R],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BestHoldout {
    pub loss: f64,
    pub step: u64,
}

impl BestHoldout {
    /// The best once `loss` has been measured at `step`. Of equals, it is the first.
    pub fn after(so_far: Option<Self>, loss: f64, step: u64) -> Self {
        match so_far {
            Some(best) if best.loss <= loss || loss.is_nan() => best,
            _ => Self { loss, step },
        }
    }
}

/// A row that owns its numbers.
#[derive(Clone, Debug)]
pub struct SavedRow {
    /// With its vectors empty.
    pub scalars: Row<'static>,
    pub theta: Vec<f64>,
    pub gradient: Vec<f64>,
    pub state: Vec<f64>,
}

fn scalars_of(row: &Row) -> Row<'static> {
    Row { theta: &[], gradient: &[], state: &[], ..*row }
}

impl From<&Row<'_>> for SavedRow {
    fn from(row: &Row) -> Self {
        Self {
            scalars: scalars_of(row),
            theta: row.theta.to_vec(),
            gradient: row.gradient.to_vec(),
            state: row.state.to_vec(),
        }
    }
}

impl SavedRow {
    /// As `from`, without allocating.
    pub fn copy_from(&mut self, row: &Row) {
        self.scalars = scalars_of(row);
        row.theta.clone_into(&mut self.theta);
        row.gradient.clone_into(&mut self.gradient);
        row.state.clone_into(&mut self.state);
    }

    pub fn row(&self) -> Row<'_> {
        Row { theta: &self.theta, gradient: &self.gradient, state: &self.state, ..self.scalars }
    }
}
