//! A UCI engine as a teacher.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use cinto::common::Client;
use cinto_movegen::{Move, Position, Variant};

/// Stands for a mate among scores in centipawns.
pub const MATE: i32 = 30_000;

/// One of the teacher's lines of play.
pub struct Line {
    pub end: Position,
    /// For the side that makes the first move.
    pub score: i32,
}

pub struct Teacher {
    pub client: Client,
    pub variant: Variant,
}

impl Teacher {
    pub fn start(program: &Path, lines: u8, patience: Duration) -> Result<Self> {
        let client = Client::start(program, &[], patience);
        let mut client =
            client.with_context(|| format!("cannot start the teacher {}", program.display()))?;
        client.set_option("MultiPV", lines)?;
        // A small table stays in the cache, and is less likely to cut a line short.
        client.set_option("Hash", 1)?;
        let knows_chess960 = client.set_option("UCI_Chess960", true)?;
        Ok(Self {
            client,
            variant: if knows_chess960 { Variant::Chess960 } else { Variant::Standard },
        })
    }

    /// Makes what follows independent of what went before.
    pub fn reset(&mut self) -> Result<()> {
        self.client.send("ucinewgame")?;
        self.client.wait_until_ready()
    }

    /// Asks for a search, of the given moves or else of all, without waiting for it.
    pub fn ask(&mut self, position: &Position, depth: u8, moves: &[Move]) -> Result<()> {
        // Teachers shrink their score as the fifty-move clock runs, which a record does not hold.
        let position = position.with_halfmove_clock(0);
        let moves: String = moves.iter().map(|mv| format!(" {}", mv.uci(self.variant))).collect();
        let clause = if moves.is_empty() { "" } else { " searchmoves" };
        self.client.send(&format!("position fen {position}\ngo depth {depth}{clause}{moves}"))
    }

    /// The lines of the oldest unanswered search, which was of `position`, best first.
    pub fn answer(&mut self, position: &Position) -> Result<Vec<Line>> {
        let mut lines: Vec<Line> = Vec::new();
        self.client.wait_for(|text| {
            if let Some((rank, line)) = read_line(text, position) {
                // A deeper iteration starts again from rank one.
                lines.truncate(rank.saturating_sub(1));
                lines.push(line);
            }
            text.starts_with("bestmove").then_some(())
        })?;
        Ok(lines)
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
