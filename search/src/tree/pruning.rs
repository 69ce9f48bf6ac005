//! Forward pruning: leaving out nodes and moves that are very unlikely to change the result.

use cinto_movegen::{Move, PieceKind, Position};

use super::reductions::{PLY, base_lmr};
use super::{Aborted, Best, Candidate, Expect, Node, SearchKernels, Searcher, StaticEval};
use crate::base::params::*;
use crate::base::{Bound, Value, Window};
use crate::ordering::see::{immediate_gain, wins_at_least};
use crate::ordering::{Context, Picker, Threshold};

const NEAR_MATE_PLIES: usize = 7;

pub enum Skip {
    ThisMove,
    /// This one, which is worth at most so much. The node's bound must allow for that.
    FutileMove(Value),
    /// The same for this one and all that follow, except the checks.
    CalmMoves(Value),
    /// This one and all that follow.
    QuietMoves,
}

impl<C: SearchKernels> Searcher<'_, C> {
    /// A value for a null-window node, if one can be guessed without trying all its moves.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node) -> Result<Option<Value>, Aborted> {
        let Some(eval) = node.eval.filter(|_| !is_known_win(node.window.beta)) else {
            return Ok(None);
        };
        if let Some(value) = reverse_futility(node, eval) {
            return Ok(Some(value));
        }
        if razoring(node, eval) {
            return self.qsearch::<false>(node.position, node.window, node.ply).map(Some);
        }
        if let Some(value) = self.null_move(node, eval)? {
            return Ok(Some(value));
        }
        Ok(self.probcut(node, eval)?.or_else(|| tt_probcut(node)))
    }

    /// ProbCut: a capture that is far above beta in a shallow search will reach it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node, eval: StaticEval) -> Result<Option<Value>, Aborted> {
        let Node { position, ply, .. } = *node;
        let margin = probcut_margin() - probcut_improving() * i32::from(node.improving);
        let bar = node.window.beta + margin;
        if node.depth < probcut_depth() || node.entry.is_some_and(|entry| entry.value < bar) {
            return Ok(None);
        }
        let (window, depth) = (Window::reaching(bar), (node.depth - probcut_reduction()).max(0));
        let needed = (bar - eval.evaluation) * 100 / qsearch_value_percent();
        let mut picker = Picker::new(self.cpu, node.tt_move(), Threshold::Fixed(needed));
        while let Some(mv) = picker.next(position, self.histories, None)
            && !picker.is_at_losing_moves()
        {
            let child = &mut { *position };
            self.descend(child, ply, mv);
            let mut value = -self.qsearch::<false>(child, -window, ply + 1)?;
            if value >= bar && depth > 0 {
                value = -self.search::<false>(
                    child,
                    -window,
                    depth,
                    ply + 1,
                    node.expect.opposite(),
                )?;
            }
            self.ascend();
            if value >= bar {
                self.remember(
                    &Node { window, depth: depth + 1, ..*node },
                    Best { value, mv: Some(mv) },
                );
                return Ok(Some(if value.is_decisive() { value } else { value - margin }));
            }
        }
        Ok(None)
    }

    /// Null move pruning: if we reach beta even after passing, some move will too, save in zugzwang.
    #[inline(always)]
    fn null_move(&mut self, node: &Node, eval: StaticEval) -> Result<Option<Value>, Aborted> {
        let Node { position, window, depth, ply, .. } = *node;
        let surplus = eval.estimate - window.beta;
        let margin = null_move_margin()
            - null_move_margin_per_ply() * depth
            - null_move_improving() * i32::from(node.improving);
        let promising = depth >= null_move_depth()
            && surplus >= 0
            && eval.evaluation >= window.beta + margin
            && ply >= self.null_move_from
            && self.frames[ply].last_moves[0].is_some()
            && has_pieces(position);
        let Some(passed) = promising.then(|| position.pass()).flatten() else { return Ok(None) };

        let reduction = (null_move_reduction() + null_move_reduction_per_ply() * depth) / PLY
            + (surplus / null_move_surplus_per_ply()).min(null_move_surplus_plies());
        let depth_left = depth - reduction;
        self.tt.prefetch(passed.key());
        self.note_move(ply, None);
        self.frames[ply + 1].reversible_plies = 0;
        let reply = self.search::<false>(&passed, -window, depth_left, ply + 1, Expect::All)?;
        if -reply < window.beta {
            return Ok(None);
        }

        // Where much depends on it, rule out zugzwang by a search in which nobody may pass early.
        if depth >= null_move_verification_depth() && self.null_move_from == 0 {
            self.null_move_from = ply + 1 + (3 * depth_left / 4).max(0) as usize;
            let verified = self.search::<false>(position, window, depth_left, ply, Expect::All)?;
            self.null_move_from = 0;
            if verified < window.beta {
                return Ok(None);
            }
        }
        // A mate that needs a pass is not a mate.
        Ok(Some(if reply.is_decisive() { window.beta } else { -reply }))
    }

    /// Whether to leave out a move, given the best value so far.
    #[inline(always)]
    pub(super) fn prune_move(
        &self,
        node: &Node,
        context: &Context,
        candidate: Candidate,
        alpha: Value,
        best: Value,
    ) -> Option<Skip> {
        // A mate is claimed only when every defence has been tried. Any move may mate sooner than
        // one that is known, but only for a near mate can all of them be afforded.
        let is_near_mate = alpha >= Value::mate_at(node.ply + NEAR_MATE_PLIES);
        if best.is_loss() || is_near_mate || !has_pieces(node.position) {
            return None;
        }
        let Candidate { mv, number, history, .. } = candidate;
        let gives_check = || context.threats.gives_check(node.position, mv);
        // Futility pruning: unless it checks, a move gains only so much in a few plies.
        let futile = |gain: i32| {
            let most = node.eval?.evaluation + gain;
            (most <= alpha && !is_known_win(alpha) && !gives_check()).then_some(most)
        };

        if candidate.is_noisy() {
            let taken = immediate_gain(node.position, mv) * qsearch_value_percent() / 100;
            let margin = noisy_futility_base() + noisy_futility_margin() * node.depth;
            if node.depth <= noisy_futility_depth()
                && let Some(most) = futile(taken + margin)
            {
                return Some(Skip::FutileMove(most));
            }
            let stake = noisy_see_margin() * node.depth + history / noisy_history_divisor();
            return unless_affordable(node.position, mv, stake.max(0));
        }

        // With the game won, any check may begin the mate.
        let is_won = alpha > Value::DRAW && is_known_win(alpha);
        if is_won && gives_check() {
            return None;
        }
        // Late move pruning (LMP): with good ordering, a quiet move this late is hardly ever best.
        if number > late_move_limit(node, history) {
            return Some(if is_won { Skip::CalmMoves(best) } else { Skip::QuietMoves });
        }
        // History pruning: nor is one that has nearly always failed.
        if history < -history_pruning_margin() * node.depth {
            return Some(Skip::ThisMove);
        }
        let reduction = base_lmr(node.depth, number) - history * pruning_history() / PLY;
        let depth = (node.depth - reduction / PLY).max(0);
        if depth <= futility_depth()
            && let Some(most) = futile(futility_base() + futility_margin() * depth)
        {
            return Some(Skip::CalmMoves(most));
        }
        // Nothing can take it on its new square, not even by way of the old one.
        if !context.threats.all.contains(mv.from()) && !context.threats.all.contains(mv.to()) {
            return None;
        }
        unless_affordable(node.position, mv, quiet_see_margin() * depth * depth)
    }
}

