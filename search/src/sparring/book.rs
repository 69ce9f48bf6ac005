//! How often people of each rating have played each move, in the positions that many games reach.

use cinto_movegen::{Move, Position};

use super::curve::at;

/// Games are counted at these ratings, and in a straight line between them.
pub const RATINGS: [u32; 6] = [800, 1200, 1600, 2000, 2400, 2800];
/// Where the book has a position, the policy counts for as much as this many games.
const POLICY_GAMES: f32 = 8.0;
/// A count is stored as a byte, in this many steps for each doubling of its sum with the second.
const STEPS: f32 = 12.0;
const LEAST: f32 = 1.0 / 64.0;

/// One move of one position.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The upper half of the position's key.
    key: u32,
    /// Zero for all those of its moves that have no entry.
    move_bits: u16,
    counts: [u8; RATINGS.len()],
}

impl Entry {
    /// Its size in a file.
    pub const BYTES: usize = 12;

    /// With the games at each of [`RATINGS`]. `None` stands for all the moves that have no entry.
    pub fn new(key: u64, mv: Option<Move>, games: [f32; RATINGS.len()]) -> Self {
        let counts = games.map(|games| (STEPS * (1.0 + games / LEAST).log2()).round() as u8);
        Self { key: (key >> 32) as u32, move_bits: mv.map_or(0, Move::to_bits), counts }
    }

    fn games(&self, rating: u32) -> f32 {
        let games = |count| LEAST * ((f32::from(count) / STEPS).exp2() - 1.0);
        let curve = std::array::from_fn(|index| (RATINGS[index], games(self.counts[index])));
        at::<{ RATINGS.len() }>(&curve, rating)
    }
}

/// People's openings.
#[derive(Default)]
pub struct Book(Vec<Entry>);

impl Book {
    /// The entries may be in any order.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|entry| (entry.key, entry.move_bits));
        Self(entries)
    }

    /// Turns the policy's chances for these moves into people's proportions, the more so the more
    /// games have reached the position.
    pub fn blend(&self, position: &Position, moves: &[Move], rating: u32, chances: &mut [f32]) {
        let key = (position.key() >> 32) as u32;
        let rest = &self.0[self.0.partition_point(|entry| entry.key < key)..];
        let entries = &rest[..rest.partition_point(|entry| entry.key == key)];
        let games = |bits| {
            let entry = entries.iter().find(|entry| entry.move_bits == bits);
            entry.map_or(0.0, |entry| entry.games(rating))
        };
        for (chance, mv) in chances.iter_mut().zip(moves) {
            *chance = games(mv.to_bits()) + (games(0) + POLICY_GAMES) * *chance;
        }
        let total: f32 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = (self.0.len() as u32).to_le_bytes().to_vec();
        for Entry { key, move_bits, counts } in &self.0 {
            bytes.extend([&key.to_le_bytes()[..], &move_bits.to_le_bytes(), counts].concat());
        }
        bytes
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (entries, []) = rest.as_chunks::<{ Entry::BYTES }>() else { return None };
        let entry = |&[a, b, c, d, low, high, counts @ ..]: &[u8; Entry::BYTES]| Entry {
            key: u32::from_le_bytes([a, b, c, d]),
            move_bits: u16::from_le_bytes([low, high]),
            counts,
        };
        (entries.len() == u32::from_le_bytes(*length) as usize)
            .then(|| Self::new(entries.iter().map(entry).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_games_outweigh_the_policy_and_a_few_fade_into_it() {
        let start = Position::default();
        let moves = ["e4", "d4"].map(|text| start.parse_san(text).unwrap());
        let book = Book::new(vec![
            Entry::new(start.key(), Some(moves[0]), [0.0, 3000.0, 1000.0, 8.0, 0.0, 0.0]),
            Entry::new(start.key(), Some(moves[1]), [0.0, 1000.0, 3000.0, 0.0, 0.0, 0.0]),
        ]);
        let book = Book::from_bytes(&book.to_bytes()).unwrap();
        for (rating, expected) in [(1200, 0.75), (1400, 0.5), (2000, 0.55), (2800, 0.1)] {
            let mut chances = [0.1, 0.9];
            book.blend(&start, &moves, rating, &mut chances);
            assert!((chances[0] - expected).abs() < 0.02, "{rating}: {chances:?}");
        }
    }
}
