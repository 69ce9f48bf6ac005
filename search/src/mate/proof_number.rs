//! Proof-number search (PNS): always works on the part of the tree where a mate looks cheapest to prove.
//!
//! A node's proof number estimates the work to prove the mate, and its disproof number the work to
//! refute it. Only proofs are trusted here: lines are given up for reasons that refute nothing.

use std::collections::HashMap;
use std::ops::Range;

use cinto_movegen::cpu::Cpu;
use cinto_movegen::{Bitboard, Color, Move, Position, attacks, enter};

use super::{Answer, Hunter, MATE_IN_ONE_COST, mate_in_one};
use crate::base::Ply;

/// With this many nodes of 20 bytes, the search gives up.
const MOST_NODES: usize = 400_000;
const NEVER: u32 = 1 << 30;
const PROVEN: Numbers = Numbers { proof: 0, disproof: NEVER };
const ABANDONED: Numbers = Numbers { proof: NEVER, disproof: 0 };

#[derive(Clone, Copy, PartialEq)]
struct Numbers {
    proof: u32,
    disproof: u32,
}

impl Numbers {
    /// Puts first the number that the side to move wants low. Doing it twice undoes it.
    #[inline(always)]
    fn seen_by(self, is_attacker: bool) -> Self {
        if is_attacker { self } else { Self { proof: self.disproof, disproof: self.proof } }
    }
}

struct Node {
    numbers: Numbers,
    /// `None` at the root.
    mv: Option<Move>,
    /// Empty from zero until the node is expanded.
    children: Range<u32>,
}

pub struct ProofTree {
    attacker: Color,
    /// No longer mate is wanted, in plies from the root.
    pub longest: Ply,
    nodes: Vec<Node>,
    /// The keys from the root to the node in hand.
    path: Vec<u64>,
    /// The plies to mate of each position that is proven. An entry never changes.
    proven: HashMap<u64, Ply>,
    /// The least ply at which each of the defender's positions has been expanded.
    reached: HashMap<u64, Ply>,
}

impl ProofTree {
    pub fn new(attacker: Color, longest: Ply) -> Self {
        let root = Node { numbers: Numbers { proof: 1, disproof: 1 }, mv: None, children: 0..0 };
        let (path, proven, reached) = Default::default();
        Self { attacker, longest, nodes: vec![root], path, proven, reached }
    }

    /// How much work a proof still seems to need, unless the search has ended.
    pub fn distance(&self) -> Option<u32> {
        let proof = self.nodes[0].numbers.proof;
        ((1..NEVER).contains(&proof) && self.nodes.len() < MOST_NODES).then_some(proof)
    }

    /// Searches until the proof seems further off than `bound`. Returns its line if it is done.
    pub fn search(
        &mut self,
        hunter: &mut Hunter<impl Cpu>,
        root: &Position,
        bound: u32,
    ) -> Answer<Option<Vec<Move>>> {
        self.path.clear();
        self.descend(hunter, 0, root, Numbers { proof: bound.min(NEVER), disproof: NEVER })?;
        let (mut position, mut line) = (*root, Vec::new());
        while self.nodes[0].numbers == PROVEN && !position.is_checkmate() {
            let Some(mv) = self.best_move(&position) else { return Ok(None) };
            line.push(mv);
            position.advance(mv);
        }
        Ok((!line.is_empty()).then_some(line))
    }

    /// For either side, in a position that is proven.
    pub fn best_move(&self, position: &Position) -> Option<Move> {
        let plies = self.plies_to_mate(position)?.checked_sub(1)?;
        let is_next = |&mv: &Move| self.plies_to_mate(&position.play_unchecked(mv)) == Some(plies);
        position.legal_moves().into_iter().find(is_next)
    }

    /// Works below a node until one of its numbers reaches the bound, when another has the better claim.
    fn descend(
        &mut self,
        hunter: &mut Hunter<impl Cpu>,
        index: usize,
        position: &Position,
        bounds: Numbers,
    ) -> Answer<()> {
        if let Some(numbers) = self.known(position) {
            self.nodes[index].numbers = numbers;
            return Ok(());
        }
        self.path.push(position.key());
        if self.nodes[index].children.start == 0 {
            let positions = enter!(hunter.cpu, self.expand(hunter, index, position));
            hunter.count_positions(positions)?;
        }
        let attacks = position.side_to_move() == self.attacker;
        let bounds = bounds.seen_by(attacks);
        loop {
            let (own, best, runner_up) = self.survey(index, attacks);
            self.nodes[index].numbers = own.seen_by(attacks);
            if own.proof >= bounds.proof
                || own.disproof >= bounds.disproof
                || self.nodes.len() >= MOST_NODES
            {
                break;
            }
            let Node { numbers, mv, .. } = self.nodes[best];
            let child_bounds = Numbers {
                // A little slack saves going back and forth between two children.
                proof: bounds.proof.min(runner_up + runner_up / 16 + 1),
                disproof: bounds.disproof - own.disproof + numbers.seen_by(attacks).disproof,
            };
            let child = position.play_unchecked(mv.expect("only the root has no move"));
            self.descend(hunter, best, &child, child_bounds.seen_by(attacks))?;
            hunter.count_positions(1)?;
        }
        self.path.pop();
        if self.nodes[index].numbers == PROVEN {
            self.nodes[index].numbers = self.record_proof(hunter, position);
        }
        Ok(())
    }

