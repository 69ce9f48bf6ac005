//! Asking another engine for divided counts.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use cinto_files::words;
use cinto_movegen::{Game, Variant};

use super::client::Client;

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
    client: Client,
    variant: Variant,
}

impl Peer {
    /// `patience` is the longest wait for each line of an answer.
    pub fn start(program: &Path, arguments: &[OsString], patience: Duration) -> Result<Self> {
        let client = Client::start(program, arguments, patience.min(PROMPT))?;
        let mut peer = Self { client, variant: Variant::Standard };
        peer.divide(&Game::default(), Variant::Standard, 1)
            .with_context(|| format!("{} does not seem to have 'go perft'", program.display()))?;
        peer.client.patience = patience;
        Ok(peer)
    }

    /// Sends the moves rather than the last position, so that faults in making them show too.
    pub fn divide(&mut self, game: &Game, variant: Variant, depth: u32) -> Result<Division> {
        if variant != self.variant {
            let is_set = self.client.set_option("UCI_Chess960", variant == Variant::Chess960)?;
            ensure!(is_set, "the position needs UCI_Chess960, which the engine lacks");
            self.variant = variant;
        }
        self.client.wait_until_ready()?;
        self.client.send(&format!("{}\ngo perft {depth}", position_command(game, variant)))?;

        let mut counts = Vec::new();
        loop {
            let reply = self.client.wait_for(read_line);
            match reply.with_context(|| format!("no total came after {} moves", counts.len()))? {
                Reply::Move(mv, count) => counts.push((mv, count)),
                Reply::Total(total) => return Ok(Division { counts, total }),
                Reply::Search => bail!("the engine started a search instead"),
            }
            ensure!(counts.len() <= MAX_LISTED, "the engine lists moves without end");
        }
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
    let line = line.to_lowercase().replace([':', '='], " ").replace(',', "");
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
