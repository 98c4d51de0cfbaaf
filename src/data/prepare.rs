//! From the chosen columns to what a model is given. Formulas, labels and products come first, then rows are
//! held out, and last the fitted rows alone decide the scaling.

use super::Table;
use super::columns::{Choice, ChosenColumns};
use super::copy::RowReader;
use super::dataset::Dataset;
use super::expansion::{Expansion, Factor};
use super::holdout::Partition;
use super::labels::NumberedLabels;
use super::variable::Variable;
use crate::message::{Error, Result};
use crate::msg;

/// Rows that lack a cell in any of the columns are skipped.
pub fn to_dataset(table: &Table, choice: &Choice, columns: &ChosenColumns) -> Result<Dataset> {
    let reader = RowReader::new(table, choice, columns);
    let mut data = reader.inputs_and_target()?;
    if choice.standardize {
        refuse_constant_columns(&reader, columns, &data)?;
    }
    let partition = choice.holdout.map(|holdout| holdout.partition(data.len())).transpose()?;
    let factors = factors(table, &reader, columns, partition.as_ref(), &mut data)
        .map_err(|error| error.within("features"))?;
    let expansion = Expansion::new(factors, choice.degree.unwrap_or(1))?;
    if !expansion.changes_nothing() {
        data = data.expanded(expansion)?;
        reader.refuse_undefined(data.rows().x, &data.features)?;
    }
    if let Some(partition) = &partition {
        data = data.partitioned(partition)?;
    }
    if choice.standardize {
        data.standardize();
    }
    Ok(data)
}

fn refuse_constant_columns(reader: &RowReader, columns: &ChosenColumns, inputs: &Dataset) -> Result<()> {
    for (input, column) in columns.inputs().into_iter().enumerate() {
        if !reader.is_text_feature(column) && !inputs.varies(input) {
            let message = msg!("data-constant", column = &inputs.features[input]);
            return Err(Error::from(message).within("standardize"));
        }
    }
    Ok(())
}

/// The places of those that some fitted row has, in order. A held-out row with another counts as the first.
fn fitted_labels(labels: &NumberedLabels, partition: Option<&Partition>) -> Vec<usize> {
    let mut is_fitted = vec![partition.is_none(); labels.names.len()];
    for &row in partition.iter().flat_map(|partition| &partition.fitted) {
        is_fitted[labels.places[row] as usize] = true;
    }
    (0..is_fitted.len()).filter(|label| is_fitted[*label]).collect()
}

