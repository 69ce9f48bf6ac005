//! From one game's tokens to its record.

use arrayvec::{ArrayString, ArrayVec};

use super::glyphs::{glyph, is_sign};
use super::language::{ENGLISH, Language, OTHERS};
use super::lexer::Token;
use super::{Fault, Line, MAX_NESTING, MAX_TAGS, PgnError, Record, Step, Text, UNFINISHED};
use crate::castling::Variant;
use crate::moves::Move;
use crate::notation::MoveError;
use crate::piece::Color;
use crate::position::Position;

/// A token and its line.
pub type Located = (Token, usize);

/// No move is this long, and a message need not quote more.
const LONGEST_WORD: usize = 20;
/// The result where neither player came. It looks just like castling.
const DOUBLE_FORFEIT: &str = "0-0";
/// Where players put the kings to tell an electronic board the result.
const RESULT_SIGNALS: [&str; 4] = ["Kd4", "Ke4", "Kd5", "Ke5"];

/// `flaw` is given the first fault that does not cost the game.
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

    let Reading { moves, result, flaw: found, .. } = read_in_any_language(&tokens, &record, line)?;
    *flaw = found;
    if result != UNFINISHED {
        record.set_tag("Result", result);
    }
    Ok(Record { line: moves, ..record })
}

/// A game's moves, as one language has them.
struct Reading {
    language: Language,
    moves: Line,
    result: &'static str,
    flaw: Option<PgnError>,
}

