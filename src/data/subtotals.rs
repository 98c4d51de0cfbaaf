//! Takes out the subtotals that a spreadsheet puts among the rows.

use super::Table;
use super::block::Cell;
use super::cell::CellKind;

/// A subtotal is called some kind of total, and holds the sums of the rows since the last one.
pub fn remove(table: &mut Table) {
    if !table.blocks.iter().any(|block| block.texts.mentions_total()) {
        return;
    }
    let numeric: Vec<usize> = (0..table.names.len()).filter(|column| table.is_numeric(*column)).collect();
    let (mut sums, mut removed) = (vec![0.0; numeric.len()], Vec::new());
    for block in &mut table.blocks {
        let mut row = 0;
        while row < block.len() {
            let cells = || numeric.iter().map(|column| block.cell(row, *column));
            let numbers = || cells().zip(&sums).filter(|(cell, _)| cell.kind.is_number());
            let is_total =
                |cell: Cell| cell.kind == CellKind::Text && cell.text().to_lowercase().contains("total");
            let adds_up = numbers().all(|(cell, sum)| (cell.value - sum).abs() <= 1e-9 * f64::abs(*sum))
                && numbers().any(|(cell, _)| cell.value != 0.0);
            if adds_up && (0..block.width).any(|column| is_total(block.cell(row, column))) {
                removed.push(block.remove_row(row));
                sums.fill(0.0);
            } else {
                let numbers = sums.iter_mut().zip(cells()).filter(|(_, cell)| cell.kind.is_number());
                numbers.for_each(|(sum, cell)| *sum += cell.value);
                row += 1;
            }
        }
    }
    table.file.iter_mut().for_each(|form| form.ignored_lines.extend(&removed));
}
