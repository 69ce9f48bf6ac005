//! Turning what the threads have found into what the caller is told.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use cinto_movegen::Outcome;

use super::{Job, Variation};
use crate::base::{Analysis, Bound, Line, Value, Wdl, WinModel};
use crate::eval::endgames::is_dead_draw;
use crate::tree::mate_or_stalemate;

/// The least that a mate is shown as while its moves are not all known: some five pawns.
const UNPROVED_MATE: i32 = 1800;

/// What one thread has found.
#[derive(Default)]
pub struct Findings {
    pub variations: Vec<Variation>,
    /// Whether they were the last thing reported.
    pub reported: bool,
}

/// With no variation, the position has no legal move.
pub fn analysis(job: &Job, variations: &[Variation]) -> Analysis {
    let model = WinModel::new(&job.root);
    let over = [Variation::new(Vec::new(), mate_or_stalemate(&job.root, 0, Value::DRAW), None)];
    let variations = if variations.is_empty() { &over } else { variations };
    // Such a mate reads as the search did before it, so that the score neither leaps nor dips.
    let lead = variations.iter().map(|found| found.estimate.0.abs()).fold(UNPROVED_MATE, i32::max);
    let mut lines: Vec<_> = variations.iter().map(|found| line(job, &model, found, lead)).collect();
    // A mate that the search has proved overrules the tablebases' order.
    lines.sort_by_key(|(value, _)| Reverse(*value));
    Analysis {
        lines: lines.into_iter().map(|(_, line)| line).collect(),
        depth: variations[0].depth as u32,
        nodes: job.nodes.load(Relaxed),
        elapsed: job.signals.elapsed(),
        table_fullness: job.resources.tt.fullness(),
        tablebase_hits: job.tablebase_hits.load(Relaxed),
    }
}

/// The line as it is shown, and the value that gives it its place among the others.
fn line(job: &Job, model: &WinModel, variation: &Variation, lead: i32) -> (Value, Line) {
    let mut game = job.game.continuation();
    for &mv in &variation.moves {
        if game.play(mv).is_err() || game.outcome().is_some() {
            break;
        }
    }
    let (moves, outcome) = (game.moves().to_vec(), game.outcome());

    let (mut value, mut bound) = (variation.value, variation.bound);
    let mut rank = value;
    let shows_mate = matches!(outcome, Some(Outcome::Checkmate { .. }))
        && value.plies_to_mate() == Some(moves.len());
    let mut is_certain = outcome.is_some() && moves.len() <= 1 || is_dead_draw(&job.root);
    if !shows_mate {
        if let Some(ranking) = variation.ranking {
            (value, rank, is_certain) = (ranking.value, ranking.value, true);
        } else if value.plies_to_mate().is_some() {
            // A mate is claimed only with the moves that prove it.
            (value, rank) = (Value(value.0.clamp(-lead, lead)), Value::evaluation(value.0));
        }
    }
    // The search plays on as if nobody would claim the draw, but a draw it is, short of a mate now.
    if job.game.position().halfmove_clock() >= 100 && !(shows_mate && moves.len() <= 1) {
        (value, bound, is_certain) = (Value::DRAW, Bound::Exact, true);
    }
    let line = Line {
        selective_depth: variation.selective_depth.max(moves.len()) as u32,
        moves,
        score: model.score(value),
        bound,
        wdl: if is_certain && [Value::DRAW, job.draw].contains(&value) {
            Wdl::DRAW
        } else {
            model.wdl(value)
        },
    };
    (rank, line)
}

#[cfg(test)]
mod tests {
    use cinto_movegen::Game;

    use super::super::{Signals, Worker};
    use super::*;
    use crate::base::Limits;

    #[test]
    fn a_mate_without_its_moves_reads_as_the_depth_before_it() {
        let game = Game::new("8/8/8/4k3/8/8/8/2B1KB2 w - -".parse().unwrap());
        let resources = Worker::built_in(1).unwrap().resources;
        let job = Job::new(
            &game,
            Limits::default(),
            resources,
            Signals::new(false, false, Default::default()),
        );
        let before = Variation::new(vec![job.root_moves[0].0], Value(5600), None);
        let unproved = Variation { value: Value::mate_at(25), ..before.clone() };
        let [before, unproved] = [before, unproved].map(|it| analysis(&job, &[it]).lines[0].score);
        assert_eq!(unproved, before);
    }
}
