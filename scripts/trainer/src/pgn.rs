//! Reading people's games.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cinto_movegen::pgn::{self, Record};

/// The games in a file. One that cannot be read is named on standard error and left out.
pub fn read_games(path: &Path) -> Result<Vec<Record>> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut records = Vec::new();
    for (number, record) in (1..).zip(pgn::read(&bytes)) {
        match record {
            Ok(record) if record.game.moves().is_empty() => {}
            Ok(record) => records.push(record),
            Err(cause) => eprintln!("{}: game {number} is left out: {cause}", path.display()),
        }
    }
    ensure!(!records.is_empty(), "{} holds no game", path.display());
    Ok(records)
}
