//! A review in plain words. It says nothing rather than something false.

use cinto_movegen::{Move, Position};
use cinto_search::Score;
use cinto_search::exchange::immediate_gain;

use super::motifs::{self, Motif, lasting_gain};
use super::{Mark, Review};

/// How Cinto's comments begin, which is how it knows them again.
pub const NOTE_PREFIX: &str = "Cinto";
/// The comment on the first move of a variation that Cinto has written.
pub const BETTER_LINE: &str = "Cinto's line";
/// Longer mates are not spelt out.
const LONGEST_MATE: i32 = 8;
/// Scores from here up are tablebase wins.
const TABLEBASE_WIN: i32 = 19_001;
/// A reason must account for a pawn at least, and for a blunder's more than that.
const STAKES: [i32; 2] = [100, 200];

impl Review {
    /// The mark, why it is given, and the better move. `None` where there is nothing to say.
    pub fn note(&self) -> Option<String> {
        let people = self.findable.map(|(rating, share)| match (100.0 * share).round() {
            ..1.0 => format!("fewer than 1% of players rated {rating} would find it"),
            percent => {
                format!("about {:.0}% of players rated {rating} would find it", percent.min(99.0))
            }
        });
        if self.mark == Some(Mark::Good) {
            return Some(format!("{}: {}.", Mark::Good.name(), people?));
        }
        let better = san(&self.position, self.better()?);
        let sentences = [
            self.mark.map(|mark| mark.name().to_owned()),
            self.reason(),
            Some(format!(
                "Better was {better}{}",
                people.map(|people| format!("; {people}")).unwrap_or_default()
            )),
        ];
        Some(
            sentences
                .into_iter()
                .flatten()
                .map(|sentence| sentence + ".")
                .collect::<Vec<_>>()
                .join(" "),
        )
    }

    /// Why the move is bad, without giving the better one away, where the board can show it.
    pub fn reason(&self) -> Option<String> {
        self.allowed_mate()
            .or_else(|| {
                self.missed_mate()
                    .filter(|&moves| moves <= LONGEST_MATE)
                    .map(|moves| format!("There was a mate in {moves}"))
            })
            .or_else(|| self.spoilt_win())
            .or_else(|| self.lost_material())
            .or_else(|| self.missed_material())
    }

    fn child(&self) -> Position {
        self.position.play_unchecked(self.played)
    }

    fn allowed_mate(&self) -> Option<String> {
        let reply = san(&self.child(), *self.after.line.first()?);
        match self.after.score {
            Score::Mate(1) => Some(format!("It allows mate by {reply}")),
            Score::Mate(moves @ 2..=LONGEST_MATE) => {
                Some(format!("It allows a mate in {moves}, beginning with {reply}"))
            }
            _ => None,
        }
    }

    fn spoilt_win(&self) -> Option<String> {
        let child = self.child();
        let was_won =
            matches!(self.before.score, Score::Mate(1..) | Score::Centipawns(TABLEBASE_WIN..));
        Some(match () {
            () if !self.after.is_certain_draw || self.before.chance() < 65.0 => return None,
            () if child.is_stalemate() => "It gives stalemate".to_owned(),
            () if was_won => "It turns a won game into a draw".to_owned(),
            () => "After it the game is a certain draw".to_owned(),
        })
    }

    fn stake(&self) -> i32 {
        STAKES[usize::from(self.mark == Some(Mark::Blunder))]
    }

    /// The reply must win more than the move took, and more than the better line gives up.
    fn lost_material(&self) -> Option<String> {
        let (child, line) = (self.child(), &self.after.line);
        let taken = immediate_gain(&self.position, self.played);
        let lost_anyway = -lasting_gain(&self.position, &self.before.line)?.min(0);
        let motif = motifs::find(&child, line, taken + lost_anyway + self.stake())?;
        let reply = san(&child, line[0]);
        Some(match motif {
            Motif::Capture(square) => {
                format!(
                    "It leaves the {} on {square} hanging, and {reply} wins material",
                    child.piece_at(square)?.kind()
                )
            }
            motif => format!("It allows {reply}, which {}", motif.describe(&child)),
        })
    }

    /// The better line must win more than the move that was played does.
    fn missed_material(&self) -> Option<String> {
        let played = [&[self.played], &self.after.line[..]].concat();
        let won_anyway = lasting_gain(&self.position, &played)?.max(0);
        let motif = motifs::find(&self.position, &self.before.line, won_anyway + self.stake())?;
        Some(format!("It misses a move that {}", motif.describe(&self.position)))
    }
}

/// A legal move in standard notation.
pub fn san(position: &Position, mv: Move) -> String {
    position.san(mv).expect("the move is legal")
}

/// As in "12." for White and "12..." for Black.
pub fn move_number(position: &Position) -> String {
    format!("{}{}", position.fullmove_number(), [".", "..."][position.side_to_move().index()])
}

pub fn numbered(position: &Position, mv: Move) -> String {
    format!("{} {}", move_number(position), san(position, mv))
}