/// English is the standard. Another language counts only if no third gives another game.
fn read_in_any_language(
    tokens: &[Located],
    record: &Record,
    line: usize,
) -> Result<Reading, PgnError> {
    let read = |language| {
        let has_result = record.result() != UNFINISHED;
        let mut builder = Builder {
            tokens,
            language,
            has_result,
            flaw: None,
            numbering: None,
            result: UNFINISHED,
        };
        let mut moves = Line::default();
        let outcome = builder.read_line(&mut moves, record.start, 0);
        let Builder { tokens: left, result, flaw, .. } = builder;
        outcome
            .map(|()| Reading { language, moves, result, flaw })
            .map_err(|error| (left.len(), error))
    };
    let english = match read(ENGLISH) {
        Ok(reading @ Reading { flaw: None, .. }) => return Ok(reading),
        other => other,
    };
    // The fewest faults win. Of errors, the one furthest into the game is the likeliest to be real.
    let rank = |reading: &Result<Reading, (usize, PgnError)>| match reading {
        Ok(reading) => usize::from(reading.flaw.is_some()),
        Err((tokens_left, _)) => 2 + tokens_left,
    };
    let main_line =
        |reading: &Reading| reading.moves.steps.iter().map(|step| step.mv).collect::<Vec<_>>();
    // A fault in a variation is no reason to doubt a main line that is sound in English.
    let mut others = Vec::from(OTHERS.map(read));
    if let Ok(sound) = &english {
        others.retain(|other| other.as_ref().is_ok_and(|it| main_line(it) == main_line(sound)));
    }
    let least = others.iter().map(rank).min().filter(|&least| least < rank(&english));
    let mut best = others.into_iter().filter(|reading| Some(rank(reading)) == least);
    let first = best.next().unwrap_or(english).map_err(|(_, error)| error)?;
    match best.flatten().find(|other| main_line(other) != main_line(&first)) {
        Some(other) => {
            Err(PgnError { line, fault: Fault::Language(first.language.name, other.language.name) })
        }
        None => Ok(first),
    }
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
    /// Those that are still to be read.
    tokens: &'a [Located],
    language: Language,
    /// Whether a tag says that the game is over.
    has_result: bool,
    flaw: Option<PgnError>,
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
        while let [(token, line), rest @ ..] = self.tokens {
            let located = |fault| PgnError { line: *line, fault };
            let mut comment = None;
            match token {
                &Token::Number(found) if depth == 0 => match self.check_number(found, &position) {
                    Err(fault) if !self.is_signal(&position) => return Err(located(fault)),
                    _ => {}
                },
                Token::Word(word) => match (glyph(word), moves.steps.last_mut()) {
                    (Some(glyph), Some(step)) => step.glyphs.push(glyph),
                    (None, _) if is_move(word) => match read_move(&position, word, self.language) {
                        Ok(mv) => {
                            let step = Step { mv, ..Step::default() };
                            (before, position) = (position, step.after(&position));
                            moves.steps.push(step);
                        }
                        Err(cause) => {
                            let error = located(bad_move(&position, word, cause));
                            if depth > 0 || !self.is_signal(&position) {
                                return Err(error);
                            }
                            self.keep_as_comment(moves, error);
                            continue;
                        }
                    },
                    // A check that is set apart from its move is written again with it.
                    _ if matches!(&word[..], "+" | "#") => {}
                    _ => comment = Some(word.as_bytes().to_vec()),
                },
                Token::Comment(text) => comment = Some(text.clone()),
                Token::Open if depth == MAX_NESTING => return Err(located(Fault::TooDeep)),
                Token::Open => {
                    self.tokens = rest;
                    match moves.steps.last_mut() {
                        Some(step) => {
                            let variation =
                                self.read_variation(before, step.mv, position, depth + 1)?;
                            step.variations.push(variation);
                        }
                        None => self.keep_as_comment(moves, located(Fault::StrayVariation)),
                    }
                }
                Token::Close => return Ok(()),
                &Token::Result(result) if depth == 0 => self.result = result,
                &Token::Result(result) => comment = Some(result.into()),
                Token::Number(_) | Token::Ellipsis | Token::Tag(..) => {}
            }
            last_comments(moves).extend(comment.filter(|comment| !comment.is_empty()));
            self.tokens.split_off_first();
        }
        Ok(())
    }

    /// Reads an alternative to the move `played`, and leaves the closing bracket unread. People
    /// also write variations that go on after the move. Such a one then begins with it.
    fn read_variation(
        &mut self,
        before: Position,
        played: Option<Move>,
        after: Position,
        depth: usize,
    ) -> Result<Line, PgnError> {
        let (mut moves, goes_on) = (Line::default(), self.goes_on(&before, &after));
        if let Err(error) = self.read_line(&mut moves, if goes_on { after } else { before }, depth)
        {
            if matches!(error.fault, Fault::TooDeep) {
                return Err(error);
            }
            self.keep_as_comment(&mut moves, error);
        }
        if goes_on {
            let comments = std::mem::take(&mut moves.comments);
            moves.steps.insert(0, Step { mv: played, comments, ..Step::default() });
        }
        Ok(moves)
    }

    /// Whether the variation that comes next goes on from `after`, and does not start from `before`.
    /// Its first move must be legal there, and have no number that says otherwise.
    fn goes_on(&self, before: &Position, after: &Position) -> bool {
        let (mut number, mut color) = (None, Color::White);
        for (token, _) in self.tokens {
            match token {
                &Token::Number(found) => number = Some(found - self.numbering.unwrap_or(0)),
                Token::Ellipsis => color = Color::Black,
                Token::Word(word) if glyph(word).is_none() && is_move(word) => {
                    let is_legal = |position| read_move(position, word, self.language).is_ok();
                    let is_due = color == after.side_to_move()
                        && number.is_none_or(|number| number == after.fullmove_number().into());
                    let is_unnumbered = number.is_none() && color == Color::White;
                    return is_legal(after)
                        && if is_unnumbered { !is_legal(before) } else { is_due };
                }
                Token::Open | Token::Close => break,
                _ => {}
            }
        }
        false
    }

    /// Whether all that is left of a game that is over is a king's move or two to the centre.
    fn is_signal(&self, position: &Position) -> bool {
        let (mut is_over, mut signals) = (self.has_result || position.count_legal_moves() == 0, 0);
        for (token, _) in self.tokens {
            match token {
                Token::Open => return false,
                Token::Word(word) => {
                    let text = in_english(word, self.language).unwrap_or_default();
                    if !RESULT_SIGNALS.contains(&&text.replace('x', "")[..]) {
                        return false;
                    }
                    signals += 1;
                }
                &Token::Result(result) => is_over |= result != UNFINISHED,
                _ => {}
            }
        }
        is_over && (1..=2).contains(&signals)
    }

    /// Makes a comment of what is left of the variation, or of the game's moves.
    fn keep_as_comment(&mut self, moves: &mut Line, flaw: PgnError) {
        self.flaw.get_or_insert(flaw);
        let is_in_variation = self.tokens.iter().any(|(token, _)| *token == Token::Close);
        let (mut text, mut open) = (Text::new(), 0);
        while let [(token, _), rest @ ..] = self.tokens {
            match token {
                Token::Close if open == 0 => break,
                Token::Result(_) if !is_in_variation => break,
                Token::Ellipsis if text.ends_with(b". ") => text.truncate(text.len() - 2),
                _ => open += i32::from(*token == Token::Open) - i32::from(*token == Token::Close),
            }
            match token {
                Token::Comment(words) | Token::Tag(_, words) => text.extend(words),
                Token::Number(number) => text.extend(format!("{number}.").bytes()),
                Token::Ellipsis => text.extend(b"..."),
                Token::Word(word) => text.extend(word.bytes()),
                Token::Open => text.push(b'('),
                Token::Close => text.push(b')'),
                Token::Result(result) => text.extend(result.bytes()),
            }
            text.push(b' ');
            self.tokens = rest;
        }
        last_comments(moves)
            .extend(Some(text.trim_ascii().to_vec()).filter(|text| !text.is_empty()));
    }

    /// The numbers show where a stray bracket or a missing result has swallowed or added moves.
    fn check_number(&mut self, found: i64, position: &Position) -> Result<(), Fault> {
        let ours = i64::from(position.fullmove_number());
        let due = ours + *self.numbering.get_or_insert(found - ours);
        if found == due { Ok(()) } else { Err(Fault::Numbering { found, due }) }
    }
}

