//! A position as plain text.

use std::cmp::Ordering;

use cinto_movegen::{Piece, Position, Square};
use cinto_search::{Explanation, Wdl};

use super::format;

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

/// The board with what each piece is worth to its owner, and then what the score rests on.
pub fn evaluation(position: &Position, explanation: &Explanation) -> String {
    let cell = |square: Square| match (position.piece_at(square), explanation.worth[square.index()])
    {
        (None, _) => ".".to_owned(),
        (Some(piece), None) => piece.letter().to_string(),
        (Some(piece), Some(worth)) => format!("{}{:+.2}", piece.letter(), f64::from(worth) / 100.0),
    };
    let row = |label: &str, cells: [String; 8]| {
        let cells = cells.map(|cell| format!(" {cell:<7}"));
        format!("{label:1} {}", cells.concat()).trim_end().to_owned()
    };
    let mut lines =
        vec!["What the network would take from its owner's score without each piece:".into()];
    for rank in (0..8).rev() {
        lines.push(row(
            &(rank + 1).to_string(),
            std::array::from_fn(|file| cell(Square::new(file as u8, rank))),
        ));
    }
    lines.push(row("", ["a", "b", "c", "d", "e", "f", "g", "h"].map(String::from)) + "\n");

    let (us, Wdl { win, draw, loss }) = (position.side_to_move(), explanation.wdl);
    lines.extend(explanation.rule.map(|rule| format!("Ending: {rule}")));
    lines.extend(explanation.tablebase.map(|result| match result {
        Ordering::Greater => format!("Tablebase: {us} wins"),
        Ordering::Equal => "Tablebase: draw".to_owned(),
        Ordering::Less => format!("Tablebase: {} wins", !us),
    }));
    let [win, draw, loss] = [win, draw, loss].map(|share| f64::from(share) / 10.0);
    lines.push(format!("Chances for {us}: win {win:.1}%, draw {draw:.1}%, loss {loss:.1}%"));
    lines.push(format!("Evaluation: {} for {us}", format::score(explanation.score)));
    lines.join("\n")
}
