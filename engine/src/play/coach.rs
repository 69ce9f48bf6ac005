//! Cinto's opinions: its own moves, hints, draw offers, and the review of a game.

use anyhow::Result;
use cinto_movegen::{Color, Game, Move, Position};
use cinto_search::{Engine, Limits, Line, Network, Score, Sparring, Worker};

const HINT_NODES: u64 = 100_000;
const REVIEW_NODES: u64 = 20_000;
/// A review names at most this many moves for each player.
const WORST_MOVES: usize = 3;
/// A move that gives away less of the winning chances than this is no mistake.
const MISTAKE: f32 = 0.05;
/// Only a mate this near is a certain win, so that missing one counts as a mistake.
const PLAIN_MATE: i32 = 3;
const MOST_WITHOUT_MATE: f32 = 0.94;
/// Cinto takes a draw when it is losing, and from this move on also when the game is level.
const DRAWS_FROM_MOVE: u32 = 30;
const LOSING: f32 = 0.35;
const LEVEL: f32 = 0.55;

pub struct Coach(Worker);

struct Mistake {
    loss: f32,
    description: String,
}

impl Coach {
    pub fn new() -> Result<Self> {
        Ok(Self(Worker::new(Network::default(), Engine::DEFAULT_HASH)?))
    }

    /// `None` if there is no legal move.
    pub fn spar(&mut self, game: &Game, sparring: Sparring) -> Option<Move> {
        sparring.search(&mut self.0, game, Limits::default()).best_move()
    }

    /// `None` if there is no legal move.
    pub fn hint(&mut self, game: &Game) -> Option<Move> {
        self.analyse(game, Limits::nodes(HINT_NODES)).moves.first().copied()
    }

    /// For an offer by the side to move.
    pub fn accepts_draw(&mut self, game: &Game) -> bool {
        let own = 1.0 - chances(&self.analyse(game, Limits::nodes(HINT_NODES)));
        own < if game.position().fullmove_number() >= DRAWS_FROM_MOVE { LEVEL } else { LOSING }
    }

    /// A line for each of a player's worst moves, worst first.
    pub fn review(&mut self, game: &Game, player: Color) -> Vec<String> {
        let (mut so_far, mut mistakes) = (Game::new(*game.start()), Vec::new());
        for &mv in game.moves() {
            if so_far.position().side_to_move() == player {
                mistakes.extend(self.judge(&so_far, mv));
            }
            so_far.play(mv).expect("it has been played before");
        }
        mistakes.sort_by(|one, other| other.loss.total_cmp(&one.loss));
        mistakes.into_iter().take(WORST_MOVES).map(|mistake| mistake.description).collect()
    }

    fn judge(&mut self, game: &Game, mv: Move) -> Option<Mistake> {
        let mut limits = Limits::nodes(REVIEW_NODES);
        let best = self.analyse(game, limits.clone());
        let better = *best.moves.first().filter(|&&better| better != mv)?;
        limits.search_moves.push(mv);
        let played = self.analyse(game, limits);

        let (position, before, after) = (game.position(), chances(&best), chances(&played));
        let reply = played.moves.get(1).map(|&reply| san(&position.play_unchecked(mv), reply));
        let description = format!(
            "{} took the winning chances from {:.0}% to {:.0}%{}. Better was {}.",
            numbered(position, mv),
            100.0 * before,
            100.0 * after,
            reply.map(|reply| format!(", after {reply}")).unwrap_or_default(),
            san(position, better)
        );
        (before - after >= MISTAKE).then_some(Mistake { loss: before - after, description })
    }

    fn analyse(&mut self, game: &Game, limits: Limits) -> Line {
        self.0.search(game, limits).lines.swap_remove(0)
    }
}

/// For the side to move, from 0 to 1.
fn chances(line: &Line) -> f32 {
    let is_plain = matches!(line.score, Score::Mate(moves) if moves.abs() <= PLAIN_MATE);
    let most = if is_plain { 1.0 } else { MOST_WITHOUT_MATE };
    line.score.winning_chance().clamp(1.0 - most, most)
}

/// A legal move in standard notation.
pub fn san(position: &Position, mv: Move) -> String {
    position.san(mv).expect("the move is legal")
}

/// As in "12." for White and "12..." for Black.
pub fn move_number(position: &Position) -> String {
    format!("{}{}", position.fullmove_number(), [".", "..."][position.side_to_move().index()])
}

pub fn numbered(position: &Position, mv: Move) -> String {
    format!("{} {}", move_number(position), san(position, mv))
}
