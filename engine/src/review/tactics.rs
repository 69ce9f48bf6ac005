//! Finding the tactics in a line that wins. Each must stand on the board, and the line must use it.

use cinto_movegen::PieceKind::{self, King, Pawn};
use cinto_movegen::{Bitboard, Move, Position, Square, attacks};
use cinto_search::exchange::{immediate_gain, value, wins_at_least};

use super::kinds::Kind;
use super::variation::Variation;

/// Each looks at the move after so many plies. Where several fit one move, the first is named first.
const FINDERS: &[fn(&Variation, usize) -> Option<Tactic>] =
    &[hanging_piece, discovery, fork, skewer, pin, trapped_piece, removed_defender, promotion];
/// A tactic that comes later is too far off to be the lesson.
const LAST_PLY: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Tactic {
    pub kind: Kind,
    /// How many plies of the line come before its move.
    pub ply: usize,
    /// The winner's piece that does the work.
    pub actor: Man,
    /// The loser's men. For a pin or a skewer, the one in front comes first. For removing the
    /// defender, the defender does.
    pub targets: Vec<Man>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Man {
    pub kind: PieceKind,
    pub square: Square,
}

impl Man {
    pub fn on(position: &Position, square: Square) -> Self {
        Self { kind: position.piece_at(square).expect("a man stands there").kind(), square }
    }

    fn worth(self) -> i32 {
        if self.kind == King { 10_000 } else { value(self.kind) }
    }
}

/// Those of the side that starts, the earliest first, and each kind once.
pub fn find(line: &Variation) -> Vec<Tactic> {
    let mut found = Vec::<Tactic>::new();
    for ply in (0..line.moves.len().min(LAST_PLY + 1)).step_by(2) {
        for tactic in FINDERS.iter().filter_map(|finder| finder(line, ply)) {
            if found.iter().all(|earlier| earlier.kind != tactic.kind) {
                found.push(tactic);
            }
        }
    }
    found
}

fn hanging_piece(line: &Variation, ply: usize) -> Option<Tactic> {
    let (position, mv) = (line.at(ply), line.moves[ply]);
    position.captured(mv).filter(|&victim| ply == 0 && victim != Pawn)?;
    let (actor, victim) = (Man::on(position, mv.from()), Man::on(position, mv.to()));
    let is_loose = guards(line.at(ply + 1), mv.to()).is_empty()
        || actor.kind == King
        || line.at(ply + 1).noisy_moves().iter().all(|reply| reply.to() != mv.to());
    let is_won = is_loose || victim.worth() > actor.worth();
    is_won.then(|| Tactic { kind: Kind::HangingPiece, ply, actor, targets: vec![victim] })
}

fn discovery(line: &Variation, ply: usize) -> Option<Tactic> {
    let (mv, after) = (line.moves[ply], line.at(ply + 1));
    let uncovered = |(actor, target): &(Man, Man)| {
        actor.square != mv.landing()
            && attacks::between(actor.square, target.square).contains(mv.from())
    };
    let pays = |&(actor, target): &(Man, Man)| {
        let is_taken =
            takes(line, ply + 2, target.square).is_some_and(|mv| mv.from() == actor.square);
        // Two things are attacked at once, and the moved piece keeps or gets the other.
        let has_booty = line.at(ply).is_noisy(mv) && line.fall_of(mv.to(), ply + 1).is_none()
            || line.moves.get(ply + 2).is_some_and(|&next| line.at(ply + 2).is_noisy(next));
        let is_needed = has_booty && hanging_piece(line, ply).is_none();
        match target.kind {
            King => true,
            Pawn => is_taken && line.at(ply + 3).is_checkmate(),
            _ => is_taken || is_needed && is_prey(after, actor, target),
        }
    };
    let found = sights(after).filter(|_| !mv.is_castling()).filter(uncovered).filter(pays);
    let (actor, target) = found.max_by_key(|(_, target)| target.worth())?;
    let kind = if target.kind == King { Kind::DiscoveredCheck } else { Kind::DiscoveredAttack };
    Some(Tactic { kind, ply, actor, targets: vec![target] })
}

fn fork(line: &Variation, ply: usize) -> Option<Tactic> {
    let after = line.at(ply + 1);
    let actor = Man::on(after, line.moves[ply].landing());
    let mut targets: Vec<_> = men(after, reach(after, actor.square) & losers(after))
        .filter(|&target| is_prey(after, actor, target))
        .collect();
    targets.sort_by_key(|target| -target.worth());
    let falls = |target: &&Man| {
        line.fall_of(target.square, ply + 1).is_some_and(|fall| {
            let capture = line.moves[fall];
            let by_forker = capture.from() == actor.square && capture.to() == target.square;
            let is_given_up = fall == ply + 2 && capture.to() == actor.square;
            fall <= ply + 4 && (by_forker || is_given_up && target.worth() > actor.worth())
        })
    };
    // The only answer may be to take the forker, at a price.
    let is_bought_off = |target: &&Man| {
        line.fall_of(actor.square, ply + 1) == Some(ply + 1)
            && line.moves.get(ply + 2).is_some_and(|&next| line.at(ply + 2).is_noisy(next))
            && target.kind != King
            && target.worth() > actor.worth()
    };
    let prey = *targets.iter().find(falls).or_else(|| targets.iter().find(is_bought_off))?;
    let other = *targets.iter().find(|&&other| other != prey && other.kind != Pawn)?;
    let targets = if other.worth() > prey.worth() { vec![other, prey] } else { vec![prey, other] };
    Some(Tactic { kind: Kind::Fork, ply, actor, targets })
}

fn skewer(line: &Variation, ply: usize) -> Option<Tactic> {
    let is_skewer = |&[actor, front, back]: &[Man; 3]| {
        front.worth() >= back.worth()
            && (back.kind != Pawn || front.kind == King)
            && gives_way(line, ply, [actor, front, back])
    };
    let [actor, front, back] = x_rays(line.at(ply + 1)).find(is_skewer)?;
    Some(Tactic { kind: Kind::Skewer, ply, actor, targets: vec![front, back] })
}

fn pin(line: &Variation, ply: usize) -> Option<Tactic> {
    let (mv, after) = (line.moves[ply], line.at(ply + 1));
    let mover = Man::on(after, mv.landing());
    let is_used = |&[actor, front, back]: &[Man; 3]| {
        let track = attacks::line(actor.square, back.square);
        let denied = reach(after, front.square) & !track;
        let cannot_take = denied.contains(mover.square)
            && (mover.worth() > front.worth() || guards_of_winner(after, mover.square).is_empty())
            && takes(line, ply + 1, mover.square)
                .is_none_or(|reply| Man::on(after, reply.from()).worth() > front.worth());
        let check_path = attacks::between(mover.square, after.king(after.side_to_move()));
        let cannot_block = after.is_checkmate()
            && (denied.contains(mover.square) || front.kind != Pawn && (denied & check_path).any());
        let is_attacked_anew = mover == actor || reach(after, mover.square).contains(front.square);
        let is_traded = front.worth() <= actor.worth()
            && takes(line, ply + 1, actor.square).is_some_and(|reply| reply.from() == front.square);
        let cannot_flee = is_attacked_anew
            && !is_traded
            && line.fall_of(front.square, ply + 1).is_some_and(|fall| {
                let square = line.moves[fall].to();
                let is_won = front.kind != Pawn || fall == ply + 2 && mover != actor;
                fall <= ply + 6 && track.contains(square) && is_won
            });
        // Whatever else is thrown in first, such a piece is lost.
        let is_doomed = mover == actor
            && back.kind == King
            && front.worth() > actor.worth()
            && line.fall_of(actor.square, ply + 1).is_none()
            && guards_of_winner(after, actor.square).any()
            && guards(after, actor.square) & !Bitboard::of(front.square) == Bitboard::EMPTY;
        cannot_take
            || cannot_block
            || cannot_flee
            || is_doomed
            || gives_way(line, ply, [actor, front, back])
    };
    let is_pin = |&[actor, front, back]: &[Man; 3]| {
        back.worth() > front.worth() && is_prey(after, actor, back)
    };
    let pins = x_rays(after).filter(is_pin).filter(is_used);
    let [actor, front, back] = pins.max_by_key(|[.., back]| back.worth())?;
    Some(Tactic { kind: Kind::Pin, ply, actor, targets: vec![front, back] })
}

fn trapped_piece(line: &Variation, ply: usize) -> Option<Tactic> {
    let after = line.at(ply + 1);
    let (passed, moves) = (after.pass()?, after.legal_moves());
    let is_trapped = |man: &Man| {
        let is_lost_by = |&escape: &Move| {
            let stake = immediate_gain(after, escape) + 1;
            can_win(&after.play_unchecked(escape), escape.to(), stake).is_some()
        };
        !matches!(man.kind, Pawn | King)
            && !after.pinned().contains(man.square)
            && can_win(&passed, man.square, 1).is_some()
            && line.fall_of(man.square, ply + 1).is_some()
            && moves.iter().filter(|mv| mv.from() == man.square).all(is_lost_by)
    };
    let prey = men(after, losers(after)).filter(is_trapped).max_by_key(|man| man.worth())?;
    let actor = Man::on(after, can_win(&passed, prey.square, 1)?.from());
    Some(Tactic { kind: Kind::TrappedPiece, ply, actor, targets: vec![prey] })
}

/// The defender is taken, or has to leave, and what it guarded falls.
fn removed_defender(line: &Variation, ply: usize) -> Option<Tactic> {
    let &[first, reply, capture] = line.moves.get(ply..ply + 3)? else { return None };
    let (before, last, square) = (line.at(ply), line.at(ply + 2), capture.to());
    let ward = before.piece_at(square).filter(|ward| last.piece_at(square) == Some(*ward))?;
    let is_drawn_off =
        reply.to() == first.to() || reach(line.at(ply + 1), first.landing()).contains(reply.from());
    let old_guards = before.attackers(square, before.occupied()) & before.by_color(ward.color());
    let defender = [Some(first.to()), is_drawn_off.then_some(reply.from())]
        .into_iter()
        .flatten()
        .find(|&guard| old_guards.contains(guard))?;
    let still_guards = reply.from() == defender && reach(last, reply.landing()).contains(square);
    // A pawn's guard comes and goes all the time.
    let is_news = last
        .captured(capture)
        .is_some_and(|ward| ward != Pawn || ply == 0 && [defender, reply.to()] == [first.to(); 2])
        && ply < LAST_PLY
        && !still_guards
        && ![first.to(), reply.to()].contains(&square)
        && wins_at_least(last, capture, 1)
        && can_win(before, square, 1).is_none();
    is_news.then(|| Tactic {
        kind: Kind::RemovingTheDefender,
        ply,
        actor: Man::on(line.at(ply + 1), first.landing()),
        targets: vec![Man::on(before, defender), Man::on(before, square)],
    })
}

/// A new queen may take longer to come than any other tactic.
fn promotion(line: &Variation, from: usize) -> Option<Tactic> {
    let last = if from == LAST_PLY { line.moves.len() } else { from + 1 };
    let ply = (from..last).step_by(2).find(|&ply| line.moves[ply].promotion().is_some())?;
    let actor = Man { kind: Pawn, square: line.moves[ply].to() };
    Some(Tactic { kind: Kind::Promotion, ply, actor, targets: Vec::new() })
}

/// Whether a mate is along the king's first rank, with its own men in the way of its flight.
pub fn is_back_rank_mate(position: &Position) -> bool {
    let (loser, king) = (position.side_to_move(), position.king(position.side_to_move()));
    let rank = Bitboard::rank(king.rank());
    let ahead = attacks::king(king) & !rank;
    let walled = ahead & position.by_color(loser);
    position.is_checkmate()
        && king.relative_to(loser).rank() == 0
        && (position.checkers() & rank).any()
        && walled.several()
}

// In what follows, the winner has just moved, unless a function says otherwise.

fn losers(after: &Position) -> Bitboard {
    after.by_color(after.side_to_move())
}

fn guards(after: &Position, square: Square) -> Bitboard {
    after.attackers(square, after.occupied()) & losers(after)
}

fn guards_of_winner(after: &Position, square: Square) -> Bitboard {
    after.attackers(square, after.occupied()) & !losers(after)
}

/// Whether an attack on the target has to be answered.
fn is_prey(after: &Position, actor: Man, target: Man) -> bool {
    let [guards, attackers] = [guards, guards_of_winner].map(|of| of(after, target.square));
    target.worth() > actor.worth() || guards.is_empty() || attackers.len() > guards.len()
}

/// Each of the winner's bishops, rooks and queens, with each man of the loser that it attacks.
fn sights(after: &Position) -> impl Iterator<Item = (Man, Man)> {
    let sliders = (after.diagonal_sliders() | after.straight_sliders()) & !losers(after);
    men(after, sliders).flat_map(move |actor| {
        men(after, reach(after, actor.square) & losers(after)).map(move |target| (actor, target))
    })
}

/// The same, with a second man of the loser behind the first.
fn x_rays(after: &Position) -> impl Iterator<Item = [Man; 3]> {
    sights(after).filter_map(move |(actor, front)| {
        let without = after.occupied() ^ Bitboard::of(front.square);
        let through = attacks::of(after.piece_at(actor.square)?, actor.square, without);
        let back = (through & !reach(after, actor.square) & losers(after)).first()?;
        Some([actor, front, Man::on(after, back)])
    })
}

/// Whether the front man steps aside, and the one behind is taken.
fn gives_way(line: &Variation, ply: usize, [actor, front, back]: [Man; 3]) -> bool {
    line.moves.get(ply + 1).is_some_and(|reply| reply.from() == front.square)
        && [ply + 2, ply + 4].into_iter().any(|later| {
            takes(line, later, back.square).is_some_and(|mv| mv.from() == actor.square)
        })
}

fn takes(line: &Variation, ply: usize, square: Square) -> Option<Move> {
    let mv = *line.moves.get(ply)?;
    (mv.to() == square && line.at(ply).captured(mv).is_some()).then_some(mv)
}

/// A capture on this square by which the side to move wins so much.
fn can_win(position: &Position, square: Square, stake: i32) -> Option<Move> {
    let mut captures = position.noisy_moves().into_iter();
    captures.find(|&mv| mv.to() == square && wins_at_least(position, mv, stake))
}

/// The squares that the man on this square attacks.
pub fn reach(position: &Position, square: Square) -> Bitboard {
    let attacked = |piece| attacks::of(piece, square, position.occupied());
    position.piece_at(square).map_or(Bitboard::EMPTY, attacked)
}

fn men(position: &Position, squares: Bitboard) -> impl Iterator<Item = Man> {
    squares.into_iter().map(|square| Man::on(position, square))
}

#[cfg(test)]
mod tests {
    use super::Kind::*;
    use super::*;

    #[test]
    fn a_tactic_is_named_only_where_the_line_uses_it() {
        let (fork, pin) = ("r3k3/7p/8/3N4/8/8/7P/4K3 w", "4k3/7p/8/4q3/8/8/7P/R2K3R w");
        for (fen, moves, expected) in [
            (fork, "Nc7 Kd7 Nxa8", &[Fork][..]),
            (fork, "Nc7 Kd7 h3", &[]),
            (pin, "Re1 Kd7 Rxe5", &[Pin]),
            (pin, "Re1 Qxe1 Kxe1", &[Pin]),
            (pin, "Re1 Qxe1 Kc2", &[]),
            ("6k1/6b1/5q2/8/3P4/4Q3/8/6K1 b", "Qxd4 Qxd4 Bxd4", &[]),
            ("4k3/8/8/3n4/8/8/8/3RK3 w", "Rxd5", &[HangingPiece]),
            ("4k3/8/4p3/3n4/8/8/8/3RK3 w", "Rxd5 exd5", &[]),
            ("8/8/8/3k2q1/8/8/8/R3K3 w", "Ra5 Ke4 Rxg5", &[Skewer]),
            ("3q2k1/5ppp/8/8/8/3B4/8/3R2K1 w", "Bxh7 Kxh7 Rxd8", &[DiscoveredAttack]),
            ("4k3/7q/8/8/4N3/8/8/4R1K1 w", "Ng5 Kd7 Nxh7", &[DiscoveredCheck]),
            ("4k3/8/8/8/8/8/bPP5/2KR4 w", "b3 Ke7 Kb2 Bxb3 cxb3", &[TrappedPiece]),
            ("6k1/5pp1/5n2/3b2B1/8/8/8/3R2K1 w", "Bxf6 gxf6 Rxd5", &[RemovingTheDefender]),
            ("8/3q2pk/5bp1/4p3/4N3/5Q2/8/6K1 w", "Qxf6 Qb7 Qxe5", &[]),
            ("8/P7/8/8/8/7k/8/K7 w", "a8=Q", &[Promotion]),
        ] {
            let found = find(&Variation::parse(fen, moves));
            assert_eq!(Vec::from_iter(found.iter().map(|it| it.kind)), expected, "{moves}");
        }
    }

    #[test]
    fn a_back_rank_mate_needs_the_kings_own_men_in_its_way() {
        for (fen, expected) in
            [("R5k1/5ppp/8/8/8/8/8/K7 b", true), ("R5k1/8/6K1/8/8/8/8/8 b", false)]
        {
            assert_eq!(is_back_rank_mate(&fen.parse().unwrap()), expected, "{fen}");
        }
    }
}