/// How many moves a node tries before it gives up on a quiet one with this history.
#[inline(always)]
fn late_move_limit(node: &Node, history: i32) -> i32 {
    let percent = lmp_base_percent() + lmp_scale_percent() * node.depth * node.depth;
    let percent = if node.improving { percent } else { percent * lmp_worsening_percent() / 100 };
    (percent + history / lmp_history_divisor()) / 100
}

/// SEE pruning: there is not the depth to show that giving up more material than `stake` pays.
#[inline(always)]
fn unless_affordable(position: &Position, mv: Move, stake: i32) -> Option<Skip> {
    (!wins_at_least(position, mv, -stake)).then_some(Skip::ThisMove)
}

/// Reverse futility pruning: so far above beta, the opponent will not recover in a few plies.
#[inline(always)]
fn reverse_futility(node: &Node, eval: StaticEval) -> Option<Value> {
    let margin = reverse_futility_margin() * node.depth
        + reverse_futility_uncertainty() * eval.uncertainty / 100
        - reverse_futility_improving() * i32::from(node.improving);
    let is_safe = !node.was_pv
        && node.depth <= reverse_futility_depth()
        && eval.estimate - margin.max(0) >= node.window.beta
        // A quiet move that is known to be good is cheap to confirm, and teaches the histories.
        && node.tt_move().is_none_or(|mv| node.position.is_noisy(mv));
    is_safe.then(|| eval.estimate.towards(node.window.beta))
}

/// ProbCut from the table: a search that was not much shallower came out far above beta.
#[inline(always)]
fn tt_probcut(node: &Node) -> Option<Value> {
    let (entry, bar) = (node.entry?, node.window.beta + tt_probcut_margin());
    let is_safe = entry.bound != Bound::Upper
        && entry.depth >= (node.depth - tt_probcut_slack()).max(1)
        && entry.value >= bar
        && !entry.value.is_decisive();
    is_safe.then_some(bar)
}

/// Razoring: so far below alpha, only a capture could help.
#[inline(always)]
fn razoring(node: &Node, eval: StaticEval) -> bool {
    let margin = razoring_base() + razoring_margin() * node.depth * node.depth;
    eval.estimate + margin < node.window.alpha
}

/// With the game decided, the search is after mates, about which an evaluation says nothing.
#[inline(always)]
pub fn is_known_win(value: Value) -> bool {
    value.0.abs() >= known_win_value()
}

/// With only king and pawns, zugzwang is common and every move may matter.
#[inline(always)]
fn has_pieces(position: &Position) -> bool {
    let ours = position.by_color(position.side_to_move());
    (ours & !position.by_kind(PieceKind::Pawn)).several()
}
