//! From one game's tokens to its record.

use std::borrow::Cow;
use std::iter::Peekable;
use std::vec::IntoIter;

use super::glyphs::{glyph, is_sign};
use super::lexer::Token;
use super::{Fault, Line, MAX_NESTING, MAX_TAGS, PgnError, Record, Step, UNFINISHED};
use crate::castling::Variant;
use crate::moves::Move;
use crate::notation::MoveError;
use crate::position::Position;

/// A token and its line.
pub type Located = (Token, usize);

/// No move is this long, and a message need not quote more.
const LONGEST_WORD: usize = 20;
/// The result where neither player came. It looks just like castling.
const DOUBLE_FORFEIT: &str = "0-0";

/// `flaw` is given the first fault in a variation, which does not cost the game.
pub fn build(
    mut tokens: Vec<Located>,
    line: usize,
    flaw: &mut Option<PgnError>,
) -> Result<Record, PgnError> {
    let mut record = Record::default();
    for (token, _) in tokens.extract_if(.., |(token, _)| matches!(token, Token::Tag(..))) {
        if let Token::Tag(name, value) = token {
            record.tags.push((name, value));
        }
    }
    set_up(&mut record).map_err(|fault| PgnError { line, fault })?;
    let is_forfeited = record.tag("Result").is_some_and(|result| result == DOUBLE_FORFEIT);
    tokens.pop_if(|(last, _)| is_forfeited && *last == Token::Word(DOUBLE_FORFEIT.into()));

    let tokens = tokens.into_iter().peekable();
    let mut builder = Builder { tokens, flaw, numbering: None, result: UNFINISHED };
    let mut moves = Line::default();
    builder.read_line(&mut moves, record.start, 0)?;
    if builder.result != UNFINISHED {
        record.set_tag("Result", builder.result);
    }
    Ok(Record { line: moves, ..record })
}

fn set_up(record: &mut Record) -> Result<(), Fault> {
    if record.tags.len() > MAX_TAGS {
        return Err(Fault::TooManyTags);
    }
    record.is_chess960 = variant(record)? == Variant::Chess960;
    if let Some(fen) = record.tag("FEN").filter(|fen| !matches!(fen.trim(), "" | "?" | "-")) {
        record.start = fen.parse().map_err(Fault::Fen)?;
    }
    record.is_chess960 |= record.start.needs_chess960();
    Ok(())
}

/// What the tags say, whatever the position needs.
pub fn variant(record: &Record) -> Result<Variant, Fault> {
    let name = record.tag("Variant").unwrap_or_default();
    match &name.to_lowercase().replace([' ', '-', '_'], "")[..] {
        "" | "?" | "standard" | "chess" | "normal" | "classical" | "fromposition" => {
            Ok(Variant::Standard)
        }
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess" | "frc"
        | "dfrc" | "freestyle" | "wild/fr" => Ok(Variant::Chess960),
        _ => Err(Fault::Variant(name.chars().take(LONGEST_WORD).collect())),
    }
}

struct Builder<'a> {
    tokens: Peekable<IntoIter<Located>>,
    flaw: &'a mut Option<PgnError>,
    /// By how much the file's move numbers are ahead of those that its FEN implies.
    numbering: Option<i64>,
    result: &'static str,
}

