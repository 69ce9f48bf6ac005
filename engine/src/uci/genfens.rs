//! Random openings, from which a cluster plays games to make training data.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use cinto_files::{on_one_line, read_book};
use cinto_movegen::{Game, Position, Variant};
use cinto_search::{Engine, Limits, Score, Worker};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

/// Random plies from the start, and from a position of a book. Half the openings get one more.
const PLIES: [u8; 2] = [8, 2];
/// An opening is fair if a search of this many nodes finds neither side this far ahead.
const NODES: u64 = 5000;
const FAIR_CENTIPAWNS: i32 = 300;
/// A book may have no fair position, or none in which the game goes on.
const ATTEMPTS: usize = 100;

#[derive(Debug, PartialEq)]
pub struct Request {
    pub count: u64,
    pub seed: u64,
    pub book: Option<PathBuf>,
    pub plies: Option<u8>,
}

/// The same request always prints the same positions.
pub fn run(
    request: &Request,
    variant: Variant,
    stop: &AtomicBool,
    print: impl Fn(&str),
) -> Result<()> {
    let note = |note: &str| print(&format!("info string book {}", on_one_line(note)));
    let book = request.book.as_deref().map(|path| read_book(path, variant, note)).transpose()?;
    let book = book.unwrap_or_else(|| vec![Position::default()]);
    let plies = request.plies.unwrap_or(PLIES[usize::from(request.book.is_some())]);
    let mut worker = Worker::built_in(Engine::DEFAULT_HASH)?;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(request.seed);
    for _ in (0..request.count).take_while(|_| !stop.load(Relaxed)) {
        let mut opening = None;
        for game in (0..ATTEMPTS).filter_map(|_| wander(&book, plies, &mut rng)) {
            opening = Some(*game.position());
            let score = worker.search(&game, Limits::nodes(NODES)).lines[0].score;
            if matches!(score, Score::Centipawns(lead) if lead.abs() <= FAIR_CENTIPAWNS) {
                break;
            }
        }
        let opening = opening.context("every game from the book is over at once")?;
        print(&format!("info string genfens {opening}"));
    }
    Ok(())
}

/// `None` if the game ends on the way.
fn wander(book: &[Position], plies: u8, rng: &mut impl Rng) -> Option<Game> {
    let mut game = Game::new(*book.choose(rng)?);
    for _ in 0..u32::from(plies) + u32::from(plies > 0 && rng.random()) {
        game.play(*game.position().legal_moves().choose(rng)?).ok()?;
    }
    game.outcome().is_none().then_some(game)
}
