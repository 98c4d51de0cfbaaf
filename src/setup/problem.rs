//! Builds the problem that the settings describe.

use super::reader::Reader;
use super::table::{
    CLASSES, DATA, DECIMAL, DEGREE, FEATURES, FUNCTION, GENERATE, HOLDOUT, IGNORE, LOSS, MAXIMIZE, MODEL,
    NO_INTERCEPT, NOISE, POINTS, POSITIVE, ROWS, SEED, SPLIT, STANDARDIZE, SUBJECT_TO, TARGET,
};
use super::{Entry, network};
use crate::data::{self, Choice, DataShape, Dataset, DecimalMark, Holdout, Recipe, Split, Table, TargetKind};
use crate::formula::{Formula, Relation, names};
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::objective::{
    AnyModel, Constraint, Fit, FormulaModel, Function, LinearModel, Loss, MAX_PARAMETERS, Objective, Piece,
    Problem,
};
use crate::real::Real;
use crate::setting::{Setting, SettingValues};
use std::sync::Arc;

/// An objective or a model, with the names of its parameters.
struct WithParameters<T> {
    names: Vec<String>,
    inner: T,
}

/// `table` is the problem's data, if it has any. What the user should know about how it was read is added to
/// `notes`.
pub fn build(reader: &Reader, table: Option<&Table>, notes: &mut Vec<Message>) -> Result<Problem> {
    let WithParameters { names, inner: objective } = match (reader.text(FUNCTION), table) {
        (Some(text), _) => function(text, reader)?,
        (None, Some(table)) => fit(reader, table, notes)?,
        (None, None) => return Err(msg!("setup-no-problem").into()),
    };
    let region = FeasibleRegion::of(reader, &names).map_err(within(SUBJECT_TO))?;
    Ok(Problem::new(names, objective, region.constraints, region.boundary, reader.flag(MAXIMIZE)))
}

/// The data, whether typed, generated or read. None for a function.
pub fn table(reader: &Reader) -> Result<Option<Arc<Table>>> {
    if let Some(text) = reader.text(POINTS) {
        let table = data::points(text).map_err(within(POINTS))?;
        return Ok(Some(Arc::new(table)));
    }
    if let Some(shape) = shape(reader) {
        let table = data::generate(Recipe {
            shape,
            rows: reader.count(ROWS).unwrap_or(shape.default_rows()),
            noise: reader.optional_number(NOISE).map(Real::value),
            classes: reader.count(CLASSES),
            seed: reader.count(SEED).unwrap_or_default(),
        })?;
        return Ok(Some(Arc::new(table)));
    }
    if reader.given(DATA).is_none() {
        return Ok(None);
    }
    Ok(reader.setup.table.clone())
}

/// None unless the data is generated.
pub fn shape(reader: &Reader) -> Option<DataShape> {
    DataShape::named(reader.choice(GENERATE))
}

/// Generated classes have a default of their own.
pub fn loss(reader: &Reader) -> Loss {
    if reader.given(LOSS).is_none() && reader.given(CLASSES).is_some() {
        return Loss::Softmax;
    }
    if reader.given(LOSS).is_none() && shape(reader).is_some_and(DataShape::is_not_linear) {
        return Loss::Logistic;
    }
    Loss::named(reader.choice(LOSS)).unwrap_or(Loss::HalfMse)
}

/// Every run of a race holds out the first run's rows.
pub fn holdout(reader: &Reader) -> Option<Holdout> {
    let split = Split::named(reader.given(SPLIT).map_or(SPLIT.default?, |entry| &entry.text))?;
    let seed = reader.setup.entry(SEED, 0, 0).and_then(Entry::count).unwrap_or_default();
    let share = reader.number(HOLDOUT);
    (share.value() > 0.0).then_some(Holdout { share, split, seed })
}

/// None for the linear model.
pub fn model_formula(reader: &Reader, table: &Table) -> Result<Option<Formula>> {
    let Some(text) = reader.text(MODEL) else { return Ok(None) };
    let formula = Formula::parse(text, table.names()).map_err(within(MODEL))?;
    Ok(Some(formula))
}

