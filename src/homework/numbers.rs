//! Draws a student's numbers: whole or half values, near those of the teacher's problem.

use super::distinctness::Taken;
use super::suitability::{has_no_zero_slope, rows_of, settles, visible_steps};
use crate::check::worksheet::{DEFAULT_STEPS, MAX_LISTED_ROWS};
use crate::message::{Result, number, text};
use crate::msg;
use crate::random::{self, Purpose};
use crate::real::{Real, values};
use crate::setting::{Scope, Setting, Value};
use crate::setup::table::{DATA, LOSS, LR, POINTS, ROWS, SEED, START};
use crate::setup::{Entry, Origin, Scene, Setup};
use rand::rngs::ChaCha8Rng;
use std::collections::HashSet;

/// Nobody works more by hand.
const MAX_STEPS: u64 = 100;
const MAX_PARAMETERS: usize = 50;
/// Of generated data, unless the teacher says otherwise.
const DEFAULT_ROWS: u64 = 4;

const MAX_ATTEMPTS: usize = 2_000;
/// After so many, a table need no longer be ideal, and the rate may differ from a neighbour's.
const PARTICULAR_ATTEMPTS: usize = 40;
/// After so many, a problem may differ from another in a single number.
const DISTANT_ATTEMPTS: usize = 80;
/// The numbers may stray a unit further after each so many attempts.
const ATTEMPTS_PER_WIDENING: usize = 20;
const MAX_WIDENING: f64 = 40.0;

/// The teacher's problem, of which each student gets a variation.
pub struct Pattern {
    /// It lasts as long as the sheet.
    scene: Scene,
    /// The rows of typed or generated data, the target last. Data from a file stays as it is.
    points: Vec<Vec<String>>,
    varies_start: bool,
    is_rate_given: bool,
    seed: u64,
}

/// Generated data gets few enough rows to work by hand.
pub fn default_rows(setup: &mut Setup) -> Result<()> {
    let is_chosen = setup.entry(ROWS, 0, 0).is_some_and(|entry| entry.origin != Origin::Example);
    if is_chosen {
        return Ok(());
    }
    setup.set(0, 0, Entry::new(ROWS, Value::Count(DEFAULT_ROWS), Origin::Example))
}

impl Pattern {
    pub fn new(scene: &Scene) -> Result<Self> {
        let steps = scene.chosen_length().unwrap_or(DEFAULT_STEPS);
        let problem = scene.problem_of(0);
        if scene.plans.len() > 1 {
            return Err(msg!("homework-one-run").into());
        }
        let has_too_many_rows = problem.fit().is_some_and(|fit| fit.data.len() > MAX_LISTED_ROWS);
        if !(1..=MAX_STEPS).contains(&steps) || problem.size() > MAX_PARAMETERS || has_too_many_rows {
            let limits = msg!(
                "homework-too-large",
                steps = MAX_STEPS,
                parameters = MAX_PARAMETERS,
                rows = MAX_LISTED_ROWS
            );
            return Err(limits.into());
        }
        if problem.fit().is_some_and(|fit| fit.data.scaling.is_some()) {
            return Err(msg!("homework-not-exact").into());
        }
        let points = match scene.table() {
            Some(table) if scene.setup.text(DATA).is_none() => table.rows_as_text(),
            _ => Vec::new(),
        };
        if points.is_empty() && !is_listed_exactly(scene) {
            return Err(msg!("homework-not-exact").into());
        }
        let rate_origin = scene.setup.entry(LR, 0, 0).map(|entry| entry.origin);
        Ok(Self {
            scene: scene.lasting(steps)?,
            varies_start: points.is_empty() || scene.has_random_start(),
            points,
            is_rate_given: matches!(rate_origin, Some(Origin::User | Origin::File)),
            seed: scene.setup.entry(SEED, 0, 0).and_then(Entry::count).unwrap_or_default(),
        })
    }

