//! What a node is worth without a search.

use cinto_movegen::Position;

use super::node::Assessment;
use super::searcher::Searcher;
use crate::nnue::Kernels;
use crate::table::Entry;
use crate::value::{Ply, Value};

impl<C: Kernels> Searcher<'_, C> {
    /// `None` in check.
    #[inline(always)]
    pub(super) fn assess(
        &mut self,
        position: &Position,
        entry: Option<Entry>,
        ply: Ply,
    ) -> Option<Assessment> {
        self.frames[ply].evaluation = None;
        if position.in_check() {
            return None;
        }
        let raw = match entry.and_then(|entry| entry.evaluation) {
            Some(stored) => stored,
            None => self.run_network(position),
        };
        let evaluation = raw;
        self.frames[ply].evaluation = Some(evaluation);
        let refines = |entry: &Entry| {
            !entry.value.is_decisive() && entry.bound.settles(entry.value, evaluation)
        };
        let estimate = entry.filter(refines).map_or(evaluation, |entry| entry.value);
        Some(Assessment { raw, evaluation, estimate })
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
