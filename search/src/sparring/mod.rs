//! Playing like a person of some rating.
//!
//! A short search gives every move a value. From those values and plain facts about the moves, a
//! small network, fitted to rated games, says how likely such a person is to play each. One is drawn.

mod facts;
mod inputs;
mod level;
pub mod model;
mod scene;
mod survey;

use std::sync::Arc;

use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::{Game, dispatch};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

pub use inputs::Inputs;
pub use level::chances;
pub use scene::Scene;

use crate::base::{Analysis, Limits, Report, Reporter, Sparring};
use crate::tree::Resources;
use crate::worker::{Findings, Job, Signals, Worker, analysis};
use survey::survey;

impl Sparring {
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
            let (mut verdicts, depth) = survey(searcher, job, self.rating);
            let chosen = draw(&Scene::new(job, &verdicts), self);
            if let Some(depth) = depth
                && verdicts[chosen].complete(searcher, depth)
                // The conclusion would only repeat it.
                && (chosen, job.line_count()) != (0, 1)
                && let best = &mut verdicts[..job.line_count()]
                && best.iter_mut().all(|verdict| verdict.complete(searcher, depth))
            {
                searcher.publish_nodes();
                let best: Vec<_> = best.iter().map(|verdict| verdict.variation.clone()).collect();
                report(Report::Progress(analysis(job, &best)));
            }
            searcher.publish_nodes();
            Findings { variations: vec![verdicts.swap_remove(chosen).variation], reported: false }
        })
    }
}

/// What a player of this rating would choose from. The game must have a legal move.
pub fn observe(worker: &mut Worker, game: &Game, rating: u32) -> Scene {
    let signals = Signals::new(false, false, Arc::default());
    let job = &job(game, Limits::default(), &worker.resources, signals);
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
    job.resources.tt.clear_part(0, 1);
    worker.workspace.forget();
}

/// With a seed, the same position at the same move gets the same draw, whatever went before.
fn draw(scene: &Scene, Sparring { rating, seed }: Sparring) -> usize {
    let place = scene.position.key() ^ u64::from(scene.position.fullmove_number());
    let seed =
        seed.map_or_else(rand::random, |seed| Xoshiro256PlusPlus::seed_from_u64(seed).next_u64());
    let chances = chances(model::Model::built_in(), scene, rating);
    let indices: Vec<usize> = (0..chances.len()).collect();
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed ^ place);
    indices.choose_weighted(rng, |&index| chances[index]).map_or(0, |&index| index)
}
