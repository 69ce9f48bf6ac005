//! Quick games, whose only purpose is to pass through many different positions.

use std::cmp::Reverse;
use std::sync::LazyLock;

use arrayvec::ArrayVec;
use cinto_movegen::{Game, MAX_MOVES, Move, MoveList, Position, Stage};
use cinto_search::Network;
use cinto_search::exchange::{immediate_gain, wins_at_least};
use cinto_search::nnue::Evaluator;
use rand::prelude::*;

use super::{Openings, Policy};
use crate::Rng;

/// How many captures in a row are played out before a position is judged.
const CAPTURE_PLIES: u32 = 4;
/// Past this many plies without a capture or pawn move, positions repeat what is already known.
const MAX_SHUFFLING: u32 = 24;
/// A game is given up after a few plies beyond this value, in the search's units.
const DECIDED: i32 = 1500;
const DECIDED_PLIES: u32 = 6;
/// A game draws one of these. A side that is further ahead eases off, which keeps it instructive.
const COMFORTABLE_LEADS: [i32; 6] = [160, 270, 400, 670, 1070, DECIDED];
/// Moves within about this much of the best are played too.
const VARIETY: i32 = 32;

/// The smallest network there can be. It stays in a core's own cache, which makes it three times as
/// fast as the engine's, and the games do not change when that one does.
static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    Network::from_bytes(include_bytes!("../../player.nnue")).expect("the player's network is valid")
});

/// A policy that has the player's taste. It is the same on every call.
pub fn fit_policy() -> Policy {
    let (uniform, rng) = (Policy::uniform(), &mut Rng::seed_from_u64(0));
    let (mut player, openings) = (Player::new(&uniform, 6), Openings::default());
    let game = |_| player.play(openings.draw(&uniform, rng), 160, rng);
    let positions: Vec<Position> = (0..600).flat_map(game).map(|(position, _)| position).collect();
    Policy::fit(&positions, &mut player.evaluator, rng)
}

/// Plays the best of some plausible moves.
pub struct Player<'a> {
    evaluator: Evaluator,
    policy: &'a Policy,
    candidates: usize,
}

impl<'a> Player<'a> {
    pub fn new(policy: &'a Policy, candidates: usize) -> Self {
        Self { evaluator: Evaluator::new(NETWORK.clone()), policy, candidates }
    }

    /// The network's value for the side to move, in the search's units.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.evaluator.evaluate_alone(position)
    }

    /// The positions of a game of at most `plies` with their values.
    pub fn play(&mut self, start: Position, plies: usize, rng: &mut Rng) -> Vec<(Position, i32)> {
        let comfortable_lead = *COMFORTABLE_LEADS.choose(rng).expect("there are some");
        let mut game = Game::new(start.with_halfmove_clock(0));
        let (mut positions, mut decided_plies) = (Vec::new(), 0);
        while game.outcome().is_none()
            && positions.len() < plies
            && game.position().halfmove_clock() < MAX_SHUFFLING
            && decided_plies < DECIDED_PLIES
        {
            let position = *game.position();
            let (mv, best) = self.choose(&position, comfortable_lead, rng);
            decided_plies = if best.abs() > DECIDED { decided_plies + 1 } else { 0 };
            positions.push((position, best));
            game.play(mv).expect("candidates are legal");
        }
        positions
    }

    /// The move to play, and the value of the best one. There must be a legal move.
    fn choose(&mut self, position: &Position, comfortable_lead: i32, rng: &mut Rng) -> (Move, i32) {
        let mut candidates = MoveList::new();
        self.policy.draw(position, self.candidates, &mut candidates, rng);
        let glance = |&mv| (mv, -self.evaluate(&position.play_unchecked(mv)));
        let mut moves = ArrayVec::<_, MAX_MOVES>::new();
        moves.extend(candidates.iter().map(glance));
        moves.sort_by_key(|&(_, hope)| Reverse(hope));

        let mut judged = ArrayVec::<(Move, i32), MAX_MOVES>::new();
        let mut best = i32::MIN;
        for &(mv, hope) in &moves {
            // A reply can only lower a value, so the moves after a hopeless one need no more work.
            let aim = best.min(comfortable_lead);
            if judged.iter().any(|&(_, value)| aim - hope > (value - aim).abs() + VARIETY) {
                break;
            }
            let value = -self.settle(&position.play_unchecked(mv), -hope, CAPTURE_PLIES);
            judged.push((mv, value));
            best = best.max(value);
        }
        let aim = best.min(comfortable_lead);
        let miss =
            |&&(_, value): &&(Move, i32)| (value - aim).abs() + rng.random_range(0..=VARIETY);
        (judged.iter().min_by_key(miss).expect("there is a move").0, best)
    }

    /// The value for the side to move, who may stand still or make its most valuable safe capture.
    fn settle(&mut self, position: &Position, standing: i32, plies: u32) -> i32 {
        let mut captures = MoveList::new();
        position.generate(Stage::Noisy, &mut captures);
        let safe =
            captures.iter().copied().filter(|&mv| plies > 0 && wins_at_least(position, mv, 0));
        safe.max_by_key(|&mv| immediate_gain(position, mv)).map_or(standing, |mv| {
            let after = position.play_unchecked(mv);
            let standing_after = self.evaluate(&after);
            if -standing_after <= standing {
                return standing;
            }
            standing.max(-self.settle(&after, standing_after, plies - 1))
        })
    }
}
