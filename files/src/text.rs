//! Other people's text: splitting it into words, and quoting it back safely.

use std::io::{self, Write};

const BYTE_ORDER_MARK: char = '\u{feff}';
const LONGEST_QUOTE: usize = 200;

/// The text after any byte-order mark.
pub fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK.encode_utf8(&mut [0; 3]).as_bytes()).unwrap_or(text)
}

/// A byte-order mark counts as a space, since files that are joined carry one in the middle.
pub fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == BYTE_ORDER_MARK
}

/// What lies between the blanks.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_blank).filter(|word| !word.is_empty())
}

/// The text in quotation marks, cut short if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("'{}...'", &text[..end]),
        None => format!("'{text}'"),
    }
}

/// The text with everything escaped that could break a line or steer a terminal.
pub fn on_one_line(text: &str) -> String {
    let mut line = String::new();
    for symbol in text.chars() {
        if symbol.is_control() || matches!(symbol, '\u{2028}' | '\u{2029}') {
            line.extend(symbol.escape_default());
        } else {
            line.push(symbol);
        }
    }
    line
}

/// Writes a line to standard error. If that fails there is nobody left to tell.
pub fn warn(text: &str) {
    let _ = writeln!(io::stderr(), "{}", on_one_line(text));
}
