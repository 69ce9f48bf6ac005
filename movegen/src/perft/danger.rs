//! Checks, pins and castling on a vector of boards, a direction at a time and without any table.

use super::boards::*;
use super::lanes::Lanes;
use crate::bitboard::Bitboard;
use crate::castling::Castle;
use crate::square::Square;

/// A castling. Rights can be lost during a perft, but their squares never change.
#[derive(Clone, Copy, Default)]
pub struct Castling {
    pub rook: u64,
    pub room: u64,
    pub king_path: u64,
    pub king_end: u64,
    pub rook_end: u64,
    /// Where an enemy rook would give check once ours has left: in Chess960, beside it in the corner.
    behind_rook: u64,
}

impl Castling {
    pub fn new(castle: Castle) -> Self {
        let corner = Bitboard::of(Square::new(0, castle.rook.rank()));
        Self {
            rook: Bitboard::of(castle.rook).0,
            room: castle.room().0,
            king_path: castle.king_path().0,
            king_end: Bitboard::of(castle.destination().king).0,
            rook_end: Bitboard::of(castle.destination().rook).0,
            behind_rook: if castle.rook.file() == 1 { corner.0 } else { 0 },
        }
    }
}

/// Is shown what a count of moves is made of. The unit type looks away.
pub trait Observer<L> {
    /// What their sliders attack in one direction, and what our king sees in the opposite one.
    fn their_rays(&mut self, _direction: Direction, _attacks: L, _king_sight: L) {}
    /// How many moves our king has, and which of our pieces are pinned.
    fn our_king(&mut self, _moves: L, _pinned: L) {}
    /// Where our sliders can move in one direction.
    fn our_slides(&mut self, _direction: Direction, _targets: L) {}
    /// See [`Danger::pawn_reach`].
    fn our_pawns(&mut self, _reach: [L; 4]) {}
}

impl<L> Observer<L> for () {}

/// What their pieces forbid.
pub struct Danger<L> {
    pub attacked: L,
    /// The checkers, and the squares between them and our king.
    pub check_lines: L,
    /// Our pieces that are pinned along a rank, a file, a rising and a falling diagonal.
    pinned: [L; 4],
}

impl<L: Lanes> Danger<L> {
    #[inline(always)]
    pub fn none(nothing: L) -> Self {
        Self { attacked: nothing, check_lines: nothing, pinned: [nothing; 4] }
    }

    #[inline(always)]
    pub fn new(boards: &Boards<L>, observer: &mut impl Observer<L>) -> Self {
        let (Boards { theirs, kings, .. }, forward) = (*boards, boards.forward());
        let (king, pawns) = (kings & boards.ours, boards.pawns & theirs);
        let mut danger = Self {
            attacked: pawn_attacks(pawns, -forward) | king_attacks(kings & theirs),
            check_lines: pawn_attacks(king, forward) & pawns,
            pinned: [king.splat(0); 4],
        };
        let knights = boards.knights & theirs;
        if knights.any() {
            danger.attacked = danger.attacked | knight_attacks(knights);
            danger.check_lines = danger.check_lines | knight_attacks(king) & knights;
        }
        let sliders = boards.straight & theirs;
        if sliders.any() {
            danger.add_line(boards, sliders, RANK, observer);
            danger.add_line(boards, sliders, FILE, observer);
        }
        let sliders = boards.diagonal & theirs;
        if sliders.any() {
            danger.add_line(boards, sliders, RISING, observer);
            danger.add_line(boards, sliders, FALLING, observer);
        }
        danger
    }

    #[inline(always)]
    fn add_line(
        &mut self,
        boards: &Boards<L>,
        sliders: L,
        line: Direction,
        observer: &mut impl Observer<L>,
    ) {
        let one_way = self.add_rays(boards, sliders, line, observer);
        let other_way = self.add_rays(boards, sliders, -line, observer);
        self.pinned[line_index(line)] = (one_way | other_way) & boards.ours;
    }

    /// Returns the squares that both a slider and, from the other side, our king look at.
    #[inline(always)]
    fn add_rays(
        &mut self,
        boards: &Boards<L>,
        sliders: L,
        direction: Direction,
        observer: &mut impl Observer<L>,
    ) -> L {
        // Their attacks pass through our king, which cannot shelter behind itself.
        let king = boards.kings & boards.ours;
        let reach = fill(sliders, boards.empty | king, direction);
        let attacks = step(reach, direction);
        let king_sight = ray(king, boards.empty | king, -direction);
        observer.their_rays(direction, attacks, king_sight);
        self.attacked = self.attacked | attacks;
        self.check_lines = self.check_lines | king_sight & reach;
        king_sight & attacks
    }

    /// Those of our `pieces` that no pin keeps from moving in this direction.
    #[inline(always)]
    pub fn free(&self, pieces: L, direction: Direction) -> L {
        pieces & (self.unpinned() | self.pinned[line_index(direction)])
    }

    #[inline(always)]
    pub fn unpinned(&self) -> L {
        !(self.pinned[0] | self.pinned[1] | self.pinned[2] | self.pinned[3])
    }

    /// Where a piece other than the king may land.
    #[inline(always)]
    pub fn targets(&self, boards: &Boards<L>) -> L {
        let mut checkers = self.check_lines & boards.theirs;
        let first = checkers.pop();
        (first.if_empty() | self.check_lines & checkers.if_empty()) & !boards.ours
    }

    #[inline(always)]
    pub fn king_targets(&self, boards: &Boards<L>) -> L {
        king_attacks(boards.kings & boards.ours) & !boards.ours & !self.attacked
    }

    /// Where our pawns could step, step twice, and capture on each side, were the square right.
    #[inline(always)]
    pub fn pawn_reach(&self, boards: &Boards<L>) -> [L; 4] {
        let (pawns, up) = (boards.pawns & boards.ours, boards.forward());
        let steps = self.free(pawns, up).shift(up);
        let double_steps = (steps & boards.empty & boards.rank(2)).shift(up);
        let west = step(self.free(pawns, up - 1), up - 1);
        [steps, double_steps, west, step(self.free(pawns, up + 1), up + 1)]
    }

    /// The rook, on the boards where we may castle with it.
    #[inline(always)]
    pub fn castler(&self, boards: &Boards<L>, castling: &Castling) -> L {
        let Boards { empty, theirs, straight, castlers, .. } = *boards;
        let obstacles = empty.splat(castling.room) & !empty
            | empty.splat(castling.king_path) & self.attacked
            | empty.splat(castling.behind_rook) & straight & theirs
            | self.check_lines;
        empty.splat(castling.rook) & castlers & obstacles.if_empty()
    }
}

#[inline(always)]
fn line_index(direction: Direction) -> usize {
    match direction.abs() {
        RANK => 0,
        FILE => 1,
        RISING => 2,
        _ => 3,
    }
}