/// Which columns of the table are used, and how they are read.
pub fn column_choice<'a>(reader: &Reader<'a>, model: Option<&'a Formula>) -> Choice<'a> {
    Choice {
        target: reader.text(TARGET),
        features: reader.text(FEATURES),
        ignore: reader.text(IGNORE),
        model_names: model.map(|formula| formula.names.as_slice()),
        decimal: DecimalMark::named(reader.choice(DECIMAL)),
        targets: loss(reader).targets(),
        degree: reader.count(DEGREE),
        holdout: holdout(reader),
        positive: reader.text(POSITIVE),
        standardize: reader.flag(STANDARDIZE),
    }
}

fn function(text: &str, reader: &Reader) -> Result<WithParameters<Objective>> {
    let formula = Formula::parse(text, &[]).map_err(within(FUNCTION))?;
    let mut names = parameters(&formula, &[]).map_err(within(FUNCTION))?;
    if formula.declared > 0 {
        names.truncate(formula.declared);
    } else {
        add_names_from_constraints(&mut names, reader);
        refuse_too_many(names.len())?;
    }
    let formula = with_inputs(&formula, &names).map_err(within(FUNCTION))?;
    let title = match &formula.title {
        Some(title) if !names.contains(title) => title.clone(),
        _ => "f".to_owned(),
    };
    let derivatives = formula.differentiate(names.len());
    let function = Function { title, text: formula.to_string(), derivatives };
    Ok(WithParameters { names, inner: Objective::Function(Box::new(function)) })
}

/// Minimising x on a disc has two parameters, although the formula names one. A constraint that shares no
/// name with the formula adds none.
fn add_names_from_constraints(parameters: &mut Vec<String>, reader: &Reader) {
    let mut mentioned = Vec::new();
    for text in reader.all(SUBJECT_TO) {
        // One that cannot be read is reported when the constraints are built.
        for relation in Formula::relations(text, parameters).unwrap_or_default() {
            if parameters.iter().any(|name| relation.excess.uses(name)) {
                mentioned.extend(relation.excess.names);
            }
        }
    }
    for name in mentioned {
        if !parameters.iter().any(|known| names::same(known, &name)) {
            parameters.push(name);
        }
    }
    names::sort_naturally(parameters);
}

fn fit(reader: &Reader, table: &Table, notes: &mut Vec<Message>) -> Result<WithParameters<Objective>> {
    let formula = model_formula(reader, table)?;
    let (data, notes_on_data) = data::select(table, &column_choice(reader, formula.as_ref()))?;
    notes.extend(notes_on_data);
    notes.extend(note_on_classes(&data, loss(reader)));
    let WithParameters { names, inner: model } = if let Some(formula) = &formula {
        if loss(reader) == Loss::Softmax {
            return Err(msg!("softmax-needs-outputs").into());
        }
        formula_model(formula, table, &data).map_err(within(MODEL))?
    } else if let Some(network) = network::build(reader, &data)? {
        WithParameters { names: network.parameter_names(), inner: AnyModel::Network(network) }
    } else {
        linear_model(data.width(), !reader.flag(NO_INTERCEPT))?
    };
    if formula.is_some() {
        notes.push(msg!("note-parameters", names = Message::list(&names)));
    }
    let fit = Fit::new(data, model, loss(reader), names.len())?;
    Ok(WithParameters { names, inner: Objective::Fit(fit) })
}

/// None where it goes without saying.
fn note_on_classes(data: &Dataset, loss: Loss) -> Option<Message> {
    match (loss.targets(), data.classes.as_deref()?) {
        (TargetKind::TwoClasses, [negative, positive]) if negative == "-1" && positive == "1" => None,
        (TargetKind::TwoClasses, [negative, positive]) => {
            Some(msg!("note-classes", positive = positive, negative = negative))
        }
        (_, classes) => Some(msg!("note-outputs", classes = Message::list(classes))),
    }
}

fn linear_model(features: usize, has_intercept: bool) -> Result<WithParameters<AnyModel>> {
    refuse_too_many(features + usize::from(has_intercept))?;
    let mut names = match features {
        1 if has_intercept => vec!["w".to_owned()],
        1 => vec!["θ".to_owned()],
        _ => (1..=features).map(|index| format!("w{index}")).collect(),
    };
    if has_intercept {
        names.push("b".to_owned());
    }
    Ok(WithParameters { names, inner: AnyModel::Linear(LinearModel { features, has_intercept }) })
}

