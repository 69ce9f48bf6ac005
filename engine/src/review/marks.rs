//! What a move gets, from the scores before and after it. The rules are those of lichess.org.

use cinto_movegen::{Move, Position};
use cinto_search::Score::{self, Centipawns, Mate};
use cinto_search::exchange::immediate_gain;

use super::cause::Reason;
use super::variation::Variation;

/// Scores from here up are tablebase wins.
pub const TABLEBASE_WIN: i32 = 19_001;
/// In a lopsided game, a move that loses this much in both score and material is still pointed out.
pub const GIVEAWAY: i32 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 4] = [Self::Good, Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// `before` is the mover's score, and `after` the opponent's.
    pub fn between(before: Score, after: Score) -> Option<Self> {
        // A mate matters less where the game is decided without it.
        let by_lead = |lead| match lead {
            TABLEBASE_WIN.. => None,
            1000.. => Some(Self::Inaccuracy),
            701.. => Some(Self::Mistake),
            _ => Some(Self::Blunder),
        };
        match (before, after) {
            (_, Mate(..=0)) | (Mate(..=0), _) => None,
            (Mate(_), Mate(_)) => Some(Self::Blunder),
            (Mate(_), Centipawns(lead)) | (Centipawns(lead), Mate(_)) => by_lead(-lead),
            _ => match loss(before, after) {
                15.0.. => Some(Self::Blunder),
                10.0.. => Some(Self::Mistake),
                5.0.. => Some(Self::Inaccuracy),
                _ => None,
            },
        }
    }

    pub fn glyph(self) -> u16 {
        [1, 6, 2, 4][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Good move", "Inaccuracy", "Mistake", "Blunder"][self as usize]
    }
}

/// In points of winning chance, given the mover's score and then the opponent's.
pub fn loss(before: Score, after: Score) -> f32 {
    100.0 * (before.winning_chance() + after.winning_chance() - 1.0)
}

/// The same in centipawns. Where there is a mate, there is no such figure.
pub fn centipawns_lost(before: Score, after: Score) -> Option<i32> {
    match (before, after) {
        (Centipawns(ours), Centipawns(theirs)) => Some(ours + theirs),
        _ => None,
    }
}

/// What a search says of a position, for the side to move.
#[derive(Clone)]
pub struct Opinion {
    pub score: Score,
    pub line: Vec<Move>,
    /// By the rules, by a rule of the ending, or by the tablebases.
    pub is_certain_draw: bool,
}

impl Opinion {
    /// From 0 to 100.
    pub fn chance(&self) -> f32 {
        100.0 * self.score.winning_chance()
    }

    pub fn best(&self) -> Option<Move> {
        self.line.first().copied()
    }

    /// As seen by the side that has just made this move.
    pub fn after(&self, mv: Move) -> Self {
        let score = match self.score {
            Centipawns(lead) => Centipawns(-lead),
            Mate(moves @ ..=0) => Mate(1 - moves),
            Mate(moves) => Mate(-moves),
        };
        Self { score, line: [&[mv], &self.line[..]].concat(), ..*self }
    }

    /// Higher for a better score.
    pub fn rank(&self) -> i32 {
        match self.score {
            Centipawns(lead) => lead,
            Mate(moves @ 1..) => 100_000 - moves,
            Mate(moves) => -100_000 - moves,
        }
    }
}

/// One move, and what it did to the game.
#[derive(Clone)]
pub struct Review {
    pub position: Position,
    pub played: Move,
    /// Before the move, and after it for the opponent.
    pub before: Opinion,
    pub after: Opinion,
    pub mark: Option<Mark>,
    /// A move with no mark has one only if it gives a piece away in a lopsided game.
    pub reason: Option<Reason>,
    /// The player's rating, and the share of such players who would find the best move.
    pub findable: Option<(u32, f32)>,
}

impl Review {
    /// With no mark yet.
    pub fn new(position: Position, played: Move, before: Opinion, after: Opinion) -> Self {
        Self { position, played, before, after, mark: None, reason: None, findable: None }
    }

    /// The move that should have been played, if there is a fault to find with this one.
    pub fn better(&self) -> Option<Move> {
        self.before.best().filter(|_| self.mark > Some(Mark::Good) || self.reason.is_some())
    }

    /// Whether it allows a short mate or gives a piece away, whatever that does to the winning chances.
    pub fn gives_much_away(&self) -> bool {
        let taken = immediate_gain(&self.position, self.played);
        let punishment = self.reason.as_ref().and_then(Reason::punishment);
        punishment
            .is_some_and(|win| win.mate.map_or(win.gain - taken >= GIVEAWAY, |moves| moves <= 2))
    }

    /// In points of winning chance.
    pub fn loss(&self) -> f32 {
        loss(self.before.score, self.after.score).max(0.0)
    }

    pub(super) fn better_line(&self) -> Variation {
        Variation::new(&self.position, self.before.line.iter().copied())
    }

    /// The move, and the best play after it.
    pub(super) fn played_line(&self) -> Variation {
        Variation::new(&self.position, self.after.after(self.played).line)
    }

    /// The same without the move.
    pub(super) fn replies(&self) -> Variation {
        Variation::new(&self.position.play_unchecked(self.played), self.after.line.iter().copied())
    }
}

#[cfg(test)]
impl Review {
    /// From the line that was played and the better one, each with the mover's lead in it.
    pub fn parse(fen: &str, lines: [(&str, i32); 2]) -> Self {
        let [played, better] =
            lines.map(|(moves, lead)| (Variation::parse(fen, moves).moves, lead));
        let opinion = |line: &[Move], lead| Opinion {
            score: Centipawns(lead),
            line: line.into(),
            is_certain_draw: false,
        };
        let (before, after) = (opinion(&better.0, better.1), opinion(&played.0[1..], -played.1));
        Self::new(fen.parse().unwrap(), played.0[0], before, after)
    }
}

#[cfg(test)]
mod tests {
    use super::Mark::*;
    use super::*;

    #[test]
    fn a_mate_that_is_lost_or_allowed_is_marked_by_what_is_left_without_it() {
        for (before, after, expected) in [
            (Mate(3), Centipawns(-1000), Some(Inaccuracy)),
            (Mate(3), Centipawns(-701), Some(Mistake)),
            (Mate(3), Centipawns(-700), Some(Blunder)),
            (Mate(3), Mate(1), Some(Blunder)),
            (Mate(3), Mate(-9), None),
            (Mate(3), Centipawns(-19_990), None),
            (Centipawns(-1000), Mate(2), Some(Inaccuracy)),
            (Centipawns(-800), Mate(2), Some(Mistake)),
            (Centipawns(-600), Mate(2), Some(Blunder)),
            (Mate(-5), Mate(1), None),
            (Centipawns(0), Centipawns(54), None),
            (Centipawns(0), Centipawns(55), Some(Inaccuracy)),
        ] {
            assert_eq!(Mark::between(before, after), expected, "{before:?} {after:?}");
        }
    }
}
