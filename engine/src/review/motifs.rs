//! Naming how a line wins material. Each claim is checked on the board, and against the line itself.

use cinto_movegen::PieceKind::{self, King, Pawn};
use cinto_movegen::{Bitboard, Color, Move, Position, Square, attacks};
use cinto_search::Score;
use cinto_search::exchange::{value, wins_at_least};

use super::Opinion;

/// Material is counted after this many plies of a line, and again wherever it is quiet after that.
const HORIZON: usize = 10;

/// What the first move of a line does. Each square holds a piece of the other side.
#[derive(Debug, PartialEq)]
pub enum Motif {
    /// It takes a piece, and the captures on that square come out ahead.
    Capture(Square),
    /// It attacks two pieces, and takes one of them next.
    Fork([Square; 2]),
    /// It pins the first to the second, and the first is then taken, or given up for the pinner.
    Pin([Square; 2]),
}

/// The motif, if the line wins at least `stake` more than the side to move has now.
pub fn find(position: &Position, line: &[Move], stake: i32) -> Option<Motif> {
    let (&first, gain) = (line.first()?, lasting_gain(position, line)?);
    let (us, after) = (position.side_to_move(), position.play_unchecked(first));
    if gain < stake || first.is_castling() {
        return None;
    } else if position.piece_at(first.to()).is_some() && wins_at_least(position, first, stake) {
        // What is given back on the way was not won by this capture.
        let is_kept = gains(position, line).into_iter().all(|gain| gain >= stake);
        return is_kept.then_some(Motif::Capture(first.to()));
    }
    let (from, piece) = (first.to(), after.piece_at(first.to())?);
    let attacked = attacks::of(piece, from, after.occupied()) & after.by_color(!us);
    let attacked_before = attacks::of(position.moved(first), first.from(), position.occupied());
    // Where our later moves capture, while the pieces there have not moved.
    let taken = |plies: usize, square: Square| {
        let mut later = line[1..line.len().min(plies)].iter();
        later
            .find(|mv| mv.from() == square || mv.to() == square)
            .filter(|mv| mv.to() == square)
            .copied()
    };

    let is_target = |&square: &Square| {
        let (kind, guards) = (
            kind_at(&after, square),
            after.attackers(square, after.occupied()) & after.by_color(!us),
        );
        kind == King
            || kind != Pawn
                && (guards.is_empty() || piece.kind() != King && value(kind) > value(piece.kind()))
    };
    let targets: Vec<Square> =
        (attacked & !attacked_before).into_iter().filter(is_target).collect();
    let prey = targets.iter().find(|&&square| taken(3, square).is_some_and(|mv| mv.from() == from));
    if let Some(&prey) = prey
        && let Some(&other) = targets
            .iter()
            .filter(|&&other| other != prey)
            .max_by_key(|&&other| kind_at(&after, other))
    {
        return Some(Motif::Fork([other, prey]));
    }

    (attacked & !attacked_before).into_iter().find_map(|pinned| {
        let beyond = attacks::of(piece, from, after.occupied() ^ Bitboard::of(pinned));
        let shielded = (beyond & after.by_color(!us) & !attacked).first()?;
        let (front, back) = (kind_at(&after, pinned), kind_at(&after, shielded));
        let is_pin = !matches!(front, Pawn | King)
            && (back == King || value(back) > value(front).max(value(piece.kind())));
        let is_given_up = matches!(line, [_, reply, recapture, ..]
            if reply.from() == pinned && reply.to() == from && recapture.to() == from)
            && value(front) - value(piece.kind()) >= stake;
        (is_pin && (is_given_up || taken(5, pinned).is_some()))
            .then_some(Motif::Pin([pinned, shielded]))
    })
}

/// The least that the side to move is ahead, against now, in the line's last quiet positions.
pub fn lasting_gain(position: &Position, line: &[Move]) -> Option<i32> {
    gains(position, line).into_iter().rev().take(2).min()
}

/// How far the side to move is ahead, against now, in each quiet position of the line.
fn gains(position: &Position, line: &[Move]) -> Vec<i32> {
    let us = position.side_to_move();
    let (start, mut position, mut gains) = (lead(position, us), *position, Vec::new());
    for (ply, &mv) in line.iter().enumerate().take(HORIZON) {
        position.advance(mv);
        let captures = position.noisy_moves();
        let goes_on = line.get(ply + 1).map_or_else(
            || captures.iter().any(|&mv| wins_at_least(&position, mv, 1)),
            |&next| position.is_noisy(next),
        );
        gains.extend((!goes_on && !position.in_check()).then(|| lead(&position, us) - start));
    }
    gains
}

