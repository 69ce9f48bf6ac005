//! Running the engine and checking what it says.

mod answer;
mod process;

use std::path::PathBuf;

use cinto_movegen::{Game, Position};

pub use answer::{Answer, Info};
pub use process::{Cinto, command, run_script, text_of};

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
pub const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
/// White mates with `a1a8`.
pub const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
pub const ERROR: &str = "info string error: ";

/// The game that `position fen` sets up with this text.
pub fn game(text: &str) -> Game {
    let (fen, moves) = text.split_once(" moves").unwrap_or((text, ""));
    let mut game = Game::new(fen.parse::<Position>().unwrap());
    for word in moves.split_whitespace() {
        game.play(game.position().parse_uci(word).expect(word)).unwrap();
    }
    game
}

/// A file or folder of the public test data.
pub fn test_data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("CINTO_TEST_DATA").expect("CINTO_TEST_DATA is set")).join(name)
}
