//! The person's keyboard and screen, or the pipes that stand in for them.

use std::io::{self, IsTerminal, StdinLock, Write};
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use cinto_files::{Line, Lines, on_one_line, words};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

/// Far more than any command with a file name needs.
const MAX_LINE_BYTES: usize = 8192;

/// Why the output could not be written.
static FAILURE: OnceLock<io::ErrorKind> = OnceLock::new();

/// Writes one or more lines. A failure waits for [`check_output`], so that the game is saved first.
pub fn say(text: &str) {
    match FAILURE.get() {
        None => {
            _ = writeln!(anstream::stdout(), "{text}").map_err(|cause| FAILURE.set(cause.kind()))
        }
        Some(io::ErrorKind::BrokenPipe) => {}
        // This may be where the game was saved, or the game itself.
        Some(_) => drop(writeln!(anstream::stderr(), "{text}")),
    }
}

pub fn check_output() -> Result<()> {
    FAILURE
        .get()
        .map_or(Ok(()), |&kind| Err(io::Error::from(kind)).context("cannot write the output"))
}

/// For a line that holds text from the person or a file.
pub fn say_safely(text: &str) {
    say(&on_one_line(text));
}

pub fn has_color() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// What puts the terminal back as it is now. The line editor cannot, if a signal ends the program.
#[cfg(unix)]
pub fn restorer() -> impl Fn() + Send {
    use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
    let modes = tcgetattr(io::stdin()).ok();
    move || {
        if let Some(modes) = &modes {
            // A terminal that has been closed needs nothing.
            let _ = tcsetattr(io::stdin(), OptionalActions::Now, modes);
        }
    }
}

/// Elsewhere the shell sees to it.
#[cfg(not(unix))]
pub fn restorer() -> impl Fn() + Send {
    || ()
}

pub enum Keyboard {
    Terminal(Box<DefaultEditor>),
    Pipe(Lines<StdinLock<'static>>),
}

impl Keyboard {
    pub fn new() -> Result<Self> {
        Ok(if io::stdin().is_terminal() {
            Self::Terminal(DefaultEditor::new()?.into())
        } else {
            Self::Pipe(Lines::new(io::stdin().lock(), MAX_LINE_BYTES))
        })
    }

    /// `None` at Ctrl-C or the end of the input.
    pub fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        match self {
            Self::Terminal(editor) => match editor.readline(prompt) {
                Ok(line) => {
                    let _ = editor.add_history_entry(&line);
                    Ok(Some(line))
                }
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
                Err(ReadlineError::Io(cause)) => Err(cause),
                Err(cause) => Err(io::Error::other(cause)),
            },
            Self::Pipe(lines) => match lines.read()? {
                Some(Line::Whole(line)) => {
                    // Nothing else echoes it, and without it the transcript would make no sense.
                    say_safely(&format!("{prompt}{}", words(&line).collect::<Vec<_>>().join(" ")));
                    Ok(Some(line))
                }
                Some(Line::TooLong(_)) => Err(io::Error::new(
                    io::ErrorKind::InvalidData,
                    format!("the line is longer than {MAX_LINE_BYTES} bytes"),
                )),
                None => Ok(None),
            },
        }
    }
}
