//! Cutting PGN into tokens.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::Text;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Tag(String, Text),
    Comment(Text),
    Number(i64),
    /// The dots before a move of Black's.
    Ellipsis,
    /// A move, a glyph, or a mistake.
    Word(String),
    Open,
    Close,
    Result(&'static str),
}

/// In the order in which they are tried, and without their spaces.
const RESULTS: [(&str, &str); 7] = [
    ("1/2-1/2", "1/2-1/2"),
    ("½-½", "1/2-1/2"),
    ("0.5-0.5", "1/2-1/2"),
    ("1/2", "1/2-1/2"),
    ("1-0", "1-0"),
    ("0-1", "0-1"),
    ("*", "*"),
];
/// What forums and blogs put around a game.
const FORUM_START: &[u8] = b"[pgn]";
const FORUM_END: &[u8] = b"[/pgn]";
const ELLIPSIS: &[u8] = "…".as_bytes();

/// The first character, if it is UTF-8, and what follows it.
fn split_char(text: &[u8]) -> Option<(char, &[u8])> {
    let symbol = text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()?;
    Some((symbol, &text[symbol.len_utf8()..]))
}

fn strip_marker<'a>(text: &'a [u8], marker: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(marker.len())?;
    start.eq_ignore_ascii_case(marker).then_some(rest)
}

/// Where a game begins in a line from a forum, unless that is at its start.
pub fn find_forum_start(line: &[u8]) -> Option<usize> {
    (1..line.len()).find(|&at| strip_marker(&line[at..], FORUM_START).is_some())
}

/// Such as a byte-order mark, a zero-width space, or what makes a figurine an emoji.
fn is_invisible(symbol: char) -> bool {
    matches!(symbol.general_category(), GeneralCategory::Format | GeneralCategory::NonspacingMark)
}

/// To Unicode the minus sign is no dash, but people take it for one.
fn is_dash(symbol: char) -> bool {
    symbol.general_category() == GeneralCategory::DashPunctuation || symbol == '−'
}

