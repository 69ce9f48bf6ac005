//! The names of the main openings, by position, so that the order of the moves does not matter.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use cinto_movegen::{Game, Position};

#[derive(Clone, Copy)]
pub struct Opening {
    /// From the Encyclopaedia of Chess Openings (ECO).
    pub code: &'static str,
    /// The family, and after a colon the variation.
    pub name: &'static str,
}

/// A row of the table.
pub struct Named {
    pub opening: Opening,
    /// In standard notation, with a space between them.
    pub moves: &'static str,
    /// Of the position after each.
    pub keys: Vec<u64>,
}

/// In the order of the codes.
pub static TABLE: LazyLock<Vec<Named>> = LazyLock::new(|| {
    let named = |row: &'static str| {
        let (name, moves) = row[4..].split_once(" = ").expect("each row has moves");
        let play = |position: &mut Position, text| {
            position.advance(position.parse_san(text).expect(row));
            Some(position.key())
        };
        let keys = moves.split(' ').scan(Position::default(), play).collect();
        Named { opening: Opening { code: &row[..3], name }, moves, keys }
    };
    include_str!("names.txt").lines().map(named).collect()
});

/// Every position of the table's lines. Those on the way to a named one have no name.
static POSITIONS: LazyLock<HashMap<u64, Option<Opening>>> = LazyLock::new(|| {
    let on_the_way = TABLE.iter().flat_map(|row| &row.keys).map(|&key| (key, None));
    on_the_way.chain(TABLE.iter().map(|row| (row.goal(), Some(row.opening)))).collect()
});

impl Named {
    pub fn goal(&self) -> u64 {
        self.keys[self.keys.len() - 1]
    }
}

impl Opening {
    /// The last one that a game has reached, and the plies after which it was in the table for the
    /// last time.
    pub fn of(game: &Game) -> Option<(Self, usize)> {
        let (mut opening, mut plies) = (None, 0);
        for (ply, (position, mv)) in (1..).zip(game.history()) {
            if let Some(named) = POSITIONS.get(&position.play_unchecked(mv).key()) {
                (opening, plies) = (named.or(opening), ply);
            }
        }
        opening.map(|opening| (opening, plies))
    }

    /// Each name once, in the order of the alphabet.
    pub fn names() -> BTreeSet<&'static str> {
        TABLE.iter().map(|row| row.opening.name).collect()
    }

    pub fn family(self) -> &'static str {
        self.name.split(':').next().unwrap_or(self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opening_is_known_in_any_order_of_moves_and_no_two_rows_share_a_position() {
        let mut game = Game::default();
        for text in "c4 e6 Nc3 Nf6 d4 Bb4 h4 h5".split(' ') {
            game.play(game.position().parse_san(text).unwrap()).unwrap();
        }
        let (opening, plies) = Opening::of(&game).unwrap();
        assert_eq!((opening.code, opening.name, plies), ("E20", "Nimzo-Indian Defense", 6));
        assert_eq!(POSITIONS.values().flatten().count(), TABLE.len());
        assert!(TABLE.is_sorted_by_key(|row| row.opening.code));
    }
}
