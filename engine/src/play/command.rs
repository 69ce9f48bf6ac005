//! What a person can type.

use std::io::ErrorKind;
use std::path::PathBuf;

use cinto_files::{is_blank, quoted, unquoted, words};
use cinto_movegen::Square;

use super::console::{Keyboard, check_output, say_safely};
use crate::practice::Command;
use crate::practice::spoken::move_text;

pub enum Typed {
    Game(Command),
    New,
    Skip,
    Flip,
    Board,
    Save(Option<PathBuf>),
    /// With a topic.
    Rules(Option<String>),
    Help,
    Quit,
}

/// Asks until a line is a command. The end of the input is `Quit`.
pub fn next(keyboard: &mut Keyboard, prompt: &str) -> anyhow::Result<Typed> {
    loop {
        check_output()?;
        match keyboard.ask(prompt).map(|line| line.map(|line| parse(&line))) {
            Ok(None) => return Ok(Typed::Quit),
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
fn parse(line: &str) -> Option<Result<Typed, String>> {
    let line = line.trim_matches(is_blank);
    let first = words(line).next().filter(|word| !word.starts_with('#'))?;
    let argument = Some(line[first.len()..].trim_matches(is_blank)).filter(|rest| !rest.is_empty());
    let plies = || count(argument).map(|plies| plies.unwrap_or(1) as usize);
    let bare =
        |typed| argument.map_or(Ok(typed), |_| Err(format!("Type {} by itself.", quoted(first))));
    let game = |command: Result<Command, String>| command.map(Typed::Game);
    Some(match &first.to_lowercase()[..] {
        "moves" => game(argument.map(square).transpose().map(Command::Moves)),
        "save" => Ok(Typed::Save(argument.map(file))),
        "back" => game(plies().map(Command::Back)),
        "forward" => game(plies().map(Command::Forward)),
        "retry" => game(count(argument).map(Command::Retry)),
        "coach" => game(argument.map(switch).transpose().map(Command::Coach)),
        "hint" => bare(Typed::Game(Command::Hint)),
        "threat" => bare(Typed::Game(Command::Threat)),
        "undo" => bare(Typed::Game(Command::Undo)),
        "draw" => bare(Typed::Game(Command::Draw)),
        "yes" | "y" | "accept" => bare(Typed::Game(Command::Answer(true))),
        "no" | "decline" => bare(Typed::Game(Command::Answer(false))),
        "n" if argument.is_none() => game(Ok(Command::Answer(false))),
        "resign" => bare(Typed::Game(Command::Resign)),
        "review" => bare(Typed::Game(Command::Review)),
        "new" => bare(Typed::New),
        "skip" => bare(Typed::Skip),
        "flip" => bare(Typed::Flip),
        "board" => bare(Typed::Board),
        "rules" => Ok(Typed::Rules(argument.map(str::to_lowercase))),
        "help" | "?" => bare(Typed::Help),
        "quit" | "exit" => bare(Typed::Quit),
        _ => game(move_text(line).and_then(|text| {
            let refusal =
                || format!("{} is neither a move nor a command; 'help' shows both.", quoted(line));
            text.map(Command::Move).ok_or_else(refusal)
        })),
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
