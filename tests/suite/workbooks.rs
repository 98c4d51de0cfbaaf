//! Workbooks as programs write them, made here from their XML.

use crate::support::{Outcome, call_in, numbers};
use std::io::{Cursor, Write};

fn zipped(files: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A cell is a number, text, `=formula`, `=formula:value`, or `number@1` (soles) or `number@2` (hours).
fn xlsx_cell(cell: &str) -> String {
    if let Some(formula) = cell.strip_prefix('=') {
        let (formula, value) = formula.split_once(':').unwrap_or((formula, ""));
        return format!("<c><f>{formula}</f><v>{value}</v></c>");
    }
    match cell.split_once('@').unwrap_or((cell, "0")) {
        (number, style) if number.parse::<f64>().is_ok() => format!("<c s=\"{style}\"><v>{number}</v></c>"),
        _ => format!("<c t=\"inlineStr\"><is><t>{cell}</t></is></c>"),
    }
}

/// Each sheet is a name, a state, and rows of cells, as in `x,y;1,2`.
fn xlsx(sheets: &[(&str, &str, &str)]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut files = Vec::new();
    let mut listed = String::new();
    let mut links = String::new();
    for (index, (name, state, rows)) in sheets.iter().enumerate() {
        let row = |row: &str| format!("<row>{}</row>", row.split(',').map(xlsx_cell).collect::<String>());
        let rows: String = rows.split(';').map(row).collect();
        files.push((
            format!("xl/worksheets/{index}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
        listed +=
            &format!("<sheet name=\"{name}\" state=\"{state}\" sheetId=\"{index}\" r:id=\"r{index}\"/>");
        links += &format!(
            "<Relationship Id=\"r{index}\" Type=\"{KINDS}/worksheet\" Target=\"worksheets/{index}.xml\"/>"
        );
    }
    let styles = "<styleSheet><numFmts><numFmt numFmtId=\"164\" formatCode=\"S/ #,##0.00\"/></numFmts>\
        <cellXfs><xf numFmtId=\"0\"/><xf numFmtId=\"164\"/><xf numFmtId=\"46\"/></cellXfs></styleSheet>";
    let root = format!("<Relationship Id=\"r\" Type=\"{KINDS}/officeDocument\" Target=\"xl/workbook.xml\"/>");
    files.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r=\"{KINDS}\"><sheets>{listed}</sheets><calcPr fullCalcOnLoad=\"1\"/></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml".into(), styles.into()),
    ]);
    zipped(&files)
}

fn ods(rows: &str) -> Vec<u8> {
    let hidden =
        "<style:style style:name=\"h\"><style:table-properties table:display=\"false\"/></style:style>";
    let decoy = ods_row("", &["9", "9"]).repeat(2);
    let tables = format!(
        "<table:table table:name=\"Old\" table:style-name=\"h\">{decoy}</table:table><table:table table:name=\"New\">{rows}</table:table>"
    );
    zipped(&[(
        "content.xml".into(),
        format!("<office:document-content>{hidden}{tables}</office:document-content>"),
    )])
}

/// A cell is a number, or else its attributes.
fn ods_row(attributes: &str, cells: &[&str]) -> String {
    let cell = |cell: &&str| match cell.parse::<f64>() {
        Ok(_) => format!("<table:table-cell office:value=\"{cell}\"/>"),
        Err(_) => format!("<table:table-cell {cell}/>"),
    };
    format!("<table:table-row {attributes}>{}</table:table-row>", cells.iter().map(cell).collect::<String>())
}

fn fit(workbook: &[u8], settings: &str) -> Outcome {
    call_in(&std::env::temp_dir(), &format!("run --data - --steps 0 --format json {settings}"), workbook)
}

fn slope(done: &Outcome) -> f64 {
    (1e9 * numbers(&done.json()["runs"][0]["summary"]["least_squares"]["theta"])[0]).round() / 1e9
}

#[test]
fn the_default_sheet_is_the_first_visible_one_with_a_table_and_is_named() {
    let workbook = xlsx(&[
        ("Old", "hidden", "x,y;1,9;2,1"),
        ("Notes", "visible", "Read me;Year,2024;Version,2"),
        ("Data", "visible", "x,y;1,2;2,5"),
    ]);
    let done = fit(&workbook, "");
    assert!(slope(&done) == 3.0 && done.err.contains("Sheet: Data."), "{}", done.err);
    assert_eq!(slope(&fit(&workbook, "--sheet 1")), -8.0);
    assert!(
        fit(&ods(&(ods_row("", &["1", "2"]) + &ods_row("", &["2", "5"]))), "").err.contains("Sheet: New.")
    );
}

#[test]
fn formulas_that_were_never_computed_get_a_message_and_no_fit() {
    for rows in ["a,b,y;1,2,=A2*2;2,5,=A3*2", "a,b,y;1,2,=A2*2:0;2,5,4"] {
        let workbook = xlsx(&[("Data", "visible", rows)]);
        fit(&workbook, "").refused(&["line 2", "formula"]);
        assert_eq!(slope(&fit(&workbook, "--ignore y")), 3.0);
    }
    assert_eq!(slope(&fit(&xlsx(&[("Data", "visible", "x,y;0,=A2*2:0;2,=A3*2:4")]), "")), 2.0);
    fit(&ods(&ods_row("", &["1", "2", "table:formula=\"of:=1\""]).repeat(2)), "").refused(&["formula"]);
}

#[test]
fn soles_and_durations_are_numbers() {
    let done = fit(&xlsx(&[("Data", "visible", "time,price;0.5@2,10@1;1.5@2,17.5@1")]), "");
    assert!(slope(&done) == 7.5 && done.err.contains("in days"), "{}", done.err);
    let rows = ods_row("", &["office:time-value=\"PT12H\"", "1"])
        + &ods_row("", &["office:time-value=\"PT36H\"", "4"]);
    assert_eq!(slope(&fit(&ods(&rows), "")), 3.0);
}

#[test]
fn a_far_cell_is_refused_without_a_grid_being_built() {
    let gap = ods_row("table:number-rows-repeated=\"1000000\"", &[""]);
    let far = ods_row("", &["table:number-columns-repeated=\"16000\"", "1"]);
    fit(&ods(&(ods_row("", &["1", "2"]).repeat(2) + &gap + &far)), "").refused(&["100 million cells"]);
}

#[test]
fn check_reads_a_workbook() {
    let check = |rows: &str| call_in(&std::env::temp_dir(), "check -", &xlsx(&[("Work", "visible", rows)]));
    assert_eq!(check("t,theta;0,0;1,0.5;2,0.875").status, 0);
    assert!(check("t,theta;0,0;1,0.5;2,0.975").out.contains("is 0.975 but should be 0.875"));
}

#[test]
fn a_version_1_setup_keeps_the_sheet_and_the_columns_that_it_had() {
    let folder = tempfile::tempdir().unwrap();
    let workbook =
        xlsx(&[("Old", "hidden", "x,time,out;1,1@2,9;2,3@2,1"), ("Data", "visible", "x,y;1,2;2,5")]);
    std::fs::write(folder.path().join("d.xlsx"), workbook).unwrap();
    std::fs::write(folder.path().join("s.toml"), "version = 1\ndata = 'd.xlsx'\nstart = '1; 2'").unwrap();
    let done = call_in(folder.path(), "run --setup s.toml --steps 0 --format json", b"");
    assert!(slope(&done) == -8.0 && done.err.contains("sheet=Old"), "{}", done.err);
}
