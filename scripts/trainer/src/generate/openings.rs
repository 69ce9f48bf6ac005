//! Where the games start. The mix is wide, so that the network knows what people bring to it.

use std::path::Path;

use anyhow::{Context, Result};
use cinto_movegen::{Game, PieceKind, Position, Variant};
use rand::prelude::*;

use super::{Rng, candidates};

pub struct Openings {
    games: Vec<Game>,
    book: Vec<Position>,
    variant: Variant,
}

impl Openings {
    pub fn new(games: Vec<Game>, book: Vec<Position>, variant: Variant) -> Self {
        Self { games, book, variant }
    }

    /// A position in which the game is not over.
    pub fn draw(&self, rng: &mut Rng) -> Position {
        loop {
            let position = match rng.random_range(0..100) {
                0..25 if !self.book.is_empty() => self.book[rng.random_range(0..self.book.len())],
                0..40 => self.reached_by_people(24, rng),
                40..57 => self.reached_by_people(usize::MAX, rng),
                57..67 => wander(Position::default(), rng.random_range(2..8), rng),
                67..80 => self.shuffled_start(rng),
                80..87 => thin_out(self.reached_by_people(40, rng), rng.random_range(1..4), rng),
                _ => {
                    thin_out(self.reached_by_people(usize::MAX, rng), rng.random_range(6..22), rng)
                }
            };
            let position = wander(position, rng.random_range(0..3), rng);
            let playable = self.variant == Variant::Chess960 || !position.needs_chess960();
            if playable && Game::new(position).outcome().is_none() {
                return position;
            }
        }
    }

    fn reached_by_people(&self, max_plies: usize, rng: &mut Rng) -> Position {
        let reached = self.games.choose(rng).and_then(|game| {
            game.history().nth(rng.random_range(0..game.moves().len().min(max_plies)))
        });
        reached.map_or_else(|| wander(Position::default(), 8, rng), |(position, _)| position)
    }

    fn shuffled_start(&self, rng: &mut Rng) -> Position {
        Position::double_chess960(rng.random_range(0..960), rng.random_range(0..960))
            .expect("both numbers are below 960")
    }
}

pub fn read_book(path: &Path) -> Result<Vec<Position>> {
    let read = || -> Result<_> { Ok(cinto_movegen::epd::book(&std::fs::read(path)?)?) };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn wander(mut position: Position, plies: usize, rng: &mut Rng) -> Position {
    for _ in 0..plies {
        if let Some(&mv) = candidates::draw(&position, 1, rng).first() {
            position = position.play_unchecked(mv);
        }
    }
    position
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
