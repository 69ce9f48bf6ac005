//! Cinto as a teacher: hints, a word after a blunder, and the review of a game.

use anyhow::Result;
use cinto_movegen::{Color, Game, Move, Position};

use super::explain::name;
use crate::review::{Effort, Judge, Mark, Review, idea, numbered, san};

const NODES: u64 = 20_000;
/// A hint is searched for this many times as long.
const HINT_EFFORT: u32 = 5;
/// A review names at most this many moves for each player.
const WORST_MOVES: usize = 3;

pub struct Coach {
    judge: Judge,
    /// The position of the last hint, and what is still to be said of it, last first.
    hints: Option<(Position, Vec<String>)>,
}

impl Coach {
    pub fn new() -> Result<Self> {
        Ok(Self { judge: Judge::new(Effort::Nodes(NODES))?, hints: None })
    }

    /// The idea; asked again, the piece; and then the move. The game must have a legal move.
    pub fn hint(&mut self, game: &Game) -> String {
        let position = game.position();
        let mut hints = match self.hints.take() {
            Some((hinted, hints)) if hinted == *position => hints,
            _ => {
                let opinion = self.judge.opinion(game, HINT_EFFORT, Vec::new());
                let (mv, mover) = (opinion.line[0], name(position, opinion.line[0].from()));
                vec![
                    format!("{}, which moves {mover} to {}.", san(position, mv), mv.landing()),
                    format!("Move {mover}. 'hint' again gives the move."),
                    format!("{}. 'hint' again names the piece.", idea(position, &opinion)),
                ]
            }
        };
        let hint = if hints.len() > 1 { hints.remove(hints.len() - 1) } else { hints[0].clone() };
        self.hints = Some((*position, hints));
        hint
    }

    /// What is wrong with a move in the game's position, if it is a blunder.
    pub fn objection(&mut self, game: &Game, mv: Move, rating: u32) -> Option<String> {
        let review = self.judge.review(game, &[mv], |_| Some(rating)).pop()?;
        let reason = review.reason().unwrap_or_else(|| format!("It {}", damage(&review)));
        (review.mark == Some(Mark::Blunder))
            .then(|| format!("{} is a blunder. {reason}.", san(&review.position, mv)))
    }

    /// For each side, a line for each of its worst moves, worst first.
    pub fn review(&mut self, game: &Game, rating: u32) -> [Vec<String>; 2] {
        let mut reviews =
            self.judge.review(&Game::new(*game.start()), game.moves(), |_| Some(rating));
        reviews.sort_by(|one, other| other.loss().total_cmp(&one.loss()));
        Color::ALL.map(|player| {
            let own = reviews.iter().filter(|review| review.position.side_to_move() == player);
            own.filter_map(describe).take(WORST_MOVES).collect()
        })
    }
}

fn describe(review: &Review) -> Option<String> {
    let (position, better) = (&review.position, review.better()?);
    let reason = review.reason().map(|reason| format!(" {reason}.")).unwrap_or_default();
    Some(format!(
        "{} {}. Better was {}.{reason}",
        numbered(position, review.played),
        damage(review),
        san(position, better)
    ))
}

fn damage(review: &Review) -> String {
    let child = review.position.play_unchecked(review.played);
    let reply = review.after.line.first().map(|&reply| format!(", after {}", san(&child, reply)));
    let (before, after) = (review.before.chance(), 100.0 - review.after.chance());
    format!(
        "took the winning chances from {before:.0}% to {after:.0}%{}",
        reply.unwrap_or_default()
    )
}