impl Builder<'_> {
    /// Reads to the end of the game or of the variation. A word that is refused is left unread.
    fn read_line(
        &mut self,
        moves: &mut Line,
        mut position: Position,
        depth: usize,
    ) -> Result<(), PgnError> {
        let mut before = position;
        while let Some((token, line)) = self.tokens.peek().cloned() {
            let located = |fault| PgnError { line, fault };
            let mut comment = None;
            match token {
                Token::Number(found) if depth == 0 => {
                    self.check_number(found, &position).map_err(located)?
                }
                Token::Word(word) => match (glyph(&word), moves.steps.last_mut()) {
                    (Some(glyph), Some(step)) => step.glyphs.push(glyph),
                    (None, _) if !is_sign(&word) || word == "--" || word == "@@@@" => {
                        let mv = read_move(&position, &word)
                            .map_err(|cause| located(bad_move(&position, &word, cause)))?;
                        let step = Step { mv, ..Step::default() };
                        (before, position) = (position, step.after(&position));
                        moves.steps.push(step);
                    }
                    // A check that is set apart from its move is written again with it.
                    _ if matches!(&word[..], "+" | "#") => {}
                    _ => comment = Some(word.into_bytes()),
                },
                Token::Comment(text) => comment = Some(text),
                Token::Open if depth == MAX_NESTING => return Err(located(Fault::TooDeep)),
                Token::Open => {
                    let step = moves.steps.last_mut().ok_or(located(Fault::StrayVariation))?;
                    self.tokens.next();
                    step.variations.push(self.read_variation(before, depth + 1)?);
                }
                Token::Close => return Ok(()),
                Token::Result(result) if depth == 0 => self.result = result,
                Token::Result(result) => comment = Some(result.into()),
                Token::Number(_) | Token::Tag(..) => {}
            }
            let comments =
                moves.steps.last_mut().map_or(&mut moves.comments, |step| &mut step.comments);
            comments.extend(comment.filter(|comment| !comment.is_empty()));
            self.tokens.next();
        }
        Ok(())
    }

    /// Leaves the closing bracket unread.
    fn read_variation(&mut self, start: Position, depth: usize) -> Result<Line, PgnError> {
        let mut moves = Line::default();
        match self.read_line(&mut moves, start, depth) {
            Ok(()) => return Ok(moves),
            Err(error @ PgnError { fault: Fault::TooDeep, .. }) => return Err(error),
            Err(error) => self.flaw.get_or_insert(error),
        };
        let (mut words, mut open) = (Vec::new(), 0);
        while let Some((token, _)) =
            self.tokens.next_if(|(token, _)| *token != Token::Close || open > 0)
        {
            open += i32::from(token == Token::Open) - i32::from(token == Token::Close);
            words.push(match token {
                Token::Comment(text) | Token::Tag(_, text) => text,
                Token::Number(number) => format!("{number}.").into(),
                Token::Word(word) => word.into(),
                Token::Open => "(".into(),
                Token::Close => ")".into(),
                Token::Result(result) => result.into(),
            });
        }
        let comments =
            moves.steps.last_mut().map_or(&mut moves.comments, |step| &mut step.comments);
        comments.push(words.join(&b' '));
        Ok(moves)
    }

    /// The numbers show where a stray bracket or a missing result has swallowed or added moves.
    fn check_number(&mut self, found: i64, position: &Position) -> Result<(), Fault> {
        let ours = i64::from(position.fullmove_number());
        let due = ours + *self.numbering.get_or_insert(found - ours);
        if found == due { Ok(()) } else { Err(Fault::Numbering { found, due }) }
    }
}

/// `None` for a null move.
pub fn read_move(position: &Position, word: &str) -> Result<Option<Move>, MoveError> {
    if matches!(word, "--" | "Z0" | "z0" | "0000" | "@@@@") {
        return position.pass().map(|_| None).ok_or(MoveError::Illegal);
    }
    let letter = |symbol| match symbol {
        '♔'..='♟' => {
            ['K', 'Q', 'R', 'B', 'N', 'P'].get((symbol as usize - '♔' as usize) % 6).copied()
        }
        '(' | ')' | '/' | '\u{fe0e}' | '\u{fe0f}' => None,
        '×' => Some('x'),
        '–' | '—' | '−' => Some('-'),
        '†' => Some('+'),
        _ => Some(symbol),
    };
    let is_plain = word.bytes().all(|symbol| symbol.is_ascii() && !b"()/".contains(&symbol));
    let text: Cow<str> =
        if is_plain { word.into() } else { word.chars().filter_map(letter).collect() };
    let text = text.trim_end_matches(['+', '#']);
    position.parse_san(text.strip_suffix("ep").unwrap_or(text)).map(Some)
}

fn bad_move(position: &Position, word: &str, cause: MoveError) -> Fault {
    let (number, color) = (position.fullmove_number(), position.side_to_move());
    Fault::Move { number, color, text: word.chars().take(LONGEST_WORD).collect(), cause }
}
