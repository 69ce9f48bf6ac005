//! Tests of the public interface.

mod notation;
mod oracle;
mod perft;
mod pgn;
mod random;
mod rules;

use cinto_movegen::{Game, Position};

fn position(fen: &str) -> Position {
    fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"))
}

fn play(start: Position, moves: &str) -> Game {
    let mut game = Game::new(start);
    for text in moves.split_whitespace() {
        game.play(game.position().parse_san(text).expect(text)).unwrap();
    }
    game
}
