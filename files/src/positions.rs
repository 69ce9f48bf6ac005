//! The positions of an opening book for matches, all in memory.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cinto_movegen::pgn::Reader;
use cinto_movegen::{Position, Variant, epd};
use cinto_search::memory::reserve;

use super::{is_pgn, text_up_to};

const MAX_MEBIBYTES: usize = 512;

/// The positions of an EPD file, or the last of each game in a PGN file. `note` hears of the first line whose castling rights are not taken at their word.
pub fn read_book(path: &Path, variant: Variant, note: impl Fn(&str)) -> Result<Vec<Position>> {
    let read = || -> Result<_> {
        let bytes = text_up_to(path, MAX_MEBIBYTES)?;
        if is_pgn(path) {
            return last_positions(&bytes);
        }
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

fn last_positions(text: &[u8]) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    for entry in Reader::new(text) {
        let Some(game) = entry?.game else { continue };
        positions.try_reserve(1)?;
        let record = game.with_context(|| format!("game {}", positions.len() + 1))?;
        positions.push(*record.game().position());
    }
    ensure!(!positions.is_empty(), "it holds no game");
    Ok(positions)
}