    /// Two patterns with the same one give the same numbers.
    pub(super) fn description(&self) -> String {
        let rate = if self.is_rate_given { "" } else { ", any rate" };
        format!("{}, seed {}{rate}", self.scene.command(), self.seed)
    }

    /// A problem for `student` whose table is none of those `taken`, and is then among them.
    pub(super) fn draw(&self, student: &str, decimals: u32, taken: &mut Taken) -> Result<Scene> {
        let mut stream =
            random::stream(self.seed, Purpose::Student(random::stable_hash(&text::folded(student))));
        let mut has_any_moved = false;
        for attempt in 0..MAX_ATTEMPTS {
            let mut draw = Draw { stream: &mut stream, attempt };
            let Some(scene) = self.variation(&mut draw) else { continue };
            let plan = &scene.plans[0];
            let rows = rows_of(plan);
            let visible = visible_steps(&rows, decimals);
            has_any_moved |= visible > 0;
            let is_ideal = visible as u64 == plan.length() && has_no_zero_slope(&rows);
            let will_do = visible > 0 && (is_ideal || attempt >= PARTICULAR_ATTEMPTS);
            // A start is written in the table, so that one which is another's is no slip, unless of its sign.
            let is_too_near = attempt < DISTANT_ATTEMPTS
                && (taken.has_mirror_image(plan)
                    || !self.points.is_empty() && taken.has_one_number_away(plan));
            if will_do && !is_too_near && !taken.has_table(&rows, decimals) && settles(plan) {
                taken.add(plan, &rows, decimals);
                return Ok(scene);
            }
        }
        let refusal = match taken.count() {
            0 if has_any_moved && self.is_rate_given => msg!("homework-no-convergence"),
            0 => msg!("homework-no-numbers", decimals = u64::from(decimals)),
            count => msg!("homework-too-few", count = count),
        };
        Err(refusal.into())
    }

    /// None if these numbers will not do.
    fn variation(&self, draw: &mut Draw) -> Option<Scene> {
        let mut setup = self.scene.setup.clone();
        let mut set = |setting: &'static Setting, text: &str| {
            setup.set(0, 0, Entry::parse(setting, text, Origin::User).ok()?).ok()
        };
        if let (Some(fit), false) = (self.scene.problem_of(0).fit(), self.points.is_empty()) {
            set(POINTS, &draw.points(&self.points, fit.loss.classifies())?)?;
            // Generated classes have a loss of their own by default, which typed points have not.
            set(LOSS, fit.loss.name())?;
        }
        let mut start = values(&self.scene.plans[0].start);
        if self.varies_start {
            start = draw.start(&start, self.points.is_empty());
            set(START, &Entry::start_at(&start, Origin::User).text)?;
        }
        setup.retain(|t, entry| {
            let is_replaced = entry.setting.scope == Scope::Source && entry.setting != POINTS;
            let is_to_be_chosen = t == 0 && entry.setting == LR && !self.is_rate_given;
            !(is_replaced && !self.points.is_empty() || is_to_be_chosen)
        });
        let scene = Scene::build(setup, Some(&self.scene)).ok()?;
        // A constraint may have moved the start to numbers that are not kind.
        if values(&scene.plans[0].start) != start || !is_listed_exactly(&scene) {
            return None;
        }
        if self.is_rate_given {
            return Some(scene);
        }
        let rate = draw.rate(scene.plans[0].tuning(0).rate.value());
        scene.with_entry(Entry::parse(LR, &number::full(rate), Origin::User).ok()?).ok()
    }
}

/// Work on data that a sheet has rounded would not agree with the key.
fn is_listed_exactly(scene: &Scene) -> bool {
    let Some(fit) = scene.problem_of(0).fit() else { return true };
    fit.data.x().iter().chain(fit.data.y()).all(|value| number::brief(*value).parse() == Ok(*value))
}

