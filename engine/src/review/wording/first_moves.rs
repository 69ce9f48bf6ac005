//! What happens in the first moves of a line, in words. The line is the better one if it is missed.

use super::{haul, moves, name};
use crate::review::cause::Win;
use crate::review::tactics::Man;
use crate::review::variation::Variation;

pub fn capture(line: &Variation, is_missed: bool) -> String {
    let (verb, ply) = if is_missed { ("passes", 0) } else { ("gives", 1) };
    let victim = name(&Man::on(line.at(ply), line.moves[ply].to()));
    format!("It {verb} up material: {} takes {victim}.", moves(line, ply..ply + 1))
}

pub fn displaced_king(line: &Variation, plies: usize, is_missed: bool) -> String {
    let topic =
        if is_missed { "It misses a chance to stop castling" } else { "It gives up castling" };
    let side = line.at(plies - 1).side_to_move();
    format!("{topic}: after {}, {side}'s king has had to move.", moves(line, 0..plies))
}

pub fn trade(line: &Variation, [given, had]: [Man; 2], plies: usize, is_missed: bool) -> String {
    let topic = if is_missed { "It passes up a good trade" } else { "It leads to a poor trade" };
    let (side, how) = (line.starter(), moves(line, 0..plies));
    format!("{topic}: with {how}, {side} gives {} for {}.", name(&given), name(&had))
}

pub fn tempo(line: &Variation, is_attacked: bool, is_missed: bool) -> String {
    let (verb, ply) = if is_missed { ("misses a chance to win", 0) } else { ("loses", 1) };
    let (push, flight) = (moves(line, ply..ply + 1), line.moves[ply + 1]);
    let (piece, to) = (name(&Man::on(line.at(ply + 1), flight.from())), flight.to());
    if is_attacked {
        format!("It {verb} a tempo: {push} drives {piece} away to {to}.")
    } else {
        format!("It {verb} a tempo: after {push}, {piece} does best to go back to {to}.")
    }
}

pub fn threat(line: &Variation, win: &Win, is_missed: bool) -> String {
    let (verb, ply) = if is_missed { ("misses a chance to take", 0) } else { ("gives away", 1) };
    let (blow, threat) = (win.line.moves[0], moves(line, ply..ply + 1));
    let prey = win.line.at(0).piece_at(blow.to()).map(|_| Man::on(win.line.at(0), blow.to()));
    let aim = if win.mate.is_some() {
        format!("mate, beginning with {}", moves(&win.line, 0..1))
    } else if let Some(prey) = prey.filter(|_| blow.from() == line.moves[ply].landing()) {
        // Nobody expects such a man to be left there, so what it is worth is beside the point.
        return format!("It {verb} the initiative: {threat} attacks {}, with tempo.", name(&prey));
    } else {
        let haul = haul(&win.line, win.line.starter(), true).map(|it| format!(", by which {it}"));
        moves(&win.line, 0..win.line.moves.len()) + &haul.unwrap_or_default()
    };
    format!("It {verb} the initiative: {threat} threatens {aim}.")
}
