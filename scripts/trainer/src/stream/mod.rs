//! The `stream` command: draws, labels and learns positions, each once, and stores none.

mod labels;
mod sample;
mod seen;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cinto_files::{read_book, read_up_to, warn};
use cinto_movegen::{Position, Variant};
use rand::prelude::*;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::Rng;
use crate::fit::{Batch, Course, Options, Run};
use crate::games::{Library, Openings, Sources, fit_policy};
use crate::optimiser::Schedule;
use crate::record::Record;
use labels::{Judges, Labeller};
use sample::{Recipe, Sampler};
use seen::{Key, Seen};

/// Positions that one thread draws at a time. Each part has its own seed, so the number of threads
/// does not matter.
const PART: usize = 8192;
/// Positions that one thread labels at a time.
const LABELLING_PART: usize = 65_536;
/// The validation set has this many parts at most, and a seed that no run may have.
const VALIDATION_PARTS: usize = 24;
const VALIDATION_SEED: u64 = u64::MAX;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    judges: Judges,
    #[command(flatten)]
    sources: Sources,
    /// A folder of PGN files, near whose games most of the positions lie
    #[arg(long, value_name = "FOLDER")]
    games: Vec<PathBuf>,
    /// Validate on the positions of this EPD file [default: positions drawn from other games]
    #[arg(long, value_name = "FILE")]
    validation: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    plan: Plan,
}

#[derive(clap::Args, Serialize)]
struct Plan {
    /// The last part of the run, in percent, in which the learning rate falls to zero
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u8).range(1..=100))]
    decay_percent: u8,
    /// Batches that are drawn and shuffled together
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u16).range(1..))]
    buffer: u16,
    #[command(flatten)]
    #[serde(flatten)]
    recipe: Recipe,
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let start = arguments.options.read_start()?;
    let arguments = &arguments;
    let Arguments { options: options @ Options { settings, .. }, plan, .. } = arguments;
    let earlier = settings.from.as_deref().map(provenance_of).transpose()?.flatten();
    ensure_new_games(settings.seed, earlier.as_ref())?;
    let labeller = Labeller::open(&arguments.judges)?;
    let (openings, policy) = (Openings::read(&arguments.sources)?, fit_policy());
    let [library, held_out] = Library::read(&arguments.games)?;
    let sampler =
        Sampler { recipe: plan.recipe, openings: &openings, library: &library, policy: &policy };
    let label = |positions: &[Position]| -> Vec<Record> {
        positions.par_chunks(LABELLING_PART).flat_map_iter(|part| labeller.label(part)).collect()
    };

    let (batch_size, batch) =
        (settings.batch_size.get(), |records: &_| Batch::new(records, settings, 0));
    let buffer = batch_size * usize::from(plan.buffer);
    let validation = match &arguments.validation {
        Some(path) => {
            let positions = read_book(path, Variant::Chess960, warn)?;
            let fits = positions.iter().all(|position| position.occupied().len() <= 32);
            ensure!(fits, "{} has a position with more than 32 men", path.display());
            positions
        }
        None => {
            let count = buffer.min(VALIDATION_PARTS * PART);
            draw(
                &Sampler { library: &held_out, ..sampler },
                count,
                &mut Seen::with_room_for(0),
                &mut rng(VALIDATION_SEED, 0),
            )
        }
    };
    let mut data = labeller.identity.clone();
    data["opening_games"] = json!(openings.games.len());
    data["book_positions"] = json!(openings.book.len());
    data["openings_checksum"] = json!(openings.checksum());
    if !arguments.games.is_empty() {
        data["games"] = json!(library.len());
        data["games_checksum"] = json!(library.checksum());
    }
    let mut fixed_settings = settings.with(plan);
    // A run may be lengthened or shortened.
    fixed_settings["samples"].take();
    let course = Course {
        settings: fixed_settings,
        data: data.clone(),
        schedule: Schedule::new(settings.steps(), settings.learning_rate, plan.decay_percent),
        validation: label(&validation).chunks(batch_size).map(batch).collect(),
        start,
    };

    let (mut run, memory) = Run::open(options, course)?;
    let samples = settings.steps() * batch_size as u64;
    let mut seen = if memory.is_empty() { Seen::with_room_for(samples) } else { Seen(memory) };
    for position in validation {
        seen.insert(Key::of(&position));
    }
    while !run.steps_left().is_empty() {
        let (first, steps) =
            (run.steps_left().start, run.steps_left().take(plan.buffer.into()).count());
        let rng = &mut rng(settings.seed, first);
        let mut records = label(&draw(&sampler, steps * batch_size, &mut seen, rng));
        records.shuffle(rng);
        let edge = |step: u64| records.len() * (step - first) as usize / steps;
        run.learn(steps as u64, |step| batch(&records[edge(step)..edge(step + 1)]));
        run.checkpoint(&seen.0)?;
    }
    let positions = run.samples_done();
    run.finish(json!({
        "data": data,
        "training_positions": positions,
        "settings": settings.with(plan),
        "started_from": earlier,
    }))
}

fn rng(seed: u64, step: u64) -> Rng {
    Rng::seed_from_u64(Rng::seed_from_u64(seed).random::<u64>() ^ step)
}

/// A little under `count` new positions: the parts may have drawn some of the same.
fn draw(sampler: &Sampler, count: usize, seen: &mut Seen, rng: &mut Rng) -> Vec<Position> {
    let parts: Vec<_> = (0..count).step_by(PART).map(|start| (start, Rng::from_rng(rng))).collect();
    let draw_part = |(start, mut rng)| sampler.draw(PART.min(count - start), seen, &mut rng);
    let parts: Vec<Vec<Position>> = parts.into_par_iter().map(draw_part).collect();
    let mut positions = Vec::with_capacity(count);
    positions.extend(parts.iter().flatten().filter(|position| seen.insert(Key::of(position))));
    positions
}

/// How a network was made, if the file beside it says.
fn provenance_of(network: &Path) -> Result<Option<Value>> {
    let path = network.with_added_extension("json");
    let read = || -> Result<Value> { Ok(serde_json::from_slice(&read_up_to(&path, 1)?)?) };
    path.exists().then(read).transpose().with_context(|| format!("cannot read {}", path.display()))
}

fn ensure_new_games(seed: u64, earlier: Option<&Value>) -> Result<()> {
    ensure!(seed != VALIDATION_SEED, "seed {seed} is kept for the validation set");
    let mut rounds = std::iter::successors(earlier, |round| round.get("started_from"));
    ensure!(
        !rounds
            .any(|round| round.get("started_from").is_some() && round["settings"]["seed"] == seed),
        "that network has seen the games of seed {seed}; choose another --seed"
    );
    Ok(())
}
