//! The names of the main openings, by position, so that the order of the moves does not matter.

use std::collections::HashMap;
use std::sync::LazyLock;

use cinto_movegen::{Game, Position};

#[derive(Clone, Copy)]
pub struct Opening {
    /// From the Encyclopaedia of Chess Openings (ECO).
    pub code: &'static str,
    /// The family, and after a colon the variation.
    pub name: &'static str,
}

/// Every position of the table's lines. Those on the way to a named one have no name.
static POSITIONS: LazyLock<HashMap<u64, Option<Opening>>> = LazyLock::new(|| {
    let mut positions = HashMap::new();
    for row in include_str!("names.txt").lines() {
        let (name, moves) = row[4..].split_once(" = ").expect("each row has moves");
        let mut position = Position::default();
        for text in moves.split(' ') {
            position.advance(position.parse_san(text).expect(row));
            positions.entry(position.key()).or_default();
        }
        positions.insert(position.key(), Some(Opening { code: &row[..3], name }));
    }
    positions
});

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
        assert_eq!(POSITIONS.values().flatten().count(), include_str!("names.txt").lines().count());
    }
}
