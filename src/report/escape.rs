//! Keeps text as text in each format.

use super::Format;
use crate::message::text::{SUBSCRIPTS, SUPERSCRIPTS, greek_name, printable};
use crate::message::{Charset, Locale};

const MARKDOWN_SYNTAX: &str = "\\`*_[]<>|#&$~!";

/// `text` as it must be written in `format` to stay text.
pub(super) fn escaped(format: Format, locale: Locale, text: &str) -> String {
    match format {
        Format::Markdown => markdown(text),
        Format::Latex => latex(text),
        Format::Table | Format::Csv | Format::Json => locale.spell(text),
    }
}

fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if MARKDOWN_SYNTAX.contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Needs no package.
pub(super) fn latex(text: &str) -> String {
    let escaped: String = text.chars().map(latex_character).collect();
    // Neighbouring symbols share one pair of dollar signs.
    escaped.replace("$$", "")
}

fn latex_character(c: char) -> String {
    match c {
        '#' | '%' | '&' | '_' | '{' | '}' => format!(r"\{c}"),
        '$' => r"\textdollar{}".into(),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' | '>' | '|' => format!("${c}$"),
        '∇' => r"$\nabla $".into(),
        '∂' => r"$\partial $".into(),
        '−' => "$-$".into(),
        '·' => r"$\cdot $".into(),
        '≤' => r"$\le $".into(),
        '≥' => r"$\ge $".into(),
        '‖' => r"$\Vert $".into(),
        _ if c.is_ascii() || is_latin1_letter(c) => c.into(),
        _ => latex_rare_character(c),
    }
}

fn is_latin1_letter(c: char) -> bool {
    c.is_alphabetic() && ('À'..='ÿ').contains(&c)
}

/// A Greek letter, a raised or lowered digit, or else the nearest ASCII.
fn latex_rare_character(c: char) -> String {
    if let Some(name) = greek_name(c) {
        return format!(r"$\{name} $");
    }
    if let Some(digit) = SUPERSCRIPTS.iter().position(|digit| *digit == c) {
        return format!(r"\textsuperscript{{{digit}}}");
    }
    if let Some(digit) = SUBSCRIPTS.iter().position(|digit| *digit == c) {
        return format!(r"\textsubscript{{{digit}}}");
    }
    Charset::Ascii.spell(&c.to_string()).chars().map(latex_character).collect()
}

/// One field of CSV.
pub fn spreadsheet_field(text: &str) -> String {
    let mut field = printable(text);
    // A spreadsheet would run a field that begins like a formula.
    if field.starts_with(['=', '+', '-', '@']) {
        field.insert(0, '\'');
    }
    if field.contains([',', '"', ';']) {
        return format!("\"{}\"", field.replace('"', "\"\""));
    }
    field
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_syntax_gets_a_backslash() {
        assert_eq!(markdown("|w_1|*2"), r"\|w\_1\|\*2");
    }

    #[test]
    fn neighbouring_symbols_share_one_formula() {
        assert_eq!(latex("∂L/∂θ₁"), r"$\partial $L/$\partial \theta $\textsubscript{1}");
    }

    #[test]
    fn latex_commands_become_text() {
        assert_eq!(latex(r"\x{é}$"), r"\textbackslash{}x\{é\}\textdollar{}");
    }

    #[test]
    fn a_field_cannot_be_a_spreadsheet_formula() {
        assert_eq!(spreadsheet_field("=1+1"), "'=1+1");
    }

    #[test]
    fn a_field_with_a_separator_or_a_quote_is_quoted() {
        assert_eq!(spreadsheet_field(r#"a,"b""#), r#""a,""b""""#);
    }
}
