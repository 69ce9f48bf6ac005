//! Writing the findings into a game, in place of any that Cinto wrote before.

use cinto_movegen::pgn::{Line, Record, Step, Text, UNFINISHED};
use cinto_movegen::{Color, Position};
use cinto_search::Score;

use super::evals::{self, for_white};
use super::read::*;
use super::seal::{self, Checksum, Seal};
use super::summary::{Evidence, Summary};
use crate::openings::Opening;
use crate::review::{Mark, Review, numbered};

/// The glyphs from `!` to `?!`. A move has at most one.
const VERDICTS: std::ops::RangeInclusive<u16> = 1..=6;
const ARROWS: &str = "[%cal ";

/// What has been found out about one game.
pub struct Findings {
    /// For each step of the main line. A null move has none.
    pub reviews: Vec<Option<Review>>,
    /// For each side that is judged.
    pub evidence: [Option<Evidence>; 2],
}

pub fn write(record: &mut Record, Findings { reviews, evidence }: &Findings) {
    let seal = Seal::take(record);
    let edited: Vec<_> = checksums(record).filter(|&checksum| !seal.covers(checksum)).collect();
    evals::remove(record, &seal);
    let say = |record: &mut Record, lead: &str, text: Option<String>| {
        let is_old =
            |it: &Text| said_by_cinto(it, lead).is_some() && seal.covers(seal::of_comment(it));
        record.line.comments.retain(|comment| !is_old(comment));
        record.line.comments.extend(text.map(|text| format!("{NOTE_PREFIX}{lead}: {text}").into()));
    };
    let scores = evals::add(record, reviews);
    say(record, ON_THE_OPENING, opening(record));
    let first =
        reviews.first().and_then(Option::as_ref).filter(|_| record.start != Position::default());
    let start = first.map(|first| for_white(first.before.score, record.start.side_to_move()));
    say(record, ON_THE_START, start.map(evals::command));
    for (color, evidence) in Color::ALL.into_iter().zip(evidence) {
        let Some(evidence) = evidence else { continue };
        let own = reviews.iter().flatten().filter(|review| review.position.side_to_move() == color);
        let summary = Summary::new(record, color, &own.collect::<Vec<_>>(), evidence);
        say(record, &on_player(color), summary.map(|summary| format!("{summary}.")));
    }

    let printed = evals::all(record);
    for (ply, (step, review)) in record.line.steps.iter_mut().zip(reviews).enumerate() {
        let Some(review) = review else { continue };
        if evidence[review.position.side_to_move().index()].is_some() {
            remove_note(step, &seal);
            add_note(step, review, (ply > 0).then(|| [printed[ply], printed[ply + 1]]));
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

fn opening(record: &Record) -> Option<String> {
    let (Opening { code, name }, plies) = Opening::of(&record.game())?;
    let next = record.line.walk(record.start).nth(plies);
    let departure = next.and_then(|(position, step)| Some(numbered(&position, step.mv?)));
    let departure = departure.map(|mv| format!(" The game leaves it with {mv}."));
    Some(format!("{code} {name}.{}", departure.unwrap_or_default()))
}

/// Of all that looks like a note or a variation of Cinto's.
fn checksums(record: &Record) -> impl Iterator<Item = Checksum> {
    let Line { comments, steps } = &record.line;
    let comments = comments.iter().chain(steps.iter().flat_map(|step| &step.comments));
    let lines =
        steps.iter().flat_map(|step| &step.variations).filter(|line| is_own_line(line, true));
    let notes =
        comments.filter(|comment| is_note(comment)).map(|comment| seal::of_comment(comment));
    notes.chain(lines.map(seal::of_line))
}

/// Whether a comment begins as a note or a summary of Cinto's does.
fn is_note(comment: &[u8]) -> bool {
    let leads = ["", AGREES, " on White", " on Black", ON_THE_OPENING, ON_THE_START];
    leads.iter().any(|lead| said_by_cinto(comment, lead).is_some())
}

/// Whether a comment is one of those that Cinto writes in a game's main line.
pub fn is_ours(comment: &[u8]) -> bool {
    is_note(comment) || evals::kept_plies(comment).is_some() || seal::read(comment).is_some()
}

/// `printed` are the scores that stand before and after the move, which may be the game's own.
fn add_note(step: &mut Step, review: &Review, printed: Option<[Score; 2]>) {
    let Some(mut note) = review.note() else { return };
    let us = review.position.side_to_move();
    let is_borne_out = |[before, after]: [Score; 2]| {
        Mark::between(for_white(before, us), for_white(after, !us)) == review.mark
    };
    if review.mark > Some(Mark::Good) && !printed.is_none_or(is_borne_out) {
        let own = [for_white(review.before.score, us), for_white(review.after.score, !us)];
        let [before, after] = own.map(evals::text);
        note += &format!(" Cinto's own score goes from {before} to {after}.");
    }
    let glyph = review.mark.map(Mark::glyph);
    let agrees = glyph.is_some_and(|glyph| step.glyphs.contains(&glyph));
    let has_verdict = step.glyphs.iter().any(|glyph| VERDICTS.contains(glyph));
    step.glyphs.extend(glyph.filter(|_| !has_verdict));
    step.comments.push(format!("{NOTE_PREFIX}{}: {note}", if agrees { AGREES } else { "" }).into());
    if review.better().is_none() {
        return;
    }
    let lines = review.lines().into_iter().zip(review.arrows()).zip([REFUTATION, BETTER_LINE]);
    for ((moves, arrows), title) in lines.rev() {
        let mut line = Line::of(moves);
        line.steps[0].comments.push(title.into());
        for some in arrows.chunk_by(|one, next| one.0 == next.0) {
            let words: Vec<_> = some.iter().map(|(_, from, to)| format!("R{from}{to}")).collect();
            line.steps[some[0].0].comments.push(format!("{ARROWS}{}]", words.join(",")).into());
        }
        // The game may have ended with the move.
        step.variations.extend((title == BETTER_LINE || line.steps.len() > 1).then_some(line));
    }
}

fn remove_note(step: &mut Step, seal: &Seal) {
    let is_unedited = |it: &mut Text| is_note(it) && seal.covers(seal::of_comment(it));
    for note in step.comments.extract_if(.., is_unedited) {
        let mark = said_by_cinto(&note, "").and_then(|note| mark_in(&note));
        step.glyphs.retain(|&glyph| Some(glyph) != mark.map(Mark::glyph));
    }
    // Without checksums, there is no telling whose an arrow is.
    let is_ours =
        |line: &Line| is_own_line(line, !seal.is_missing()) && seal.covers(seal::of_line(line));
    step.variations.retain(|line| !is_ours(line));
}

/// Whether a variation has Cinto's comment on its first move, and no other note.
fn is_own_line(line: &Line, may_have_arrows: bool) -> bool {
    let mut comments = line.steps.iter().flat_map(|step| &step.comments).map(|it| unwrapped(it));
    let is_bare = |step: &Step| step.glyphs.is_empty() && step.variations.is_empty();
    line.comments.is_empty()
        && line.steps.first().is_some_and(|first| !first.comments.is_empty())
        && line.steps.iter().all(is_bare)
        && comments.next().is_some_and(|title| [BETTER_LINE, REFUTATION].contains(&&*title))
        && comments.all(|comment| may_have_arrows && comment.starts_with(ARROWS))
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