fn last_comments(moves: &mut Line) -> &mut Vec<Text> {
    moves.steps.last_mut().map_or(&mut moves.comments, |step| &mut step.comments)
}

/// Whether a word that is no glyph must be meant as a move.
fn is_move(word: &str) -> bool {
    !is_sign(word) || word == "--" || word == "@@@@"
}

/// `None` for a null move.
pub fn read_move(
    position: &Position,
    word: &str,
    language: Language,
) -> Result<Option<Move>, MoveError> {
    if matches!(word, "--" | "Z0" | "z0" | "0000" | "@@@@") {
        return position.pass().map(|_| None).ok_or(MoveError::Illegal);
    }
    position.parse_san(&in_english(word, language).ok_or(MoveError::Malformed)?).map(Some)
}

/// A move in plain English letters, without its ornaments. `None` if it is surely no move.
fn in_english(word: &str, language: Language) -> Option<ArrayString<LONGEST_WORD>> {
    let word = word.trim_end_matches(['+', '#', '†']);
    let (mut text, mut has_figurine) = (ArrayVec::<u8, LONGEST_WORD>::new(), false);
    for symbol in word.strip_suffix("ep").unwrap_or(word).chars() {
        let letter = match symbol {
            '(' | ')' | '/' => continue,
            '♔'..='♟' => b"KQRBNP"[(symbol as usize - '♔' as usize) % 6],
            '×' => b'x',
            _ => u8::try_from(symbol).ok()?,
        };
        has_figurine |= symbol >= '♔';
        text.try_push(letter).ok()?;
    }
    if !has_figurine {
        language.translate(&mut text)?;
    }
    ArrayString::from(str::from_utf8(&text).ok()?).ok()
}

fn bad_move(position: &Position, word: &str, cause: MoveError) -> Fault {
    let (number, color) = (position.fullmove_number(), position.side_to_move());
    Fault::Move { number, color, text: word.chars().take(LONGEST_WORD).collect(), cause }
}
