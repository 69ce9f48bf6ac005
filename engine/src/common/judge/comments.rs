//! Knowing Cinto's own comments again, in a file that others may have edited since.

use cinto_movegen::Move;
use cinto_movegen::pgn::{Record, Step};

use crate::common::words;

/// How Cinto's comments begin.
pub const NOTE_PREFIX: &str = "Cinto";
/// The comment on the first move of a variation that Cinto has written.
pub const BETTER_LINE: &str = "Cinto's line";

/// Every word of every note and summary that any version has written, moves and numbers aside.
const VOCABULARY: &str = "a about accuracy after agrees allows and average beginning better bishop \
    black blunder blunders by centipawns certain cinto draw fewer find forks game gives good hanging \
    in inaccuracies inaccuracy into is it king knight leaves lichess like loss mate material misses \
    mistake mistakes move moves o of on pawn pins played players queen rated rating rook stalemate \
    takes than that the there to turns was which white wins with won would";

/// A comment on one line, however it has been wrapped.
pub fn unwrapped(comment: &[u8]) -> String {
    words(&String::from_utf8_lossy(comment)).collect::<Vec<_>>().join(" ")
}

/// What a comment says after "Cinto" and this lead. One that has a word of somebody else's, or that
/// goes on after its end, has become theirs.
pub fn said_by_cinto(comment: &[u8], lead: &str) -> Option<String> {
    let comment = unwrapped(comment);
    let text = comment.strip_prefix(NOTE_PREFIX)?.strip_prefix(lead)?.strip_prefix(": ")?;
    let is_known = |word: &str| {
        word.contains(|symbol: char| symbol.is_ascii_digit())
            || word.is_empty()
            || VOCABULARY.split(' ').any(|known| known.eq_ignore_ascii_case(word))
    };
    let last = text.strip_suffix('.')?.rsplit(". ").next()?;
    let ends_as_ours =
        ["Better was ", "Good move: ", "accuracy "].iter().any(|it| last.starts_with(it));
    let mut words = text.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '=');
    (ends_as_ours && words.all(is_known)).then(|| text.to_owned())
}

/// What Cinto has said of a move.
pub fn note_on(step: &Step) -> Option<String> {
    let note =
        |comment: &Vec<u8>| said_by_cinto(comment, "").or_else(|| said_by_cinto(comment, AGREES));
    step.comments.iter().find_map(note)
}

/// Follows the prefix where the move had its glyph already, which is then not Cinto's to remove.
pub const AGREES: &str = " agrees";

/// The first move of the variation that Cinto has written beside a move.
pub fn better_move(step: &Step) -> Option<Move> {
    let mut firsts = step.variations.iter().filter_map(|line| line.steps.first());
    firsts.find(|first| first.comments.iter().any(|comment| unwrapped(comment) == BETTER_LINE))?.mv
}

/// Whether Cinto has annotated the game.
pub fn is_annotated(record: &Record) -> bool {
    let summary = format!("{NOTE_PREFIX} on ");
    record.line.comments.iter().any(|comment| unwrapped(comment).starts_with(&summary))
}
