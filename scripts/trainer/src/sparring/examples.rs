//! Turning games into the choices that their players made.

use anyhow::Result;
use cinto_movegen::Game;
use cinto_search::sparring::{self, Scene};
use cinto_search::{Limits, Worker};
use rayon::prelude::*;

use super::games::RatedGame;
use crate::progress::Progress;

/// Games that a thread takes at a time, with a worker of their own.
const PART: usize = 50;

/// A move that a person chose.
pub struct Example {
    pub scene: Scene,
    pub rating: u32,
    /// Its place among the scene's choices.
    pub played: usize,
    /// That of its game.
    pub source: usize,
}

/// Surveys every position in which a rated player had a choice. `progress` counts games.
pub fn observe(games: &[RatedGame], limits: &Limits, progress: &Progress) -> Result<Vec<Example>> {
    let observe_part = |games: &[RatedGame]| -> Result<Vec<Example>> {
        let (mut worker, mut examples) = (Worker::built_in(1)?, Vec::new());
        for game in games {
            let mut so_far = Game::new(game.start);
            for (position, mv, rating) in game.turns() {
                if let Some(rating) = rating.filter(|_| position.count_legal_moves() > 1) {
                    let scene =
                        sparring::observe_within(&mut worker, &so_far, rating, limits.clone());
                    let played = scene.choices.iter().position(|choice| choice.mv == mv);
                    let played = played.expect("it is legal");
                    examples.push(Example { scene, rating, played, source: game.source });
                }
                so_far.play(mv)?;
            }
            progress.advance(1);
        }
        Ok(examples)
    };
    let parts: Vec<_> = games.par_chunks(PART).map(observe_part).collect::<Result<_>>()?;
    Ok(parts.into_iter().flatten().collect())
}
