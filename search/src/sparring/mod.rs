//! Playing like a person of some rating.
//!
//! A short search gives every move a value. From those values and plain facts about the moves, a
//! small network, fitted to rated games, says how likely such a person is to play each. One is drawn.
//! In the opening, a book of how often people have played each move takes over.

pub mod book;
mod curve;
mod facts;
mod inputs;
mod level;
pub mod model;
mod pace;
pub mod policy;
mod scene;
mod survey;

use std::sync::Arc;
use std::time::Duration;

use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::{Game, Move, dispatch};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

pub use inputs::{Inputs, Sparse};
pub use level::{chances, peoples_chances};
pub use scene::Scene;

use crate::base::{Analysis, Limits, Report, Reporter, Sparring};
use crate::tree::Resources;
use crate::worker::{Findings, Job, Signals, Worker, analysis};
use model::Model;
use survey::survey;

/// How people would choose among the moves of one position.
pub struct Choices(Scene);

impl Choices {
    /// The share of players of this Lichess rating who would play the move, from 0 to 1.
    pub fn chance(&self, mv: Move, rating: u32) -> f32 {
        let mut chances =
            self.0.choices.iter().zip(level::peoples_chances(Model::built_in(), &self.0, rating));
        chances.find(|(choice, _)| choice.mv == mv).map_or(0.0, |(_, chance)| chance)
    }
}

impl Sparring {
    /// Looks at the game's position for as long as a player of this rating does. `None` if there
    /// is no legal move.
    pub fn choices(self, worker: &mut Worker, game: &Game) -> Option<Choices> {
        (game.position().count_legal_moves() > 0)
            .then(|| Choices(observe(worker, game, self.rating)))
    }

    /// Chooses a move on the caller's thread. The conclusion has only that move's line.
    pub fn search(self, worker: &mut Worker, game: &Game, limits: Limits) -> Analysis {
        let job = job(game, limits, &worker.resources, Signals::new(false, false, Arc::default()));
        analysis(&job, &self.spar(worker, &job, &mut drop).variations)
    }

    /// The chosen move's own line and value are the conclusion, after the best ones are reported.
    pub(crate) fn spar(self, worker: &mut Worker, job: &Job, report: Reporter) -> Findings {
        if job.root_moves.is_empty() {
            return Findings::default();
        }
        forget(worker, job);
        dispatch!(InstructionSet::chosen(), |cpu| {
            let searcher = &mut worker.searcher(cpu, job);
            let (mut scored, depth) = survey(searcher, job, self.rating);
            let (chosen, time) = draw(&Scene::new(job, &scored), self, &job.limits);
            if let Some(depth) = depth
                && scored[chosen].complete(searcher, depth)
                // The conclusion would only repeat it.
                && (chosen, job.line_count()) != (0, 1)
                && let best = &mut scored[..job.line_count()]
                && best.iter_mut().all(|it| it.complete(searcher, depth))
            {
                searcher.publish_nodes();
                let best: Vec<_> = best.iter().map(|it| it.variation.clone()).collect();
                report(Report::Progress(analysis(job, &best)));
            }
            searcher.publish_nodes();
            if self.human_pace {
                job.idle_until(time);
            }
            Findings { variations: vec![scored.swap_remove(chosen).variation], reported: false }
        })
    }
}

/// What a player of this rating would choose from. The game must have a legal move.
pub fn observe(worker: &mut Worker, game: &Game, rating: u32) -> Scene {
    observe_within(worker, game, rating, Limits::default())
}

/// The same for a player who looks no further than this.
pub fn observe_within(worker: &mut Worker, game: &Game, rating: u32, limits: Limits) -> Scene {
    let signals = Signals::new(false, false, Arc::default());
    let job = &job(game, limits, &worker.resources, signals);
    forget(worker, job);
    dispatch!(InstructionSet::chosen(), |cpu| {
        Scene::new(job, &survey(&mut worker.searcher(cpu, job), job, rating).0)
    })
}

/// Only the rating may decide the level: neither the table's size, nor any tablebases.
pub(crate) fn job(game: &Game, limits: Limits, lent: &Resources, signals: Arc<Signals>) -> Job {
    let (tt, tablebases) = (Arc::clone(&lent.scratch_tt), Default::default());
    Job::new(game, limits, Resources { tt, tablebases, ..lent.clone() }, signals)
}

/// What earlier searches left behind would make a seeded game depend on them.
fn forget(worker: &mut Worker, job: &Job) {
    job.resources.clear();
    worker.workspace.forget();
}

/// The place of the chosen move among the scene's, and how long a person would take to play it.
/// With a seed, the same position at the same move gets the same draw, whatever went before.
fn draw(
    scene: &Scene,
    Sparring { rating, seed, .. }: Sparring,
    limits: &Limits,
) -> (usize, Duration) {
    let place = scene.position.key() ^ u64::from(scene.position.fullmove_number());
    let seed =
        seed.map_or_else(rand::random, |seed| Xoshiro256PlusPlus::seed_from_u64(seed).next_u64());
    let chances = chances(Model::built_in(), scene, rating);
    let indices: Vec<usize> = (0..chances.len()).collect();
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed ^ place);
    let chosen = indices.choose_weighted(rng, |&index| chances[index]).map_or(0, |&index| index);
    (chosen, pace::thinking_time(scene, &chances, chosen, limits, rng))
}
