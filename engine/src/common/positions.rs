//! The positions of an EPD file, all in memory.

use std::path::Path;

use anyhow::{Context, Result};
use cinto_movegen::{Position, Variant, epd};
use cinto_search::memory::reserve;

use super::read_up_to;

const MAX_MEBIBYTES: usize = 512;

/// `note` hears of the first line whose castling rights are not taken at their word.
pub fn read_book(path: &Path, variant: Variant, note: impl Fn(&str)) -> Result<Vec<Position>> {
    let read = || -> Result<_> {
        let bytes = read_up_to(path, MAX_MEBIBYTES)?;
        let lines = epd::lines(&bytes)?;
        let position =
            |line: epd::Line| line.position().with_context(|| format!("line {}", line.number));
        // A file of something else is better told by its first line than by its size.
        lines.clone().next().map(position).transpose()?;
        let mut positions = reserve(lines.clone().count())?;
        let mut notes = Vec::new();
        for line in lines {
            if notes.is_empty() {
                notes = line.castling_notes(variant);
                for text in &notes {
                    note(&format!("{}, first in line {}: {text}", path.display(), line.number));
                }
            }
            positions.push(position(line)?);
        }
        Ok(positions)
    };
    read().with_context(|| format!("cannot read the book {}", path.display()))
}
