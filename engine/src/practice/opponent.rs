//! Cinto as the other player: its moves, and when it resigns or wants a draw.

use anyhow::Result;
use cinto_movegen::{Game, Move};
use cinto_search::{Clock, Limits, Sparring, Worker};

use super::events::Event;
use crate::openings::{Book, Route};

/// Beginners play on until mate, and often enough it pays.
const RESIGNS_FROM: u32 = 1000;
/// Draws are offered from this move on, at most once in so many moves, after so many level ones.
const DRAWS_FROM_MOVE: u32 = 30;
const OFFER_INTERVAL: u32 = 15;
const LEVEL_MOVES: usize = 5;
/// Winning chances. An offer is taken below the first, and late in the game below the second.
const LOSING: f32 = 0.35;
const LEVEL: f32 = 0.55;

pub enum Decision {
    Play { mv: Move, offers_draw: bool },
    Resign,
}

pub struct Opponent {
    worker: Worker,
    /// The opening that it has been asked for, which comes before its book.
    pub route: Option<Route>,
    book: Option<Book>,
    was_in_book: bool,
    /// Its winning chances at each of its last moves, as it saw them.
    outlook: Vec<f32>,
    last_offer: u32,
    /// Once its resignation has been taken back, it plays to the end.
    has_resigned: bool,
}

impl Opponent {
    pub fn new(book: Option<Book>) -> Result<Self> {
        let (worker, was_in_book) = (Worker::built_in(1)?, false);
        Ok(Self {
            worker,
            route: None,
            book,
            was_in_book,
            outlook: Vec::new(),
            last_offer: 0,
            has_resigned: false,
        })
    }

    /// For when moves are taken back, or with `is_new_game` for another game.
    pub fn forget(&mut self, is_new_game: bool) {
        self.outlook.clear();
        (self.last_offer, self.was_in_book) = (0, false);
        self.has_resigned &= !is_new_game;
    }

    /// The game must have a legal move.
    pub fn decide(
        &mut self,
        game: &Game,
        sparring: Sparring,
        clock: Option<Clock>,
        events: &mut Vec<Event>,
    ) -> Decision {
        let mut limits = Limits::default();
        limits.clock = clock;
        if let Some(route) = &self.route {
            limits.search_moves = route.moves(game);
            events.extend(route.has_just_been_left(game).then_some(Event::LeftOpening));
        }
        if limits.search_moves.is_empty() {
            limits.search_moves.extend(self.book_move(game, sparring.seed, events));
        }
        let line = sparring.search(&mut self.worker, game, limits).lines.swap_remove(0);
        self.outlook.push(line.score.winning_chance());
        if self.is_hopeless(sparring.rating) && !std::mem::replace(&mut self.has_resigned, true) {
            return Decision::Resign;
        }
        let (position, number) = (game.position(), game.position().fullmove_number());
        let offers_draw = number >= DRAWS_FROM_MOVE.max(self.last_offer + OFFER_INTERVAL)
            && position.halfmove_clock() as usize >= LEVEL_MOVES
            && self.has_lately(LEVEL_MOVES, |chance| (1.0 - LEVEL..LEVEL).contains(&chance));
        self.last_offer = if offers_draw { number } else { self.last_offer };
        Decision::Play { mv: line.moves[0], offers_draw }
    }

    /// For an offer by the side to move. It looks only as far as a player of its rating does.
    pub fn accepts_draw(&mut self, game: &Game, sparring: Sparring) -> bool {
        let depth = (sparring.rating / 200).clamp(3, 12);
        let own =
            1.0 - self.worker.search(game, Limits::depth(depth)).lines[0].score.winning_chance();
        own < if game.position().fullmove_number() >= DRAWS_FROM_MOVE { LEVEL } else { LOSING }
    }

    fn book_move(
        &mut self,
        game: &Game,
        seed: Option<u64>,
        events: &mut Vec<Event>,
    ) -> Option<Move> {
        let drawn = self.book.as_ref()?.draw(game, seed);
        let mv = drawn.map_err(|cause| events.push(Event::Refused(cause))).ok().flatten();
        if std::mem::replace(&mut self.was_in_book, mv.is_some()) && mv.is_none() {
            events.push(Event::LeftBook);
        }
        mv
    }

    /// The stronger the player, the less it takes, and the sooner: from a queen down for five moves
    /// to a piece down for two.
    fn is_hopeless(&self, rating: u32) -> bool {
        let skill = (rating.saturating_sub(RESIGNS_FROM) as f32 / 1200.0).min(1.0);
        let (moves, hope) = ((5.0 - 3.0 * skill).round() as usize, 0.02 + 0.08 * skill);
        rating >= RESIGNS_FROM && self.has_lately(moves, |chance| chance < hope)
    }

    fn has_lately(&self, moves: usize, holds: impl Fn(f32) -> bool) -> bool {
        self.outlook.len() >= moves
            && self.outlook.iter().rev().take(moves).all(|&chance| holds(chance))
    }
}
