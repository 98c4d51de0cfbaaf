//! How different two students' problems are.

use crate::descent::{Plan, SavedRow};
use crate::message::number;
use crate::real::{Real, values};
use std::collections::HashSet;

/// What has been given out so far.
#[derive(Default)]
pub struct Taken {
    tables: HashSet<String>,
    /// Each problem's numbers, with each of them in turn left out.
    all_but_one: HashSet<Vec<Option<u64>>>,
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

    pub fn add(&mut self, plan: &Plan, rows: &[SavedRow], decimals: u32) {
        self.tables.insert(table(rows, decimals));
        self.all_but_one.extend(all_but_one(plan));
    }
}

/// Whether miscopying a single number could turn the one problem into the other.
pub fn is_one_slip_from(first: &Plan, second: &Plan) -> bool {
    numbers(first).iter().zip(numbers(second)).filter(|(own, other)| **own != *other).count() <= 1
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
