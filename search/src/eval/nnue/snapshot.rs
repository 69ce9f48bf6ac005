//! What the network sees of a position, and which of its inputs differ between two positions.

use std::array::from_fn;

use cinto_movegen::{Bitboard, Color, PieceKind, Placed, Position, Square};

use super::features::{ATTACKERS, Input, RelationList};
use super::kernels::Kernels;
use super::threats;

/// This is how the compiler writes a position's `None`, so its mailbox is copied in one step.
const NO_MAN: u8 = 12;

/// The men of a position, and what they attack.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Snapshot {
    kinds: [Bitboard; 6],
    colors: [Bitboard; 2],
    /// Each piece's index, or [`NO_MAN`].
    mailbox: [u8; 64],
    /// By the piece's index: the squares on which such pieces make a threat.
    threats: [Bitboard; ATTACKERS],
}

impl Snapshot {
    /// A board with no men, and so with no inputs.
    pub const EMPTY: Self = Self {
        kinds: [Bitboard::EMPTY; 6],
        colors: [Bitboard::EMPTY; 2],
        mailbox: [NO_MAN; 64],
        threats: [Bitboard::EMPTY; ATTACKERS],
    };

    /// A board with these men, which need not be a legal position.
    #[inline(always)]
    pub fn of(men: impl Iterator<Item = Placed>) -> Self {
        let mut snapshot = Self::EMPTY;
        for (piece, square) in men {
            snapshot.kinds[piece.kind().index()] |= Bitboard::of(square);
            snapshot.colors[piece.color().index()] |= Bitboard::of(square);
            snapshot.mailbox[square.index()] = piece.index() as u8;
        }
        snapshot.find_threats();
        snapshot
    }

    /// Leaves the threats as they were, until [`find_threats`](Self::find_threats).
    #[inline(always)]
    pub(super) fn copy_men(&mut self, position: &Position) {
        self.kinds = from_fn(|kind| position.by_kind(PieceKind::ALL[kind]));
        self.colors = from_fn(|color| position.by_color(Color::ALL[color]));
        let mut mailbox = [NO_MAN; 64];
        for (index, piece) in mailbox.iter_mut().enumerate() {
            *piece = position
                .piece_at(Square::from_index(index))
                .map_or(NO_MAN, |man| man.index() as u8);
        }
        self.mailbox = mailbox;
    }

    #[inline(always)]
    pub(super) fn find_threats(&mut self) {
        self.threats = threats::find(&self.kinds, &self.colors);
    }

    #[inline(always)]
    pub(super) fn king(&self, color: Color) -> Square {
        Square::from_index(self.pieces(color, PieceKind::King).0.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    #[inline(always)]
    fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.colors[color.index()] & self.kinds[kind.index()]
    }

    /// The inputs that this has and the other has not.
    #[inline(always)]
    pub fn without<'a>(&'a self, other: &'a Self) -> Surplus<'a> {
        let mut changed = self.colors[0] ^ other.colors[0];
        for (ours, theirs) in self.kinds.into_iter().zip(other.kinds) {
            changed |= ours ^ theirs;
        }
        Surplus { of: self, over: other, changed }
    }
}

/// The inputs of one snapshot that another lacks.
#[derive(Clone, Copy)]
pub struct Surplus<'a> {
    of: &'a Snapshot,
    over: &'a Snapshot,
    /// The squares that do not hold the same in both.
    changed: Bitboard,
}

impl Surplus<'_> {
    /// Visits each man on a square.
    #[inline(always)]
    pub fn men(self, mut visit: impl FnMut(Input)) {
        for square in self.changed & self.of.occupied() {
            visit(Input::man(self.of.mailbox[square.index()].into(), square));
        }
    }

    /// Visits each threat and pawn pair.
    #[inline(always)]
    pub fn relations(self, mut visit: impl FnMut(Input)) {
        threats::visit(self.threatened(), &self.of.mailbox, &mut visit);
        self.pawn_pairs(visit);
    }

    /// Fills the list with what [`relations`](Self::relations) visits.
    #[inline(always)]
    pub(super) fn list_relations(self, cpu: impl Kernels, list: &mut RelationList) {
        list.clear();
        cpu.list_threats(self.threatened(), &self.of.mailbox, list);
        self.pawn_pairs(|input| list.push(input));
    }

    /// The squares of the threats, by attacker.
    #[inline(always)]
    fn threatened(self) -> [Bitboard; ATTACKERS] {
        let mut boards = self.of.threats;
        for (board, known) in boards.iter_mut().zip(self.over.threats) {
            *board &= self.changed | !known;
        }
        boards
    }

    #[inline(always)]
    fn pawn_pairs(self, mut visit: impl FnMut(Input)) {
        let Self { of, changed, .. } = self;
        // A pair of two changed pawns is visited once.
        let mut others = of.kinds[PieceKind::Pawn.index()];
        let pawn = |square| (usize::from(of.colors[1].contains(square)), square);
        for one in others & changed {
            others ^= Bitboard::of(one);
            let near = Bitboard(Bitboard::file(0).0 * (0b111 << one.file() >> 1 & 0xff));
            for other in others & near {
                visit(Input::pawn_pair(pawn(one), pawn(other)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use cinto_movegen::Piece;

    use super::super::features::{KingBuckets, View};
    use super::*;

    fn relation_rows(snapshot: &Snapshot, color: Color, king: Square) -> Vec<usize> {
        let (view, mut rows) = (View::new(color, king, &KingBuckets([0; 32])), Vec::new());
        snapshot.without(&Snapshot::EMPTY).relations(|input| rows.push(view.row(input)));
        rows.sort();
        rows
    }

    /// Stored networks depend on these numbers.
    #[test]
    fn the_rows_are_those_of_the_manual() {
        let position: Position = "4k3/8/8/8/8/2n5/PP6/K7 w".parse().unwrap();
        let mut snapshot = Snapshot::EMPTY;
        snapshot.copy_men(&position);
        snapshot.find_threats();
        let (pawn_on_knight, knight_on_pawn) = (3 * 64 + 18, 3 * 640 + 8);
        let rows = relation_rows(&snapshot, Color::White, Square::A1);
        assert_eq!(rows, [pawn_on_knight, knight_on_pawn, 6400 + 11]);
    }

    #[test]
    fn every_pawn_pair_has_a_row_of_its_own_in_every_view() {
        let squares = !(Bitboard::rank(0) | Bitboard::rank(7));
        let on_each =
            |color| squares.into_iter().map(move |at| (Piece::new(color, PieceKind::Pawn), at));
        let pawns: Vec<_> = Color::ALL.into_iter().flat_map(on_each).collect();
        for (color, king) in
            Color::ALL.into_iter().flat_map(|color| [(color, Square::A1), (color, Square::H1)])
        {
            let mut rows = Vec::new();
            for (index, &one) in pawns.iter().enumerate() {
                for &other in pawns[..index].iter().filter(|other| other.1 != one.1) {
                    rows.extend(relation_rows(
                        &Snapshot::of([one, other].into_iter()),
                        color,
                        king,
                    ));
                }
            }
            let count = rows.len();
            rows.sort();
            rows.dedup();
            assert_eq!((count, rows.len()), (1536 - 48, count));
            assert!(rows.iter().all(|row| (6400..6400 + 1536).contains(row)));
        }
    }
}
