//! Zobrist hashing: the random numbers whose exclusive-or identifies a position.

use crate::bitboard::Bitboard;
use crate::piece::Piece;
use crate::square::Square;

/// The SplitMix64 generator's output at `counter`. `rand` cannot run at compile time.
const fn random(counter: u64) -> u64 {
    let mut bits = (counter + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

const CASTLING_ROW: usize = 12;
const EN_PASSANT_ROW: usize = 13;
const ROWS: usize = 14;

/// One row for each piece, one for castling rooks and one for en passant squares.
static KEYS: [[u64; 64]; ROWS] = {
    let mut keys = [[0; 64]; ROWS];
    let mut index = 0;
    while index < ROWS * 64 {
        keys[index / 64][index % 64] = random(index as u64);
        index += 1;
    }
    keys
};

pub const BLACK_TO_MOVE: u64 = random(ROWS as u64 * 64);

#[inline(always)]
pub fn piece(piece: Piece, square: Square) -> u64 {
    KEYS[piece.index()][square.index()]
}

#[inline(always)]
pub fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ KEYS[CASTLING_ROW][rook.index()])
}

#[inline(always)]
pub fn en_passant(square: Option<Square>) -> u64 {
    square.map_or(0, |square| KEYS[EN_PASSANT_ROW][square.index()])
}
