//! Sharing a search's nodes with the mate search.

use cinto_movegen::cpu::Cpu;
use cinto_movegen::{Color, Move, Position};

use super::{Job, Root, Variation};
use crate::base::{MAX_DEPTH, Ply, Value};
use crate::mate::{Exhaustive, Hunter, MAX_MATE, ProofTree, Proofs, Unfinished};
use crate::tree::{Aborted, SearchKernels};

/// The mate search's nodes, in percent of the ordinary search's: when a mate is asked for, when the
/// analysis shows one, when one seems near, when the game is decided, and otherwise.
const SHARE_WHEN_ASKED: u64 = 800;
const SHARE_WHEN_SHOWN: u64 = 400;
const SHARE_WHEN_NEAR: u64 = 200;
const SHARE_WHEN_DECIDED: u64 = 12;
const LEAST_SHARE: u64 = 3;
/// Unless it is asked for, it begins once the search has grown this large.
const UNASKED_NODES: u64 = 6000;
/// A mate seems near while its proof number is below this times the root of the nodes spent on it.
/// In positions from games, it is soon several times that.
const NEAR: u64 = 20;
/// Some four pawns.
const DECIDED: i32 = 1200;
/// The share is first reconsidered after this many nodes.
const LEAST_STINT: u64 = 256;
/// Proof-number search finds most of its mates early, and has this many nodes to itself.
const HEAD_START: u64 = 64_000;
/// Proof-number search wanders in longer lines than this.
const LONGEST_PROOF: Ply = 61;
/// After the head start it looks only this far for a while, where quiet keys are easier to find.
const SHORT_PROOF: Ply = 8;
/// A mate is kept for later searches if it can be checked in this many positions.
const PROOF_CHECK: u64 = 200_000;

pub struct MateHunt {
    /// For each side as the attacker.
    trees: [ProofTree; 2],
    /// The longest mates that the next trees will look for, last first.
    later_bounds: Vec<Ply>,
    exhaustive: Option<Exhaustive>,
    /// Neither side mates in this many moves.
    pub refuted: u32,
    nodes: u64,
    /// The shortest mate that has been proved.
    proof: Option<Variation>,
}

impl MateHunt {
    /// `None` in a game, where any mate will do, and where a depth is all that is wanted.
    pub fn new(job: &Job) -> Option<Self> {
        let limits = &job.limits;
        let is_wanted = limits.mate.is_some() || job.is_analysis();
        let longest = limits.mate.map_or(Ply::MAX, |moves| (moves as Ply).saturating_mul(2));
        let longest = longest.min(LONGEST_PROOF);
        let trees = Color::ALL.map(|attacker| ProofTree::new(attacker, longest));
        let later_bounds =
            if longest > SHORT_PROOF { vec![longest, SHORT_PROOF] } else { Vec::new() };
        is_wanted.then_some(Self {
            trees,
            later_bounds,
            exhaustive: None,
            refuted: 0,
            nodes: 0,
            proof: None,
        })
    }

    /// Takes its turn after a depth. That goes in stints, as each may show that a mate is likelier,
    /// or less likely, than it seemed.
    pub fn follow(
        &mut self,
        root: &mut Root<impl SearchKernels>,
        job: &Job,
        proofs: &mut Proofs,
    ) -> Result<(), Aborted> {
        loop {
            let before = self.nodes;
            let left = self.allowance(root, job).saturating_sub(before);
            let stint = left.min(LEAST_STINT + before / 4);
            if stint == 0 {
                return Ok(());
            }
            self.hunt(root, job, proofs, stint)?;
            self.share(root);
            if self.nodes < before + stint {
                return Ok(());
            }
        }
    }

    /// How many nodes it may have had by now.
    fn allowance(&self, root: &Root<impl SearchKernels>, job: &Job) -> u64 {
        let others = root.searcher.nodes - self.nodes;
        let is_near = |distance| u64::from(distance) <= NEAR * (self.nodes + LEAST_STINT).isqrt();
        let share = match job.limits.mate {
            // The ordinary search cannot go on for ever, and this one must.
            Some(_) if root.best[0].depth >= MAX_DEPTH => return u64::MAX,
            Some(_) => SHARE_WHEN_ASKED,
            None if others < UNASKED_NODES => 0,
            // What is left to find is a shorter mate, at which the ordinary search is slow.
            None if root.shown_mate().is_some() => SHARE_WHEN_SHOWN,
            None if self.trees.iter().filter_map(ProofTree::distance).any(is_near) => {
                SHARE_WHEN_NEAR
            }
            None if root.best[0].value.0.abs() >= DECIDED => SHARE_WHEN_DECIDED,
            None => LEAST_SHARE,
        };
        others * share / 100
    }

    /// Uses up these nodes, unless there is nothing left to look for.
    fn hunt(
        &mut self,
        root: &mut Root<impl SearchKernels>,
        job: &Job,
        proofs: &mut Proofs,
        stint: u64,
    ) -> Result<(), Aborted> {
        let (before, moves) = (root.searcher.nodes, root.moves());
        let repeated = repeated_keys(job);
        let (known, cpu) = (root.shown_mate(), root.searcher.cpu);

        // Proof numbers come first, and the exhaustive search has what they leave.
        let first_part =
            if job.limits.mate.is_some() || self.nodes > HEAD_START { stint / 2 } else { stint };
        let result =
            [(true, first_part), (false, stint)].into_iter().try_for_each(|(is_first, part)| {
                if root.searcher.nodes >= before + part {
                    return Ok(());
                }
                let count_node = &mut || match root.searcher.count_node() {
                    Ok(nodes) if nodes < before + part => Ok(()),
                    Ok(_) => Err(Unfinished::Paused),
                    Err(Aborted) => Err(Unfinished::Aborted),
                };
                let hunter = &mut Hunter { cpu, repeated: &repeated, count_node, uncounted: 0 };
                let result = if is_first {
                    self.grow_trees(hunter, job, &moves, known, proofs)
                } else {
                    self.exhaust(hunter, job, &moves, known, proofs)
                };
                if let Err(Unfinished::Aborted) = result { Err(Aborted) } else { Ok(()) }
            });
        self.nodes += root.searcher.nodes - before;
        result
    }

