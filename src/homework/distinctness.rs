//! How different two students' problems are.

use super::Task;
use super::suitability::rows_of;
use crate::data::Table;
use crate::descent::{Plan, SavedRow};
use crate::message::number;
use crate::real::{Real, values};
use crate::setup::table::POINTS;
use crate::setup::{Entry, Origin, Scene};
use std::collections::HashSet;

/// What has been given out so far.
#[derive(Default)]
pub struct Taken {
    tables: HashSet<String>,
    /// Each problem's numbers, with each of them in turn left out.
    all_but_one: HashSet<Vec<Option<u64>>>,
    unsigned: HashSet<Vec<u64>>,
}

impl Taken {
    pub fn count(&self) -> usize {
        self.tables.len()
    }

    /// If so, one student's sheet would do for another.
    pub fn has_table(&self, rows: &[SavedRow], decimals: u32) -> bool {
        self.tables.contains(&table(rows, decimals))
    }

    /// If so, one student who miscopies a number would seem to have worked on another's.
    pub fn has_one_number_away(&self, plan: &Plan) -> bool {
        all_but_one(plan).any(|numbers| self.all_but_one.contains(&numbers))
    }

    /// If so, the same goes for one who loses a minus sign.
    pub fn has_mirror_image(&self, plan: &Plan) -> bool {
        self.unsigned.contains(&unsigned(plan))
    }

    pub fn add(&mut self, plan: &Plan, rows: &[SavedRow], decimals: u32) {
        self.tables.insert(table(rows, decimals));
        self.all_but_one.extend(all_but_one(plan));
        self.unsigned.insert(unsigned(plan));
    }
}

/// Whether miscopying a single number of `own` could give the table of `other`.
pub fn is_one_slip_from(own: &Task, other: &Task, decimals: u32) -> bool {
    let [own_numbers, other_numbers] = [own, other].map(|task| numbers(&task.scene.plans[0]));
    let differences = own_numbers.iter().zip(&other_numbers).filter(|(own, other)| own != other).count();
    // Quite different points can have the same sums, and so the same table.
    let others_table = table(&other.rows, decimals);
    differences <= 1
        || miscopied(&own.scene).any(|scene| table(&rows_of(&scene.plans[0]), decimals) == others_table)
}

pub fn differ_only_in_signs(own: &Task, other: &Task) -> bool {
    unsigned(&own.scene.plans[0]) == unsigned(&other.scene.plans[0])
}

fn unsigned(plan: &Plan) -> Vec<u64> {
    numbers(plan).into_iter().map(|number| number.abs().to_bits()).collect()
}

/// The scene with each number of its points in turn a little off.
fn miscopied(scene: &Scene) -> impl Iterator<Item = Scene> {
    const SLIPS: [f64; 4] = [-1.0, -0.5, 0.5, 1.0];
    let points = scene.setup.text(POINTS).and(scene.table()).map(Table::rows_as_text).unwrap_or_default();
    let mut texts = Vec::new();
    for (row, point) in points.iter().enumerate() {
        for (column, value) in
            point.iter().enumerate().filter_map(|(column, text)| Some((column, text.parse::<f64>().ok()?)))
        {
            for slip in SLIPS {
                let mut wrong = points.clone();
                wrong[row][column] = number::full(value + slip);
                texts.push(wrong.iter().map(|point| point.join(",")).collect::<Vec<_>>().join("; "));
            }
        }
    }
    texts
        .into_iter()
        .filter_map(|text| scene.with_entry(Entry::parse(POINTS, &text, Origin::User).ok()?).ok())
}

fn table(rows: &[SavedRow], decimals: u32) -> String {
    rows.iter()
        .flat_map(|row| &row.theta)
        .map(|theta| number::fixed(*theta, decimals as usize) + " ")
        .collect()
}

/// All that may differ from one student to the next.
fn numbers(plan: &Plan) -> Vec<f64> {
    let mut numbers = values(&plan.start);
    numbers.push(plan.tuning(0).rate.value());
    if let Some(fit) = plan.problem.fit() {
        for (features, target) in fit.data.rows().iter() {
            numbers.extend(features.iter().chain([&target]));
        }
    }
    numbers
}

fn all_but_one(plan: &Plan) -> impl Iterator<Item = Vec<Option<u64>>> {
    let numbers = numbers(plan);
    (0..numbers.len()).map(move |left_out| {
        numbers
            .iter()
            .enumerate()
            .map(|(index, number)| (index != left_out).then_some(number.to_bits()))
            .collect()
    })
}
