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
    /// Its shape can have any number of classes.
    GeneratedClasses,
    /// It is linear or a network, and not typed as a formula.
    BuiltInModel,
    HiddenLayers,
    /// A network's start is drawn, and not typed.
    DrawnWeights,
    Holdout,
    /// A fit without `maximize`.
    Minimised,
    /// It tells two classes apart.
    Classifier,
    HuberLoss,
    Constraints,
    Batches,
    NoBatches,
    RandomBatches,
    /// The data, the held-out rows, the start or the batches are drawn at random.
    Randomness,
    /// The schedule's formula has a T.
    ScheduleWithHorizon,
    OptimizerTakesIt,
    LengthInSteps,
    LengthInEpochs,
}
