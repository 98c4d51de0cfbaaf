//! Files as people save them.

use crate::support::{
    assert_contains, assert_lacks, call, chosen_columns, fixture, run_on_table, scene, seeded,
};
use gradus::data::{self, Choice};
use gradus::message::{self, Lang};
use proptest::prelude::{Strategy, any, prop, prop_assert, prop_assert_eq, proptest};

/// The features, row by row, and the targets.
#[derive(Debug, PartialEq)]
struct Numbers {
    x: Vec<f64>,
    y: Vec<f64>,
}

fn try_read(bytes: &[u8]) -> message::Result<Numbers> {
    let table = data::read(bytes, Default::default())?;
    let (data, _notes) = data::select(&table, &Choice::default())?;
    Ok(Numbers { x: data.rows().x.to_vec(), y: data.rows().y.to_vec() })
}

#[track_caller]
fn read(file: impl AsRef<[u8]>) -> Numbers {
    let bytes = file.as_ref();
    match try_read(bytes) {
        Ok(numbers) => numbers,
        Err(error) => panic!("{}\n{}", error.sentence(Lang::En), String::from_utf8_lossy(bytes)),
    }
}

#[test]
fn every_form_gives_the_same_numbers() {
    let forms = [
        "x,y\n1.5,1200.5\n2,1900\n3,2450.25",
        "x;y\r1,5;1.200,5\r2;1.900\r3;2.450,25\r",
        "x,y\n\"1,5\",\"1200,5\"\n2,1900\n3,\"2450,25\"\n",
        "sep=|\nx|y\n1.5|1,200.5\n2|1,900\n3|2,450.25\n",
        "# x y\n  1.5 \t 1.2005e3\n2   1900\n# halfway\n3 2450.25\n",
        "1,5 1200,5\n2 1900\n3 2450,25\n",
        "Sales, 2024\n\nx,y\n1.5,1200.5\n,\n2,1900\n3,2450.25\n\nSource: the office, 2025\n",
        "x;y;\n1,5;R$ 1 200,50;\n2;R$ 1 900,00;\n3;R$ 2 450,25;\n",
        "who,x,y\nAna,1.5,1200.5\nBo,2,1900\nCy,3,2450.25\nTotal,6.5,5550.75\n",
        "who,x,y\nAna,1.5,1200.5\nBo,2,1900\nCy,3,2450.25\n,6.5,5550.75\n",
        "\"x\" \"y\"\n\"1\" 1.5 1200.5\n\"2\" 2 1900\n\"3\" 3 2450.25\n",
        "Unnamed: 0,ID,x,day,y\n0,7,1.5,2024-01-02,1200.5\n1,8,2,02/01/2024,1900\n2,9,3,,2450.25\n",
        ",0,1\n0,1.5,1200.5\n1,2,1900\n2,3,2450.25\n",
        "x,y\n(m2),(EUR)\n1.5,1200.5\nNA,7\n2,1900\n#N/A,?\n3,2450.25\n",
        "land,2015,2016\nA,1.5,1200.5\nB,2,1900\nC,3,2450.25\n",
        "note,x,y\n\"two\nlines, 5\",1.5,1200.5\n#1 seller,2,1900\n,3,2450.25\n",
        "who;x;y\nAna;1,5;1200,5\nBo;2e+00;1900\nMax;3;2450,25\nMédia da turma;2,2;1850\nDesvio padrão;0,6;511\n",
        "x,y\n1.5,1200.5\n2,1900\n3,2450.25\n\n6.5,5550.75\n",
        "item,x,y\n5\" pipe,1.5,1200.5\n\"7\"\", long\",2,1900\n9\" pipe,3,2450.25\n",
        "who, x, y\n \"Li, Ana\", \"1.5\", 1200.5\nBo, =\"2\", 1900\nCy, \"=\"\"3\"\"\", 2450.25\n",
        "x;y\nm²;km/h\n1,5;1200,5\n2;1900\n3;2450,25\n",
        "who,x,y\nAl,n.d.,n.d.\nAna,1.5,1200.5\nBo,2,1900\nTotal Recall,3,2450.25\n",
        "size,x,y\nalta,1.5,1200.5\nbaja,2,1900\nmedia,3,2450.25\n",
        "who,x,y\nAna,1.5,1200.5\nBo,2,1900\nCy,3,2450.25\nTotal sold,6.5,5550.75\nMean of all,2.17,1850\n",
        "who,x,y\nAna,1.5,1200.5\nBo,2,1900\nA Total,3.5,3100.5\nCy,3,2450.25\nSubtotal,3,2450.25\nGrand Total,6.5,5550.75\n",
        "who,x,y\nAna,1.5,1200.5\nBo,2,1900\nCy,3,2450.25\nTotal sales,6.5,5550.75\nClass average,2.17,1850.25\n",
        "who,x,y\nAna,1.5,1200.5\nBo,2,1900\nGeneral,3,2450.25\n",
        "# the so-called \"sample\n\"x\" \"y\"\n1.5 1200.5\n2 1900\n3 2450.25\n",
        "0,1\n1.5,1200.5\n2.0,1900.0\n3.0,2450.25\n",
        "x;y;;slope;2\n1,5;1200,5;;at zero;0\n2;1900;;;\n3;2450,25;;;\n",
    ];
    let expected = Numbers { x: vec![1.5, 2.0, 3.0], y: vec![1200.5, 1900.0, 2450.25] };
    for form in forms {
        assert_eq!(read(form), expected, "{form}");
    }
}

