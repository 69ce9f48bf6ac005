//! What a person can type.

use std::path::PathBuf;

use cinto_movegen::{MovePattern, Square};

use crate::common::{is_blank, quoted, words};

#[derive(Debug, PartialEq)]
pub enum Command {
    /// The text of a move, not yet held against the position.
    Move(String),
    Moves(Option<Square>),
    Hint,
    Undo,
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

/// `None` for a line that asks for nothing.
pub fn parse(line: &str) -> Option<Result<Command, String>> {
    let line = line.trim_matches(is_blank);
    let first = words(line).next().filter(|word| !word.starts_with('#'))?;
    let rest = line[first.len()..].trim_matches(is_blank);
    let argument = (!rest.is_empty()).then_some(rest);
    let bare = match &first.to_lowercase()[..] {
        "moves" => return Some(argument.map(square).transpose().map(Command::Moves)),
        "save" => {
            return Some(Ok(Command::Save(argument.map(file))));
        }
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
    let text = text.trim_matches('"');
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.into())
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
        None => {
            Err(format!("{} is neither a move nor a command; 'help' shows both.", quoted(line)))
        }
    }
}
