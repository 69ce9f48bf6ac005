//! What a person can type.

use std::io::ErrorKind;
use std::path::PathBuf;

use cinto_movegen::{MovePattern, Square};

use super::console::{Keyboard, check_output, say_safely};
use crate::common::{is_blank, quoted, unquoted, words};

#[derive(Debug, PartialEq)]
pub enum Command {
    /// The text of a move, not yet held against the position.
    Move(String),
    Moves(Option<Square>),
    Hint,
    Undo,
    /// With the number of the move.
    Retry(Option<u32>),
    /// By this many plies.
    Back(usize),
    Forward(usize),
    /// On, off, or the other way.
    Coach(Option<bool>),
    New,
    Skip,
    Flip,
    Board,
    Draw,
    /// Whether an offer is accepted.
    Answer(bool),
    Resign,
    Save(Option<PathBuf>),
    Review,
    Rules,
    Help,
    Quit,
}

/// Asks until a line is a command. The end of the input is `Quit`.
pub fn next(keyboard: &mut Keyboard, prompt: &str) -> anyhow::Result<Command> {
    loop {
        check_output()?;
        match keyboard.ask(prompt).map(|line| line.map(|line| parse(&line))) {
            Ok(None) => return Ok(Command::Quit),
            Ok(Some(Some(Ok(command)))) => return Ok(command),
            Ok(Some(Some(Err(refusal)))) => say_safely(&refusal),
            Ok(Some(None)) => {}
            Err(cause) if cause.kind() == ErrorKind::InvalidData => {
                say_safely(&format!("Not read: {cause}."))
            }
            Err(cause) => return Err(cause.into()),
        }
    }
}

/// `None` for a line that asks for nothing.
fn parse(line: &str) -> Option<Result<Command, String>> {
    let line = line.trim_matches(is_blank);
    let first = words(line).next().filter(|word| !word.starts_with('#'))?;
    let rest = line[first.len()..].trim_matches(is_blank);
    let argument = (!rest.is_empty()).then_some(rest);
    let bare = match &first.to_lowercase()[..] {
        "moves" => return Some(argument.map(square).transpose().map(Command::Moves)),
        "save" => {
            return Some(Ok(Command::Save(argument.map(file))));
        }
        "back" => {
            return Some(count(argument).map(|plies| Command::Back(plies.unwrap_or(1) as usize)));
        }
        "forward" => {
            return Some(
                count(argument).map(|plies| Command::Forward(plies.unwrap_or(1) as usize)),
            );
        }
        "retry" => return Some(count(argument).map(Command::Retry)),
        "coach" => return Some(argument.map(switch).transpose().map(Command::Coach)),
        "new" => Command::New,
        "skip" => Command::Skip,
        "hint" => Command::Hint,
        "undo" => Command::Undo,
        "flip" => Command::Flip,
        "board" => Command::Board,
        "draw" => Command::Draw,
        "yes" | "y" | "accept" => Command::Answer(true),
        "no" | "decline" => Command::Answer(false),
        "n" if argument.is_none() => Command::Answer(false),
        "resign" => Command::Resign,
        "review" => Command::Review,
        "rules" => Command::Rules,
        "help" | "?" => Command::Help,
        "quit" | "exit" => Command::Quit,
        _ => return Some(move_text(line).map(Command::Move)),
    };
    Some(match argument {
        None => Ok(bare),
        Some(_) => Err(format!("Type {} by itself.", quoted(first))),
    })
}

/// People write a name as they would for a shell.
fn file(text: &str) -> PathBuf {
    let text = unquoted(text);
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.into())
}

fn count(text: Option<&str>) -> Result<Option<u32>, String> {
    let read = |text: &str| text.trim_end_matches('.').parse().ok().filter(|&count| count > 0);
    text.map(|text| {
        read(text).ok_or_else(|| format!("{} is not a number from 1 up.", quoted(text)))
    })
    .transpose()
}

fn switch(text: &str) -> Result<bool, String> {
    let is_on = ["off", "on"].iter().position(|word| word.eq_ignore_ascii_case(text));
    is_on.map(|index| index == 1).ok_or_else(|| "Type 'coach on' or 'coach off'.".to_owned())
}

fn square(text: &str) -> Result<Square, String> {
    text.to_lowercase().parse().map_err(|_| format!("{} is not a square, as e2 is.", quoted(text)))
}

/// People put spaces inside a move, and copy its number too.
fn move_text(line: &str) -> Result<String, String> {
    let text: String = words(line).collect();
    let unnumbered = text.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    let text = if unnumbered.starts_with('.') { unnumbered.trim_start_matches('.') } else { &text };
    match MovePattern::readings(text).next() {
        Some(_) => Ok(text.to_owned()),
        None if MovePattern::readings(&text.to_ascii_lowercase()).next().is_some() => Err(format!(
            "{} begins with no piece's letter. Those are K, Q, R, B and N; a pawn's file is small.",
            quoted(text)
        )),
        None => {
            Err(format!("{} is neither a move nor a command; 'help' shows both.", quoted(line)))
        }
    }
}
