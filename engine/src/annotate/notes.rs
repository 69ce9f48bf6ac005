//! Writing the findings into a game, in place of any that Cinto wrote before.

use cinto_movegen::Color;
use cinto_movegen::pgn::{Line, Record, Step, Text, UNFINISHED};
use cinto_search::Score;

use super::annotator::Findings;
use super::evals;
use super::seal::{self, Checksum, Seal};
use crate::review::{AGREES, BETTER_LINE, Mark, NOTE_PREFIX, Review, said_by_cinto, unwrapped};

/// A better line is shown this far, unless it is a mate.
const SHOWN_PLIES: usize = 8;

pub fn write(record: &mut Record, findings: &Findings) {
    let seal = Seal::take(record);
    let edited: Vec<_> = checksums(record).filter(|&checksum| !seal.covers(checksum)).collect();
    evals::remove(record, &seal);
    for (color, summary) in Color::ALL.into_iter().zip(&findings.summaries) {
        let Some(summary) = summary else { continue };
        let is_old =
            |it: &Text| summary_in(it, color).is_some() && seal.covers(seal::of_comment(it));
        record.line.comments.retain(|comment| !is_old(comment));
        record.line.comments.push(format!("{NOTE_PREFIX} on {color}: {summary}.").into());
    }
    let scores = evals::add(record, &findings.reviews);
    for (step, review) in record.line.steps.iter_mut().zip(&findings.reviews) {
        let Some(review) = review else { continue };
        if findings.summaries[review.position.side_to_move().index()].is_some() {
            remove_note(step, &seal);
            add_note(step, review);
        }
    }
    let mut own: Vec<_> = checksums(record).filter(|it| !edited.contains(it)).collect();
    own.extend((!record.line.steps.is_empty()).then_some(scores));
    seal::write(record, &own);
}

/// Leaves the game as it was before Cinto first annotated it, but for what others have added.
pub fn remove_all(record: &mut Record) {
    let seal = Seal::take(record);
    evals::remove(record, &seal);
    record.line.comments.retain(|it| !(is_note(it) && seal.covers(seal::of_comment(it))));
    record.line.steps.iter_mut().for_each(|step| remove_note(step, &seal));
}

/// Of all that looks like a note or a variation of Cinto's.
fn checksums(record: &Record) -> impl Iterator<Item = Checksum> {
    let Line { comments, steps } = &record.line;
    let comments = comments.iter().chain(steps.iter().flat_map(|step| &step.comments));
    let lines = steps.iter().flat_map(|step| &step.variations).filter(|line| is_better_line(line));
    let notes =
        comments.filter(|comment| is_note(comment)).map(|comment| seal::of_comment(comment));
    notes.chain(lines.map(seal::of_line))
}

pub fn summary_in(comment: &[u8], color: Color) -> Option<String> {
    said_by_cinto(comment, &format!(" on {color}"))
}

/// Whether a comment begins as a note or a summary of Cinto's does.
fn is_note(comment: &[u8]) -> bool {
    ["", AGREES, " on White", " on Black"].iter().any(|lead| said_by_cinto(comment, lead).is_some())
}

/// Whether a comment is one of those that Cinto writes.
pub fn is_ours(comment: &[u8]) -> bool {
    is_note(comment) || evals::kept_plies(comment).is_some() || seal::read(comment).is_some()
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

fn remove_note(step: &mut Step, seal: &Seal) {
    let is_unedited = |it: &mut Text| is_note(it) && seal.covers(seal::of_comment(it));
    for note in step.comments.extract_if(.., is_unedited) {
        let mark = said_by_cinto(&note, "").and_then(|note| mark_in(&note));
        step.glyphs.retain(|&glyph| Some(glyph) != mark.map(Mark::glyph));
    }
    step.variations.retain(|line| !(is_better_line(line) && seal.covers(seal::of_line(line))));
}

/// Whether a variation has Cinto's comment on its first move, and no other note.
fn is_better_line(line: &Line) -> bool {
    let Some([comment]) = line.steps.first().map(|first| &first.comments[..]) else { return false };
    let mut bare = Line::of(line.steps.iter().filter_map(|step| step.mv));
    bare.steps.iter_mut().take(1).for_each(|first| first.comments.push(comment.clone()));
    unwrapped(comment) == BETTER_LINE && *line == bare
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
