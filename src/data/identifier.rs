//! Recognises a column of identifiers, whose numbers measure nothing.

use super::Table;

impl Table {
    /// Whether a column's name ends in the word "id", and its values are distinct whole numbers.
    pub(super) fn is_identifier(&self, column: usize) -> bool {
        if !ends_in_the_word_id(&self.names[column]) || !self.is_numeric(column) {
            return false;
        }
        let numbers = self.cells(column).filter(|cell| cell.kind.is_number());
        let mut values: Vec<f64> = numbers.map(|cell| cell.value).collect();
        values.sort_unstable_by(f64::total_cmp);
        let are_whole = values.iter().all(|value| value.fract() == 0.0);
        are_whole && values.is_sorted_by(|earlier, later| earlier < later)
    }
}

fn ends_in_the_word_id(name: &str) -> bool {
    let name = name.trim();
    let Some(stem) = name.strip_suffix(['d', 'D']).and_then(|rest| rest.strip_suffix(['i', 'I'])) else {
        return false;
    };
    let Some(before) = stem.chars().next_back() else { return true };
    let begins_camel_case_word = name.ends_with("Id") || (name.ends_with("ID") && before.is_lowercase());
    !before.is_alphabetic() || begins_camel_case_word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn id_counts_only_as_a_word_of_its_own() {
        for name in ["User ID", "PassengerId", "user_id", "userID", "row.id", "Id"] {
            assert!(ends_in_the_word_id(name), "{name}");
        }
        for name in ["paid", "PAID", "Acid", "grid", "idle", "d"] {
            assert!(!ends_in_the_word_id(name), "{name}");
        }
    }

    #[test]
    fn identifiers_are_whole_and_distinct() {
        let table = Table::of("user_id,shop_id,odd_id\n9,1,0.5\n4,1,2\n");
        assert_eq!([0, 1, 2].map(|column| table.is_identifier(column)), [true, false, false]);
    }
}
