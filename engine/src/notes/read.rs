//! Finding Cinto's notes in a game that it has annotated.

use std::time::Duration;

use cinto_files::words;
use cinto_movegen::pgn::{Record, Step};
use cinto_movegen::{Color, Move};

use crate::review::Mark;

/// How Cinto's comments begin.
pub const NOTE_PREFIX: &str = "Cinto";
/// The comments on the first move of the two variations that Cinto writes.
pub const BETTER_LINE: &str = "Cinto's line";
pub const REFUTATION: &str = "Cinto's refutation";
/// What follows the prefix in the comments before a game, besides those on the players.
pub const ON_THE_OPENING: &str = " on the opening";
pub const ON_THE_START: &str = " on the start";

/// A comment on one line, however it has been wrapped.
pub fn unwrapped(comment: &[u8]) -> String {
    words(&String::from_utf8_lossy(comment)).collect::<Vec<_>>().join(" ")
}

/// What a comment says after "Cinto" and this lead.
pub fn said_by_cinto(comment: &[u8], lead: &str) -> Option<String> {
    let comment = unwrapped(comment);
    Some(comment.strip_prefix(NOTE_PREFIX)?.strip_prefix(lead)?.strip_prefix(": ")?.to_owned())
}

/// What Cinto has said of a move.
pub fn note_on(step: &Step) -> Option<String> {
    let note =
        |comment: &Vec<u8>| said_by_cinto(comment, "").or_else(|| said_by_cinto(comment, AGREES));
    step.comments.iter().rev().find_map(note)
}

/// Follows the prefix where the move had its glyph already, which is then not Cinto's to remove.
pub const AGREES: &str = " agrees";

/// The first move of the variation that Cinto has written beside a move.
pub fn better_move(step: &Step) -> Option<Move> {
    let mut firsts = step.variations.iter().rev().filter_map(|line| line.steps.first());
    firsts.find(|first| first.comments.iter().any(|comment| unwrapped(comment) == BETTER_LINE))?.mv
}

/// Whether Cinto has annotated the game.
pub fn is_annotated(record: &Record) -> bool {
    let summary = format!("{NOTE_PREFIX} on ");
    record.line.comments.iter().any(|comment| unwrapped(comment).starts_with(&summary))
}

/// What Cinto has said before the game's first move, after this lead.
pub fn preface(record: &Record, lead: &str) -> Option<String> {
    record.line.comments.iter().rev().find_map(|comment| said_by_cinto(comment, lead))
}

pub fn on_player(color: Color) -> String {
    format!(" on {color}")
}

/// The mark that a note begins with.
pub fn mark_in(note: &str) -> Option<Mark> {
    Mark::ALL.into_iter().find(|mark| note.starts_with(mark.name()))
}

/// The time that the mover has left, from `[%clk]`.
pub fn clock_after(step: &Step) -> Option<Duration> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let add = |sum: f64, part: &str| Some(60.0 * sum + part.parse::<f64>().ok()?);
    let seconds = step.command("clk")?.split(':').try_fold(0.0, add)?;
    Duration::try_from_secs_f64(seconds).ok().map(|time| time.min(YEAR))
}
