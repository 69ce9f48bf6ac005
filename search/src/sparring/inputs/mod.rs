//! How a scene becomes the policy's inputs. Any change here needs a new model and a new version:
//! the test below fails until it has them. New inputs go last, so that older models keep their rows.

mod plans;
mod surroundings;

use std::array::from_fn;

use cinto_movegen::{Color, Move, MoveList, PieceKind, Position, Square, attacks};

use super::facts::{self, GRADES, Safety, best_grab, count_in_danger, reach};
use super::scene::{Choice, Scene, winning_chance};
use super::survey::Impressions;
use crate::base::Value;

/// The model has rows for this many inputs of the position, and then for this many of a move.
const POSITION_INPUTS: usize = 1280;
const MOVE_INPUTS: usize = 1760;
/// Where the inputs in use end. One more or less would shift every later one to the wrong row.
const USED_INPUTS: [usize; 2] = [1234, 3010];
/// All of them.
pub const INPUT_COUNT: usize = POSITION_INPUTS + MOVE_INPUTS;

/// Few of the games are outside these ratings, so the policy is never asked about others.
pub const KNOWN_RATINGS: [u32; 2] = [800, 2400];
/// The last rows of the position's are for [`Inputs::mark_source`].
const SOURCES: usize = 4;

/// The inputs that are not zero, each with its index. Every call takes the next indices in turn.
#[derive(Default)]
pub struct Sparse {
    /// The index and the amount.
    pub active: Vec<(usize, f32)>,
    next: usize,
}

impl Sparse {
    fn starting_at(next: usize) -> Self {
        Self { active: Vec::with_capacity(128), next }
    }

    fn amount(&mut self, amount: f32) {
        if amount != 0.0 {
            self.active.push((self.next, amount));
        }
        self.next += 1;
    }

    fn flag(&mut self, is_set: bool) {
        self.amount(u8::from(is_set).into());
    }

    /// Of `count` inputs, sets those named. A higher number counts as the last.
    fn among(&mut self, count: usize, set: impl IntoIterator<Item = usize>) {
        let first = self.next;
        self.active.extend(set.into_iter().map(|index| (first + index.min(count - 1), 1.0)));
        self.next += count;
    }

    fn one_of(&mut self, count: usize, index: usize) {
        self.among(count, [index]);
    }

    fn distance(&mut self, squares: Option<(Square, Square)>) {
        self.among(6, squares.map(|(one, other)| one.distance(other).into()));
    }
}

/// The inputs for one scene.
pub struct Inputs {
    /// Those that all the choices share.
    pub position: Sparse,
    /// Those of each choice.
    pub moves: Vec<Sparse>,
}

impl Inputs {
    /// The scene as a player of this rating sees it.
    pub fn new(scene: &Scene, rating: u32) -> Self {
        let outlook = Outlook::new(scene);
        let inputs = Self {
            position: outlook.describe_position(rating.clamp(KNOWN_RATINGS[0], KNOWN_RATINGS[1])),
            moves: scene.choices.iter().map(|choice| outlook.describe_choice(choice)).collect(),
        };
        assert_eq!([inputs.position.next, inputs.moves[0].next], USED_INPUTS, "the model's layout");
        inputs
    }

    /// For games of other people than Cinto is to imitate, numbered from 1. Each source has a row to
    /// itself, which takes up what is peculiar to it.
    pub fn mark_source(&mut self, source: usize) {
        let row = POSITION_INPUTS - source.min(SOURCES);
        self.position.active.extend((source > 0).then_some((row, 1.0)));
    }
}

/// A scene, with what is worked out once for all its choices.
struct Outlook<'a> {
    scene: &'a Scene,
    position: &'a Position,
    us: Color,
    /// The highest of each impression.
    best: Impressions,
    /// What the opponent would take if it were its turn.
    threat: Option<(Move, usize)>,
    /// What we could take now.
    prize: Option<(Move, usize)>,
    /// Our last turn, and the moves that we had then.
    last_turn: Option<(Position, MoveList)>,
}

impl<'a> Outlook<'a> {
    fn new(scene: &'a Scene) -> Self {
        let position = &scene.position;
        let highest = |look| scene.choices.iter().map(|choice| choice.impressions.0[look]).max();
        Self {
            scene,
            position,
            us: position.side_to_move(),
            best: Impressions(from_fn(|look| highest(look).unwrap_or_default())),
            threat: position.pass().and_then(|passed| best_grab(&passed)),
            prize: best_grab(position),
            last_turn: scene.last_moves[1].map(|(before, _)| (before, before.legal_moves())),
        }
    }

    /// A number below 6 × 64, with the board seen from our side.
    fn placement(&self, kind: PieceKind, square: Square) -> usize {
        kind.index() * 64 + square.relative_to(self.us).index()
    }

