//! Trying ideas: the legal moves of any position, and its best lines.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, anyhow};
use cinto_files::{locked, quoted};
use cinto_movegen::pgn::Line;
use cinto_movegen::{Game, Move};
use cinto_search::Limits;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::notes::evals;
use crate::page::view;
use crate::practice::explain::read_move;
use crate::practice::spoken::move_text;
use crate::review::{Effort, Judge, Watch, move_number};

/// A page asks for each level in turn, for as long as it shows the position.
const LEVELS: [u64; 4] = [20_000, 200_000, 1_000_000, 4_000_000];
const LINES: usize = 3;
const SHOWN_PLIES: usize = 8;

/// A position, with the moves that have led to it.
#[derive(Deserialize)]
pub struct Place {
    fen: String,
    moves: Vec<String>,
}

impl Place {
    fn game(&self) -> Result<Game> {
        let mut game = Game::from_fen(&self.fen).context("bad FEN")?;
        for text in &self.moves {
            match game.position().pass().filter(|_| text == "--") {
                Some(passed) => game = Game::new(passed),
                None => game.play(game.position().parse_uci(text)?)?,
            }
        }
        Ok(game)
    }

    /// All the legal moves, or the one that a text names.
    pub fn moves(&self, text: Option<&str>) -> Result<Value> {
        let game = self.game()?;
        let moves = match text {
            Some(text) => vec![view::play(game.position(), typed_move(&game, text)?)],
            None => view::legal_moves(game.position()),
        };
        Ok(json!({ "number": move_number(game.position()), "moves": moves }))
    }
}

/// What a person has typed, in notation.
pub fn notation(text: &str) -> Result<String> {
    let refusal = || format!("{} is not a move, as e4, Nf3 and knight f3 are", quoted(text));
    move_text(text).and_then(|it| it.ok_or_else(refusal)).map_err(|cause| anyhow!(cause))
}

/// An illegal one gets the rule that forbids it.
pub fn typed_move(game: &Game, text: &str) -> Result<Move> {
    read_move(game, &notation(text)?)
}

/// One engine for all pages. The latest to ask has it.
pub struct Analyst {
    judge: Mutex<Judge>,
    latest: Mutex<Watch>,
}

impl Analyst {
    pub fn new() -> Result<Self> {
        Ok(Self { judge: Judge::new(Effort::Nodes(LEVELS[0]))?.into(), latest: Mutex::default() })
    }

    pub fn lend<T>(&self, watch: &Watch, work: impl FnOnce(&mut Judge) -> T) -> T {
        std::mem::replace(&mut *locked(&self.latest), watch.clone()).stop.store(true, Relaxed);
        work(&mut locked(&self.judge))
    }

    pub fn analyse(&self, place: &Place, level: usize, watch: &Watch) -> Result<Value> {
        let (game, nodes) = (place.game()?, *LEVELS.get(level).context("there is no such level")?);
        if let Some(outcome) = game.outcome() {
            return Ok(json!({ "ending": outcome.to_string(), "lines": [], "isLast": true }));
        }
        let analysis = self.lend(watch, |judge| {
            judge.worker.settings_mut().lines = LINES;
            let analysis =
                judge.worker.search_until(&game, Limits::nodes(nodes), watch.stop.clone());
            judge.worker.settings_mut().lines = 1;
            analysis
        });
        let line = |line: &cinto_search::Line| {
            json!({
                "score": evals::text(evals::for_white(line.score, game.position().side_to_move())),
                "steps": view::steps(&Line::of(line.moves.iter().copied().take(SHOWN_PLIES)), *game.position()),
            })
        };
        // Another page has taken the engine, and what was found so far may be worse than nothing.
        let was_stopped = watch.stop.load(Relaxed);
        let lines: Vec<_> = analysis.lines.iter().filter(|_| !was_stopped).map(line).collect();
        Ok(
            json!({ "lines": lines, "depth": analysis.depth, "isLast": was_stopped || level + 1 == LEVELS.len() }),
        )
    }
}