/// Whether a capture's victim has no guard, or is worth more than the piece that takes it.
pub fn hangs(position: &Position, capture: Move) -> bool {
    let replies = position.play_unchecked(capture).noisy_moves();
    value(kind_at(position, capture.to())) > value(position.moved(capture).kind())
        || replies.iter().all(|reply| reply.to() != capture.to())
}

fn lead(position: &Position, us: Color) -> i32 {
    let count = |color, kind| position.pieces(color, kind).len() as i32;
    PieceKind::ALL.into_iter().map(|kind| value(kind) * (count(us, kind) - count(!us, kind))).sum()
}

fn kind_at(position: &Position, square: Square) -> PieceKind {
    position.piece_at(square).expect("a piece stands there").kind()
}

impl Motif {
    /// What the move does, as in "forks the king and the rook on a8".
    pub fn describe(&self, position: &Position) -> String {
        let name = |square| match kind_at(position, square) {
            King => "the king".to_owned(),
            kind => format!("the {kind} on {square}"),
        };
        match *self {
            Self::Capture(square) => format!("takes {} and wins material", name(square)),
            Self::Fork([one, other]) => format!("forks {} and {}", name(one), name(other)),
            Self::Pin([front, back]) => format!("pins {} to {}", name(front), name(back)),
        }
    }
}

/// What to look for, without giving the move away.
pub fn idea(position: &Position, opinion: &Opinion) -> String {
    let Some(&best) = opinion.line.first() else { return "There is no move".to_owned() };
    let mover = position.moved(best).kind();
    let flees = mover != King
        && position.pass().is_some_and(|passed| {
            passed
                .noisy_moves()
                .iter()
                .any(|&mv| mv.to() == best.from() && wins_at_least(&passed, mv, 1))
        });
    match (opinion.score, find(position, &opinion.line, 100)) {
        (Score::Mate(moves @ 1..=5), _) => return format!("There is a mate in {moves}"),
        (_, Some(Motif::Capture(_))) => "A capture wins material",
        (_, Some(Motif::Fork(_))) => "Look for a fork",
        (_, Some(Motif::Pin(_))) => "Look for a pin",
        _ if position.in_check() => "Choose with care how to meet the check",
        _ if flees => "One of your men is under attack",
        _ if best.promotion().is_some() => "A pawn can promote",
        _ if best.is_castling() => "See to your king's safety",
        _ if position.is_noisy(best) => "Look at the captures",
        _ if position.play_unchecked(best).in_check() => "Look at the checks",
        _ if mover == Pawn => "A pawn move is best",
        _ => "Find a better square for a piece",
    }
    .to_owned()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn line(mut position: Position, moves: &str) -> Vec<Move> {
        let play = |text| position.parse_san(text).inspect(|&mv| position.advance(mv)).unwrap();
        moves.split(' ').map(play).collect()
    }

    #[test]
    fn a_motif_is_named_only_where_the_line_bears_it_out() {
        let fork = "r3k3/7p/8/3N4/8/8/7P/4K3 w";
        let pin = "4k3/7p/8/4q3/8/8/7P/R2K3R w";
        for (fen, moves, expected) in [
            (fork, "Nc7 Kd7 Nxa8 h6 h3", Some("forks the king and the rook on a8")),
            (fork, "Nc7 Kd7 h3 Kxc7 h4", None),
            (fork, "Nc7 Kd7 Nxa8 Kc6 h3 Kb7 h4 Kxa8 h5", Some("forks the king and the rook on a8")),
            (pin, "Re1 Kd7 Rxe5 h6 h3", Some("pins the queen on e5 to the king")),
            (pin, "Re1 Qxe1 Kxe1 h6", Some("pins the queen on e5 to the king")),
            (pin, "Re1 Qxe1 Kc2 h6", None),
            (
                "4k3/8/8/3n4/8/8/8/3RK3 w",
                "Rxd5 Ke7",
                Some("takes the knight on d5 and wins material"),
            ),
            ("4k3/8/4p3/3n4/8/8/8/3RK3 w", "Rxd5 exd5 Ke2", None),
            ("4k3/p6p/1r6/8/8/8/1P5P/R3K2R w", "Rxa7 Rxb2 h4 Rb5 Rxh7 Rb4 h5", None),
        ] {
            let start: Position = fen.parse().unwrap();
            let line = line(start, moves);
            assert_eq!(
                find(&start, &line, 100).map(|motif| motif.describe(&start)).as_deref(),
                expected,
                "{moves}"
            );
        }
    }
}
