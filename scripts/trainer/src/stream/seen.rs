//! The positions that a run has shown, as a Bloom filter with one hash.
//!
//! It never lets a position through twice. Now and then it takes a new one for an old one, which
//! costs only the drawing of another.

use cinto_movegen::{Color, PieceKind, Position};

/// With this many, a new position is turned away one time in five at the end of a run.
const BITS_PER_POSITION: u64 = 4;
const MIN_BYTES: u64 = 1 << 20;

pub struct Seen(pub Vec<u8>);

/// The same for all positions that the network cannot tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u64);

impl Key {
    /// The network sees neither colours, nor wings, nor castling rights.
    pub fn of(position: &Position) -> Self {
        let us = position.side_to_move();
        let mirrors = position.king(us).file() >= 4;
        let boards = PieceKind::ALL.map(|kind| position.by_kind(kind));
        Self(boards.into_iter().chain([position.by_color(us)]).fold(0, |key: u64, board| {
            let board = if us == Color::Black { board.0.swap_bytes() } else { board.0 };
            let board = if mirrors { board.reverse_bits().swap_bytes() } else { board };
            let product = u128::from(key ^ board ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
            (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x1319_8a2e_0370_7345)
        }))
    }
}

impl Seen {
    pub fn with_room_for(positions: u64) -> Self {
        Self(vec![0; (positions * BITS_PER_POSITION / 8).max(MIN_BYTES) as usize])
    }

    pub fn contains(&self, key: Key) -> bool {
        let (byte, bit) = self.place(key);
        self.0[byte] & bit != 0
    }

    /// Whether the position is new.
    pub fn insert(&mut self, key: Key) -> bool {
        let (is_new, (byte, bit)) = (!self.contains(key), self.place(key));
        self.0[byte] |= bit;
        is_new
    }

    fn place(&self, Key(key): Key) -> (usize, u8) {
        let index = ((u128::from(key) * (8 * self.0.len()) as u128) >> 64) as usize;
        (index / 8, 1 << (index % 8))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_new_once_however_it_is_turned() {
        let mut seen = Seen::with_room_for(0);
        let news = [
            "6k1/5pp1/2n5/8/3P4/8/1K3R2/8 w - -",
            "8/1k3r2/8/3p4/8/2N5/5PP1/6K1 b - -",
            "1k6/1pp5/5n2/8/4P3/8/2R3K1/8 w - -",
            "6k1/5pp1/2n5/8/3P4/8/1K3R2/8 b - -",
        ]
        .map(|fen| seen.insert(Key::of(&fen.parse().unwrap())));
        assert_eq!(news, [true, false, false, true]);
    }
}
