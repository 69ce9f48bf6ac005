//! How a game has ended: by the rules, or by the players' own decision.

use cinto_movegen::pgn::{Record, UNFINISHED};
use cinto_movegen::{Color, PieceKind, Position};

use crate::common::quoted;

const TIME_FORFEIT: &str = "time forfeit";

/// Writes the result into the record. `None` is a draw.
pub fn declare(record: &mut Record, winner: Option<Color>) {
    record.set_tag("Result", winner.map_or("1/2-1/2", |winner| ["1-0", "0-1"][winner.index()]));
    record.set_tag("Termination", "normal");
}

/// The side to move is out of time. It loses, unless the other has nothing to mate with.
pub fn declare_flag(record: &mut Record, position: &Position) {
    let (us, them) = (position.side_to_move(), !position.side_to_move());
    let minors = position.by_kind(PieceKind::Knight) | position.by_kind(PieceKind::Bishop);
    let army = position.by_color(them) & !position.by_kind(PieceKind::King);
    let is_harmless = army.is_empty()
        || army == army & minors && !army.several() && !position.by_color(us).several();
    declare(record, (!is_harmless).then_some(them));
    record.set_tag("Termination", TIME_FORFEIT);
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
