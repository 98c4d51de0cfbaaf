//! Reading, echoing and differentiating formulas.

use crate::support::{assert_close, assert_contains, call, seeded};
use gradus::formula::Formula;
use gradus::message::Lang;
use ndarray::{Array2, array};
use proptest::prelude::{Strategy, prop, prop_assert, prop_assert_eq, prop_oneof, proptest};

struct Evaluation {
    value: f64,
    gradient: Vec<f64>,
}

fn evaluate(formula: &Formula, point: &[f64]) -> Evaluation {
    let tape = formula.differentiate(point.len()).slopes;
    let mut gradient = point.to_vec();
    let value = tape.all_at(point, &mut tape.registers(), &mut gradient);
    Evaluation { value, gradient }
}

fn hessian(formula: &Formula, point: [f64; 2]) -> Array2<f64> {
    let mut hessian = Array2::zeros((2, 2));
    formula.differentiate(2).add_hessian(&point, 1.0, hessian.view_mut());
    hessian
}

#[track_caller]
fn parse(text: &str) -> Formula {
    Formula::parse(text, &[]).unwrap()
}

fn function_of_x_and_y(text: &str) -> Formula {
    parse(&format!("f(x, y) = {text}"))
}

#[test]
fn formulas_are_echoed_as_a_textbook_reads_them() {
    let cases = [
        ("-x^2", "−x²"),
        ("2^3^2", "2^(3²)"),
        ("1/2x", "1/2·x"),
        ("x**2 + 3x", "x² + 3x"),
        ("θ² − 4·theta", "θ² − 4θ"),
        ("(x-1)(x+2)", "(x − 1)·(x + 2)"),
        ("2e-3x + e^x", "0.002x + e^x"),
        ("||x|-3| sen(xy)", "abs(abs(x) − 3)·sin(x·y)"),
        ("w_0 + w1x1", "w₀ + w₁·x₁"),
        ("√(2π)×x^-2", "sqrt(2π)·x^(−2)"),
        ("f(height) = 2height", "2·height"),
        ("x^2y", "x²·y"),
    ];
    for (typed, echo) in cases {
        assert_eq!(parse(typed).to_string(), echo);
    }
}

#[test]
fn errors_underline_the_place_and_suggest_the_fix() {
    let cases = [
        ("2 + sinn(x)", "    ^^^^", "Did you mean sin?"),
        ("sinx", "^^^^", "sin(x)"),
        ("Vmax*x", "^^^^", "declare a long name"),
        ("sec(x)", "^^^", "1/cos(x)"),
        ("log(x,2)", "^^^", "log2(x)"),
        ("(x+1", "^", "never closed"),
        ("e^2x", "  ^^", "^(2x)"),
        ("√2x", " ^^", "√(2x)"),
        ("0,5x", " ^", "decimals with a point"),
        ("ab(x)", "^^", "not a known"),
        ("x +", "   ^", "ends too soon"),
    ];
    for (typed, carets, words) in cases {
        let error = Formula::parse(typed, &[]).unwrap_err();
        assert_eq!(error.underlined(str::to_owned).unwrap()[1], carets, "{typed}");
        assert_contains(&error.sentence(Lang::En), words);
    }
}

#[test]
fn slopes_at_awkward_places() {
    let cases = [
        ("x^2", 0.0, 0.0),
        ("x^3", -2.0, 12.0),
        ("abs(x)", 0.0, 0.0),
        ("relu(x)", 0.0, 0.0),
        ("max(x, 1)", 1.0, 0.0),
        ("min(2x, x+1)", 1.0, 2.0),
        ("if(x<0, -x, sqrt(x))", -4.0, -1.0),
        ("if(x>0, ln(x), 0)", 0.0, 0.0),
        ("x^(1+1)", -3.0, -6.0),
        ("x^0", 0.0, 0.0),
        ("sqrt(relu(x))", -1.0, 0.0),
        ("max(x, 0)^0.5", -1.0, 0.0),
    ];
    for (typed, x, slope) in cases {
        assert_eq!(evaluate(&parse(typed), &[x]).gradient, [slope], "{typed}");
    }
}

#[test]
fn a_hessian_whose_slope_is_a_bare_name() {
    assert_eq!(hessian(&function_of_x_and_y("x*y + x^2/2"), [3.0, 4.0]), array![[1.0, 1.0], [1.0, 0.0]]);
}

#[test]
fn the_limit_on_nesting_is_named() {
    call(&format!("run --function {}x{}", "(".repeat(201), ")".repeat(201))).assert_refused(&["200"]);
}

#[test]
fn the_limit_on_length_is_named() {
    call(&format!("run --function x{}", "+x".repeat(5_000))).assert_refused(&["10000"]);
}

#[test]
fn the_limit_on_variables_is_named() {
    let variables: Vec<String> = (0..1_001).map(|index| format!("x{index}")).collect();
    call(&format!("run --function {}", variables.join("+"))).assert_refused(&["1000"]);
}

