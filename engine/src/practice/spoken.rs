//! Moves as people type them: with spaces, with a number, or in words.

use cinto_files::{quoted, words};
use cinto_movegen::MovePattern;

/// Castling, on whichever side it can be done.
pub const CASTLE: &str = "castle";

/// The move in notation, or [`CASTLE`]. `Ok(None)` if it is nothing like a move.
pub fn move_text(line: &str) -> Result<Option<String>, String> {
    let lower = line.to_lowercase();
    let is_castling = words(&lower).any(|word| ["castle", "castles", "castling"].contains(&word));
    let says = |names: [&str; 2]| names.iter().any(|name| lower.contains(name));
    let text: String = match () {
        () if is_castling && says(["queen", "long"]) => "O-O-O".into(),
        () if is_castling && says(["king", "short"]) => "O-O".into(),
        () if is_castling => return Ok(Some(CASTLE.into())),
        () => words(line).map(in_notation).collect(),
    };
    let unnumbered = text.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    let text = if unnumbered.starts_with('.') { unnumbered.trim_start_matches('.') } else { &text };
    match MovePattern::readings(text).next() {
        Some(_) => Ok(Some(text.to_owned())),
        None if MovePattern::readings(&text.to_ascii_lowercase()).next().is_some() => Err(format!(
            "{} begins with no piece's letter. Those are K, Q, R, B and N; a pawn's file is small.",
            quoted(text)
        )),
        None => Ok(None),
    }
}

fn in_notation(word: &str) -> &str {
    match &word.to_lowercase()[..] {
        "king" => "K",
        "queen" => "Q",
        "rook" => "R",
        "bishop" => "B",
        "knight" => "N",
        "pawn" => "P",
        "takes" | "captures" => "x",
        "to" | "from" | "on" | "the" | "check" => "",
        _ => word,
    }
}
