//! The one table of settings. The optimizers add their own.

use super::{ColorChoice, Glyphs, View};
use crate::data::{DataShape, DecimalMark, Split};
use crate::descent::optimizer::OptimizerKind;
use crate::descent::{LineSearch, Order, Schedule};
use crate::message::{Error, Lang, Result};
use crate::msg;
use crate::objective::Loss;
use crate::objective::network::{Activation, Init};
use crate::setting::Range::{BelowOne, NonNegative, Positive};
use crate::setting::Scope::{Hyper, Presentation, Problem, Script, Source, Start, Stop, Variant};
use crate::setting::ValueKind::{Choice, Count, Flag, Number, Path, Repeated, Text};
use crate::setting::{Condition, Derived, Setting, Steps};
use std::sync::LazyLock;

/// Declares each setting as a constant, and lists them in the order of the help and of saved files.
macro_rules! settings {
    ($($name:ident = $setting:expr;)+) => {
        $(pub const $name: &Setting = &$setting;)+
        const GENERAL: &[&Setting] = &[$($name),+];
    };
}

const NEW_PARAMETERS: &[Derived] = &[Derived::Problem, Derived::Parameters, Derived::AutomaticRate];

settings! {
    EXAMPLE = Setting::new("example", Script, Text("NAME"));
    SETUP = Setting::new("setup", Script, Path);

    FUNCTION = Setting::new("function", Source, Text("FORMULA"));
    DATA = Setting::new("data", Source, Path)
        .applies(Condition::IsTheDataSource)
        .invalidating(&[Derived::File, Derived::Table]);
    POINTS = Setting::new("points", Source, Text("LIST"))
        .invalidating(&[Derived::Table]);
    GENERATE = Setting::new("generate", Source, Choice(DataShape::names))
        .applies(Condition::IsTheDataSource)
        .invalidating(&[Derived::Table]);
    ROWS = Setting::new("rows", Problem, Count { least: 1 })
        .applies(Condition::GeneratedData)
        .invalidating(&[Derived::Table]);
    NOISE = Setting::new("noise", Problem, Number(NonNegative))
        .applies(Condition::GeneratedData)
        .invalidating(&[Derived::Table]);
    CLASSES = Setting::new("classes", Problem, Count { least: 2 })
        .applies(Condition::GeneratedClasses)
        .invalidating(&[Derived::Table, Derived::Parameters]);
    DECIMAL = Setting::new("decimal", Problem, Choice(DecimalMark::names))
        .applies(Condition::DataFile);
    SHEET = Setting::new("sheet", Problem, Text("NAME"))
        .applies(Condition::DataFile)
        .invalidating(&[Derived::File, Derived::Table]);
    SKIP = Setting::new("skip", Problem, Count { least: 0 })
        .applies(Condition::DataFile)
        .invalidating(&[Derived::File, Derived::Table]);
    TARGET = Setting::new("target", Problem, Text("COLUMN"))
        .applies(Condition::Fit);
    FEATURES = Setting::new("features", Problem, Text("A,B"))
        .applies(Condition::Fit)
        .invalidating(&[Derived::Parameters]);
    IGNORE = Setting::new("ignore", Problem, Text("A,B"))
        .applies(Condition::Fit)
        .invalidating(&[Derived::Parameters]);
    DEGREE = Setting::new("degree", Variant, Count { least: 1 })
        .default("1")
        .applies(Condition::BuiltInModel)
        .invalidating(NEW_PARAMETERS)
        .in_panel(38)
        .folded_to(180)
        .steps(Steps::ByOne);
    HOLDOUT = Setting::new("holdout", Problem, Number(BelowOne))
        .default("0")
        .applies(Condition::Minimised)
        .in_panel(190)
        .folded();
    SPLIT = Setting::new("split", Problem, Choice(Split::names))
        .default("shuffle")
        .applies(Condition::Holdout)
        .in_panel(191)
        .folded();

    MODEL = Setting::new("model", Problem, Text("FORMULA"))
        .applies(Condition::Fit)
        .invalidating(&[Derived::Parameters]);
    HIDDEN = Setting::new("hidden", Variant, Text("A,B"))
        .off_with("none")
        .applies(Condition::BuiltInModel)
        .invalidating(NEW_PARAMETERS)
        .in_panel(35)
        .folded_to(170);
    ACTIVATION = Setting::new("activation", Variant, Choice(Activation::names))
        .default("tanh")
        .applies(Condition::HiddenLayers)
        .invalidating(&[Derived::Problem, Derived::AutomaticRate])
        .in_panel(36);
    INIT = Setting::new("init", Variant, Text("NAME|DEVIATION"))
        .applies(Condition::DrawnWeights)
        .invalidating(&[Derived::AutomaticRate])
        .in_panel(37)
        .steps(Steps::Among(|| Init::NAMES.to_vec()));
    NO_INTERCEPT = Setting::new("no-intercept", Problem, Flag)
        .applies(Condition::BuiltInModel);
    STANDARDIZE = Setting::new("standardize", Variant, Flag)
        .applies(Condition::Fit)
        .invalidating(&[Derived::Problem, Derived::AutomaticRate])
        .in_panel(120)
        .folded();
    LOSS = Setting::new("loss", Variant, Choice(Loss::names))
        .default("half-mse")
        .applies(Condition::Fit)
        .invalidating(&[Derived::Problem, Derived::AutomaticRate])
        .in_panel(90)
        .folded();
    POSITIVE = Setting::new("positive", Problem, Text("LABEL"))
        .applies(Condition::Classifier);
    MAXIMIZE = Setting::new("maximize", Problem, Flag);
    SUBJECT_TO = Setting::new("subject-to", Problem, Repeated("CONSTRAINT"));
    START = Setting::new("start", Start, Text("LIST"))
        .in_panel(150)
        .folded();
    SEED = Setting::new("seed", Variant, Count { least: 0 })
        .default("0")
        .applies(Condition::Randomness)
        .in_panel_when(160, Condition::RandomBatches)
        .steps(Steps::ByOne);

    LR = Setting::new("lr", Hyper, Number(Positive))
        .symbol("γ")
        .or_automatic()
        .in_panel(10);
    OPTIMIZER = Setting::new("optimizer", Hyper, Choice(optimizer_names))
        .default("gd")
        .invalidating(&[Derived::AutomaticRate])
        .in_panel(30)
        .steps(Steps::Among(OptimizerKind::names));
    SCHEDULE = Setting::new("schedule", Hyper, Text("NAME|FORMULA"))
        .default("constant")
        .in_panel(70)
        .folded()
        .steps(Steps::Among(Schedule::names));
    HORIZON = Setting::new("horizon", Hyper, Count { least: 1 })
        .applies(Condition::ScheduleWithHorizon)
        .in_panel(80);
    LINE_SEARCH = Setting::new("line-search", Hyper, Choice(LineSearch::names))
        .off_with("none")
        .invalidating(&[Derived::AutomaticRate])
        .in_panel_when(130, Condition::NoBatches)
        .folded();
    BATCH = Setting::new("batch", Hyper, Count { least: 1 })
        .off_with("full")
        .applies(Condition::Fit)
        .invalidating(&[Derived::AutomaticRate, Derived::RunLength])
        .in_panel(40)
        .folded()
        .steps(Steps::UpToAllRows);
    ORDER = Setting::new("order", Hyper, Choice(Order::names))
        .default("shuffle")
        .applies(Condition::Batches)
        .in_panel(50);
    DELTA = Setting::new("delta", Hyper, Number(Positive))
        .symbol("δ")
        .default("1")
        .applies(Condition::HuberLoss)
        .in_panel(100);
    L2 = Setting::new("l2", Hyper, Number(NonNegative))
        .symbol("λ")
        .default("0")
        .invalidating(&[Derived::AutomaticRate])
        .in_panel(110)
        .folded();
    L1 = Setting::new("l1", Hyper, Number(NonNegative))
        .symbol("λ₁")
        .default("0")
        .in_panel(111)
        .folded_to(185);
    CLIP = Setting::new("clip", Hyper, Number(Positive))
        .symbol("c")
        .off_with("none")
        .in_panel(112)
        .folded_to(186);
    PENALTY = Setting::new("penalty", Hyper, Number(Positive))
        .symbol("μ")
        .off_with("none")
        .applies(Condition::Constraints)
        .invalidating(&[Derived::AutomaticRate])
        .in_panel(60)
        .folded();

    STEPS = Setting::new("steps", Stop, Count { least: 0 })
        .symbol("T")
        .in_panel_when(20, Condition::LengthInSteps);
    EPOCHS = Setting::new("epochs", Stop, Count { least: 0 })
        .applies(Condition::Fit)
        .in_panel_when(20, Condition::LengthInEpochs);
    TOL = Setting::new("tol", Stop, Number(NonNegative))
        .off_with("none")
        .or_automatic()
        .in_panel(140)
        .folded()
        .steps(Steps::Decades);
    PATIENCE = Setting::new("patience", Stop, Count { least: 1 })
        .off_with("none")
        .applies(Condition::Holdout)
        .in_panel(192)
        .folded();

    AT = Setting::new("at", Script, Repeated("T:KEY=VALUE"));
    VS = Setting::new("vs", Script, Repeated("KEY=VALUE"));

    VIEW = Setting::new("view", Presentation, Choice(View::names));
    AXES = Setting::new("axes", Presentation, Text("A,B"));
    WORKED_ROW = Setting::new("worked-row", Presentation, Count { least: 1 });
    WORKED_WEIGHT = Setting::new("worked-weight", Presentation, Text("NAME"));
    ZOOM = Setting::new("zoom", Presentation, Number(Positive))
        .default("1");
    SCALE = Setting::new("scale", Presentation, Choice(|| vec!["linear", "log"]));
    SPEED = Setting::new("speed", Presentation, Number(Positive))
        .default("2")
        .off_with("max");
    LANG = Setting::new("lang", Presentation, Choice(|| Lang::ALL.map(Lang::code).to_vec()));
    GLYPHS = Setting::new("glyphs", Presentation, Choice(Glyphs::names));
    COLOR = Setting::new("color", Presentation, Choice(ColorChoice::names))
        .default("auto");
}

