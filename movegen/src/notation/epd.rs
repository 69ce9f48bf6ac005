//! Extended Position Description: files with a position on each line, and operations after it.

use super::fen::FenError;
use crate::position::Position;

/// Why a book was refused.
#[derive(Debug, thiserror::Error)]
pub enum BookError {
    /// The line with this number, from 1, is not a position.
    #[error("line {0}: {1}")]
    Line(usize, FenError),
    /// There are only blank lines and comments.
    #[error("it holds no position")]
    Empty,
}

/// The lines that are not blank or a comment, each with its number from 1.
pub fn lines(bytes: &[u8]) -> Vec<(usize, String)> {
    // A byte-order mark counts as a space, since files that are joined carry one in the middle.
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\u{feff}', " ");
    let numbered = (1..).zip(text.split(['\n', '\r']).map(str::trim));
    let records = numbered.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    records.map(|(number, line)| (number, line.to_owned())).collect()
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
    let positions = lines(bytes).into_iter().map(position).collect::<Result<Vec<_>, _>>()?;
    if positions.is_empty() { Err(BookError::Empty) } else { Ok(positions) }
}
