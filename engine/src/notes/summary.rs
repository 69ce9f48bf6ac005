//! How well one side played over a whole game.

use std::fmt;

use cinto_movegen::pgn::Record;
use cinto_movegen::{Color, Game, Move, Position};
use cinto_search::{Sparring, Worker};

use super::evals;
use crate::review::{Accuracy, Mark, Review, centipawns};

/// The ratings at which the model of people's moves is asked.
const RATINGS: [u32; 9] = [800, 1000, 1200, 1400, 1600, 1800, 2000, 2200, 2400];
/// What is believed of a player before any move: the mean and the spread on lichess.org.
const PRIOR: (f32, f32) = (1600.0, 270.0);
/// Fewer moves than this say too little about a rating.
const LEAST_MOVES: usize = 15;
/// Four players in five are within this of the estimate.
const RATING_MARGIN: u32 = 300;

/// For each of [`RATINGS`], the logarithm of the chance that such a player makes the side's moves.
#[derive(Clone, Copy, Default)]
pub struct Evidence([f32; RATINGS.len()]);

impl Evidence {
    /// For White and for Black. It never sees the players' real ratings.
    pub fn gather(
        worker: &mut Worker,
        mut game: Game,
        moves: &[Move],
        is_wanted: impl Fn(&Position) -> bool,
    ) -> [Self; 2] {
        let mut evidence = [Self::default(); 2];
        for &mv in moves {
            if is_wanted(game.position())
                && let Some(choices) = Sparring::new(PRIOR.0 as u32).choices(worker, &game)
            {
                let found = Self(RATINGS.map(|rating| choices.chance(mv, rating).max(1e-4).ln()));
                evidence[game.position().side_to_move().index()].add(&found);
            }
            game.play(mv).expect("it has been played before");
        }
        evidence
    }

    pub fn add(&mut self, more: &Self) {
        self.0.iter_mut().zip(more.0).for_each(|(sum, term)| *sum += term);
    }

    /// The mean of the posterior, to the nearest fifty.
    fn rating(&self) -> u32 {
        let highest = self.0.into_iter().fold(f32::MIN, f32::max);
        let (mut sum, mut total) = (0.0, 0.0);
        for (rating, evidence) in RATINGS.map(|rating| rating as f32).into_iter().zip(self.0) {
            let weight = (evidence - highest - ((rating - PRIOR.0) / PRIOR.1).powi(2) / 2.0).exp();
            (sum, total) = (sum + weight * rating, total + weight);
        }
        (sum / total / 50.0).round() as u32 * 50
    }
}

pub struct Summary {
    accuracy: f64,
    average_loss: i32,
    marks: [usize; Mark::ALL.len()],
    rating: Option<u32>,
}

impl Summary {
    /// For a game that has its scores. `None` for a side that made no move.
    pub fn new(
        record: &Record,
        color: Color,
        reviews: &[&Review],
        evidence: &Evidence,
    ) -> Option<Self> {
        let count = Some(reviews.len()).filter(|&count| count > 0)?;
        let (starter, mut accuracy) = (record.start.side_to_move(), Accuracy::default());
        let moves = Accuracy::of_moves(&evals::all(record), starter).into_iter();
        moves.skip(usize::from(color != starter)).step_by(2).for_each(|more| accuracy += more);
        let loss = |it: &&Review| (centipawns(it.before.score) + centipawns(it.after.score)).max(0);
        Some(Self {
            accuracy: accuracy.percent()?,
            average_loss: (reviews.iter().map(loss).sum::<i32>() as f32 / count as f32).round()
                as i32,
            marks: Mark::ALL
                .map(|mark| reviews.iter().filter(|review| review.mark == Some(mark)).count()),
            rating: (count >= LEAST_MOVES).then(|| evidence.rating()),
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            accuracy, average_loss, marks: [good, inaccuracies, mistakes, blunders], ..
        } = self;
        write!(
            f,
            "accuracy {accuracy:.0}%, average loss {average_loss} centipawns, good moves {good}, "
        )?;
        write!(f, "inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}")?;
        self.rating.iter().try_for_each(|rating| {
            write!(
                f,
                "; played like a Lichess rating of {rating} ({} to {})",
                rating - RATING_MARGIN,
                rating + RATING_MARGIN
            )
        })
    }
}
