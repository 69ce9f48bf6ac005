//! The engine as a child process.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::{Answer, ERROR, game};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(90);
/// Long enough for a search that wrongly ends by itself to do so.
const A_WHILE: Duration = Duration::from_millis(300);

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cinto"));
    // In the test's own folder, so that no drill reads or writes a person's progress.
    command.env("CINTO_DATA", "data");
    command
}

/// Standard output and then standard error.
pub fn text_of(output: &Output) -> String {
    String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap()
}

/// Everything that the engine says to a whole script.
pub fn run_script(script: impl AsRef<[u8]>) -> Vec<String> {
    let mut cinto = Cinto::start();
    cinto.write(script.as_ref());
    cinto.finish()
}

pub struct Cinto {
    process: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Cinto {
    pub fn start() -> Self {
        let mut process = command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { input: process.stdin.take(), process, lines }
    }

    /// Starts with options given as `NAME value VALUE`.
    pub fn with(options: &[&str]) -> Self {
        let mut cinto = Self::start();
        options.iter().for_each(|option| cinto.accept(&format!("setoption name {option}")));
        cinto
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Sends one or more lines in one write.
    pub fn send(&mut self, text: &str) {
        self.write(format!("{text}\n").as_bytes());
    }

    /// The lines up to and including the first that starts with `prefix`.
    pub fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(prefix)) {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => lines.push(line),
                Err(cause) => panic!("no {prefix:?} ({cause}) after {lines:#?}"),
            }
        }
        lines
    }

    /// The lines before `readyok`.
    pub fn ask(&mut self, text: &str) -> Vec<String> {
        self.send(&format!("{text}\nisready"));
        let mut lines = self.until("readyok");
        lines.pop();
        lines
    }

    pub fn accept(&mut self, text: &str) {
        let lines = self.ask(text);
        assert!(!lines.iter().any(|line| line.starts_with(ERROR)), "{text}: {lines:#?}");
    }

    /// Expects one error, which mentions `cause`, and nothing else.
    pub fn refuse(&mut self, text: &str, cause: &str) {
        let lines = self.ask(text);
        let is_refusal = |line: &String| line.starts_with(ERROR) && line.contains(cause);
        assert!(matches!(&lines[..], [line] if is_refusal(line)), "{cause} in {lines:#?}");
    }

    /// Reads up to `bestmove`, and checks it all against a position given as for `position fen`.
    pub fn answer(&mut self, position: &str) -> Answer {
        Answer::check(&self.until("bestmove"), &game(position))
    }

    pub fn search(&mut self, position: &str, limits: &str) -> Answer {
        self.send(&format!("position fen {position}\ngo {limits}"));
        self.answer(position)
    }

    /// Expects no `bestmove` for a while, then sends `signal` and reads the answer.
    pub fn hold_until(&mut self, signal: &str, position: &str) -> Answer {
        thread::sleep(A_WHILE);
        let mut lines = self.ask("");
        assert!(!lines.iter().any(|line| line.starts_with("bestmove")), "{lines:#?}");
        self.send(signal);
        lines.extend(self.until("bestmove"));
        Answer::check(&lines, &game(position))
    }

    pub fn perft(&mut self, position: &str, depth: u32) -> u128 {
        self.send(&format!("position fen {position}\ngo perft {depth}"));
        self.until("Nodes searched: ").pop().unwrap()["Nodes searched: ".len()..].parse().unwrap()
    }

    /// Ends the input, and reads until the engine exits without complaint.
    pub fn finish(mut self) -> Vec<String> {
        self.input = None;
        self.read_to_exit()
    }

    pub fn read_to_exit(mut self) -> Vec<String> {
        let mut lines = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => lines.push(line),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("no exit after {lines:#?}"),
            }
        }
        assert!(self.process.wait().unwrap().success(), "{lines:#?}");
        lines
    }
}

impl Drop for Cinto {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
