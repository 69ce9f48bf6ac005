//! Choosing why a move is bad. A wrong reason is worse than none.

use cinto_movegen::PieceKind::Queen;
use cinto_movegen::{Move, Square};
use cinto_search::Score::Centipawns;
use cinto_search::exchange::immediate_gain;

use super::accuracy::{Phase, centipawns};
use super::cause::{Cause, Prospect, Reason, Win};
use super::kinds::Kind;
use super::marks::{Opinion, Review, TABLEBASE_WIN};
use super::variation::{Variation, lead, pieces};
use super::{facts, first_moves};

/// The refutation and the better line are shown this far, if they have no point of their own.
const SHOWN_PLIES: [usize; 2] = [6, 8];
/// A tempo, a trade, a threat or a missed pawn does not explain a fall of more centipawns.
pub const SMALL_FALL: i32 = 250;
/// In an ending, a lead of the first is taken to win, and one below the second to draw.
const ENDING_LEADS: [i32; 2] = [200, 90];

impl Reason {
    /// For a move that loses something. The plainest cause comes first.
    pub fn find(review: &Review) -> Option<Self> {
        let (allowed, missed) = (Self::allowed, Self::missed);
        let (played, better, replies) =
            (review.played_line(), review.better_line(), review.replies());
        let is_level = |opinion: &Opinion| opinion.score == Centipawns(0);
        if is_level(&review.after) && played.end().is_stalemate() {
            return Some(allowed(Cause::Stalemate(played.moves.len())));
        } else if is_level(&review.before) && better.end().is_stalemate() {
            return Some(missed(Cause::Stalemate(better.moves.len())));
        } else if let Some(plies) = perpetual_check(&replies).filter(|_| is_level(&review.after)) {
            return Some(allowed(Cause::PerpetualCheck(plies + 1)));
        }
        let saving_checks = perpetual_check(&better).filter(|_| is_level(&review.before));

        // A pawn does not explain a great fall, unless nothing else does.
        let fall = review.fall();
        let material = |stake| match (allowed_win(review, stake), missed_win(review, stake)) {
            (Some(theirs), Some(ours)) if comes_first(&ours, &theirs, review) => {
                Some(missed(Cause::Win(ours)))
            }
            (Some(theirs), ours) => {
                let also_missed = ours.filter(|ours| ours.mate.is_some() || ours.gain >= 200);
                Some(Self { also_missed, ..allowed(Cause::Win(theirs)) })
            }
            (None, ours) => ours.map(Cause::Win).map(missed),
        };
        let (is_certain, is_great) = (review.after.is_certain_draw, fall > 450);
        material(if is_great { 200 } else { 100 })
            .or_else(|| saving_checks.map(Cause::PerpetualCheck).map(missed))
            .or_else(|| ending(review).filter(|_| is_certain).map(allowed))
            .or_else(|| is_great.then(|| material(100))?)
            .or_else(|| Self::positional(review, fall))
    }

    /// Where no line wins anything by force.
    fn positional(review: &Review, fall: i32) -> Option<Self> {
        let (played, better) = (&review.played_line(), &review.better_line());
        let fact = facts::find(played, better, (fall as f32 / 230.0).clamp(1.0, 2.0));
        // The search takes a pawn by the way, when it has nothing better to do. So that comes last.
        let last_resort = || {
            first_moves::tempo(played, better)
                .or_else(|| first_moves::trade(played, better))
                .or_else(|| first_moves::capture(played, better, 100))
        };
        first_moves::capture(played, better, 200)
            .filter(|_| fact.as_ref().is_none_or(|it| !it.feature.is_material()))
            .or_else(|| fact.map(Cause::Fact).or_else(|| ending(review)).map(Self::allowed))
            .or_else(|| first_moves::displaced_king(played, better))
            .or_else(|| (fall <= SMALL_FALL).then(last_resort)?)
    }
}