#[test]
fn an_exponent_is_read_among_decimal_commas() {
    assert_eq!(read("x;y\n1,5;2\n2e-04;4\n").x, [1.5, 0.0002]);
}

#[test]
fn one_clear_decimal_point_settles_an_unclear_one() {
    assert_eq!(read("x;y\n1.250;2\n3.5;4\n").x, [1.25, 3.5]);
}

#[test]
fn euros_in_windows_1252_are_read() {
    assert_eq!(read(b"x;y\n1;2,50\xa0\x80\n2;3,75\xa0\x80\n").y, [2.5, 3.75]);
}

#[test]
fn what_is_unclear_is_refused_with_its_place() {
    let cases: [(&[u8], &[&str]); 13] = [
        (b"k,x,y\n\"A,1,2\nB,2,4\n\"C\",3,7\nD,4,8\n", &["quote", "A,1,2"]),
        (b"x,y,z\n1,2,\"a\n\nb\"\n\n2,6o,c\n3,8,d\n", &["line 6", "6o"]),
        (b"x,y\r\n\r\n1,2\r\n2,6o\r\n3,8\r\n", &["line 4", "column y", "\"6o\""]),
        (b"x,y\n1,2o\n2,4\n3,6\n", &["line 2", "2o"]),
        (b"1,2o\n2,4\n3,6\n", &["line 1", "2o"]),
        (b"x,y\n1,2\n2,4\nthree,6\n", &["line 4", "three"]),
        (b"x,y\n1,\"1,200\"\n2,\"2,400\"\n", &["1.2 or 1200", "--decimal comma|point"]),
        (b"x;y\n1;2,5\n2;3.5\n3;4,5\n", &["line 3", "3.5"]),
        (b"x,y\n1,2\n2,4,5\n3,6\n", &["line 3", "2 cells"]),
        (b"x,y,z\n1,2,a\n2,4,\"b\n3,6,c\n", &["quote"]),
        (b"x,y\n", &["no rows"]),
        (b"", &["nothing"]),
        (b"\x89PNG\r\n\x1a\n\0\0\0", &["not a table"]),
    ];
    for (bytes, words) in cases {
        run_on_table(bytes, "").assert_refused(words);
    }
}

