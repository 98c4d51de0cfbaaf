//! The names of a class, as a teacher types them or a course site exports them.

use crate::data::records;
use crate::message::{Error, Result, text};
use crate::msg;
use std::collections::{HashMap, HashSet};

pub const MAX_STUDENTS: usize = 2_000;
const MAX_NAME_CHARACTERS: usize = 100;
/// File systems allow 255 bytes, and a course site adds to a name.
const MAX_FILE_STEM_BYTES: usize = 100;
/// A header may stand under a title.
const MAX_ROWS_ABOVE_HEADER: usize = 10;

// Headings are given as `plain` spells them.
const FULL_NAME_HEADINGS: &str = "full-name fullname student-name nombre-completo nome-completo \
    apellidos-y-nombre apellidos-y-nombres nombre-y-apellidos nombre-del-alumno nome-do-aluno";
const NAME_HEADINGS: &str = "name names nombre nombres nome nomes first-name firstname given-name";
const STUDENT_HEADINGS: &str = "student students pupil estudiante estudiantes alumno alumnos alumna estudante estudantes aluno alunos aluna";
const SURNAME_HEADINGS: &str =
    "surname last-name lastname family-name apellido apellidos apellido-s sobrenome apelido";
const OTHER_HEADINGS: &str =
    "id student-id login user username usuario email e-mail email-address correo matricula group grupo turma";

/// Windows takes these for devices, whatever follows the dot.
const DEVICE_NAMES: [&str; 4] = ["con", "prn", "aux", "nul"];

/// The names in `source`, in its order. `separator` is given where the text came from a workbook.
pub fn read(source: &str, separator: Option<u8>) -> Result<Vec<String>> {
    let separator = separator.unwrap_or_else(|| separator_of(source));
    let mut rows = records(source, Some(separator))?;
    rows.retain(|(_, cells)| !is_a_remark(cells));
    let has_text = |column: &usize| {
        rows.iter().any(|(_, cells)| cells.get(*column).is_some_and(|cell| !cell.is_empty()))
    };
    let margin = (0..rows.first().map_or(0, |(_, cells)| cells.len())).find(has_text).unwrap_or(0);
    for (_, cells) in &mut rows {
        cells.drain(..margin);
    }
    let header = rows.iter().take(MAX_ROWS_ABOVE_HEADER).position(|(_, cells)| is_a_header(cells));
    let form = match header {
        Some(header) => ListForm::under(&rows[header].1),
        None if separator == b',' && has_surnames_first(source) => ListForm::WholeLine,
        None => ListForm::Column(0),
    };
    let mut names = Vec::new();
    let mut first_lines = HashMap::new();
    for (line, cells) in &rows[header.map_or(0, |header| header + 1)..] {
        let line = u64::from(*line);
        let name =
            checked(&form.name_in(cells)).map_err(|error| error.within(msg!("file-line", line = line)))?;
        if let Some(first) = first_lines.insert(text::folded(&name), line) {
            return Err(msg!("list-twice", name = name, first = first, second = line).into());
        }
        names.push(name);
    }
    match names.len() {
        0 => Err(msg!("list-empty").into()),
        1..=MAX_STUDENTS => Ok(names),
        _ => Err(msg!("list-too-long", limit = MAX_STUDENTS).into()),
    }
}

/// A space never separates, as it may in a table of numbers.
fn separator_of(source: &str) -> u8 {
    let lines = source.lines().filter(|line| !line.trim().is_empty());
    let is_in_most_lines = |separator: &u8| {
        2 * lines.clone().filter(|line| line.as_bytes().contains(separator)).count() > lines.clone().count()
    };
    [b'\t', b';'].into_iter().find(is_in_most_lines).unwrap_or(b',')
}

fn is_a_remark(cells: &[String]) -> bool {
    ["# ", "```", "sep="].iter().any(|start| cells[0].starts_with(start)) || is_among(&cells[0], "total")
}

/// Where a row has the name.
#[derive(Clone, Copy)]
enum ListForm {
    Column(usize),
    TwoColumns {
        name: usize,
        surname: usize,
    },
    /// As in `García, Ana`.
    WholeLine,
}

impl ListForm {
    fn under(header: &[String]) -> Self {
        let column = |headings| header.iter().position(|cell| is_among(cell, headings));
        if let Some(full_name) = column(FULL_NAME_HEADINGS) {
            return Self::Column(full_name);
        }
        match (column(NAME_HEADINGS), column(SURNAME_HEADINGS)) {
            (Some(name), Some(surname)) => Self::TwoColumns { name, surname },
            (name, _) => Self::Column(name.or(column(STUDENT_HEADINGS)).unwrap_or(0)),
        }
    }

    fn name_in(self, cells: &[String]) -> String {
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        match self {
            Self::Column(column) => cell(column).to_owned(),
            Self::TwoColumns { name, surname } => format!("{} {}", cell(name), cell(surname)),
            Self::WholeLine => cells.join(", ").trim_end_matches([',', ' ']).to_owned(),
        }
    }
}

fn is_among(cell: &str, headings: &str) -> bool {
    let cell = plain(cell);
    headings.split(' ').any(|heading| heading == cell)
}

fn is_a_header(cells: &[String]) -> bool {
    let naming = [FULL_NAME_HEADINGS, NAME_HEADINGS, SURNAME_HEADINGS];
    // "student" and "group" may well be values in a later column, as of a role.
    let is_of_headings = |cell: &String| is_among(cell, STUDENT_HEADINGS) || is_among(cell, OTHER_HEADINGS);
    cells.iter().any(|cell| naming.iter().any(|headings| is_among(cell, headings)))
        || is_of_headings(&cells[0])
}

