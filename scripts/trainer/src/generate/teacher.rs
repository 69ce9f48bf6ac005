//! A UCI engine, run as a child process.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Write as _};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cinto_movegen::{Move, Position, Variant};

/// Stands for a mate among scores in centipawns.
pub const MATE: i32 = 30_000;

/// The teacher writes a line at a time. Waking for each would cost as much as its search.
const NAP: Duration = Duration::from_millis(2);

/// One of the teacher's lines of play.
pub struct Line {
    pub end: Position,
    /// For the side that makes the first move.
    pub score: i32,
}

pub struct Teacher {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    name: String,
    variant: Variant,
    unanswered: usize,
}

impl Teacher {
    pub fn start(program: &Path, lines: u8) -> Result<Self> {
        let mut process = Command::new(program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start the teacher {}", program.display()))?;
        let mut teacher = Self {
            input: process.stdin.take().context("the teacher has no input")?,
            output: BufReader::with_capacity(
                1 << 16,
                process.stdout.take().context("the teacher has no output")?,
            ),
            process,
            name: program.display().to_string(),
            variant: Variant::Standard,
            unanswered: 0,
        };
        teacher.introduce(lines)?;
        Ok(teacher)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Makes what follows independent of what went before.
    pub fn reset(&mut self) -> Result<()> {
        self.send("ucinewgame\nisready\n")?;
        while self.receive()?.trim() != "readyok" {}
        Ok(())
    }

    /// Asks for a search, of the given moves or else of all, without waiting for it.
    pub fn ask(&mut self, position: &Position, depth: u8, moves: &[Move]) -> Result<()> {
        // Teachers shrink their score as the fifty-move clock runs, which a record does not hold.
        let mut request =
            format!("position fen {}\ngo depth {depth}", position.with_halfmove_clock(0));
        if !moves.is_empty() {
            request.push_str(" searchmoves");
        }
        for mv in moves {
            write!(request, " {}", mv.uci(self.variant))?;
        }
        request.push('\n');
        self.unanswered += 1;
        self.send(&request)
    }

    /// The lines of the oldest unanswered search, which was of `position`, best first.
    pub fn answer(&mut self, position: &Position) -> Result<Vec<Line>> {
        let mut lines: Vec<Line> = Vec::new();
        loop {
            let text = self.receive()?;
            if text.starts_with("bestmove") {
                break;
            }
            if let Some((rank, line)) = read_line(&text, position) {
                // A deeper iteration starts again from rank one.
                lines.truncate(rank.saturating_sub(1));
                lines.push(line);
            }
        }
        self.unanswered -= 1;
        Ok(lines)
    }

    fn introduce(&mut self, lines: u8) -> Result<()> {
        self.send("uci\n")?;
        loop {
            let text = self.receive()?;
            let words: Vec<&str> = text.split_whitespace().collect();
            let (option, value) = match words[..] {
                ["uciok"] => return Ok(()),
                ["id", "name", ref name @ ..] => {
                    self.name = name.join(" ");
                    continue;
                }
                ["option", "name", option @ "MultiPV", "type", ..] => (option, lines.to_string()),
                // A small table stays in the cache, and is less likely to cut a line short.
                ["option", "name", option @ "Hash", "type", ..] => (option, "1".to_owned()),
                ["option", "name", option @ "UCI_Chess960", "type", ..] => {
                    self.variant = Variant::Chess960;
                    (option, "true".to_owned())
                }
                _ => continue,
            };
            self.send(&format!("setoption name {option} value {value}\n"))?;
        }
    }

    fn send(&mut self, text: &str) -> Result<()> {
        let sent = self.input.write_all(text.as_bytes());
        sent.with_context(|| format!("the teacher {} has stopped", self.name))
    }

    fn receive(&mut self) -> Result<String> {
        if self.unanswered > 16 && self.output.buffer().is_empty() {
            thread::sleep(NAP);
        }
        let mut text = String::new();
        ensure!(self.output.read_line(&mut text)? > 0, "the teacher {} has stopped", self.name);
        Ok(text)
    }
}

impl Drop for Teacher {
    fn drop(&mut self) {
        // Either fails only if the teacher is gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The rank and content of an `info` line that has an exact score and legal moves.
fn read_line(text: &str, position: &Position) -> Option<(usize, Line)> {
    let mut words = text.strip_prefix("info ")?.split_ascii_whitespace();
    let (mut rank, mut score) = (1, None);
    loop {
        match words.next()? {
            "multipv" => rank = words.next()?.parse().ok()?,
            "cp" => score = Some(words.next()?.parse().ok()?),
            "mate" => score = Some(MATE * words.next()?.parse::<i32>().ok()?.signum()),
            "string" | "lowerbound" | "upperbound" => return None,
            "pv" => break,
            _ => {}
        }
    }
    let mut end = position.play_unchecked(position.parse_uci(words.next()?).ok()?);
    for word in words {
        end = end.play_unchecked(end.parse_uci(word).ok()?);
    }
    Some((rank, Line { end, score: score? }))
}
