//! Whose a file is, whatever a course site has made of its name.

use super::Task;
use crate::class_list::plain_words;
use crate::message::text::folded;
use std::collections::HashMap;
use std::path::Path;

/// Course sites join a name's words, or put the surname first. A longer run of words is not looked at.
const MAX_WORDS_IN_A_NAME: usize = 8;

/// Finds the number of a task from its student's name.
pub struct NameIndex {
    by_file_stem: HashMap<String, usize>,
    /// Without spaces. A spelling that several students have stands for none of them.
    by_spelling: HashMap<String, Option<usize>>,
    /// Of each name.
    words: Vec<Vec<String>>,
}

impl NameIndex {
    pub fn new(tasks: &[Task]) -> Self {
        let mut by_spelling = HashMap::new();
        for (index, task) in tasks.iter().enumerate() {
            let mut words = plain_words(&task.student);
            for _ in 0..words.len() {
                let owner = by_spelling.entry(words.concat()).or_insert(Some(index));
                if *owner != Some(index) {
                    *owner = None;
                }
                words.rotate_left(1);
            }
        }
        let stems = tasks.iter().map(|task| folded(&task.file_stem));
        Self {
            by_file_stem: stems.zip(0..).collect(),
            by_spelling,
            words: tasks.iter().map(|task| plain_words(&task.student)).collect(),
        }
    }

    /// A site puts who handed a file in before the file's own name, or gives each student a folder. `path` is
    /// from the folder that all the files are in. `named_inside` is whose sheet it says that it is.
    pub fn owner_of(&self, path: &Path, named_inside: Option<usize>) -> Option<usize> {
        let folders = path.parent().into_iter().flatten();
        let mut names = folders.chain(path.file_stem()).map(|name| name.to_string_lossy());
        let (name, named) = names.find_map(|name| Some((name.clone(), self.named_in(&name)?)))?;
        Some(named_inside.filter(|inside| self.is_shortened(*inside, named, &name)).unwrap_or(named))
    }

    /// Whether `text` names `other` only in that it is a short form of `student`, as Ana García López is of Ana
    /// María García López in a class with an Ana García.
    fn is_shortened(&self, student: usize, other: usize, text: &str) -> bool {
        let [own, others] = [student, other].map(|index| &self.words[index]);
        let has_another_of_their_words =
            plain_words(text).iter().any(|word| own.contains(word) && !others.contains(word));
        others.iter().all(|word| own.contains(word)) && has_another_of_their_words
    }

    /// The student who is named first in `text`.
    pub fn named_in(&self, text: &str) -> Option<usize> {
        if let Some(owner) = self.by_file_stem.get(&folded(text)) {
            return Some(*owner);
        }
        let words = plain_words(text);
        for first in 0..words.len() {
            for end in (first + 1..=words.len().min(first + MAX_WORDS_IN_A_NAME)).rev() {
                if let Some(owner) = self.by_spelling.get(&words[first..end].concat()) {
                    return owner.or_else(|| self.with_file_stem_in(text));
                }
            }
        }
        None
    }

    /// Tells José from Jose, whose plain spellings are the same.
    fn with_file_stem_in(&self, text: &str) -> Option<usize> {
        let text = folded(text);
        let within = self.by_file_stem.iter().filter(|(stem, _)| text.contains(stem.as_str()));
        within.max_by_key(|(stem, owner)| (stem.len(), **owner)).map(|(_, owner)| *owner)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::key;
    use super::*;

    fn owner(path: &str) -> Option<&'static str> {
        const NAMES: [&str; 6] = ["Ana", "Ana García", "Rui Sá", "José", "Jose", "s1"];
        let index = NameIndex::new(&key("points=1,2;2,3", &NAMES).tasks);
        index.owner_of(Path::new(path), None).map(|owner| NAMES[owner])
    }

    #[test]
    fn a_name_is_found_in_what_course_sites_make_of_it() {
        for path in [
            "Ana García_4471_assignsubmission_file_homework.csv",
            "Ana García_4471_assignsubmission_file_/homework.xlsx",
            "garciaana_LATE_18_9022_sheet-1.csv",
            "HW1_ana.garcia_attempt_2027-01-04.csv",
            "ana garci\u{301}a (1).csv",
        ] {
            assert_eq!(owner(path), Some("Ana García"), "{path}");
        }
    }

    #[test]
    fn who_handed_it_in_comes_before_whose_file_it_was() {
        assert_eq!(owner("sarui_18_9022_Ana.csv"), Some("Rui Sá"));
        assert_eq!(owner("Rui Sá_7_assignsubmission_file_/Ana.csv"), Some("Rui Sá"));
        assert_eq!(owner("Rui Sá_7/attempt 1/Ana.csv"), Some("Rui Sá"));
    }

    #[test]
    fn a_long_name_that_is_shortened_is_not_taken_for_a_classmates() {
        let index = NameIndex::new(&key("points=1,2;2,3", &["Ana García", "Ana María García López"]).tasks);
        let owners =
            ["Ana Garcia Lopez.csv", "Ana Garcia.csv"].map(|path| index.owner_of(Path::new(path), Some(1)));
        assert_eq!(owners, [Some(1), Some(0)]);
    }

    #[test]
    fn a_part_of_a_word_names_nobody() {
        assert_eq!([owner("Mariana.csv"), owner("s10.csv"), owner("Ana.csv")], [None, None, Some("Ana")]);
    }

    #[test]
    fn names_that_differ_by_an_accent_are_told_apart() {
        assert_eq!([owner("17_José.csv"), owner("17_Jose-2.csv")], [Some("José"), Some("Jose")]);
    }
}
