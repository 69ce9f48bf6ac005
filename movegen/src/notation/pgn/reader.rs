//! Finding where each game of a file begins and ends, with only one game in memory.

use std::io::{self, BufRead};

use super::build::{Located, build, read_move};
use super::language::{ENGLISH, OTHERS};
use super::lexer::{Token, find_forum_start, skip_blanks, split_tag, split_token, split_word};
use super::{Fault, MAX_GAME_BYTES, PgnError, Record, Text};
use crate::position::Position;

/// A game, or some text between games. Together a file's entries hold every one of its bytes.
#[derive(Debug)]
pub struct Entry {
    /// As it stands in the file.
    pub text: Text,
    /// Where it starts, from 1.
    pub line: usize,
    /// `None` for blank lines, a title, a footer, or the rest of a game that is too large.
    pub game: Option<Result<Record, PgnError>>,
    /// The first moves that could not be played, though the game has been read. They are kept as a
    /// comment: the rest of a variation, or what follows the end of the game.
    pub flaw: Option<PgnError>,
    /// Whether this goes on with the text of a game that is too large.
    pub is_overflow: bool,
}

/// Yields the entries of a file in turn.
pub struct Reader<R> {
    input: R,
    /// The line in hand, with its ending, and how much of it earlier entries have taken.
    line: Text,
    taken: usize,
    line_number: usize,
    is_in_overflow: bool,
}

/// A game whose end has not come yet.
#[derive(Default)]
struct Draft {
    text: Text,
    tokens: Vec<Located>,
    /// A comment that is still open, and the line of its brace.
    comment: Option<(Text, usize)>,
    /// The lines of the variations that are open.
    variations: Vec<usize>,
    has_moves: bool,
    has_event: bool,
    has_result: bool,
    follows_blank_line: bool,
}

impl<R: BufRead> Reader<R> {
    /// A reader at the start of a file.
    pub fn new(input: R) -> Self {
        Self { input, line: Vec::new(), taken: 0, line_number: 0, is_in_overflow: false }
    }

    /// What is left of the line in hand, or else the next line. Empty at the end of the file.
    fn fill(&mut self) -> io::Result<&[u8]> {
        if self.taken == self.line.len() {
            self.line_number += usize::from(matches!(self.line.last(), None | Some(b'\n' | b'\r')));
            self.line.clear();
            self.taken = 0;
            while self.line.len() <= MAX_GAME_BYTES && !self.line.ends_with(b"\n") {
                let bytes = self.input.fill_buf()?;
                let length = if self.line.ends_with(b"\r") {
                    bytes.starts_with(b"\n").into()
                } else {
                    let bytes = &bytes[..bytes.len().min(MAX_GAME_BYTES)];
                    bytes
                        .iter()
                        .position(|symbol| b"\r\n".contains(symbol))
                        .map_or(bytes.len(), |end| end + 1)
                };
                if length == 0 {
                    break;
                }
                self.line.extend(&bytes[..length]);
                self.input.consume(length);
            }
            if self.line.contains(&0) {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "it is not text in UTF-8"));
            }
        }
        Ok(&self.line[self.taken..])
    }

    fn read_entry(&mut self) -> io::Result<Option<Entry>> {
        let text = self.fill()?.to_vec();
        self.is_in_overflow &= split_tag(skip_blanks(&text)).is_none();
        let mut entry = Entry {
            text,
            line: self.line_number,
            game: None,
            flaw: None,
            is_overflow: self.is_in_overflow,
        };
        if self.is_in_overflow || !starts_game(&entry.text) {
            // On a forum, a game may begin in the middle of a sentence.
            if let Some(at) = find_forum_start(&entry.text).filter(|_| entry.text[0] != b'%') {
                entry.text.truncate(at);
            }
            self.taken += entry.text.len();
            return Ok((!entry.text.is_empty()).then_some(entry));
        }

        let mut draft = Draft::default();
        while !draft.has_result && !self.fill()?.is_empty() && !self.is_in_overflow {
            let line = &self.line[self.taken..];
            self.is_in_overflow = draft.text.len() + line.len() > MAX_GAME_BYTES;
            let used =
                if self.is_in_overflow { line.len() } else { draft.take(line, self.line_number) };
            draft.text.extend(&line[..used]);
            self.taken += used;
            if used < line.len() {
                break;
            }
        }
        let unclosed = |what, line| Err(PgnError { line, fault: Fault::Unclosed(what) });
        let is_only_comments =
            draft.tokens.iter().all(|(token, _)| matches!(token, Token::Comment(_)));
        entry.game = match (&draft.comment, draft.variations.first()) {
            _ if self.is_in_overflow => {
                Some(Err(PgnError { line: entry.line, fault: Fault::TooLarge }))
            }
            (Some((_, line)), _) => Some(unclosed("comment", *line)),
            (_, Some(&line)) => Some(unclosed("variation", line)),
            _ if is_only_comments => None,
            _ => Some(build(draft.tokens, entry.line, &mut entry.flaw)),
        };
        Ok(Some(Entry { text: draft.text, ..entry }))
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_entry().transpose()
    }
}

