//! Drawing positions like those that a search evaluates: some plies off the line of a game.

use cinto_movegen::Position;
use cinto_search::nnue::VALUE_PER_LOGIT;
use rand::prelude::*;
use serde::Serialize;

use super::seen::{Key, Seen};
use crate::Rng;
use crate::games::{Openings, Player, Policy, is_quiet};

/// How many more plies a walk may take to come to rest.
const SETTLING_PLIES: usize = 6;

#[derive(clap::Args, Clone, Copy, Serialize)]
pub struct Recipe {
    /// Moves that the network looks at for each move of a game
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..))]
    candidates: u8,
    /// Games are cut short at a random length up to this
    #[arg(long, default_value_t = 160, value_parser = clap::value_parser!(u16).range(1..))]
    plies: u16,
    /// One position is drawn for this many plies of a game
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    stride: u8,
    /// It lies at the end of a random walk from the game, of up to this many plies
    #[arg(long, default_value_t = 12)]
    walk: u8,
}

pub struct Sampler<'a> {
    pub recipe: Recipe,
    pub openings: &'a Openings,
    pub policy: &'a Policy,
}

impl Sampler<'_> {
    /// `count` quiet positions that have not been seen.
    pub fn draw(&self, count: usize, seen: &Seen, rng: &mut Rng) -> Vec<Position> {
        let Recipe { candidates, plies, stride, .. } = self.recipe;
        let mut player = Player::new(self.policy, candidates.into());
        let mut drawn = Vec::with_capacity(count + usize::from(plies));
        while drawn.len() < count {
            let start = self.openings.draw(self.policy, rng);
            // With few men, little changes from one ply to the next.
            let most = (usize::from(plies) * start.occupied().len() / 32).max(1);
            let (game, _) = player.play(start, rng.random_range(1..=most), rng);
            let skipped = rng.random_range(0..stride).into();
            for &(position, value) in game.iter().skip(skipped).step_by(stride.into()) {
                // Asking the start too spares most of the walks that would be thrown away.
                let luck = rng.random::<f32>();
                if luck < 2.0 * interest(value)
                    && let Some(end) = self.walk(position, rng)
                    && !seen.contains(Key::of(&end))
                    && luck < interest(player.evaluate(&end))
                {
                    drawn.push(end);
                }
            }
        }
        drawn.truncate(count);
        drawn
    }

    fn walk(&self, start: Position, rng: &mut Rng) -> Option<Position> {
        let plies = rng.random_range(0..=self.recipe.walk).into();
        let mut position = self.policy.wander(start, plies, rng);
        for _ in 0..SETTLING_PLIES {
            if is_quiet(&position) {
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
