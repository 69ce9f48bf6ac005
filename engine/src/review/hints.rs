//! Help with a position: what the opponent threatens, and what to look for.

use cinto_movegen::{Game, Move, PieceKind};
use cinto_search::exchange::wins_at_least;

use super::cause::Win;
use super::judge::Judge;
use super::marks::{Opinion, centipawns_lost};
use super::variation::Variation;
use super::wording::haul;

/// A longer mate is no help to hear of.
const LONGEST_MATE: i32 = 5;
/// To pass must cost this many centipawns, or nothing is threatened.
const LEAST_THREAT: i32 = 70;

impl Judge {
    /// What the opponent would do if it were their move, and that move. `opinion` is of the position.
    pub fn threat(&mut self, game: &Game, opinion: &Opinion) -> Option<(String, Move)> {
        let passed = game.position().pass()?;
        let (them, free) =
            (passed.side_to_move(), self.opinion(&Game::new(passed), 2.0, Vec::new()));
        let win = Win::of(&Variation::new(&passed, free.line.iter().copied()), free.score, 100)?;
        let is_real = match win.mate {
            Some(moves) => moves <= LONGEST_MATE,
            None => {
                centipawns_lost(opinion.score, free.score).is_none_or(|lost| lost >= LEAST_THREAT)
            }
        };
        let text = format!("{them} threatens {}.", win.describe(true, haul(&win.line, them, true)));
        is_real.then(|| {
            (text.replacen("threatens a hanging", "is attacking a hanging", 1), win.line.moves[0])
        })
    }
}

impl Opinion {
    /// What to look for in the game's position, without giving the move away.
    pub fn idea(&self, game: &Game) -> String {
        let position = game.position();
        let Some(best) = self.best() else { return "There is no move".to_owned() };
        let mover = position.moved(best).kind();
        let flees = position.pass().is_some_and(|passed| {
            let is_threat = |&mv: &Move| mv.to() == best.from() && wins_at_least(&passed, mv, 1);
            passed.noisy_moves().iter().any(is_threat)
        });
        match Win::of(&Variation::new(position, self.line.iter().copied()), self.score, 100) {
            Some(win) if win.mate.is_none_or(|moves| moves <= LONGEST_MATE) => {
                return format!("Look for {}", win.headline(true));
            }
            _ if position.in_check() => "Choose with care how to meet the check",
            _ if flees => "One of your men has to move",
            _ if best.is_castling() => "See to your king's safety",
            _ if position.is_noisy(best) => "Look at the captures",
            _ if position.play_unchecked(best).in_check() => "Look at the checks",
            _ if mover == PieceKind::Pawn => "A pawn move is best",
            _ => "Find a better square for a piece",
        }
        .to_owned()
    }
}
