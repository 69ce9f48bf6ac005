//! Turning what the threads have found into what the caller is told.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use cinto_movegen::Outcome;

use super::{Job, Variation};
use crate::base::{Analysis, Line, Value, Wdl, WinModel};
use crate::eval::endgames::is_dead_draw;
use crate::tree::mate_or_stalemate;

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
    let mut lines: Vec<_> = variations.iter().map(|found| line(job, &model, found)).collect();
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

/// The line as it is shown, and the value behind its score.
fn line(job: &Job, model: &WinModel, variation: &Variation) -> (Value, Line) {
    let mut game = job.game.continuation();
    for &mv in &variation.moves {
        if game.play(mv).is_err() || game.outcome().is_some() {
            break;
        }
    }
    let (moves, outcome) = (game.moves().to_vec(), game.outcome());

    let mut value = variation.value;
    let shows_mate = matches!(outcome, Some(Outcome::Checkmate { .. }))
        && value.plies_to_mate() == Some(moves.len());
    let mut is_certain = outcome.is_some() && moves.len() <= 1 || is_dead_draw(&job.root);
    if !shows_mate {
        if let Some(ranking) = variation.ranking {
            (value, is_certain) = (ranking.value, true);
        } else if value.plies_to_mate().is_some() {
            // A mate is claimed only with the moves that prove it.
            value = Value::evaluation(value.0);
        }
    }
    let line = Line {
        selective_depth: variation.selective_depth.max(moves.len()) as u32,
        moves,
        score: model.score(value),
        bound: variation.bound,
        wdl: if is_certain && [Value::DRAW, job.draw].contains(&value) {
            Wdl::DRAW
        } else {
            model.wdl(value)
        },
    };
    (value, line)
}
