//! Counting our legal moves on a vector of boards, a direction at a time and without any table.
//!
//! In one direction no two pieces reach the same square, so the number of moves is the number of
//! squares reached. En passant is left to the caller.

use super::boards::*;
use super::lanes::Lanes;
use crate::bitboard::Bitboard;
use crate::castling::Castle;
use crate::square::Square;

/// One of our castlings. Rights can be lost during a perft, but their squares never change.
#[derive(Clone, Copy, Default)]
pub struct Castling {
    pub rook: u64,
    pub room: u64,
    pub king_path: u64,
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
            behind_rook: if castle.rook.file() == 1 { corner.0 } else { 0 },
        }
    }
}

/// Is shown what the count is made of. The unit type looks away.
pub trait Observer<L> {
    /// What their sliders attack in one direction, and what our king sees in the opposite one.
    fn their_rays(&mut self, _direction: Direction, _attacks: L, _king_sight: L) {}
    /// Where our sliders can move in one direction.
    fn our_slides(&mut self, _direction: Direction, _targets: L) {}
    /// Where our pawns could step, step twice, and capture on each side, were the square right.
    fn our_pawns(&mut self, _steps: L, _double_steps: L, _captures: [L; 2]) {}
}

impl<L> Observer<L> for () {}

/// What their pieces forbid.
struct Danger<L> {
    attacked: L,
    /// The checkers, and the squares between them and our king.
    check_lines: L,
    /// Our pieces that are pinned along a rank, a file, a rising and a falling diagonal.
    pinned: [L; 4],
}

impl<L: Lanes> Danger<L> {
    #[inline(always)]
    fn new(boards: &Boards<L>, forward: Direction, observer: &mut impl Observer<L>) -> Self {
        let Boards { theirs, kings, .. } = *boards;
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
    fn free(&self, pieces: L, direction: Direction) -> L {
        pieces & (self.unpinned() | self.pinned[line_index(direction)])
    }

    #[inline(always)]
    fn unpinned(&self) -> L {
        !(self.pinned[0] | self.pinned[1] | self.pinned[2] | self.pinned[3])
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

#[inline(always)]
pub fn forward<const WHITE: bool>() -> Direction {
    if WHITE { FILE } else { -FILE }
}

/// One of our ranks, from 0 for the back rank.
#[inline(always)]
pub fn rank<const WHITE: bool>(rank: u8) -> u64 {
    Bitboard::rank(if WHITE { rank } else { 7 - rank }).0
}

#[inline(always)]
fn without_lowest<L: Lanes>(squares: L) -> L {
    squares & squares.plus(squares.splat(!0))
}

/// The number of our legal moves on each board.
#[inline(always)]
pub fn count<L: Lanes, const WHITE: bool>(
    boards: &Boards<L>,
    castlings: &[Castling; 2],
    observer: &mut impl Observer<L>,
) -> L {
    let danger = Danger::new(boards, forward::<WHITE>(), observer);
    let checkers = danger.check_lines & boards.theirs;
    let answers = checkers.if_empty() | danger.check_lines & without_lowest(checkers).if_empty();
    let targets = answers & !boards.ours;

    let king_steps = king_attacks(boards.kings & boards.ours) & !boards.ours & !danger.attacked;
    let mut moves = Moves { boards, danger: &danger, targets, tally: king_steps.tally() };
    moves.add_pawns::<WHITE>(observer);
    moves.add_knights();
    let sliders = boards.straight & boards.ours;
    if sliders.any() {
        moves.add_line(sliders, RANK, observer);
        moves.add_line(sliders, FILE, observer);
    }
    let sliders = boards.diagonal & boards.ours;
    if sliders.any() {
        moves.add_line(sliders, RISING, observer);
        moves.add_line(sliders, FALLING, observer);
    }
    if boards.castlers.any() {
        moves.add_castling(&castlings[0]);
        moves.add_castling(&castlings[1]);
    }
    moves.tally.total()
}

struct Moves<'a, L> {
    boards: &'a Boards<L>,
    danger: &'a Danger<L>,
    /// Where a piece other than the king may land.
    targets: L,
    tally: L,
}

impl<L: Lanes> Moves<'_, L> {
    #[inline(always)]
    fn add(&mut self, squares: L) {
        self.tally = self.tally.plus(squares.tally());
    }

    #[inline(always)]
    fn add_pawns<const WHITE: bool>(&mut self, observer: &mut impl Observer<L>) {
        let Boards { empty, theirs, .. } = *self.boards;
        let (pawns, up) = (self.boards.pawns & self.boards.ours, forward::<WHITE>());
        let steps = self.danger.free(pawns, up).shift(up);
        let double_steps = (steps & empty & empty.splat(rank::<WHITE>(2))).shift(up);
        let west = step(self.danger.free(pawns, up - 1), up - 1);
        let east = step(self.danger.free(pawns, up + 1), up + 1);
        observer.our_pawns(steps, double_steps, [west, east]);

        // Steps land on empty squares and captures on full ones, so they can share a count.
        let first = ((steps | double_steps) & empty | west & theirs) & self.targets;
        let second = east & theirs & self.targets;
        self.add(first);
        self.add(second);
        let last_rank = empty.splat(rank::<WHITE>(7));
        if ((first | second) & last_rank).any() {
            let promotions = (first & last_rank | (second & last_rank).shift(-up)).tally();
            self.tally = self.tally.plus(promotions).plus(promotions.shift(1));
        }
    }

    /// Two knights may reach the same square, so they are taken one by one.
    #[inline(always)]
    fn add_knights(&mut self) {
        let mut knights = self.boards.knights & self.boards.ours & self.danger.unpinned();
        while knights.any() {
            let others = without_lowest(knights);
            self.add(knight_attacks(knights ^ others) & self.targets);
            knights = others;
        }
    }

    #[inline(always)]
    fn add_line(&mut self, sliders: L, line: Direction, observer: &mut impl Observer<L>) {
        let sliders = self.danger.free(sliders, line);
        let one_way = ray(sliders, self.boards.empty, line) & self.targets;
        observer.our_slides(line, one_way);
        self.add(one_way);
        let other_way = ray(sliders, self.boards.empty, -line) & self.targets;
        observer.our_slides(-line, other_way);
        self.add(other_way);
    }

    #[inline(always)]
    fn add_castling(&mut self, castling: &Castling) {
        let Boards { empty, theirs, straight, castlers, .. } = *self.boards;
        let obstacles = empty.splat(castling.room) & !empty
            | empty.splat(castling.king_path) & self.danger.attacked
            | empty.splat(castling.behind_rook) & straight & theirs
            | self.danger.check_lines;
        self.add(empty.splat(castling.rook) & castlers & obstacles.if_empty());
    }
}
