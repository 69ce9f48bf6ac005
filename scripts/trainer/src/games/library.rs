//! People's games by the million, of which only the moves are kept.

use std::path::PathBuf;

use anyhow::Result;
use cinto_movegen::Move;
use rand::prelude::*;
use rayon::prelude::*;

use crate::Rng;
use crate::pgn::read_folders;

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
        let mut games = read_folders(folders, |_, moves| moves)?;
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
