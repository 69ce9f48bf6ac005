//! Sharing a game's moves among threads, so that the result does not depend on how many there are.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use cinto_files::{locked, thread_pool};
use cinto_movegen::pgn::Record;
use cinto_movegen::{Color, Game, Move, Position};
use cinto_search::Worker;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::read::better_move;
use super::summary::Evidence;
use super::write::{Findings, write};
use crate::review::{Effort, Judge, Opinion, Review, Watch, reconcile};

/// With this, a game of 40 moves takes about ten seconds.
pub const DEFAULT_NODES: u64 = 50_000;
/// The plies that one thread takes at a time, with an empty table.
const STRETCH: usize = 24;
/// In a game without ratings, a player is taken to have this one.
const USUAL_RATING: u32 = 1500;

/// A review of every legal move, for each ply of a game at which there was a better one.
pub type Quiz = HashMap<usize, Vec<Review>>;

/// Moves that follow each other in one game.
struct Stretch {
    /// The place of the first in the main line.
    start: usize,
    before: Game,
    moves: Vec<Move>,
}

pub struct Annotator {
    pub pool: ThreadPool,
    /// One for each thread.
    pub judges: Vec<Mutex<Judge>>,
}

/// Whether White and Black have a name that holds this, in any letter case. With none, both do.
pub fn sides_of(record: &Record, player: Option<&str>) -> [bool; 2] {
    let Some(wanted) = player.map(|name| name.trim().to_lowercase()) else { return [true; 2] };
    let names =
        Color::ALL.map(|color| record.tag(&color.to_string()).unwrap_or_default().to_lowercase());
    // Ann is not also Anna, when the two meet.
    let is_whole = names.contains(&wanted);
    names.map(|name| if is_whole { name == wanted } else { name.contains(&wanted) })
}

impl Annotator {
    pub fn new(effort: Effort, threads: usize) -> Result<Self> {
        // More threads than cores would only take turns, and each would hold a table.
        let threads = std::thread::available_parallelism()?.get().min(threads);
        let pool = thread_pool(threads, Worker::STACK_BYTES)?;
        let judges = (0..threads).map(|_| Judge::new(effort).map(Mutex::new));
        Ok(Self { pool, judges: judges.collect::<Result<_>>()? })
    }

    /// Scores every move, and judges those of these sides. `None` if it has been stopped.
    pub fn annotate(&self, record: &mut Record, sides: [bool; 2], watch: &Watch) -> Option<()> {
        let ratings = Color::ALL.map(|color| sides[color.index()].then(|| rating(record, color)));
        let rating = |position: &Position| ratings[position.side_to_move().index()];
        let is_judged = |position: &Position| rating(position).is_some();
        let stretches = stretches(record);
        let mut opinions = self.share(&stretches, watch, |judge, stretch| {
            judge.opinions(&stretch.before, &stretch.moves, is_judged)
        })?;
        // Where two stretches meet, the later one knows more.
        for next in (1..stretches.len()).rev() {
            let Stretch { start, moves, .. } = &stretches[next - 1];
            if start + moves.len() == stretches[next].start {
                opinions[next - 1][moves.len()] = opinions[next][0].clone();
                reconcile(moves, &mut opinions[next - 1]);
            }
        }

        let parts: Vec<_> = stretches.iter().zip(opinions).collect();
        let found = self.share(&parts, watch, |judge, (stretch, opinions)| {
            let Stretch { before, moves, .. } = stretch;
            let reviews = review(judge, stretch, opinions, rating);
            (reviews, Evidence::gather(&mut judge.worker, before.clone(), moves, is_judged))
        })?;
        let mut findings = Findings {
            reviews: vec![None; record.line.steps.len()],
            evidence: sides.map(|is_judged| is_judged.then(Evidence::default)),
        };
        for (stretch, (reviews, more)) in stretches.iter().zip(found) {
            for (place, review) in findings.reviews[stretch.start..].iter_mut().zip(reviews) {
                *place = Some(review);
            }
            for (evidence, more) in findings.evidence.iter_mut().zip(&more) {
                evidence.iter_mut().for_each(|evidence| evidence.add(more));
            }
        }
        write(record, &findings);
        Some(())
    }

    /// For a game that has been annotated.
    pub fn quiz(&self, record: &Record) -> Quiz {
        let steps = record.line.walk(record.start).enumerate();
        let mistakes: Vec<_> = steps
            .filter_map(|(ply, (position, step))| Some((ply, position, better_move(step)?)))
            .collect();
        let ask = |judge: &mut Judge, &(ply, position, best): &(usize, Position, Move)| {
            let game = Some(record.game_up_to(ply)).filter(|game| game.moves().len() == ply);
            (ply, judge.review_all(&game.unwrap_or(Game::new(position)), best))
        };
        self.share(&mistakes, &Watch::default(), ask).into_iter().flatten().collect()
    }

    fn share<T: Sync, R: Send>(
        &self,
        parts: &[T],
        watch: &Watch,
        work: impl Fn(&mut Judge, &T) -> R + Sync,
    ) -> Option<Vec<R>> {
        let with_judge = |part| {
            let own = &self.judges[rayon::current_thread_index().expect("it is one of the pool's")];
            let mut judge = locked(own);
            judge.watch = watch.clone();
            Some(work(&mut judge, part)).filter(|_| !watch.stop.load(Relaxed))
        };
        self.pool.install(|| parts.par_iter().with_max_len(1).map(with_judge).collect())
    }
}

/// A move for which `rating` gives none gets no mark.
fn review(
    judge: &mut Judge,
    stretch: &Stretch,
    opinions: &[Opinion],
    rating: impl Fn(&Position) -> Option<u32>,
) -> Vec<Review> {
    judge.worker.clear();
    let mut game = stretch.before.clone();
    let review = |(&played, pair): (&Move, &[Opinion])| {
        let mut review = Review::new(*game.position(), played, pair[0].clone(), pair[1].clone());
        if let Some(rating) = rating(game.position()) {
            review = judge.judged(review);
            judge.ask_people(&mut review, &game, rating);
        }
        game.play(played).expect("each step is legal");
        review
    };
    stretch.moves.iter().zip(opinions.windows(2)).map(review).collect()
}

/// People mostly play others of their own strength.
fn rating(record: &Record, color: Color) -> u32 {
    let tagged = |color: Color| record.tag(&format!("{color}Elo"))?.trim().parse().ok();
    let mut ratings = [color, !color].into_iter().filter_map(tagged);
    ratings.find(|rating| (100..4000).contains(rating)).unwrap_or(USUAL_RATING)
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
