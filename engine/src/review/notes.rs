//! A review in plain words. It says nothing rather than something false.

use cinto_movegen::{Move, Position};
use cinto_search::Score;
use cinto_search::exchange::immediate_gain;

use super::motifs::{self, Motif, lasting_gain};
use super::{Mark, Review};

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
            Motif::Capture(square) if motifs::hangs(&child, line[0]) => {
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
        let is_missed = motif != Motif::Capture(self.played.to());
        is_missed.then(|| format!("It misses a move that {}", motif.describe(&self.position)))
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

#[cfg(test)]
mod tests {
    use super::super::Opinion;
    use super::motifs::tests::line;
    use super::*;

    fn reason(fen: &str, played: &str, better: &str) -> Option<String> {
        let position = fen.parse().unwrap();
        let opinion = |line| Opinion { score: Score::Centipawns(0), line, is_certain_draw: false };
        let mut replies = line(position, played);
        let played = replies.remove(0);
        let (before, after) = (opinion(line(position, better)), opinion(replies));
        Review { position, played, before, after, mark: Some(Mark::Mistake), findable: None }
            .reason()
    }

    #[test]
    fn a_capture_is_not_missed_if_another_piece_made_it() {
        let fen = "4k3/8/8/8/8/r1N5/4b3/4K3 w";
        assert_eq!(reason(fen, "Kxe2 Kd7 Kd2 Ra8 Na4 Rxa4 Kd3", "Nxe2 Kd7 Kd2"), None);
    }

    #[test]
    fn a_guarded_piece_hangs_only_to_a_cheaper_one() {
        assert_eq!(
            reason("4k3/8/4pn2/8/8/2N5/6B1/3RK3 b", "Nd5 Nxd5 exd5 Bxd5 Ke7 Ke2", "Ke7 Ke2")
                .unwrap(),
            "It allows Nxd5, which takes the knight on d5 and wins material"
        );
        assert_eq!(
            reason("4k3/8/4p3/8/4P3/2N5/8/4K3 w", "Nd5 exd5 exd5 Kd7", "Kd2 Kd7").unwrap(),
            "It leaves the knight on d5 hanging, and exd5 wins material"
        );
    }
}