/// The features of the first degree, with their names. Numbers the labels in the text columns of `inputs`.
fn factors(
    table: &Table,
    reader: &RowReader,
    columns: &ChosenColumns,
    partition: Option<&Partition>,
    inputs: &mut Dataset,
) -> Result<Vec<(String, Factor)>> {
    let mut input_of = vec![0; table.width()];
    for (input, column) in columns.inputs().into_iter().enumerate() {
        input_of[column] = input;
    }
    let mut factors = Vec::new();
    for feature in &columns.features {
        let name = feature.name(table).to_owned();
        match feature {
            Variable::Column(column) if reader.is_text_feature(*column) => {
                let input = input_of[*column];
                let labels = reader.labels(*column)?;
                inputs.set_feature(input, &labels.places);
                let known = fitted_labels(&labels, partition);
                if let [only] = known[..] {
                    return Err(
                        msg!("data-one-fitted-label", column = name, label = &labels.names[only]).into()
                    );
                }
                // The first label is where all the others are 0.
                for &label in &known[1..] {
                    let label_name = &labels.names[label];
                    factors.push((format!("{name}={label_name}"), Factor::Indicator { input, label }));
                }
            }
            Variable::Column(column) => factors.push((name, Factor::Input(input_of[*column]))),
            Variable::Formula(formula) => {
                if let Some(text) = formula.columns.iter().find(|column| reader.is_text_feature(**column)) {
                    return Err(
                        msg!("data-text-in-formula", column = &table.names[*text], formula = name).into()
                    );
                }
                let inputs = formula.columns.iter().map(|column| input_of[*column]).collect();
                factors.push((name, Factor::Formula { tape: formula.tape.clone(), inputs }));
            }
        }
    }
    Ok(factors)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{Holdout, Split, TargetKind, columns};
    use crate::message::Lang;
    use crate::real::{Real, Traced};

    const HOUSES: &str = "zone,area,price\nsur,1,10\nEste,2,20\nnorte,3,40\neste,6,0\noeste,,5\n";

    fn prepared(text: &str, choice: &Choice) -> Result<Dataset> {
        let table = Table::of(text);
        to_dataset(&table, choice, &columns::choose(&table, choice)?)
    }

    fn refusal(text: &str, choice: &Choice) -> String {
        prepared(text, choice).unwrap_err().sentence(Lang::En)
    }

    #[test]
    fn a_text_feature_has_a_column_for_each_label_in_use_but_the_first() {
        let data = prepared(HOUSES, &Choice { features: Some("zone,area"), ..Choice::default() }).unwrap();
        assert_eq!(data.features, ["zone=norte", "zone=sur", "area"]);
        assert_eq!(data.rows().x, [0.0, 1.0, 1.0, 0.0, 0.0, 2.0, 1.0, 0.0, 3.0, 0.0, 0.0, 6.0]);
    }

    #[test]
    fn a_formula_with_no_value_names_its_line() {
        let sentence = refusal(HOUSES, &Choice { target: Some("log(price)"), ..Choice::default() });
        assert!(sentence.contains("line 5"), "{sentence}");
    }

    #[test]
    fn the_fitted_rows_alone_decide_the_scaling() {
        let holdout = Some(Holdout { share: Traced::of(0.25), split: Split::Last, seed: 0 });
        let data = prepared(HOUSES, &Choice { holdout, standardize: true, ..Choice::default() }).unwrap();
        let deviation = (2.0f64 / 3.0).sqrt();
        assert_eq!(data.rows().x, [-1.0 / deviation, 0.0, 1.0 / deviation]);
        assert_eq!(data.held_out().unwrap().rows().x, [4.0 / deviation]);
    }

    #[test]
    fn products_keep_their_inputs_for_the_charts() {
        let data =
            prepared(HOUSES, &Choice { degree: Some(3), standardize: true, ..Choice::default() }).unwrap();
        assert_eq!(data.input_names(), ["area"]);
        assert_eq!(data.input(3, 0), 6.0);
        assert_eq!(data.features_at(&[6.0]), data.rows().features(3));
    }

    #[test]
    fn classes_are_numbered_by_value() {
        let choice = Choice { targets: TargetKind::Classes, ..Choice::default() };
        let data = prepared("x,kind\n0.5,10\n1.5,2\n2.5,5\n3.5,10\n", &choice).unwrap();
        assert_eq!(data.rows().y, [2.0, 0.0, 1.0, 2.0]);
        assert_eq!(data.classes.unwrap(), ["2", "5", "10"]);
    }

    #[test]
    fn a_formula_can_give_the_two_classes() {
        let choice = Choice {
            target: Some("if(price > 15, 1, 0)"),
            targets: TargetKind::TwoClasses,
            ..Choice::default()
        };
        assert_eq!(prepared(HOUSES, &choice).unwrap().rows().y, [-1.0, 1.0, 1.0, -1.0]);
    }

    #[test]
    fn a_column_of_names_is_no_feature() {
        let rows: String = (0..300).map(|row| format!("name{},{row},1\n", row / 2)).collect();
        let choice = Choice { features: Some("name"), target: Some("x"), ..Choice::default() };
        assert!(refusal(&format!("name,x,y\n{rows}"), &choice).contains("more than 100"));
        assert!(refusal("name,x\nana,1\nluis,2\neva,4\n", &choice).contains("every row"));
    }
}
