//! Projection onto a region, and the multipliers of its constraints.

use crate::support::{assert_close, call, numbers, plan, run, seeded, summary};
use gradus::descent::constraint::project;
use gradus::objective::Evaluator;
use gradus::real::distance;
use proptest::prelude::{prop, prop_assert, proptest};

fn projected_start(function: &str, region: &str, start: &str) -> Vec<f64> {
    let run = run(&format!("--function {function} --subject-to {region} --start {start} --steps 0"));
    numbers(&run["rows"][0]["theta"])
}

#[test]
fn projection_onto_a_corner_where_the_curvature_cancels() {
    let start = projected_start("x+y", "x^2+y^2>=4 --subject-to -1<=x<=1", "2,0");
    let magnitudes: Vec<f64> = start.into_iter().map(f64::abs).collect();
    assert_close(&magnitudes, &[1.0, 3f64.sqrt()], 1e-12);
}

#[test]
fn a_corner_is_projected_onto_exactly() {
    assert_close(&projected_start("x+y+z", "|x|+|y|+|z|<=1", "3,1,-0.5"), &[1.0, 0.0, 0.0], 1e-14);
    assert_close(&projected_start("x+y+z", "|x|+|y|+|z|<=1", "1,-0.8,0.1"), &[0.6, -0.4, 0.0], 1e-14);
    assert_close(&projected_start("x+y+z", "max(x,max(y,z))<=0.5", "3,2,0"), &[0.5, 0.5, 0.0], 1e-14);
}

const ONE_ACTIVE_ONE_SLACK: &str = "--function x^2+y^2 --subject-to 2x+2y>=4 --subject-to x<=9";

#[test]
fn the_summary_gives_the_multiplier_of_an_active_constraint() {
    let constraints = &summary(ONE_ACTIVE_ONE_SLACK)["constraints"];
    assert_close(&numbers(&constraints[0]["multiplier"]), &[1.0], 1e-5);
}

#[test]
fn the_summary_says_which_constraint_is_slack() {
    assert_eq!(summary(ONE_ACTIVE_ONE_SLACK)["constraints"][1]["active"], false);
}

#[test]
fn a_corner_has_a_multiplier() {
    let constraints = &summary("--function (x-3)^2+(y-1)^2 --subject-to |x|+|y|<=1")["constraints"];
    assert_close(&numbers(&constraints[0]["multiplier"]), &[4.0], 1e-9);
}

/// A bowl outside a diamond that has 2¹⁴ faces.
fn problem_with_many_faces() -> String {
    let squares: Vec<String> = (1..=14).map(|index| format!("(x{index}-1)^2")).collect();
    let magnitudes: Vec<String> = (1..=14).map(|index| format!("abs(x{index})")).collect();
    format!("--function {} --subject-to {}<=1", squares.join("+"), magnitudes.join("+"))
}

#[test]
fn a_region_with_too_many_faces_is_refused_as_such() {
    let settings = problem_with_many_faces();
    call(&format!("run {settings}")).assert_refused(&["cannot project", "penalty"]);
}

#[test]
fn a_region_with_too_many_faces_takes_a_penalty() {
    let settings = problem_with_many_faces();
    assert_eq!(run(&format!("{settings} --penalty 1 --steps 5"))["stop"], "steps");
}

const REGIONS: [&str; 14] = [
    "|x|+|y|<=1",
    "max(x,y)<=0.5",
    "min(x,2y)>=1",
    "abs(x-1)+y^2<=1",
    "max(abs(x),abs(y))<=2 --subject-to y>=abs(x)",
    "x^2+y^2<=1",
    "x^2+y^2=1",
    "x^2/9+4y^2<=1 --subject-to x-y=0.5",
    "y<=x^2",
    "x*y>=1",
    "y=sin(3x)",
    "x^2+y^2>=4 --subject-to -1<=x<=1",
    "x>=0 --subject-to y>=0 --subject-to x+y<=1 --subject-to 2x+2y<=2",
    "exp(x)+y^4<=3",
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_projected_point_is_feasible_and_locally_nearest(
        region in prop::sample::select(REGIONS.to_vec()),
        x in -12..12,
        y in -12..12,
    ) {
        let plan = plan(&format!("--function x+y --lr 1 --subject-to {region}"));
        let mut evaluator = Evaluator::new(&plan.problem);
        let target = [f64::from(x) / 2.0, f64::from(y) / 2.0];
        let mut nearest = target;
        let projected = project(&mut evaluator, &mut nearest, None);
        prop_assert!(projected.is_some(), "the projection fails");

        for (index, constraint) in plan.problem.constraints.iter().enumerate() {
            let (excess, _gradient): (f64, _) = evaluator.constraint(index, &nearest);
            let violation = if constraint.equality { excess.abs() } else { excess };
            prop_assert!(violation < 1e-9, "{nearest:?} breaks constraint {index} by {violation}");
        }
        for [dx, dy] in [[1e-3, 0.0], [-1e-3, 0.0], [0.0, 1e-3], [0.0, -1e-3]] {
            let mut neighbour = [nearest[0] + dx, nearest[1] + dy];
            project(&mut evaluator, &mut neighbour, None).unwrap();
            let is_no_nearer = distance(&neighbour, &target) >= distance(&nearest, &target) - 1e-9;
            prop_assert!(is_no_nearer, "{neighbour:?} is nearer than {nearest:?}");
        }
    }
}
