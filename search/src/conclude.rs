//! Turning what the threads have found into what the caller is told.

use std::cmp::Reverse;

use cinto_movegen::{Move, Outcome};

use crate::job::Job;
use crate::params::vote_base;
use crate::report::{Analysis, Line};
use crate::score::{Wdl, WinModel};
use crate::tree::{Variation, mate_or_stalemate};
use crate::value::{Bound, Value};

const CERTAIN_DRAW: Wdl = Wdl { win: 0, draw: 1000, loss: 0 };

/// Which thread's best line to play. The first wins ties.
pub fn elect(lines: &[&Variation]) -> usize {
    // A helper that disagrees with a proven loss has only not seen it yet.
    if lines.first().is_some_and(|line| line.value.is_loss()) {
        return 0;
    }
    let worst = lines.iter().map(|line| line.value).min().unwrap_or_default();
    let weight =
        |line: &Variation| i64::from(line.value - worst + vote_base()) * i64::from(line.depth);
    let votes = |mv: Move| -> i64 {
        lines.iter().filter(|line| line.moves[0] == mv).map(|line| weight(line)).sum()
    };
    let merit = |line: &Variation| {
        // A proof outranks any opinion. Otherwise deeper and happier threads count for more.
        let proof = (line.value.is_win() && line.bound == Bound::Exact).then_some(line.value);
        (proof, votes(line.moves[0]), line.bound == Bound::Exact, line.depth)
    };
    (0..lines.len()).min_by_key(|&index| Reverse(merit(lines[index]))).unwrap_or(0)
}

/// With no variation, the position has no legal move.
pub fn analysis(job: &Job, variations: &[Variation]) -> Analysis {
    let model = WinModel::new(&job.root);
    let mut lines: Vec<(Value, Line)> =
        variations.iter().map(|variation| line(job, &model, variation)).collect();
    // A mate that the search has proved overrules the tablebases' order.
    lines.sort_by_key(|(value, _)| Reverse(*value));
    let mut lines: Vec<Line> = lines.into_iter().map(|(_, line)| line).collect();
    if lines.is_empty() {
        lines.push(final_line(job, &model));
    }
    Analysis {
        lines,
        depth: variations.first().map_or(0, |variation| variation.depth as u32),
        nodes: job.nodes.get(),
        elapsed: job.signals.elapsed(),
        table_fullness: job.equipment.table.fullness(),
        tablebase_hits: job.tablebase_hits.get(),
    }
}

/// The line as it is shown, and the value behind its score.
fn line(job: &Job, model: &WinModel, variation: &Variation) -> (Value, Line) {
    let mut game = job.game.clone();
    for &mv in &variation.moves {
        if game.play(mv).is_err() || game.outcome().is_some() {
            break;
        }
    }
    let (moves, outcome) = (game.moves().to_vec(), game.outcome());

    let mut value = variation.value;
    let shows_mate = matches!(outcome, Some(Outcome::Checkmate { .. }))
        && value.plies_to_mate() == Some(moves.len());
    let mut is_certain = outcome.is_some() && moves.len() == 1;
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
        wdl: if is_certain && value == Value::DRAW { CERTAIN_DRAW } else { model.wdl(value) },
    };
    (value, line)
}

fn final_line(job: &Job, model: &WinModel) -> Line {
    let value = mate_or_stalemate(&job.root, 0);
    let wdl = if value == Value::DRAW { CERTAIN_DRAW } else { model.wdl(value) };
    Line {
        moves: Vec::new(),
        score: model.score(value),
        bound: Bound::Exact,
        wdl,
        selective_depth: 0,
    }
}

#[cfg(test)]
mod tests {
    use cinto_movegen::Position;

    use super::*;

    /// Each thread is given as a move's index, a value and a depth.
    fn winner(threads: &[(usize, Value, i32)]) -> usize {
        let variation = |&(index, value, depth): &(usize, Value, i32)| {
            let moves = vec![Position::default().legal_moves()[index]];
            Variation {
                moves,
                value,
                bound: Bound::Exact,
                depth,
                selective_depth: 0,
                ranking: None,
            }
        };
        let variations: Vec<Variation> = threads.iter().map(variation).collect();
        elect(&variations.iter().collect::<Vec<_>>())
    }

    #[test]
    fn threads_vote_but_a_proof_decides() {
        assert_eq!(winner(&[(0, Value(20), 10), (1, Value(20), 10)]), 0);
        assert_eq!(winner(&[(0, Value(20), 11), (1, Value(20), 9), (1, Value(20), 10)]), 2);
        assert_eq!(winner(&[(0, Value::mate_at(9), 30), (1, Value::mate_at(7), 8)]), 1);
        assert_eq!(winner(&[(0, -Value::mate_at(8), 20), (1, Value(0), 5)]), 0);
    }
}
