//! A game, from the FEN and moves that a client or the command line gives.

use anyhow::{Context, Result};
use cinto_files::{quoted, warn};
use cinto_movegen::{Game, Move, MoveError, Position, Variant};

/// Without a FEN, the game begins as usual.
pub fn read_game<'a>(fen: Option<&str>, moves: impl Iterator<Item = &'a str>) -> Result<Game> {
    let mut game = fen.map(Game::from_fen).transpose().context("bad FEN")?.unwrap_or_default();
    for (number, text) in (1..).zip(moves) {
        let mv = read_move(game.position(), text).with_context(|| {
            format!("{}, move {number} of the list, in {}", quoted(text), game.position())
        })?;
        game.play(mv)?;
    }
    Ok(game)
}

/// A move in coordinates, or castling as `O-O`, as old versions of Arena send it in Chess960.
pub fn read_move(position: &Position, text: &str) -> Result<Move, MoveError> {
    let is_castling = ["O-O", "0-0"].iter().any(|sign| text.to_uppercase().starts_with(sign));
    if is_castling { position.parse_san(text) } else { position.parse_uci(text) }
}

/// Says on standard error where a FEN's castling rights are not taken at their word.
pub fn warn_of_castling(fen: &str, variant: Variant) {
    Position::castling_notes(fen, variant).iter().for_each(|note| warn(&format!("note: {note}")));
}
