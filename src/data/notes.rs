//! Says what a data set took from its table, so that nothing is left out silently.

use super::columns::ChosenColumns;
use super::labels::MAX_LABELS;
use super::table::FileInfo;
use super::{Dataset, Table};
use crate::message::Message;
use crate::msg;

/// `constants` are the columns that were left out for never varying.
pub fn about_selection(
    table: &Table,
    columns: &ChosenColumns,
    constants: &[usize],
    data: &Dataset,
) -> Vec<Message> {
    let mut notes = match &table.file {
        Some(file) => about_file(table, file, columns, data),
        None => Vec::new(),
    };
    if !constants.is_empty() {
        notes.push(msg!("data-constants", columns = table.list_names(constants)));
    }
    if let Some(held_out) = data.held_out() {
        notes.push(msg!("data-held-out", held = held_out.len(), fitted = data.len()));
    }
    let unseen = data.unseen_classes();
    if !unseen.is_empty() {
        notes.push(msg!("data-unseen-classes", classes = Message::list(unseen)));
    }
    if data.scaling.is_some() {
        let unscaled: Vec<&String> = (0..data.width())
            .filter(|feature| !data.varies(*feature))
            .map(|feature| &data.features[feature])
            .collect();
        if !unscaled.is_empty() {
            notes.push(msg!("data-only-centred", features = Message::list(unscaled)));
        }
    }
    if data.skipped > data.len() + data.held_out().map_or(0, Dataset::len) {
        notes.push(msg!("data-mostly-skipped"));
    }
    notes
}

fn about_file(table: &Table, file: &FileInfo, columns: &ChosenColumns, data: &Dataset) -> Vec<Message> {
    let mut notes = Vec::new();
    if let Some(sheet) = &file.sheet {
        notes.push(msg!("data-sheet", sheet = sheet));
    }
    let unused = unused_columns(table, columns);
    notes.push(msg!(
        "data-note",
        rows = data.len(),
        target = &data.target,
        features = Message::list(&data.features),
        unused = unused.len(),
        columns = table.list_names(&unused),
        skipped = data.skipped,
        ignored = file.ignored_lines.len(),
        lines = Message::list(file.ignored_lines.iter().map(|line| u64::from(*line))),
    ));
    let could_be_a_feature = |column: &usize| {
        let labels = || table.count_labels(*column, MAX_LABELS + 1);
        !table.is_numeric(*column) && (2..=MAX_LABELS.min(table.len() - 1)).contains(&labels())
    };
    let texts: Vec<usize> = unused.iter().copied().filter(could_be_a_feature).collect();
    if !texts.is_empty() {
        notes.push(msg!("data-text-columns", columns = table.list_names(&texts)));
    }
    let identifiers: Vec<usize> = unused
        .into_iter()
        .filter(|column| !table.is_auxiliary[*column] && table.is_identifier(*column))
        .collect();
    if !identifiers.is_empty() {
        notes.push(msg!("data-identifiers", columns = table.list_names(&identifiers)));
    }
    if !file.has_header {
        notes.push(msg!("data-no-header"));
    }
    if file.has_durations {
        notes.push(msg!("data-durations"));
    }
    notes
}

fn unused_columns(table: &Table, columns: &ChosenColumns) -> Vec<usize> {
    let mut is_used = vec![false; table.width()];
    for column in columns.all() {
        is_used[column] = true;
    }
    (0..table.width()).filter(|column| !is_used[*column]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{Choice, points, select};

    fn notes_on(table: &Table) -> Vec<Message> {
        let (_, notes) = select(table, &Choice::default()).unwrap();
        notes
    }

    #[test]
    fn typed_points_need_no_note() {
        assert_eq!(notes_on(&points("1,2; 3,4").unwrap()), []);
    }

    #[test]
    fn a_missing_header_is_noted() {
        assert!(notes_on(&Table::of("1,2\n3,4\n")).contains(&msg!("data-no-header")));
    }

    #[test]
    fn an_identifier_that_was_left_out_is_named() {
        let note = msg!("data-identifiers", columns = Message::list(["user_id"]));
        assert!(notes_on(&Table::of("user_id,a,b\n7,1,2\n8,3,4\n")).contains(&note));
    }
}
