//! A small class's homework, for unit tests.

use super::{Key, Pattern, Task};
use crate::message::{Lang, Result, number};
use crate::report::Column;
use crate::setup::testing::scene;

pub fn try_key(settings: &str, names: &[&str]) -> Result<Key> {
    let pattern = Pattern::new(&scene(settings))?;
    let mut key = Key::new(&pattern, 3, Lang::En);
    key.add_students(&pattern, &names.iter().map(ToString::to_string).collect::<Vec<_>>())?;
    Ok(key)
}

pub fn key(settings: &str, names: &[&str]) -> Key {
    try_key(settings, names).unwrap()
}

/// The table of `task` with every cell right, under no caption.
pub fn worked(task: &Task) -> String {
    let plan = &task.scene.plans[0];
    let columns = Column::of_worksheet(plan);
    let keys: Vec<String> = columns.iter().map(|column| column.key(&plan.problem)).collect();
    let mut lines = vec![keys.join(",")];
    for row in &task.rows {
        let cell = |column: &Column| match column.value(plan, &row.row()) {
            Some(value) => number::fixed(value, 3),
            None => row.scalars.t.to_string(),
        };
        lines.push(columns.iter().map(cell).collect::<Vec<_>>().join(","));
    }
    lines.join("\n")
}
