//! Turning games into the choices that their players made.

use anyhow::Result;
use cinto_movegen::pgn::Record;
use cinto_movegen::{Color, Game};
use cinto_search::Worker;
use cinto_search::sparring::{self, Scene};
use rayon::prelude::*;

use crate::progress::Progress;

/// Games that a thread takes at a time, with a worker of their own.
const PART: usize = 20;

pub struct RatedGame {
    pub game: Game,
    pub ratings: [Option<u32>; 2],
}

impl RatedGame {
    pub fn new(record: Record) -> Self {
        let rating = |color: Color| record.tag(&format!("{color}Elo"))?.trim().parse().ok();
        let plausible = |color| rating(color).filter(|rating| (100..4000).contains(rating));
        Self { ratings: Color::ALL.map(plausible), game: record.game() }
    }

    pub fn is_rated(&self) -> bool {
        self.ratings != [None; 2]
    }
}

/// A move that a person chose.
pub struct Example {
    pub scene: Scene,
    pub rating: u32,
    /// Its place among the scene's choices.
    pub played: usize,
}

/// Surveys every position in which a rated player had a choice.
pub fn observe(games: Vec<RatedGame>) -> Result<Vec<Example>> {
    let progress = Progress::new(0, games.len() as u64);
    progress.log(&format!("searching the positions of {} games", games.len()));
    let observe_part = |games: &[RatedGame]| -> Result<Vec<Example>> {
        let (mut worker, mut examples) = (Worker::built_in(1)?, Vec::new());
        for RatedGame { game, ratings } in games {
            let mut so_far = Game::new(*game.start());
            for (position, mv) in game.history() {
                if let Some(rating) = ratings[position.side_to_move().index()]
                    && position.count_legal_moves() > 1
                {
                    let scene = sparring::observe(&mut worker, &so_far, rating);
                    let played = scene.choices.iter().position(|choice| choice.mv == mv);
                    examples.push(Example { played: played.expect("it is legal"), scene, rating });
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
