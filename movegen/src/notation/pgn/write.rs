//! Writing a record in the form that every program reads.

use super::{Line, Record, Text};
use crate::piece::Color;
use crate::position::Position;

const LINE_WIDTH: usize = 79;
/// The tags that every game has, in their order, with what stands for not knowing.
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

impl Record {
    /// The game as PGN, with a blank line after it.
    pub fn to_bytes(&self) -> Text {
        let mut writer = Writer::default();
        for (name, value) in self.complete_tags() {
            writer.text.extend(format!("[{name} \"").bytes());
            for symbol in value {
                writer
                    .text
                    .extend(b"\\\"".contains(&symbol).then_some(b'\\').into_iter().chain([symbol]));
            }
            writer.text.extend(b"\"]\n");
        }
        writer.break_line();
        writer.line(&self.line, self.start);
        writer.word(self.result().as_bytes());
        writer.text.extend(b"\n\n");
        writer.text
    }

    /// The roster first. The tags that say how the game starts are put in a form that others read.
    fn complete_tags(&self) -> Vec<(String, Text)> {
        let mut rest = Self { tags: self.tags.clone(), ..Self::default() };
        let mut tags = Vec::new();
        for (name, unknown) in ROSTER {
            let value =
                rest.place_of(name).map_or(unknown.into(), |index| rest.tags.remove(index).1);
            tags.push((name.to_owned(), value));
        }
        let is_chess960 = self.is_chess960 || self.start.needs_chess960();
        let usual: &[&str] = if is_chess960 {
            &["chess960", "fischerandom"]
        } else {
            &["standard", "from position"]
        };
        match rest.tag("Variant").map(|name| usual.contains(&&*name.to_lowercase())) {
            Some(false) | None if is_chess960 => rest.set_tag("Variant", "Chess960"),
            Some(false) => rest.set_tag("Variant", "Standard"),
            _ => {}
        }
        let is_exact = |fen: &str| fen.split(' ').count() == 6 && fen.parse() == Ok(self.start);
        if !rest.tag("FEN").is_some_and(|fen| is_exact(&fen)) {
            rest.remove_tag("FEN");
            if is_chess960 || self.start != Position::default() {
                rest.set_tag("SetUp", "1");
                rest.set_tag("FEN", &self.start.to_string());
            } else if rest.tag("SetUp").is_some_and(|flag| flag != "0") {
                rest.remove_tag("SetUp");
            }
        }
        [tags, rest.tags].concat()
    }
}

#[derive(Default)]
struct Writer {
    text: Text,
    column: usize,
    /// Whether the next word follows an opening bracket, with no space.
    is_attached: bool,
}

impl Writer {
    fn line(&mut self, line: &Line, start: Position) {
        line.comments.iter().for_each(|comment| self.comment(comment));
        let mut needs_number = true;
        for (position, step) in line.walk(start) {
            let (number, san) = (position.fullmove_number(), step.san(&position));
            self.word(
                match position.side_to_move() {
                    Color::White => format!("{number}. {san}"),
                    Color::Black if needs_number => format!("{number}... {san}"),
                    Color::Black => san,
                }
                .as_bytes(),
            );
            step.glyphs.iter().for_each(|glyph| self.word(format!("${glyph}").as_bytes()));
            step.comments.iter().for_each(|comment| self.comment(comment));
            for variation in &step.variations {
                self.word(b"(");
                self.is_attached = true;
                self.line(variation, position);
                self.is_attached = true;
                self.word(b")");
            }
            needs_number = !step.comments.is_empty() || !step.variations.is_empty();
        }
    }

    /// A comment is never broken, so that it reads back the same.
    fn comment(&mut self, text: &[u8]) {
        // Only one that runs to the end of its line can hold a brace, or what looks like a new game.
        let starts_tag =
            |line: &[u8]| super::lexer::split_tag(super::lexer::skip_blanks(line)).is_some();
        let lines = || text.split(|&symbol| symbol == b'\n');
        if text.contains(&b'}')
            || lines()
                .skip(1)
                .any(|line| starts_tag(line) && line.trim_ascii_end().ends_with(b"\"]"))
        {
            for line in lines().filter(|line| !line.trim_ascii().is_empty()) {
                self.word(&[b"; ", line.trim_ascii()].concat());
                self.break_line();
            }
        } else {
            self.word(&[b"{", text, b"}"].concat());
        }
    }

    fn word(&mut self, word: &[u8]) {
        if !std::mem::take(&mut self.is_attached) && self.column > 0 {
            if self.column + 1 + word.len() > LINE_WIDTH {
                self.break_line();
            } else {
                self.text.push(b' ');
                self.column += 1;
            }
        }
        self.text.extend(word);
        self.column += word.len();
    }

    fn break_line(&mut self) {
        self.text.push(b'\n');
        self.column = 0;
    }
}
