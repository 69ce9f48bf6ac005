//! Games that a teacher plays against itself, labelling the end of every line that it considers.

use std::collections::VecDeque;
use std::ops::Range;

use anyhow::Result;
use cinto_movegen::{Color, Game, Position};
use cinto_search::exchange::wins_at_least;
use rand::prelude::*;

use super::openings::Openings;
use super::teacher::{Line, Teacher};
use super::{Arguments, Rng, Settings, candidates};
use crate::record::{Label, MAX_SCORE, Record};

/// Games are cut short, since many different ones teach more than a few long endings.
const LENGTH_IN_PLIES: Range<usize> = 12..84;
/// Past this many plies without a capture or pawn move, positions repeat what is already known.
const MAX_SHUFFLING: u32 = 24;
/// A game is given up after a few plies beyond this score, in centipawns.
const DECIDED: i32 = 1000;
const DECIDED_PLIES: u32 = 6;
/// Moves within about this many centipawns of the best are played too.
const VARIETY: i32 = 12;

/// Plays one shard's games, several at a time so that the teacher never waits.
pub fn teach(
    teacher: &mut Teacher,
    openings: &Openings,
    arguments: &Arguments,
    rng: &mut Rng,
) -> Result<Vec<Record>> {
    let settings = &arguments.settings;
    let mut records = Vec::new();
    let mut waiting = VecDeque::new();
    let mut unstarted = settings.shard_games;
    teacher.reset()?;
    loop {
        while unstarted > 0 && waiting.len() < arguments.pipeline.into() {
            unstarted -= 1;
            let lesson = Lesson::new(openings.draw(rng), rng);
            lesson.ask(teacher, settings, rng)?;
            waiting.push_back(lesson);
        }
        let Some(mut lesson) = waiting.pop_front() else { return Ok(records) };
        let lines = teacher.answer(lesson.game.position())?;
        lesson.note(&lines);
        if lesson.play_on(&lines, rng)? {
            lesson.ask(teacher, settings, rng)?;
            waiting.push_back(lesson);
        } else {
            let winner = lesson.winner();
            records.extend(lesson.labels.into_iter().map(|label| label.into_record(winner)));
        }
    }
}

struct Lesson {
    game: Game,
    labels: Vec<Label>,
    length: usize,
    /// A side that is further ahead than this eases off, which keeps the game instructive.
    comfortable_lead: i32,
    leader: Option<Color>,
    decided_plies: u32,
}

impl Lesson {
    fn new(start: Position, rng: &mut Rng) -> Self {
        Self {
            game: Game::new(start.with_halfmove_clock(0)),
            labels: Vec::new(),
            length: rng.random_range(LENGTH_IN_PLIES),
            comfortable_lead: *[60, 100, 150, 250, 400, DECIDED].choose(rng).expect("not empty"),
            leader: None,
            decided_plies: 0,
        }
    }

    fn ask(&self, teacher: &mut Teacher, settings: &Settings, rng: &mut Rng) -> Result<()> {
        let position = self.game.position();
        let count = if settings.best_lines { 0 } else { settings.lines.into() };
        teacher.ask(position, settings.depth, &candidates::draw(position, count, rng))
    }

    fn note(&mut self, lines: &[Line]) {
        let mover = self.game.position().side_to_move();
        for line in lines.iter().filter(|line| line.score.abs() <= MAX_SCORE && is_quiet(&line.end))
        {
            let score = if line.end.side_to_move() == mover { line.score } else { -line.score };
            self.labels.push(Label { position: line.end, score: score as i16 });
        }
    }

    /// Plays the first move of one of the lines, and says whether the game goes on.
    fn play_on(&mut self, lines: &[Line], rng: &mut Rng) -> Result<bool> {
        let Some(best) = lines.first() else { return Ok(false) };
        let aim = best.score.min(self.comfortable_lead);
        let miss = |line: &&Line| (line.score - aim).abs() + rng.random_range(0..=VARIETY);
        let chosen = lines.iter().min_by_key(miss).unwrap_or(best);

        let mover = self.game.position().side_to_move();
        let ahead = if best.score > 0 { mover } else { !mover };
        self.leader = (best.score.abs() > 150).then_some(ahead);
        self.decided_plies = if best.score.abs() > DECIDED { self.decided_plies + 1 } else { 0 };
        self.game.play(chosen.first)?;
        Ok(self.game.outcome().is_none()
            && self.game.moves().len() < self.length
            && self.game.position().halfmove_clock() < MAX_SHUFFLING
            && self.decided_plies < DECIDED_PLIES)
    }

    /// By the rules if they have ended the game, and otherwise by the teacher's last score.
    fn winner(&self) -> Option<Color> {
        self.game.outcome().map_or(self.leader, |outcome| outcome.winner())
    }
}

/// A line that ends in mid-exchange was cut short, so its score belongs to another position.
fn is_quiet(position: &Position) -> bool {
    !position.in_check()
        && !position.noisy_moves().into_iter().any(|mv| wins_at_least(position, mv, 1))
}
