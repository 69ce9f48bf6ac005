//! Asking a teacher about positions, and labelling the end of every line that it gives.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use cinto_movegen::{Color, MoveList, Position};
use rand::prelude::*;

use super::teacher::{Line, Teacher};
use super::{Arguments, Rng};
use crate::games::{Openings, Player, Policy, is_quiet};
use crate::record::{Label, MAX_SCORE, Record};

/// A position, and the winner of its game.
type Question = (Position, Option<Color>);

/// Makes one shard. Several questions are sent ahead, so that the teacher never waits.
pub fn teach(
    teacher: &mut Teacher,
    openings: &Openings,
    policy: &Policy,
    Arguments { settings, pipeline, .. }: &Arguments,
    has_failed: &AtomicBool,
    rng: &mut Rng,
) -> Result<Vec<Record>> {
    let mut player = Player::new(policy, 12);
    let (mut records, mut moves) = (Vec::new(), MoveList::new());
    let mut unanswered = VecDeque::new();
    let stride = usize::from(settings.stride);
    let named_moves = if settings.best_lines { 0 } else { settings.lines.into() };
    teacher.reset()?;
    for _ in (0..settings.shard_games).take_while(|_| !has_failed.load(Relaxed)) {
        let plies = rng.random_range(1..=settings.plies.into());
        let (positions, winner) = player.play(openings.draw(policy, rng), plies, rng);
        for (position, _) in positions.into_iter().skip(rng.random_range(0..stride)).step_by(stride)
        {
            if unanswered.len() == usize::from(*pipeline)
                && let Some(oldest) = unanswered.pop_front()
            {
                records.extend(take_answer(teacher, oldest)?);
            }
            policy.draw(&position, named_moves, &mut moves, rng);
            teacher.ask(&position, settings.depth, &moves)?;
            unanswered.push_back((position, winner));
        }
    }
    for question in unanswered {
        records.extend(take_answer(teacher, question)?);
    }
    Ok(records)
}

fn take_answer(teacher: &mut Teacher, (position, winner): Question) -> Result<Vec<Record>> {
    let record = |Line { end, score }| {
        let score = if end.side_to_move() == position.side_to_move() { score } else { -score };
        Label { position: end, score: score as i16 }.into_record(winner)
    };
    // A line that ends in mid-exchange was cut short, so its score belongs to another position.
    let is_sound = |line: &Line| line.score.abs() <= MAX_SCORE && is_quiet(&line.end);
    Ok(teacher.answer(&position)?.into_iter().filter(is_sound).map(record).collect())
}
