//! Extended Position Description: files with a position on each line, and operations after it.

use super::fen::FenError;
use crate::position::Position;

/// Why a book was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The line with this number, from 1, is not a position.
    #[error("line {0}: {1}")]
    Line(usize, FenError),
    /// There are only blank lines and comments.
    #[error("it holds no position")]
    Empty,
    /// It has a zero byte, as UTF-16 and binary files do.
    #[error("it is not text in UTF-8")]
    NotText,
}

/// The lines that hold more than a comment, of which there are some, each with its number from 1.
pub fn lines(bytes: &[u8]) -> Result<Vec<(usize, String)>, BookError> {
    if bytes.contains(&0) {
        return Err(BookError::NotText);
    }
    // A byte-order mark counts as a space, since files that are joined carry one in the middle.
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\u{feff}', " ");
    let numbered = (1..).zip(text.split(['\n', '\r']).map(without_comment));
    let records = numbered.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let records: Vec<_> = records.map(|(number, line)| (number, line.to_owned())).collect();
    if records.is_empty() { Err(BookError::Empty) } else { Ok(records) }
}

/// A `#` starts no comment in quotes, in a move such as `Qh4#`, or in a mate such as `bm #-3`.
fn without_comment(line: &str) -> &str {
    let mut is_quoted = false;
    let comment = line.match_indices(['"', '#']).find_map(|(index, symbol)| {
        is_quoted ^= symbol == "\"";
        let is_comment = symbol == "#"
            && !is_quoted
            && line[..index].ends_with([' ', '\t', ';'])
            && !line[index + 1..].starts_with(|next: char| next.is_ascii_digit() || next == '-');
        is_comment.then_some(index)
    });
    line[..comment.unwrap_or(line.len())].trim()
}

/// A line's position, which may have a FEN's counters, and the words of each operation.
pub fn record(line: &str) -> Result<(Position, Vec<Vec<&str>>), FenError> {
    let mut parts = line.split(';').map(|part| part.split_whitespace().collect::<Vec<_>>());
    let mut fen = parts.next().unwrap_or_default();
    // Strict EPD has no semicolon before its first operation.
    let first = fen.iter().skip(4).position(|word| word.starts_with(char::is_alphabetic));
    let first = first.map(|index| fen.split_off(4 + index));
    Ok((fen.join(" ").parse()?, first.into_iter().chain(parts).collect()))
}

/// The positions of a file, of which there are some.
pub fn book(bytes: &[u8]) -> Result<Vec<Position>, BookError> {
    let position = |(number, line): (usize, String)| {
        record(&line).map(|(position, _)| position).map_err(|cause| BookError::Line(number, cause))
    };
    lines(bytes)?.into_iter().map(position).collect()
}
