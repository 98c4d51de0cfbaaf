//! The circumstances under which a setting applies.

/// A fact about one run at one step. `setup::applies` says whether it holds, and what would make it hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    Always,
    /// A model is fitted to data, as opposed to a function being minimised.
    Fit,
    /// The data comes from this very setting.
    IsTheDataSource,
    DataFile,
    GeneratedData,
    LinearModel,
    Classifier,
    HuberLoss,
    Constraints,
    Batches,
    NoBatches,
    RandomBatches,
    /// The data, the start or the batches are drawn at random.
    Randomness,
    /// The schedule's formula has a T.
    ScheduleWithHorizon,
    OptimizerTakesIt,
    LengthInSteps,
    LengthInEpochs,
}