/// A program writes no space after a comma, and a name has no digit or @.
fn has_surnames_first(source: &str) -> bool {
    let mut after_commas =
        source.lines().flat_map(|line| line.trim_end_matches([',', ' ']).split(',').skip(1));
    after_commas.all(|rest| rest.starts_with(' ') && !rest.contains(|c: char| c.is_ascii_digit() || c == '@'))
}

fn checked(written: &str) -> std::result::Result<String, Error> {
    let name = text::printable(written).split_whitespace().collect::<Vec<_>>().join(" ");
    match name.chars().count() {
        0 => Err(msg!("list-no-name").into()),
        1..=MAX_NAME_CHARACTERS => Ok(name),
        _ => Err(msg!("list-long-name", limit = MAX_NAME_CHARACTERS).into()),
    }
}

/// The words of `name` in small ASCII letters and digits.
pub fn plain_words(name: &str) -> Vec<String> {
    let ascii = deunicode::deunicode(name).to_lowercase().replace('\'', "");
    ascii
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// `ana-garcia` for Ana García: what any keyboard can type before the @.
pub fn plain(name: &str) -> String {
    plain_words(name).join("-")
}

/// Gives out names that differ even where letter case and accents do not count.
#[derive(Default)]
pub struct UniqueNames {
    taken: HashSet<String>,
}

impl UniqueNames {
    /// `wanted`, or that with a number.
    pub fn take(&mut self, wanted: &str) -> String {
        let wanted = if wanted.is_empty() { "student" } else { wanted };
        let mut name = wanted.to_owned();
        let mut number = 1;
        while !self.taken.insert(deunicode::deunicode(&name).to_lowercase()) {
            number += 1;
            name = format!("{wanted}-{number}");
        }
        name
    }
}

/// `name` as that of a file: never a path, a hidden file, a flag or a device.
pub fn file_stem(name: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_' | ',' | '.');
    let safe: String = name.replace('\'', "").chars().map(|c| if is_safe(c) { c } else { '_' }).collect();
    let short = &safe[..safe.floor_char_boundary(MAX_FILE_STEM_BYTES)];
    let stem = short.trim_matches(|c: char| !c.is_alphanumeric()).replace("..", "_");
    let first_part = stem.split('.').next().unwrap_or_default().to_lowercase();
    let is_a_port =
        matches!(first_part.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    if is_a_port || DEVICE_NAMES.contains(&first_part.as_str()) { format!("_{stem}") } else { stem }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(source: &str) -> Vec<String> {
        read(source, None).unwrap()
    }

    #[test]
    fn a_name_a_line_is_taken_whole() {
        assert_eq!(
            names("Ana  García \n\nStudent 12\nStudent 13\n"),
            ["Ana García", "Student 12", "Student 13"]
        );
        assert_eq!(names("García, Ana\nGarcía, Luis\nMadonna\n"), ["García, Ana", "García, Luis", "Madonna"]);
    }

    #[test]
    fn a_table_has_them_first_or_under_name() {
        for source in [
            "Ana,ana@example.edu\nRui,rui@example.edu",
            "Ana, 17\nRui, 18",
            ",Ana,17\n,Rui,18",
            "name,note\nAna,late; ill\nRui,\nTotal,2",
            "Ana,student\nRui,student",
            "id;Name;group\n1;Ana;A\n2;Rui;B",
            "sep=;\nSpring term\nn.º;Nombre\n1;Ana\n2;Rui",
            "Aluno\tNota\nAna\t\nRui\t",
            "login,email\nAna,a@example.edu\nRui,r@example.edu",
        ] {
            assert_eq!(names(source), ["Ana", "Rui"], "{source}");
        }
    }

    #[test]
    fn a_surname_in_a_column_of_its_own_is_joined_on() {
        assert_eq!(names("Apellido(s),Nombre,Correo\nGarcía,Ana,a@example.edu"), ["Ana García"]);
    }

    #[test]
    fn a_name_twice_or_a_row_without_one_is_refused_with_its_line() {
        let twice = msg!("list-twice", name = "ANA", first = 1_u64, second = 3_u64);
        assert_eq!(read("Ana\nRui\nANA", None), Err(twice.into()));
        let nameless = Error::from(msg!("list-no-name")).within(msg!("file-line", line = 3_u64));
        assert_eq!(read("id,name\n1,Ana\n2,", None), Err(nameless));
        assert_eq!(read("name\n", None), Err(msg!("list-empty").into()));
    }

    #[test]
    fn a_login_has_only_what_any_keyboard_has() {
        assert_eq!(plain("María José O'Neil"), "maria-jose-oneil");
    }

    #[test]
    fn a_name_never_becomes_a_path_or_a_device() {
        let stems = ["../../etc/passwd", "C:\\a", "-rf", ".profile", "Con", "Ana García Jr."].map(file_stem);
        assert_eq!(stems, ["etc_passwd", "C__a", "rf", "profile", "_Con", "Ana García Jr"]);
    }

    #[test]
    fn names_that_a_file_system_would_confuse_get_numbers() {
        let mut unique = UniqueNames::default();
        assert_eq!(["José", "jose", ""].map(|name| unique.take(name)), ["José", "jose-2", "student"]);
    }
}