/// What the opponent wins by the reply, beyond what the move took and what was lost anyway.
pub fn allowed_win(review: &Review, stake: i32) -> Option<Win> {
    let taken = immediate_gain(&review.position, review.played);
    let (better, replies) = (review.better_line(), review.replies());
    let kept = better.outcome().map_or(0, |(least, _)| least);
    let mut win = Win::of(&replies, review.after.score, (taken - kept.max(0) + stake).max(stake))?;
    // To be taken back is no loss.
    let reply = *replies.moves.first()?;
    let takes_back = reply.to() == review.played.to();
    let is_trade = takes_back && win.gain <= taken;
    if takes_back && immediate_gain(replies.at(0), reply) <= taken {
        win.tactics.retain(|tactic| tactic.kind != Kind::HangingPiece);
    }
    let is_news = win.gain - taken >= stake - kept
        || !win.tactics.is_empty() && !better.moves.contains(&reply);
    let is_lost_anyway = win.line.moves.len() == 1 && first_moves::is_given_up(&better, &replies);
    if is_news && !is_trade && !is_lost_anyway {
        Some(win)
    } else {
        Win::of(&replies, review.after.score, i32::MAX)
    }
}

/// What the better line wins, and the move that was played does not.
fn missed_win(review: &Review, stake: i32) -> Option<Win> {
    let (better, played) = (review.better_line(), review.played);
    // What the move took is not missed, even if it is given back.
    let takes_too = better.moves.iter().step_by(2).take(2).any(|mv| mv.to() == played.to());
    let taken = if takes_too { immediate_gain(&review.position, played) } else { 0 };
    let won_anyway = review.played_line().outcome().map_or(0, |(_, most)| most).max(taken);
    // To be ahead in material and yet worse is to have accepted a sacrifice.
    let is_paid_for = |win: &Win| {
        win.is_plain()
            && lead(win.line.end(), better.starter()) > 0
            && centipawns(review.before.score) < 0
    };
    Win::of(&better, review.before.score, won_anyway + stake).filter(|win| !is_paid_for(win))
}

/// Whether what is missed matters more than what is allowed.
fn comes_first(ours: &Win, theirs: &Win, review: &Review) -> bool {
    let lost = theirs.gain - immediate_gain(&review.position, review.played);
    let is_more = ours.mate.is_some() || ours.gain > lost || ours.gain == lost && !ours.is_plain();
    let was_there_for_the_taking = ours.kind() == Kind::HangingPiece && ours.gain > lost;
    theirs.mate.is_none()
        && lost < 300
        && (theirs.is_plain() && is_more || was_there_for_the_taking && lost > 0)
}

/// The plies after which nothing but checks has brought a position back.
fn perpetual_check(line: &Variation) -> Option<usize> {
    let checks = (0..line.moves.len()).step_by(2).take_while(|&ply| line.at(ply + 1).in_check());
    let last = (2 * checks.count()).min(line.moves.len());
    (4..=last).find(|&ply| (0..ply).any(|earlier| line.at(earlier).key() == line.at(ply).key()))
}

fn ending(review: &Review) -> Option<Cause> {
    let prospect = |opinion: &Opinion| match centipawns(opinion.score) {
        lead if lead.abs() < ENDING_LEADS[1] => Prospect::Drawn,
        lead if lead.abs() < ENDING_LEADS[0] => {
            [Prospect::Worse, Prospect::Better][usize::from(lead > 0)]
        }
        lead => [Prospect::Lost, Prospect::Won][usize::from(lead > 0)],
    };
    let (before, after) = (prospect(&review.before), prospect(&review.after.after(review.played)));
    let is_certain = review.after.is_certain_draw || review.after.rank().abs() >= TABLEBASE_WIN;
    let soon = *review.played_line().cut(4).end();
    // With queens and more on the board, a player does not think of it as an ending.
    let is_ending = Phase::of(&soon) == Phase::Endgame
        && (soon.by_kind(Queen).is_empty() || pieces(&soon).len() <= 2);
    (is_ending && after < before).then_some(Cause::Ending { before, after, is_certain })
}

