//! The root: one depth of it, for one line or several, with aspiration windows.

use std::cmp::Reverse;

use cinto_movegen::{Move, enter};

use super::node::{Candidate, Node};
use super::searcher::{Aborted, Searched, Searcher};
use crate::nnue::Kernels;
use crate::params::*;
use crate::picker::{Picker, Threshold};
use crate::tablebases::Ranking;
use crate::value::{Bound, Depth, Ply, Value, Window};

/// Longer mates than this many moves take too long to find without pruning.
const MAX_EXHAUSTIVE_MATE: u32 = 4;

/// A line of play from the root, with its value.
#[derive(Clone)]
pub struct Variation {
    pub moves: Vec<Move>,
    pub value: Value,
    pub bound: Bound,
    pub depth: Depth,
    pub selective_depth: Ply,
    pub ranking: Option<Ranking>,
}

struct RootMove {
    /// The last line found for the move.
    variation: Variation,
    /// Its value in the current pass, or minus infinity if another move was better.
    value: Value,
    /// The nodes spent on it, over all depths.
    effort: u64,
}

impl RootMove {
    fn rank(&self) -> Option<i32> {
        self.variation.ranking.map(|ranking| ranking.rank)
    }
}

/// What happens within a depth that a person watching a long search likes to see.
pub enum RootEvent<'a> {
    /// A move is about to be searched, and has this place in the order.
    Move(Move, usize),
    /// The best line has fallen outside its window, and is searched again.
    Bounded(&'a Variation),
}

/// The moves at the root, best first.
pub struct Root {
    moves: Vec<RootMove>,
    /// What would be concluded if the search ended now.
    pub best: Vec<Variation>,
}

impl Root {
    /// The best move's share of the nodes.
    pub fn best_move_effort(&self) -> f64 {
        let total: u64 = self.moves.iter().map(|root_move| root_move.effort).sum();
        self.moves[0].effort as f64 / total.max(1) as f64
    }

    fn sort_from(&mut self, first: usize) {
        self.moves[first..].sort_by_key(|root_move| Reverse((root_move.rank(), root_move.value)));
    }

    /// Takes a line from an unfinished depth where it is surely no worse than the conclusion.
    /// A loss is not sure until every move has been tried.
    fn offer(&mut self, variation: &Variation) {
        if let [best] = &mut self.best[..]
            && !variation.value.is_loss()
            && (variation.bound == Bound::Exact || variation.moves[0] != best.moves[0])
        {
            best.clone_from(variation);
        }
    }
}

impl<'a, C: Kernels> Searcher<'a, C> {
    /// Orders the job's moves, of which there must be some, and concludes what it can unsearched.
    pub fn prepare_root(&mut self) -> Root {
        let position = &self.job.root;
        let value = self.run_network(position);
        let context = self.context(position, 0);
        let table_move = self.table.probe(position.key(), 0).and_then(|entry| entry.best_move);
        let mut picker = Picker::new(table_move, Threshold::ByHistory);
        let mut moves = Vec::new();
        while let Some(mv) = picker.next(position, self.histories, Some(&context)) {
            if let Some(&(_, ranking)) = self.job.root_moves.iter().find(|listed| listed.0 == mv) {
                let (bound, depth, selective_depth) = (Bound::Exact, 1, 1);
                let variation =
                    Variation { moves: vec![mv], value, bound, depth, selective_depth, ranking };
                moves.push(RootMove { variation, value, effort: 0 });
            }
        }
        moves.sort_by_key(|root_move| Reverse(root_move.rank()));
        let mut root = Root { moves, best: Vec::new() };
        self.conclude_depth(&mut root);
        root
    }

    /// Finds each line in turn, among the moves that the earlier lines have left.
    pub fn search_depth(
        &mut self,
        root: &mut Root,
        depth: Depth,
        observe: &mut dyn FnMut(RootEvent),
    ) -> Result<(), Aborted> {
        self.root_depth = depth;
        self.wary_until = ((depth * wary_depth_percent()) as Ply).div_ceil(100);
        for line in 0..self.job.line_count() {
            self.selective_depth = 0;
            self.aspire(root, line, depth, observe)?;
            root.moves[line].variation.depth = depth;
        }
        self.conclude_depth(root);
        self.look_for_wanted_mate(root, depth)
    }

