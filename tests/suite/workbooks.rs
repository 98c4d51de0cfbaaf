//! Workbooks as programs write them, made here from their XML.

use crate::support::{Folder, Outcome, assert_contains, call_with_input, numbers};
use std::io::{Cursor, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A zip archive in memory.
struct Archive(ZipWriter<Cursor<Vec<u8>>>);

impl Archive {
    fn new() -> Self {
        Self(ZipWriter::new(Cursor::new(Vec::new())))
    }

    fn add(&mut self, name: &str, text: &str) {
        self.0.start_file(name, SimpleFileOptions::default()).unwrap();
        self.0.write_all(text.as_bytes()).unwrap();
    }

    fn finish(self) -> Vec<u8> {
        self.0.finish().unwrap().into_inner()
    }
}

pub struct Sheet<'a> {
    name: &'a str,
    state: &'a str,
    /// Rows of cells, as in `x,y;1,2`.
    rows: &'a str,
}

pub fn visible<'a>(name: &'a str, rows: &'a str) -> Sheet<'a> {
    Sheet { name, state: "visible", rows }
}

fn hidden<'a>(name: &'a str, rows: &'a str) -> Sheet<'a> {
    Sheet { name, state: "hidden", rows }
}

/// A cell is a number, text, `=formula`, `=formula:value`, or `number@1` (soles) or `number@2` (hours).
fn xlsx_cell(cell: &str) -> String {
    if let Some(formula) = cell.strip_prefix('=') {
        let (formula, value) = formula.split_once(':').unwrap_or((formula, ""));
        return format!("<c><f>{formula}</f><v>{value}</v></c>");
    }
    let (number, style) = cell.split_once('@').unwrap_or((cell, "0"));
    if number.parse::<f64>().is_ok() {
        format!("<c s=\"{style}\"><v>{number}</v></c>")
    } else {
        format!("<c t=\"inlineStr\"><is><t>{cell}</t></is></c>")
    }
}

fn xlsx_row(row: &str) -> String {
    let cells: String = row.split(',').map(xlsx_cell).collect();
    format!("<row>{cells}</row>")
}

pub fn xlsx(sheets: &[Sheet]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    const STYLES: &str = "<styleSheet><numFmts><numFmt numFmtId=\"164\" formatCode=\"S/ #,##0.00\"/></numFmts>\
        <cellXfs><xf numFmtId=\"0\"/><xf numFmtId=\"164\"/><xf numFmtId=\"46\"/></cellXfs></styleSheet>";

    let mut archive = Archive::new();
    let mut listed = String::new();
    let mut links = String::new();
    for (index, Sheet { name, state, rows }) in sheets.iter().enumerate() {
        let rows: String = rows.split(';').map(xlsx_row).collect();
        let worksheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        archive.add(&format!("xl/worksheets/{index}.xml"), &worksheet);
        listed +=
            &format!("<sheet name=\"{name}\" state=\"{state}\" sheetId=\"{index}\" r:id=\"r{index}\"/>");
        links += &format!(
            "<Relationship Id=\"r{index}\" Type=\"{KINDS}/worksheet\" Target=\"worksheets/{index}.xml\"/>"
        );
    }
    let root = format!("<Relationship Id=\"r\" Type=\"{KINDS}/officeDocument\" Target=\"xl/workbook.xml\"/>");
    let workbook = format!(
        "<workbook xmlns:r=\"{KINDS}\"><sheets>{listed}</sheets><calcPr fullCalcOnLoad=\"1\"/></workbook>"
    );
    archive.add("_rels/.rels", &format!("<Relationships>{root}</Relationships>"));
    archive.add("xl/workbook.xml", &workbook);
    archive.add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>"));
    archive.add("xl/styles.xml", STYLES);
    archive.finish()
}

/// A hidden sheet named Old, and then `rows` in one named New.
fn ods(rows: &[String]) -> Vec<u8> {
    let hidden =
        "<style:style style:name=\"h\"><style:table-properties table:display=\"false\"/></style:style>";
    let decoy = ods_row("", &["9", "9"]).repeat(2);
    let old = format!("<table:table table:name=\"Old\" table:style-name=\"h\">{decoy}</table:table>");
    let new = format!("<table:table table:name=\"New\">{}</table:table>", rows.concat());
    let mut archive = Archive::new();
    archive.add(
        "content.xml",
        &format!("<office:document-content>{hidden}{old}{new}</office:document-content>"),
    );
    archive.finish()
}

/// A cell is a number, or else its attributes.
fn ods_cell(cell: &str) -> String {
    if cell.parse::<f64>().is_ok() {
        format!("<table:table-cell office:value=\"{cell}\"/>")
    } else {
        format!("<table:table-cell {cell}/>")
    }
}

