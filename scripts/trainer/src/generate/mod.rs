//! The `generate` command: fills a data set with labelled positions.

mod self_play;
mod teacher;
mod teacher_lines;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cinto_movegen::Variant;
use cinto_search::{Engine, Worker};
use rand::SeedableRng;
use serde::Serialize;

use crate::Rng;
use crate::dataset::Dataset;
use crate::games::{Openings, Policy, Sources, fit_policy};
use crate::progress::Progress;
use crate::record::Record;
use teacher::Teacher;

#[derive(clap::Args)]
pub struct Arguments {
    /// The data set's folder. Run the same command again to go on after an interruption
    folder: PathBuf,
    /// The UCI engine that labels the positions
    #[arg(long, default_value = "stockfish")]
    teacher: PathBuf,
    /// Stop when the folder holds this many games, rounded up to whole shards
    #[arg(long, default_value_t = 100_000)]
    games: u64,
    #[command(flatten)]
    sources: Sources,
    /// Teacher processes or engines [default: one a core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// Searches sent ahead to each teacher. Use 1 if it does not queue commands during a search
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u8).range(1..=64))]
    pipeline: u8,
    /// How long the teacher may take for each answer
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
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
    /// The teacher is asked about one position in this many plies
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..))]
    stride: u8,
    /// Games are cut short at a random length up to this
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..))]
    plies: u16,
    /// Let the teacher find the best lines, instead of naming plausible first moves for it
    #[arg(long)]
    best_lines: bool,
    /// Use no teacher: Cinto plays itself with this many nodes a move, and labels its own games
    #[arg(long, value_name = "NODES", conflicts_with_all = ["teacher", "pipeline", "depth", "lines", "stride", "plies", "best_lines"])]
    #[serde(skip_serializing_if = "Option::is_none")]
    self_play: Option<u64>,
    /// Games in each file of the data set
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    shard_games: u64,
}

#[derive(Serialize)]
struct Recipe<'a> {
    teacher: &'a str,
    opening_games: usize,
    book_positions: usize,
    #[serde(flatten)]
    settings: &'a Settings,
}

/// What plays and labels one thread's games.
enum Source {
    Teacher(Teacher),
    SelfPlay { worker: Box<Worker>, nodes: u64 },
}

impl Source {
    fn start(arguments: &Arguments) -> Result<Self> {
        Ok(match arguments.settings.self_play {
            Some(nodes) => {
                Self::SelfPlay { worker: Box::new(Worker::built_in(Engine::DEFAULT_HASH)?), nodes }
            }
            None => Self::Teacher(Teacher::start(
                &arguments.teacher,
                arguments.settings.lines,
                Duration::from_secs(arguments.timeout),
            )?),
        })
    }

    /// Its name, and the notation that it knows.
    fn identity(&self) -> (&str, Variant) {
        match self {
            Self::Teacher(teacher) => (&teacher.client.name, teacher.variant),
            Self::SelfPlay { .. } => {
                (concat!("Cinto ", env!("CARGO_PKG_VERSION")), Variant::Chess960)
            }
        }
    }

    fn make_shard(
        &mut self,
        number: u64,
        openings: &Openings,
        policy: &Policy,
        arguments: &Arguments,
        has_failed: &AtomicBool,
    ) -> Result<Vec<Record>> {
        let settings = &arguments.settings;
        let rng = &mut Rng::seed_from_u64(u64::from(settings.seed) << 32 | number);
        match self {
            Self::Teacher(teacher) => {
                teacher_lines::teach(teacher, openings, policy, arguments, has_failed, rng)
                    .context("the teacher has failed")
            }
            Self::SelfPlay { worker, nodes } => {
                self_play::play(worker, openings, policy, settings.shard_games, *nodes, rng)
            }
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let settings = &arguments.settings;
    let threads = arguments.threads.map_or_else(thread::available_parallelism, Ok)?;
    let sources =
        (0..threads.get()).map(|_| Source::start(arguments)).collect::<Result<Vec<_>>>()?;
    let (teacher, variant) = sources[0].identity();
    let openings = Openings::read(&arguments.sources, variant)?;
    let (opening_games, book_positions) = (openings.games.len(), openings.book.len());
    let recipe = Recipe { teacher, opening_games, book_positions, settings };
    let dataset = Dataset::open_or_create(&arguments.folder, &recipe)?;
    let policy = fit_policy();

    let shard_count = arguments.games.div_ceil(settings.shard_games);
    let missing: Vec<u64> = (0..shard_count).filter(|&shard| !dataset.has_shard(shard)).collect();
    let progress = Progress::new(shard_count - missing.len() as u64, shard_count);
    progress.log(&format!("{} of {shard_count} shards to make", missing.len()));

    let queue = Mutex::new(missing.into_iter());
    let next_shard = || queue.lock().expect("taking a number cannot panic").next();
    // One failure ends every thread, so that it is reported at once.
    let has_failed = AtomicBool::new(false);
    let work = |mut source: Source| -> Result<()> {
        while let Some(shard) = next_shard() {
            let started = Instant::now();
            let records = source.make_shard(shard, &openings, &policy, arguments, &has_failed)?;
            if has_failed.load(Relaxed) {
                break;
            }
            dataset.write_shard(shard, &records)?;
            let rate = records.len() as f64 / started.elapsed().as_secs_f64();
            progress.advance(1);
            progress
                .log(&format!("shard {shard}: {} positions, {rate:.0} a second", records.len()));
        }
        Ok(())
    };
    thread::scope(|scope| {
        let start = |source| {
            let work = || work(source).inspect_err(|_| has_failed.store(true, Relaxed));
            thread::Builder::new().stack_size(Worker::STACK_BYTES).spawn_scoped(scope, work)
        };
        let workers = sources.into_iter().map(start).collect::<Result<Vec<_>, _>>()?;
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}
