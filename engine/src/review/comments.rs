//! Finding Cinto's notes in a game that it has annotated.

use cinto_files::words;
use cinto_movegen::Move;
use cinto_movegen::pgn::{Record, Step};

/// How Cinto's comments begin.
pub const NOTE_PREFIX: &str = "Cinto";
/// The comment on the first move of a variation that Cinto has written.
pub const BETTER_LINE: &str = "Cinto's line";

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
