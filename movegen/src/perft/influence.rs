//! How a quiet move of theirs changes the number of our replies.
//!
//! Our replies are counted once, as if they had passed. Most quiet moves are *calm*: they give no
//! check, touch no pin and nothing near our king, and open no path for us. Such a move changes the
//! count only through its landing square, which may cut short our sliders, block our pawn, or offer
//! a pawn a capture. That change is worked out for all 64 squares at once, so a whole set of calm
//! moves is counted with a few bit counts. Most of the other moves are *harmless*: they capture or
//! open a path, but give no check, and leave the moves of our king and pinned pieces as they are.

use super::boards::*;
use super::danger::{Castling, Observer};
use super::lanes::Lanes;
use super::replies;
use crate::piece::{Color, PieceKind};

/// What their moves do to our replies, for one board in each lane.
#[derive(Clone, Copy)]
pub struct Influence<L> {
    /// Our replies to a pass.
    replies: L,
    /// Those of them that our king and our pinned pieces make.
    pub fixed_replies: L,
    /// By kind: such a piece is neither calm nor harmless if it leaves or lands on one of these.
    pub critical: [L; 6],
    /// No piece is calm if it leaves one of these.
    pub holding: L,
    /// No piece is calm if it lands on one of these.
    pub awkward: L,
    /// No piece is harmless if it lands on one of these.
    pub sore: L,
    pub pinned: L,
    /// The binary digits of how many replies we lose when a piece lands on a square.
    lost: [L; 3],
    /// Where we gain one.
    gained: L,
}

impl<L: Lanes> Influence<L> {
    /// Our replies to calm moves, one to each of these squares.
    #[inline(always)]
    pub fn replies_to(&self, targets: L) -> L {
        let [ones, twos, fours] = self.lost;
        let lost = (targets & twos).tally().plus((targets & fours).tally().shift(1));
        let lost = (targets & ones).tally().plus(lost.shift(1)).total();
        let gained = (targets & self.gained).tally().total();
        targets.tally().total().times(self.replies).plus(gained).minus(lost)
    }
}

/// With our pinned pieces turned into kings, which stand in the way but add nothing to mobility.
#[inline(always)]
pub fn frozen<L: Lanes>(packed: Packed<L>, pinned: L) -> Packed<L> {
    packed.with_ours(PieceKind::King, pinned)
}

/// Counts our replies to a pass, and watches what the count depends on.
#[inline(always)]
pub fn survey<L: Lanes>(packed: Packed<L>, us: Color, castlings: &[Castling; 2]) -> Influence<L> {
    let boards = &packed.unpack(us);
    let Boards { ours, castlers, empty, .. } = *boards;
    let (king, nothing) = (boards.kings & ours, ours.splat(0));
    let mut watch = Watch {
        boards,
        zone: king_attacks(king) & !ours | king,
        lines: nothing,
        influence: Influence {
            replies: nothing,
            fixed_replies: nothing,
            critical: [nothing; 6],
            holding: nothing,
            awkward: nothing,
            sore: nothing,
            pinned: nothing,
            lost: [nothing; 3],
            gained: nothing,
        },
    };
    if (castlers & ours).any() {
        for castling in castlings {
            let (rook, room) = (ours.splat(castling.rook), ours.splat(castling.room));
            let possible = (rook & !castlers | room & ours).if_empty();
            watch.zone = watch.zone | possible & (ours.splat(castling.king_path) | rook);
            watch.lines = watch.lines | possible & room;
        }
    }
    let replies = replies::count(boards, castlings, &mut watch);

    let Watch { zone, lines, mut influence, .. } = watch;
    if influence.pinned.any() {
        let mobility = replies::mobility(&frozen(packed, influence.pinned).unpack(us));
        influence.fixed_replies = replies.minus(mobility);
    }
    let diagonal = influence.critical[PieceKind::Bishop.index()] | lines;
    let straight = influence.critical[PieceKind::Rook.index()] | lines;
    let critical = [
        pawn_attacks(zone, boards.forward()) | lines,
        knight_attacks(zone) | lines,
        diagonal,
        straight,
        diagonal | straight,
        king_attacks(zone) | lines,
    ];
    Influence { replies, critical, awkward: influence.awkward | !empty, ..influence }
}

struct Watch<'a, L> {
    boards: &'a Boards<L>,
    /// The squares on which it matters to our king whether they are attacked.
    zone: L,
    /// The squares on which it matters to our king whether they are occupied.
    lines: L,
    influence: Influence<L>,
}

impl<L: Lanes> Watch<'_, L> {
    /// Adds to each square's loss. One that outgrows three digits is no longer calm.
    #[inline(always)]
    fn lose(&mut self, amount: [L; 3]) {
        let mut carry = amount[0].splat(0);
        for (digit, added) in self.influence.lost.iter_mut().zip(amount) {
            let sum = *digit ^ added;
            (*digit, carry) = (sum ^ carry, *digit & added | sum & carry);
        }
        self.influence.awkward = self.influence.awkward | carry;
    }
}

impl<L: Lanes> Observer<L> for Watch<'_, L> {
    #[inline(always)]
    fn their_rays(&mut self, direction: Direction, attacks: L, king_sight: L) {
        let Boards { ours, kings, .. } = *self.boards;
        let empty = self.boards.empty | kings & ours;
        // From these squares a slider would attack the zone, or pin the piece before our king.
        let posts = ray(self.zone | king_sight & ours, empty, -direction);
        let kind = if matches!(direction.abs(), RANK | FILE) {
            PieceKind::Rook
        } else {
            PieceKind::Bishop
        };
        let critical = &mut self.influence.critical[kind.index()];
        *critical = *critical | posts;
        // A piece may come or go between a slider and the zone, or between a pin's victim and king.
        self.lines =
            self.lines | attacks & posts | ray(attacks & ours, empty, direction) & king_sight;
    }

    #[inline(always)]
    fn our_king(&mut self, moves: L, pinned: L) {
        let Boards { ours, kings, castlers, .. } = *self.boards;
        self.influence.fixed_replies = moves;
        self.influence.sore = (king_attacks(kings & ours) | castlers | pinned) & ours;
        self.influence.pinned = pinned;
    }

    #[inline(always)]
    fn our_slides(&mut self, direction: Direction, targets: L) {
        self.influence.holding = self.influence.holding | targets;
        // The targets with at least so many more behind them, which a piece landing there cuts off.
        let one = targets & targets.shift(-direction);
        let two = one & one.shift(-direction);
        let three = two & two.shift(-direction);
        let four = three & three.shift(-direction);
        let five = four & four.shift(-direction);
        let six = five & five.shift(-direction);
        self.lose([one ^ two ^ three ^ four ^ five ^ six, two ^ four ^ six, four]);
    }

    #[inline(always)]
    fn our_pawns(&mut self, [steps, double_steps, west, east]: [L; 4]) {
        let touched = steps | double_steps | west | east;
        let promoting = touched & self.boards.rank(7);
        self.influence.holding = self.influence.holding | touched;
        self.influence.awkward = self.influence.awkward | promoting | west & east;
        self.influence.gained = west | east;
        let on_the_way = (double_steps & self.boards.empty).shift(-self.boards.forward());
        self.lose([(steps | double_steps) ^ on_the_way, on_the_way, steps.splat(0)]);
    }
}