fn ods_row(attributes: &str, cells: &[&str]) -> String {
    let cells: String = cells.iter().copied().map(ods_cell).collect();
    format!("<table:table-row {attributes}>{cells}</table:table-row>")
}

fn fit(workbook: &[u8], settings: &str) -> Outcome {
    call_with_input(&format!("run --data - --steps 0 --format json {settings}"), workbook)
}

/// The least-squares slope, to nine decimals.
fn slope(outcome: &Outcome) -> f64 {
    let theta = numbers(&outcome.json()["runs"][0]["summary"]["least_squares"]["theta"]);
    (1e9 * theta[0]).round() / 1e9
}

fn xlsx_of_three_sheets() -> Vec<u8> {
    xlsx(&[
        hidden("Old", "x,y;1,9;2,1"),
        visible("Notes", "Read me;Year,2024;Version,2"),
        visible("Data", "x,y;1,2;2,5"),
    ])
}

#[test]
fn the_default_xlsx_sheet_is_the_first_visible_one_with_a_table_and_is_named() {
    let outcome = fit(&xlsx_of_three_sheets(), "");
    assert_eq!(slope(&outcome), 3.0);
    assert_contains(&outcome.stderr, "Sheet: Data.");
}

#[test]
fn a_hidden_sheet_can_be_asked_for() {
    assert_eq!(slope(&fit(&xlsx_of_three_sheets(), "--sheet 1")), -8.0);
}

#[test]
fn the_default_ods_sheet_is_the_first_visible_one_and_is_named() {
    let workbook = ods(&[ods_row("", &["1", "2"]), ods_row("", &["2", "5"])]);
    assert_contains(&fit(&workbook, "").stderr, "Sheet: New.");
}

#[test]
fn xlsx_formulas_that_were_never_computed_are_refused_unless_their_column_is_ignored() {
    for rows in ["a,b,y;1,2,=A2*2;2,5,=A3*2", "a,b,y;1,2,=A2*2:0;2,5,4"] {
        let workbook = xlsx(&[visible("Data", rows)]);
        fit(&workbook, "").assert_refused(&["line 2", "formula"]);
        assert_eq!(slope(&fit(&workbook, "--ignore y")), 3.0);
    }
}

#[test]
fn a_formula_whose_value_is_really_zero_is_read() {
    let workbook = xlsx(&[visible("Data", "x,y;0,=A2*2:0;2,=A3*2:4")]);
    assert_eq!(slope(&fit(&workbook, "")), 2.0);
}

#[test]
fn ods_formulas_that_were_never_computed_are_refused() {
    let row = ods_row("", &["1", "2", "table:formula=\"of:=1\""]);
    fit(&ods(&[row.repeat(2)]), "").assert_refused(&["formula"]);
}

#[test]
fn soles_and_durations_in_xlsx_are_numbers() {
    let outcome = fit(&xlsx(&[visible("Data", "time,price;0.5@2,10@1;1.5@2,17.5@1")]), "");
    assert_eq!(slope(&outcome), 7.5);
    assert_contains(&outcome.stderr, "in days");
}

#[test]
fn durations_in_ods_are_numbers() {
    let rows = [
        ods_row("", &["office:time-value=\"PT12H\"", "1"]),
        ods_row("", &["office:time-value=\"PT36H\"", "4"]),
    ];
    assert_eq!(slope(&fit(&ods(&rows), "")), 3.0);
}

#[test]
fn a_far_cell_is_refused_without_a_grid_being_built() {
    let table = ods_row("", &["1", "2"]).repeat(2);
    let gap = ods_row("table:number-rows-repeated=\"1000000\"", &[""]);
    let far = ods_row("", &["table:number-columns-repeated=\"16000\"", "1"]);
    fit(&ods(&[table, gap, far]), "").assert_refused(&["100 million cells"]);
}

#[test]
fn check_reads_a_workbook() {
    let check = |rows: &str| call_with_input("check -", xlsx(&[visible("Work", rows)]));
    check("t,theta;0,0;1,0.5;2,0.875").assert_status(0);
    assert_contains(&check("t,theta;0,0;1,0.5;2,0.975").stdout, "is 0.975 but should be 0.875");
}

#[test]
fn a_version_1_setup_keeps_the_sheet_and_the_columns_that_it_had() {
    let folder = Folder::new();
    folder.write(
        "d.xlsx",
        xlsx(&[hidden("Old", "x,time,out;1,1@2,9;2,3@2,1"), visible("Data", "x,y;1,2;2,5")]),
    );
    folder.write("s.toml", "version = 1\ndata = 'd.xlsx'\nstart = '1; 2'");
    let outcome = folder.call("run --setup s.toml --steps 0 --format json");
    assert_eq!(slope(&outcome), -8.0);
    assert_contains(&outcome.stderr, "sheet=Old");
}