    /// For the side to move: the node's numbers, its best child, and the proof number of the next.
    fn survey(&self, index: usize, attacks: bool) -> (Numbers, usize, u32) {
        let (mut own, mut best, mut runner_up) = (ABANDONED, 0, NEVER);
        for child in self.nodes[index].children.clone().map(|child| child as usize) {
            let Numbers { proof, disproof } = self.nodes[child].numbers.seen_by(attacks);
            runner_up = runner_up.min(proof.max(own.proof));
            if proof < own.proof {
                (own.proof, best) = (proof, child);
            }
            own.disproof = (own.disproof + disproof).min(NEVER);
        }
        (own, best, runner_up)
    }

    /// Returns the cost, in positions looked at.
    #[inline(always)]
    fn expand(&mut self, hunter: &Hunter<impl Cpu>, index: usize, position: &Position) -> usize {
        let (first, moves) = (self.nodes.len(), position.legal_moves());
        let attacks = position.side_to_move() == self.attacker;
        for &mv in &moves {
            let numbers = self.estimate(hunter, position, mv);
            // A move that fails needs no node, and one that succeeds needs no others.
            let Numbers { proof, disproof } = numbers.seen_by(attacks);
            if proof == 0 {
                self.nodes.truncate(first);
            }
            if disproof != 0 {
                self.nodes.push(Node { numbers, mv: Some(mv), children: 0..0 });
            }
            if proof == 0 {
                break;
            }
        }
        if !attacks {
            let ply = self.reached.entry(position.key()).or_insert(Ply::MAX);
            *ply = (self.path.len() - 1).min(*ply);
        }
        self.nodes[index].children = first as u32..self.nodes.len() as u32;
        moves.len() * if attacks { 1 } else { 1 + MATE_IN_ONE_COST } + 1
    }

    /// The first numbers of the position after a move.
    #[inline(always)]
    fn estimate(&mut self, hunter: &Hunter<impl Cpu>, position: &Position, mv: Move) -> Numbers {
        let (child, ply) = (position.play_unchecked(mv), self.path.len());
        let (attacks, replies) =
            (position.side_to_move() == self.attacker, child.count_legal_moves() as u32);
        if replies == 0 {
            return if attacks && child.in_check() { PROVEN } else { ABANDONED };
        } else if ply >= self.longest || hunter.is_drawn(&child) || self.path.contains(&child.key())
        {
            return ABANDONED;
        } else if let Some(numbers) = self.known(&child) {
            return numbers;
        }
        if attacks {
            // A position that another line reaches sooner is left to that line.
            let is_detour = self.reached.get(&child.key()).is_some_and(|&sooner| sooner < ply);
            let proof = 24 + 8 * replies + 24 * flight_squares(&child);
            if is_detour { ABANDONED } else { Numbers { proof, disproof: 8 } }
        } else if mate_in_one(&child).is_some() {
            self.proven.insert(child.key(), 1);
            PROVEN
        } else {
            let force = u32::from(position.captured(mv).is_some()) + u32::from(child.in_check());
            Numbers { proof: 32 * (1 + force), disproof: 30 + replies }
        }
    }

    /// What an earlier proof says of a position that follows the path.
    #[inline(always)]
    fn known(&self, position: &Position) -> Option<Numbers> {
        let plies = self.proven.get(&position.key())?;
        let is_in_time = self.path.len() + plies <= self.longest
            && position.halfmove_clock() as Ply + plies <= 100;
        Some(if is_in_time { PROVEN } else { ABANDONED })
    }

    /// Counted so that the fifty-move rule cannot intervene, even if no move resets the count.
    fn plies_to_mate(&self, position: &Position) -> Option<Ply> {
        if position.side_to_move() != self.attacker && position.is_checkmate() {
            return Some(0);
        }
        let plies = *self.proven.get(&position.key())?;
        (position.halfmove_clock() as Ply + plies <= 100).then_some(plies)
    }

    fn record_proof(&mut self, hunter: &Hunter<impl Cpu>, position: &Position) -> Numbers {
        let moves = position.legal_moves();
        let lengths = moves.iter().map(|&mv| self.plies_to_mate(&position.play_unchecked(mv)));
        let length = enter!(
            hunter.cpu,
            if position.side_to_move() == self.attacker {
                lengths.flatten().min()
            } else {
                lengths.into_iter().try_fold(0, |most, length| Some(length?.max(most)))
            }
        );
        if let Some(length) = length {
            self.proven.entry(position.key()).or_insert(length + 1);
        }
        self.known(position).unwrap_or(ABANDONED)
    }
}

/// The squares to which the king of the side to move can step.
#[inline(always)]
fn flight_squares(position: &Position) -> u32 {
    let (us, mut count) = (position.side_to_move(), 0);
    let occupied = position.occupied() ^ Bitboard::of(position.king(us));
    for square in attacks::king(position.king(us)) & !position.by_color(us) {
        count +=
            u32::from((position.attackers(square, occupied) & position.by_color(!us)).is_empty());
    }
    count
}
