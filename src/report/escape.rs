//! Keeps text as text in each format.

use super::Format;
use crate::message::text::{SUBSCRIPTS, SUPERSCRIPTS, greek_name, printable};
use crate::message::{Charset, Locale};

/// `text` as it must be written in `format` to stay text.
pub fn escaped(format: Format, locale: Locale, text: &str) -> String {
    match format {
        Format::Markdown => text
            .chars()
            .flat_map(|c| "\\`*_[]<>|#&$~!".contains(c).then_some('\\').into_iter().chain([c]))
            .collect(),
        Format::Latex => text.chars().map(latex).collect::<String>().replace("$$", ""),
        _ => locale.spell(text),
    }
}

fn latex(c: char) -> String {
    let digit = |digits: [char; 10]| digits.iter().position(|digit| *digit == c);
    let symbol = match c {
        '#' | '%' | '&' | '_' | '{' | '}' => return format!("\\{c}"),
        '$' => return "\\textdollar{}".into(),
        '\\' => return "\\textbackslash{}".into(),
        '~' => return "\\textasciitilde{}".into(),
        '^' => return "\\textasciicircum{}".into(),
        '<' | '>' | '|' => return format!("${c}$"),
        '∇' => "\\nabla ",
        '∂' => "\\partial ",
        '−' => "-",
        '·' => "\\cdot ",
        '≤' => "\\le ",
        '≥' => "\\ge ",
        '‖' => "\\Vert ",
        _ if c.is_ascii() || c.is_alphabetic() && ('À'..='ÿ').contains(&c) => return c.into(),
        _ => {
            return match (greek_name(c), digit(SUPERSCRIPTS), digit(SUBSCRIPTS)) {
                (Some(name), ..) => format!("$\\{name} $"),
                (_, Some(digit), _) => format!("\\textsuperscript{{{digit}}}"),
                (.., Some(digit)) => format!("\\textsubscript{{{digit}}}"),
                _ => Charset::Ascii.spell(&c.to_string()).chars().map(latex).collect(),
            };
        }
    };
    format!("${symbol}$")
}

/// One field of CSV. A spreadsheet would run one that begins like a formula, so that gets a quote mark.
pub fn spreadsheet_field(text: &str) -> String {
    let text = printable(text);
    let inert = if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text };
    if inert.contains([',', '"', ';']) { format!("\"{}\"", inert.replace('"', "\"\"")) } else { inert }
}
