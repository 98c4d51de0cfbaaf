//! The settings that a table is checked under, and those that it may have followed instead.

use super::Sheet;
use super::walk::first_mistake;
use crate::descent::optimizer::{Optimizer, RateScale};
use crate::message::Result;
use crate::msg;
use crate::report::Column;
use crate::setup::table::LR;
use crate::setup::words::parse_entries;
use crate::setup::{Entry, Origin, Scene};

/// Choices on which textbooks and libraries differ. They are tried one at a time, in this order.
const CONVENTIONS: &str = "loss=half-mse loss=mse loss=half-sse loss=sse \
    momentum-form=pytorch momentum-form=keras momentum-form=average \
    eps-inside=true rho=0.9 order=cyclic maximize=true";
/// These two are taken for each other. Any other likeness of optimizers is chance.
const KINDS_OF_MOMENTUM: &str = "optimizer=momentum optimizer=nesterov";

/// The scene to check against. A rate is never guessed, and a start that would be random is the student's.
pub fn scene_to_check_against(scene: Scene, sheet: &Sheet) -> Result<Scene> {
    let is_rate_automatic = scene.setup.entry(LR, 0, 0).is_some_and(Entry::is_automatic_rate);
    // Everyone takes a whole Newton step.
    let is_rate_obvious = scene.plans[0].tuning(0).optimizer.about().scale == RateScale::Curvature;
    if is_rate_automatic && !is_rate_obvious {
        return Err(msg!("check-needs-rate").into());
    }
    if !scene.has_random_start() {
        return Ok(scene);
    }
    let start = written_start(sheet, scene.problem_of(0).size()).ok_or_else(|| msg!("check-needs-start"))?;
    scene.with_entry(Entry::start_at(&start, Origin::User))
}

/// The θ of the first line, if that is numbered 0 or 1 and has all `size` parameters.
fn written_start(sheet: &Sheet, size: usize) -> Option<Vec<f64>> {
    let first = sheet.lines.first().filter(|line| line.number <= 1)?;
    (0..size).map(|index| first.numbers_in(Column::Theta(index)).next()).collect()
}

/// A setting under which the whole table is right.
pub fn that_fits(scene: &Scene, sheet: &Sheet) -> Option<Entry> {
    let mut candidates = parse_entries(CONVENTIONS, Origin::User).ok()?;
    if matches!(scene.plans[0].tuning(0).optimizer, Optimizer::Momentum(_) | Optimizer::Nesterov(_)) {
        candidates.extend(parse_entries(KINDS_OF_MOMENTUM, Origin::User).ok()?);
    }
    candidates.into_iter().find(|candidate| is_right_under(candidate, scene, sheet))
}

fn is_right_under(convention: &Entry, scene: &Scene, sheet: &Sheet) -> bool {
    let Ok(other) = scene.with_entry(convention.clone()) else { return false };
    // A softmax has other parameters than any other loss.
    other.problem_of(0).names == scene.problem_of(0).names
        && matches!(first_mistake(&other.plans[0], sheet, 0), Ok(None))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::testing::{TWO_POINTS, sheet};
    use crate::real::values;
    use crate::setup::testing::{entries, scene};

    #[test]
    fn every_convention_is_a_setting() {
        assert_eq!(entries(CONVENTIONS).len(), 11);
        assert_eq!(entries(KINDS_OF_MOMENTUM).len(), 2);
    }

    #[test]
    fn a_table_worked_without_the_half_fits_mse() {
        let sheet = sheet("t,theta\n0,0\n1,1.00\n2,1.50\n").unwrap();
        assert_eq!(that_fits(&scene(TWO_POINTS), &sheet).unwrap().assignment(), "loss=mse");
    }

    #[test]
    fn a_random_start_gives_way_to_the_students() {
        let scene =
            scene_to_check_against(scene("function=θ^2 lr=0.1"), &sheet("t,theta\n0,3\n").unwrap()).unwrap();
        assert_eq!(values(&scene.plans[0].start), [3.0]);
    }

    #[test]
    fn a_rate_is_needed_except_for_newton() {
        let sheet = sheet("t,theta\n0,3\n").unwrap();
        assert!(scene_to_check_against(scene("function=θ^2"), &sheet).is_err());
        assert!(scene_to_check_against(scene("function=θ^2 optimizer=newton"), &sheet).is_ok());
    }
}