    /// A window that admits only mates turns off the pruning that hides a problem's key move.
    fn look_for_wanted_mate(&mut self, root: &mut Root, depth: Depth) -> Result<(), Aborted> {
        let Some(moves @ 1..) = self.job.limits.mate else { return Ok(()) };
        let plies = 2 * moves.min(MAX_EXHAUSTIVE_MATE) as Ply - 1;
        let window = Window { alpha: Value::mate_at(plies) - 1, beta: Value::INFINITE };
        if self.job.line_count() == 1
            && root.best[0].value <= window.alpha
            && enter!(self.cpu, self.search_root(root, 0, window, depth, &mut |_| ()))?
                > window.alpha
        {
            root.sort_from(0);
            self.conclude_depth(root);
        }
        Ok(())
    }

    fn conclude_depth(&self, root: &mut Root) {
        let lines = &mut root.moves[..self.job.line_count()];
        lines.sort_by_key(|root_move| Reverse((root_move.rank(), root_move.value)));
        root.best = lines.iter().map(|root_move| root_move.variation.clone()).collect();
    }

    /// A narrow window around the last value cuts off more. It is widened until the value fits.
    fn aspire(
        &mut self,
        root: &mut Root,
        line: usize,
        depth: Depth,
        observe: &mut dyn FnMut(RootEvent),
    ) -> Result<(), Aborted> {
        let guess = root.moves[line].variation.value;
        let mut width = aspiration_width() + guess.0 * guess.0 / aspiration_width_divisor();
        let within_limits = |value: Value| value.clamp(-Value::INFINITE, Value::INFINITE);
        let mut window = Window::FULL;
        if depth >= aspiration_depth() {
            window =
                Window { alpha: within_limits(guess - width), beta: within_limits(guess + width) };
        }

        let mut shortened = 0;
        loop {
            let pass_depth = (depth - shortened).max(1);
            let value =
                enter!(self.cpu, self.search_root(root, line, window, pass_depth, observe))?;
            root.sort_from(line);
            let bound = window.bound_of(value);
            match bound {
                Bound::Exact => return Ok(()),
                Bound::Upper => {
                    window.beta = window.beta.towards(window.alpha).max(window.alpha + 1);
                    window.alpha = within_limits(value - width);
                    shortened = 0;
                }
                Bound::Lower => {
                    window.beta = within_limits(value + width);
                    // Good news is confirmed at a lower depth, which saves time for the next.
                    shortened += Depth::from(!value.is_decisive());
                }
            }
            if self.job.line_count() == 1 {
                let variation = root.moves[0].variation.clone();
                observe(RootEvent::Bounded(&Variation { value, bound, depth, ..variation }));
            }
            width += (width * aspiration_growth_percent() / 100).clamp(1, Value::INFINITE.0);
        }
    }

    /// Begins a pass over the root.
    #[inline(always)]
    pub(super) fn root_node(&mut self, window: Window, depth: Depth) -> Node<'a> {
        let position = &self.job.root;
        self.frames[2].cutoffs = 0;
        Node {
            assessment: self.assess(position, None, 0),
            was_pv: true,
            improving: true,
            ..Node::new(position, window, depth, 0)
        }
    }

    /// One pass over the moves from `first` on that the tablebases rank as high as that one.
    #[inline(always)]
    fn search_root(
        &mut self,
        root: &mut Root,
        first: usize,
        mut window: Window,
        depth: Depth,
        observe: &mut dyn FnMut(RootEvent),
    ) -> Searched {
        let position = &self.job.root;
        let node = self.root_node(window, depth);
        let context = self.context(position, 0);
        let rank = root.moves[first].rank();
        let rivals = root.moves[first..].iter().take_while(|other| other.rank() == rank).count();
        root.moves[first..].iter_mut().for_each(|root_move| root_move.value = -Value::INFINITE);

        let mut best = -Value::INFINITE;
        for (number, index) in (1..).zip(first..first + rivals) {
            let root_move = &mut root.moves[index];
            let mv = root_move.variation.moves[0];
            observe(RootEvent::Move(mv, index + 1));
            let candidate = Candidate::new(position, self.histories, &context, mv, number);
            let nodes_before = self.nodes;
            let value = self.search_move::<true>(&node, candidate, window, depth - 1, best)?;
            root_move.effort += self.nodes - nodes_before;
            best = best.max(value);
            if value <= window.alpha {
                continue;
            }

            self.adopt_line(0, mv);
            root_move.value = value;
            root_move.variation = Variation {
                moves: self.frames[0].principal_variation.to_vec(),
                value,
                bound: window.bound_of(value),
                depth,
                selective_depth: self.selective_depth,
                ranking: root_move.variation.ranking,
            };
            let depth = depth.max(root.best[0].depth);
            root.offer(&Variation { depth, ..root.moves[index].variation.clone() });
            if value >= window.beta {
                break;
            }
            window.alpha = value;
        }
        Ok(best)
    }
}
