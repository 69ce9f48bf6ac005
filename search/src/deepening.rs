//! Iterative deepening: each depth orders the moves for the next, and leaves an answer to fall
//! back on.

use std::time::Duration;

use cinto_movegen::Move;

use crate::clock::Difficulty;
use crate::conclude::analysis;
use crate::job::Job;
use crate::nnue::Kernels;
use crate::report::Report;
use crate::tree::{Aborted, Root, RootEvent, Searcher, Variation};
use crate::value::{Depth, Value};

/// What happens within a depth is reported only once a search has lasted this long.
const LONG_SEARCH: Duration = Duration::from_secs(3);
/// On the clock, an only move is searched just far enough for a score and a reply to ponder on.
const ONLY_MOVE_DEPTH: Depth = 6;
/// On the clock, a mate is played once the depth is this far past it.
const MATE_CONFIRMATION: Depth = 12;

/// What one thread has found.
pub struct Findings {
    pub variations: Vec<Variation>,
    /// Whether they were the last thing reported.
    pub reported: bool,
}

/// Searches ever deeper until a limit is reached. The thread with the reporter minds the clock.
pub fn deepen(
    mut searcher: Searcher<impl Kernels>,
    job: &Job,
    mut reporter: Option<&mut dyn FnMut(Report)>,
) -> Findings {
    let mut root = searcher.prepare_root();
    let mut reported = false;
    let mut trend = Trend::new(&root.best[0]);
    for depth in 1..=job.max_depth {
        let mut observe = |event: RootEvent| {
            if let Some(report) = &mut reporter
                && job.signals.elapsed() >= LONG_SEARCH
            {
                report(describe(job, event, depth));
            }
        };
        if let Err(Aborted) = searcher.search_depth(&mut root, depth, &mut observe) {
            reported = false;
            break;
        }
        searcher.publish_nodes();
        if let Some(report) = &mut reporter {
            report(Report::Progress(analysis(job, &root.best)));
            reported = true;
            if has_wanted_mate(job, &root) {
                break;
            }
            if has_thought_enough(job, &root, depth, &trend.follow(&root)) {
                job.signals.satisfy();
            }
        }
        if searcher.poll().is_err() {
            break;
        }
    }
    searcher.publish_nodes();
    Findings { variations: root.best, reported }
}

/// How the conclusion has moved from depth to depth.
struct Trend {
    best_move: Move,
    stable_depths: i32,
    average: Value,
}

impl Trend {
    fn new(first: &Variation) -> Self {
        Self { best_move: first.moves[0], stable_depths: 0, average: first.value }
    }

    /// Takes in another depth.
    fn follow(&mut self, root: &Root) -> Difficulty {
        let Variation { ref moves, value, .. } = root.best[0];
        self.stable_depths = if moves[0] == self.best_move { self.stable_depths + 1 } else { 0 };
        self.best_move = moves[0];
        let value_drop = self.average - value;
        self.average = self.average - value_drop / 3;
        let best_move_effort = root.best_move_effort();
        Difficulty { best_move_effort, stable_depths: self.stable_depths, value_drop }
    }
}

fn describe(job: &Job, event: RootEvent, depth: Depth) -> Report {
    match event {
        RootEvent::Move(current, number) => {
            Report::CurrentMove { depth: depth as u32, current, number }
        }
        RootEvent::Bounded(variation) => {
            Report::Progress(analysis(job, std::slice::from_ref(variation)))
        }
    }
}

fn has_wanted_mate(job: &Job, root: &Root) -> bool {
    let found = root.best[0].value.plies_to_mate();
    found.zip(job.limits.mate).is_some_and(|(plies, moves)| plies.div_ceil(2) <= moves as usize)
}

fn has_thought_enough(job: &Job, root: &Root, depth: Depth, difficulty: &Difficulty) -> bool {
    let Some(budget) = job.budget else { return false };
    let mate = root.best[0].value.plies_to_mate();
    job.root_moves.len() == 1 && depth >= ONLY_MOVE_DEPTH
        || mate.is_some_and(|plies| depth >= plies as Depth + MATE_CONFIRMATION)
        || job.signals.elapsed() >= budget.soft(difficulty)
}
