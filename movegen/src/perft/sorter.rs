//! The last two plies, for a vector of boards: sorting their moves into calm, harmless and sharp.
//!
//! Each lane takes its own pieces and moves one at a time, and idles once it has none left. Boards
//! in one vector are mostly siblings, so little is wasted.

use super::boards::*;
use super::danger::{Castling, Danger};
use super::influence::{Influence, frozen, survey};
use super::lanes::{Lanes, Vectors};
use super::replies;
use crate::enter;
use crate::piece::Color;
use crate::piece::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};

/// Our side is a parameter of the type, so that code that is not inlined is compiled for each.
pub const fn us<const WHITE: bool>() -> Color {
    if WHITE { Color::White } else { Color::Black }
}

/// Each board's count at depth two, but for their en passant. `castlings` is by colour.
#[inline(always)]
pub fn count<V: Vectors, const WHITE: bool>(
    cpu: V,
    packed: Packed<V::Lanes>,
    castlings: &[[Castling; 2]; 2],
) -> V::Lanes {
    let (us, boards) = (us::<WHITE>(), &packed.unpack(us::<WHITE>()).turned());
    let (nothing, our_castlings) = (boards.ours.splat(0), &castlings[us.index()]);
    let influence = survey(packed, us, our_castlings);
    let danger = &Danger::new(boards, &mut ());
    let mut sorter = Sorter::<V, WHITE> {
        cpu,
        our_castlings,
        packed,
        frozen: frozen(packed, influence.pinned),
        influence,
        calm: [nothing; 2],
        total: nothing,
    };
    sorter.take_pawns(boards, danger);
    sorter.take_pieces(boards, danger);
    sorter.take_king(boards, danger, &castlings[(!us).index()]);
    let [ones, twos] = sorter.calm;
    sorter.total.plus(influence.replies_to(ones)).plus(influence.replies_to(twos).shift(1))
}

/// Where a set of moves starts.
#[derive(Clone, Copy)]
enum Origin<L> {
    Square(L),
    /// A step back from each target.
    Pawns(Direction),
}

impl<L: Lanes> Origin<L> {
    #[inline(always)]
    fn of(self, target: L) -> L {
        match self {
            Self::Square(square) => square,
            Self::Pawns(direction) => target.shift(-direction),
        }
    }

    /// The targets of the moves that start on none of these squares.
    #[inline(always)]
    fn avoiding(self, squares: L) -> L {
        match self {
            Self::Square(square) => (square & squares).if_empty(),
            Self::Pawns(direction) => !squares.shift(direction),
        }
    }
}

/// Its methods get the boards turned, so that `ours` there are the pieces that move.
struct Sorter<'a, V: Vectors, const WHITE: bool> {
    cpu: V,
    our_castlings: &'a [Castling; 2],
    packed: Packed<V::Lanes>,
    frozen: Packed<V::Lanes>,
    influence: Influence<V::Lanes>,
    /// The binary digits of how many calm moves land on each square.
    calm: [V::Lanes; 2],
    /// Our replies to the other moves.
    total: V::Lanes,
}

