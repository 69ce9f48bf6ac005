//! Counting our legal moves on a vector of boards.
//!
//! In one direction no two pieces reach the same square, so the number of moves is the number of
//! squares reached. En passant is left to the caller.

use super::boards::*;
use super::danger::{Castling, Danger, Observer};
use super::lanes::Lanes;

/// The number of our legal moves on each board.
#[inline(always)]
pub fn count<L: Lanes>(
    boards: &Boards<L>,
    castlings: &[Castling; 2],
    observer: &mut impl Observer<L>,
) -> L {
    let danger = &Danger::new(boards, observer);
    let mut king_moves = danger.king_targets(boards).tally();
    if (boards.castlers & boards.ours).any() {
        let castlers =
            danger.castler(boards, &castlings[0]) | danger.castler(boards, &castlings[1]);
        king_moves = king_moves.plus(castlers.tally());
    }
    observer.our_king(king_moves.total(), !danger.unpinned());
    Moves { boards, danger, targets: danger.targets(boards), tally: king_moves }.count(observer)
}

/// The same without the king's moves, and as if there were neither a check nor a pin.
#[inline(always)]
pub fn mobility<L: Lanes>(boards: &Boards<L>) -> L {
    let nothing = boards.ours.splat(0);
    let danger = &Danger::none(nothing);
    Moves { boards, danger, targets: !boards.ours, tally: nothing }.count(&mut ())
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
    fn count(mut self, observer: &mut impl Observer<L>) -> L {
        self.add_pawns(observer);
        self.add_knights();
        let sliders = self.boards.straight & self.boards.ours;
        if sliders.any() {
            self.add_line(sliders, RANK, observer);
            self.add_line(sliders, FILE, observer);
        }
        let sliders = self.boards.diagonal & self.boards.ours;
        if sliders.any() {
            self.add_line(sliders, RISING, observer);
            self.add_line(sliders, FALLING, observer);
        }
        self.tally.total()
    }

    #[inline(always)]
    fn add_pawns(&mut self, observer: &mut impl Observer<L>) {
        let Boards { empty, theirs, .. } = *self.boards;
        let reach @ [steps, double_steps, west, east] = self.danger.pawn_reach(self.boards);
        observer.our_pawns(reach);

        // Steps land on empty squares and captures on full ones, so they can share a count.
        let first = ((steps | double_steps) & empty | west & theirs) & self.targets;
        let second = east & theirs & self.targets;
        self.add(first);
        self.add(second);
        let (last_rank, up) = (self.boards.rank(7), self.boards.forward());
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
            self.add(knight_attacks(knights.pop()) & self.targets);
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
}
