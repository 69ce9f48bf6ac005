//! Where the games start. The mix is wide, so that the network knows what people bring to it.

use std::path::PathBuf;

use anyhow::Result;
use cinto_files::{read_book, warn};
use cinto_movegen::{Game, PieceKind, Position, Variant};
use rand::prelude::*;

use super::{Policy, endings};
use crate::{Rng, pgn};

#[derive(clap::Args)]
pub struct Sources {
    /// A PGN file, from whose positions some of the games start
    #[arg(long)]
    openings: Option<PathBuf>,
    /// An EPD file, from whose positions some of the games start
    #[arg(long)]
    book: Option<PathBuf>,
}

#[derive(Default)]
pub struct Openings {
    /// The positions of each of people's games.
    pub games: Vec<Vec<Position>>,
    pub book: Vec<Position>,
}

impl Openings {
    pub fn read(sources: &Sources) -> Result<Self> {
        let games = sources.openings.as_deref().map(pgn::read_games).transpose()?;
        let positions = |game: &Game| game.history().map(|(position, _)| position).collect();
        let book = |path| read_book(path, Variant::Chess960, warn);
        Ok(Self {
            games: games.iter().flatten().map(|record| positions(&record.game())).collect(),
            book: sources.book.as_deref().map(book).transpose()?.unwrap_or_default(),
        })
    }

    /// Changes if any of the positions does.
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for position in self.games.iter().flatten().chain(&self.book) {
            hasher.update(&position.occupied().0.to_le_bytes());
        }
        hasher.finalize()
    }

    /// A position in which the game is not over.
    pub fn draw(&self, policy: &Policy, rng: &mut Rng) -> Position {
        let people = |max_plies, rng: &mut Rng| match self.games.choose(rng) {
            Some(game) => game[rng.random_range(0..game.len().min(max_plies))],
            None => policy.wander(Position::default(), 8, rng),
        };
        loop {
            let position = match rng.random_range(0..100) {
                0..25 if !self.book.is_empty() => self.book[rng.random_range(0..self.book.len())],
                0..33 => people(24, rng),
                33..53 => people(usize::MAX, rng),
                53..57 => policy.wander(Position::default(), rng.random_range(2..8), rng),
                57..64 => shuffled_start(rng),
                64..70 => thin_out(people(40, rng), rng.random_range(1..4), rng),
                70..82 => thin_out(people(usize::MAX, rng), rng.random_range(6..22), rng),
                _ => endings::draw(rng),
            };
            let position = policy.wander(position, rng.random_range(0..3), rng);
            // A record has room for 32 men.
            let fits = position.occupied().len() <= 32;
            if fits && Game::new(position).outcome().is_none() {
                return position;
            }
        }
    }
}

fn shuffled_start(rng: &mut Rng) -> Position {
    Position::double_chess960(rng.random_range(0..960), rng.random_range(0..960))
        .expect("both numbers are below 960")
}

/// Removes men at random, which gives lopsided material and rare endings.
fn thin_out(mut position: Position, men: usize, rng: &mut Rng) -> Position {
    for _ in 0..men {
        // Always from the larger army, so that most games are still worth playing.
        let mover = position.side_to_move();
        let [ours, theirs] = [mover, !mover].map(|color| position.by_color(color));
        let army = if ours.len() >= theirs.len() { ours } else { theirs };
        let victim = (army & !position.by_kind(PieceKind::King)).into_iter().choose(rng);
        position = victim.and_then(|square| position.without(square)).unwrap_or(position);
    }
    position
}
