//! Walking the tree down to the last two plies, and feeding those to the vector code in batches.

use super::boards::{Packed, Queue};
use super::influence::{Influence, survey};
use super::lanes::{Lanes, Vectors};
use super::replies::{self, Castling};
use crate::bitboard::Bitboard;
use crate::moves::{MAX_MOVES, Move};
use crate::piece::{Color, PieceKind};
use crate::position::{MoveSink, Position, Stage};
use crate::square::Square;
use crate::{attacks, enter};

/// Positions two plies from the end that are surveyed together.
const PARENTS: usize = 16;
/// Positions one ply from the end are counted once there are this many.
const LEAF_BATCH: usize = 128;
const LEAVES: usize = (LEAF_BATCH + MAX_MOVES).next_multiple_of(8);

/// `depth` is at least two, and White moves last if `WHITE`.
#[inline(always)]
pub fn count<V: Vectors, const WHITE: bool>(cpu: V, position: &Position, depth: u32) -> u128 {
    let mut walk = Walk::<V, WHITE> {
        cpu,
        castlings: Default::default(),
        parents: [*position; PARENTS],
        packed_parents: Queue::EMPTY,
        influences: Influence::filled([0; PARENTS]),
        parent_count: 0,
        leaves: Queue::EMPTY,
        leaf_count: 0,
        total: 0,
    };
    for (castling, castle) in walk.castlings.iter_mut().zip(position.castles(us::<WHITE>())) {
        *castling = Castling::new(castle);
    }
    if depth == 2 {
        walk.keep_parent();
    } else {
        walk.descend(position, depth);
    }
    walk.expand_parents();
    walk.count_leaves();
    walk.total
}

const fn us<const WHITE: bool>() -> Color {
    if WHITE { Color::White } else { Color::Black }
}

struct Walk<V, const WHITE: bool> {
    cpu: V,
    castlings: [Castling; 2],
    parents: [Position; PARENTS],
    packed_parents: Queue<PARENTS>,
    influences: Influence<[u64; PARENTS]>,
    parent_count: usize,
    leaves: Queue<LEAVES>,
    leaf_count: usize,
    total: u128,
}

impl<V: Vectors, const WHITE: bool> Walk<V, WHITE> {
    fn descend(&mut self, position: &Position, depth: u32) {
        enter!(self.cpu, {
            for &mv in &position.legal_moves() {
                if depth == 3 {
                    position.play_into(mv, &mut self.parents[self.parent_count]);
                    self.keep_parent();
                } else {
                    self.descend(&position.play_unchecked(mv), depth - 1);
                }
            }
        });
    }

    /// Takes the position in the first free place into the batch.
    #[inline(always)]
    fn keep_parent(&mut self) {
        let packed = Packed::new(&self.parents[self.parent_count], us::<WHITE>());
        self.packed_parents.set(self.parent_count, packed);
        self.parent_count += 1;
        if self.parent_count == PARENTS {
            self.expand_parents();
        }
    }

    fn expand_parents(&mut self) {
        enter!(self.cpu, {
            let count = std::mem::take(&mut self.parent_count).min(PARENTS);
            for first in (0..count).step_by(V::Lanes::WIDTH) {
                let boards = self.packed_parents.load(self.cpu, first);
                self.influences.set(first, survey::<_, WHITE>(&boards, &self.castlings));
            }
            for index in 0..count {
                self.expand(index);
                if self.leaf_count >= LEAF_BATCH {
                    self.count_leaves();
                }
            }
        });
    }

    #[inline(always)]
    fn expand(&mut self, index: usize) {
        let parent = &self.parents[index];
        let mut sorter = Sorter::<WHITE> {
            parent,
            packed: self.packed_parents.get(index),
            influences: &self.influences,
            index,
            leaves: &mut self.leaves,
            leaf_count: self.leaf_count,
            replies: 0,
        };
        parent.generate(Stage::All, &mut sorter);
        self.total += u128::from(sorter.replies);
        self.leaf_count = sorter.leaf_count;
    }

