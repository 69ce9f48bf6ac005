//! Extended Position Description: files with a position on each line, and operations after it.

use super::fen::{FenError, split_fields};
use crate::castling::Variant;
use crate::position::Position;

const MAX_LINE_BYTES: usize = 1 << 20;

/// Why a file was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EpdError {
    /// There are only blank lines and comments.
    #[error("it holds no position")]
    Empty,
    /// It has a zero byte, as UTF-16 and binary files do.
    #[error("it is not text in UTF-8")]
    NotText,
    /// The line with this number is past the limit.
    #[error("line {0} is longer than 1 MiB")]
    LongLine(usize),
}

/// A line that holds more than a comment.
pub struct Line {
    /// From 1.
    pub number: usize,
    /// With a last semicolon, which files often lack.
    text: String,
}

impl Line {
    /// It may have a FEN's counters.
    pub fn position(&self) -> Result<Position, FenError> {
        self.text.parse()
    }

    /// The words of each.
    pub fn operations(&self) -> impl Iterator<Item = Vec<&str>> {
        let operations = split_fields(&self.text).1.split(';');
        operations.map(|operation| operation.split_whitespace().collect())
    }

    /// Where the castling rights are not taken at their word.
    pub fn castling_notes(&self, variant: Variant) -> Vec<String> {
        Position::castling_notes(&self.text, variant)
    }
}

/// The lines of a file, of which there are some. Each is read only when its turn comes.
pub fn lines(bytes: &[u8]) -> Result<impl Iterator<Item = Line> + Clone, EpdError> {
    if bytes.contains(&0) {
        return Err(EpdError::NotText);
    }
    let pieces = bytes
        .split(|&byte| byte == b'\n')
        .flat_map(|piece| piece.strip_suffix(b"\r").unwrap_or(piece).split(|&byte| byte == b'\r'));
    if let Some(index) = pieces.clone().position(|piece| piece.len() > MAX_LINE_BYTES) {
        return Err(EpdError::LongLine(index + 1));
    }
    let lines = (1..).zip(pieces).filter_map(|(number, piece)| {
        // A byte-order mark counts as a space, since files that are joined carry one in the middle.
        let text = String::from_utf8_lossy(piece).replace('\u{feff}', " ");
        let text = without_comment(&text);
        (!text.is_empty() && !text.starts_with('#'))
            .then(|| Line { number, text: format!("{text};") })
    });
    lines.clone().next().map(|_| lines).ok_or(EpdError::Empty)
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
