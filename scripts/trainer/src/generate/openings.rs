//! Where the games start. The mix is wide, so that the network knows what people bring to it.

use cinto_movegen::{Game, PieceKind, Position, Variant};
use rand::prelude::*;

use super::{Rng, candidates};

pub struct Openings {
    games: Vec<Game>,
    variant: Variant,
}

impl Openings {
    pub fn new(games: Vec<Game>, variant: Variant) -> Self {
        Self { games, variant }
    }

    /// A position in which the game is not over.
    pub fn draw(&self, rng: &mut Rng) -> Position {
        loop {
            let position = match rng.random_range(0..100) {
                0..35 => self.reached_by_people(24, rng),
                35..55 => self.reached_by_people(usize::MAX, rng),
                55..65 => wander(Position::default(), rng.random_range(2..8), rng),
                65..80 => self.shuffled_start(rng),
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
