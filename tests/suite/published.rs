//! Results, against published tables and other implementations.
//!
//! A test "as published" has its numbers from Dive into Deep Learning (Zhang, Lipton, Li and Smola),
//! chapter 12, unless it names another source. The exact line search is the closed form in Boyd and
//! Vandenberghe, section 9.3.2. The others were computed with PyTorch and SciPy.

use crate::support::{assert_close, final_theta, last_row, numbers, run};

const VALLEY: &str = "--function (4-x)^2+20(y-x^2)^2 --start -0.47,0.83";
const BOWL: &str = "--function (x-1.6)^2+2(y-1.9)^2 --start 0.2,0.4";
const TO_CONVERGENCE: &str = "--lr 0.1 --steps 5000 --tol 1e-06";

#[test]
fn descent_on_a_parabola_is_as_published() {
    let theta = final_theta("--function 'x^2' --start 10 --lr 0.2 --steps 10");
    assert_close(&theta, &[0.060466], 5.1e-7);
}

#[test]
fn descent_into_a_local_minimum_is_as_published() {
    let theta = final_theta("--function 'x*cos(0.15pi*x)' --start 10 --lr 2 --steps 10");
    assert_close(&theta, &[-1.528166], 5.1e-7);
}

#[test]
fn newton_on_a_wave_is_as_published() {
    let theta = final_theta("--function 'x*cos(0.15pi*x)' --start 10 --optimizer newton --steps 10");
    assert_close(&theta, &[26.8341], 5.1e-5);
}

#[test]
fn momentum_in_a_ravine_is_as_published() {
    let theta = final_theta(
        "--function '0.1x1^2+2x2^2' --start -5,-2 --lr 0.6 --steps 20 --optimizer momentum --momentum 0.5",
    );
    assert_close(&theta, &[0.007188, 0.002553], 5.1e-7);
}

#[test]
fn adagrad_in_a_ravine_is_as_published() {
    let theta = final_theta(
        "--function '0.1x1^2+2x2^2' --start -5,-2 --lr 0.4 --steps 20 --optimizer adagrad --eps 1e-06 --eps-inside",
    );
    assert_close(&theta, &[-2.382563, -0.158591], 5.1e-7);
}

#[test]
fn the_exact_line_search_follows_its_closed_form() {
    let theta = final_theta("--function '(x^2+10y^2)/2' --start 10,1 --line-search exact --steps 3");
    assert_close(&theta, &[5.477084898572503, -0.5477084898572503], 1e-6);
}

#[test]
fn descent_with_a_change_of_rate() {
    let theta = final_theta(&format!("{VALLEY} --lr 0.004 --steps 20 --optimizer gd --at 3:lr=0.001"));
    assert_close(&theta, &[-0.5844933291244743, 0.4800021736988745], 1e-8);
}

#[test]
fn momentum_with_a_change_of_rate() {
    let theta = final_theta(&format!("{VALLEY} --lr 0.004 --steps 20 --optimizer momentum --at 7:lr=0.001"));
    assert_close(&theta, &[0.5014113740682119, 0.012673880136812834], 1e-8);
}

#[test]
fn nesterov() {
    let theta = final_theta(&format!("{VALLEY} --lr 0.004 --steps 20 --optimizer nesterov"));
    assert_close(&theta, &[1.0295996412186892, 0.9904209073457726], 1e-8);
}

#[test]
fn adagrad() {
    let theta = final_theta(&format!("{VALLEY} --lr 0.03 --steps 20 --optimizer adagrad"));
    assert_close(&theta, &[-0.6426879160181859, 0.6436611870456607], 1e-8);
}

#[test]
fn rmsprop() {
    let theta = final_theta(&format!("{VALLEY} --lr 0.03 --steps 20 --optimizer rmsprop"));
    assert_close(&theta, &[0.5600778799775126, 0.22673512688070135], 1e-8);
}

#[test]
fn adam() {
    let theta = final_theta(&format!("{VALLEY} --lr 0.03 --steps 20 --optimizer adam"));
    assert_close(&theta, &[-0.621971573276715, 0.4283453779520396], 1e-8);
}

#[test]
fn adamw() {
    let theta = final_theta(&format!("{VALLEY} --lr 0.03 --steps 20 --optimizer adamw"));
    assert_close(&theta, &[-0.618367005305955, 0.42429966330049074], 1e-8);
}

#[test]
fn momentum_on_a_cosine_schedule() {
    let theta = final_theta(&format!(
        "{VALLEY} --lr 0.004 --steps 20 --optimizer momentum --schedule '(1+cos(pi*t/T))/2'"
    ));
    assert_close(&theta, &[0.5362489005675952, 0.046943610250202106], 1e-8);
}

#[test]
fn adam_with_other_betas_and_eps() {
    let theta = final_theta(&format!(
        "{VALLEY} --lr 0.05 --steps 20 --optimizer adam --beta1 0.7 --beta2 0.9 --eps 0.1"
    ));
    assert_close(&theta, &[-0.28784871612737584, 0.18843278297680116], 1e-8);
}

