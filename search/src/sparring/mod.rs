//! Playing like a person of some rating.
//!
//! A short search gives every move a value. From those values and plain facts about the moves, a
//! small network, fitted to rated games, says how likely such a person is to play each. One is drawn.

mod facts;
mod inputs;
mod level;
pub mod model;
mod scene;

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

pub use inputs::Inputs;
pub use level::chances;
pub use scene::Scene;

use crate::clock::Difficulty;
use crate::conclude::analysis;
use crate::deepening::Findings;
use crate::job::Job;
use crate::limits::Sparring;
use crate::nnue::Kernels;
use crate::report::Report;
use crate::tree::{Aborted, Searcher, Verdict};
use crate::value::Depth;

/// Where moves are few or forced, the nodes would last for far more than anybody looks ahead.
const MAX_DEPTH: Depth = 16;

/// Chooses a move. Its own line and value are the conclusion, after the best ones are reported.
pub(crate) fn spar(
    mut searcher: Searcher<impl Kernels>,
    job: &Job,
    sparring: Sparring,
    report: &mut dyn FnMut(Report),
) -> Findings {
    let mut verdicts = searcher.first_sight();
    let surveyed = survey(&mut searcher, job, sparring.rating, &mut verdicts);
    let chosen = draw(&Scene::new(job, &verdicts), sparring);

    if let Ok(depth) = surveyed
        && searcher.complete(&mut verdicts[chosen], depth).is_ok()
        // The conclusion would only repeat it.
        && (chosen, job.line_count()) != (0, 1)
        && let best = &mut verdicts[..job.line_count()]
        && best.iter_mut().all(|verdict| searcher.complete(verdict, depth).is_ok())
    {
        searcher.publish_nodes();
        let best: Vec<_> = best.iter().map(|verdict| verdict.variation.clone()).collect();
        report(Report::Progress(analysis(job, &best)));
    }
    searcher.publish_nodes();
    Findings { variations: vec![verdicts.swap_remove(chosen).variation], reported: false }
}

/// What a player of this rating would choose from. The trainer fits the model to these.
pub(crate) fn observe(mut searcher: Searcher<impl Kernels>, job: &Job, rating: u32) -> Scene {
    let mut verdicts = searcher.first_sight();
    // A survey that is broken off still has a value for every move.
    let _ = survey(&mut searcher, job, rating, &mut verdicts);
    Scene::new(job, &verdicts)
}

/// Deepens until the rating's nodes are spent, or the clock is short. Returns the last depth.
fn survey(
    searcher: &mut Searcher<impl Kernels>,
    job: &Job,
    rating: u32,
    verdicts: &mut [Verdict],
) -> Result<Depth, Aborted> {
    let last_depth = job.max_depth.min(MAX_DEPTH);
    let time = job.budget.map(|budget| budget.soft(&Difficulty::ORDINARY));
    for depth in 1..last_depth {
        searcher.survey(verdicts, depth)?;
        searcher.poll()?;
        let is_late = time.is_some_and(|time| job.signals.elapsed() >= time);
        if is_late
            || depth >= level::LEAST_DEPTH && job.nodes.get() >= level::nodes(rating, &job.root)
        {
            return Ok(depth);
        }
    }
    searcher.survey(verdicts, last_depth).map(|()| last_depth)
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
