//! The commands that a client can send, once they are parsed.

use std::time::Duration;

use anyhow::Result;
use arrayvec::ArrayString;
use cinto_files::quoted;
use cinto_movegen::{Game, Position};
use cinto_search::{Clock, Limits};

use super::genfens;
use crate::setup::{read_game, read_move};

/// A move in coordinates, or `O-O` or `O-O-O`, not yet held against a position.
pub type MoveText = ArrayString<5>;

#[derive(Debug, PartialEq)]
pub enum Command {
    Uci,
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// A refusal is a command too, since `go` must not then search the position before it.
    Position(Result<PositionText, String>),
    Go(Box<Go>),
    Perft {
        depth: u32,
    },
    Stop,
    PonderHit,
    Quit,
    Display,
    Eval,
    Bench {
        depth: Option<u32>,
    },
    Genfens(genfens::Request),
    Help,
    /// Any other line that was refused, with the cause.
    Invalid(String),
}

#[derive(Debug, PartialEq)]
pub struct PositionText {
    /// `None` for the start position.
    pub fen: Option<String>,
    pub moves: Vec<MoveText>,
}

impl PositionText {
    pub fn to_game(&self) -> Result<Game> {
        read_game(self.fen.as_deref(), self.moves.iter().map(MoveText::as_str))
    }
}

/// The clauses of a `go` line. Clocks and increments are indexed by colour.
#[derive(Debug, Default, PartialEq)]
pub struct Go {
    /// All but the clock and the moves, which depend on the position.
    pub limits: Limits,
    pub clocks: [Option<Duration>; 2],
    pub increments: [Option<Duration>; 2],
    pub moves_to_go: Option<u32>,
    pub search_moves: Vec<MoveText>,
    /// Words that are no part of the protocol, which says to pass over them.
    pub ignored: Vec<String>,
    /// What is wrong with the clauses that are left out.
    pub faults: Vec<String>,
}

impl Go {
    /// Also returns what is wrong with the line.
    pub fn to_limits(&self, position: &Position) -> (Limits, Vec<String>) {
        let (mut limits, mut faults) = (self.limits.clone(), self.faults.clone());
        for text in &self.search_moves {
            match read_move(position, text) {
                Ok(mv) if limits.search_moves.contains(&mv) => {}
                Ok(mv) => limits.search_moves.push(mv),
                Err(cause) => faults.push(format!("searchmoves {}: {cause}", quoted(text))),
            }
        }

        let us = position.side_to_move();
        // A client that names only the other side's clock still expects a move.
        let fallback = self.clocks[(!us).index()].filter(|_| !limits.is_bounded());
        limits.clock = self.clocks[us.index()].or(fallback).map(|remaining| {
            let mut clock = Clock::new(remaining, self.increments[us.index()].unwrap_or_default());
            clock.moves_to_go = self.moves_to_go;
            clock
        });
        if !limits.is_bounded() && !limits.infinite {
            // A limit that is misspelt must not leave a search without end.
            let may_lack_limit = !self.faults.is_empty() || !self.ignored.is_empty();
            if limits.ponder || may_lack_limit {
                limits.move_time = Some(Duration::ZERO);
            } else {
                limits.infinite = true;
            }
        }
        (limits, faults)
    }
}
