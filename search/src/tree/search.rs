//! Principal variation search (PVS), in negamax form.
//!
//! `PV` is true on the line that is expected to be played, where the window is open and the value
//! must be exact. Everywhere else a null window only asks whether some value is reached.

use cinto_movegen::{Move, Position, enter};

use super::draws::mate_or_stalemate;
use super::extensions::Singularity;
use super::learning::Tried;
use super::probe::Known;
use super::pruning::Skip;
use super::reductions::second_look;
use super::{Aborted, Best, Candidate, Expect, Node, SearchKernels, Searched, Searcher};
use crate::base::{Depth, Ply, Value, Window};
use crate::ordering::{Picker, Threshold};
use crate::tt::Entry;

/// Entries do not record the fifty-move clock, so they are not trusted this near to the draw.
const TRUSTED_CLOCK: u32 = 90;

impl<C: SearchKernels> Searcher<'_, C> {
    /// The position's value if it is inside the window, and otherwise a bound on it.
    #[inline(always)]
    pub(super) fn search<const PV: bool>(
        &mut self,
        position: &Position,
        window: Window,
        depth: Depth,
        ply: Ply,
        expect: Expect,
    ) -> Searched {
        if depth <= 0 && !(PV && self.is_on_mating_line(position, ply)) {
            return self.qsearch::<PV>(position, window, ply);
        }
        enter!(self.cpu, self.search_node::<PV>(position, window, depth.max(1), ply, expect))
    }

    #[inline(always)]
    fn search_node<const PV: bool>(
        &mut self,
        position: &Position,
        mut window: Window,
        depth: Depth,
        ply: Ply,
        expect: Expect,
    ) -> Searched {
        self.visit::<PV>(ply)?;
        if let Some(value) = self.settle_by_rule::<PV>(position, &mut window, ply) {
            return Ok(value);
        }

        let entry = self.tt.probe(position.key(), ply);
        if !PV && let Some(value) = tt_cutoff(position, entry, window, depth) {
            if value >= window.beta {
                self.learn_from_tt(position, entry, depth, ply);
            }
            return Ok(value);
        }
        let possible = match self.settle_by_tablebases(position, &mut window, depth, ply) {
            Known::Value(value) => return Ok(value),
            Known::Within(range) => range,
        };

        let mut node = Node {
            expect,
            entry,
            was_pv: PV || entry.is_some_and(|entry| entry.was_pv),
            eval: self.evaluate(position, entry, ply),
            improving: self.is_improving(ply),
            ..Node::new(position, window, depth, ply)
        };
        node.depth += self.depth_adjustment::<PV>(&node);
        self.remember_evaluation(&node);
        self.begin_learning(&node);
        if !PV && let Some(value) = self.prune_node(&node)? {
            return Ok(value);
        }
        // For the moves' sake, standing at beta is as good as having risen.
        node.improving |= node.eval.is_some_and(|seen| seen.evaluation >= window.beta);
        let extension = match self.singular_search::<PV>(&node)? {
            Singularity::Extend(plies) => plies.min(self.room_to_extend(&node)),
            Singularity::Cutoff(value) => return Ok(value),
        };

        let mut best = self.search_moves::<PV>(&node, extension)?;
        best.value = fail_firm(best.value, &node).clamp(possible.alpha, possible.beta);
        self.learn_from_result(&node, best);
        self.remember(&node, best);
        Ok(best.value)
    }

    /// `extension` is added to the depth of the TT move.
    #[inline(always)]
    pub(super) fn search_moves<const PV: bool>(
        &mut self,
        node: &Node,
        extension: Depth,
    ) -> Result<Best, Aborted> {
        enter!(self.cpu, self.loop_over_moves::<PV>(node, extension))
    }

    #[inline(always)]
    fn loop_over_moves<const PV: bool>(
        &mut self,
        node: &Node,
        mut extension: Depth,
    ) -> Result<Best, Aborted> {
        let Node { position, mut window, ply, .. } = *node;
        let context = self.context(position, ply);
        let mut picker = Picker::new(self.cpu, node.tt_move(), Threshold::ByHistory);
        let mut quiets = Some(&context);
        let mut best = Best { value: -Value::INFINITE, mv: None };
        let (mut leader, mut tried) = (None, Tried::default());
        let mut number = 0;

        while let Some(mv) = picker.next(position, self.histories, quiets) {
            if Some(mv) == node.excluded {
                continue;
            }
            number += 1;
            // Before the move is even judged, so that the entry has time to arrive.
            self.tt.prefetch(position.likely_key_after(mv));
            let candidate = Candidate::new(position, self.histories, &context, mv, number);
            if let Some(skip) = self.prune_move(node, &context, candidate, window.alpha, best.value)
            {
                match skip {
                    Skip::ThisMove => {}
                    Skip::FutileMove(most) => best.value = best.value.max(most),
                    Skip::CalmMoves(most) => {
                        best.value = best.value.max(most);
                        picker.keep_only_checks(position, &context.threats);
                    }
                    Skip::QuietMoves => quiets = None,
                }
                continue;
            }

            // The TT move comes first, and so takes the extension.
            let depth = node.depth - 1 + std::mem::take(&mut extension);
            let value = self.search_move::<PV>(node, candidate, window, depth, best.value)?;
            let is_cutoff = self.record::<PV>(&mut best, &mut window, ply, mv, value);
            let loser =
                if best.mv == Some(mv) { leader.replace(candidate) } else { Some(candidate) };
            if let Some(loser) = loser {
                tried.add(loser);
            }
            if is_cutoff {
                self.frames[ply].cutoffs += 1;
                break;
            }
        }

        if let Some(winner) = leader {
            self.learn_from_winner(node, &context, winner, best.value, &tried);
        }
        if number == 0 && node.excluded.is_none() {
            best.value = mate_or_stalemate(position, ply, self.draws[ply % 2]);
        }
        Ok(best)
    }

    /// Takes in a move's value, and says whether it cuts off.
    #[inline(always)]
    pub(super) fn record<const PV: bool>(
        &mut self,
        best: &mut Best,
        window: &mut Window,
        ply: Ply,
        mv: Move,
        value: Value,
    ) -> bool {
        best.value = best.value.max(value);
        if value <= window.alpha {
            return false;
        }
        best.mv = Some(mv);
        window.alpha = value;
        if PV {
            self.adopt_line(ply, mv);
        }
        value >= window.beta
    }

    /// Searches one move. After the first, a move is expected to be worse, so it gets the cheapest
    /// test, and each dearer one only if it passes: reduced, at full depth, then with the window.
    #[inline(always)]
    pub(super) fn search_move<const PV: bool>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        window: Window,
        mut depth: Depth,
        best: Value,
    ) -> Searched {
        let child = &mut { *node.position };
        self.descend(child, node.ply, candidate.mv);
        self.frames[node.ply].played_quiet = candidate.quiet;
        let (ply, test) = (node.ply + 1, -Window::passing(window.alpha));
        let mut value = Value::INFINITE;
        let mut needs_test = !PV || candidate.number > 1;

        let reduced = self.reduced_depth::<PV>(node, candidate, child, depth);
        if reduced != depth {
            self.frames[node.ply].reduction = (depth - reduced).max(0);
            value = -self.search::<false>(child, test, reduced, ply, Expect::Cut)?;
            self.frames[node.ply].reduction = 0;
            depth += second_look(value - best, depth);
            needs_test = value > window.alpha && reduced < depth;
        }
        if needs_test {
            value = -self.search::<false>(child, test, depth, ply, node.expect.opposite())?;
        }
        if PV && value > window.alpha {
            value = -self.search::<true>(child, -window, depth, ply, Expect::All)?;
        }
        self.ascend();
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn remember(&self, node: &Node, best: Best) {
        let entry = Entry {
            best_move: best.mv,
            value: best.value,
            bound: node.window.bound_of(best.value),
            depth: node.depth,
            evaluation: node.eval.map(|eval| eval.raw),
            was_pv: node.was_pv,
        };
        self.tt.store(node.position.key(), node.ply, entry);
    }
}

/// Between fail-soft and fail-hard: the shallower the search, the more of a margin over beta is luck.
#[inline(always)]
fn fail_firm(value: Value, node: &Node) -> Value {
    let beta = node.window.beta;
    if value < beta || value.is_decisive() || beta.is_decisive() {
        return value;
    }
    value - (value - beta) / (node.depth.max(1) + 1)
}

/// TT cutoff: the stored value, if it is from a search as deep as this one and answers the same question.
#[inline(always)]
pub fn tt_cutoff(
    position: &Position,
    entry: Option<Entry>,
    window: Window,
    depth: Depth,
) -> Option<Value> {
    let entry = entry?;
    let answers = entry.depth >= depth && entry.bound.settles(entry.value, window.beta);
    (answers && position.halfmove_clock() < TRUSTED_CLOCK).then_some(entry.value)
}
