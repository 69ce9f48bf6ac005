//! A search of its own for each move that is not the best, in a long analysis.
//!
//! Late moves are reduced, so one whose point is a far zugzwang or sacrifice can stay unseen for
//! many depths. Searched alone it gets deep at little cost, and the table passes on what it finds.

use cinto_movegen::Move;

use super::{Job, Root};
use crate::base::{Depth, MAX_DEPTH, Value, Window};
use crate::tree::{Aborted, SearchKernels};

/// Together they get one node in this many, once the search has grown this large.
const DIVISOR: u64 = 10;
const FIRST_NODE: u64 = 1_000_000;
/// A move that is this much worse than the best gets a quarter as many nodes as an equal one.
const TOLERANCE: i32 = 100;

struct Sideline {
    mv: Move,
    depth: Depth,
    value: Value,
    nodes: u64,
}

pub struct Sidelines(Vec<Sideline>);

impl Sidelines {
    pub fn new(job: &Job) -> Self {
        let sideline = |&(mv, _): &_| Sideline { mv, depth: 0, value: Value::INFINITE, nodes: 0 };
        Self(job.root_moves.iter().filter(|_| job.is_analysis()).map(sideline).collect())
    }

    /// Takes its turn after a depth.
    pub fn follow(&mut self, root: &mut Root<impl SearchKernels>) -> Result<(), Aborted> {
        let (best, value) = (root.best[0].moves[0], root.best[0].value);
        if root.searcher.nodes < FIRST_NODE || value.is_decisive() || !root.has_one_free_choice() {
            return Ok(());
        }
        let is_open = |line: &&mut Sideline| line.mv != best && line.depth < MAX_DEPTH;
        let had = |line: &&mut Sideline| {
            u128::from(line.nodes) * (((value - line.value).max(0) + TOLERANCE) as u128).pow(2)
        };
        let searcher = &mut root.searcher;
        while self.0.iter().map(|line| line.nodes).sum::<u64>() < searcher.nodes / DIVISOR
            && let Some(line) = self.0.iter_mut().filter(is_open).min_by_key(had)
        {
            line.depth += 1;
            searcher.root_depth = line.depth;
            let (before, node) = (searcher.nodes, searcher.root_node(Window::FULL, line.depth));
            line.value = searcher.search_root_move(&node, line.mv, 1, -Value::INFINITE)?;
            line.nodes += searcher.nodes - before;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use cinto_movegen::cpu::InstructionSet;
    use cinto_movegen::{Game, dispatch};

    use super::super::{Signals, Worker};
    use super::*;
    use crate::base::Limits;

    #[test]
    fn in_a_long_analysis_the_other_moves_share_a_tenth_and_the_hopeless_get_least() {
        let game = Game::new("4k3/ppp2ppp/8/2n1q3/8/2N1Q3/PPP2PPP/4K3 w - -".parse().unwrap());
        let mut worker = Worker::built_in(1).unwrap();
        let signals = Signals::new(false, false, Default::default());
        let job = Job::new(&game, Limits::default(), worker.resources.clone(), signals);
        let mut sidelines = Sidelines::new(&job);
        let best = dispatch!(InstructionSet::chosen(), |cpu| {
            let mut root = Root::new(worker.searcher(cpu, &job), &job);
            assert!(root.search_depth(4).and_then(|()| sidelines.follow(&mut root)).is_ok());
            assert!(sidelines.0.iter().all(|line| line.nodes == 0));
            root.searcher.nodes = FIRST_NODE;
            assert!(sidelines.follow(&mut root).is_ok());
            root.best[0].moves[0]
        });
        let nodes = |mv: &str| sidelines.0.iter().find(|it| it.mv.to_string() == mv).unwrap().nodes;
        let total: u64 = sidelines.0.iter().map(|line| line.nodes).sum();
        assert!((FIRST_NODE / DIVISOR..FIRST_NODE / 4).contains(&total), "{total}");
        assert!(sidelines.0.iter().all(|line| (line.depth == 0) == (line.mv == best)));
        assert!(nodes("e1d2") > 2 * nodes("f2f4"), "f4 loses the queen");
    }
}
