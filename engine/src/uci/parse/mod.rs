//! Turning a line into a command. `vampirc-uci` parses the protocol's own, once they are tidy.

mod extensions;
mod tidy;

use cinto_files::{is_blank, quoted, words};
use vampirc_uci::{UciMessage, UciSearchControl, UciTimeControl, parse_strict};

use super::command::{Command, Go, MoveText, PositionText};
use tidy::{GO_CLAUSES, keyword, split_at_keyword};

const COMMANDS: &str = "uci debug isready setoption register ucinewgame position go stop ponderhit \
                        quit d eval bench genfens help";

type Parsed<T> = Result<T, String>;

/// `None` for a line that asks for nothing.
pub fn parse(line: &str) -> Option<Command> {
    let first_word = words(line).next().filter(|word| !word.starts_with('#'))?;
    let Some((name, rest)) = split_at_keyword(line, COMMANDS) else {
        return Some(refuse(line, unknown(first_word)));
    };
    let command = extensions::parse(name, rest).or_else(|| standard(line, name, rest))?;
    Some(command.unwrap_or_else(|cause| refuse(line, cause)))
}

/// The command for a line that is wrong, or of which only the beginning could be kept.
pub fn refuse(line: &str, cause: String) -> Command {
    match split_at_keyword(line, COMMANDS) {
        Some(("position", _)) => Command::Position(Err(cause)),
        Some(("go", rest)) if split_at_keyword(rest, "perft").is_none() => {
            Command::Go(Box::new(Go { faults: vec![cause], ..Go::default() }))
        }
        // A misspelt `position`, or a FEN alone, must not leave the old one to be searched.
        None if words(line).any(|word| {
            keyword(word, "fen startpos").is_some() || word.matches('/').count() == 7
        }) =>
        {
            Command::Position(Err(cause))
        }
        _ => Command::Invalid(cause),
    }
}

fn unknown(command: &str) -> String {
    match keyword(command, GO_CLAUSES) {
        Some(clause) => format!("'{clause}' belongs after 'go', in the same command"),
        None => format!("unknown command {}; 'help' lists the commands", quoted(command)),
    }
}

fn grammar(text: &str) -> Option<UciMessage> {
    parse_strict(&format!("{text}\n")).ok()?.into_iter().next()
}

/// Lists and free text are more than the grammar can take whole, so they are cut up or kept from it.
fn standard(line: &str, name: &str, rest: &str) -> Option<Parsed<Command>> {
    let text = match name {
        "position" => return Some(position(rest)),
        "go" => return Some(Ok(go(rest))),
        // Cinto needs no registration, and has `RUST_LOG` for diagnostics.
        "register" => return None,
        "debug" if words(rest).next().is_none() => return None,
        "setoption" | "debug" => {
            let before_value = words(rest).take_while(|word| keyword(word, "value").is_none());
            before_value.take(16).fold(name.to_owned(), |text, word| text + " " + word)
        }
        _ => name.to_owned(),
    };
    Some(match grammar(&text) {
        Some(UciMessage::Uci) => Ok(Command::Uci),
        Some(UciMessage::IsReady) => Ok(Command::IsReady),
        Some(UciMessage::UciNewGame) => Ok(Command::NewGame),
        Some(UciMessage::Stop) => Ok(Command::Stop),
        Some(UciMessage::PonderHit) => Ok(Command::PonderHit),
        Some(UciMessage::Quit) => Ok(Command::Quit),
        Some(UciMessage::Debug(_)) => return None,
        Some(UciMessage::SetOption { name, .. }) => {
            let value = split_at_keyword(rest, "value").map_or("", |(_, value)| value);
            Ok(Command::SetOption { name, value: value.trim_matches(is_blank).to_owned() })
        }
        _ if name == "setoption" => Err("expected 'setoption name NAME value VALUE'".into()),
        _ => Err(unknown(line.trim_matches(is_blank))),
    })
}

fn position(rest: &str) -> Parsed<Command> {
    let (mut words, mut is_quoted) = (words(rest), false);
    let start = words.next().and_then(|word| keyword(word, "startpos fen"));
    let is_start = start.ok_or("expected 'position startpos' or 'position fen FEN'")? == "startpos";
    // An operation of EPD may have the word in its text.
    let is_field = |word: &&str| {
        is_quoted ^= word.matches('"').count() % 2 == 1;
        is_quoted || keyword(word, "moves").is_none()
    };
    let fields: Vec<_> = words.by_ref().take_while(is_field).collect();
    if let Some(word) = fields.first().filter(|_| is_start) {
        return Err(format!("expected 'moves', not {}", quoted(word)));
    }
    let (fen, moves) =
        ((!is_start).then(|| fields.join(" ")), words.map(move_text).collect::<Parsed<_>>()?);
    Ok(Command::Position(Ok(PositionText { fen, moves })))
}

/// Only a position can say what a move's text means, so it is not read yet.
fn move_text(word: &str) -> Parsed<MoveText> {
    MoveText::from(word).map_err(|_| format!("{} is not a move", quoted(word)))
}

/// Whatever is wrong in it is named, and the rest is used: a client waits for every `go`.
fn go(rest: &str) -> Command {
    let (mut go, mut words) = (Go::default(), words(rest).peekable());
    while let Some(word) = words.next() {
        let Some(clause) = keyword(word, GO_CLAUSES) else {
            go.ignored.push(word.to_owned());
            continue;
        };
        let arguments: Vec<&str> =
            std::iter::from_fn(|| words.next_if(|word| keyword(word, GO_CLAUSES).is_none()))
                .collect();
        if clause == "perft" {
            go.faults.extend(extensions::perft(arguments.first().copied()).err());
            continue;
        }
        if clause == "searchmoves" {
            for word in arguments {
                match move_text(word) {
                    Ok(text) => go.search_moves.push(text),
                    Err(fault) => go.faults.push(fault),
                }
            }
            continue;
        }
        match tidy::clause(clause, arguments, &mut go.ignored).map(|text| grammar(&text)) {
            Ok(Some(UciMessage::Go { time_control, search_control })) => {
                merge(time_control, search_control, &mut go)
            }
            Ok(_) => go.faults.push(format!("'go' does not know {}", quoted(clause))),
            Err(fault) => go.faults.push(fault),
        }
    }
    Command::Go(Box::new(go))
}

/// Adds one clause to those before it.
fn merge(time: Option<UciTimeControl>, search: Option<UciSearchControl>, go: &mut Go) {
    let limits = &mut go.limits;
    if let Some(control) = search {
        limits.depth = control.depth.map(u32::from).or(limits.depth);
        limits.mate = control.mate.map(u32::from).or(limits.mate);
        limits.nodes = control.nodes.or(limits.nodes);
    }
    let standard = |time: Option<vampirc_uci::Duration>| time?.to_std().ok();
    match time {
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
}
