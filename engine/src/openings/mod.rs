//! Opening books, as Polyglot files or repertoires in PGN, and the openings' names.

mod names;
mod polyglot;
mod repertoire;
mod route;

use std::path::Path;

use anyhow::{Context, Result};
use cinto_files::is_pgn;
use cinto_movegen::{Game, Move};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

pub use names::Opening;
use polyglot::Polyglot;
pub use polyglot::key as polyglot_key;
use repertoire::Repertoire;
pub use route::Route;

pub enum Book {
    Polyglot(Polyglot),
    Repertoire(Repertoire),
    Route(Route),
}

/// What a person should know about a book that is used all the same.
#[derive(Default)]
pub struct Remarks {
    /// What is wrong with the games that are left out.
    pub faults: Vec<String>,
    /// Where castling rights are not taken at their word.
    pub notes: Vec<String>,
}

impl Book {
    /// The name tells which kind it is.
    pub fn open(path: &Path) -> Result<(Self, Remarks)> {
        let open = || match is_pgn(path) {
            true => Repertoire::read(path).map(|(book, remarks)| (Self::Repertoire(book), remarks)),
            false => Ok((Self::Polyglot(Polyglot::open(path)?), Remarks::default())),
        };
        open().with_context(|| format!("cannot use the book {}", path.display()))
    }

    /// The legal moves that it has for the game's position, each with a weight above zero. None
    /// leads to a position that the game has had, or a book could play into a draw unawares.
    pub fn moves(&self, game: &Game) -> Result<Vec<(Move, u32)>> {
        let mut moves = match self {
            Self::Polyglot(book) => book.moves(game).context("cannot read the book")?,
            Self::Repertoire(book) => book.moves(game.position()),
            Self::Route(route) => route.moves(game).into_iter().map(|mv| (mv, 1)).collect(),
        };
        let key_after = |mv| game.position().play_unchecked(mv).key();
        moves.retain(|&(mv, _)| !game.repeatable_keys().contains(&key_after(mv)));
        Ok(moves)
    }

    /// One of them, by weight. With a seed, the same position always gets the same one.
    pub fn draw(&self, game: &Game, seed: Option<u64>) -> Result<Option<Move>> {
        let seed = seed
            .map_or_else(rand::random, |seed| Xoshiro256PlusPlus::seed_from_u64(seed).next_u64());
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed ^ game.position().key());
        Ok(self
            .moves(game)?
            .choose_weighted(rng, |&(_, weight)| u64::from(weight))
            .ok()
            .map(|&(mv, _)| mv))
    }
}
