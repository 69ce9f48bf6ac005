//! Drawing positions like those that a search evaluates: some plies off the line of a game.

use cinto_movegen::Position;
use cinto_search::nnue::VALUE_PER_LOGIT;
use clap::value_parser;
use rand::prelude::*;
use serde::Serialize;

use super::seen::{Key, Seen};
use crate::Rng;
use crate::games::{Library, Openings, Player, Policy, is_quiet};

/// How many more plies a walk may take to come to rest.
const SETTLING_PLIES: usize = 6;
/// A walk starts from one in this many plies of a real game, as neighbours teach much the same.
const LIBRARY_STRIDE: u32 = 4;

#[derive(clap::Args, Clone, Copy, Serialize)]
pub struct Recipe {
    /// Moves that the network looks at for each move of a game
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u8).range(1..))]
    candidates: u8,
    /// Games are cut short at a random length up to this
    #[arg(long, default_value_t = 160, value_parser = value_parser!(u16).range(1..))]
    plies: u16,
    /// One position is drawn for this many plies of a game
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    stride: u8,
    /// It lies at the end of a random walk from the game, of up to this many plies
    #[arg(long, default_value_t = 12)]
    walk: u8,
    /// The share of the positions, in percent, that lie near those of --games
    #[arg(long, default_value_t = 85, requires = "games", value_parser = value_parser!(u8).range(1..=100))]
    games_percent: u8,
    /// The share of the walks, in percent, that may end with material still to be won
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u8).range(0..=100))]
    unsettled_percent: u8,
}

#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    pub recipe: Recipe,
    pub openings: &'a Openings,
    pub library: &'a Library,
    pub policy: &'a Policy,
}

impl Sampler<'_> {
    /// `count` positions that have not been seen.
    pub fn draw(&self, count: usize, seen: &Seen, rng: &mut Rng) -> Vec<Position> {
        let mut player = Player::new(self.policy, self.recipe.candidates.into());
        let mut drawn = Vec::with_capacity(count + usize::from(self.recipe.plies));
        let keep = |start, luck: f32, player: &mut Player, rng: &mut Rng| {
            let end = self.walk(start, rng).filter(|end| !seen.contains(Key::of(end)));
            end.filter(|end| luck < interest(player.evaluate(end)))
        };

        // A small library runs out of new positions, so only so many games are tried.
        for _ in 0..count {
            let is_short = drawn.len() < count * usize::from(self.recipe.games_percent) / 100;
            let Some(game) = is_short.then(|| self.library.draw(rng)).flatten() else { break };
            let mut position = Position::default();
            for &mv in game {
                position.advance(mv);
                if rng.random_ratio(1, LIBRARY_STRIDE) {
                    drawn.extend(keep(position, rng.random(), &mut player, rng));
                }
            }
        }
        while drawn.len() < count {
            let start = self.openings.draw(self.policy, rng);
            // With few men, little changes from one ply to the next.
            let most = (usize::from(self.recipe.plies) * start.occupied().len() / 32).max(1);
            let game = player.play(start, rng.random_range(1..=most), rng);
            let skipped = rng.random_range(0..self.recipe.stride).into();
            for &(position, value) in game.iter().skip(skipped).step_by(self.recipe.stride.into()) {
                // Asking the start too spares most of the walks that would be thrown away.
                let luck = rng.random::<f32>();
                if luck < 2.0 * interest(value) {
                    drawn.extend(keep(position, luck, &mut player, rng));
                }
            }
        }
        drawn.truncate(count);
        drawn
    }

    fn walk(&self, start: Position, rng: &mut Rng) -> Option<Position> {
        let plies = rng.random_range(0..=self.recipe.walk).into();
        let mut position = self.policy.wander(start, plies, rng);
        // A search asks about those too, and a network that sees threats must know what they mean.
        let percent = self.recipe.unsettled_percent;
        let may_be_unsettled = percent > 0 && rng.random_ratio(percent.into(), 100);
        for _ in 0..SETTLING_PLIES {
            if may_be_unsettled && !position.in_check() || is_quiet(&position) {
                let is_over = position.is_insufficient_material() || position.is_stalemate();
                return (!is_over).then_some(position);
            }
            position = self.policy.wander(position, 1, rng);
        }
        None
    }
}

/// The chance that a position of this value is kept. One that is long decided teaches little.
fn interest(value: i32) -> f32 {
    let expected = 1.0 / (1.0 + (value as f32 / VALUE_PER_LOGIT).exp());
    (8.0 * expected * (1.0 - expected)).max(0.1)
}
