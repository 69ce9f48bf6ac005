//! The `[%eval]` after each move: Cinto's own, and those that a game had already, which stay.

use cinto_movegen::Color;
use cinto_movegen::pgn::{Record, Step};
use cinto_search::Score;

use super::read::{ON_THE_START, is_annotated, preface, unwrapped};
use super::seal::{self, Checksum, Seal};
use crate::review::Review;

/// Tablebase wins are written as this many pawns, beyond which some programs stop reading.
const MOST_PAWNS: f64 = 99.99;
/// What lichess.org takes the usual start to be worth.
const AT_THE_START: Score = Score::Centipawns(15);
/// Lichess writes its scores just as Cinto does, so a comment lists the plies that have such a one.
const KEPT: &str = "Cinto kept the game's own scores at plies ";

/// Gives a score to every move that has none, and returns their checksum.
pub fn add(record: &mut Record, reviews: &[Option<Review>]) -> Checksum {
    let steps = &mut record.line.steps;
    let lookalikes: Vec<_> =
        (1..=steps.len()).filter(|ply| looks_like_ours(&steps[ply - 1])).collect();
    let range = |run: &[usize]| format!("{}-{}", run[0], run[run.len() - 1]);
    let ranges: Vec<_> = lookalikes.chunk_by(|one, next| one + 1 == *next).map(range).collect();
    record
        .line
        .comments
        .extend((!ranges.is_empty()).then(|| format!("{KEPT}{}.", ranges.join(", ")).into()));

    for (step, review) in steps.iter_mut().zip(reviews) {
        let Some(review) = review.as_ref().filter(|_| step.command("eval").is_none()) else {
            continue;
        };
        if review.after.score != Score::Mate(0) {
            let score = for_white(review.after.score, !review.position.side_to_move());
            step.comments.insert(0, command(score).into());
        }
    }
    checksum(record, &own_plies(record))
}

/// Takes away the scores that Cinto has written. If one has been changed, they all stay.
pub fn remove(record: &mut Record, seal: &Seal) {
    let own = own_plies(record);
    if is_annotated(record) && seal.covers(checksum(record, &own)) {
        own.into_iter().for_each(|ply| drop(record.line.steps[ply - 1].comments.remove(0)));
    }
    record.line.comments.retain(|comment| kept_plies(comment).is_none());
}

fn own_plies(record: &Record) -> Vec<usize> {
    let kept: Vec<_> =
        record.line.comments.iter().filter_map(|it| kept_plies(it)).flatten().collect();
    let is_own = |ply: &usize| {
        looks_like_ours(&record.line.steps[ply - 1])
            && !kept.iter().any(|range| range.contains(ply))
    };
    (1..=record.line.steps.len()).filter(is_own).collect()
}

fn checksum(record: &Record, plies: &[usize]) -> Checksum {
    let score = |&ply: &usize| unwrapped(&record.line.steps[ply - 1].comments[0]);
    seal::of_text(&plies.iter().map(score).collect::<String>())
}

pub fn kept_plies(comment: &[u8]) -> Option<Vec<std::ops::RangeInclusive<usize>>> {
    let range = |text: &str| {
        let (first, last) = text.split_once('-')?;
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    unwrapped(comment).strip_prefix(KEPT)?.strip_suffix('.')?.split(", ").map(range).collect()
}

fn looks_like_ours(step: &Step) -> bool {
    read(step).is_some_and(|score| step.comments[0] == command(score).as_bytes())
}

/// The score after a move, from White's side. It may have a depth after a comma, and is then in
/// centipawns if it has no point, as ChessBase writes it.
pub fn read(step: &Step) -> Option<Score> {
    let command = step.command("eval")?;
    let (score, has_depth) =
        command.split_once(',').map_or((&*command, false), |(score, _)| (score, true));
    if let Some(moves) = score.strip_prefix('#') {
        return moves.trim().parse().ok().map(Score::Mate);
    }
    let unit = if has_depth && !score.contains('.') { 1.0 } else { 100.0 };
    Some(Score::Centipawns((score.trim().parse::<f64>().ok()? * unit).round() as i32))
}

/// White's score at the start and after each move, as the game has them. One that is missing is
/// taken to be as the last.
pub fn all(record: &Record) -> Vec<Score> {
    let start = preface(record, ON_THE_START)
        .map(|text| Step { comments: vec![text.into()], ..Step::default() });
    let mut scores = vec![start.as_ref().and_then(read).unwrap_or(AT_THE_START)];
    for (position, step) in record.line.walk(record.start) {
        let mate = step.after(&position).is_checkmate().then_some(Score::Mate(1));
        let mate = mate.map(|mate| for_white(mate, position.side_to_move()));
        scores.push(mate.or_else(|| read(step)).unwrap_or(scores[scores.len() - 1]));
    }
    scores
}

/// Turns a side's score into White's, or White's into that side's.
pub fn for_white(score: Score, side: Color) -> Score {
    match score {
        _ if side == Color::White => score,
        Score::Mate(moves) => Score::Mate(moves.saturating_neg()),
        Score::Centipawns(lead) => Score::Centipawns(lead.saturating_neg()),
    }
}

pub fn command(score: Score) -> String {
    format!("[%eval {}]", text(score))
}

/// As lichess.org writes it.
pub fn text(score: Score) -> String {
    match score {
        Score::Mate(moves) => format!("#{moves}"),
        Score::Centipawns(lead) => {
            format!("{:.2}", (f64::from(lead) / 100.0).clamp(-MOST_PAWNS, MOST_PAWNS))
        }
    }
}