/// `gd`, with batches of one row unless another size is given.
pub const SGD: &str = "sgd";

/// The two ways to give a run's length. Giving one drops the other.
pub const LENGTHS: [&Setting; 2] = [STEPS, EPOCHS];

fn optimizer_names() -> Vec<&'static str> {
    let mut names = OptimizerKind::names();
    names.push(SGD);
    names
}

fn of_optimizers() -> impl Iterator<Item = &'static Setting> {
    OptimizerKind::ALL.iter().flat_map(|kind| kind.about.settings).copied()
}

/// Every setting once, the optimizers' own right after `optimizer`.
pub fn all() -> &'static [&'static Setting] {
    static ALL: LazyLock<Vec<&'static Setting>> = LazyLock::new(|| {
        let mut all = Vec::new();
        for &setting in GENERAL {
            all.push(setting);
            if setting == OPTIMIZER {
                for own in of_optimizers() {
                    if !all.contains(&own) {
                        all.push(own);
                    }
                }
            }
        }
        all
    });
    &ALL
}

/// The default of `setting`, unless optimizers differ on it.
pub fn only_default(setting: &Setting) -> Option<&'static str> {
    let differs = of_optimizers().any(|other| other == setting && other.default != setting.default);
    if differs { None } else { setting.default }
}

