//! All that the choice of a move rests on.

use std::num::NonZeroU8;

use cinto_movegen::{Move, Position};

use super::survey::{Impressions, ScoredMove};
use crate::base::{Score, Value};
use crate::worker::Job;

/// A position, the moves that led to it, and what a short search says of each choice.
#[derive(Clone)]
pub struct Scene {
    /// Where the choice is made.
    pub position: Position,
    /// The opponent's last move and then our own, each with the position that it was played in.
    pub last_moves: [Option<(Position, Move)>; 2],
    /// For each square, the plies since its man came there, if that is known.
    pub(super) ages: [Option<NonZeroU8>; 64],
    /// Best first. Never empty.
    pub choices: Vec<Choice>,
}

/// One legal move.
#[derive(Clone)]
pub struct Choice {
    /// The move.
    pub mv: Move,
    pub(super) impressions: Impressions,
    /// Whether the game has been in the position that it leads to.
    pub(super) repeats: bool,
    /// The best reply, and the move after that, as far as the search has seen.
    pub(super) sequel: [Option<Move>; 2],
}

impl Scene {
    pub(super) fn new(job: &Job, scored: &[ScoredMove]) -> Self {
        let last_moves = job.game.history().fold([None; 2], |[last, _], step| [Some(step), last]);
        let earlier = job.game.repeatable_keys();
        let choice = |it: &ScoredMove| Choice {
            mv: it.mv(),
            impressions: it.impressions,
            repeats: earlier.contains(&job.root.play_unchecked(it.mv()).key()),
            sequel: [1, 2].map(|ply| it.variation.moves.get(ply).copied()),
        };
        let mut ages = [None; 64];
        for (plies, mv) in (1..=job.game.moves().len()).rev().zip(job.game.moves()) {
            ages[mv.landing().index()] = NonZeroU8::new(plies.min(255) as u8);
        }
        Self { position: job.root, last_moves, ages, choices: scored.iter().map(choice).collect() }
    }

    /// Makes it what it would be if only the position had been given.
    pub fn forget_history(&mut self) {
        (self.last_moves, self.ages) = ([None; 2], [None; 64]);
    }

    /// Whether a move goes to the square on which the opponent has just captured.
    pub(super) fn is_recapture(&self, mv: Move) -> bool {
        self.last_moves[0]
            .is_some_and(|(before, last)| before.captured(last).is_some() && last.to() == mv.to())
    }

    /// By how much a choice is worse than the best, in the search's units.
    pub fn shortfall(&self, choice: &Choice) -> i32 {
        self.choices[0].value() - choice.value()
    }

    /// The winning chances that a choice gives away, from 0 to 1.
    pub fn loss(&self, choice: &Choice) -> f32 {
        winning_chance(self.choices[0].value()) - winning_chance(choice.value())
    }
}

impl Choice {
    pub(super) fn value(&self) -> Value {
        self.impressions.deepest()
    }
}

/// The model was fitted at three centipawns to eight of the search's units, whatever the material.
pub(super) fn winning_chance(value: Value) -> f32 {
    Score::Centipawns(value.0 * 3 / 8).winning_chance()
}
