//! Judging a move in a lesson's task.

use cinto_movegen::{Color, Game, Move, Position};

use super::lessons::Goal;
use crate::review::Judge;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Going,
    Done,
    /// The task has to be begun again, for this reason.
    Failed(&'static str),
}

/// What has come of a move.
pub struct Attempt {
    pub reply: Option<Move>,
    /// With White to move again, if the task goes on.
    pub position: Position,
    pub standing: Standing,
}

impl Goal {
    pub fn attempt(self, before: &Position, mv: Move, judge: &mut Judge) -> Attempt {
        let after = before.play_unchecked(mv);
        let at_once =
            |is_done, otherwise| if is_done { Standing::Done } else { Standing::Failed(otherwise) };
        let in_time = |is_done| if is_done { Standing::Done } else { Standing::Going };
        let standing = match self {
            Self::Find(_) | Self::AnyMove => Standing::Done,
            Self::Reach(square) => in_time(mv.to() == square && mv.from() != bystander(before)),
            Self::TakeAll => in_time(!after.by_color(Color::Black).several()),
            Self::Promote => in_time(mv.promotion().is_some()),
            Self::Win => in_time(after.is_checkmate()),
            Self::Check => at_once(after.in_check(), "That does not attack the king."),
            Self::Mate if after.in_check() => {
                at_once(after.is_checkmate(), "That check has an answer.")
            }
            Self::Mate => Standing::Failed("That is no check, so it is no mate."),
            Self::Stalemate => at_once(after.is_stalemate(), "Black can still move."),
            Self::Castle => {
                at_once(mv.is_castling(), "That is a legal move, but it is not castling.")
            }
            Self::EnPassant => at_once(mv.is_en_passant(), "Now the chance has gone."),
            Self::DeadDraw => {
                at_once(after.is_insufficient_material(), "Now the pawn can still become a queen.")
            }
        };
        if standing != Standing::Going {
            return Attempt { reply: None, position: after, standing };
        }
        let reply = match after.pass().filter(|_| self != Self::Win) {
            Some(position) => return Attempt { reply: None, position, standing },
            None => judge.opinion(&Game::new(after), 1.0, Vec::new()).best(),
        };
        let position = reply.map_or(after, |reply| after.play_unchecked(reply));
        let standing = match reply {
            None if after.is_checkmate() => {
                Standing::Failed("That is checkmate, but it is not the task.")
            }
            None if after.is_stalemate() => {
                Standing::Failed("Black has no move and is not in check: stalemate.")
            }
            Some(reply) if after.captured(reply).is_some() => {
                Standing::Failed("Black has captured your piece.")
            }
            _ if position.halfmove_clock() >= 100 => {
                Standing::Failed("Fifty moves have gone by: a draw.")
            }
            _ => Standing::Going,
        };
        Attempt { reply, position, standing }
    }
}

/// White's king, unless he is the only piece and so the one that the lesson is about.
fn bystander(position: &Position) -> cinto_movegen::Square {
    let side = if position.by_color(Color::White).several() { Color::White } else { Color::Black };
    position.king(side)
}

#[cfg(test)]
mod tests {
    use super::super::lessons::LESSONS;
    use super::*;
    use crate::review::Effort;

    #[test]
    fn every_task_can_be_done_as_its_words_say() {
        let judge = &mut Judge::new(Effort::Nodes(20_000)).unwrap();
        let mut solutions = [
            "e4",
            "e4",
            "Rc6 Rf6",
            "Bg5 Be7",
            "Qg1 Qg6",
            "Ke2 Ke3 Kf4",
            "Nf3 Ne5",
            "e4 e5",
            "exd5 Rxg6",
            "Rb8",
            "Bxe8",
            "Ra8",
            "O-O",
            "exd6",
            "e7 e8=Q",
            "Qg6",
            "Kxd2",
            "Nxe5",
        ]
        .into_iter();
        for lesson in LESSONS {
            let (mut position, mut standing) =
                (lesson.fen.parse::<Position>().unwrap(), Standing::Going);
            let mut texts = solutions.next().map(|moves| moves.split(' '));
            while standing == Standing::Going {
                let mv = match &mut texts {
                    Some(texts) => position.parse_san(texts.next().expect(lesson.topic)).unwrap(),
                    None => judge.opinion(&Game::new(position), 1.0, Vec::new()).line[0],
                };
                Attempt { position, standing, .. } = lesson.goal.attempt(&position, mv, judge);
            }
            assert_eq!(
                (standing, texts.into_iter().flatten().next()),
                (Standing::Done, None),
                "{}",
                lesson.topic
            );
        }
    }
}
