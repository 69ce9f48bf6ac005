//! A position as plain text.

use cinto_movegen::{Piece, Position, Square};

/// The board from White's side, the FEN, and who gives check.
pub fn diagram(position: &Position) -> String {
    let mut lines = Vec::new();
    for rank in (0..8).rev() {
        let symbol = |file| position.piece_at(Square::new(file, rank)).map_or('.', Piece::letter);
        let row: String = (0..8).flat_map(|file| [' ', symbol(file)]).collect();
        lines.push(format!("{} {row}", rank + 1));
    }
    lines.push("   a b c d e f g h\n".to_owned());
    lines.push(format!("Fen: {position}"));
    let checkers: String = position.checkers().into_iter().map(|from| format!(" {from}")).collect();
    lines.push(format!("Checkers:{checkers}"));
    lines.join("\n")
}