/// Finds a setting by name, forgiving `--`, `_` and capitals.
pub fn named(name: &str) -> Result<&'static Setting> {
    let plain = name.trim_start_matches("--").replace('_', "-").to_lowercase();
    if ["γ", "rate", "learning-rate"].contains(&plain.as_str()) {
        return Ok(LR);
    }
    all().iter().copied().find(|setting| setting.name == plain).ok_or_else(|| {
        Error::from(msg!("setting-unknown", name = name))
            .suggest(&plain, all().iter().map(|setting| setting.name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::{Entry, Origin};

    #[test]
    fn a_name_is_found_however_it_is_spelt() {
        assert_eq!(named("--Line_Search").unwrap(), LINE_SEARCH);
        assert_eq!(named("learning_rate").unwrap(), LR);
        assert!(named("nothing").is_err());
    }

    #[test]
    fn every_default_is_a_value_that_its_setting_takes() {
        for setting in GENERAL.iter().copied().chain(of_optimizers()) {
            if let Some(default) = setting.default {
                assert!(Entry::parse(setting, default, Origin::Default).is_ok(), "{}", setting.name);
            }
        }
    }

    #[test]
    fn no_default_is_named_where_optimizers_differ() {
        assert_eq!(only_default(named("eps").unwrap()), None);
        assert_eq!(only_default(named("momentum").unwrap()), Some("0.9"));
    }
}