fn formula_model(formula: &Formula, table: &Table, data: &Dataset) -> Result<WithParameters<AnyModel>> {
    if formula.names.contains(&data.target) {
        return Err(msg!("data-target-as-feature", column = &data.target).into());
    }
    let names = parameters(formula, table.names())?;
    let inputs = [names.as_slice(), &data.features].concat();
    let model = FormulaModel::new(&with_inputs(formula, &inputs)?, names.len());
    Ok(WithParameters { names, inner: AnyModel::Formula(Box::new(model)) })
}

/// The constraints, and the smooth pieces that they are made of.
#[derive(Default)]
struct FeasibleRegion {
    constraints: Vec<Constraint>,
    boundary: Vec<Piece>,
}

impl FeasibleRegion {
    fn of(reader: &Reader, names: &[String]) -> Result<Self> {
        let mut region = Self::default();
        for text in reader.all(SUBJECT_TO) {
            refuse_too_many(names.len())?;
            for relation in Formula::relations(text, names)? {
                region.add(relation, names)?;
            }
        }
        Ok(region)
    }

    fn add(&mut self, relation: Relation, names: &[String]) -> Result<()> {
        let Relation { excess, equality, text } = relation;
        let excess = with_inputs(&excess, names)?;
        let pieces = if equality { Some(vec![excess.clone()]) } else { excess.pieces() };
        let owner = self.constraints.len();
        self.constraints.push(Constraint {
            text,
            equality,
            excess: excess.differentiate(names.len()),
            is_too_jagged: pieces.is_none(),
        });
        for piece in pieces.unwrap_or_default() {
            self.boundary.push(Piece { owner, equality, excess: piece.differentiate(names.len()) });
        }
        Ok(())
    }
}

/// The names of `formula` that are not `columns`: those declared, then the rest in natural order.
fn parameters(formula: &Formula, columns: &[String]) -> Result<Vec<String>> {
    let mut parameters = formula.names.clone();
    names::sort_naturally(&mut parameters[formula.declared..]);
    parameters.retain(|name| !columns.contains(name));
    refuse_too_many(parameters.len())?;
    if parameters.is_empty() {
        return Err(msg!("formula-no-parameters").into());
    }
    Ok(parameters)
}

fn refuse_too_many(count: usize) -> Result<()> {
    if count > MAX_PARAMETERS {
        return Err(msg!("too-many-parameters", count = count, limit = MAX_PARAMETERS).into());
    }
    Ok(())
}

/// `formula` as a function of `inputs`, which must include all its names.
fn with_inputs(formula: &Formula, inputs: &[String]) -> Result<Formula> {
    formula.over(inputs).map_err(|name| {
        let error = Error::from(msg!("formula-unknown-name", name = &name, names = Message::list(inputs)));
        error.suggest(&name, inputs.iter().map(String::as_str))
    })
}

fn within(setting: &'static Setting) -> impl Fn(Error) -> Error {
    move |error| error.within(setting.name)
}

#[cfg(test)]
mod tests {
    use crate::setup::Scene;
    use crate::setup::testing::{scene, setup};

    fn names(settings: &str) -> Vec<String> {
        scene(settings).problem_of(0).names.clone()
    }

    #[test]
    fn parameters_are_in_natural_order_unless_they_are_declared() {
        assert_eq!(names("function=x10^2+x2^2"), ["x2", "x10"]);
        assert_eq!(names("function=f(y,x)=x^2+y^2"), ["y", "x"]);
    }

    #[test]
    fn a_constraint_that_shares_a_parameter_may_add_another() {
        assert_eq!(names("function=y subject-to=x^2+y^2<=1"), ["x", "y"]);
        assert!(Scene::open(setup("function=y^2 subject-to=x<=1")).is_err());
    }

    #[test]
    fn a_lone_weight_is_theta() {
        assert_eq!(names("points=1,2;3,4 no-intercept"), ["θ"]);
        assert_eq!(names("points=1,2;3,4"), ["w", "b"]);
    }

    #[test]
    fn a_models_columns_are_not_parameters() {
        assert_eq!(names("points=1,2;3,4 model=b*x^2+a"), ["a", "b"]);
    }
}
