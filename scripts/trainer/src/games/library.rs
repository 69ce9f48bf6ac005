//! People's games by the million, of which only the moves are kept.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cinto_files::{is_pgn, read_texts, warn};
use cinto_movegen::pgn::Reader;
use cinto_movegen::{Move, Position};
use cinto_search::files::open_regular;
use rand::prelude::*;
use rayon::prelude::*;

use crate::Rng;

/// One game in this many is kept for validation.
const HELD_OUT: u32 = 128;

/// Games from the usual start.
#[derive(Default)]
pub struct Library {
    games: Vec<Box<[Move]>>,
}

impl Library {
    /// The games of the PGN files in these folders: those to train on, and those to validate on.
    /// Its moves decide where a game goes, so it is the same in every run, and for every copy.
    pub fn read(folders: &[PathBuf]) -> Result<[Self; 2]> {
        let mut paths = Vec::new();
        for folder in folders {
            let context = || format!("cannot read {}", folder.display());
            paths.extend(pgn_files(folder).with_context(context)?);
        }
        let read = |path: &PathBuf| {
            read_file(path).with_context(|| format!("cannot read {}", path.display()))
        };
        let files: Vec<_> = paths.par_iter().map(read).collect::<Result<_>>()?;
        let left_out: usize = files.iter().map(|(_, left_out)| left_out).sum();
        let mut games: Vec<_> = files.into_iter().flat_map(|(games, _)| games).collect();
        ensure!(folders.is_empty() || !games.is_empty(), "the PGN files hold no game");
        if left_out > 0 {
            warn(&format!("games left out, as they are empty, faulty or set up: {left_out}"));
        }
        games.par_sort_by_cached_key(|game| checksum(game));
        games.dedup();
        let (held_out, training) =
            games.into_iter().partition(|game| checksum(game).is_multiple_of(HELD_OUT));
        Ok([training, held_out].map(|games| Self { games }))
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// Changes if any of the games does.
    pub fn checksum(&self) -> u32 {
        self.games.iter().fold(0, |sum, game| sum.wrapping_add(checksum(game)))
    }

    /// The moves of any one game.
    pub fn draw(&self, rng: &mut Rng) -> Option<&[Move]> {
        self.games.choose(rng).map(|game| &game[..])
    }
}

fn checksum(game: &[Move]) -> u32 {
    crc32fast::hash(&game.iter().flat_map(|mv| mv.to_bits().to_le_bytes()).collect::<Vec<_>>())
}

fn pgn_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| is_pgn(path));
    ensure!(!paths.is_empty(), "it holds no PGN file");
    Ok(paths)
}

/// The games, and how many more are of no use.
fn read_file(path: &Path) -> Result<(Vec<Box<[Move]>>, usize)> {
    let (mut games, mut left_out) = (Vec::new(), 0);
    read_texts(path, &open_regular(path, File::options().read(true))?, None, |text| {
        for entry in Reader::new(text) {
            let Some(game) = entry?.game else { continue };
            let game = game.ok().filter(|record| record.start == Position::default());
            let steps = game.iter().flat_map(|record| &record.line.steps);
            let moves: Box<[Move]> = steps.map_while(|step| step.mv).collect();
            if moves.is_empty() { left_out += 1 } else { games.push(moves) }
        }
        Ok(())
    })?;
    Ok((games, left_out))
}
