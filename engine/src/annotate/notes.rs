//! Writing the findings into a game, in place of any that Cinto wrote before.

use cinto_movegen::Color;
use cinto_movegen::pgn::{Line, Record, Step, Text, UNFINISHED};
use cinto_search::Score;

use super::annotator::Findings;
use crate::common::judge::{BETTER_LINE, Mark, NOTE_PREFIX, Opinion, Review};

/// A better line is shown this far, unless it is a mate.
const SHOWN_PLIES: usize = 8;
/// Follows the prefix where the move had its glyph already, which is then not Cinto's to remove.
const AGREES: &str = " agrees";
const EVAL: &[u8] = b"[%eval ";
/// Tablebase wins are written as this many pawns, beyond which some programs stop reading.
const MOST_PAWNS: f64 = 99.99;

pub fn write(record: &mut Record, findings: &Findings) {
    for (color, summary) in Color::ALL.into_iter().zip(&findings.summaries) {
        let Some(summary) = summary else { continue };
        let start = format!("{NOTE_PREFIX} on {color}: ");
        record.line.comments.retain(|comment| !comment.starts_with(start.as_bytes()));
        record.line.comments.push(format!("{start}{summary}.").into());
    }
    for (step, review) in record.line.steps.iter_mut().zip(&findings.reviews) {
        let Some(review) = review else { continue };
        step.comments.retain_mut(remove_eval);
        let eval = eval(&review.after, !review.position.side_to_move());
        step.comments.splice(..0, eval.map(|eval| format!("[%eval {eval}]").into()));
        if findings.summaries[review.position.side_to_move().index()].is_some() {
            remove_note(step);
            add_note(step, review);
        }
    }
}

/// From White's side, as lichess.org writes it. A mate on the board has none.
pub fn eval(opinion: &Opinion, to_move: Color) -> Option<String> {
    let sign = if to_move == Color::White { 1 } else { -1 };
    match opinion.score {
        Score::Mate(0) => None,
        Score::Mate(moves) => Some(format!("#{}", sign * moves)),
        Score::Centipawns(lead) => {
            Some(format!("{:.2}", (f64::from(sign * lead) / 100.0).clamp(-MOST_PAWNS, MOST_PAWNS)))
        }
    }
}

/// Whether a comment is a note or a summary of Cinto's.
pub fn is_ours(comment: &[u8]) -> bool {
    let rest = comment.strip_prefix(NOTE_PREFIX.as_bytes()).unwrap_or_default();
    [": ", " agrees: ", " on White: ", " on Black: "]
        .iter()
        .any(|start| rest.starts_with(start.as_bytes()))
}

fn add_note(step: &mut Step, review: &Review) {
    let Some(note) = review.note() else { return };
    let glyph = review.mark.map(Mark::glyph);
    let agrees = glyph.is_some_and(|glyph| step.glyphs.contains(&glyph));
    step.glyphs.extend(glyph.filter(|_| !agrees));
    step.comments.push(format!("{NOTE_PREFIX}{}: {note}", if agrees { AGREES } else { "" }).into());
    if review.better().is_some() {
        let is_mate = matches!(review.before.score, Score::Mate(1..));
        let plies = if is_mate { usize::MAX } else { SHOWN_PLIES };
        let mut line = Line::of(review.before.line.iter().copied().take(plies));
        line.steps[0].comments.push(BETTER_LINE.into());
        step.variations.push(line);
    }
}

/// A variation to which somebody has added is theirs from then on.
fn remove_note(step: &mut Step) {
    for mark in Mark::ALL {
        let start = format!("{NOTE_PREFIX}: {}", mark.name());
        if step.comments.iter().any(|comment| comment.starts_with(start.as_bytes())) {
            step.glyphs.retain(|&glyph| glyph != mark.glyph());
        }
    }
    step.comments.retain(|comment| !is_ours(comment));
    step.variations.retain(|line| {
        let mut bare = Line::of(line.steps.iter().filter_map(|step| step.mv));
        bare.steps.iter_mut().take(1).for_each(|first| first.comments.push(BETTER_LINE.into()));
        line.steps.is_empty() || *line != bare
    });
}

/// Takes the evaluations out of a comment, and says whether anything is left.
fn remove_eval(comment: &mut Text) -> bool {
    while let Some(start) = comment.windows(EVAL.len()).position(|window| window == EVAL)
        && let Some(length) = comment[start..].iter().position(|&symbol| symbol == b']')
    {
        let (before, after) =
            (comment[..start].trim_ascii(), comment[start + length + 1..].trim_ascii());
        *comment = [before, after].join(&b' ').trim_ascii().to_vec();
    }
    !comment.is_empty()
}

/// Says so if the game ends in a mate or a stalemate that its result denies.
pub fn contradiction(record: &Record) -> Option<String> {
    let (before, last) = record.line.walk(record.start).last()?;
    let end = last.after(&before);
    let (due, event) = match () {
        () if end.is_checkmate() => {
            (["0-1", "1-0"][end.side_to_move().index()], format!("{} is mated", end.side_to_move()))
        }
        () if end.is_stalemate() => ("1/2-1/2", "it ends in stalemate".to_owned()),
        () => return None,
    };
    let result = record.result();
    (result != due && result != UNFINISHED).then(|| format!("the result is {result}, but {event}"))
}
