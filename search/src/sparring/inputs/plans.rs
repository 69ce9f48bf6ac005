//! Inputs for what has gone before a move, and what would come after it.

use cinto_movegen::{Move, PieceKind, Position, Square};

use super::{Outlook, Sparse};
use crate::sparring::facts::{EVEN, GRADES, exchange_grade, material};
use crate::sparring::scene::Choice;

/// A choice that gives away less than this share of the winning chances is a good one.
const GOOD: f32 = 0.03;

impl Outlook<'_> {
    /// How far the game has come, and how it stands.
    pub(super) fn describe_course(&self, rating: u32, inputs: &mut Sparse) {
        let Self { scene, position, us, .. } = *self;
        inputs.one_of(8, (rating as usize).saturating_sub(900) / 200);
        let lead = material(position, us) - material(position, !us);
        inputs
            .one_of(9, [-650, -350, -150, -50, 50, 150, 350, 650].partition_point(|&it| it < lead));
        inputs.one_of(8, (position.occupied().len() - 1) / 4);
        for color in [us, !us] {
            inputs.flag(position.pieces(color, PieceKind::Queen).any());
        }
        let good = scene.choices.iter().filter(|choice| scene.loss(choice) < GOOD).count();
        inputs.one_of(5, good.ilog2() as usize);
        for last in scene.last_moves {
            inputs
                .among(5, last.and_then(|(before, mv)| before.captured(mv)).map(PieceKind::index));
        }
        // Whether the opponent has let it go once already.
        let is_old =
            |(grab, _)| scene.last_moves[0].is_some_and(|(before, _)| before.is_legal(grab));
        inputs.flag(self.threat.is_some_and(is_old));
    }

    /// What a person has passed over once, they are likely to pass over again.
    pub(super) fn describe_past(&self, mv: Move, inputs: &mut Sparse) {
        let Self { scene, position, .. } = *self;
        let earlier = self.last_turn.as_ref().map(|(before, moves)| {
            let was_there = moves.contains(&mv) && before.captured(mv) == position.captured(mv);
            was_there.then(|| exchange_grade(before, mv))
        });
        let kind = position.moved(mv).kind().index();
        inputs.among(6, earlier.filter(Option::is_none).map(|_| kind));
        inputs.among(GRADES, earlier.flatten().filter(|_| position.is_noisy(mv)));
        inputs.among(EVEN + 1, earlier.flatten().filter(|_| !position.is_noisy(mv)));
        let age =
            |square: Square| scene.ages[square.index()].map(|plies| plies.get().ilog2() as usize);
        inputs.among(6, age(mv.from()));
        inputs.among(6, position.captured(mv).and_then(|_| age(mv.to())));
    }

    /// People see a line of checks and captures sooner than a quiet one.
    pub(super) fn describe_sequel(&self, choice: &Choice, after: &Position, inputs: &mut Sparse) {
        let (mv, mut position) = (choice.mv, *after);
        for next in choice.sequel {
            inputs.among(
                GRADES,
                next.filter(|&it| position.is_noisy(it)).map(|it| exchange_grade(&position, it)),
            );
            inputs.flag(next.is_some_and(|it| [it.from(), it.to()].contains(&mv.landing())));
            next.into_iter().for_each(|it| position.advance(it));
            inputs.among(2, next.map(|_| position.in_check().into()));
        }
        let better = self.scene.choices.iter().take_while(|other| other.mv != mv);
        inputs.one_of(4, better.clone().filter(|other| other.mv.from() == mv.from()).count());
        inputs.flag(better.clone().any(|other| other.mv.to() == mv.to()));
        let best = self.scene.choices[0].mv;
        inputs.flag(best != mv && best.from() == mv.from());
        inputs.flag(self.scene.choices[0].sequel[1] == Some(mv));
        inputs.flag(choice.sequel[1] == Some(best));
    }
}
