//! How a quiet move of theirs changes the number of our replies.
//!
//! Our replies are counted once, as if they had passed. Most quiet moves are *calm*: they give no
//! check, touch no pin and nothing near our king, and open no path for us. Such a move changes the
//! count only through its landing square, which may cut short our sliders, block our pawn, or offer
//! a pawn a capture. That change is worked out for all 64 squares at once, so a whole set of calm
//! moves is counted with a few bit counts.

use super::boards::*;
use super::lanes::Lanes;
use super::replies::{self, Castling, Observer, forward, rank};
use crate::bitboard::Bitboard;
use crate::piece::PieceKind;

/// What the moves from one board do to our replies, or from one board in each lane.
#[derive(Clone, Copy)]
pub struct Influence<T> {
    /// Our replies to a pass.
    replies: T,
    /// By kind: such a piece is not calm if it leaves or lands on one of these squares.
    critical: [T; 6],
    /// No piece is calm if it leaves one of these.
    holding: T,
    /// No piece is calm if it lands on one of these.
    awkward: T,
    /// The binary digits of how many replies we lose when a piece lands on a square.
    lost: [T; 3],
    /// Where we gain one.
    gained: T,
}

impl<T: Copy> Influence<T> {
    #[inline(always)]
    pub const fn filled(with: T) -> Self {
        Self {
            replies: with,
            critical: [with; 6],
            holding: with,
            awkward: with,
            lost: [with; 3],
            gained: with,
        }
    }
}

/// The influences of `N` boards, stored field by field.
impl<const N: usize> Influence<[u64; N]> {
    #[inline(always)]
    pub fn set(&mut self, first: usize, lanes: Influence<impl Lanes>) {
        lanes.replies.store(&mut self.replies[first..]);
        lanes.holding.store(&mut self.holding[first..]);
        lanes.awkward.store(&mut self.awkward[first..]);
        lanes.gained.store(&mut self.gained[first..]);
        for kind in 0..6 {
            lanes.critical[kind].store(&mut self.critical[kind][first..]);
        }
        for digit in 0..3 {
            lanes.lost[digit].store(&mut self.lost[digit][first..]);
        }
    }

    /// The squares that a calm move of this kind may leave, and those that it may land on.
    #[inline(always)]
    pub fn calm_squares(&self, board: usize, kind: PieceKind) -> (Bitboard, Bitboard) {
        let critical = self.critical[kind.index()][board];
        (Bitboard(!(critical | self.holding[board])), Bitboard(!(critical | self.awkward[board])))
    }

    /// Our replies to calm moves, one to each of these squares.
    #[inline(always)]
    pub fn replies_to(&self, board: usize, targets: Bitboard) -> u64 {
        let among = |squares: &[u64; N]| u64::from((targets.0 & squares[board]).count_ones());
        let [ones, twos, fours] = &self.lost;
        targets.len() as u64 * self.replies[board] + among(&self.gained)
            - (among(ones) + 2 * among(twos) + 4 * among(fours))
    }
}

/// Counts our replies to a pass, and watches what the count depends on.
#[inline(always)]
pub fn survey<L: Lanes, const WHITE: bool>(
    boards: &Boards<L>,
    castlings: &[Castling; 2],
) -> Influence<L> {
    let Boards { ours, castlers, empty, .. } = *boards;
    let (king, nothing) = (boards.kings & ours, ours.splat(0));
    let mut watch = Watch::<L, WHITE> {
        boards,
        zone: king_attacks(king) & !ours | king,
        lines: nothing,
        influence: Influence::filled(nothing),
    };
    if castlers.any() {
        for castling in castlings {
            let (rook, room) = (ours.splat(castling.rook), ours.splat(castling.room));
            let possible = (rook & !castlers | room & ours).if_empty();
            watch.zone = watch.zone | possible & (ours.splat(castling.king_path) | rook);
            watch.lines = watch.lines | possible & room;
        }
    }
    let replies = replies::count::<L, WHITE>(boards, castlings, &mut watch);

    let Watch { zone, lines, influence, .. } = watch;
    let diagonal = influence.critical[PieceKind::Bishop.index()] | lines;
    let straight = influence.critical[PieceKind::Rook.index()] | lines;
    let critical = [
        pawn_attacks(zone, forward::<WHITE>()) | lines,
        knight_attacks(zone) | lines,
        diagonal,
        straight,
        diagonal | straight,
        king_attacks(zone) | lines,
    ];
    Influence { replies, critical, awkward: influence.awkward | !empty, ..influence }
}

struct Watch<'a, L, const WHITE: bool> {
    boards: &'a Boards<L>,
    /// The squares on which it matters to our king whether they are attacked.
    zone: L,
    /// The squares on which it matters to our king whether they are occupied.
    lines: L,
    influence: Influence<L>,
}

impl<L: Lanes, const WHITE: bool> Watch<'_, L, WHITE> {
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

impl<L: Lanes, const WHITE: bool> Observer<L> for Watch<'_, L, WHITE> {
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
    fn our_pawns(&mut self, steps: L, double_steps: L, [west, east]: [L; 2]) {
        let touched = steps | double_steps | west | east;
        let promoting = touched & touched.splat(rank::<WHITE>(7));
        self.influence.holding = self.influence.holding | touched;
        self.influence.awkward = self.influence.awkward | promoting | west & east;
        self.influence.gained = west | east;
        let on_the_way = (double_steps & self.boards.empty).shift(-forward::<WHITE>());
        self.lose([(steps | double_steps) ^ on_the_way, on_the_way, steps.splat(0)]);
    }
}