    fn count_leaves(&mut self) {
        enter!(self.cpu, {
            let count = std::mem::take(&mut self.leaf_count);
            let mut sum = 0;
            for first in (0..count).step_by(V::Lanes::WIDTH) {
                let boards = self.leaves.load(self.cpu, first);
                let mut counts = [0; 8];
                replies::count::<_, WHITE>(&boards, &self.castlings, &mut ()).store(&mut counts);
                // Lanes past the end hold old boards.
                for (lane, replies) in counts[..V::Lanes::WIDTH].iter().enumerate() {
                    sum += if first + lane < count { *replies } else { 0 };
                }
            }
            self.total += u128::from(sum);
        });
    }
}

/// Takes the moves of one parent. It counts the replies to the calm ones, and queues the others.
struct Sorter<'a, const WHITE: bool> {
    parent: &'a Position,
    packed: Packed,
    influences: &'a Influence<[u64; PARENTS]>,
    index: usize,
    leaves: &'a mut Queue<LEAVES>,
    leaf_count: usize,
    replies: u64,
}

impl<const WHITE: bool> Sorter<'_, WHITE> {
    #[inline(always)]
    fn queue(&mut self, board: Packed) {
        self.leaves.set(self.leaf_count, board);
        self.leaf_count += 1;
    }

    /// The vector code knows no en passant, so double steps that may allow it are counted here.
    #[inline(always)]
    fn count_en_passant(&mut self, double_steps: Bitboard, delta: i8) {
        let our_pawns = self.parent.pieces(us::<WHITE>(), PieceKind::Pawn);
        for to in double_steps & attacks::pawns(us::<WHITE>(), our_pawns).offset(delta / 2) {
            self.replies += en_passant_replies(self.parent, Move::plain(to.offset(-delta), to));
        }
    }
}

#[inline(never)]
fn en_passant_replies(parent: &Position, double_step: Move) -> u64 {
    let child = parent.play_unchecked(double_step);
    child.en_passant().map_or(0, |square| child.en_passant_capturers(square).len() as u64)
}

impl<const WHITE: bool> MoveSink for Sorter<'_, WHITE> {
    #[inline(always)]
    fn push(&mut self, mv: Move) {
        let change = self.parent.change(mv);
        let emptied =
            change.also_removed.map_or(Bitboard::EMPTY, |(_, square)| Bitboard::of(square));
        let (piece, to) = change.added;
        let mut board =
            self.packed.after(Bitboard::of(mv.from()) | emptied, piece.kind(), Bitboard::of(to));
        if let Some((rook, to)) = change.also_added {
            board = board.after(Bitboard::EMPTY, rook.kind(), Bitboard::of(to));
        }
        self.queue(board);
    }

    #[inline(always)]
    fn push_piece_moves(&mut self, from: Square, targets: Bitboard) {
        let kind = self.parent.piece_at(from).map_or(PieceKind::King, |piece| piece.kind());
        let (may_leave, may_land) = self.influences.calm_squares(self.index, kind);
        let calm = if may_leave.contains(from) { targets & may_land } else { Bitboard::EMPTY };
        self.replies += self.influences.replies_to(self.index, calm);
        for to in targets ^ calm {
            self.queue(self.packed.after(Bitboard::of(from), kind, Bitboard::of(to)));
        }
    }

    #[inline(always)]
    fn push_pawn_moves(&mut self, targets: Bitboard, delta: i8) {
        let mut calm = Bitboard::EMPTY;
        if delta % 8 == 0 {
            let (may_leave, may_land) = self.influences.calm_squares(self.index, PieceKind::Pawn);
            calm = targets & may_land & may_leave.offset(delta);
            self.replies += self.influences.replies_to(self.index, calm);
        }
        if delta % 16 == 0 {
            self.count_en_passant(targets, delta);
        }
        for to in targets ^ calm {
            let to = Bitboard::of(to);
            self.queue(self.packed.after(to.offset(-delta), PieceKind::Pawn, to));
        }
    }
}
