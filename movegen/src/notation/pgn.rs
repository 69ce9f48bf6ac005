//! Portable Game Notation. Comments and variations are passed over.

use std::fmt;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::LazyLock;

use pgn_reader::{Outcome, RawComment, RawTag, Reader, SanPlus, Visitor};
use regex_lite::{Captures, Regex};

use super::{FenError, MoveError};
use crate::game::Game;
use crate::piece::Color;
use crate::position::Position;

/// The result of a game that is not over.
pub const UNFINISHED: &str = "*";
/// The standard allows 255, but programs write more.
const MAX_TAG_BYTES: usize = 1 << 16;
const LINE_WIDTH: usize = 79;
/// Starts a comment that stands for a word which `pgn-reader` does not take for a move.
const ODD_WORD: &str = "\0";

/// Why a game was refused.
#[derive(Debug, thiserror::Error)]
pub enum PgnError {
    /// A tag or comment has no end.
    #[error(transparent)]
    Syntax(#[from] std::io::Error),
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
                text: text.chars().take(20).collect(),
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
            writeln!(f, "[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""))?;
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

/// `pgn-reader` ends a game at any blank line, and silently drops a word that is not strict SAN. So
/// blank lines are put only after results, and such a word is handed round it in a comment.
fn tidy(text: &str) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let tag = r#"\[[ \t]*(\w+)[ \t]*("(?:\\.|.)*?")[ \t]*\]"#;
        let result = r"(1-0|0-1|1/2-1/2|½-½|\*)";
        let kept = r"^%.*|;.*|\{[^}]*\}?|\$\d+|0-0(?:-0)?|\d+";
        let pattern = format!(r"(?m){tag}|{result}|{kept}|(e\.p\.|\b[eE][pP]\b)|([^\s.!?(){{;$]+)");
        Regex::new(&pattern).expect("the pattern is well formed")
    });
    let text = text.replace(['\u{feff}', '\u{a0}', '\u{1a}'], " ");
    let lines: Vec<&str> =
        text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    let rewrite =
        |token: &Captures| match [1, 2, 3, 4, 5].map(|group| Some(token.get(group)?.as_str())) {
            [Some(name), Some(value), ..] => format!("[{name} {value}]"),
            [_, _, Some(result), ..] => format!("{result}\n\n"),
            [.., Some(_en_passant), _] => String::new(),
            [.., Some(word)] if word.parse::<SanPlus>().is_err() => {
                format!("{{{ODD_WORD}{}}}", word.replace('}', ")"))
            }
            _ => token[0].to_owned(),
        };
    TOKEN.replace_all(&lines.join("\n").replace('…', "..."), rewrite).into_owned()
}

struct Replay;

impl Visitor for Replay {
    type Tags = Record;
    type Movetext = Record;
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
        // `RawTag::decode` loses a backslash that comes before a quotation mark.
        let value = String::from_utf8_lossy(value.as_bytes());
        let pieces: Vec<_> = value.split(r"\\").map(|piece| piece.replace("\\\"", "\"")).collect();
        record.set_tag(&String::from_utf8_lossy(name), &pieces.join("\\"));
        Continue(())
    }

    fn begin_movetext(&mut self, record: Record) -> ControlFlow<Self::Output, Record> {
        record.set_up().map_or_else(|cause| Break(Err(cause)), Continue)
    }

    fn san(&mut self, record: &mut Record, san: SanPlus) -> ControlFlow<Self::Output> {
        record.play(&san.to_string())
    }

    fn comment(&mut self, record: &mut Record, comment: RawComment) -> ControlFlow<Self::Output> {
        match comment.as_bytes().strip_prefix(ODD_WORD.as_bytes()) {
            Some(word) => record.play(&String::from_utf8_lossy(word)),
            None => Continue(()),
        }
    }

    fn outcome(&mut self, record: &mut Record, outcome: Outcome) -> ControlFlow<Self::Output> {
        if outcome != Outcome::Unknown {
            record.set_tag("Result", outcome.as_str());
        }
        Continue(())
    }

    fn end_game(&mut self, record: Record) -> Self::Output {
        Ok(record)
    }
}
