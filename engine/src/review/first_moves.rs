//! Reasons that lie in the first moves of a line, though nothing is left of them at its end.

use cinto_movegen::PieceKind::{King, Pawn};
use cinto_movegen::{Position, Square};
use cinto_search::exchange::{immediate_gain, value, wins_at_least};

use super::accuracy::Phase;
use super::cause::{Cause, Reason, Win};
use super::tactics::{Man, reach};
use super::variation::Variation;

/// What happens within this many plies of both lines is no difference between them.
const SOON: usize = 6;

/// A man that can be had for nothing at the start of one line, and stays on the board in the other.
/// If it is missed, it must be worth `stake`.
pub fn capture(played: &Variation, better: &Variation, stake: i32) -> Option<Reason> {
    let (first, best) = (played.moves[0], better.moves[0]);
    let taken = immediate_gain(played.at(0), first);
    // What both moves take is no difference between them, unless it is paid for there and then.
    let is_taken_back = played.moves.get(1).is_some_and(|reply| reply.to() == first.to());
    let extra = if first.to() == best.to() && !is_taken_back { 0 } else { taken };
    let stays = |line: &Variation, square| line.cut(SOON).fall_of(square, 0).is_none();
    let origin = |square| if square == first.landing() { first.from() } else { square };
    if is_free(played, 1, extra, 100) && stays(better, origin(played.moves[1].to())) {
        return Some(Reason::allowed(Cause::Capture));
    }
    let is_missed = is_free(better, 0, taken, stake) && stays(played, best.to());
    is_missed.then(|| Reason::missed(Cause::Capture))
}

/// Whether the move after so many plies wins `stake` more than `taken`, and the answer does not
/// make up for it on another square.
fn is_free(line: &Variation, ply: usize, taken: i32, stake: i32) -> bool {
    let Some(&[mv, answer]) = line.moves.get(ply..ply + 2) else { return false };
    let position = line.at(ply);
    let is_kept = answer.to() == mv.to() || Variation::new(position, [mv, answer]).gain(2) > taken;
    position.piece_at(mv.to()).is_some() && wins_at_least(position, mv, taken + stake) && is_kept
}

/// Whether the better line lets the same man be taken as the first of the replies does, and does
/// not take back.
pub fn is_given_up(better: &Variation, replies: &Variation) -> bool {
    let Some(&[reply, answer]) = better.moves.get(1..3) else { return false };
    reply == replies.moves[0]
        && victim(better, 1).is_some()
        && victim(better, 1) == victim(replies, 0)
        && answer.to() != reply.to()
}

/// A king that is made to give up castling in one line, and is not in the other.
pub fn displaced_king(played: &Variation, better: &Variation) -> Option<Reason> {
    let (us, is_ending) = (played.starter(), Phase::of(played.cut(4).end()) == Phase::Endgame);
    let steps = |line: &Variation, side, plies: usize| {
        (0..line.moves.len().min(plies)).find(|&ply| {
            let (position, king) =
                (line.at(ply), Man { kind: King, square: line.at(ply).king(side) });
            let may_castle = (position.castling_rooks() & position.by_color(side)).any();
            may_castle && mover(line, ply) == king && !line.moves[ply].is_castling()
        })
    };
    let only_in = |line, other, side| {
        let ply = steps(line, side, 4)
            .filter(|_| steps(other, side, SOON + 2).is_none() && !is_ending)?;
        Some(Cause::DisplacedKing(ply + 1))
    };
    let allowed = only_in(played, better, us).map(Reason::allowed);
    allowed.or_else(|| only_in(better, played, !us).map(Reason::missed))
}

/// A trade of like pieces that the first move of one line makes or offers, and the other does without.
pub fn trade(played: &Variation, better: &Variation) -> Option<Reason> {
    let only_in = |line: &Variation, other: &Variation, ply: usize| {
        let &[take, take_back] = line.moves.get(ply..ply + 2)? else { return None };
        let [given, had] =
            [mover(line, 0), if ply == 0 { victim(line, 0)? } else { mover(line, 1) }];
        let is_trade = [take.to(), take_back.to()] == [line.moves[0].to(); 2]
            && given.kind != Pawn
            && value(given.kind) == value(had.kind)
            && line.gain(ply + 2) == 0;
        let stays = |man: Man| other.cut(SOON).fall_of(man.square, 0).is_none();
        (is_trade && stays(given) && stays(had)).then_some(Cause::Trade {
            given,
            had,
            plies: ply + 2,
        })
    };
    let allowed = (0..2).find_map(|ply| only_in(played, better, ply)).map(Reason::allowed);
    allowed.or_else(|| only_in(better, played, 0).map(Reason::missed))
}

