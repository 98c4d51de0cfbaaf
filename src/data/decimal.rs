//! Settles whether a column is written with decimal points or decimal commas.

use super::Table;
use super::cell::CellKind;
use crate::message::{Result, number};
use crate::msg;

crate::named_choices! {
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
        let (points, commas) = (self.count(column, CellKind::Point), self.count(column, CellKind::Comma));
        let own = (points + commas > 0).then_some(if commas > points {
            DecimalMark::Comma
        } else {
            DecimalMark::Point
        });
        if let Some(mark) = given.or(own) {
            let (stray, why) = match mark {
                DecimalMark::Comma => (CellKind::Point, msg!("data-stray-point")),
                DecimalMark::Point => (CellKind::Comma, msg!("data-stray-comma")),
            };
            return self.refuse_cells(column, stray, |_| why.clone()).map(|()| mark);
        }
        if self.count(column, CellKind::PointOrThousands) + self.count(column, CellKind::CommaOrThousands)
            == 0
        {
            return Ok(DecimalMark::Point);
        }
        let doubtful: &[CellKind] = match (self.has(CellKind::Point), self.has(CellKind::Comma)) {
            (false, true) => return Ok(DecimalMark::Comma),
            (true, false) => &[],
            (false, false)
                if !self.blocks.iter().any(|block| block.has_decorated_number[column])
                    && !self.has_semicolons() =>
            {
                &[CellKind::CommaOrThousands]
            }
            _ => &[CellKind::CommaOrThousands, CellKind::PointOrThousands],
        };
        for kind in doubtful {
            self.refuse_cells(column, *kind, |cell| {
                msg!(
                    "data-ambiguous",
                    small = number::full(cell.value),
                    large = number::fixed(1000.0 * cell.value, 0)
                )
            })?;
        }
        Ok(DecimalMark::Point)
    }

    fn has(&self, kind: CellKind) -> bool {
        (0..self.names.len()).any(|column| self.count(column, kind) > 0 && self.is_numeric(column))
    }

    /// Semicolons suggest a spreadsheet that writes decimal commas, and so `1.250` for a thousand and more.
    fn has_semicolons(&self) -> bool {
        self.file.as_ref().is_some_and(|form| form.separator == b';')
    }

    /// Whether it has semicolons, and every dot in it could be a thousands mark.
    pub fn has_only_doubtful_dots(&self) -> bool {
        self.has_semicolons()
            && self.has(CellKind::PointOrThousands)
            && !self.has(CellKind::Point)
            && !self.has(CellKind::Comma)
    }
}
