//! Reading lines of bounded length.

use std::io::{self, BufRead, Read};

use super::command::Command;
use super::parse::{parse, refuse};

/// Not counting the line's ending.
const MAX_LINE_BYTES: usize = 1 << 20;
/// How much of a line that is too long is kept, to tell what it was.
const KEPT_BYTES: usize = 200;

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
pub fn read_lines(mut reader: impl BufRead, mut deliver: impl FnMut(Input)) -> io::Result<()> {
    loop {
        let mut bytes = Vec::new();
        let room = (MAX_LINE_BYTES + "\r\n".len()) as u64;
        if reader.by_ref().take(room).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(());
        }
        let line = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
        if line.strip_suffix(b"\r").unwrap_or(line).len() <= MAX_LINE_BYTES {
            String::from_utf8_lossy(line)
                .split_terminator('\r')
                .map(Input::new)
                .for_each(&mut deliver);
            continue;
        }

        let text = String::from_utf8_lossy(&line[..KEPT_BYTES]).into_owned();
        let command = Some(refuse(&text, "a line may be at most 1 MiB long".to_owned()));
        deliver(Input { text, command });
        if !bytes.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
    }
}
