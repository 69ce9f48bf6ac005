//! Iterative deepening: each depth orders the moves for the next, and leaves an answer to fall
//! back on.

use cinto_movegen::{Move, Position};

use super::difficulty::Trend;
use super::mate::{MateHunt, keep, mate};
use super::sidelines::Sidelines;
use super::{Findings, Job, Root};
use crate::base::{Depth, Report, Reporter, Value};
use crate::mate::{MAX_MATE, Proofs};
use crate::tree::SearchKernels;

/// On the clock, an only move is searched just far enough for a score and a reply to ponder on.
const ONLY_MOVE_DEPTH: Depth = 6;
/// On the clock, a mate is played once the depth is this far past it.
const MATE_CONFIRMATION: Depth = 12;
/// A mate in the table is checked in at most this many positions, as the answer has to wait.
const TABLE_CHECK: u64 = 10_000;

/// Searches ever deeper until a limit is reached. `expected` is the value of our last move.
pub fn deepen(
    mut root: Root<impl SearchKernels>,
    job: &Job,
    proofs: &mut Proofs,
    expected: Option<Value>,
) -> Findings {
    let first_depth = root.restore().map_or(1, |depth| depth + 1);
    let mut trend = Trend::new(root.best[0].moves[0], root.best[0].value, expected);
    let mut hunt = root.reporter.as_ref().and_then(|_| MateHunt::new(job));
    let mut sidelines = Sidelines::new(job);
    let announced = proofs.line(&job.root).filter(|line| ends_in_mate(job, line)).map(mate);
    let mut reported = first_depth > 1 && root.report();
    for depth in first_depth..=job.max_depth {
        let searched = root.search_depth(depth);
        announced.iter().for_each(|mate| root.adopt_if_shorter(mate));
        let searched = searched.and_then(|()| {
            hunt.as_mut().map_or(Ok(()), |hunt| hunt.follow(&mut root, job, proofs))
        });
        hunt.iter().for_each(|hunt| hunt.share(&mut root));
        reported = searched.is_ok() && root.report();
        if reported && has_answered_mate(job, root.shown_mate(), hunt.as_ref(), &mut root.reporter)
        {
            break;
        }
        if searched.is_ok() {
            let difficulty = trend.difficulty(root.take_progress());
            root.set_satisfied(has_thought_enough(job, root.best[0].value, depth, difficulty));
        }
        let searched = searched.and_then(|()| root.searcher.poll());
        if searched.and_then(|()| sidelines.follow(&mut root)).is_err() {
            break;
        }
    }
    root.searcher.publish_nodes();
    if root.reporter.is_some() && root.shown_mate().is_some() {
        let advice = |position: &Position| job.resources.tt.probe(position.key(), 0)?.best_move;
        keep(proofs, job, &root.best[0].moves, TABLE_CHECK.min(root.searcher.nodes / 8), advice);
    }
    Findings { variations: root.best, reported }
}

/// A line that was proved in another game may run into a repetition in this one.
fn ends_in_mate(job: &Job, line: &[Move]) -> bool {
    let mut game = job.game.continuation();
    line.iter().all(|&mv| game.outcome().is_none() && game.play(mv).is_ok())
}

/// Whether the mate that was asked for has been found, or ruled out.
fn has_answered_mate(
    job: &Job,
    mate: Option<Value>,
    hunt: Option<&MateHunt>,
    reporter: &mut Option<Reporter>,
) -> bool {
    let Some(moves) = job.limits.mate else { return false };
    let is_found = mate
        .and_then(Value::plies_to_mate)
        .is_some_and(|plies| plies.div_ceil(2) <= moves as usize);
    let is_refuted = !is_found && hunt.is_some_and(|hunt| hunt.refuted >= moves.min(MAX_MATE));
    if let Some(report) = reporter.as_mut().filter(|_| is_refuted && moves > 0) {
        report(Report::NoMate { moves: moves.min(MAX_MATE) });
    }
    is_found || is_refuted
}

fn has_thought_enough(job: &Job, value: Value, depth: Depth, difficulty: f64) -> bool {
    let Some(budget) = job.budget else { return false };
    let mate = value.plies_to_mate();
    job.root_moves.len() == 1 && depth >= ONLY_MOVE_DEPTH
        || mate.is_some_and(|plies| depth >= plies as Depth + MATE_CONFIRMATION)
        || job.signals.elapsed() >= budget.soft(difficulty)
}
