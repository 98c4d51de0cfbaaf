//! The one table of settings. The optimizers add their own.

use super::{ColorChoice, Glyphs, View};
use crate::data::{DecimalMark, Shape};
use crate::descent::optimizer::Optimizer;
use crate::descent::{LineSearch, Order};
use crate::message::{Error, Lang, Result};
use crate::msg;
use crate::objective::Loss;
use crate::setting::Kind::{Choice, Count, Flag, Number, Path, Repeated, Text};
use crate::setting::Range::{NonNegative, Positive};
use crate::setting::Scope::{Hyper, Presentation, Problem, Script, Source, Stop, Variant};
use crate::setting::Setting;
use std::sync::LazyLock;

macro_rules! settings {
    ($($name:ident = $setting:expr;)+) => {
        $(pub const $name: &Setting = &$setting;)+
        const GENERAL: &[&Setting] = &[$($name),+];
    };
}

settings! {
    EXAMPLE = Setting::new("example", Script, Text("NAME"));
    SETUP = Setting::new("setup", Script, Path);
    FUNCTION = Setting::new("function", Source, Text("FORMULA"));
    DATA = Setting::new("data", Source, Path);
    POINTS = Setting::new("points", Source, Text("LIST"));
    GENERATE = Setting::new("generate", Source, Choice(Shape::names));
    ROWS = Setting::new("rows", Problem, Count { least: 1 }).or("40");
    NOISE = Setting::new("noise", Problem, Number(NonNegative));
    DECIMAL = Setting::new("decimal", Problem, Choice(DecimalMark::names));
    SHEET = Setting::new("sheet", Problem, Text("NAME"));
    SKIP = Setting::new("skip", Problem, Count { least: 0 });
    TARGET = Setting::new("target", Problem, Text("COLUMN"));
    FEATURES = Setting::new("features", Problem, Text("A,B"));
    IGNORE = Setting::new("ignore", Problem, Text("A,B"));
    MODEL = Setting::new("model", Problem, Text("FORMULA"));
    NO_INTERCEPT = Setting::new("no-intercept", Problem, Flag);
    STANDARDIZE = Setting::new("standardize", Variant, Flag);
    LOSS = Setting::new("loss", Variant, Choice(Loss::names)).or("half-mse");
    POSITIVE = Setting::new("positive", Problem, Text("LABEL"));
    MAXIMIZE = Setting::new("maximize", Problem, Flag);
    SUBJECT_TO = Setting::new("subject-to", Problem, Repeated("CONSTRAINT"));
    START = Setting::new("start", Problem, Text("LIST"));
    SEED = Setting::new("seed", Variant, Count { least: 0 }).or("0");
    LR = Setting::number("lr", "γ", Positive).or_automatic();
    OPTIMIZER = Setting::new("optimizer", Hyper, Choice(optimizer_names)).or("gd");
    SCHEDULE = Setting::new("schedule", Hyper, Text("NAME|FORMULA")).or("constant");
    HORIZON = Setting::new("horizon", Hyper, Count { least: 1 });
    LINE_SEARCH = Setting::new("line-search", Hyper, Choice(LineSearch::names)).off_with("none");
    BATCH = Setting::new("batch", Hyper, Count { least: 1 }).off_with("full");
    ORDER = Setting::new("order", Hyper, Choice(Order::names)).or("shuffle");
    DELTA = Setting::number("delta", "δ", Positive).or("1");
    L2 = Setting::number("l2", "λ", NonNegative).or("0");
    PENALTY = Setting::number("penalty", "μ", Positive).off_with("none");
    STEPS = Setting::new("steps", Stop, Count { least: 0 }).written("T");
    EPOCHS = Setting::new("epochs", Stop, Count { least: 0 });
    TOL = Setting::new("tol", Stop, Number(NonNegative)).off_with("none").or_automatic();
    AT = Setting::new("at", Script, Repeated("T:KEY=VALUE"));
    VS = Setting::new("vs", Script, Repeated("KEY=VALUE"));
    VIEW = Setting::new("view", Presentation, Choice(View::names));
    AXES = Setting::new("axes", Presentation, Text("A,B"));
    ZOOM = Setting::new("zoom", Presentation, Number(Positive)).or("1");
    SCALE = Setting::new("scale", Presentation, Choice(|| vec!["linear", "log"]));
    SPEED = Setting::new("speed", Presentation, Number(Positive)).or("2").off_with("max");
    LANG = Setting::new("lang", Presentation, Choice(|| Lang::ALL.map(Lang::code).to_vec()));
    GLYPHS = Setting::new("glyphs", Presentation, Choice(Glyphs::names));
    COLOR = Setting::new("color", Presentation, Choice(ColorChoice::names)).or("auto");
}

/// `gd`, with batches of one row unless another size is given.
pub const SGD: &str = "sgd";

/// An automatic rate is chosen anew when one of these changes.
pub const BEAR_ON_RATE: [&Setting; 7] = [OPTIMIZER, BATCH, LINE_SEARCH, LOSS, STANDARDIZE, PENALTY, L2];

fn optimizer_names() -> Vec<&'static str> {
    Optimizer::ALL.iter().map(|optimizer| optimizer.name()).chain([SGD]).collect()
}

/// Every setting once, the optimizers' own right after `optimizer`.
pub fn all() -> Vec<&'static Setting> {
    static ALL: LazyLock<Vec<&'static Setting>> = LazyLock::new(gathered);
    ALL.clone()
}

fn gathered() -> Vec<&'static Setting> {
    let (before, after) =
        GENERAL.split_at(GENERAL.iter().position(|setting| *setting == SCHEDULE).unwrap_or(0));
    let mut all = before.to_vec();
    for setting in Optimizer::ALL.iter().flat_map(|optimizer| optimizer.about().settings) {
        if !all.contains(&setting) {
            all.push(setting);
        }
    }
    [&all, after].concat()
}

/// Finds a setting by name, forgiving `--`, `_` and capitals.
pub fn named(name: &str) -> Result<&'static Setting> {
    let (all, plain) = (all(), name.trim_start_matches("--").replace('_', "-").to_lowercase());
    let plain = if ["γ", "rate", "learning-rate"].contains(&plain.as_str()) { LR.name } else { &plain };
    let unknown = || {
        Error::from(msg!("setting-unknown", name = name))
            .suggest(plain, all.iter().map(|setting| setting.name))
    };
    all.iter().copied().find(|setting| setting.name == plain).ok_or_else(unknown)
}