#[test]
fn adam_maximizing() {
    let theta = final_theta(
        "--function '-(x-4)^2-2y^2' --start -0.47,0.83 --lr 0.1 --steps 10 --optimizer adam --maximize",
    );
    assert_close(&theta, &[0.5213254825288542, -0.060958774540153096], 1e-8);
}

#[test]
fn keras_momentum_with_a_change_of_rate() {
    let theta = final_theta(&format!(
        "{VALLEY} --lr 0.004 --steps 12 --optimizer momentum --momentum-form keras --at 5:lr=0.001"
    ));
    assert_close(&theta, &[0.09376010064477544, -0.10177810041060592], 1e-9);
}

#[test]
fn averaged_momentum_with_a_change_of_rate() {
    let theta = final_theta(&format!(
        "{VALLEY} --lr 0.004 --steps 12 --optimizer momentum --momentum-form average --at 5:lr=0.001"
    ));
    assert_close(&theta, &[-0.5811308309518619, 0.6319515127526951], 1e-9);
}

#[test]
fn newton() {
    let theta = final_theta(&format!("{VALLEY} --steps 3 --optimizer newton"));
    assert_close(&theta, &[1.2495626224959568, 1.561037510956257], 1e-7);
}

#[test]
fn backtracking() {
    let theta = final_theta(&format!("{VALLEY} --steps 8 --lr 1 --line-search backtracking"));
    assert_close(&theta, &[0.8780865996223703, 0.8774856831089601], 1e-9);
}

#[test]
fn projection_into_a_disc() {
    let theta = final_theta(&format!("{BOWL} {TO_CONVERGENCE} --subject-to 'x^2+y^2<=1'"));
    assert_close(&theta, &[0.4801769043896907, 0.8771716710489119], 2e-5);
}

#[test]
fn projection_onto_a_circle() {
    let theta = final_theta(&format!("{BOWL} {TO_CONVERGENCE} --subject-to 'x^2+y^2=1'"));
    assert_close(&theta, &[0.48017690687202036, 0.8771716696900488], 2e-5);
}

#[test]
fn projection_into_a_quadrant() {
    let theta = final_theta(&format!("{BOWL} {TO_CONVERGENCE} --subject-to 'x<=1' --subject-to '0.5>=y'"));
    assert_close(&theta, &[1.0000000000000273, 0.5000000000000625], 2e-5);
}

#[test]
fn projection_between_a_parabola_and_a_line() {
    let theta = final_theta(&format!("{BOWL} {TO_CONVERGENCE} --subject-to 'y>=x^2' --subject-to 'x+y<=2'"));
    assert_close(&theta, &[0.6000000039061323, 1.3999999960938665], 2e-5);
}

#[test]
fn projection_onto_a_chord_of_an_ellipse() {
    let theta =
        final_theta(&format!("{BOWL} {TO_CONVERGENCE} --subject-to 'x^2/4+y^2<=1' --subject-to x-y=0.5"));
    assert_close(&theta, &[1.2717797887081348, 0.7717797887081348], 2e-5);
}

#[test]
fn a_penalty_for_leaving_a_disc() {
    let theta = final_theta(&format!("{BOWL} --lr 0.01 --steps 40 --subject-to 'x^2+y^2<=1' --penalty 5"));
    assert_close(&theta, &[0.5694402024272309, 1.0139463531643167], 1e-8);
}

/// From Google's Machine Learning Crash Course.
#[test]
fn the_fit_to_fuel_economy_is_as_published() {
    let points = "3.5,18; 3.69,15; 3.44,18; 3.43,16; 4.34,15; 4.42,14; 2.37,24";
    let run = run(&format!("--points '{points}' --loss mse --lr 0.01 --steps 5"));
    assert_close(&numbers(&last_row(&run)["theta"]), &[3.4, 1.01], 2.5e-3);
    assert_close(&numbers(&last_row(&run)["loss"]), &[42.17], 2.5e-3);
}

/// From the labs of Ng's Machine Learning Specialization.
#[test]
fn the_fit_to_house_prices_is_as_published() {
    let theta = final_theta("--points (1,300),(2,500) --lr 0.01 --steps 10000 --last");
    assert_close(&theta, &[199.9929, 100.0116], 5.1e-7);
}

/// From the labs of Ng's Machine Learning Specialization.
#[test]
fn the_logistic_loss_is_as_published() {
    let points = "0.5,1.5,0; 1,1,0; 1.5,0.5,0; 3.0,0.5,1; 2,2,1; 1.0,2.5,1";
    let run = run(&format!("--points '{points}' --loss logistic --lr 0.1 --steps 1001 --last"));
    assert_close(&numbers(&last_row(&run)["loss"]), &[0.1590977666870457], 1e-11);
}