    /// Makes a mate that it has proved the best line, unless the root knows of a shorter one.
    pub fn share(&self, root: &mut Root<impl SearchKernels>) {
        self.proof.iter().for_each(|proof| root.adopt_if_shorter(proof));
    }

    /// The side that mates and in how many plies, by this search or by the ordinary one.
    fn shortest(&self, job: &Job, known: Option<Value>) -> Option<(Ply, Color)> {
        let us = job.root.side_to_move();
        let mate =
            |value: Value| Some((value.plies_to_mate()?, if value.is_win() { us } else { !us }));
        let values = self.proof.iter().map(|proof| proof.value).chain(known);
        values.filter_map(mate).min_by_key(|&(plies, _)| plies)
    }

    fn grow_trees(
        &mut self,
        hunter: &mut Hunter<impl Cpu>,
        job: &Job,
        moves: &[Move],
        known: Option<Value>,
        proofs: &mut Proofs,
    ) -> Result<(), Unfinished> {
        let us = job.root.side_to_move();
        // The trees take in every move, and a loss has only one line.
        while moves.len() == job.root.count_legal_moves() {
            let shortest = self.shortest(job, known);
            // Only a shorter mate than the one that is known is news.
            if let Some((plies, attacker)) = shortest
                && self.trees[attacker.index()].longest >= plies
            {
                self.trees[attacker.index()] = ProofTree::new(attacker, plies - 1);
            }
            let [ours, theirs] = [us, !us].map(|attacker| {
                let may_mate = shortest.is_none_or(|(plies, side)| side == attacker && plies > 2);
                let is_wanted = may_mate && (attacker == us || job.line_count() == 1);
                self.trees[attacker.index()].distance().filter(|_| is_wanted).unwrap_or(u32::MAX)
            });
            let is_stuck = ours.min(theirs) == u32::MAX;
            let is_head_start_over = self.later_bounds.len() == 2 && self.nodes > HEAD_START;
            if (is_stuck || is_head_start_over)
                && let Some(longest) = self.later_bounds.pop()
            {
                self.trees = Color::ALL.map(|attacker| ProofTree::new(attacker, longest));
                continue;
            } else if is_stuck {
                break;
            }
            let (tree, other) =
                (&mut self.trees[if ours <= theirs { us } else { !us }.index()], ours.max(theirs));
            if let Some(line) =
                tree.search(hunter, &job.root, other.saturating_add(other / 4 + 1))?
            {
                keep(proofs, job, &line, PROOF_CHECK, |position| tree.best_move(position));
                self.proof = Some(mate(line));
            }
        }
        Ok(())
    }

    fn exhaust(
        &mut self,
        hunter: &mut Hunter<impl Cpu>,
        job: &Job,
        moves: &[Move],
        known: Option<Value>,
        proofs: &mut Proofs,
    ) -> Result<(), Unfinished> {
        loop {
            let shorter = self.shortest(job, known).map(|(plies, _)| (plies as u32 - 1) / 2);
            if self.refuted >= job.limits.mate.into_iter().chain(shorter).fold(MAX_MATE, u32::min) {
                return Ok(());
            }
            let (search, length) =
                (self.exhaustive.get_or_insert_with(Exhaustive::new), self.refuted + 1);
            let mut line = search.win(hunter, &job.root, moves, length)?;
            if line.is_none() {
                line = search.loss(hunter, &job.root, moves, length)?;
            }
            match line {
                Some(line) => {
                    keep(proofs, job, &line, PROOF_CHECK, |position| search.attack(position));
                    self.proof = Some(mate(line));
                }
                None => self.refuted = length,
            }
        }
    }
}

/// The game's positions that would be a draw if they came once more.
fn repeated_keys(job: &Job) -> Vec<u64> {
    let keys = job.game.repeatable_keys();
    let is_repeated = |key: &u64| keys.iter().filter(|&other| other == key).count() >= 2;
    keys.iter().rev().take(100).copied().filter(is_repeated).collect()
}

/// The side that makes the last move of the line is the one that mates.
pub fn mate(line: Vec<Move>) -> Variation {
    let value = Value::mate_at(line.len());
    let value = if line.len() % 2 == 1 { value } else { -value };
    Variation::new(line, value, None)
}

/// Keeps our own mate that begins with this line. `advice` has the moves against other defences.
pub fn keep(
    proofs: &mut Proofs,
    job: &Job,
    line: &[Move],
    effort: u64,
    advice: impl Fn(&Position) -> Option<Move>,
) {
    if line.len() % 2 == 1 {
        let is_root = |position: &Position| position.key() == job.root.key();
        let advice =
            |position: &Position| if is_root(position) { Some(line[0]) } else { advice(position) };
        proofs.learn(&job.root, line.len(), effort, advice);
    }
}
