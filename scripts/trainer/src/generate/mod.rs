//! The `generate` command: fills a data set with the positions of Cinto's own games.

mod self_play;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use cinto_search::{Engine, Worker};
use rand::SeedableRng;
use rayon::prelude::*;
use serde_json::json;

use crate::Rng;
use crate::dataset::Dataset;
use crate::games::{Openings, Sources, fit_policy};
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// The data set's folder. Run the same command again to go on after an interruption
    folder: PathBuf,
    /// Cinto plays itself with this many nodes a move, and labels its own games
    #[arg(long, value_name = "NODES")]
    self_play: u64,
    /// Stop when the folder holds this many games, rounded up to whole shards
    #[arg(long, default_value_t = 100_000)]
    games: u64,
    #[command(flatten)]
    sources: Sources,
    /// Threads [default: one a core]
    #[arg(long)]
    pub threads: Option<NonZeroUsize>,
    /// Data sets with different seeds share no game
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Games in each file of the data set
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    shard_games: u64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let &Arguments { self_play: nodes, games, seed, shard_games, .. } = arguments;
    let openings = Openings::read(&arguments.sources)?;
    let recipe = json!({
        "self_play": nodes,
        "seed": seed,
        "shard_games": shard_games,
        "opening_games": openings.games.len(),
        "book_positions": openings.book.len(),
    });
    let (dataset, policy) = (Dataset::open_or_create(&arguments.folder, recipe)?, fit_policy());

    let shard_count = games.div_ceil(shard_games);
    let missing: Vec<u64> = (0..shard_count).filter(|&shard| !dataset.has_shard(shard)).collect();
    let progress = Progress::new(shard_count - missing.len() as u64, shard_count);
    progress.log(&format!("{} of {shard_count} shards to make", missing.len()));
    missing.into_iter().par_bridge().try_for_each(|shard| {
        let (started, worker) = (Instant::now(), &mut Worker::built_in(Engine::DEFAULT_HASH)?);
        let rng = &mut Rng::seed_from_u64(u64::from(seed) << 32 | shard);
        let records = self_play::play(worker, &openings, &policy, shard_games, nodes, rng)?;
        dataset.write_shard(shard, &records)?;
        let rate = records.len() as f64 / started.elapsed().as_secs_f64();
        progress.advance(1);
        progress.log(&format!("shard {shard}: {} positions, {rate:.0} a second", records.len()));
        Ok(())
    })
}
