//! Files as people save them.

use crate::support::{Outcome, call, call_in, seeded};
use gradus::data::{self, Choice};
use proptest::prelude::*;

fn piped(bytes: &[u8], settings: &str) -> Outcome {
    call_in(&std::env::temp_dir(), &format!("run --data - {settings}"), bytes)
}

fn read(bytes: &[u8]) -> (Vec<f64>, Vec<f64>) {
    let explained = |error: gradus::message::Error| {
        format!("{}\n{}", error.sentence(Default::default()), String::from_utf8_lossy(bytes))
    };
    let (data, _) = data::read(bytes, Default::default())
        .and_then(|table| data::select(&table, &Choice::default()))
        .map_err(explained)
        .unwrap();
    (data.rows().x.to_vec(), data.rows().y.to_vec())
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
    for form in forms {
        assert_eq!(read(form.as_bytes()), (vec![1.5, 2.0, 3.0], vec![1200.5, 1900.0, 2450.25]), "{form}");
    }
    assert_eq!(read(b"x;y\n1,5;2\n2e-04;4\n").0, [1.5, 0.0002]);
    assert_eq!(read(b"x;y\n1.250;2\n3.5;4\n").0, [1.25, 3.5]);
    assert_eq!(read(b"x;y\n1;2,50\xa0\x80\n2;3,75\xa0\x80\n").1, [2.5, 3.75]);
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
    cases.into_iter().for_each(|(bytes, words)| piped(bytes, "").refused(words));
    assert!(piped(b"x,y\n1,\"1,200\"\n2,\"2,400\"\n", "--decimal point --last").out.contains("w = 1200"));
    piped(b"x;y\n1;R$ 150.000\n2;R$ 210.000\n", "").refused(&["150 or 150000", "--decimal"]);
    piped(b"a,Sales\n1,2\n", "--target Sale").refused(&["Did you mean Sales?"]);
    piped(b"a,k\n1,p\n2,q\n3,r\n", "--loss hinge").refused(&["--positive"]);
    call("run --data .").refused(&["folder"]);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(3 << 30).unwrap();
    call(&format!("run --data {}", file.path().display())).refused(&["2 GiB"]);
}

#[test]
fn one_note_says_what_was_used_and_what_was_not() {
    let done = piped(b"Title\nid,kind,Size,price\n1,a,1,2\n2,b,n/a,3\n3,A,3,5\n4,b,4,9\n", "--steps 0");
    assert_eq!(
        done.err,
        "Predicting price from Size, on 3 rows. Left out: id, kind. Rows skipped for a missing cell: 1. Lines passed over as title, total or footer: 1.\n"
    );
    assert!(
        piped(b"kind,x\nno,1\nYes,2\nyes,3\n", "--loss logistic --steps 0")
            .err
            .contains("Yes is +1, no is −1")
    );
}

#[test]
fn a_large_file_keeps_its_order_and_its_line_numbers() {
    let text: String = (0..200_000).map(|row| format!("{row},\"a\nb\",{}.5\r\n", row % 7)).collect();
    assert!(read(text.as_bytes()).0.iter().copied().eq((0..200_000).map(f64::from)));
    piped(format!("{text}1,a,2o\n").as_bytes(), "").refused(&["line 400001"]);
}

