//! Builds the problem that the settings describe.

use super::reader::Reader;
use super::table::*;
use crate::data::{self, Choice, Dataset, DecimalMark, Shape, Table};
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

fn about(setting: &'static Setting) -> impl Fn(Error) -> Error {
    move |error| error.within(setting.name)
}

/// The problem, and what the user should know about how it was read. `table` is its data, if it has any.
pub fn build(reader: &Reader, table: Option<&Table>) -> Result<(Problem, Vec<Message>)> {
    let mut notes = Vec::new();
    let (names, objective) = match reader.text(FUNCTION) {
        Some(text) => function(text, reader)?,
        None => fit(reader, table.ok_or_else(|| msg!("setup-no-problem"))?, &mut notes)?,
    };
    let mut constraints = Vec::new();
    let mut boundary = Vec::new();
    for text in reader.all(SUBJECT_TO) {
        for relation in Formula::relations(text, &names).map_err(about(SUBJECT_TO))? {
            let (constraint, pieces) =
                constraint(relation, &names, constraints.len()).map_err(about(SUBJECT_TO))?;
            constraints.push(constraint);
            boundary.extend(pieces);
        }
    }
    Ok((Problem::new(names, objective, constraints, boundary, reader.flag(MAXIMIZE)), notes))
}

fn refuse_too_many(count: usize) -> Result<()> {
    if count > MAX_PARAMETERS {
        return Err(msg!("too-many-parameters", count = count, limit = MAX_PARAMETERS).into());
    }
    Ok(())
}

/// The names of `formula` that are not `columns`: those declared, then the rest in natural order.
fn parameters(formula: &Formula, columns: &[String]) -> Result<Vec<String>> {
    let (declared, rest) = formula.names.split_at(formula.declared);
    let mut rest = rest.to_vec();
    names::sort_naturally(&mut rest);
    let all: Vec<String> =
        declared.iter().cloned().chain(rest).filter(|name| !columns.contains(name)).collect();
    refuse_too_many(all.len())?;
    if all.is_empty() { Err(msg!("formula-no-parameters").into()) } else { Ok(all) }
}

fn over(formula: &Formula, inputs: &[String]) -> Result<Formula> {
    formula.over(inputs).map_err(|name| {
        let error = Error::from(msg!("formula-unknown-name", name = &name, names = Message::list(inputs)));
        error.suggest(&name, inputs.iter().map(String::as_str))
    })
}

fn function(text: &str, reader: &Reader) -> Result<(Vec<String>, Objective)> {
    let formula = Formula::parse(text, &[]).map_err(about(FUNCTION))?;
    let mut names = parameters(&formula, &[]).map_err(about(FUNCTION))?;
    if formula.declared > 0 {
        names.truncate(formula.declared);
    } else {
        // Minimising x on a disc has two parameters, although the formula names one.
        let relations =
            reader.all(SUBJECT_TO).filter_map(|text| Formula::relations(text, &names).ok()).flatten();
        let shared = relations.filter(|relation| names.iter().any(|name| relation.excess.uses(name)));
        let extra: Vec<String> = shared.flat_map(|relation| relation.excess.names).collect();
        for name in extra {
            if !names.iter().any(|known| names::same(known, &name)) {
                names.push(name);
            }
        }
        names::sort_naturally(&mut names);
        refuse_too_many(names.len())?;
    }
    let formula = over(&formula, &names).map_err(about(FUNCTION))?;
    let title =
        formula.title.clone().filter(|title| !names.contains(title)).unwrap_or_else(|| "f".to_owned());
    let function =
        Function { title, text: formula.to_string(), derivatives: formula.differentiate(names.len()) };
    Ok((names, Objective::Function(Box::new(function))))
}

