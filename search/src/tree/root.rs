//! The root node. Its moves are searched one at a time, by a caller who keeps what each has shown.

use cinto_movegen::{Move, enter};

use super::learning::Tried;
use super::{Candidate, Node, SearchKernels, Searched, Searcher};
use crate::base::{Bound, Depth, Value, Window};
use crate::ordering::{Picker, Threshold};
use crate::tt::Entry;

impl<'a, C: SearchKernels> Searcher<'a, C> {
    /// The legal moves, likeliest first.
    pub fn order_root_moves(&self) -> Vec<Move> {
        let context = self.context(self.root, 0);
        let tt_move = self.tt.probe(self.root.key(), 0).and_then(|entry| entry.best_move);
        let mut picker = Picker::new(self.cpu, tt_move, Threshold::ByHistory);
        let mut moves = Vec::new();
        enter!(self.cpu, {
            while let Some(mv) = picker.next(self.root, self.histories, Some(&context)) {
                moves.push(mv);
            }
        });
        moves
    }

    /// The network's value after a move, or with none at the root itself.
    pub fn static_eval(&mut self, mv: Option<Move>) -> Value {
        let position = mv.map_or(*self.root, |mv| self.root.play_unchecked(mv));
        let value = Value::evaluation(self.evaluator.evaluate_alone(&position));
        self.evaluator.reset();
        if mv.is_some() { -value } else { value }
    }

    /// Begins a pass over the moves.
    pub fn root_node(&mut self, window: Window, depth: Depth) -> Node<'a> {
        self.frames[2].cutoffs = 0;
        let eval = enter!(self.cpu, self.evaluate(self.root, None, 0));
        Node { eval, was_pv: true, improving: true, ..Node::new(self.root, window, depth, 0) }
    }

    /// Searches the move that has this place in the order, given the best value of those before it.
    pub fn search_root_move(
        &mut self,
        node: &Node,
        mv: Move,
        number: i32,
        best: Value,
    ) -> Searched {
        enter!(self.cpu, {
            let context = self.context(self.root, 0);
            let candidate = Candidate::new(self.root, self.histories, &context, mv, number);
            self.search_move::<true>(node, candidate, node.window, node.depth - 1, best)
        })
    }

    /// Teaches the histories which move was best, and which of those before it were not.
    pub fn learn_at_root(&mut self, node: &Node, winner: Move, value: Value, losers: &[Move]) {
        let (context, mut tried) = (self.context(self.root, 0), Tried::default());
        let candidate = |mv| Candidate::new(self.root, self.histories, &context, mv, 1);
        losers.iter().for_each(|&mv| tried.add(candidate(mv)));
        let winner = candidate(winner);
        self.learn_from_winner(node, &context, winner, value, &tried);
    }

    /// Stores the result of a whole depth.
    pub fn remember_root(&self, best_move: Move, value: Value, depth: Depth) {
        let (best_move, bound) = (Some(best_move), Bound::Exact);
        let entry = Entry { best_move, value, bound, depth, evaluation: None, was_pv: true };
        self.tt.store(self.root.key(), 0, entry);
    }

    /// The line of the move that was searched last, if it passed alpha.
    pub fn principal_variation(&self, mv: Move) -> Vec<Move> {
        [&[mv], &self.frames[1].principal_variation[..]].concat()
    }
}
