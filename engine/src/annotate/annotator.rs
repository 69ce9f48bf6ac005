//! Sharing the games' moves among threads, so that the result does not depend on how many there are.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use cinto_files::thread_pool;
use cinto_movegen::pgn::{Entry, Record};
use cinto_movegen::{Color, Game, Move, Position};
use cinto_search::Worker;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::Arguments;
use super::summary::{Evidence, Summary};
use crate::review::{Judge, Review};

/// The plies that one thread takes at a time, with an empty table.
const STRETCH: usize = 24;
/// A player without a rating is taken to have this one.
const USUAL_RATING: u32 = 1500;

/// What has been found out about one game.
pub struct Findings {
    /// For each step of the main line. A null move has none.
    pub reviews: Vec<Option<Review>>,
    /// For each side that is judged.
    pub summaries: [Option<Summary>; 2],
}

/// Moves that follow each other in one game.
struct Stretch {
    /// The place of the first in the main line.
    start: usize,
    before: Game,
    moves: Vec<Move>,
}

pub struct Annotator<'a> {
    arguments: &'a Arguments,
    pool: ThreadPool,
    /// Those that are not in use.
    judges: Mutex<Vec<Judge>>,
    #[cfg(feature = "syzygy")]
    tablebases: cinto_search::Tablebases,
}

impl<'a> Annotator<'a> {
    pub fn new(arguments: &'a Arguments) -> Result<Self> {
        // More threads than cores would only take turns, and each would hold a table.
        let threads = std::thread::available_parallelism()?.get().min(arguments.threads.into());
        Ok(Self {
            arguments,
            pool: thread_pool(threads, Worker::STACK_BYTES)?,
            judges: Mutex::default(),
            #[cfg(feature = "syzygy")]
            tablebases: cinto_files::open_tablebases(&Vec::from_iter(
                arguments.syzygy.iter().flat_map(std::env::split_paths),
            ))?,
        })
    }

    /// `None` for an entry that is no sound game, or in which the player has no part.
    pub fn review(&self, entries: &[Entry]) -> Result<Vec<Option<Findings>>> {
        let review = |entry: &Entry| match &entry.game {
            Some(Ok(record)) => self.review_game(record),
            _ => Ok(None),
        };
        self.pool.install(|| entries.par_iter().with_max_len(1).map(review).collect())
    }

    /// The tables that have failed since the last call.
    pub fn faults(&self) -> Vec<String> {
        #[cfg(feature = "syzygy")]
        return self.tablebases.take_failures().iter().map(ToString::to_string).collect();
        #[cfg(not(feature = "syzygy"))]
        Vec::new()
    }

    fn review_game(&self, record: &Record) -> Result<Option<Findings>> {
        if !self.arguments.wants(record) {
            return Ok(None);
        }
        let ratings = Color::ALL.map(|color| self.rating(record, color));
        let rating = |position: &Position| ratings[position.side_to_move().index()];
        let review = |Stretch { start, before, moves }| -> Result<_> {
            let idle = self.judges.lock().unwrap_or_else(PoisonError::into_inner).pop();
            let mut judge = idle.map_or_else(|| self.new_judge(), Ok)?;
            let reviews = judge.review(&before, &moves, rating);
            let evidence = Evidence::gather(&mut judge.worker, before, &moves, |position| {
                rating(position).is_some()
            });
            self.judges.lock().unwrap_or_else(PoisonError::into_inner).push(judge);
            Ok((start, reviews, evidence))
        };
        let stretches = stretches(record).into_par_iter().with_max_len(1).map(review);

        let (mut reviews, mut evidence) =
            (vec![None; record.line.steps.len()], [Evidence::default(); 2]);
        for (start, found, more) in stretches.collect::<Result<Vec<_>>>()? {
            reviews[start..]
                .iter_mut()
                .zip(found)
                .for_each(|(place, review)| *place = Some(review));
            evidence.iter_mut().zip(more).for_each(|(evidence, more)| evidence.add(&more));
        }
        let summaries = Color::ALL.map(|color| {
            let own =
                reviews.iter().flatten().filter(|review| review.position.side_to_move() == color);
            ratings[color.index()]
                .and_then(|_| Summary::new(&own.collect::<Vec<_>>(), &evidence[color.index()]))
        });
        Ok(Some(Findings { reviews, summaries }))
    }

    fn new_judge(&self) -> Result<Judge> {
        #[cfg_attr(not(feature = "syzygy"), expect(unused_mut))]
        let mut judge = Judge::new(self.arguments.effort())?;
        #[cfg(feature = "syzygy")]
        judge.worker.set_tablebases(self.tablebases.clone());
        Ok(judge)
    }

    /// `None` for a side that is not to be judged.
    fn rating(&self, record: &Record, color: Color) -> Option<u32> {
        let is_wanted = self.arguments.wants_side(record, color);
        let rating = record.tag(&format!("{color}Elo")).and_then(|text| text.trim().parse().ok());
        is_wanted
            .then(|| rating.filter(|rating| (100..4000).contains(rating)).unwrap_or(USUAL_RATING))
    }
}

fn stretches(record: &Record) -> Vec<Stretch> {
    let (mut game, mut stretches) = (Game::new(record.start), Vec::<Stretch>::new());
    for (index, step) in record.line.steps.iter().enumerate() {
        let Some(mv) = step.mv else {
            game = Game::new(step.after(game.position()));
            continue;
        };
        match stretches
            .last_mut()
            .filter(|last| last.start + last.moves.len() == index && last.moves.len() < STRETCH)
        {
            Some(last) => last.moves.push(mv),
            None => {
                // Only what the repetition rule and the model of people's moves look back on.
                game = recent(&game);
                stretches.push(Stretch { start: index, before: game.clone(), moves: vec![mv] });
            }
        }
        game.play(mv).expect("each step is legal");
    }
    stretches
}

fn recent(game: &Game) -> Game {
    let forgotten = game.moves().len().saturating_sub(100);
    let mut history = game.history().skip(forgotten).peekable();
    let mut recent = Game::new(history.peek().map_or(*game.position(), |&(position, _)| position));
    history.for_each(|(_, mv)| recent.play(mv).expect("it has been played before"));
    recent
}
