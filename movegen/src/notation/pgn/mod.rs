//! Portable Game Notation. Comments and variations are passed over.

mod tidy;

use std::fmt;
use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::{Outcome, RawComment, RawTag, Reader, SanPlus, Visitor};

use super::{FenError, MoveError};
use crate::game::Game;
use crate::piece::Color;
use crate::position::Position;
use tidy::{Note, escape, tidy, unescape};

/// The result of a game that is not over.
pub const UNFINISHED: &str = "*";
/// The standard allows 255, but programs write more.
const MAX_TAG_BYTES: usize = 1 << 16;
const LINE_WIDTH: usize = 79;
const MAX_TAGS: usize = 200;

/// Why a game was refused.
#[derive(Debug, thiserror::Error)]
pub enum PgnError {
    /// It has a zero byte, as UTF-16 and binary files do.
    #[error("it is not text in UTF-8")]
    NotText,
    /// A tag is far too long.
    #[error(transparent)]
    Syntax(#[from] std::io::Error),
    /// It has far more tags than any program writes.
    #[error("a game has more than {MAX_TAGS} tags")]
    TooManyTags,
    /// A comment or variation has no end.
    #[error("a {0} is never closed")]
    Unclosed(String),
    /// Moves are missing, or belong to another game.
    #[error("move number {found} stands where {due} is due")]
    Numbering {
        /// What the file says.
        found: i64,
        /// What the moves before it lead to.
        due: i64,
    },
    /// The starting position is wrong.
    #[error("the FEN tag is wrong: {0}")]
    Fen(FenError),
    /// It is neither chess nor Chess960.
    #[error("the variant {0} is not chess")]
    Variant(String),
    /// A move is wrong.
    #[error("{color}'s move {number}, {text}: {cause}")]
    Move {
        /// The move's number, as players count.
        number: u32,
        /// Whose move it is.
        color: Color,
        /// What the file says.
        text: String,
        /// What is wrong with that.
        cause: MoveError,
    },
}

/// A game and its tags. It displays as PGN.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Names and values, but not those that say where the game starts.
    tags: Vec<(String, String)>,
    /// The moves.
    pub game: Game,
    /// Whether it is Chess960 even if the castling rights look like those of standard chess.
    pub is_chess960: bool,
}

impl Record {
    /// The value of a tag.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| &tag.1[..])
    }

    /// Adds or replaces a tag. PGN has no way to write a control character, so it becomes a space.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        let value =
            value.replace(|symbol: char| symbol.is_control() || symbol.is_whitespace(), " ");
        match self.tags.iter_mut().find(|tag| tag.0.eq_ignore_ascii_case(name)) {
            Some(tag) => tag.1 = value,
            None => self.tags.push((name.to_owned(), value)),
        }
    }

    /// Takes a tag away.
    pub fn remove_tag(&mut self, name: &str) -> Option<String> {
        let index = self.tags.iter().position(|tag| tag.0.eq_ignore_ascii_case(name))?;
        Some(self.tags.remove(index).1)
    }

    /// `1-0`, `0-1`, `1/2-1/2` or [`UNFINISHED`].
    pub fn result(&self) -> &str {
        let is_result = |text: &&str| ["1-0", "0-1", "1/2-1/2"].contains(text);
        self.tag("Result").map(str::trim).filter(is_result).unwrap_or(UNFINISHED)
    }

    fn play(&mut self, text: &str) -> ControlFlow<Result<Self, PgnError>> {
        let position = *self.game.position();
        match position.parse_san(text).map(|mv| self.game.play(mv)) {
            Ok(_) => Continue(()),
            Err(cause) => Break(Err(PgnError::Move {
                number: position.fullmove_number(),
                color: position.side_to_move(),
                text: text.to_owned(),
                cause,
            })),
        }
    }

    fn set_up(mut self) -> Result<Self, PgnError> {
        self.remove_tag("SetUp");
        if let Some(fen) = self.remove_tag("FEN") {
            self.game = Game::new(fen.parse().map_err(PgnError::Fen)?);
        }
        let variant = self.remove_tag("Variant").unwrap_or_default();
        match &variant.to_lowercase().replace([' ', '-'], "")[..] {
            "" | "standard" | "chess" | "normal" | "fromposition" => {}
            "chess960" | "960" | "fischerandom" | "fischerrandom" => self.is_chess960 = true,
            _ => return Err(PgnError::Variant(variant)),
        }
        self.is_chess960 |= self.game.start().needs_chess960();
        Ok(self)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = self.game.start();
        let is_chess960 = self.is_chess960 || start.needs_chess960();
        for (name, value) in &self.tags {
            writeln!(f, "[{name} \"{}\"]", escape(value))?;
        }
        if is_chess960 {
            writeln!(f, "[Variant \"Chess960\"]")?;
        }
        if is_chess960 || *start != Position::default() {
            writeln!(f, "[SetUp \"1\"]\n[FEN \"{start}\"]")?;
        }

        let numbered = self.game.history().enumerate().map(|(ply, (position, mv))| {
            let (number, san) = (position.fullmove_number(), position.san(mv).unwrap_or_default());
            match position.side_to_move() {
                Color::White => format!("{number}. {san}"),
                Color::Black if ply == 0 => format!("{number}... {san}"),
                Color::Black => san,
            }
        });
        let mut column = LINE_WIDTH;
        for word in numbered.chain([self.result().to_owned()]) {
            let fits = column + 1 + word.len() <= LINE_WIDTH;
            column = word.len() + if fits { column + 1 } else { 0 };
            write!(f, "{}{word}", if fits { ' ' } else { '\n' })?;
        }
        f.write_str("\n\n")
    }
}