    fn describe_position(&self, rating: u32) -> Sparse {
        let Self { scene, position, us, .. } = *self;
        let mut inputs = Sparse::starting_at(0);
        inputs.flag(true);
        let level = (rating as f32 - 1600.0) / 300.0;
        inputs.amount(level);
        inputs.amount(level.tanh());
        inputs.flag(us == Color::White);
        inputs.flag(position.in_check());
        for color in [us, !us] {
            let men = PieceKind::ALL.into_iter().flat_map(|kind| {
                position.pieces(color, kind).into_iter().map(move |at| self.placement(kind, at))
            });
            inputs.among(6 * 64, men);
            inputs.amount(facts::material(position, color) as f32 / 2000.0);
            inputs.flag((position.castling_rooks() & position.by_color(color)).any());
        }
        inputs.amount(scene.choices.len() as f32 / 30.0);
        inputs.amount(position.halfmove_clock().min(20) as f32 / 10.0);
        inputs.one_of(9, (winning_chance(self.best.deepest()) * 9.0) as usize);
        inputs.amount(scene.choices.get(1).map_or(0.0, |second| scene.loss(second).sqrt()));
        inputs.among(GRADES, self.threat.map(|(_, grade)| grade));
        inputs.among(GRADES, self.prize.map(|(_, grade)| grade));

        let theirs = scene.last_moves[0];
        let piece_to =
            |(before, mv): (Position, Move)| self.placement(before.moved(mv).kind(), mv.to());
        inputs.among(6 * 64, theirs.map(piece_to));
        for last in scene.last_moves {
            inputs.among(2, last.map(|(before, mv)| before.is_noisy(mv).into()));
        }
        self.describe_course(rating, &mut inputs);
        inputs
    }

    fn describe_choice(&self, choice: &Choice) -> Sparse {
        let mut inputs = Sparse::starting_at(POSITION_INPUTS);
        let after = self.position.play_unchecked(choice.mv);
        self.describe_values(choice, &mut inputs);
        self.describe_path(choice.mv, &mut inputs);
        self.describe_attack(choice.mv, &after, &mut inputs);
        self.describe_risk(choice.mv, &after, &mut inputs);
        self.describe_attention(choice.mv, &mut inputs);
        self.describe_surroundings(choice.mv, &after, &mut inputs);
        self.describe_pressure(choice.mv, &after, &mut inputs);
        self.describe_past(choice.mv, &mut inputs);
        self.describe_sequel(choice, &after, &mut inputs);
        inputs
    }

    /// People often play what looks good early on, and miss what shows later.
    fn describe_values(&self, choice: &Choice, inputs: &mut Sparse) {
        for (look, (value, best)) in choice.impressions.0.into_iter().zip(self.best.0).enumerate() {
            let loss = winning_chance(best) - winning_chance(value);
            inputs.amount(3.0 * loss);
            inputs.amount(2.0 * loss.max(0.0).sqrt());
            inputs.amount(((best - value).min(4000) as f32 / 100.0).ln_1p() / 2.0);
            let better =
                self.scene.choices.iter().filter(|other| other.impressions.0[look] > value);
            inputs.one_of(8, (better.count() + 1).pow(2).ilog2() as usize);
        }
        let mate = |value: Value| value.plies_to_mate().map(|plies| (plies.max(1) - 1) / 2);
        inputs.among(3, mate(choice.value()).filter(|_| choice.value().is_win()));
        inputs.among(3, mate(choice.value()).filter(|_| choice.value().is_loss()));
        inputs.flag(choice.repeats);
    }

    fn describe_path(&self, mv: Move, inputs: &mut Sparse) {
        let Self { position, us, .. } = *self;
        let (kind, from, to) = (position.moved(mv).kind(), mv.from(), mv.landing());
        inputs.one_of(6, kind.index());
        inputs.one_of(6 * 64, self.placement(kind, from));
        inputs.one_of(6 * 64, self.placement(kind, to));
        inputs.one_of(
            7,
            (to.relative_to(us).rank() + 3).saturating_sub(from.relative_to(us).rank()).into(),
        );
        inputs.distance(Some((from, to)));
        inputs.among(2, mv.castle().map(|castle| castle.wing() as usize));
        inputs.among(2, mv.promotion().map(|piece| (piece == PieceKind::Queen).into()));
        inputs.flag(kind == PieceKind::Pawn && facts::is_passed(position, us, to));
        for king in [us, !us].map(|color| position.king(color)) {
            inputs.distance(Some((to, king)));
            inputs.amount((f32::from(from.distance(king)) - f32::from(to.distance(king))) / 2.0);
        }
    }

    fn describe_attack(&self, mv: Move, after: &Position, inputs: &mut Sparse) {
        let Self { position, us, .. } = *self;
        let (before, now) = (reach(position, mv.from()), reach(after, mv.landing()));
        let victim = position.captured(mv);
        inputs.among(5, victim.map(PieceKind::index));
        inputs.flag(victim == Some(position.moved(mv).kind()));
        inputs.one_of(GRADES, facts::exchange_grade(position, mv));
        inputs.flag(after.in_check());
        inputs.amount((now.len() as f32 - before.len() as f32) / 4.0);
        inputs.amount((now & attacks::king(position.king(!us))).len() as f32 / 2.0);
        inputs.amount(after.count_legal_moves().min(10) as f32 / 10.0);
        inputs.flag(after.pinned().any());

        let targets = now & !before & after.by_color(!us);
        for kind in PieceKind::ALL {
            inputs.flag((targets & after.by_kind(kind)).any());
        }
        inputs.one_of(3, count_in_danger(after, targets));
        inputs.amount(count_in_danger(position, before & position.by_color(!us)) as f32);
        let menace = after.pass().and_then(|passed| best_grab(&passed));
        inputs.among(GRADES, menace.map(|(_, grade)| grade));
        inputs.flag(menace.is_some_and(|(grab, _)| grab.from() != mv.landing()));
    }

