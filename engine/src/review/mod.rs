//! Judging the moves of a game, for `annotate` and for the coach in `play`.

mod comments;
mod motifs;
mod notes;

use std::time::Duration;

use anyhow::Result;
use cinto_movegen::{Game, Move, Position};
use cinto_search::{Engine, Limits, Line, Score, Sparring, Worker};

pub use comments::*;
pub use motifs::idea;
pub use notes::{move_number, numbered, san};

/// A move that seems to lose this many points is searched again, this many times as long.
const SUSPECT: f32 = 3.5;
const SECOND_LOOK: u32 = 4;
/// A best move is praised if fewer people than this find it, and any other loses this many points.
const RARE: f32 = 0.2;
const NEEDED: f32 = 10.0;
/// A mate this short is worth pointing out even where the game stays won.
const PLAIN_MATE: i32 = 3;

/// How long each position is searched at first.
#[derive(Clone, Copy)]
pub enum Effort {
    Nodes(u64),
    Time(Duration),
}

/// What a move gets, by the points of winning chance that it loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 4] = [Self::Good, Self::Inaccuracy, Self::Mistake, Self::Blunder];

    fn for_loss(points: f32) -> Option<Self> {
        let limits = [(15.0, Self::Blunder), (10.0, Self::Mistake), (5.0, Self::Inaccuracy)];
        limits.into_iter().find(|&(least, _)| points >= least).map(|(_, mark)| mark)
    }

    pub fn glyph(self) -> u16 {
        [1, 6, 2, 4][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Good move", "Inaccuracy", "Mistake", "Blunder"][self as usize]
    }
}

/// What a search says of a position, for the side to move.
#[derive(Clone)]
pub struct Opinion {
    pub score: Score,
    pub line: Vec<Move>,
    /// By the rules, by a rule of the ending, or by the tablebases.
    pub is_certain_draw: bool,
}

impl Opinion {
    /// From 0 to 100.
    pub fn chance(&self) -> f32 {
        100.0 * self.score.winning_chance()
    }
}

/// One move, and what it did to the game.
#[derive(Clone)]
pub struct Review {
    pub position: Position,
    pub played: Move,
    /// Before the move, and after it for the opponent.
    pub before: Opinion,
    pub after: Opinion,
    pub mark: Option<Mark>,
    /// The player's rating, and the share of such players who would find the best move.
    pub findable: Option<(u32, f32)>,
}

impl Review {
    /// The move that should have been played, if it is worth saying.
    pub fn better(&self) -> Option<Move> {
        let is_shown = self.mark.is_some_and(|mark| mark != Mark::Good)
            || self.missed_mate().is_some_and(|moves| moves <= PLAIN_MATE);
        self.best().filter(|&best| is_shown && best != self.played)
    }

    /// In points of winning chance. The best move loses none, even if its child is judged worse.
    pub fn loss(&self) -> f32 {
        let is_best = self.best().is_none_or(|best| best == self.played);
        if is_best { 0.0 } else { (self.before.chance() + self.after.chance() - 100.0).max(0.0) }
    }

    fn best(&self) -> Option<Move> {
        self.before.line.first().copied()
    }

    fn missed_mate(&self) -> Option<i32> {
        match (self.before.score, self.after.score) {
            (_, Score::Mate(..=0)) => None,
            (Score::Mate(moves @ 1..), _) => Some(moves),
            _ => None,
        }
    }
}

pub struct Judge {
    pub worker: Worker,
    effort: Effort,
}

impl Judge {
    pub fn new(effort: Effort) -> Result<Self> {
        Ok(Self { worker: Worker::built_in(Engine::DEFAULT_HASH)?, effort })
    }

    /// Reviews moves that follow each other from the game's position. Those for which `rating`
    /// gives none get no mark. With a number of nodes, the result depends on nothing else.
    pub fn review(
        &mut self,
        game: &Game,
        moves: &[Move],
        rating: impl Fn(&Position) -> Option<u32>,
    ) -> Vec<Review> {
        let mut games = vec![game.clone()];
        for &mv in moves {
            let mut next = games[games.len() - 1].clone();
            next.play(mv).expect("it has been played before");
            games.push(next);
        }
        // Going backwards, each search finds in the table what the later ones have learnt.
        self.worker.clear();
        let mut after = self.opinion(&games[moves.len()], 1, Vec::new());
        let mut reviews = Vec::new();
        for (&played, games) in moves.iter().zip(games.windows(2)).rev() {
            let (position, before) = (*games[0].position(), self.opinion(&games[0], 1, Vec::new()));
            let mut review = Review { position, played, before, after, mark: None, findable: None };
            if rating(&position).is_some() && review.loss() >= SUSPECT {
                review.after = self.opinion(&games[1], SECOND_LOOK, Vec::new());
                review.before = self.opinion(&games[0], SECOND_LOOK, Vec::new());
                review.mark = Mark::for_loss(review.loss());
            }
            after = review.before.clone();
            reviews.push(review);
        }
        reviews.reverse();
        for (review, game) in reviews.iter_mut().zip(&games) {
            rating(&review.position)
                .into_iter()
                .for_each(|rating| self.ask_people(review, game, rating));
        }
        reviews
    }

    fn ask_people(&mut self, review: &mut Review, game: &Game, rating: u32) {
        let Some(best) =
            review.best().filter(|&best| best == review.played || review.better().is_some())
        else {
            return;
        };
        let Some(choices) = Sparring::new(rating).choices(&mut self.worker, game) else { return };
        let share = choices.chance(best, rating);
        review.findable = Some((rating, share));
        if best == review.played && share < RARE {
            let others = game.position().legal_moves().into_iter().filter(|&mv| mv != best);
            let chance = review.before.chance().min(100.0 - review.after.chance());
            let is_needed = chance - self.opinion(game, 1, others.collect()).chance() >= NEEDED;
            review.mark = is_needed.then_some(Mark::Good);
        }
    }

    /// Among these moves, or else among all.
    pub fn opinion(&mut self, game: &Game, times: u32, moves: Vec<Move>) -> Opinion {
        let mut limits = match self.effort {
            Effort::Nodes(nodes) => Limits::nodes(nodes.saturating_mul(times.into())),
            Effort::Time(time) => Limits::move_time(time.saturating_mul(times)),
        };
        limits.search_moves = moves;
        let Line { moves, score, wdl, .. } = self.worker.search(game, limits).lines.swap_remove(0);
        // A draw that either side could claim is one, even if the players go on.
        let is_drawn = game.outcome().is_some_and(|outcome| outcome.winner().is_none());
        let score = if is_drawn { Score::Centipawns(0) } else { score };
        Opinion { score, line: moves, is_certain_draw: is_drawn || wdl.draw == 1000 }
    }
}
