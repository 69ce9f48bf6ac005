//! Turning a line into a command. This is the only user of `vampirc-uci`.
//!
//! That crate holds the protocol's grammar, but cannot be given a raw line. It panics on a depth
//! over 255 or a trailing space, loses `ponder` and `movetime` next to a clock, needs 150 times a
//! move list's size in memory, and knows neither short FENs nor Chess960 castling. So each line is
//! cut into small, tidy pieces, which only its strict parser sees, and the rest is carried round it.

use std::time::Duration;

use vampirc_uci::{UciMessage, UciTimeControl, parse_strict};

use super::command::{Command, Go, MoveText, PositionText};
use crate::text::{is_blank, quoted, words};
use crate::{genfens, perft};

/// The largest number that the grammar takes for a time or for nodes.
const MAX_LONG_NUMBER: f64 = 999_999_999_999.0;
const MOVES_PER_PIECE: usize = 128;

const COMMANDS: [&str; 16] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "d",
    "eval",
    "bench",
    "genfens",
    "help",
];
const GO_CLAUSES: [&str; 13] = [
    "searchmoves",
    "ponder",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
    "perft",
];

type Parsed<T> = Result<T, String>;

/// `None` for a line that asks for nothing.
pub fn parse(line: &str) -> Option<Command> {
    let first_word = words(line).next().filter(|word| !word.starts_with('#'))?;
    let Some((name, rest)) = split_at_keyword(line, &COMMANDS) else {
        return Some(Command::Invalid(unknown(first_word)));
    };
    let command = match name {
        "position" => Ok(Command::Position(position(rest))),
        "go" => go(rest),
        "setoption" => set_option(rest),
        "d" => Ok(Command::Display),
        "eval" => Ok(Command::Eval),
        "help" => Ok(Command::Help),
        "bench" => bench(rest),
        "genfens" => openings(rest).ok_or_else(|| {
            "expected 'genfens COUNT seed NUMBER book FILE|None [plies 0-255]'".to_owned()
        }),
        // A mistyped `setoption name Debug Log File` must not pass for this command.
        "debug" if words(rest).any(|word| keyword(word, &["on", "off"]).is_none()) => {
            Err(unknown(line.trim_matches(is_blank)))
        }
        // Cinto needs no registration, and has `RUST_LOG` for diagnostics.
        "register" | "debug" => return None,
        _ => bare_command(name),
    };
    Some(command.unwrap_or_else(Command::Invalid))
}

/// The command for a line of which only the beginning could be kept.
pub fn refuse(beginning: &str, cause: String) -> Command {
    match split_at_keyword(beginning, &COMMANDS) {
        Some(("position", _)) => Command::Position(Err(cause)),
        _ => Command::Invalid(cause),
    }
}

fn unknown(command: &str) -> String {
    match keyword(command, &GO_CLAUSES) {
        Some(clause) => format!("'{clause}' belongs after 'go', in the same command"),
        None => format!("unknown command {}; 'help' lists the commands", quoted(command)),
    }
}

