//! Writing the findings into a game, in place of any that Cinto wrote before.

use cinto_movegen::Color;
use cinto_movegen::pgn::{Line, Record, Step, UNFINISHED};
use cinto_search::Score;

use super::annotator::Findings;
use super::evals;
use crate::common::judge::{
    AGREES, BETTER_LINE, Mark, NOTE_PREFIX, Review, said_by_cinto, unwrapped,
};

/// A better line is shown this far, unless it is a mate.
const SHOWN_PLIES: usize = 8;

pub fn write(record: &mut Record, findings: &Findings) {
    evals::remove(record);
    for (color, summary) in Color::ALL.into_iter().zip(&findings.summaries) {
        let Some(summary) = summary else { continue };
        record.line.comments.retain(|comment| summary_in(comment, color).is_none());
        record.line.comments.push(format!("{NOTE_PREFIX} on {color}: {summary}.").into());
    }
    evals::add(record, &findings.reviews);
    for (step, review) in record.line.steps.iter_mut().zip(&findings.reviews) {
        let Some(review) = review else { continue };
        if findings.summaries[review.position.side_to_move().index()].is_some() {
            remove_note(step);
            add_note(step, review);
        }
    }
}

/// Leaves the game as it was before Cinto first annotated it.
pub fn remove_all(record: &mut Record) {
    evals::remove(record);
    record.line.comments.retain(|comment| !is_ours(comment));
    record.line.steps.iter_mut().for_each(remove_note);
}

pub fn summary_in(comment: &[u8], color: Color) -> Option<String> {
    said_by_cinto(comment, &format!(" on {color}"))
}

/// Whether a comment is a note or a summary of Cinto's.
pub fn is_ours(comment: &[u8]) -> bool {
    ["", AGREES, " on White", " on Black"].iter().any(|lead| said_by_cinto(comment, lead).is_some())
        || evals::kept_plies(comment).is_some()
}

/// The mark that a note begins with.
pub fn mark_in(note: &str) -> Option<Mark> {
    Mark::ALL.into_iter().find(|mark| note.starts_with(mark.name()))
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
    let marks = step.comments.iter().filter_map(|comment| mark_in(&said_by_cinto(comment, "")?));
    for mark in marks {
        step.glyphs.retain(|&glyph| glyph != mark.glyph());
    }
    step.comments.retain(|comment| !is_ours(comment));
    step.variations.retain(|line| {
        let Some([comment]) = line.steps.first().map(|first| &first.comments[..]) else {
            return true;
        };
        let mut bare = Line::of(line.steps.iter().filter_map(|step| step.mv));
        bare.steps.iter_mut().take(1).for_each(|first| first.comments.push(comment.clone()));
        unwrapped(comment) != BETTER_LINE || *line != bare
    });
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
