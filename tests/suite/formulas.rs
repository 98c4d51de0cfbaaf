//! Reading, echoing and differentiating formulas.

use crate::support::{assert_close, call, seeded};
use gradus::formula::Formula;
use gradus::message::Lang;
use proptest::prelude::*;

fn slopes(formula: &Formula, at: &[f64]) -> (f64, Vec<f64>) {
    let (tape, mut gradient) = (formula.differentiate(at.len()).slopes, at.to_vec());
    (tape.all_at(at, &mut tape.registers(), &mut gradient), gradient)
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
        assert_eq!(Formula::parse(typed, &[]).unwrap().to_string(), echo);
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
        assert!(error.sentence(Lang::En).contains(words), "{}", error.sentence(Lang::En));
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
        assert_eq!(slopes(&Formula::parse(typed, &[]).unwrap(), &[x]).1, [slope], "{typed}");
    }
}

#[test]
fn a_hessian_whose_slope_is_a_bare_name() {
    let mut hessian = [0.0; 4];
    of_x_and_y("x*y + x^2/2").differentiate(2).add_hessian(&[3.0, 4.0], 1.0, &mut hessian);
    assert_eq!(hessian, [1.0, 1.0, 1.0, 0.0]);
}

#[test]
fn limits_are_named_and_the_longest_formulas_work() {
    call(&format!("run --function {}x{}", "(".repeat(201), ")".repeat(201))).refused(&["200"]);
    call(&format!("run --function x{}", "+x".repeat(5_000))).refused(&["10000"]);
    call(&format!(
        "run --function {}",
        (0..1_001).map(|index| format!("x{index}")).collect::<Vec<_>>().join("+")
    ))
    .refused(&["1000"]);
    for text in [
        "x".to_owned() + &"+x".repeat(4_999),
        "sin(".repeat(199) + "x" + &")".repeat(199),
        "-".repeat(199) + "x",
        "x^".repeat(199) + "x",
        format!("2sqrt(max(x{}))", ",0".repeat(4_900)),
    ] {
        let formula = Formula::parse(&text, &[]).unwrap();
        assert!(slopes(&formula, &[1.0]).0.is_finite() && !formula.to_string().is_empty());
    }
}

fn expressions() -> impl Strategy<Value = String> {
    let leaf =
        prop::sample::select(vec!["x", "y", "x", "y", "2", "0.3", "pi", "e", "1e-3"]).prop_map(String::from);
    leaf.prop_recursive(4, 24, 3, |inner| {
        let functions = "sin cos tan asin acos atan sinh cosh tanh exp ln log2 log10 sqrt abs sign relu sigmoid softplus -".split(' ').collect::<Vec<_>>();
        prop_oneof![
            3 => (inner.clone(), prop::sample::select(vec!["+", "-", "*", "/", "^"]), inner.clone()).prop_map(|(a, op, b)| format!("({a}){op}({b})")),
            2 => (prop::sample::select(functions), inner.clone()).prop_map(|(name, a)| format!("{name}({a})")),
            1 => (prop::sample::select(vec!["max", "min"]), inner.clone(), inner.clone()).prop_map(|(name, a, b)| format!("{name}({a}, {b})")),
            1 => (inner.clone(), inner.clone(), inner).prop_map(|(a, b, c)| format!("if({a} < 0.7, {b}, {c})")),
        ]
    })
}

fn of_x_and_y(text: &str) -> Formula {
    Formula::parse(&format!("f(x, y) = {text}"), &[]).unwrap()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn gradients_and_hessians_agree_with_finite_differences(text in expressions(), x in -2.0..2.0f64, y in 0.1..2.0f64) {
        let (formula, mut hessian) = (of_x_and_y(&text), [0.0; 4]);
        let (value, gradient) = slopes(&formula, &[x, y]);
        formula.differentiate(2).add_hessian(&[x, y], 1.0, &mut hessian);
        for axis in 0..2 {
            let difference = |h: f64| {
                let [(a, da), (b, db)] = [-h, h].map(|h| slopes(&formula, &if axis == 0 { [x + h, y] } else { [x, y + h] }));
                [b - a, db[0] - da[0], db[1] - da[1]].map(|change| change / (2.0 * h))
            };
            // Next to a kink or a pole, two step sizes disagree, and neither can be trusted.
            let (coarse, fine) = (difference(1e-4), difference(1e-5));
            if value.abs() < 1e4 && coarse.iter().zip(fine).all(|(a, b)| (a - b).abs() < 1e-5 * (1.0 + b.abs())) {
                assert_close(&[gradient[axis], hessian[2 * axis], hessian[2 * axis + 1]], &fine, 1e-4);
            }
        }
    }

    #[test]
    fn an_echo_reads_back_as_the_same_formula(text in expressions()) {
        let (formula, echo) = (of_x_and_y(&text), of_x_and_y(&of_x_and_y(&text).to_string()));
        prop_assert_eq!(echo.to_string(), formula.to_string());
        prop_assert_eq!(slopes(&echo, &[0.4, 1.3]).0.to_bits(), slopes(&formula, &[0.4, 1.3]).0.to_bits());
    }

    #[test]
    fn no_text_panics(text in "([-+*/^()|,<=>_.\"xyeE0-9 ²⁻₁√πθã\u{301}]|sin|if|max|theta|\\PC){0,24}") {
        match Formula::parse(&text, &["área".to_owned()]) {
            Ok(formula) => prop_assert_eq!(formula.differentiate(formula.names.len()).slopes.output_count(), 1 + formula.names.len()),
            Err(error) => prop_assert!(error.underlined(str::to_owned).is_some()),
        }
    }
}