fn keyword(word: &str, keywords: &[&'static str]) -> Option<&'static str> {
    keywords.iter().copied().find(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// The first of these keywords in the text, and what follows it, with its spacing.
fn split_at_keyword<'a>(
    text: &'a str,
    keywords: &[&'static str],
) -> Option<(&'static str, &'a str)> {
    let mut end = 0;
    text.split_inclusive(is_blank).find_map(|piece| {
        end += piece.len();
        Some((keyword(piece.trim_end_matches(is_blank), keywords)?, &text[end..]))
    })
}

/// What the grammar makes of one tidy command.
fn grammar(text: &str) -> Option<UciMessage> {
    parse_strict(&format!("{text}\n")).ok()?.into_iter().next()
}

fn bare_command(name: &str) -> Parsed<Command> {
    match grammar(name) {
        Some(UciMessage::Uci) => Ok(Command::Uci),
        Some(UciMessage::IsReady) => Ok(Command::IsReady),
        Some(UciMessage::UciNewGame) => Ok(Command::NewGame),
        Some(UciMessage::Stop) => Ok(Command::Stop),
        Some(UciMessage::PonderHit) => Ok(Command::PonderHit),
        Some(UciMessage::Quit) => Ok(Command::Quit),
        _ => Err(format!("unknown command {}", quoted(name))),
    }
}

fn bench(rest: &str) -> Parsed<Command> {
    let depth = words(rest).next().map(|word| number("bench", Some(word), u8::MAX.into()));
    Ok(Command::Bench { depth: depth.transpose()?.map(|depth| depth as u32) })
}

fn openings(rest: &str) -> Option<Command> {
    let [count, word, seed] = words(rest).take(3).collect::<Vec<_>>()[..] else { return None };
    keyword(word, &["seed"])?;
    let (count, seed) = (count.parse().ok()?, seed.parse().ok()?);

    // The file's name keeps its spaces, so what follows it is read from the end.
    let (mut book, mut plies) = (split_at_keyword(rest, &["book"])?.1.trim_matches(is_blank), None);
    if let Some((before, number)) = split_last_word(book)
        && let Some((name, word)) = split_last_word(before)
        && keyword(word, &["plies"]).is_some()
    {
        (book, plies) = (name, Some(number.parse().ok()?));
    }
    words(book).next()?;
    let book = keyword(book, &["none"]).is_none().then(|| book.into());
    Some(Command::Genfens(genfens::Request { count, seed, book, plies }))
}

fn split_last_word(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(is_blank).map(|(before, last)| (before.trim_end_matches(is_blank), last))
}

/// The value goes round the grammar, which refuses an empty one and would not keep its spaces.
fn set_option(rest: &str) -> Parsed<Command> {
    let value = split_at_keyword(rest, &["value"]).map_or("", |(_, value)| value);
    let name: Vec<&str> =
        words(rest).take_while(|word| keyword(word, &["value"]).is_none()).take(16).collect();
    match grammar(&format!("setoption {}", name.join(" "))) {
        Some(UciMessage::SetOption { name, value: None }) => {
            Ok(Command::SetOption { name, value: value.trim_matches(is_blank).to_owned() })
        }
        _ => Err("expected 'setoption name NAME value VALUE'".to_owned()),
    }
}

fn position(rest: &str) -> Parsed<PositionText> {
    let mut words = words(rest);
    let start = words.next().and_then(|word| keyword(word, &["startpos", "fen"]));
    let fields: Vec<&str> =
        words.by_ref().take_while(|word| keyword(word, &["moves"]).is_none()).collect();
    let fen = match (start, fields.first()) {
        (Some("fen"), _) => Some(fields.join(" ")),
        (Some(_), None) => None,
        (Some(_), Some(word)) => return Err(format!("expected 'moves', not {}", quoted(word))),
        (None, _) => return Err("expected 'position startpos' or 'position fen FEN'".to_owned()),
    };
    Ok(PositionText { fen, moves: moves(&words.collect::<Vec<_>>())? })
}

fn moves(words: &[&str]) -> Parsed<Vec<MoveText>> {
    let mut moves = Vec::with_capacity(words.len());
    for piece in words.chunks(MOVES_PER_PIECE) {
        if let Some(parsed) = coordinate_moves(piece) {
            moves.extend(parsed);
            continue;
        }
        for word in piece {
            let parsed = castling(word).or_else(|| coordinate_moves(&[word])?.pop());
            moves.push(parsed.ok_or_else(|| format!("{} is not a move", quoted(word)))?);
        }
    }
    Ok(moves)
}

fn coordinate_moves(words: &[&str]) -> Option<Vec<MoveText>> {
    if words.iter().any(|word| MoveText::from(word).is_err()) {
        return None;
    }
    match grammar(&format!("position startpos moves {}", words.join(" ").to_ascii_lowercase()))? {
        UciMessage::Position { moves, .. } if moves.len() == words.len() => {
            moves.iter().map(|mv| MoveText::from(&mv.to_string()).ok()).collect()
        }
        _ => None,
    }
}

/// Old versions of Arena castle like this in Chess960.
fn castling(word: &str) -> Option<MoveText> {
    MoveText::from(keyword(word, &["O-O", "O-O-O", "0-0", "0-0-0"])?).ok()
}

fn go(rest: &str) -> Parsed<Command> {
    let mut go = Go::default();
    let mut understood = false;
    let mut words = words(rest).peekable();
    while let Some(word) = words.next() {
        let Some(clause) = keyword(word, &GO_CLAUSES) else {
            go.ignored.push(word.to_owned());
            continue;
        };
        understood = true;
        match clause {
            "perft" => return perft_depth(words.next()),
            "searchmoves" => {
                let is_move = |word: &&str| keyword(word, &GO_CLAUSES).is_none();
                let listed: Vec<&str> = std::iter::from_fn(|| words.next_if(is_move)).collect();
                go.search_moves.extend(moves(&listed)?);
            }
            "ponder" | "infinite" => merge(clause, &mut go)?,
            _ => {
                let is_short = matches!(clause, "depth" | "mate" | "movestogo");
                let limit = if is_short { u8::MAX.into() } else { MAX_LONG_NUMBER };
                merge(&format!("{clause} {}", number(clause, words.next(), limit)?), &mut go)?;
            }
        }
    }
    match go.ignored.first() {
        // A misspelt limit must not start a search without end.
        Some(word) if !understood => Err(format!("'go' does not know {}", quoted(word))),
        _ => Ok(Command::Go(Box::new(go))),
    }
}

fn perft_depth(word: Option<&str>) -> Parsed<Command> {
    let depth = word.and_then(|word| word.parse().ok()).filter(|&depth| depth <= perft::MAX_DEPTH);
    let refusal = || format!("perft needs a depth from 0 to {}", perft::MAX_DEPTH);
    Ok(Command::Perft { depth: depth.ok_or_else(refusal)? })
}

/// A number, brought within zero and `limit`. Scripts also send fractions and exponents.
fn number(clause: &str, word: Option<&str>, limit: f64) -> Parsed<u64> {
    let word = word.ok_or_else(|| format!("{clause} needs a number"))?;
    let has_digit = word.contains(|symbol: char| symbol.is_ascii_digit());
    match word.parse::<f64>() {
        Ok(number) if has_digit => Ok(number.clamp(0.0, limit) as u64),
        _ => Err(format!("{clause} needs a number, not {}", quoted(word))),
    }
}

/// Adds one clause to those before it.
fn merge(clause: &str, go: &mut Go) -> Parsed<()> {
    let Some(UciMessage::Go { time_control, search_control }) = grammar(&format!("go {clause}"))
    else {
        return Err(format!("'go' does not know {}", quoted(clause)));
    };
    let limits = &mut go.limits;
    if let Some(control) = search_control {
        limits.depth = control.depth.map(u32::from).or(limits.depth);
        limits.mate = control.mate.map(u32::from).or(limits.mate);
        limits.nodes = control.nodes.or(limits.nodes);
    }
    let standard =
        |time: Option<vampirc_uci::Duration>| -> Option<Duration> { time?.to_std().ok() };
    match time_control {
        Some(UciTimeControl::Ponder) => limits.ponder = true,
        Some(UciTimeControl::Infinite) => limits.infinite = true,
        Some(UciTimeControl::MoveTime(time)) => limits.move_time = standard(Some(time)),
        Some(UciTimeControl::TimeLeft {
            white_time,
            black_time,
            white_increment,
            black_increment,
            moves_to_go,
        }) => {
            let times = [white_time, black_time, white_increment, black_increment];
            for (held, time) in go.clocks.iter_mut().chain(&mut go.increments).zip(times) {
                *held = standard(time).or(*held);
            }
            go.moves_to_go = moves_to_go.map(u32::from).or(go.moves_to_go);
        }
        None => {}
    }
    Ok(())
}