/// A piece that has to move again in one line, and is left in peace in the other.
pub fn tempo(played: &Variation, better: &Variation) -> Option<Reason> {
    let lacks = |line: &Variation, mv| !line.cut(SOON).moves.contains(&mv);
    let (first, best) = (played.moves[0], better.moves[0]);
    let goes_back = played.moves.get(2).is_some_and(|third| {
        (third.from(), third.to()) == (first.to(), first.from())
            && mover(played, 0).kind != King
            && played.gain(3) == 0
            && !played.at(2).in_check()
    });
    if goes_back || is_driven_off(played, 1) && lacks(better, played.moves[2]) {
        return Some(Reason::allowed(Cause::Tempo { is_attacked: is_attacked(played, 1) }));
    }
    let is_missed = is_driven_off(better, 0) && lacks(played, best);
    is_missed.then(|| Reason::missed(Cause::Tempo { is_attacked: true }))
}

/// The position if the move after so many plies went unanswered, for a quiet move that the other
/// line does not have.
pub fn pass_after(line: &Variation, other: &Variation, ply: usize) -> Option<Position> {
    let mv = *line.moves.get(ply)?;
    let is_news = !line.at(ply).is_noisy(mv) && !other.cut(SOON).moves.contains(&mv);
    line.at(ply + 1).pass().filter(|_| is_news)
}

/// Whether a short win is a threat that the move after so many plies has made.
pub fn is_made_by(win: &Win, line: &Variation, ply: usize) -> bool {
    let (square, blow) = (line.moves[ply].landing(), win.line.moves[0]);
    let is_forcing = win.mate.is_some() || win.line.at(0).is_noisy(blow);
    let takes_part =
        blow.from() == square || is_forcing && reach(line.at(ply + 1), square).contains(blow.to());
    takes_part && win.mate.map_or(win.line.moves.len() <= 3, |moves| moves <= 4)
}

/// Whether a threat that wins material is enough to explain a mistake. A move walks into one that
/// hits the man it has moved. Any other is parried at little cost, a mere attack most easily of all.
pub fn is_telling(win: &Win, played: &Variation, is_missed: bool, is_small_fall: bool) -> bool {
    let hits_mover = !is_missed && win.line.moves[0].to() == played.moves[0].landing();
    let is_mere_attack = !is_missed && win.line.moves[0].from() == played.moves[1].landing();
    let is_more = if is_missed { win.gain >= 200 } else { !is_mere_attack };
    hits_mover && win.gain >= 200 || is_small_fall && is_more
}

/// Whether the move after so many plies attacks a piece with a lesser man, and the piece gives way.
fn is_driven_off(line: &Variation, ply: usize) -> bool {
    let Some(&[attack, flight]) = line.moves.get(ply..ply + 2) else { return false };
    let (prey, side) = (mover(line, ply + 1), line.at(ply + 1).side_to_move());
    let rank = |square: Square| square.relative_to(side).rank();
    let gives_ground =
        rank(flight.to()) < rank(flight.from()) || matches!(flight.to().file(), 0 | 7);
    is_attacked(line, ply)
        && value(mover(line, ply).kind) < value(prey.kind)
        && gives_ground
        && !line.at(ply).is_noisy(attack)
        && !line.at(ply + 1).is_noisy(flight)
        && !line.at(ply + 2).in_check()
}

/// Whether the move after so many plies attacks the piece that moves next.
fn is_attacked(line: &Variation, ply: usize) -> bool {
    let prey = mover(line, ply + 1);
    prey.kind != Pawn && reach(line.at(ply + 1), line.moves[ply].landing()).contains(prey.square)
}

fn mover(line: &Variation, ply: usize) -> Man {
    Man::on(line.at(ply), line.moves[ply].from())
}

fn victim(line: &Variation, ply: usize) -> Option<Man> {
    Some(Man { kind: line.at(ply).captured(line.moves[ply])?, square: line.moves[ply].to() })
}
