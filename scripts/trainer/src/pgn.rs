//! Reading people's games.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cinto_files::{text_up_to, warn};
use cinto_movegen::pgn::{self, Record};

/// Games take some fifteen times their text's size in memory.
const MAX_MEBIBYTES: usize = 1024;

/// The games in a file. One that cannot be read is named on standard error and left out.
pub fn read_games(path: &Path) -> Result<Vec<Record>> {
    let read = || -> Result<_> { Ok(pgn::read(&text_up_to(path, MAX_MEBIBYTES)?)?) };
    let games = read().with_context(|| format!("cannot read {}", path.display()))?;
    let mut records = Vec::new();
    for (number, record) in (1..).zip(games) {
        match record {
            Ok(record) if record.game().moves().is_empty() => {}
            Ok(record) => {
                for note in record.castling_notes() {
                    warn(&format!("{}: game {number}: {note}", path.display()));
                }
                records.push(record);
            }
            Err(cause) => warn(&format!("{}: game {number} is left out: {cause}", path.display())),
        }
    }
    ensure!(!records.is_empty(), "{} holds no game", path.display());
    Ok(records)
}