#[test]
fn a_mark_that_could_be_decimal_or_thousands_is_asked_about() {
    run_on_table("x;y\n1;R$ 150.000\n2;R$ 210.000\n", "").assert_refused(&["150 or 150000", "--decimal"]);
    run_on_table("x;y\n50;120.000\n70;185.500\n80;950\n", "").assert_refused(&["120 or 120000", "--decimal"]);
    run_on_table("x;y\n1;12.500\n2;14.750\n", "").assert_refused(&["12.5 or 12500", "--decimal"]);
}

#[test]
fn the_decimal_setting_settles_such_a_mark() {
    let outcome = run_on_table("x,y\n1,\"1,200\"\n2,\"2,400\"\n", "--decimal point --last");
    assert_contains(&outcome.stdout, "w = 1200");
}

#[test]
fn a_first_row_that_could_be_a_header_is_noted() {
    assert_contains(&run_on_table("0,1\n1,2\n2,4\n", "--last").stderr, "first row is data");
}

#[test]
fn a_row_of_units_is_not_taken_for_the_header() {
    assert_contains(&run_on_table("t,v\n1/s,%\n1,2\n2,4\n", "--last").stderr, "Predicting v from t");
}

#[test]
fn skipping_most_rows_is_noted() {
    assert_contains(&run_on_table("x,y,z\n1,2,5\n2,4,\n3,7,\n", "--last").stderr, "Most rows were skipped");
}

#[test]
fn a_folder_is_refused() {
    call("run --data .").assert_refused(&["folder"]);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(3 << 30).unwrap();
    call(&format!("run --data {}", file.path().display())).assert_refused(&["2 GiB"]);
}

#[test]
fn one_endless_row_is_refused_as_too_wide() {
    run_on_table("1,".repeat(1_000_000), "").assert_refused(&["100000 columns"]);
}

const LARGE_FILE_ROWS: u32 = 200_000;

/// Each row starts with its own number, and takes two lines.
fn large_file() -> String {
    (0..LARGE_FILE_ROWS).map(|row| format!("{row},\"a\nb\",{}.5\r\n", row % 7)).collect()
}

#[test]
fn a_large_file_keeps_its_order() {
    let x = read(large_file()).x;
    assert_eq!(x.len(), LARGE_FILE_ROWS as usize);
    for (row, value) in (0..LARGE_FILE_ROWS).zip(x) {
        assert_eq!(value, f64::from(row));
    }
}

#[test]
fn a_large_file_keeps_its_line_numbers() {
    run_on_table(large_file() + "1,a,2o\n", "").assert_refused(&["line 400001"]);
}

const WITH_PREAMBLE: &str = "Model: \"unclosed\nb1 = 1 2 3\n\nx y\n1 2\n2 5\n";

#[test]
fn skip_is_suggested_for_a_preamble() {
    run_on_table(WITH_PREAMBLE, "").assert_refused(&["--skip"]);
}

#[test]
fn skip_passes_over_a_preamble() {
    assert_eq!(chosen_columns(WITH_PREAMBLE, "--skip 3"), "y from [x]");
}

#[test]
fn lines_keep_their_numbers_after_a_skip() {
    run_on_table(format!("{WITH_PREAMBLE}3 6o\n"), "--skip 3").assert_refused(&["line 7"]);
}

#[test]
fn skipping_every_line_is_refused() {
    run_on_table(WITH_PREAMBLE, "--skip 6").assert_refused(&["nothing after"]);
}

const FOUR_ROWS: &str = "who,x,y\na,1,2.5\nb,2,4\nc,3,7\nd,5,8\n";

#[test]
fn a_total_is_known_by_its_sums_whatever_it_is_called() {
    for total in ["Nacional,11,21.5", "2020-24,11,21.5", "Σ,11,21.5\nSource: our own count"] {
        assert_eq!(read(format!("{FOUR_ROWS}{total}\n")).x, [1.0, 2.0, 3.0, 5.0], "{total}");
    }
    assert_eq!(read("x;who;y\n1;a;900\n2;b;1.200\n3;c;1,5\n5;d;8\n11;todos;2.109,5\n").x.len(), 4);
}

