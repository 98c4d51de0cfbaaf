//! Which columns of a table are used, and what is said about the others.

use crate::support::{assert_contains, chosen_columns, run_on_table, scene};
use std::sync::Arc;

#[test]
fn one_note_says_what_was_used_and_what_was_not() {
    let table = "Title\nid,kind,Size,price\n1,a,1,2\n2,b,n/a,3\n3,A,3,5\n4,b,4,9\n";
    let note = "Predicting price from Size, on 3 rows. Left out: id, kind. Rows skipped for a missing cell: 1. \
        Lines passed over as title, total or footer: 1.\n\
        Text is used only if named (kind): --features brings it in, and --loss softmax predicts it.\n";
    assert_eq!(run_on_table(table, "--steps 0").stderr, note);
}

#[test]
fn the_note_says_which_label_is_positive() {
    let outcome = run_on_table("kind,x\nno,1\nYes,2\nyes,3\n", "--loss logistic --steps 0");
    assert_contains(&outcome.stderr, "Yes is +1, no is −1");
}

#[test]
fn three_labels_need_the_positive_one_named() {
    run_on_table("a,k\n1,p\n2,q\n3,r\n", "--loss hinge").assert_refused(&["--positive"]);
}

#[test]
fn a_misspelt_target_gets_a_suggestion() {
    run_on_table("a,Sales\n1,2\n", "--target Sale").assert_refused(&["Did you mean Sales?"]);
}

#[test]
fn a_column_that_is_nearly_empty_is_left_out() {
    let table = format!("x,y,note\n1,2,7\n{}", "2,4,\n3,5,\n".repeat(9));
    assert_contains(
        &run_on_table(table, "--last").stderr,
        "Predicting y from x, on 19 rows. Left out: note.",
    );
}

#[test]
fn rivals_that_would_predict_different_columns_are_refused() {
    run_on_table("a,b,k\n1,2,p\n2,5,q\n3,7,q\n", "--vs loss=hinge")
        .assert_refused(&["predict b and another k"]);
}

#[test]
fn a_columns_name_can_make_it_the_target() {
    let rows = "\n1,2,3\n2,5,4\n4,1,9\n";
    let cases = [
        ("Target,a,b", "Target from [a,b]"),
        ("a,label,b", "label from [a,b]"),
        ("y,a,b", "y from [a,b]"),
        ("x,y,z", "z from [x,y]"),
    ];
    for (header, chosen) in cases {
        assert_eq!(chosen_columns(&format!("{header}{rows}"), ""), chosen);
    }
}

#[test]
fn a_first_column_of_names_called_label_is_not_the_target() {
    assert_eq!(chosen_columns("label,a,b\nAna,1,2\nBo,2,5\n", ""), "b from [a]");
}

#[test]
fn a_column_of_classes_called_label_asks_for_a_classifier() {
    run_on_table("a,b,label\n1,2,p\n2,5,q\n3,1,q\n", "").assert_refused(&["label", "--loss logistic"]);
}

const WITH_IDENTIFIER: &str = "age,cost,PassengerId\n10,2,7\n20,5,3\n30,6,9\n";

#[test]
fn an_identifier_is_left_out_and_named() {
    assert_eq!(chosen_columns(WITH_IDENTIFIER, ""), "cost from [age]");
    assert_contains(&run_on_table(WITH_IDENTIFIER, "--steps 0").stderr, "identifiers: PassengerId");
}

#[test]
fn an_identifier_can_be_asked_for() {
    assert_eq!(chosen_columns(WITH_IDENTIFIER, "--features passengerid"), "cost from [PassengerId]");
}

#[test]
fn an_id_column_that_repeats_and_is_the_only_feature_is_kept() {
    assert_eq!(chosen_columns("shop id,cost\n1,2\n1,5\n2,6\n", ""), "cost from [shop id]");
}

const WITH_CONSTANT: &str = "k,age,cost\n6,10,2\n6,20,5\n";

#[test]
fn a_constant_column_is_left_out_of_standardizing_and_named() {
    assert_eq!(chosen_columns(WITH_CONSTANT, "--standardize"), "cost from [age]");
    assert_contains(&run_on_table(WITH_CONSTANT, "--standardize --steps 0").stderr, "never varying: k");
}

#[test]
fn a_standardized_rival_loses_a_constant_column_and_says_so() {
    assert_contains(&run_on_table(WITH_CONSTANT, "--vs standardize --steps 0").stderr, "never varying: k");
}

const WITH_HALF_NUMERIC: &str = "ticket,age,cost,tip\n101,2,1,1\nPC 7,3,2,0\n103,4,2,1\n";

#[test]
fn ignore_is_suggested_for_a_half_numeric_column() {
    run_on_table(WITH_HALF_NUMERIC, "").assert_refused(&["PC 7", "--ignore ticket"]);
}

#[test]
fn ignore_leaves_columns_out_by_name_or_by_number() {
    assert_eq!(chosen_columns(WITH_HALF_NUMERIC, "--ignore Ticket,4"), "cost from [age]");
}

#[test]
fn a_column_cannot_be_both_ignored_and_a_feature() {
    run_on_table(WITH_HALF_NUMERIC, "--ignore age --features age").assert_refused(&["age", "ignore"]);
}

#[test]
fn runs_that_differ_only_in_their_loss_share_their_data() {
    let scene = scene("--generate line --vs loss=mse --vs standardize --vs 'standardize loss=mae'");
    let data_address = |run: usize| Arc::as_ptr(&scene.problem_of(run).fit().unwrap().data);
    assert_eq!(data_address(0), data_address(1), "the raw runs have a copy each");
    assert_eq!(data_address(2), data_address(3), "the standardized runs have a copy each");
    assert_ne!(data_address(0), data_address(2), "standardizing has changed the raw data");
}
