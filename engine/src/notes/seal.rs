//! Telling Cinto's notes from those that somebody has edited since, which are theirs to keep.
//!
//! A game carries a checksum of each note and variation that Cinto wrote, and one of all its scores,
//! in comments like `[%cinto 1a2b 3c4d]`.

use cinto_movegen::Move;
use cinto_movegen::pgn::{Line, Record, Step};

use super::read::unwrapped;

const COMMAND: &str = "[%cinto ";
/// As many as fit a line.
const PER_COMMENT: usize = 13;

pub type Checksum = u16;

pub fn of_text(text: &str) -> Checksum {
    crc32fast::hash(text.as_bytes()) as Checksum
}

pub fn of_comment(comment: &[u8]) -> Checksum {
    of_text(&unwrapped(comment))
}

pub fn of_line(line: &Line) -> Checksum {
    let text = |step: &Step| {
        let comments = step.comments.iter().map(|comment| unwrapped(comment));
        step.mv.iter().map(Move::to_string).chain(comments).collect::<String>()
    };
    of_text(&line.steps.iter().map(text).collect::<String>())
}

/// `None` for a game that was annotated without checksums, or has lost them to another program.
pub struct Seal(Option<Vec<Checksum>>);

impl Seal {
    /// Takes the checksums out of a game.
    pub fn take(record: &mut Record) -> Self {
        let mut all = None;
        record.line.comments.retain(|comment| {
            let found = read(comment);
            found.map(|found| all.get_or_insert_with(Vec::new).extend(found)).is_none()
        });
        Self(all)
    }

    pub fn is_missing(&self) -> bool {
        self.0.is_none()
    }

    /// Whether what looks like Cinto's is as Cinto left it, for all that can be known.
    pub fn covers(&self, checksum: Checksum) -> bool {
        self.0.as_ref().is_none_or(|all| all.contains(&checksum))
    }
}

pub fn write(record: &mut Record, checksums: &[Checksum]) {
    for some in checksums.chunks(PER_COMMENT) {
        let words: Vec<_> = some.iter().map(|checksum| format!("{checksum:04x}")).collect();
        record.line.comments.push(format!("{COMMAND}{}]", words.join(" ")).into());
    }
}

pub fn read(comment: &[u8]) -> Option<Vec<Checksum>> {
    let comment = unwrapped(comment);
    let words = comment.strip_prefix(COMMAND)?.strip_suffix(']')?.split(' ');
    words.map(|word| Checksum::from_str_radix(word, 16).ok()).collect()
}