/// None for a formula.
pub fn table(reader: &Reader) -> Result<Option<Arc<Table>>> {
    if let Some(text) = reader.text(POINTS) {
        return data::points(text).map(|table| Some(Arc::new(table))).map_err(about(POINTS));
    }
    if let Some(shape) = reader.text(GENERATE).and_then(Shape::named) {
        let seed = reader.count(SEED).unwrap_or_default();
        let rows = reader.count(ROWS).unwrap_or_default();
        let noise = reader.optional_number(NOISE).map(Real::value);
        return data::generate(shape, rows, noise, seed)
            .map(|table| Some(Arc::new(table)))
            .map_err(about(ROWS));
    }
    if reader.given(DATA).is_none() {
        return Ok(None);
    }
    Ok(reader.setup.table.clone())
}

pub fn loss(reader: &Reader) -> Loss {
    Loss::named(reader.choice(LOSS)).unwrap_or(Loss::HalfMse)
}

pub fn model(reader: &Reader, table: &Table) -> Result<Option<Formula>> {
    reader.text(MODEL).map(|text| Formula::parse(text, table.names())).transpose().map_err(about(MODEL))
}

pub fn choice<'a>(reader: &Reader<'a>, model: Option<&'a Formula>) -> Choice<'a> {
    let classify = loss(reader).classifies();
    Choice {
        target: reader.text(TARGET),
        features: reader.text(FEATURES),
        ignore: reader.text(IGNORE),
        model_names: model.map(|formula| formula.names.as_slice()),
        decimal: DecimalMark::named(reader.choice(DECIMAL)),
        classify,
        positive: reader.text(POSITIVE),
        standardize: reader.flag(STANDARDIZE),
    }
}

fn fit(reader: &Reader, table: &Table, notes: &mut Vec<Message>) -> Result<(Vec<String>, Objective)> {
    let formula = model(reader, table)?;
    let (data, note) = data::select(table, &choice(reader, formula.as_ref()))?;
    notes.extend(note);
    notes.extend(
        data.classes
            .as_ref()
            .filter(|labels| **labels != ["-1", "1"])
            .map(|[low, high]| msg!("note-classes", positive = high, negative = low)),
    );
    let (names, model) = match &formula {
        Some(formula) => modelled(formula, table, &data).map_err(about(MODEL))?,
        None => linear(data.width(), !reader.flag(NO_INTERCEPT))?,
    };
    if formula.is_some() {
        notes.push(msg!("note-parameters", names = Message::list(&names)));
    }
    let fit = Fit::new(data, model, loss(reader), names.len())?;
    Ok((names, Objective::Fit(fit)))
}

fn linear(width: usize, intercept: bool) -> Result<(Vec<String>, AnyModel)> {
    refuse_too_many(width + usize::from(intercept))?;
    let weight = |index: usize| match (width, intercept) {
        (1, false) => "θ".to_owned(),
        (1, true) => "w".to_owned(),
        _ => format!("w{index}"),
    };
    Ok((
        (1..=width).map(weight).chain(intercept.then(|| "b".to_owned())).collect(),
        AnyModel::Linear(LinearModel { features: width, has_intercept: intercept }),
    ))
}

fn modelled(formula: &Formula, table: &Table, data: &Dataset) -> Result<(Vec<String>, AnyModel)> {
    if formula.names.contains(&data.target) {
        return Err(msg!("data-target-as-feature", column = &data.target).into());
    }
    let names = parameters(formula, table.names())?;
    let formula = over(formula, &[names.as_slice(), &data.features].concat())?;
    let model = FormulaModel::new(&formula, names.len());
    Ok((names, AnyModel::Formula(Box::new(model))))
}

/// The constraint at `place` among the problem's, and its pieces.
fn constraint(relation: Relation, names: &[String], place: usize) -> Result<(Constraint, Vec<Piece>)> {
    let Relation { excess, equality, text } = relation;
    let excess = over(&excess, names)?;
    let pieces = if equality { Some(vec![excess.clone()]) } else { excess.pieces() };
    let constraint = Constraint {
        text,
        equality,
        excess: excess.differentiate(names.len()),
        is_too_jagged: pieces.is_none(),
    };
    let piece =
        |formula: &Formula| Piece { owner: place, equality, excess: formula.differentiate(names.len()) };
    Ok((constraint, pieces.iter().flatten().map(piece).collect()))
}
