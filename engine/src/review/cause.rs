//! Why a move is bad, as a value. The terminal makes a sentence of it, and the page an arrow.

use cinto_movegen::{Move, Square};
use cinto_search::Score::{self, Mate};
use cinto_search::exchange::wins_at_least;

use super::facts::Fact;
use super::kinds::Kind;
use super::tactics::{self, Man, Tactic, is_back_rank_mate};
use super::variation::Variation;

/// A longer mate is not the lesson, if material is won on the way.
const SHORT_MATE: i32 = 4;
/// A win of material with no name should be plain within this many plies.
const PLAIN_PLIES: usize = 5;
/// More in one note would only confuse.
pub const NAMED_TACTICS: usize = 3;
/// No mate is shown further than this many plies.
const LONGEST_LINE: usize = 25;

#[derive(Clone)]
pub struct Reason {
    pub cause: Cause,
    /// Whether it lies in the better line, and not in the reply to the move.
    pub is_missed: bool,
    /// Whether the reply was threatened before the move.
    pub was_threatened: bool,
    /// What the better line wins, if the move both allows and misses something.
    pub also_missed: Option<Win>,
}

#[derive(Clone)]
pub enum Cause {
    Win(Win),
    Stalemate(usize),
    /// With the plies that show it, as for a stalemate.
    PerpetualCheck(usize),
    /// The first move of the line takes a man for nothing, though the count may be level again later.
    Capture,
    /// With the last of so many plies, a king gives up castling.
    DisplacedKing(usize),
    /// The mover's piece goes for one that is worth as much.
    Trade {
        given: Man,
        had: Man,
        plies: usize,
    },
    /// A piece has to move again: it is attacked, or does best to go back.
    Tempo {
        is_attacked: bool,
    },
    /// What the first move of the line would go on to win, if it were not answered.
    Threat(Win),
    Fact(Fact),
    Ending {
        before: Prospect,
        after: Prospect,
        is_certain: bool,
    },
}

/// How the side that starts a line mates, or wins material.
#[derive(Clone)]
pub struct Win {
    /// Cut where it has made its point.
    pub line: Variation,
    /// In moves.
    pub mate: Option<i32>,
    /// In centipawns of material.
    pub gain: i32,
    /// The one to name first, and then those that help it.
    pub tactics: Vec<Tactic>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Prospect {
    Lost,
    Worse,
    Drawn,
    Better,
    Won,
}

impl Win {
    /// What a line with this score achieves, if that is mate or at least `stake`.
    pub fn of(line: &Variation, score: Score, stake: i32) -> Option<Self> {
        let mate = if let Mate(moves @ 1..) = score { Some(moves) } else { None };
        let payoff = line.payoff(stake).filter(|payoff| match mate {
            Some(moves) => moves > SHORT_MATE && payoff.gain >= 300 && payoff.plies <= 4,
            None => true,
        });
        // With no tactic to it, what a long line wins is as likely the search's whim as the point.
        let payoff = payoff.and_then(|payoff| {
            let is_clear =
                payoff.plies <= PLAIN_PLIES || !tactics::find(&line.cut(payoff.plies)).is_empty();
            let is_forced = line.at(0).is_noisy(line.moves[0]) || line.at(1).in_check();
            if is_clear {
                Some(payoff)
            } else {
                line.payoff_by(PLAIN_PLIES, stake).or(is_forced.then_some(payoff))
            }
        });
        let payoff = payoff.filter(|payoff| !is_gift(&line.cut(payoff.plies)));
        let (line, mate, gain) = match payoff {
            Some(payoff) => (line.cut(payoff.plies), None, payoff.gain),
            None => (line.cut(LONGEST_LINE), Some(mate?), 0),
        };
        let mut tactics = tactics::find(&line);
        // On the way to a long mate, men are taken and attacked by the by.
        tactics.retain(|it| match mate {
            Some(..=SHORT_MATE) => it.kind != Kind::TrappedPiece,
            Some(_) => it.kind == Kind::Promotion && it.ply <= PLAIN_PLIES,
            None => true,
        });
        Some(Self { line, mate, gain, tactics })
    }

    /// Whether it has no name but that material is won.
    pub fn is_plain(&self) -> bool {
        self.mate.is_none() && self.tactics.is_empty()
    }

    pub fn kind(&self) -> Kind {
        match (self.mate, self.tactics.first()) {
            (Some(_), _) if is_back_rank_mate(self.line.end()) => Kind::BackRankMate,
            (Some(_), _) => Kind::Mate,
            (None, Some(tactic)) => tactic.kind,
            (None, None) if self.is_exchange() => Kind::LosingExchange,
            (None, None) => Kind::Material,
        }
    }

    /// Whether it is all done by captures on one square.
    fn is_exchange(&self) -> bool {
        let (start, first) = (self.line.at(0), self.line.moves[0]);
        let takes_back = self.line.moves.get(1).is_some_and(|reply| reply.to() == first.to());
        takes_back && start.is_noisy(first) && wins_at_least(start, first, self.gain)
    }

    /// The squares from and to which each tactic points, with the ply after which it does.
    pub fn arrows(&self) -> impl Iterator<Item = (usize, Square, Square)> {
        let shown =
            self.tactics.iter().take(NAMED_TACTICS).filter(|it| it.kind != Kind::HangingPiece);
        shown
            .flat_map(|it| it.targets.iter().map(|target| (it.ply, it.actor.square, target.square)))
    }
}

/// Whether the first capture is a sacrifice by the loser, which no tactic has forced.
fn is_gift(line: &Variation) -> bool {
    let first = (0..line.moves.len()).find(|&ply| line.at(ply).is_noisy(line.moves[ply]));
    let Some(ply) = first.filter(|ply| ply % 2 == 1) else { return false };
    let (position, capture) = (line.at(ply), line.moves[ply]);
    let is_safe = |&mv: &Move| mv.from() == capture.from() && wins_at_least(position, mv, 0);
    !is_safe(&capture)
        && position.legal_moves().iter().any(is_safe)
        && tactics::find(line).is_empty()
}

impl Reason {
    pub fn allowed(cause: Cause) -> Self {
        Self { cause, is_missed: false, was_threatened: false, also_missed: None }
    }

    pub fn missed(cause: Cause) -> Self {
        Self { is_missed: true, ..Self::allowed(cause) }
    }

    /// Whether it is of a kind that is often true, and yet not the point.
    pub fn is_slight(&self) -> bool {
        match &self.cause {
            Cause::Fact(fact) => fact.is_slight(),
            Cause::Capture | Cause::Trade { .. } | Cause::Tempo { .. } => true,
            _ => false,
        }
    }

    /// What the opponent wins after the move.
    pub fn punishment(&self) -> Option<&Win> {
        if let (Cause::Win(win), false) = (&self.cause, self.is_missed) { Some(win) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sacrifice_that_the_opponent_chooses_is_no_win() {
        let fen = "r7/p1bb1k1r/2p5/2Pp1pq1/Q2Pp1p1/4P1P1/P2B1R1P/1R4KB b";
        let gain = |moves| {
            Win::of(&Variation::parse(fen, moves), Score::Centipawns(170), 100).map(|it| it.gain)
        };
        assert_eq!(gain("Kg8 Rb7 Bc8 Rxc7 Rxc7 Be1 Qe7"), None);
        assert_eq!(gain("Kg8 Rb7 Bc8 Be1 Bxb7 Bd2 Qe7"), Some(500));
    }
}
