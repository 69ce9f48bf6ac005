//! Iterative deepening: each depth orders the moves for the next, and leaves an answer to fall
//! back on.

use cinto_movegen::Move;

use super::{Difficulty, Findings, Job, Root, Variation, analysis};
use crate::base::{Depth, Report, Value};
use crate::eval::Kernels;
use crate::tree::Aborted;

/// On the clock, an only move is searched just far enough for a score and a reply to ponder on.
const ONLY_MOVE_DEPTH: Depth = 6;
/// On the clock, a mate is played once the depth is this far past it.
const MATE_CONFIRMATION: Depth = 12;

/// Searches ever deeper until a limit is reached. The thread with the reporter minds the clock.
pub fn deepen(mut root: Root<impl Kernels>, job: &Job) -> Findings {
    let (best_move, average) = (root.best[0].moves[0], root.best[0].value);
    let (mut trend, mut reported) = (Trend { best_move, stable_depths: 0, average }, false);
    for depth in 1..=job.max_depth {
        if let Err(Aborted) = root.search_depth(depth) {
            reported = false;
            break;
        }
        root.searcher.publish_nodes();
        if let Some(report) = &mut root.reporter {
            report(Report::Progress(analysis(job, &root.best)));
            reported = true;
            if has_wanted_mate(job, root.best[0].value) {
                break;
            }
            if has_thought_enough(job, root.best[0].value, depth, &trend.follow(&root)) {
                job.signals.satisfy();
            }
        }
        if root.searcher.poll().is_err() {
            break;
        }
    }
    root.searcher.publish_nodes();
    Findings { variations: root.best, reported }
}

/// How the conclusion has moved from depth to depth.
struct Trend {
    best_move: Move,
    stable_depths: i32,
    average: Value,
}

impl Trend {
    /// Takes in another depth.
    fn follow(&mut self, root: &Root<impl Kernels>) -> Difficulty {
        let Variation { ref moves, value, .. } = root.best[0];
        self.stable_depths = if moves[0] == self.best_move { self.stable_depths + 1 } else { 0 };
        self.best_move = moves[0];
        let value_drop = self.average - value;
        self.average = self.average - value_drop / 3;
        let best_move_effort = root.best_move_effort();
        Difficulty { best_move_effort, stable_depths: self.stable_depths, value_drop }
    }
}

fn has_wanted_mate(job: &Job, value: Value) -> bool {
    value
        .plies_to_mate()
        .zip(job.limits.mate)
        .is_some_and(|(plies, moves)| plies.div_ceil(2) <= moves as usize)
}

fn has_thought_enough(job: &Job, value: Value, depth: Depth, difficulty: &Difficulty) -> bool {
    let Some(budget) = job.budget else { return false };
    let mate = value.plies_to_mate();
    job.root_moves.len() == 1 && depth >= ONLY_MOVE_DEPTH
        || mate.is_some_and(|plies| depth >= plies as Depth + MATE_CONFIRMATION)
        || job.signals.elapsed() >= budget.soft(difficulty)
}
