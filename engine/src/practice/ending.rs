//! How a game has ended: by the rules, or by the players' own decision.

use cinto_files::quoted;
use cinto_movegen::pgn::{Record, UNFINISHED};
use cinto_movegen::{Color, Position};

const TIME_FORFEIT: &str = "time forfeit";
/// How far forced moves are followed after a flag has fallen.
const FORCED_PLIES: u32 = 6;

/// Writes the result into the record. `None` is a draw.
pub fn declare(record: &mut Record, winner: Option<Color>) {
    record.set_tag("Result", winner.map_or("1/2-1/2", |winner| ["1-0", "0-1"][winner.index()]));
    record.set_tag("Termination", "normal");
}

/// The side to move is out of time. It loses only if the other could still mate (FIDE 6.9).
pub fn declare_flag(record: &mut Record, position: &Position) {
    let them = !position.side_to_move();
    declare(record, could_win(position, them, FORCED_PLIES).then_some(them));
    record.set_tag("Termination", TIME_FORFEIT);
}

pub fn is_on_time(record: &Record) -> bool {
    record.tag("Termination").is_some_and(|cause| cause == TIME_FORFEIT)
}

/// False if every way to play the next plies ends the game otherwise, or leaves too little to mate.
fn could_win(position: &Position, side: Color, plies: u32) -> bool {
    let moves = position.legal_moves();
    if moves.is_empty() {
        return position.in_check() && position.side_to_move() != side;
    }
    let goes_on = |&mv| could_win(&position.play_unchecked(mv), side, plies - 1);
    !position.cannot_mate(side) && (plies == 0 || moves.iter().any(goes_on))
}

/// Makes the result say what the rules say of the board, which may be that the game goes on.
pub fn follow_the_rules(record: &mut Record) {
    match record.game().outcome() {
        Some(outcome) => declare(record, outcome.winner()),
        None => {
            record.set_tag("Result", UNFINISHED);
            record.remove_tag("Termination");
        }
    }
}

/// `None` while the game goes on.
pub fn describe(record: &Record) -> Option<String> {
    let outcome = record.game().outcome();
    let winner = match record.result() {
        UNFINISHED => return outcome.map(|outcome| outcome.to_string()),
        "1-0" => Some(Color::White),
        "0-1" => Some(Color::Black),
        _ => None,
    };
    // Elsewhere a draw has to be claimed, so a game may have been lost in a drawn position.
    if let Some(outcome) = outcome.filter(|outcome| outcome.winner() == winner) {
        return Some(outcome.to_string());
    }
    let verdict = winner.map_or("Draw".to_owned(), |winner| format!("{winner} wins"));
    Some(match record.tag("Termination") {
        Some(cause) if cause.eq_ignore_ascii_case("normal") => {
            format!("{verdict} by {}", if winner.is_some() { "resignation" } else { "agreement" })
        }
        Some(cause) if cause == TIME_FORFEIT => format!("{verdict} on time"),
        Some(cause) => format!("{verdict}: {}", quoted(&cause)),
        None => verdict,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fallen_flag_loses_only_where_a_mate_could_follow() {
        for (fen, result) in [
            ("8/6k1/3b4/8/2R5/5K2/8/8 w", "1/2-1/2"),
            ("8/6k1/3b4/8/2N5/5K2/8/8 w", "0-1"),
            ("8/6k1/3n4/8/2Q5/5K2/8/8 w", "1/2-1/2"),
            ("8/6k1/3n4/8/2R5/5K2/8/8 w", "0-1"),
            ("8/6k1/3b1b2/8/2R5/5K2/8/8 w", "1/2-1/2"),
            ("8/6k1/3bb3/8/8/5K2/8/8 w", "0-1"),
            // White's only move takes the queen.
            ("k7/8/8/8/8/8/1q5P/K7 w", "1/2-1/2"),
        ] {
            let mut record = Record::default();
            declare_flag(&mut record, &fen.parse().unwrap());
            assert_eq!(record.result(), result, "{fen}");
        }
    }
}
