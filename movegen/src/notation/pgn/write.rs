//! Writing a record in the form that every program reads.

use super::lexer::{skip_blanks, split_tag};
use super::{Line, Record, Text, UNFINISHED};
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
            for symbol in without_controls(&value) {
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

    /// The roster, and then the others in ASCII order, as the standard has it. The tags that say
    /// how the game starts are put in a form that others read.
    fn complete_tags(&self) -> Vec<(String, Text)> {
        let mut rest = Self { tags: self.tags.clone(), ..Self::default() };
        if self.result() != UNFINISHED {
            rest.set_tag("Result", self.result());
        }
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
            // Cute Chess knows only this spelling, and Lichess knows it too.
            Some(false) | None if is_chess960 => rest.set_tag("Variant", "fischerandom"),
            Some(false) => rest.set_tag("Variant", "Standard"),
            _ => {}
        }
        let is_exact = |fen: &str| fen.split(' ').count() == 6 && fen.parse() == Ok(self.start);
        if !rest.tag("FEN").is_some_and(|fen| is_exact(&fen)) {
            rest.remove_tag("FEN");
            if is_chess960 || self.start != Position::default() {
                rest.set_tag("FEN", &self.start.to_string());
            } else if rest.tag("SetUp").is_some_and(|flag| flag != "0") {
                rest.remove_tag("SetUp");
            }
        }
        if rest.tag("FEN").is_some() {
            rest.set_tag("SetUp", "1");
        }
        rest.tags.sort_by(|one, other| one.0.cmp(&other.0));
        [tags, rest.tags].concat()
    }
}

/// PGN allows no control character, and one could steer the terminal that shows the file.
fn without_controls(mut text: &[u8]) -> Text {
    // In another encoding, the bytes of UTF-8's own control characters are letters.
    let (mut clean, is_utf8) = (Text::with_capacity(text.len()), str::from_utf8(text).is_ok());
    loop {
        let symbol;
        (symbol, text) = match text {
            [b'\n', rest @ ..] => (b'\n', rest),
            [..0x20 | 0x7f, rest @ ..] => (b' ', rest),
            [0xc2, 0x80..0xa0, rest @ ..] if is_utf8 => (b' ', rest),
            [symbol, rest @ ..] => (*symbol, rest),
            [] => return clean,
        };
        clean.push(symbol);
    }
}

/// A line of a comment, cut at the spaces where it may be broken. A command such as `[%clk 0:03:00]`
/// stays whole, and no piece begins as a tag or an escaped line does.
fn pieces(line: &[u8]) -> Vec<&[u8]> {
    let (mut pieces, mut start, mut is_in_command) = (Vec::new(), 0, false);
    for at in 1..line.len() {
        match line[at - 1..] {
            [b'[', b'%', ..] => {
                is_in_command = line[at..].iter().take(LINE_WIDTH).any(|&it| it == b']')
            }
            [b']', ..] => is_in_command = false,
            _ => {}
        }
        let may_begin = match line[at..] {
            [b' ', b'[', b'%', ..] => true,
            [b' ', next, ..] => !b" [%".contains(&next),
            _ => false,
        };
        if may_begin && !is_in_command {
            pieces.push(&line[std::mem::replace(&mut start, at + 1)..at]);
        }
    }
    pieces.push(&line[start..]);
    pieces
}

#[derive(Default)]
struct Writer {
    text: Text,
    column: usize,
    /// Opening brackets, which go before the next word and onto its line.
    opened: Text,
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
                self.opened.push(b'(');
                self.line(variation, position);
                if self.opened.is_empty() && self.column < LINE_WIDTH {
                    self.text.push(b')');
                    self.column += 1;
                } else {
                    self.word(b")");
                }
            }
            needs_number = !step.comments.is_empty() || !step.variations.is_empty();
        }
    }

    /// A comment keeps its own line breaks, and gets more only where it is longer than a line.
    fn comment(&mut self, text: &[u8]) {
        let text = without_controls(text);
        // Only one that runs to the end of its line can hold a brace, or what looks like a new game.
        let is_tag = |line: &[u8]| {
            split_tag(skip_blanks(line)).is_some() && line.trim_ascii_end().ends_with(b"\"]")
        };
        let lines = || text.trim_ascii().split(|&symbol| symbol == b'\n');
        if text.contains(&b'}') || lines().skip(1).any(is_tag) {
            return lines().for_each(|line| self.comment_by_lines(line.trim_ascii()));
        }
        let text = [b"{", text.trim_ascii(), b"}"].concat();
        if text.len() + self.opened.len() <= LINE_WIDTH && !text.contains(&b'\n') {
            return self.word(&text);
        }
        for (index, line) in text.split(|&symbol| symbol == b'\n').enumerate() {
            if index > 0 {
                self.break_line();
            }
            pieces(line).into_iter().for_each(|piece| self.word(piece));
        }
    }

    /// Cuts one line of a comment into comments that each fit a line.
    fn comment_by_lines(&mut self, line: &[u8]) {
        let mut parts: Vec<Text> = Vec::new();
        for piece in pieces(line).into_iter().filter(|piece| !piece.is_empty()) {
            match parts
                .last_mut()
                .filter(|part| part.len() + piece.len() < LINE_WIDTH - "(; ".len())
            {
                Some(part) => part.extend(b" ".iter().chain(piece)),
                None => parts.push(piece.to_vec()),
            }
        }
        for part in parts {
            if part.contains(&b'}') {
                self.word(&[b"; ", part.trim_ascii()].concat());
                self.break_line();
            } else {
                self.comment(&part);
            }
        }
    }

    fn has_room_for(&self, word: &[u8]) -> bool {
        self.column + 1 + self.opened.len() + word.len() <= LINE_WIDTH
    }

    fn word(&mut self, word: &[u8]) {
        if self.column > 0 {
            if self.has_room_for(word) {
                self.text.push(b' ');
                self.column += 1;
            } else {
                self.break_line();
            }
        }
        self.column += self.opened.len() + word.len();
        self.text.append(&mut self.opened);
        self.text.extend(word);
    }

    fn break_line(&mut self) {
        self.text.push(b'\n');
        self.column = 0;
    }
}
