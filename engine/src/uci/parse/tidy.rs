//! The leniency that clients need: cutting a line into small, tidy pieces for the grammar.
//!
//! `vampirc-uci` cannot be given a raw line. It panics on a depth over 255 or a trailing space, loses
//! `ponder` and `movetime` next to a clock, needs 150 times a move list's size in memory, and knows
//! neither short FENs, nor Chess960 castling, nor a value that is empty or has two spaces in a row.

use cinto_files::{is_blank, quoted};

use super::Parsed;

/// The largest number that the grammar takes for a time or for nodes.
const MAX_LONG_NUMBER: f64 = 999_999_999_999.0;
pub const GO_CLAUSES: &str = "searchmoves ponder wtime btime winc binc movestogo depth nodes mate \
                              movetime infinite perft";

/// Which of these keywords, with spaces between them, the word is.
pub fn keyword(word: &str, keywords: &'static str) -> Option<&'static str> {
    keywords.split(' ').find(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// The first of these keywords in the text, and what follows it, with its spacing.
pub fn split_at_keyword<'a>(
    text: &'a str,
    keywords: &'static str,
) -> Option<(&'static str, &'a str)> {
    let mut end = 0;
    text.split_inclusive(is_blank).find_map(|piece| {
        end += piece.len();
        Some((keyword(piece.trim_end_matches(is_blank), keywords)?, &text[end..]))
    })
}

/// One clause of `go` as a command of its own, with the first number after it if it takes one.
pub fn clause(name: &str, mut arguments: Vec<&str>, ignored: &mut Vec<String>) -> Parsed<String> {
    let limit = if matches!(name, "depth" | "mate" | "movestogo") {
        u8::MAX.into()
    } else {
        MAX_LONG_NUMBER
    };
    let mut text = format!("go {name}");
    if !matches!(name, "ponder" | "infinite") {
        let place = arguments.iter().position(|word| number(name, Some(word), limit).is_ok());
        let word = (!arguments.is_empty()).then(|| arguments.remove(place.unwrap_or(0)));
        text += &format!(" {}", number(name, word, limit)?);
    }
    ignored.extend(arguments.into_iter().map(String::from));
    Ok(text)
}

/// A number, brought within zero and `limit`. Scripts also send fractions and exponents.
pub fn number(clause: &str, word: Option<&str>, limit: f64) -> Parsed<u64> {
    let word = word.ok_or_else(|| format!("{clause} needs a number"))?;
    let has_digit = word.contains(|symbol: char| symbol.is_ascii_digit());
    match word.parse::<f64>() {
        Ok(number) if has_digit => Ok(number.clamp(0.0, limit) as u64),
        _ => Err(format!("{clause} needs a number, not {}", quoted(word))),
    }
}