#[test]
fn a_last_row_that_is_a_sum_by_chance_is_kept() {
    assert_eq!(read(format!("{FOUR_ROWS}e,11,30\n")).x.len(), 5);
    assert_eq!(read("who,p,q,y\na,0,0,1\nb,1,0,4\nc,0,1,9\nd,0,0,2\ne,1,1,7\n").y.len(), 5);
    assert_eq!(read("who,x,y\na,1,2\nb,2,4\nc,3,6\n").x.len(), 3);
}

const WORKBOOKS: [&str; 2] = ["houses.xlsx", "houses.ods"];

#[test]
fn a_workbook_gives_its_numbers() {
    let expected = Numbers { x: vec![1.125, 2.5, 4.0], y: vec![1000.0, 1400.5, 2100.0] };
    for name in WORKBOOKS {
        assert_eq!(read(std::fs::read(fixture(name)).unwrap()), expected, "{name}");
    }
}

#[test]
fn a_bad_cell_in_a_workbook_is_refused_with_its_line() {
    for name in WORKBOOKS {
        call(&format!("run --data {} --sheet TYPO", fixture(name))).assert_refused(&["line 3", "4o"]);
    }
}

#[test]
fn a_misspelt_sheet_gets_a_suggestion() {
    for name in WORKBOOKS {
        call(&format!("run --data {} --sheet casa", fixture(name))).assert_refused(&["Did you mean Casas?"]);
    }
}

/// Its column names are a spreadsheet formula, and an escape sequence followed by markup.
const AWKWARD_NAMES: &str = "=1+1,\"\x1b[2J*_$\\|%\"\n1,2\n2,5\n";

#[test]
fn a_column_name_brings_no_escape_sequence_into_any_format() {
    for format in ["table", "csv", "json", "markdown", "latex", "csv --worksheet"] {
        let outcome = run_on_table(AWKWARD_NAMES, &format!("--steps 1 --standardize --format {format}"));
        outcome.assert_status(0);
        assert_lacks(&outcome.stdout, "\x1b");
        assert_lacks(&outcome.stderr, "\x1b");
    }
}

#[test]
fn a_column_name_never_becomes_a_spreadsheet_formula() {
    for format in ["csv", "csv --worksheet"] {
        let csv = run_on_table(AWKWARD_NAMES, &format!("--steps 1 --standardize --format {format}")).stdout;
        let formula = csv.split([',', '\n']).find(|cell| cell.starts_with('='));
        assert_eq!(formula, None, "{csv}");
    }
}

#[test]
fn a_column_name_is_escaped_in_markdown() {
    assert_contains(&run_on_table(AWKWARD_NAMES, "--format markdown").stdout, r"?\[2J\*\_\$\\\|%");
}

#[test]
fn a_column_name_is_escaped_in_latex() {
    let latex = run_on_table(AWKWARD_NAMES, "--format latex").stdout;
    assert_contains(&latex, r"*\_\textdollar{}\textbackslash{}$|$\%");
}

#[test]
fn a_label_is_quoted_in_the_printed_command() {
    let command = scene("--points \"1,a'$(b);2,c\" --loss hinge --positive \"a'$(b)\"").command();
    let words = shlex::split(&command).unwrap();
    assert!(words.iter().any(|word| word == "a'$(b)"), "{words:?}");
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16WithBom,
    Windows1252,
}

impl Encoding {
    const ALL: [Self; 4] = [Self::Utf8, Self::Utf8WithBom, Self::Utf16WithBom, Self::Windows1252];

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf8WithBom => format!("\u{feff}{text}").into_bytes(),
            Self::Utf16WithBom => {
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Self::Windows1252 => {
                let (bytes, ..) = encoding_rs::WINDOWS_1252.encode(text);
                bytes.into_owned()
            }
        }
    }
}

/// One way of saving a table whose cells are amounts in cents.
#[derive(Clone, Debug)]
struct FileStyle {
    separator: &'static str,
    line_end: &'static str,
    encoding: Encoding,
    decimal_comma: bool,
    thousands_marks: bool,
    header: bool,
    title: bool,
    /// A first column that numbers the rows. Only a table with a header gets one.
    index: bool,
    padding: bool,
    trailing_separator: bool,
    footer: bool,
}

