//! Walking the tree down to the last two plies, and feeding those to the vector code in batches.

use super::boards::{Packed, Queue};
use super::danger::Castling;
use super::lanes::{Lanes, Vectors};
use super::sorter::{self, us};
use crate::bitboard::Bitboard;
use crate::moves::{MAX_MOVES, Move};
use crate::piece::{Color, PieceKind};
use crate::position::{MoveSink, Position, Stage};
use crate::square::Square;
use crate::{attacks, enter};

/// Boards two plies from the end are counted once there are this many.
const BATCH: usize = 128;
const WIDEST: usize = 8;
const CAPACITY: usize = (BATCH + MAX_MOVES + WIDEST).next_multiple_of(WIDEST);

/// `depth` is at least three, and White moves last if `WHITE`.
#[inline(always)]
pub fn count<V: Vectors, const WHITE: bool>(cpu: V, position: &Position, depth: u32) -> u128 {
    let mut walk = Walk::<V, WHITE>::new(cpu, position);
    walk.descend(position, depth);
    walk.count_parents();
    walk.total
}

/// Each parent's count at depth two. Black is to move in them if `WHITE`.
#[inline(always)]
pub fn count_each<V: Vectors, const WHITE: bool>(
    cpu: V,
    ancestor: &Position,
    parents: &[Position],
) -> Vec<u64> {
    let mut walk = Walk::<V, WHITE>::new(cpu, ancestor);
    let mut counts = Vec::with_capacity(parents.len());
    for parents in parents.chunks(BATCH) {
        for parent in parents {
            walk.parents.push(Packed::new(parent, us::<WHITE>()));
        }
        for (parent, count) in parents.iter().zip(walk.count_parents()) {
            counts.push(count + replies_to_en_passant(parent));
        }
    }
    counts
}

struct Walk<V, const WHITE: bool> {
    cpu: V,
    castlings: [[Castling; 2]; 2],
    parents: Queue<CAPACITY>,
    counts: [u64; CAPACITY],
    total: u128,
}

impl<V: Vectors, const WHITE: bool> Walk<V, WHITE> {
    #[inline(always)]
    fn new(cpu: V, root: &Position) -> Self {
        let castlings = Color::ALL.map(|color| {
            let mut castlings = root.castles(color).map(Castling::new);
            [castlings.next(), castlings.next()].map(Option::unwrap_or_default)
        });
        Self { cpu, castlings, parents: Queue::EMPTY, counts: [0; _], total: 0 }
    }

    fn descend(&mut self, position: &Position, depth: u32) {
        enter!(self.cpu, {
            if depth > 3 {
                let mut child = *position;
                for &mv in &position.legal_moves() {
                    position.play_into(mv, &mut child);
                    self.descend(&child, depth - 1);
                }
                return;
            }
            let packed = Packed::new(position, us::<WHITE>());
            let mut brood =
                Brood::<WHITE> { position, packed, queue: &mut self.parents, replies: 0 };
            position.generate(Stage::All, &mut brood);
            self.total += u128::from(brood.replies);
            if self.parents.length >= BATCH {
                self.count_parents();
            }
        });
    }

    /// Empties the queue into the total, and returns each board's count.
    fn count_parents(&mut self) -> &[u64] {
        let length = self.parents.length;
        enter!(self.cpu, {
            // The last vector is filled up with boards that have no move.
            (0..V::Lanes::WIDTH).for_each(|_| self.parents.push(Packed::EMPTY));
            for first in (0..length).step_by(V::Lanes::WIDTH) {
                let packed = self.parents.load(self.cpu, first);
                let counts = sorter::count::<V, WHITE>(self.cpu, packed, &self.castlings);
                counts.store(&mut self.counts[first..]);
            }
            self.total += u128::from(self.counts[..length].iter().sum::<u64>());
        });
        self.parents.length = 0;
        &self.counts[..length]
    }
}

/// Takes our moves three plies from the end, and queues the boards after them.
struct Brood<'a, const WHITE: bool> {
    position: &'a Position,
    packed: Packed<u64>,
    queue: &'a mut Queue<CAPACITY>,
    /// What the queued boards cannot show.
    replies: u64,
}

impl<const WHITE: bool> MoveSink for Brood<'_, WHITE> {
    #[inline(always)]
    fn push(&mut self, mv: Move) {
        self.queue.push(Packed::new(&self.position.play_unchecked(mv), us::<WHITE>()));
    }

    #[inline(always)]
    fn push_piece_moves(&mut self, from: Square, targets: Bitboard) {
        let kind = self.position.piece_at(from).map_or(PieceKind::King, |piece| piece.kind());
        let mut lifted = self.packed.without(Bitboard::of(from).0);
        if kind == PieceKind::King {
            let rooks = self.position.castling_rooks() & self.position.by_color(us::<WHITE>());
            lifted = lifted.with_ours(PieceKind::Rook, rooks.0);
        }
        for to in targets {
            self.queue.push(lifted.with_ours(kind, Bitboard::of(to).0));
        }
    }

    #[inline(always)]
    fn push_pawn_moves(&mut self, targets: Bitboard, delta: i8) {
        for to in targets {
            let (from, to) = (Bitboard::of(to).offset(-delta), Bitboard::of(to));
            self.queue.push(self.packed.without(from.0).with_ours(PieceKind::Pawn, to.0));
        }
        if delta % 16 == 0 {
            let them = !us::<WHITE>();
            let watched = attacks::pawns(them, self.position.pieces(them, PieceKind::Pawn));
            for to in targets & watched.offset(delta / 2) {
                let child = self.position.play_unchecked(Move::plain(to.offset(-delta), to));
                self.replies += replies_to_en_passant(&child);
            }
        }
    }
}

/// The part of the count at depth two that a packed board knows nothing of.
#[inline(always)]
fn replies_to_en_passant(parent: &Position) -> u64 {
    let Some(square) = parent.en_passant() else { return 0 };
    let mut replies = 0;
    for from in parent.en_passant_capturers(square) {
        replies += parent.play_unchecked(Move::en_passant(from, square)).count_legal_moves() as u64;
    }
    replies
}
