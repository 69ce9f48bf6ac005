//! What is kept of each game for the report: one row, and one for each mistake.

use std::fmt;

use cinto_movegen::Color;
use cinto_movegen::pgn::Record;

use crate::notes::{clock_after, evals, mark_in, note_on};
use crate::openings::Opening;
use crate::review::{Accuracy, Kind, Mark, Phase, centipawns, move_number};

/// A lead of this many centipawns should win.
pub const WON: i32 = 300;
/// A player is short of time with less than one part in this many of the starting time.
pub const TIME_PRESSURE: u32 = 8;

#[derive(Default)]
pub struct Tally {
    pub games: Vec<Outing>,
    pub phases: [Accuracy; 3],
    pub mistakes: Vec<Mistake>,
    /// The moves that have a clock: those with time in hand, and those without.
    pub clocked_moves: [usize; 2],
}

/// One game, from the player's side.
pub struct Outing {
    pub side: Color,
    /// `None` if it is unfinished.
    pub points: Option<f64>,
    /// Year, month and day, as far as they are known.
    pub date: Vec<u16>,
    pub opening: Option<Opening>,
    pub accuracy: Option<f64>,
    /// The last move that was made in a won position.
    pub last_won: Option<Place>,
}

/// A move marked as a mistake or a blunder.
pub struct Mistake {
    pub place: Place,
    pub mark: Mark,
    pub kinds: Vec<Kind>,
    /// `None` without a clock.
    pub is_hurried: Option<bool>,
}

#[derive(Clone)]
pub struct Place {
    /// From 1.
    pub game: usize,
    pub ply: usize,
    pub numbered_move: String,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}, {}", self.game, self.numbered_move)
    }
}

impl Tally {
    pub fn add(&mut self, game: usize, record: &Record, side: Color) {
        let scores = evals::all(record);
        let accuracies = Accuracy::of_moves(&scores, record.start.side_to_move());
        let (mut accuracy, mut last_won, mut first_clock) = (Accuracy::default(), None, None);
        let steps = record.line.walk(record.start).enumerate();
        for (ply, (position, step)) in steps.filter(|(_, it)| it.0.side_to_move() == side) {
            let place = || {
                let numbered_move = format!("{} {}", move_number(&position), step.san(&position));
                Place { game, ply: ply + 1, numbered_move }
            };
            accuracy += accuracies[ply];
            self.phases[Phase::of(&position) as usize] += accuracies[ply];
            if centipawns(evals::for_white(scores[ply], side)) >= WON {
                last_won = Some(place());
            }
            let is_hurried = clock_after(step)
                .map(|left| left < *first_clock.get_or_insert(left) / TIME_PRESSURE);
            is_hurried.inspect(|&is_hurried| self.clocked_moves[usize::from(is_hurried)] += 1);
            if let Some(note) = note_on(step)
                && let Some(mark @ (Mark::Mistake | Mark::Blunder)) = mark_in(&note)
            {
                self.mistakes.push(Mistake {
                    place: place(),
                    mark,
                    kinds: Kind::named_in(&note),
                    is_hurried,
                });
            }
        }
        let whites = ["0-1", "1/2-1/2", "1-0"].iter().position(|&result| result == record.result());
        let date = record.tag("Date").or_else(|| record.tag("UTCDate")).unwrap_or_default();
        self.games.push(Outing {
            side,
            points: whites.map(|halves| [halves, 2 - halves][side.index()] as f64 / 2.0),
            date: date.split(['.', '-']).map_while(|part| part.parse().ok()).take(3).collect(),
            opening: Opening::of(&record.game()).map(|(opening, _)| opening),
            accuracy: accuracy.percent(),
            last_won,
        });
    }
}
