//! Reading people's games.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cinto_files::{is_pgn, read_texts, text_up_to, warn};
use cinto_movegen::pgn::{self, Reader, Record};
use cinto_movegen::{Move, Position};
use cinto_search::files::open_regular;
use rayon::prelude::*;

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

/// What is kept of a game from the usual start, given its record and its moves.
type Keep<T> = fn(&Record, Box<[Move]>) -> T;

/// The games of the PGN files in these folders, of which there may be millions.
pub fn read_folders<T: Send>(folders: &[PathBuf], keep: Keep<T>) -> Result<Vec<T>> {
    let mut paths = Vec::new();
    for folder in folders {
        let context = || format!("cannot read {}", folder.display());
        paths.extend(pgn_files(folder).with_context(context)?);
    }
    let read = |path: &PathBuf| {
        read_file(path, keep).with_context(|| format!("cannot read {}", path.display()))
    };
    let files: Vec<_> = paths.par_iter().map(read).collect::<Result<_>>()?;
    let left_out: usize = files.iter().map(|(_, left_out)| left_out).sum();
    let games: Vec<_> = files.into_iter().flat_map(|(games, _)| games).collect();
    ensure!(folders.is_empty() || !games.is_empty(), "the PGN files hold no game");
    if left_out > 0 {
        warn(&format!("games left out, as they are empty, faulty or set up: {left_out}"));
    }
    Ok(games)
}

fn pgn_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| is_pgn(path));
    paths.sort();
    ensure!(!paths.is_empty(), "it holds no PGN file");
    Ok(paths)
}

/// The games, and how many more are of no use.
fn read_file<T>(path: &Path, keep: Keep<T>) -> Result<(Vec<T>, usize)> {
    let (mut games, mut left_out) = (Vec::new(), 0);
    read_texts(path, &open_regular(path, File::options().read(true))?, None, |text| {
        for entry in Reader::new(text) {
            let Some(game) = entry?.game else { continue };
            let game = game.ok().filter(|record| record.start == Position::default());
            let steps = game.iter().flat_map(|record| &record.line.steps);
            let moves: Box<[Move]> = steps.map_while(|step| step.mv).collect();
            match game.filter(|_| !moves.is_empty()) {
                Some(record) => games.push(keep(&record, moves)),
                None => left_out += 1,
            }
        }
        Ok(())
    })?;
    Ok((games, left_out))
}