impl Review {
    /// The centipawns by which the move is worse than the best.
    pub fn fall(&self) -> i32 {
        centipawns(self.before.score) + centipawns(self.after.score)
    }

    /// The move and how it is punished, and the better line, each cut where it has made its point.
    pub fn lines(&self) -> [Vec<Move>; 2] {
        let lines = [self.played_line(), self.better_line()];
        let at_rest = |line: &Variation, most| {
            line.rests().into_iter().rfind(|&ply| (2..=most).contains(&ply)).unwrap_or(most)
        };
        let mut plies = [at_rest(&lines[0], SHOWN_PLIES[0]), at_rest(&lines[1], SHOWN_PLIES[1])];
        if let Some(Reason { cause, is_missed, .. }) = &self.reason {
            let own = &mut plies[usize::from(*is_missed)];
            match cause {
                Cause::Win(win) => *own = win.line.moves.len() + usize::from(!is_missed),
                Cause::Stalemate(shown) | Cause::PerpetualCheck(shown) => *own = *shown,
                Cause::DisplacedKing(least) | Cause::Trade { plies: least, .. } => {
                    *own = (*own).max(*least)
                }
                Cause::Tempo { .. } => *own = (*own).max(3),
                Cause::Fact(fact) => plies = fact.plies,
                Cause::Capture | Cause::Threat(_) | Cause::Ending { .. } => {}
            }
        }
        [0, 1].map(|index| lines[index].cut(plies[index].max(2 - index)).moves)
    }

    /// The arrows of the tactics in each of those lines, with the index of the move that they follow.
    pub fn arrows(&self) -> [Vec<(usize, Square, Square)>; 2] {
        let mut arrows = [Vec::new(), Vec::new()];
        if let Some(Reason { cause: Cause::Win(win), is_missed, .. }) = &self.reason {
            let moved = |(ply, from, to)| (ply + usize::from(!is_missed), from, to);
            arrows[usize::from(*is_missed)].extend(win.arrows().map(moved));
        }
        arrows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_that_the_better_line_gives_up_too_is_not_the_reason() {
        let fen = "5rk1/4bppp/N2p1p2/1B3P2/3n4/3K4/P1r2PPP/1R5R b";
        for (better, is_allowed) in
            [("Rxa2 Kxd4 Rxf2 Rhg1 h6", false), ("Nxb5 Kxc2 Nd4 Kd3 Nxf5", true)]
        {
            let review = Review::parse(fen, [("Rfc8 Kxd4 h6", -350), (better, -190)]);
            assert_eq!(allowed_win(&review, 100).is_some(), is_allowed, "{better}");
        }
    }

    #[test]
    fn an_even_trade_that_a_capture_begins_gives_up_no_material() {
        let fen = "rnbqk1nr/pppp1ppp/8/2b1p3/3PP3/5N2/PPP2PPP/RNBQKB1R b KQkq -";
        let lines = [("Bxd4 Nxd4 exd4 Qxd4 Qf6 Qe3", -150), ("exd4 Nxd4 Nf6 Nb3 Bb6 Nc3", 0)];
        let cause = Reason::find(&Review::parse(fen, lines)).unwrap().cause;
        assert!(matches!(cause, Cause::Fact(fact) if fact.feature == facts::Feature::BishopPair));
    }

    #[test]
    fn material_that_leaves_the_winner_worse_is_no_missed_win() {
        let fen = "r1bqk2r/p3npbp/2p3p1/1p1p4/4PB2/1BN2Q2/PPP2PPP/R4RK1 b kq -";
        for (lead, is_win) in [(-80, false), (80, true)] {
            let lines = [("f5 exd5 cxd5", -600), ("b4 exd5 O-O dxc6 bxc3 Rad1 Qe8", lead)];
            let review = Review::parse(fen, lines);
            assert_eq!(missed_win(&review, 100).is_some(), is_win);
        }
    }
}