impl<L: Lanes, V: Vectors<Lanes = L>, const WHITE: bool> Sorter<'_, V, WHITE> {
    #[inline(always)]
    fn take_pawns(&mut self, boards: &Boards<L>, danger: &Danger<L>) {
        let (targets, up, last_rank) = (danger.targets(boards), boards.forward(), boards.rank(7));
        let [steps, double_steps, west, east] = danger.pawn_reach(boards);
        let (free, victims) = (targets & boards.empty, targets & boards.theirs);
        let (steps, double_steps) = (steps & free, double_steps & free);
        let (west, east) = (west & victims, east & victims);
        self.take(Pawn, Origin::Pawns(up), steps & !last_rank);
        self.take(Pawn, Origin::Pawns(2 * up), double_steps);
        if (west | east).any() {
            self.take(Pawn, Origin::Pawns(up - 1), west & !last_rank);
            self.take(Pawn, Origin::Pawns(up + 1), east & !last_rank);
        }
        if ((steps | west | east) & last_rank).any() {
            for (targets, direction) in [(steps, up), (west, up - 1), (east, up + 1)] {
                for kind in PieceKind::PROMOTIONS {
                    self.take_sharp(kind, Origin::Pawns(direction), targets & last_rank);
                }
            }
        }
        self.add_en_passant(boards, double_steps, RANK);
        self.add_en_passant(boards, double_steps, -RANK);
    }

    /// Our captures of pawns that have stepped twice, towards one side.
    #[inline(always)]
    fn add_en_passant(&mut self, boards: &Boards<L>, double_steps: L, side: Direction) {
        let mut victims = double_steps & step(boards.pawns & boards.theirs, side);
        while victims.any() {
            let victim = victims.pop();
            let passed = victim.shift(-boards.forward());
            let left = victim.shift(-side) | passed.shift(-boards.forward());
            let checks = self.checks(&self.packed.without(left).with_ours(Pawn, passed));
            self.add(victim, checks.if_empty() & checks.splat(1));
        }
    }

    #[inline(always)]
    fn take_pieces(&mut self, boards: &Boards<L>, danger: &Danger<L>) {
        let (Boards { ours, diagonal, straight, .. }, targets) = (*boards, danger.targets(boards));
        let mut knights = boards.knights & ours & danger.unpinned();
        while knights.any() {
            let knight = knights.pop();
            self.take(Knight, Origin::Square(knight), knight_attacks(knight) & targets);
        }
        self.take_sliders(Bishop, diagonal & !straight & ours, boards, danger);
        self.take_sliders(Rook, straight & !diagonal & ours, boards, danger);
        self.take_sliders(Queen, straight & diagonal & ours, boards, danger);
    }

    #[inline(always)]
    fn take_sliders(
        &mut self,
        kind: PieceKind,
        mut sliders: L,
        boards: &Boards<L>,
        danger: &Danger<L>,
    ) {
        while sliders.any() {
            let (slider, mut reach) = (sliders.pop(), sliders.splat(0));
            if kind != Bishop {
                reach = slides(slider, RANK, boards, danger) | slides(slider, FILE, boards, danger);
            }
            if kind != Rook {
                reach = reach
                    | slides(slider, RISING, boards, danger)
                    | slides(slider, FALLING, boards, danger);
            }
            self.take(kind, Origin::Square(slider), reach & danger.targets(boards));
        }
    }

    #[inline(always)]
    fn take_king(&mut self, boards: &Boards<L>, danger: &Danger<L>, castlings: &[Castling; 2]) {
        let king = boards.kings & boards.ours;
        self.take(King, Origin::Square(king), danger.king_targets(boards));
        if (boards.castlers & boards.ours).any() {
            for castling in castlings {
                let rook = danger.castler(boards, castling);
                if rook.any() {
                    let child = self.packed.without(king | rook);
                    let child = child.with_theirs(King, king.splat(castling.king_end));
                    let child = child.with_theirs(Rook, king.splat(castling.rook_end));
                    self.add(rook, self.replies(&child));
                }
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, kind: PieceKind, origin: Origin<L>, targets: L) {
        let Influence { critical, holding, awkward, sore, fixed_replies, .. } = self.influence;
        let ([ones, twos], critical) = (self.calm, critical[kind.index()]);
        let distant = targets & !critical & origin.avoiding(critical);
        // A fourth move to one square would outgrow the digits.
        let calm = distant & !(awkward | ones & twos) & origin.avoiding(holding);
        self.calm = [ones ^ calm, twos | ones & calm];

        let mut harmless = distant & !(calm | sore);
        self.take_sharp(kind, origin, targets & !(calm | harmless));
        while harmless.any() {
            let target = harmless.pop();
            let child = self.frozen.without(origin.of(target)).with_theirs(kind, target);
            self.add(target, self.mobility(&child).plus(fixed_replies));
        }
    }

    #[inline(always)]
    fn take_sharp(&mut self, kind: PieceKind, origin: Origin<L>, mut targets: L) {
        while targets.any() {
            let target = targets.pop();
            let child = self.packed.without(origin.of(target)).with_theirs(kind, target);
            self.add(target, self.replies(&child));
        }
    }

    /// Adds replies in the lanes that have a move.
    #[inline(always)]
    fn add(&mut self, moves: L, replies: L) {
        self.total = self.total.plus(replies & !moves.if_empty());
    }

    #[inline(always)]
    fn replies(&self, child: &Packed<L>) -> L {
        count_replies::<V, WHITE>(self.cpu, child, self.our_castlings)
    }

    #[inline(always)]
    fn mobility(&self, child: &Packed<L>) -> L {
        count_mobility::<V, WHITE>(self.cpu, child)
    }

    #[inline(always)]
    fn checks(&self, child: &Packed<L>) -> L {
        find_checks::<V, WHITE>(self.cpu, child)
    }
}

#[inline(always)]
fn slides<L: Lanes>(slider: L, line: Direction, boards: &Boards<L>, danger: &Danger<L>) -> L {
    let free = danger.free(slider, line);
    ray(free, boards.empty, line) | ray(free, boards.empty, -line)
}

// These are too large to be copied into each of their callers.

#[inline(never)]
fn count_replies<V: Vectors, const WHITE: bool>(
    cpu: V,
    child: &Packed<V::Lanes>,
    castlings: &[Castling; 2],
) -> V::Lanes {
    enter!(cpu, replies::count(&child.unpack(us::<WHITE>()), castlings, &mut ()))
}

#[inline(never)]
fn count_mobility<V: Vectors, const WHITE: bool>(cpu: V, child: &Packed<V::Lanes>) -> V::Lanes {
    enter!(cpu, replies::mobility(&child.unpack(us::<WHITE>())))
}

#[inline(never)]
fn find_checks<V: Vectors, const WHITE: bool>(cpu: V, child: &Packed<V::Lanes>) -> V::Lanes {
    enter!(cpu, Danger::new(&child.unpack(us::<WHITE>()), &mut ()).check_lines)
}
