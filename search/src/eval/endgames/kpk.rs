//! The KPK bitbase: whether king and pawn beat a bare king, worked out backwards from promotion.
//!
//! The defending king's 64 squares are handled at once, as a bitboard, so that making the table
//! takes about a millisecond and can wait until it is needed.

use std::sync::LazyLock;

use cinto_movegen::{Bitboard, Color, Piece, PieceKind, Position, Square, attacks};

/// By the squares of a white pawn and its king: where the black king loses, with White to move and
/// with Black to move.
type Table = [[[Bitboard; 2]; 64]; 64];

/// The position must have only the kings and one pawn, of `strong`.
pub fn is_won(position: &Position, strong: Color) -> bool {
    static TABLE: LazyLock<Box<Table>> = LazyLock::new(solve);
    let pawn = position.by_kind(PieceKind::Pawn).first().expect("there is a pawn");
    let [pawn, ours, theirs] = [pawn, position.king(strong), position.king(!strong)]
        .map(|square| square.relative_to(strong));
    let turn = usize::from(position.side_to_move() != strong);
    TABLE[pawn.index()][ours.index()][turn].contains(theirs)
}

fn solve() -> Box<Table> {
    let mut table: Box<Table> =
        vec![[[Bitboard::EMPTY; 2]; 64]; 64].try_into().expect("the length is right");
    // A pawn only goes forward, so each square's results rest on those of the squares ahead.
    for pawn in (8..56).rev().map(Square::from_index) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for king in !Bitboard::of(pawn) {
                let guarded = attacks::king(king) | attacks::pawn(Color::White, pawn);
                let to_move = wins_to_move(&table, pawn, king) & !guarded & !Bitboard::of(pawn);
                let entry = [to_move, losses(guarded, to_move) & !Bitboard::of(pawn)];
                has_changed |= table[pawn.index()][king.index()] != entry;
                table[pawn.index()][king.index()] = entry;
            }
        }
    }
    table
}

fn wins_to_move(table: &Table, pawn: Square, king: Square) -> Bitboard {
    let after = |pawn: Square, king: Square| table[pawn.index()][king.index()][1];
    let steps = (attacks::king(king) & !Bitboard::of(pawn)).into_iter();
    let mut wins =
        steps.fold(Bitboard::EMPTY, |wins, to| wins | after(pawn, to) & !attacks::king(to));
    let ahead = Square::from_index(pawn.index() + 8);
    if ahead != king && ahead.rank() == 7 {
        wins |= promoted(ahead, king, PieceKind::Queen) | promoted(ahead, king, PieceKind::Rook);
    } else if ahead != king {
        wins |= after(ahead, king);
        let further = Square::from_index(pawn.index() + 16);
        if pawn.rank() == 1 && further != king {
            wins |= after(further, king) & !Bitboard::of(ahead);
        }
    }
    wins
}

/// Where the black king can neither take the new piece, nor is stalemated.
fn promoted(square: Square, king: Square, kind: PieceKind) -> Bitboard {
    let checks = attacks::of(Piece::new(Color::White, kind), square, Bitboard::of(king));
    let others = !Bitboard::of(square);
    (losses(attacks::king(king) | checks, others) | checks & !escapes(square, king)) & others
}

/// From where the black king can take an unprotected piece.
fn escapes(piece: Square, king: Square) -> Bitboard {
    if attacks::king(king).contains(piece) { Bitboard::EMPTY } else { attacks::king(piece) }
}

/// Where Black has a move, and each of them ends on one of `lost`.
fn losses(guarded: Bitboard, lost: Bitboard) -> Bitboard {
    neighbours(!guarded) & !neighbours(!guarded & !lost)
}

fn neighbours(squares: Bitboard) -> Bitboard {
    let sideways = (squares & !Bitboard::file(7)).0 << 1 | (squares & !Bitboard::file(0)).0 >> 1;
    let row = sideways | squares.0;
    Bitboard(sideways | row << 8 | row >> 8)
}