#[test]
fn workbooks() {
    for extension in ["xlsx", "ods"] {
        let path = format!("{}/tests/fixtures/houses.{extension}", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(
            read(&std::fs::read(&path).unwrap()),
            (vec![1.125, 2.5, 4.0], vec![1000.0, 1400.5, 2100.0])
        );
        call(&format!("run --data {path} --sheet TYPO")).refused(&["line 3", "4o"]);
        call(&format!("run --data {path} --sheet casa")).refused(&["Did you mean Casas?"]);
    }
}

#[test]
fn a_column_name_stays_text_everywhere() {
    let table = "=1+1,\"\x1b[2J*_$\\|%\"\n1,2\n2,5\n".as_bytes();
    for format in ["table", "csv", "json", "markdown", "latex", "csv --worksheet"] {
        let done = piped(table, &format!("--steps 1 --standardize --format {format}"));
        assert!(done.status == 0 && !(done.out.clone() + &done.err).contains('\x1b'), "{format}");
        assert!(
            !format.starts_with("csv")
                || !done.out.lines().flat_map(|line| line.split(',')).any(|cell| cell.starts_with('='))
        );
    }
    assert!(piped(table, "--format markdown").out.contains(r"?\[2J\*\_\$\\\|%"));
    assert!(piped(table, "--format latex").out.contains(r"*\_\textdollar{}\textbackslash{}$|$\%"));
    let command =
        crate::support::scene("--points \"1,a'$(b);2,c\" --loss hinge --positive \"a'$(b)\"").command();
    assert!(shlex::split(&command).unwrap().contains(&"a'$(b)".to_owned()));
}

#[derive(Debug, Clone)]
struct Form {
    separator: &'static str,
    line_end: &'static str,
    encoding: u8,
    /// Decimal commas, thousands marks, a header, a title, an index, padding, a trailing separator, a footer.
    switches: [bool; 8],
}

impl Form {
    fn number(&self, cents: i64) -> String {
        let [comma, grouped, ..] = self.switches;
        let (whole, sign) = (cents.abs() / 100, if cents < 0 { "-" } else { "" });
        let whole = if grouped && whole >= 1000 {
            format!("{}_{:03}", whole / 1000, whole % 1000)
        } else {
            whole.to_string()
        };
        let text = format!("{sign}{whole}{}{:02}", if comma { ',' } else { '.' }, cents.abs() % 100)
            .replace('_', if comma { "." } else { "," });
        if text.contains(self.separator) { format!("\"{text}\"") } else { text }
    }

    fn written(&self, rows: &[Vec<i64>]) -> Vec<u8> {
        let [_, _, header, title, index, padded, trailing, footer] = self.switches;
        let line = |first: String, cells: Vec<String>| {
            let cells = (index && header)
                .then_some(first)
                .into_iter()
                .chain(cells)
                .map(|cell| if padded && !cell.contains('"') { format!(" {cell} ") } else { cell });
            cells.collect::<Vec<_>>().join(self.separator) + if trailing { self.separator } else { "" }
        };
        let mut lines: Vec<String> = if title {
            vec!["Preços médios das casas vendidas no ano".into(), String::new()]
        } else {
            vec![]
        };
        lines.extend(
            header.then(|| {
                line("id".into(), (0..rows[0].len()).map(|column| format!("área{column}")).collect())
            }),
        );
        lines.extend(
            rows.iter()
                .enumerate()
                .map(|(at, row)| line(at.to_string(), row.iter().map(|cents| self.number(*cents)).collect())),
        );
        lines.extend(footer.then(|| "Fonte: nossa própria contagem".to_owned()));
        let text = lines.join(self.line_end);
        match self.encoding {
            0 => text.into_bytes(),
            1 => format!("\u{feff}{text}").into_bytes(),
            2 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_random_table_in_a_random_form_reads_back_equal(
        rows in (2usize..6).prop_flat_map(|width| prop::collection::vec(prop::collection::vec(-9_999_999i64..9_999_999, width), 2..12)),
        separator in prop::sample::select(vec![",", ";", "\t", "   "]),
        line_end in prop::sample::select(vec!["\n", "\r\n", "\r"]),
        encoding in 0u8..4,
        switches in any::<[bool; 8]>(),
    ) {
        let value = |cents: &i64| *cents as f64 / 100.0;
        let x = rows.iter().flat_map(|row| row[..row.len() - 1].iter().map(value)).collect();
        let y = rows.iter().filter_map(|row| row.last().map(value)).collect();
        prop_assert_eq!(read(&Form { separator, line_end, encoding, switches }.written(&rows)), (x, y));
    }

    #[test]
    fn no_bytes_panic(text in "([0-9,;.\t \"#\r\n-]|x|Total|NA|é){0,60}") {
        let chosen = data::read(text.as_bytes(), Default::default()).and_then(|table| data::select(&table, &Choice::default()));
        prop_assert!(chosen.ok().is_none_or(|(data, _)| !data.is_empty()));
    }
}

#[test]
fn a_reading_that_could_be_otherwise_is_asked_about_or_noted() {
    piped(b"x;y\n50;120.000\n70;185.500\n80;950\n", "").refused(&["120 or 120000", "--decimal"]);
    piped(b"x;y\n1;12.500\n2;14.750\n", "").refused(&["12.5 or 12500", "--decimal"]);
    assert!(piped(b"0,1\n1,2\n2,4\n", "--last").err.contains("first row is data"));
    assert!(piped(b"t,v\n1/s,%\n1,2\n2,4\n", "--last").err.contains("Predicting v from t"));
    assert!(piped(b"x,y,z\n1,2,5\n2,4,\n3,7,\n", "--last").err.contains("Most rows were skipped"));
    let sparse = format!("x,y,note\n1,2,7\n{}", "2,4,\n3,5,\n".repeat(9));
    assert!(
        piped(sparse.as_bytes(), "--last").err.contains("Predicting y from x, on 19 rows. Left out: note.")
    );
    piped(b"a,b,k\n1,2,p\n2,5,q\n3,7,q\n", "--vs loss=hinge").refused(&["predict b and another k"]);
}

/// The target and the features that are chosen.
fn columns(table: &str, settings: &str) -> String {
    let data = piped(table.as_bytes(), &format!("{settings} --steps 0 --format json")).json()["data"].take();
    format!("{} from {}", data["target"], data["features"]).replace('"', "")
}

#[test]
fn a_total_is_known_by_its_sums_whatever_it_is_called() {
    let rows = "who,x,y\na,1,2.5\nb,2,4\nc,3,7\nd,5,8\n";
    for total in ["Nacional,11,21.5", "2020-24,11,21.5", "Σ,11,21.5\nSource: our own count"] {
        assert_eq!(read(format!("{rows}{total}\n").as_bytes()).0, [1.0, 2.0, 3.0, 5.0], "{total}");
    }
    assert_eq!(read(b"x;who;y\n1;a;900\n2;b;1.200\n3;c;1,5\n5;d;8\n11;todos;2.109,5\n").0.len(), 4);
    assert_eq!(read(format!("{rows}e,11,30\n").as_bytes()).0.len(), 5);
    assert_eq!(read(b"who,p,q,y\na,0,0,1\nb,1,0,4\nc,0,1,9\nd,0,0,2\ne,1,1,7\n").1.len(), 5);
    assert_eq!(read(b"who,x,y\na,1,2\nb,2,4\nc,3,6\n").0.len(), 3);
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
        assert_eq!(columns(&format!("{header}{rows}"), ""), chosen);
    }
    assert_eq!(columns("label,a,b\nAna,1,2\nBo,2,5\n", ""), "b from [a]");
    piped(b"a,b,label\n1,2,p\n2,5,q\n3,1,q\n", "").refused(&["label", "--loss logistic"]);
}

#[test]
fn an_identifier_is_left_out_and_named_unless_it_is_asked_for() {
    let table = "age,cost,PassengerId\n10,2,7\n20,5,3\n30,6,9\n";
    assert_eq!(columns(table, ""), "cost from [age]");
    assert!(piped(table.as_bytes(), "--steps 0").err.contains("identifiers: PassengerId"));
    assert_eq!(columns(table, "--features passengerid"), "cost from [PassengerId]");
    assert_eq!(columns("shop id,cost\n1,2\n1,5\n2,6\n", ""), "cost from [shop id]");
}

#[test]
fn a_constant_column_is_left_out_of_standardizing_and_named() {
    let table = "k,age,cost\n6,10,2\n6,20,5\n";
    assert_eq!(columns(table, "--standardize"), "cost from [age]");
    assert!(piped(table.as_bytes(), "--standardize --steps 0").err.contains("never varying: k"));
    piped(table.as_bytes(), "--vs standardize").refused(&["same parameters", "--ignore"]);
}

#[test]
fn ignore_leaves_columns_out_and_is_suggested_for_a_half_numeric_one() {
    let table = "ticket,age,cost,tip\n101,2,1,1\nPC 7,3,2,0\n103,4,2,1\n";
    piped(table.as_bytes(), "").refused(&["PC 7", "--ignore ticket"]);
    assert_eq!(columns(table, "--ignore Ticket,4"), "cost from [age]");
    piped(table.as_bytes(), "--ignore age --features age").refused(&["age", "ignore"]);
}

#[test]
fn skip_passes_over_a_preamble_and_lines_keep_their_numbers() {
    let preamble = "Model: \"unclosed\nb1 = 1 2 3\n\n";
    let table = format!("{preamble}x y\n1 2\n2 5\n");
    piped(table.as_bytes(), "").refused(&["--skip"]);
    assert_eq!(columns(&table, "--skip 3"), "y from [x]");
    piped(format!("{table}3 6o\n").as_bytes(), "--skip 3").refused(&["line 7"]);
    piped(table.as_bytes(), "--skip 6").refused(&["nothing after"]);
}

#[test]
fn one_endless_row_is_refused_as_too_wide() {
    piped("1,".repeat(1_000_000).as_bytes(), "").refused(&["100000 columns"]);
}

#[test]
fn runs_that_differ_only_in_their_loss_share_their_data() {
    let scene =
        crate::support::scene("--generate line --vs loss=mse --vs standardize --vs 'standardize loss=mae'");
    let data = |run: usize| std::sync::Arc::as_ptr(&scene.problem_of(run).fit().unwrap().data);
    assert!(data(0) == data(1) && data(2) == data(3) && data(0) != data(2));
}
