//! The `train` command: fits an evaluation network to stored positions.

mod shuffle;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bulletformat::BulletFormat;
use serde::Serialize;
use serde_json::json;

use crate::dataset::{Dataset, read_shards};
use crate::fit::{Batch, Course, Options, Run};
use crate::optimiser::Schedule;
use crate::record::Record;
use shuffle::Shuffle;

/// Steps between looks at whether a checkpoint is due.
const STRETCH: u64 = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folders of the data sets. The first shard of each is kept back for validation
    #[arg(required = true)]
    datasets: Vec<PathBuf>,
    /// Validate on the first shard of this data set instead, to compare ways of making data
    #[arg(long, value_name = "DATASET")]
    validation: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    selection: Selection,
}

/// What is taken from the data sets.
#[derive(clap::Args, Serialize)]
struct Selection {
    /// The share of the game's result in the target, in percent; the rest is the score
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=100))]
    result_percent: u8,
    /// Use only this many shards of each data set
    #[arg(long)]
    shards: Option<usize>,
}

struct Data {
    training: Vec<Record>,
    validation: Vec<Record>,
    /// How each data set was made, and how much of it is used.
    sources: Vec<serde_json::Value>,
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let start = arguments.options.read_start()?;
    let arguments = &arguments;
    let Arguments { options: options @ Options { settings, .. }, selection, .. } = arguments;
    let Data { training, validation, sources } = load(arguments)?;
    let batch_size = settings.batch_size.get();
    let batch = |records: &[Record]| Batch::new(records, settings, selection.result_percent);
    let checksum = crc32fast::hash(Record::as_bytes_slice(&training));
    let course = Course {
        settings: settings.with(selection),
        data: json!({ "positions": training.len(), "checksum": checksum }),
        schedule: Schedule::new(settings.steps(), settings.learning_rate, 100),
        validation: validation.chunks(batch_size).map(batch).collect(),
        start,
    };
    let (mut run, _) = Run::open(options, course)?;
    let shuffle = Shuffle::new(&training, settings.seed);
    while !run.steps_left().is_empty() {
        run.learn(STRETCH, |step| batch(&shuffle.take(step * batch_size as u64, batch_size)));
        run.checkpoint(&[])?;
    }
    run.finish(json!({
        "data": sources,
        "training_positions": training.len(),
        "settings": settings.with(selection),
    }))
}

fn load(arguments: &Arguments) -> Result<Data> {
    let (mut training, mut validation, mut sources) = (Vec::new(), Vec::new(), Vec::new());
    for folder in &arguments.datasets {
        let dataset = Dataset::open(folder)?;
        let mut shards = dataset.shards()?;
        shards.truncate(arguments.selection.shards.unwrap_or(usize::MAX));
        ensure!(shards.len() >= 2, "{} needs two shards or more", folder.display());
        sources.push(json!({ "recipe": dataset.recipe(), "shards": shards.len() }));
        training.extend(shards.split_off(1));
        validation.extend(shards);
    }
    if let Some(folder) = &arguments.validation {
        validation = Dataset::open(folder)?.shards()?.into_iter().take(1).collect();
    }
    let (training, validation) = (read_shards(&training)?, read_shards(&validation)?);
    ensure!(!training.is_empty() && !validation.is_empty(), "the shards hold no position");
    Ok(Data { training, validation, sources })
}
