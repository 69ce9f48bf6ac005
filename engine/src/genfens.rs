//! Random openings, from which a cluster plays games to make training data.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use cinto_movegen::{Game, Position, epd};
use cinto_search::{Engine, Limits, Score};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use crate::files::read_up_to;

/// Random plies from the start, and from a position of a book. Half the openings get one more.
const PLIES: [u8; 2] = [8, 2];
/// An opening is fair if a search of this many nodes finds neither side this far ahead.
const NODES: u64 = 5000;
const FAIR_CENTIPAWNS: i32 = 300;
/// A book may have no fair position, or none in which the game goes on.
const ATTEMPTS: usize = 100;
const MAX_BOOK_MEBIBYTES: usize = 512;

#[derive(Debug, PartialEq)]
pub struct Request {
    pub count: u64,
    pub seed: u64,
    pub book: Option<PathBuf>,
    pub plies: Option<u8>,
}

/// The same request always prints the same positions.
pub fn run(request: &Request, stop: &AtomicBool, print: impl Fn(&str)) -> Result<()> {
    let book = request.book.as_deref().map_or_else(|| Ok(vec![Position::default()]), read_book)?;
    let plies = request.plies.unwrap_or(PLIES[usize::from(request.book.is_some())]);
    let (mut engine, mut rng) = (Engine::new()?, Xoshiro256PlusPlus::seed_from_u64(request.seed));
    for _ in (0..request.count).take_while(|_| !stop.load(Relaxed)) {
        let mut opening = None;
        for game in (0..ATTEMPTS).filter_map(|_| wander(&book, plies, &mut rng)) {
            opening = Some(*game.position());
            let score = engine.search(&game, Limits::nodes(NODES)).lines[0].score;
            if matches!(score, Score::Centipawns(lead) if lead.abs() <= FAIR_CENTIPAWNS) {
                break;
            }
        }
        let opening = opening.context("every game from the book is over at once")?;
        print(&format!("info string genfens {opening}"));
    }
    Ok(())
}

fn read_book(path: &Path) -> Result<Vec<Position>> {
    let read = || -> Result<_> { Ok(epd::book(&read_up_to(path, MAX_BOOK_MEBIBYTES)?)?) };
    read().with_context(|| format!("cannot read the book {}", path.display()))
}

/// `None` if the game ends on the way.
fn wander(book: &[Position], plies: u8, rng: &mut impl Rng) -> Option<Game> {
    let mut game = Game::new(*book.choose(rng)?);
    for _ in 0..u32::from(plies) + u32::from(plies > 0 && rng.random()) {
        game.play(*game.position().legal_moves().choose(rng)?).ok()?;
    }
    game.outcome().is_none().then_some(game)
}