impl FileStyle {
    fn number(&self, cents: i64) -> String {
        let decimal_mark = if self.decimal_comma { ',' } else { '.' };
        let thousands_mark = if self.decimal_comma { '.' } else { ',' };
        let sign = if cents < 0 { "-" } else { "" };
        let units = cents.abs() / 100;
        let whole = if self.thousands_marks && units >= 1000 {
            format!("{}{thousands_mark}{:03}", units / 1000, units % 1000)
        } else {
            units.to_string()
        };
        let text = format!("{sign}{whole}{decimal_mark}{:02}", cents.abs() % 100);
        if text.contains(self.separator) { format!("\"{text}\"") } else { text }
    }

    fn line(&self, index_cell: String, mut cells: Vec<String>) -> String {
        if self.index && self.header {
            cells.insert(0, index_cell);
        }
        for cell in &mut cells {
            if self.padding && !cell.contains('"') {
                *cell = format!(" {cell} ");
            }
        }
        let mut line = cells.join(self.separator);
        if self.trailing_separator {
            line += self.separator;
        }
        line
    }

    fn save(&self, rows: &[Vec<i64>]) -> Vec<u8> {
        let mut lines = Vec::new();
        if self.title {
            lines.push("Preços médios das casas vendidas no ano".to_owned());
            lines.push(String::new());
        }
        if self.header {
            let names = (0..rows[0].len()).map(|column| format!("área{column}")).collect();
            lines.push(self.line("id".to_owned(), names));
        }
        for (index, row) in rows.iter().enumerate() {
            let cells = row.iter().map(|cents| self.number(*cents)).collect();
            lines.push(self.line(index.to_string(), cells));
        }
        if self.footer {
            lines.push("Fonte: nossa própria contagem".to_owned());
        }
        self.encoding.encode(&lines.join(self.line_end))
    }
}

fn file_styles() -> impl Strategy<Value = FileStyle> {
    let separators = prop::sample::select(vec![",", ";", "\t", "   "]);
    let line_ends = prop::sample::select(vec!["\n", "\r\n", "\r"]);
    let encodings = (0u8..4).prop_map(|index| Encoding::ALL[usize::from(index)]);
    (separators, line_ends, encodings, any::<[bool; 8]>()).prop_map(
        |(separator, line_end, encoding, switches)| {
            let [decimal_comma, thousands_marks, header, title, index, padding, trailing_separator, footer] =
                switches;
            FileStyle {
                separator,
                line_end,
                encoding,
                decimal_comma,
                thousands_marks,
                header,
                title,
                index,
                padding,
                trailing_separator,
                footer,
            }
        },
    )
}

fn tables_of_cents() -> impl Strategy<Value = Vec<Vec<i64>>> {
    (2usize..6).prop_flat_map(|width| {
        let row = prop::collection::vec(-9_999_999i64..9_999_999, width);
        prop::collection::vec(row, 2..12)
    })
}

/// The last column is the target.
fn numbers_of(rows: &[Vec<i64>]) -> Numbers {
    let value = |cents: &i64| *cents as f64 / 100.0;
    let mut numbers = Numbers { x: Vec::new(), y: Vec::new() };
    for row in rows {
        let (target, features) = row.split_last().unwrap();
        numbers.x.extend(features.iter().map(value));
        numbers.y.push(value(target));
    }
    numbers
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_random_table_in_a_random_style_reads_back_equal(rows in tables_of_cents(), style in file_styles()) {
        prop_assert_eq!(read(style.save(&rows)), numbers_of(&rows));
    }

    #[test]
    fn any_text_is_refused_or_gives_a_row(text in "([0-9,;.\t \"#\r\n-]|x|Total|NA|é){0,60}") {
        if let Ok(numbers) = try_read(text.as_bytes()) {
            prop_assert!(!numbers.y.is_empty(), "a table with no rows is accepted");
        }
    }
}