/// Each game of a file, or why it is refused.
pub fn read(bytes: &[u8]) -> Vec<Result<Record, PgnError>> {
    if bytes.contains(&0) {
        return vec![Err(PgnError::NotText)];
    }
    let text = tidy(&String::from_utf8_lossy(bytes));
    let reader = Reader::build(text.as_bytes()).set_supported_tag_line_length(MAX_TAG_BYTES);
    let mut games = Vec::new();
    for game in reader.finish().read_games(&mut Replay) {
        let is_lost = game.is_err();
        games.push(game.unwrap_or_else(|cause| Err(cause.into())));
        if is_lost {
            break;
        }
    }
    games.retain(|game| !game.as_ref().is_ok_and(|record| *record == Record::default()));
    games
}

struct Replay;

/// A game whose moves are being read.
struct Reading {
    record: Record,
    /// By how much the file's move numbers are ahead of those that its FEN implies.
    numbering: Option<i64>,
}

impl Reading {
    /// The numbers show where a stray bracket or a missing result has swallowed or added moves.
    fn check_number(&mut self, text: &str) -> ControlFlow<Result<Record, PgnError>> {
        let ours = i64::from(self.record.game.position().fullmove_number());
        let found = text.parse().map_or(i64::from(u32::MAX), |number: u32| number.into());
        let due = ours + *self.numbering.get_or_insert(found - ours);
        if found == due { Continue(()) } else { Break(Err(PgnError::Numbering { found, due })) }
    }
}

impl Visitor for Replay {
    type Tags = Record;
    type Movetext = Reading;
    type Output = Result<Record, PgnError>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output, Record> {
        Continue(Record::default())
    }

    fn tag(
        &mut self,
        record: &mut Record,
        name: &[u8],
        value: RawTag,
    ) -> ControlFlow<Self::Output> {
        let [name, value] = [name, value.as_bytes()].map(String::from_utf8_lossy);
        record.set_tag(&name, &unescape(&value));
        if record.tags.len() > MAX_TAGS { Break(Err(PgnError::TooManyTags)) } else { Continue(()) }
    }

    fn begin_movetext(&mut self, record: Record) -> ControlFlow<Self::Output, Reading> {
        match record.set_up() {
            Ok(record) => Continue(Reading { record, numbering: None }),
            Err(cause) => Break(Err(cause)),
        }
    }

    fn san(&mut self, reading: &mut Reading, san: SanPlus) -> ControlFlow<Self::Output> {
        reading.record.play(&san.to_string())
    }

    fn comment(&mut self, reading: &mut Reading, comment: RawComment) -> ControlFlow<Self::Output> {
        match Note::read(&String::from_utf8_lossy(comment.as_bytes())) {
            Note::Number(number) => reading.check_number(number),
            Note::Word(word) => reading.record.play(word),
            Note::Unclosed(what) => Break(Err(PgnError::Unclosed(what.to_owned()))),
        }
    }

    fn outcome(&mut self, reading: &mut Reading, outcome: Outcome) -> ControlFlow<Self::Output> {
        if outcome != Outcome::Unknown {
            reading.record.set_tag("Result", outcome.as_str());
        }
        Continue(())
    }

    fn end_game(&mut self, reading: Reading) -> Self::Output {
        Ok(reading.record)
    }
}