impl Draft {
    /// Reads as much of a line as belongs to this game, and returns how much that is.
    fn take(&mut self, line: &[u8], number: usize) -> usize {
        let mut rest = line;
        let follows_blank_line =
            std::mem::replace(&mut self.follows_blank_line, skip_blanks(line).is_empty());
        if self.comment.is_some() {
            // A comment that is never closed must not swallow the games after it.
            let is_new_game = |(tag, after): (Token, &[u8])| {
                let is_event = matches!(tag, Token::Tag(name, _) if name == "Event");
                (is_event || follows_blank_line)
                    && skip_blanks(after).is_empty()
                    && line.trim_ascii_end().ends_with(b"\"]")
            };
            if split_tag(skip_blanks(line)).is_some_and(is_new_game) {
                return 0;
            }
        } else if let Some(escaped) = line.strip_prefix(b"%") {
            self.tokens.push((Token::Comment(escaped.trim_ascii().to_vec()), number));
            return line.len();
        }
        loop {
            if let Some((mut comment, opened)) = self.comment.take() {
                let Some(end) = rest.iter().position(|&symbol| symbol == b'}') else {
                    comment.extend(
                        rest.iter().filter(|symbol| !b"\r\n".contains(symbol)).chain(b"\n"),
                    );
                    self.comment = Some((comment, opened));
                    return line.len();
                };
                comment.extend(&rest[..end]);
                self.tokens.push((Token::Comment(comment.trim_ascii().to_vec()), opened));
                rest = &rest[end + 1..];
            }
            let used = line.len() - rest.len();
            rest = skip_blanks(rest);
            if rest.is_empty() {
                return line.len();
            } else if let Some(inside) = rest.strip_prefix(b"{") {
                (self.comment, rest) = (Some((Vec::new(), number)), inside);
                continue;
            } else if self.has_result {
                return if starts_game(rest) || find_forum_start(rest).is_some() {
                    used
                } else {
                    self.take_remark(rest, number, line.len())
                };
            }
            // Among the words of a variation, a square bracket begins no tag.
            let is_text = !self.variations.is_empty() && used > 0 && rest.starts_with(b"[");
            let (token, after) = if is_text { split_word(rest) } else { split_token(rest) };
            if token.as_ref().is_some_and(|token| self.ends_before(token)) {
                return used;
            }
            token.into_iter().for_each(|token| self.push(token, number));
            rest = after;
        }
    }

    /// What follows the result on its line says how the game ended.
    fn take_remark(&mut self, mut rest: &[u8], number: usize, length: usize) -> usize {
        while let (Some(Token::Result(_)), after) = split_token(rest) {
            rest = skip_blanks(after);
            if rest.is_empty() {
                return length;
            }
        }
        self.tokens.push((Token::Comment(rest.trim_ascii().to_vec()), number));
        length
    }

    fn ends_before(&self, token: &Token) -> bool {
        let Token::Tag(name, _) = token else { return false };
        let is_after_preface = matches!(self.tokens.first(), Some((Token::Comment(_), _)));
        self.has_moves || is_after_preface || self.has_event && name.eq_ignore_ascii_case("Event")
    }

    fn push(&mut self, token: Token, number: usize) {
        match &token {
            Token::Tag(name, _) => self.has_event |= name.eq_ignore_ascii_case("Event"),
            Token::Open => self.variations.push(number),
            Token::Close if self.variations.pop().is_none() => return,
            Token::Result(_) => self.has_result = self.variations.is_empty(),
            Token::Number(_) | Token::Word(_) => self.has_moves = true,
            Token::Comment(_) | Token::Ellipsis | Token::Close => {}
        }
        self.tokens.push((token, number));
    }
}

/// Whether a line begins with a tag, a comment or a first move, and so is no title.
fn starts_game(line: &[u8]) -> bool {
    let (mut rest, mut is_numbered) = (skip_blanks(line), false);
    if rest.starts_with(b"{") {
        return true;
    }
    while !rest.is_empty() {
        let (token, after) = split_token(rest);
        match token {
            Some(Token::Tag(..)) => {
                return !is_numbered && (rest.contains(&b'"') || !rest.is_ascii());
            }
            Some(Token::Number(_)) if !is_numbered => is_numbered = true,
            Some(Token::Word(word)) => {
                let is_move = |error| is_numbered && error != crate::MoveError::Malformed;
                let is_first_move = |language| {
                    read_move(&Position::default(), &word, language)
                        .map_or_else(is_move, |mv| mv.is_some() || is_numbered)
                };
                return is_first_move(ENGLISH)
                    || is_numbered && OTHERS.into_iter().any(is_first_move);
            }
            Some(Token::Ellipsis) | None => {}
            Some(_) => return false,
        }
        rest = skip_blanks(after);
    }
    false
}
