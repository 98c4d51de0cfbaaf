//! Takes out the subtotals that a spreadsheet puts among the rows.

use super::Table;
use super::block::Block;
use super::cell::CellKind;

const RELATIVE_TOLERANCE: f64 = 1e-9;

/// A subtotal is called some kind of total, and holds the sums of the rows since the last one.
pub fn remove(table: &mut Table) {
    if !table.blocks.iter().any(|block| block.texts.mentions_total()) {
        return;
    }
    let mut sums = RunningSums::new(table.numeric_columns());
    let mut removed_lines = Vec::new();
    for block in &mut table.blocks {
        let mut row = 0;
        while row < block.len() {
            if sums.are_in(block, row) && is_called_total(block, row) {
                removed_lines.push(block.remove_row(row));
                sums.reset();
            } else {
                sums.add(block, row);
                row += 1;
            }
        }
    }
    table.note_ignored_lines(&removed_lines);
}

fn is_called_total(block: &Block, row: usize) -> bool {
    let mut cells = (0..block.width).map(|column| block.cell(row, column));
    cells.any(|cell| cell.kind == CellKind::Text && cell.text().to_lowercase().contains("total"))
}

/// The sum of each numeric column since the last subtotal.
struct RunningSums {
    columns: Vec<usize>,
    sums: Vec<f64>,
}

impl RunningSums {
    fn new(columns: Vec<usize>) -> Self {
        Self { sums: vec![0.0; columns.len()], columns }
    }

    fn reset(&mut self) {
        self.sums.fill(0.0);
    }

    fn add(&mut self, block: &Block, row: usize) {
        for (column, sum) in self.columns.iter().zip(&mut self.sums) {
            let cell = block.cell(row, *column);
            if cell.kind.is_number() {
                *sum += cell.value;
            }
        }
    }

    /// Whether each number of the row is its column's sum, and not all are zero.
    fn are_in(&self, block: &Block, row: usize) -> bool {
        let mut has_nonzero = false;
        for (column, sum) in self.columns.iter().zip(&self.sums) {
            let cell = block.cell(row, *column);
            if !cell.kind.is_number() {
                continue;
            }
            let is_sum = (cell.value - sum).abs() <= RELATIVE_TOLERANCE * sum.abs();
            if !is_sum {
                return false;
            }
            has_nonzero |= cell.value != 0.0;
        }
        has_nonzero
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ignored_lines(text: &str) -> Vec<u32> {
        Table::of(text).file.unwrap().ignored_lines
    }

    #[test]
    fn each_subtotal_sums_the_rows_since_the_last() {
        assert_eq!(ignored_lines("who,x\nA,1\nB,2\nSubtotal,3\nC,4\nD,5\nSubtotal,9\nE,7\n"), [4, 7]);
    }

    #[test]
    fn a_total_that_does_not_add_up_is_data() {
        assert!(ignored_lines("who,x\nA,1\nB,2\nTotal Recall,4\nC,5\n").is_empty());
    }

    #[test]
    fn a_sum_by_another_name_is_data() {
        assert!(ignored_lines("who,x\nA,1\nB,2\nC,3\nTotal Recall,4\nD,5\n").is_empty());
    }
}
