//! Another engine, run as a child process and asked for divided counts.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use cinto_movegen::{Game, Variant};

use crate::text::words;

/// What needs no counting should not take longer than this.
const PROMPT: Duration = Duration::from_secs(10);
/// No position has this many moves, legal or not.
const MAX_LISTED: usize = 10_000;

/// An engine's answer to `go perft`.
pub struct Division {
    /// Each move as the engine wrote it, in lower case, and its count.
    pub counts: Vec<(String, u128)>,
    pub total: u128,
}

pub struct Peer {
    process: Child,
    lines: Receiver<String>,
    patience: Duration,
    knows_chess960: bool,
    variant: Variant,
}

impl Peer {
    /// `patience` is the longest wait for each line of an answer.
    pub fn start(program: &Path, patience: Duration) -> Result<Self> {
        let mut process = Command::new(program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", program.display()))?;
        let output = BufReader::new(process.stdout.take().context("the engine has no output")?);
        let (sender, lines) = mpsc::sync_channel(64);
        thread::spawn(move || {
            let mut lines = output.split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).to_lowercase()))
        });
        let mut peer = Self {
            process,
            lines,
            patience: patience.min(PROMPT),
            knows_chess960: false,
            variant: Variant::Standard,
        };

        let name = program.display();
        peer.introduce().with_context(|| format!("{name} does not answer 'uci'"))?;
        peer.divide(&Game::default(), Variant::Standard, 1)
            .with_context(|| format!("{name} does not seem to have 'go perft'"))?;
        peer.patience = patience;
        Ok(peer)
    }

    /// Sends the moves rather than the last position, so that faults in making them show too.
    pub fn divide(&mut self, game: &Game, variant: Variant, depth: u32) -> Result<Division> {
        if variant != self.variant {
            ensure!(self.knows_chess960, "the position needs UCI_Chess960, which the engine lacks");
            self.send(&format!(
                "setoption name UCI_Chess960 value {}",
                variant == Variant::Chess960
            ))?;
            self.variant = variant;
        }
        self.send("isready")?;
        self.wait_for(|line| line.trim() == "readyok")?;
        self.send(&format!("{}\ngo perft {depth}", position_command(game, variant)))?;

        let mut counts = Vec::new();
        loop {
            let reply = self.wait_for_some(read_line);
            match reply.with_context(|| format!("no total came after {} moves", counts.len()))? {
                Reply::Move(mv, count) => counts.push((mv, count)),
                Reply::Total(total) => return Ok(Division { counts, total }),
                Reply::Search => bail!("the engine started a search instead"),
            }
            ensure!(counts.len() <= MAX_LISTED, "the engine lists moves without end");
        }
    }

    fn introduce(&mut self) -> Result<()> {
        self.send("uci")?;
        let mut knows_chess960 = false;
        self.wait_for(|line| {
            knows_chess960 |= line.contains("name uci_chess960");
            line.trim() == "uciok"
        })?;
        self.knows_chess960 = knows_chess960;
        Ok(())
    }

    fn send(&mut self, text: &str) -> Result<()> {
        let input = self.process.stdin.as_mut().context("the engine has no input")?;
        input.write_all(format!("{text}\n").as_bytes()).or_else(|_| self.died())
    }

    fn wait_for(&mut self, mut is_wanted: impl FnMut(&str) -> bool) -> Result<()> {
        self.wait_for_some(|line| is_wanted(line).then_some(()))
    }

    /// Lines that `read` passes over do not extend the wait.
    fn wait_for_some<T>(&mut self, mut read: impl FnMut(&str) -> Option<T>) -> Result<T> {
        let started = Instant::now();
        while let Some(left) = self.patience.checked_sub(started.elapsed()) {
            match self.lines.recv_timeout(left).map(|line| read(&line)) {
                Ok(Some(wanted)) => return Ok(wanted),
                Ok(None) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.died(),
            }
        }
        bail!("the engine gave no answer in {} s (see --timeout)", self.patience.as_secs())
    }

    fn died<T>(&mut self) -> Result<T> {
        // It may have closed its pipes and lived on. If it is dead, this leaves its status alone.
        let _ = self.process.kill();
        bail!("the engine died ({})", self.process.wait()?)
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Either fails only if the engine is gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The UCI command that sets up a game.
pub fn position_command(game: &Game, variant: Variant) -> String {
    let moves: String = game.moves().iter().map(|mv| format!(" {}", mv.uci(variant))).collect();
    format!("position fen {}{}{moves}", game.start(), if moves.is_empty() { "" } else { " moves" })
}

#[derive(Debug, PartialEq)]
enum Reply {
    Move(String, u128),
    Total(u128),
    Search,
}

/// There is no standard for this output, so the usual forms are all read.
fn read_line(line: &str) -> Option<Reply> {
    let line = line.replace([':', '='], " ").replace(',', "");
    let words: Vec<&str> = words(&line).filter(|word| *word != "-").collect();
    match words[..] {
        [mv, count] if is_move(mv) => Some(Reply::Move(mv.to_owned(), count.parse().ok()?)),
        ["bestmove", ..] => Some(Reply::Search),
        ["info", "depth", ..] if words.contains(&"score") => Some(Reply::Search),
        [total] => total.parse().ok().map(Reply::Total),
        [total, "nodes", ..] if total.parse::<u128>().is_ok() => read_line(total),
        ["total", "moves", _] => None,
        _ => {
            let after =
                &words[words.iter().position(|word| ["nodes", "total"].contains(word))?..];
            after.iter().take(3).find_map(|word| word.parse().ok()).map(Reply::Total)
        }
    }
}

/// A faulty engine may name squares that are off the board.
fn is_move(word: &str) -> bool {
    let [b'a'..=b'z', b'0'..=b'9', b'a'..=b'z', b'0'..=b'9', promotion @ ..] = word.as_bytes()
    else {
        return false;
    };
    promotion.len() <= 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_forms_of_output_are_read() {
        for line in ["a7a8q: 1200", "a7a8q 1200\r", " a7a8q - 1,200", "a7a8q = 1200"] {
            assert_eq!(read_line(line), Some(Reply::Move("a7a8q".to_owned(), 1200)), "{line}");
        }
        for line in [
            "nodes searched: 400",
            "400",
            "total nodes: 400",
            "400 nodes 9 ms",
            "info depth 2 nodes 400 time 9",
        ] {
            assert_eq!(read_line(line), Some(Reply::Total(400)), "{line}");
        }
        for line in ["", "info string nnue evaluation enabled", "time: 12", "total moves: 20"] {
            assert_eq!(read_line(line), None, "{line}");
        }
    }
}