#[test]
fn the_longest_and_deepest_formulas_work() {
    let texts = [
        "x".to_owned() + &"+x".repeat(4_999),
        "sin(".repeat(199) + "x" + &")".repeat(199),
        "-".repeat(199) + "x",
        "x^".repeat(199) + "x",
        format!("2sqrt(max(x{}))", ",0".repeat(4_900)),
    ];
    for text in texts {
        let formula = parse(&text);
        assert!(evaluate(&formula, &[1.0]).value.is_finite(), "{text:.20}… has no value");
        assert!(!formula.to_string().is_empty(), "{text:.20}… has no echo");
    }
}

fn one_of(words: &'static str) -> impl Strategy<Value = &'static str> {
    prop::sample::select(words.split(' ').collect::<Vec<_>>())
}

fn expressions() -> impl Strategy<Value = String> {
    const FUNCTIONS: &str =
        "sin cos tan asin acos atan sinh cosh tanh exp ln log2 log10 sqrt abs sign relu sigmoid softplus -";
    let leaf = one_of("x y x y 2 0.3 pi e 1e-3").prop_map(String::from);
    leaf.prop_recursive(4, 24, 3, |inner| {
        let binary = (inner.clone(), one_of("+ - * / ^"), inner.clone());
        let unary = (one_of(FUNCTIONS), inner.clone());
        let extreme = (one_of("max min"), inner.clone(), inner.clone());
        let conditional = (inner.clone(), inner.clone(), inner);
        prop_oneof![
            3 => binary.prop_map(|(a, op, b)| format!("({a}){op}({b})")),
            2 => unary.prop_map(|(name, a)| format!("{name}({a})")),
            1 => extreme.prop_map(|(name, a, b)| format!("{name}({a}, {b})")),
            1 => conditional.prop_map(|(a, b, c)| format!("if({a} < 0.7, {b}, {c})")),
        ]
    })
}

/// Central differences along `axis` of the value, and then of each entry of the gradient.
fn differences(formula: &Formula, point: [f64; 2], axis: usize, h: f64) -> [f64; 3] {
    let moved_by = |shift: f64| {
        let mut moved = point;
        moved[axis] += shift;
        evaluate(formula, &moved)
    };
    let before = moved_by(-h);
    let after = moved_by(h);
    let changes = [
        after.value - before.value,
        after.gradient[0] - before.gradient[0],
        after.gradient[1] - before.gradient[1],
    ];
    changes.map(|change| change / (2.0 * h))
}

/// None next to a kink or a pole, where two step sizes disagree and neither can be trusted.
fn trusted_differences(formula: &Formula, point: [f64; 2], axis: usize) -> Option<[f64; 3]> {
    let coarse = differences(formula, point, axis, 1e-4);
    let fine = differences(formula, point, axis, 1e-5);
    let agree = coarse.iter().zip(fine).all(|(a, b)| (a - b).abs() < 1e-5 * (1.0 + b.abs()));
    let is_moderate = evaluate(formula, &point).value.abs() < 1e4;
    (agree && is_moderate).then_some(fine)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn gradients_and_hessians_agree_with_finite_differences(
        text in expressions(),
        x in -2.0..2.0f64,
        y in 0.1..2.0f64,
    ) {
        let formula = function_of_x_and_y(&text);
        let gradient = evaluate(&formula, &[x, y]).gradient;
        let hessian = hessian(&formula, [x, y]);
        for axis in 0..2 {
            if let Some(expected) = trusted_differences(&formula, [x, y], axis) {
                assert_close(&[gradient[axis], hessian[[axis, 0]], hessian[[axis, 1]]], &expected, 1e-4);
            }
        }
    }

    #[test]
    fn an_echo_reads_back_as_the_same_formula(text in expressions()) {
        let formula = function_of_x_and_y(&text);
        let echo = function_of_x_and_y(&formula.to_string());
        prop_assert_eq!(echo.to_string(), formula.to_string());
        let point = [0.4, 1.3];
        prop_assert_eq!(evaluate(&echo, &point).value.to_bits(), evaluate(&formula, &point).value.to_bits());
    }

    #[test]
    fn any_text_is_differentiated_or_refused_with_its_place(
        text in "([-+*/^()|,<=>_.\"xyeE0-9 ²⁻₁√πθã\u{301}]|sin|if|max|theta|\\PC){0,24}",
    ) {
        match Formula::parse(&text, &["área".to_owned()]) {
            Ok(formula) => {
                let variables = formula.names.len();
                prop_assert_eq!(formula.differentiate(variables).slopes.output_count(), 1 + variables);
            }
            Err(error) => prop_assert!(error.underlined(str::to_owned).is_some(), "no place in {error:?}"),
        }
    }
}
