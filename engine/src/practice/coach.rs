//! Cinto as a teacher: hints, a word after a blunder, and the review of a game.

use anyhow::Result;
use cinto_movegen::{Color, Game, Move, Position};

use super::events::{Hint, Remark};
use super::explain::name;
use crate::review::{Effort, Judge, Mark, Review, numbered, san};

pub const NODES: u64 = 20_000;
/// A hint is searched for this many times as long.
const HINT_EFFORT: f32 = 5.0;
/// A review names at most this many moves for each player.
const WORST_MOVES: usize = 3;

pub struct Coach {
    judge: Judge,
    /// The position of the last hint, its best move, and that hint.
    last_hint: Option<(Position, Move, Hint)>,
}

impl Coach {
    pub fn new() -> Result<Self> {
        Ok(Self { judge: Judge::new(Effort::Nodes(NODES))?, last_hint: None })
    }

    /// The threat and the idea; asked again, the piece; and then the move. The game must have a
    /// legal move.
    pub fn hint(&mut self, game: &Game) -> (Hint, String) {
        let position = *game.position();
        let (best, hint, text) = match self.last_hint.filter(|&(hinted, ..)| hinted == position) {
            Some((_, best, Hint::Idea)) => {
                (best, Hint::Piece(best.from()), format!("Move {}.", name(&position, best.from())))
            }
            Some((_, best, _)) => {
                let (mv, mover) = (san(&position, best), name(&position, best.from()));
                (
                    best,
                    Hint::Move(best),
                    format!("{mv}, which moves {mover} to {}.", best.landing()),
                )
            }
            None => {
                let opinion = self.judge.opinion(game, HINT_EFFORT, Vec::new());
                let threat = self.judge.threat(game, &opinion).map(|(text, _)| text + " ");
                let text = format!("{}{}.", threat.unwrap_or_default(), opinion.idea(game));
                (opinion.line[0], Hint::Idea, text)
            }
        };
        self.last_hint = Some((position, best, hint));
        (hint, text)
    }

    pub fn threat(&mut self, game: &Game) -> Remark {
        let position = game.position();
        if let Some(checker) = position.checkers().first() {
            let text = format!("The king is in check from {}.", name(position, checker));
            return Remark {
                text,
                mv: Some(Move::plain(checker, position.king(position.side_to_move()))),
            };
        }
        let opinion = self.judge.opinion(game, 1.0, Vec::new());
        let (text, mv) = self.judge.threat(game, &opinion).unzip();
        let none =
            || format!("{} threatens neither mate nor to win material.", !position.side_to_move());
        Remark { text: text.unwrap_or_else(none), mv }
    }

    /// What is wrong with a move in the game's position, if it is a blunder. In a lopsided game no
    /// move is marked as one, so there it is enough to give a piece away.
    pub fn objection(&mut self, game: &Game, mv: Move) -> Option<Remark> {
        let review = self.judge.review(game, &[mv]).pop()?;
        let is_grave = review.mark == Some(Mark::Blunder) || review.gives_much_away();
        is_grave.then(|| Remark {
            text: format!("{} is a blunder. {}", san(&review.position, mv), review.objection()),
            mv: review.after.best(),
        })
    }

    /// For each side, a line for each of its worst moves, worst first.
    pub fn review(&mut self, game: &Game) -> [Vec<String>; 2] {
        let mut reviews = self.judge.review(&Game::new(*game.start()), game.moves());
        reviews.sort_by(|one, other| other.loss().total_cmp(&one.loss()));
        Color::ALL.map(|player| {
            let own = reviews.iter().filter(|review| review.position.side_to_move() == player);
            own.filter_map(describe).take(WORST_MOVES).collect()
        })
    }
}

fn describe(review: &Review) -> Option<String> {
    let (position, better) = (&review.position, review.better()?);
    let reply =
        review.after.best().map(|reply| san(&position.play_unchecked(review.played), reply));
    Some(format!(
        "{} took {}{}. Better was {}.{}",
        numbered(position, review.played),
        review.damage(),
        reply.map(|reply| format!(", after {reply}")).unwrap_or_default(),
        san(position, better),
        review.explanation().map(|reason| format!(" {reason}")).unwrap_or_default()
    ))
}
