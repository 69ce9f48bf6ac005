//! The `generate` command: fills a data set with labelled positions.

mod candidates;
mod lesson;
mod openings;
mod teacher;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use anyhow::Result;
use rand::SeedableRng;
use serde::Serialize;

use crate::dataset::Dataset;
use crate::progress::Progress;
use crate::{Rng, pgn};
use openings::Openings;
use teacher::Teacher;

#[derive(clap::Args)]
pub struct Arguments {
    /// The data set's folder. Run the same command again to go on after an interruption
    folder: PathBuf,
    /// The UCI engine that plays and labels
    #[arg(long, default_value = "stockfish")]
    teacher: PathBuf,
    /// Stop when the folder holds this many games, rounded up to whole shards
    #[arg(long, default_value_t = 100_000)]
    games: u64,
    /// A PGN file, from whose positions some of the games start
    #[arg(long)]
    openings: Option<PathBuf>,
    /// Teacher processes [default: one a core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// Searches sent ahead to each teacher. Use 1 if it does not queue commands during a search
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u8).range(1..=64))]
    pipeline: u8,
    #[command(flatten)]
    settings: Settings,
}

/// The arguments that decide what a shard holds.
#[derive(clap::Args, Serialize)]
struct Settings {
    /// Data sets with different seeds share no game
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// The teacher's search depth
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    depth: u8,
    /// Lines asked for in each position; the end of each is labelled
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..))]
    lines: u8,
    /// Let the teacher find the best lines, instead of naming plausible first moves for it
    #[arg(long)]
    best_lines: bool,
    /// Games in each file of the data set
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    shard_games: u64,
}

#[derive(Serialize)]
struct Recipe<'a> {
    teacher: &'a str,
    opening_games: usize,
    #[serde(flatten)]
    settings: &'a Settings,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let settings = &arguments.settings;
    let threads = arguments.threads.map_or_else(thread::available_parallelism, Ok)?;
    let teachers = (0..threads.get())
        .map(|_| Teacher::start(&arguments.teacher, settings.lines))
        .collect::<Result<Vec<_>>>()?;
    let games = arguments.openings.as_deref().map(pgn::read_games).transpose()?.unwrap_or_default();
    let recipe = Recipe { teacher: teachers[0].name(), opening_games: games.len(), settings };
    let dataset = Dataset::open_or_create(&arguments.folder, &recipe)?;
    let openings = Openings::new(games, teachers[0].variant());

    let shard_count = arguments.games.div_ceil(settings.shard_games);
    let missing: Vec<u64> = (0..shard_count).filter(|&shard| !dataset.has_shard(shard)).collect();
    let progress = Progress::new(shard_count - missing.len() as u64, shard_count);
    progress.log(&format!("{} of {shard_count} shards to make", missing.len()));

    let queue = Mutex::new(missing.into_iter());
    let next_shard = || queue.lock().expect("taking a number cannot panic").next();
    let work = |mut teacher: Teacher| -> Result<()> {
        while let Some(shard) = next_shard() {
            let started = Instant::now();
            let mut rng = Rng::seed_from_u64(u64::from(settings.seed) << 32 | shard);
            let records = lesson::teach(&mut teacher, &openings, arguments, &mut rng)?;
            dataset.write_shard(shard, &records)?;
            let rate = records.len() as f64 / started.elapsed().as_secs_f64();
            progress.advance(1);
            progress
                .log(&format!("shard {shard}: {} positions, {rate:.0} a second", records.len()));
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers: Vec<_> =
            teachers.into_iter().map(|teacher| scope.spawn(|| work(teacher))).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}