    fn describe_risk(&self, mv: Move, after: &Position, inputs: &mut Sparse) {
        let (position, to) = (self.position, mv.landing());
        inputs.one_of(Safety::COUNT, Safety::of(position, mv.from()) as usize);
        inputs.one_of(Safety::COUNT, Safety::of(after, to) as usize);
        let friends = position.by_color(self.us);
        inputs.amount(count_in_danger(position, reach(after, to) & friends) as f32);

        // A capture from far away, or backwards, is easy to overlook.
        let reply = best_grab(after);
        inputs.among(GRADES, reply.map(|(_, grade)| grade));
        let reply = reply.map(|(grab, _)| grab);
        inputs.among(6, reply.map(|grab| after.moved(grab).kind().index()));
        inputs.distance(reply.map(|grab| (grab.from(), grab.to())));
        inputs.flag(reply.is_some_and(|grab| grab.to() == to));
        inputs.flag(reply.is_some_and(|grab| {
            grab.to().relative_to(self.us).rank() > grab.from().relative_to(self.us).rank()
        }));

        let threat = self.threat.map(|(grab, _)| grab);
        inputs.flag(threat.is_some() && reply == threat);
        inputs.flag(threat.is_some() && reply.is_none());
        inputs.flag(threat.is_some_and(|grab| grab.to() == mv.from()));
        inputs.flag(threat.is_some_and(|grab| grab.from() == to));
        inputs.flag(threat.is_some_and(|grab| reach(after, to).contains(grab.from())));
        inputs.flag(self.prize.is_some_and(|(grab, _)| grab.to() == to));
    }

    /// People look where the last moves were made.
    fn describe_attention(&self, mv: Move, inputs: &mut Sparse) {
        let (position, from, to) = (self.position, mv.from(), mv.landing());
        for last in self.scene.last_moves {
            let last = last.map(|(_, mv)| mv);
            inputs.distance(last.map(|last| (last.landing(), from)));
            inputs.distance(last.map(|last| (last.landing(), to)));
            inputs.flag(last.is_some_and(|last| last.from() == to));
            inputs.flag(last.is_some_and(|last| attacks::between(from, to).contains(last.from())));
            for square in [from, to] {
                inputs.flag(
                    last.is_some_and(|last| reach(position, last.landing()).contains(square)),
                );
            }
            let sight = attacks::of(position.moved(mv), to, position.occupied());
            inputs.flag(last.is_some_and(|last| sight.contains(last.landing())));
        }
    }
}

#[cfg(test)]
mod tests {
    use cinto_movegen::Game;
    use rand::prelude::*;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;

    /// The values are made up, so that this does not depend on the network or the search.
    #[test]
    fn the_inputs_are_those_that_each_version_of_the_model_was_fitted_to() {
        let is_in_version_1 = |index| index < 1191 || (POSITION_INPUTS..2245).contains(&index);
        assert_eq!([checksum(is_in_version_1), checksum(|_| true)], [375_226_945, 7_813_317]);
    }

    fn checksum(counts: impl Fn(usize) -> bool) -> u32 {
        let (mut game, mut rng) = (Game::default(), Xoshiro256PlusPlus::seed_from_u64(1));
        let (mut checksum, mut last_moves) = (crc32fast::Hasher::new(), [None; 2]);
        while game.outcome().is_none() {
            let (position, mut moves) = (*game.position(), game.position().legal_moves());
            moves.sort_by_key(Move::to_string);
            let choice = |(&mv, rank): (&Move, i32)| Choice {
                mv,
                impressions: Impressions([40, 16, 8, 24].map(|step| Value(320 - step * rank))),
                repeats: rank == 3,
                sequel: [
                    position
                        .play_unchecked(mv)
                        .legal_moves()
                        .into_iter()
                        .min_by_key(Move::to_string),
                    None,
                ],
            };
            let scene = Scene {
                position,
                last_moves,
                ages: from_fn(|square| std::num::NonZeroU8::new(square as u8)),
                choices: moves.iter().zip(0..).map(choice).collect(),
            };
            let Inputs { position: shared, moves: own } = Inputs::new(&scene, 1500);
            let active = own.iter().chain([&shared]).flat_map(|inputs| &inputs.active);
            for &(index, amount) in active.filter(|(index, _)| counts(*index)) {
                checksum.update(
                    &[index as u32, amount.is_sign_positive().into()]
                        .map(u32::to_le_bytes)
                        .concat(),
                );
            }
            let mv = moves[rng.next_u32() as usize % moves.len()];
            last_moves = [Some((position, mv)), last_moves[0]];
            game.play(mv).unwrap();
        }
        checksum.finalize()
    }
}