pub fn skip_blanks(mut text: &[u8]) -> &[u8] {
    loop {
        text = text.trim_ascii_start();
        let rest = match text {
            [b'[', ..] => strip_marker(text, FORUM_START),
            // A no-break space in Latin-1, and the end of a DOS file.
            [0xa0 | 0x1a, rest @ ..] => Some(rest),
            [] | [..0x80, ..] => None,
            _ => split_char(text)
                .filter(|&(symbol, _)| symbol.is_whitespace() || is_invisible(symbol))
                .map(|(_, rest)| rest),
        };
        match rest {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// The result that a whole text is.
pub fn result(text: &str) -> Option<&'static str> {
    split_result(text.trim().as_bytes()).filter(|(_, rest)| rest.is_empty()).map(|found| found.0)
}

fn split_result(text: &[u8]) -> Option<(&'static str, &[u8])> {
    RESULTS.into_iter().find_map(|(written, meant)| {
        let rest = written.bytes().try_fold(text, |rest, symbol| {
            if symbol != b'-' {
                return rest.strip_prefix(&[symbol]);
            }
            let (symbol, rest) = split_char(skip_blanks(rest))?;
            is_dash(symbol).then(|| skip_blanks(rest))
        })?;
        (!rest.first().is_some_and(u8::is_ascii_digit)).then_some((meant, rest))
    })
}

/// The token at the start of a line's remainder, and what follows it. Braces are the reader's job.
pub fn split_token(text: &[u8]) -> (Option<Token>, &[u8]) {
    let is_letter = text.first().is_some_and(u8::is_ascii_alphabetic);
    if !is_letter && let Some((result, rest)) = split_result(text) {
        return (Some(Token::Result(result)), rest);
    }
    if let Some(rest) = strip_marker(text, FORUM_END) {
        return (Some(Token::Result(super::UNFINISHED)), rest);
    }
    let digits = text.iter().take_while(|symbol| symbol.is_ascii_digit()).count();
    let is_castling = text.starts_with(b"0") && !text[digits..].starts_with(b".");
    match text {
        [b'(', rest @ ..] => (Some(Token::Open), rest),
        [b')', rest @ ..] => (Some(Token::Close), rest),
        [b';', rest @ ..] => (Some(Token::Comment(rest.trim_ascii().to_vec())), &[]),
        [b'.', b'.', b'.', rest @ ..] | [b'.', b'.', rest @ ..] => (Some(Token::Ellipsis), rest),
        [b'.', rest @ ..] | [b'e', b'.', b'p', b'.', rest @ ..] => (None, rest),
        _ if text.starts_with(ELLIPSIS) => (Some(Token::Ellipsis), &text[ELLIPSIS.len()..]),
        _ if digits > 0 && !is_castling => {
            let number =
                String::from_utf8_lossy(&text[..digits]).parse::<u32>().unwrap_or(u32::MAX);
            (Some(Token::Number(number.into())), &text[digits..])
        }
        _ => split_tag(text).map_or_else(|| split_word(text), |(tag, rest)| (Some(tag), rest)),
    }
}

pub fn split_word(text: &[u8]) -> (Option<Token>, &[u8]) {
    let is_mark = |symbol: &u8| b"!?".contains(symbol);
    let mut end = 1;
    while let Some(symbol) = text.get(end) {
        let rest = &text[end..];
        // Something invisible may be all that parts a move from the next.
        let is_gap = |(it, after): (char, &[u8])| {
            let ends_move =
                matches!(text[..end], [.., b'a'..=b'h', b'1'..=b'8'] | [.., b'+' | b'#']);
            it.is_whitespace()
                || is_invisible(it)
                    && ends_move
                    && !after.first().is_some_and(|it| b"x-=".contains(it))
        };
        if let [b'(', b'A'..=b'Z' | b'a'..=b'z', b')', ..] = rest
            && let [b'a'..=b'h' | b'A'..=b'H', ..] = text
            && let [.., b'1' | b'8' | b'='] = text[..end]
        {
            end += 3;
        } else if symbol.is_ascii_whitespace()
            || b"(){;$.\x1a".contains(symbol)
            || is_mark(symbol) != is_mark(&text[0])
            || [ELLIPSIS, b"e.p."].iter().any(|stop| rest.starts_with(stop))
            || strip_marker(rest, FORUM_END).is_some()
            || !symbol.is_ascii() && split_char(rest).is_some_and(is_gap)
        {
            break;
        } else {
            end += 1;
        }
    }
    let mut word = String::from_utf8_lossy(&text[..end]).into_owned();
    if !word.is_ascii() {
        word = word.replace(is_invisible, "").replace(is_dash, "-");
    }
    ((word != "ep" && !word.is_empty()).then_some(Token::Word(word)), &text[end..])
}

/// A value ends at the first quotation mark that a bracket follows, as people forget to escape.
pub fn split_tag(text: &[u8]) -> Option<(Token, &[u8])> {
    let text = skip_blanks(text.strip_prefix(b"[")?);
    let length = text
        .iter()
        .take_while(|symbol| symbol.is_ascii_alphanumeric() || b"_+#=:-".contains(symbol))
        .count();
    let name =
        String::from_utf8_lossy(text.get(..length).filter(|name| !name.is_empty())?).into_owned();
    let rest = skip_blanks(&text[length..]);
    let mut value = Vec::new();
    let mut inside = rest.strip_prefix(b"\"").unwrap_or_default();
    loop {
        inside = match inside {
            [b'\\', symbol @ (b'\\' | b'"'), after @ ..]
            | [symbol @ (..=b'!' | b'#'..), after @ ..] => {
                value.push(if symbol.is_ascii_control() { b' ' } else { *symbol });
                after
            }
            [_, after @ ..] => match skip_blanks(after).strip_prefix(b"]") {
                Some(after) => return Some((Token::Tag(name, value), after)),
                None => {
                    value.push(b'"');
                    after
                }
            },
            [] => return Some((Token::Tag(name, loose_value(rest)), &[])),
        };
    }
}

/// The rest of a line whose quotation marks or bracket are missing, or are a word processor's.
fn loose_value(mut text: &[u8]) -> Text {
    let marks = [" ", "]", "\"", "“", "”"].map(str::as_bytes);
    text = text.trim_ascii();
    while let Some(rest) =
        marks.iter().find_map(|mark| text.strip_prefix(*mark).or(text.strip_suffix(*mark)))
    {
        text = rest;
    }
    text.iter().map(|&symbol| if symbol.is_ascii_control() { b' ' } else { symbol }).collect()
}
