//! All that the choice of a move rests on.

use cinto_movegen::{Move, Position};

use crate::job::{Job, LastMoves};
use crate::tree::{Impressions, Verdict};
use crate::value::Value;

/// People convert an advantage less surely than engines do. This much of it is one logit for them.
const VALUE_PER_LOGIT: f32 = 725.0;

/// A position, the moves that led to it, and what a short search says of each choice.
#[derive(Clone)]
pub struct Scene {
    /// Where the choice is made.
    pub position: Position,
    /// The opponent's last move and then our own, as far as they are known.
    pub last_moves: LastMoves,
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
}

impl Scene {
    pub(super) fn new(job: &Job, verdicts: &[Verdict]) -> Self {
        let choice = |verdict: &Verdict| Choice {
            mv: verdict.mv(),
            impressions: verdict.impressions,
            repeats: job
                .game
                .repeatable_keys()
                .contains(&job.root.play_unchecked(verdict.mv()).key()),
        };
        Self {
            position: job.root,
            last_moves: job.last_moves,
            choices: verdicts.iter().map(choice).collect(),
        }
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

/// The result that a person can expect, from 0 to 1.
pub(super) fn winning_chance(value: Value) -> f32 {
    1.0 / (1.0 + (-value.0 as f32 / VALUE_PER_LOGIT).exp())
}
