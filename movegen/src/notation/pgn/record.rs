//! A game with all that a file says about it.

use std::borrow::Cow;

use crate::game::Game;
use crate::moves::Move;
use crate::position::Position;

/// The result of a game that is not over.
pub const UNFINISHED: &str = "*";

/// Words from a file, in the file's own encoding.
pub type Text = Vec<u8>;

/// A game, its tags and its notes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub(super) tags: Vec<(String, Text)>,
    /// The position before the first move.
    pub start: Position,
    /// Whether it is Chess960 even if the castling rights look like those of standard chess.
    pub is_chess960: bool,
    /// The moves that were played.
    pub line: Line,
}

/// The game's moves, or a variation's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// Those before the first move.
    pub comments: Vec<Text>,
    /// Each is legal after those before it.
    pub steps: Vec<Step>,
}

/// A move, and what is said after it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// `None` for a null move.
    pub mv: Option<Move>,
    /// Numeric annotation glyphs: 1 is `!`, 2 is `?`, and so on.
    pub glyphs: Vec<u16>,
    /// Commands such as `[%clk 0:03:00]` are part of their comment's text.
    pub comments: Vec<Text>,
    /// What could have been played instead.
    pub variations: Vec<Line>,
}

impl Record {
    /// The value of a tag, with a stand-in for any letter that is not UTF-8.
    pub fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.place_of(name).map(|index| String::from_utf8_lossy(&self.tags[index].1))
    }

    /// Adds or replaces a tag. PGN has no way to write a control character, so it becomes a space.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        let value =
            value.replace(|symbol: char| symbol.is_control() || symbol.is_whitespace(), " ");
        match self.place_of(name) {
            Some(index) => self.tags[index].1 = value.into(),
            None => self.tags.push((name.to_owned(), value.into())),
        }
    }

    /// Takes a tag away.
    pub fn remove_tag(&mut self, name: &str) {
        self.tags.retain(|tag| !tag.0.eq_ignore_ascii_case(name));
    }

    pub(super) fn place_of(&self, name: &str) -> Option<usize> {
        self.tags.iter().position(|tag| tag.0.eq_ignore_ascii_case(name))
    }

    /// `1-0`, `0-1`, `1/2-1/2` or [`UNFINISHED`].
    pub fn result(&self) -> &'static str {
        self.tag("Result").and_then(|text| super::lexer::result(&text)).unwrap_or(UNFINISHED)
    }

    /// Where the castling rights of its FEN are not taken at their word.
    pub fn castling_notes(&self) -> Vec<String> {
        let variant = super::build::variant(self).unwrap_or_default();
        self.tag("FEN").map_or_else(Vec::new, |fen| Position::castling_notes(&fen, variant))
    }

    /// The moves, as far as the first null move.
    pub fn game(&self) -> Game {
        self.game_up_to(usize::MAX)
    }

    /// The same, but no more than this many plies.
    pub fn game_up_to(&self, plies: usize) -> Game {
        let tagged = self.tag("FEN").and_then(|fen| Game::from_fen(&fen).ok());
        let mut game =
            tagged.filter(|game| *game.start() == self.start).unwrap_or(Game::new(self.start));
        for mv in self.line.steps.iter().take(plies).map_while(|step| step.mv) {
            game.play(mv).expect("each step is legal");
        }
        game
    }
}

impl Line {
    /// Moves with no notes.
    pub fn of(moves: impl IntoIterator<Item = Move>) -> Self {
        Self { comments: Vec::new(), steps: moves.into_iter().map(Step::of).collect() }
    }

    /// Each step, with the position in which it is made.
    pub fn walk(&self, start: Position) -> impl Iterator<Item = (Position, &Step)> {
        self.steps.iter().scan(start, |position, step| {
            let after = step.after(position);
            Some((std::mem::replace(position, after), step))
        })
    }
}

impl Step {
    /// A move with no notes.
    pub fn of(mv: Move) -> Self {
        Self { mv: Some(mv), ..Self::default() }
    }

    /// Whether it is marked with `?`, `??` or `?!`.
    pub fn is_poor(&self) -> bool {
        self.glyphs.iter().any(|glyph| [2, 4, 6].contains(glyph))
    }

    /// Where it leads from the position in which it is made.
    pub fn after(&self, position: &Position) -> Position {
        self.mv.map_or_else(
            || position.pass().expect("nobody passes in check"),
            |mv| position.play_unchecked(mv),
        )
    }

    /// In standard notation, with `--` for a null move.
    pub fn san(&self, position: &Position) -> String {
        self.mv.and_then(|mv| position.san(mv).ok()).unwrap_or_else(|| "--".to_owned())
    }

    /// What follows the name in a command such as `[%clk 0:03:00]`.
    pub fn command(&self, name: &str) -> Option<String> {
        self.comments.iter().find_map(|comment| {
            let text = String::from_utf8_lossy(comment);
            let (argument, _) = text.split_once(&format!("[%{name}"))?.1.split_once(']')?;
            argument.starts_with(char::is_whitespace).then(|| argument.trim().to_owned())
        })
    }
}
