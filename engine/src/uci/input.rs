//! From the client's bytes to commands.

use std::io::{self, BufRead};

use cinto_files::{Line, Lines};

use super::command::Command;
use super::parse::{parse, refuse};

const MAX_LINE_BYTES: usize = 1 << 20;

/// A line as it came, and what it asks for.
pub struct Input {
    pub text: String,
    pub command: Option<Command>,
}

impl Input {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), command: parse(text) }
    }
}

/// Hands over each line until the input ends.
pub fn read_lines(reader: impl BufRead, mut deliver: impl FnMut(Input)) -> io::Result<()> {
    let mut lines = Lines::new(reader, MAX_LINE_BYTES);
    while let Some(line) = lines.read()? {
        deliver(match line {
            Line::Whole(text) => Input::new(&text),
            Line::TooLong(beginning) => {
                let cause = "a line may be at most 1 MiB long".to_owned();
                Input { command: Some(refuse(&beginning, cause)), text: beginning }
            }
        });
    }
    Ok(())
}
