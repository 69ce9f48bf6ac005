//! What a node is worth without a search.

use cinto_movegen::Position;

use super::{Node, SearchKernels, Searcher, StaticEval};
use crate::base::{Ply, Value};
use crate::eval::CorrectionKeys;
use crate::eval::endgames::{self, EndgameEval};
use crate::tt::Entry;

impl<C: SearchKernels> Searcher<'_, C> {
    /// `None` in check.
    #[inline(always)]
    pub(super) fn evaluate(
        &mut self,
        position: &Position,
        entry: Option<Entry>,
        ply: Ply,
    ) -> Option<StaticEval> {
        self.frames[ply].evaluation = None;
        if position.in_check() {
            return None;
        }
        let keys = self.correction_keys(position, ply);
        self.corrections.prefetch(&keys);
        let verdict = endgames::rule(position).map(|(verdict, _)| verdict);
        let (raw, correction) = match verdict {
            Some(EndgameEval::Exactly(value)) => (value, 0),
            _ => {
                let raw = match entry.and_then(|entry| entry.evaluation) {
                    Some(known) => known,
                    None => self.run_network(position),
                };
                (raw, self.corrections.get(&keys))
            }
        };
        let evaluation = endgames::finish(raw.0 + correction, verdict, position);
        self.frames[ply].evaluation = Some(evaluation);
        let refines = |entry: &Entry| {
            !entry.value.is_decisive() && entry.bound.settles(entry.value, evaluation)
        };
        let estimate = entry.filter(refines).map_or(evaluation, |entry| entry.value);
        Some(StaticEval { raw, evaluation, estimate, uncertainty: correction.abs() })
    }

    /// Saves a new node's evaluation, in case the node is pruned and stores no result.
    #[inline(always)]
    pub(super) fn remember_evaluation(&self, node: &Node) {
        if let (None, Some(eval)) = (node.entry, node.eval) {
            self.tt.store(node.position.key(), node.ply, Entry::unsearched(eval.raw));
        }
    }

    #[inline(always)]
    pub(super) fn correction_keys(&self, position: &Position, ply: Ply) -> CorrectionKeys {
        let [last, second, third, _] = self.frames[ply].last_moves;
        CorrectionKeys::new(position, [last, second, third])
    }

    pub(super) fn run_network(&mut self, position: &Position) -> Value {
        let Self { cpu, evaluator, .. } = self;
        Value::evaluation(cinto_movegen::enter!(*cpu, evaluator.evaluate(*cpu, position)))
    }

    /// Whether the evaluation has risen since our last turn out of check.
    #[inline(always)]
    pub(super) fn is_improving(&self, ply: Ply) -> bool {
        let at = |distance| self.frames[ply.checked_sub(distance)?].evaluation;
        at(0).is_some_and(|now| at(2).or_else(|| at(4)).is_none_or(|then| now > then))
    }
}
