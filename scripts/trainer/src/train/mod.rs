//! The `train` command: fits an evaluation network to labelled positions.

mod batch;
mod block;
mod checkpoint;
mod head;
mod model;
mod settings;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cinto_search::nnue::Parts;

use crate::dataset::{Dataset, read_shards};
use crate::files::write_whole;
use crate::optimiser::Step;
use crate::progress::Progress;
use crate::record::Record;
use batch::{Batch, Shuffle};
use model::Model;
use settings::Settings;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folders of the data sets. The first shard of each is kept back for validation
    #[arg(required = true)]
    datasets: Vec<PathBuf>,
    /// The network to write. Run the same command again to go on after an interruption
    #[arg(long, short)]
    output: PathBuf,
    /// Validate on the first shard of this data set instead, to compare ways of making data
    #[arg(long, value_name = "DATASET")]
    validation: Option<PathBuf>,
    /// Threads [default: one a core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// Seconds between checkpoints, at each of which the loss is shown
    #[arg(long, default_value_t = 30)]
    interval: u64,
    #[command(flatten)]
    settings: Settings,
}

struct Data {
    training: Vec<Record>,
    validation: Vec<Record>,
    /// How each data set was made, and how much of it is used.
    sources: Vec<serde_json::Value>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { output, settings, .. } = arguments;
    let threads = arguments.threads.map_or(0, NonZeroUsize::get);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| {
        let checkpoint = output.with_added_extension("checkpoint");
        let (mut model, steps_done) = if checkpoint.exists() {
            checkpoint::load(&checkpoint, settings)?
        } else {
            (initial_model(settings)?, 0)
        };
        let data = load(arguments)?;
        // Also shows at once that the output's folder can be written to.
        let save = |model: &Model, steps| checkpoint::save(&checkpoint, settings, model, steps);
        save(&model, steps_done)?;
        fit(&mut model, &data, arguments, steps_done, save)?;

        // The loss on record is that of the rounded weights, which the engine will use.
        let network = model.quantised();
        model.adopt(&network)?;
        let loss = validation_loss(&mut model, &data, settings);
        let provenance = serde_json::json!({
            "data": data.sources,
            "training_positions": data.training.len(),
            "validation_positions": data.validation.len(),
            "validation_loss": loss,
            "settings": settings,
        });
        write_whole(output, &[&network.to_bytes()])?;
        let provenance = serde_json::to_vec_pretty(&provenance)?;
        write_whole(&output.with_added_extension("json"), &[&provenance, b"\n"])?;
        fs::remove_file(&checkpoint)?;
        eprintln!("wrote {}, validation loss {loss:.6}", output.display());
        Ok(())
    })
}

fn initial_model(settings: &Settings) -> Result<Model> {
    let mut model = Model::random(settings);
    if let Some(path) = &settings.from {
        let mut adopt = || model.adopt(&Parts::from_bytes(&fs::read(path)?)?);
        adopt().with_context(|| format!("cannot start from {}", path.display()))?;
    }
    Ok(model)
}

fn load(arguments: &Arguments) -> Result<Data> {
    let (mut training, mut validation, mut sources) = (Vec::new(), Vec::new(), Vec::new());
    for folder in &arguments.datasets {
        let dataset = Dataset::open(folder)?;
        let mut shards = dataset.shards()?;
        shards.truncate(arguments.settings.shards.unwrap_or(usize::MAX));
        ensure!(shards.len() >= 2, "{} needs two shards or more", folder.display());
        sources.push(serde_json::json!({ "recipe": dataset.recipe(), "shards": shards.len() }));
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

fn fit(
    model: &mut Model,
    data: &Data,
    Arguments { settings, interval, .. }: &Arguments,
    steps_done: u64,
    save: impl Fn(&Model, u64) -> Result<()>,
) -> Result<()> {
    let (steps, batch_size) = (settings.steps(), settings.batch_size.get());
    let progress = Progress::new(steps_done, steps);
    progress.log(&format!("{} positions; from step {steps_done} of {steps}", data.training.len()));
    let shuffle = Shuffle::new(&data.training, settings.seed);
    let prepare = |step| Batch::new(&shuffle.take(step * batch_size as u64, batch_size), settings);

    let mut batch = prepare(steps_done);
    let (mut last_report, mut losses) = (Instant::now(), Vec::new());
    for step in steps_done..steps {
        let learn = || model.learn(&batch, Step::new(step, steps, settings.learning_rate));
        let (loss, next) = rayon::join(learn, || prepare(step + 1));
        batch = next;
        losses.push(loss);
        progress.advance(1);

        if last_report.elapsed().as_secs() >= *interval || step + 1 == steps {
            let rate = (losses.len() * batch_size) as f64 / last_report.elapsed().as_secs_f64();
            let training = losses.iter().sum::<f64>() / losses.len() as f64;
            let validation = validation_loss(model, data, settings);
            save(model, step + 1)?;
            progress.log(&format!(
                "step {} of {steps}: loss {training:.6}, validation {validation:.6}, \
                 {rate:.0} samples a second",
                step + 1
            ));
            (last_report, losses) = (Instant::now(), Vec::new());
        }
    }
    Ok(())
}

fn validation_loss(model: &mut Model, data: &Data, settings: &Settings) -> f64 {
    let chunks = data.validation.chunks(settings.batch_size.get());
    let total: f64 =
        chunks.map(|chunk| model.loss(&Batch::new(chunk, settings)) * chunk.len() as f64).sum();
    total / data.validation.len() as f64
}
