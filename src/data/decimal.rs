//! Settles whether a column is written with decimal points or decimal commas.

use super::Table;
use super::block::Cell;
use super::cell::CellKind;
use crate::message::{Message, Result, number};
use crate::msg;

crate::named_choices! {
    /// What stands between a number's whole part and its decimals.
    pub enum DecimalMark {
        Comma = "comma",
        Point = "point",
    }
}

impl DecimalMark {
    /// The kind of cell that was read as a decimal but, under this mark, counts thousands.
    pub(super) fn thousands_kind(self) -> CellKind {
        match self {
            Self::Comma => CellKind::PointOrThousands,
            Self::Point => CellKind::CommaOrThousands,
        }
    }
}

impl Table {
    /// The column's own numbers decide; failing that, the rest of the file's; and if nothing does, the user must.
    pub(super) fn decimal_mark(&self, column: usize, given: Option<DecimalMark>) -> Result<DecimalMark> {
        if let Some(mark) = given.or_else(|| self.commoner_mark(column)) {
            self.refuse_other_mark(column, mark)?;
            return Ok(mark);
        }
        if !self.has_ambiguous_number(column) {
            return Ok(DecimalMark::Point);
        }
        let has_points = self.any_numeric_column_has(CellKind::Point);
        let has_commas = self.any_numeric_column_has(CellKind::Comma);
        if has_points != has_commas {
            return Ok(if has_points { DecimalMark::Point } else { DecimalMark::Comma });
        }
        // `1,250` is now in doubt. `1.250` is too, but only where something suggests decimal commas.
        self.refuse_cells(column, CellKind::CommaOrThousands, ambiguity)?;
        let has_decorated_number = self.blocks.iter().any(|block| block.has_decorated_number[column]);
        if has_commas || has_decorated_number || self.has_semicolons() {
            self.refuse_cells(column, CellKind::PointOrThousands, ambiguity)?;
        }
        Ok(DecimalMark::Point)
    }

    /// None if no number in the column shows its mark beyond doubt.
    fn commoner_mark(&self, column: usize) -> Option<DecimalMark> {
        let points = self.count(column, CellKind::Point);
        let commas = self.count(column, CellKind::Comma);
        if commas > points {
            Some(DecimalMark::Comma)
        } else if points > 0 {
            Some(DecimalMark::Point)
        } else {
            None
        }
    }

    fn refuse_other_mark(&self, column: usize, mark: DecimalMark) -> Result<()> {
        match mark {
            DecimalMark::Comma => self.refuse_cells(column, CellKind::Point, |_| msg!("data-stray-point")),
            DecimalMark::Point => self.refuse_cells(column, CellKind::Comma, |_| msg!("data-stray-comma")),
        }
    }

    fn any_numeric_column_has(&self, kind: CellKind) -> bool {
        (0..self.width()).any(|column| self.count(column, kind) > 0 && self.is_numeric(column))
    }

    /// Semicolons suggest a spreadsheet that writes decimal commas, and so `1.250` for a thousand and more.
    fn has_semicolons(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.separator == b';')
    }

    /// Whether it has semicolons, and every dot in it could be a thousands mark.
    pub fn has_only_doubtful_dots(&self) -> bool {
        self.has_semicolons()
            && self.any_numeric_column_has(CellKind::PointOrThousands)
            && !self.any_numeric_column_has(CellKind::Point)
            && !self.any_numeric_column_has(CellKind::Comma)
    }
}

fn ambiguity(cell: &Cell) -> Message {
    msg!("data-ambiguous", small = number::full(cell.value), large = number::fixed(1000.0 * cell.value, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mark_of_first_column(text: &str) -> Option<DecimalMark> {
        Table::of(text).decimal_mark(0, None).ok()
    }

    #[test]
    fn a_column_is_settled_by_its_own_numbers_first() {
        assert_eq!(mark_of_first_column("x;y\n1.250;0.5\n2,5;0.5\n"), Some(DecimalMark::Comma));
    }

    #[test]
    fn the_other_columns_settle_an_ambiguous_one() {
        assert_eq!(mark_of_first_column("x;y\n1.250;0,5\n"), Some(DecimalMark::Comma));
        assert_eq!(mark_of_first_column("x;y\n1.250;0.5\n"), Some(DecimalMark::Point));
    }

    #[test]
    fn a_dot_is_decimal_unless_something_suggests_thousands() {
        assert_eq!(mark_of_first_column("x,y\n1.250,2\n"), Some(DecimalMark::Point));
        assert_eq!(mark_of_first_column("x;y\n1.250;2\n"), None);
        assert_eq!(mark_of_first_column("x,y\n$1.250,2\n"), None);
    }

    #[test]
    fn a_column_with_both_marks_is_refused() {
        assert_eq!(mark_of_first_column("x;y\n1.5;1\n2,5;2\n"), None);
    }
}