/// One attempt at a student's numbers.
struct Draw<'a> {
    stream: &'a mut ChaCha8Rng,
    attempt: usize,
}

impl Draw<'_> {
    /// A multiple of `unit` within `reach` of `centre`, or further off after many attempts.
    fn near(&mut self, centre: f64, unit: f64, reach: f64) -> f64 {
        let widening = ((self.attempt / ATTEMPTS_PER_WIDENING) as f64).min(MAX_WIDENING);
        // Narrow draws go on among the wide ones, for a rate that suits only small numbers.
        let reach = reach + random::between(self.stream, 0.0, widening);
        let strayed = centre + random::between(self.stream, -reach, reach);
        // Adding zero turns −0 into 0.
        (strayed / unit).round() * unit + 0.0
    }

    /// As `points` takes them. None if two have the same features.
    fn points(&mut self, pattern: &[Vec<String>], has_classes: bool) -> Option<String> {
        let width = pattern[0].len();
        let mut rows = pattern.to_vec();
        for column in 0..width - usize::from(has_classes) {
            let numbers: Vec<f64> =
                pattern.iter().map(|row| row[column].parse().ok()).collect::<Option<_>>()?;
            let is_target = column == width - 1;
            let is_whole = !is_target && numbers.iter().all(|number| number.fract() == 0.0);
            let unit = if is_whole { 1.0 } else { 0.5 };
            // A logarithm may be taken of them.
            let are_positive = numbers.iter().all(|number| *number > 0.0);
            for (row, number) in rows.iter_mut().zip(numbers) {
                let drawn = self.near(number, unit, if is_target { 2.25 } else { 1.5 });
                row[column] = number::full(if are_positive { drawn.abs().max(unit) } else { drawn });
            }
        }
        // In order, so that no two students have the same points in another.
        if !has_classes {
            let key = |row: &Vec<String>| row[0].parse().unwrap_or(0.0);
            rows.sort_by(|a, b| f64::total_cmp(&key(a), &key(b)));
        }
        let distinct =
            |rows: &[Vec<String>]| rows.iter().map(|row| &row[..width - 1]).collect::<HashSet<_>>().len();
        let points: Vec<String> = rows.iter().map(|row| row.join(",")).collect();
        (distinct(&rows) >= distinct(pattern)).then(|| points.join("; "))
    }

    /// Where the start is all that differs, it strays further. A weight of zero would cut a network's path.
    fn start(&mut self, pattern: &[f64], is_the_only_difference: bool) -> Vec<f64> {
        let mut start = Vec::new();
        for &centre in pattern {
            let drawn = self.near(centre, 0.5, if is_the_only_difference { 2.25 } else { 0.75 });
            let is_lost_weight = drawn == 0.0 && centre != 0.0 && !is_the_only_difference;
            start.push(if is_lost_weight { 0.5f64.copysign(centre) } else { drawn });
        }
        start
    }

    /// The largest of …, 0.1, 0.2, 0.5, 1, … up to `safe`; after many attempts, perhaps one of the next two.
    fn rate(&mut self, safe: f64) -> f64 {
        let decade = safe.log10().floor() as i32;
        let round_rates =
            (0..).map(|index: i32| number::round_value([5, 2, 1][index as usize % 3], decade - index / 3));
        let lower =
            if self.attempt < PARTICULAR_ATTEMPTS { 0.0 } else { random::between(self.stream, 0.0, 3.0) };
        round_rates.filter(|rate| *rate <= safe).nth(lower as usize).unwrap_or(safe)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{key, try_key};
    use super::*;
    use crate::descent::{Stepper, Stop};
    use crate::setup::table::STEPS;

    fn class(size: usize) -> Vec<String> {
        (0..size).map(|number| format!("student {number}")).collect()
    }

    fn scenes(settings: &str, size: usize) -> Vec<Scene> {
        let names = class(size);
        let key = key(settings, &names.iter().map(String::as_str).collect::<Vec<_>>());
        key.tasks.into_iter().map(|task| task.scene).collect()
    }

    fn is_kind(number: f64) -> bool {
        (2.0 * number).fract() == 0.0 && number.abs() <= 12.0
    }

    #[test]
    fn three_hundred_students_get_small_halves_of_their_own_and_a_rate_that_converges() {
        for settings in ["example=two-points", "points=1,2;2,3;3,5 lr=0.1", "function=x^2+2*y^2"] {
            let scenes = scenes(settings, 300);
            assert_eq!(scenes.iter().map(Scene::command).collect::<HashSet<_>>().len(), 300);
            for scene in scenes {
                let plan = &scene.plans[0];
                let mut numbers = values(&plan.start);
                if let Some(fit) = plan.problem.fit() {
                    numbers.extend(fit.data.x().iter().chain(fit.data.y()));
                }
                assert!(numbers.into_iter().all(is_kind), "{}", scene.command());
                let mut setup = scene.setup.clone();
                setup.retain(|_, entry| entry.setting != STEPS);
                let open_ended = Scene::build(setup, None).unwrap();
                let mut stepper: Stepper = Stepper::start(&open_ended.plans[0]).unwrap();
                while !plan.has_converged(&stepper.row()) && stepper.t() < 100_000 {
                    assert_ne!(stepper.advance(), Err(Stop::Diverged), "{}", scene.command());
                }
                assert!(stepper.t() < 100_000, "{}", scene.command());
            }
        }
    }

    #[test]
    fn the_numbers_depend_on_the_name_and_the_seed_alone() {
        let of_ana = |settings, names: &[&str]| key(settings, names).tasks.pop().unwrap().scene.setup;
        let points = |settings, names: &[&str]| of_ana(settings, names).text(POINTS).unwrap().to_owned();
        let batches = "points=1,2;2,3;3,5 batch=1";
        assert_eq!(points(batches, &["Ana"]), points(batches, &["Rui", "ANA"]));
        assert_ne!(points(batches, &["Ana"]), points("points=1,2;2,3;3,5 batch=1 seed=1", &["Ana"]));
    }

    #[test]
    fn classes_keep_their_labels_and_generated_ones_their_loss() {
        let scene = &scenes("generate=xor rows=4 hidden=2", 1)[0];
        let fit = scene.problem_of(0).fit().unwrap();
        assert_eq!((fit.loss.name(), fit.data.y().to_vec()), ("logistic", vec![1.0, -1.0, 1.0, -1.0]));
        assert!(values(&scene.plans[0].start).into_iter().all(is_kind));
    }

    #[test]
    fn a_start_under_a_constraint_is_kind_and_feasible() {
        for scene in scenes("function=x^2+2*y^2 subject-to=x+y=3 start=-1,4", 5) {
            let start = values(&scene.plans[0].start);
            assert!(start[0] + start[1] == 3.0 && is_kind(start[0]), "{start:?}");
        }
    }

    #[test]
    fn a_rate_that_cannot_converge_is_refused() {
        let refusal = try_key("function=x^2 lr=1.5", &["Ana"]).err();
        assert_eq!(refusal, Some(msg!("homework-no-convergence").into()));
    }

    #[test]
    fn data_that_a_sheet_would_have_to_round_is_refused() {
        assert_eq!(
            try_key("points=1,2;2,3 standardize", &["Ana"]).err(),
            Some(msg!("homework-not-exact").into())
        );
        assert!(try_key("points=1,2;2,3 features=sin(x)", &["Ana"]).is_err());
    }

    #[test]
    fn a_chosen_rate_is_one_two_or_five_of_its_decade() {
        let stream = &mut random::stream(0, Purpose::Search);
        let rates = [0.1, 0.3, 0.07, 1.0].map(|safe| Draw { stream, attempt: 0 }.rate(safe));
        assert_eq!(rates, [0.1, 0.2, 0.05, 1.0]);
    }
}
