//! Fitting an evaluation network to batches of positions, wherever they come from.

mod batch;
mod block;
mod checkpoint;
mod head;
mod model;
mod order;
mod resize;
mod settings;

use std::fs;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use cinto_files::read_up_to;
use cinto_search::nnue::{MAGIC, Parts};
use serde_json::{Value, json};

use crate::optimiser::Schedule;
use crate::output;
use crate::progress::Progress;
pub use batch::Batch;
use checkpoint::Header;
use model::Model;
pub use settings::Settings;
use settings::Shape;

#[derive(clap::Args)]
pub struct Options {
    /// The network to write. Run the same command again to go on after an interruption
    #[arg(long, short)]
    pub output: PathBuf,
    /// Threads [default: one a core]
    #[arg(long)]
    pub threads: Option<NonZeroUsize>,
    /// Seconds between checkpoints, at each of which the loss is shown
    #[arg(long, default_value_t = 30)]
    interval: u64,
    #[command(flatten)]
    pub settings: Settings,
}

/// What a run learns from.
pub struct Course {
    /// The arguments that must stay the same when the run is resumed.
    pub settings: Value,
    /// What tells the positions from any others.
    pub data: Value,
    pub schedule: Schedule,
    pub validation: Vec<Batch>,
    /// The network that it starts from.
    pub start: Option<Parts>,
}

/// A training run, which can be killed and goes on from its checkpoint.
pub struct Run<'a> {
    options: &'a Options,
    schedule: Schedule,
    validation: Vec<Batch>,
    header: Header,
    model: Model,
    progress: Progress,
    /// When the loss was last shown, and the loss and size of each batch since.
    last_report: Instant,
    losses: Vec<(f64, usize)>,
}

impl<'a> Run<'a> {
    /// Starts or resumes a run. Also returns what the checkpoint was asked to remember.
    pub fn open(options: &'a Options, course: Course) -> Result<(Self, Vec<u8>)> {
        output::check(&options.output, &MAGIC)?;
        let Course { settings, data, schedule, validation, start } = course;
        let shape = options.settings.shape();
        let (mut header, mut model) =
            (Header::new(settings, data), Model::random(shape, options.settings.seed));
        let (path, mut memory) = (options.checkpoint(), Vec::new());
        if path.exists() {
            memory = checkpoint::load(&path, &mut header, &mut model)?;
        } else if let Some(mut start) = start {
            resize::resize(&mut start, shape, &validation[0])?;
            model.adopt(&start).context("cannot start from that network")?;
        }
        checkpoint::save(&path, &header, &model, &memory)?;

        let progress = Progress::new(header.steps_done, schedule.steps);
        let loss = model.loss(&validation);
        progress.log(&format!(
            "from step {} of {}: validation {loss:.6}",
            header.steps_done, schedule.steps
        ));
        let (last_report, losses) = (Instant::now(), Vec::new());
        let run =
            Self { options, schedule, validation, header, model, progress, last_report, losses };
        Ok((run, memory))
    }

    pub fn steps_left(&self) -> Range<u64> {
        self.header.steps_done..self.schedule.steps
    }

    pub fn samples_done(&self) -> u64 {
        self.header.samples_done
    }

    /// Takes the next `count` steps. Each batch is prepared, from its step's number, while the one
    /// before it is learnt.
    pub fn learn(&mut self, count: u64, prepare: impl Fn(u64) -> Batch + Sync) {
        let steps = self.header.steps_done..self.schedule.steps.min(self.header.steps_done + count);
        let prepare = |step| steps.contains(&step).then(|| prepare(step));
        let sparsity = f32::from(self.options.settings.sparsity) * 1e-6;
        let mut next = prepare(steps.start);
        while let Some(batch) = next {
            let (step, loss);
            step = self.header.steps_done;
            let learn = || self.model.learn(&batch, self.schedule.step(step), sparsity);
            (loss, next) = rayon::join(learn, || prepare(step + 1));
            self.losses.push((loss, batch.len()));
            self.header.steps_done += 1;
            self.header.samples_done += batch.len() as u64;
            self.progress.advance(1);
        }
    }

    /// Saves the state and shows the loss, if it is time to.
    pub fn checkpoint(&mut self, memory: &[u8]) -> Result<()> {
        let elapsed = self.last_report.elapsed();
        if elapsed.as_secs() < self.options.interval && !self.steps_left().is_empty() {
            return Ok(());
        }
        let samples: usize = self.losses.iter().map(|(_, samples)| samples).sum();
        let training =
            self.losses.iter().map(|(loss, _)| loss).sum::<f64>() / self.losses.len() as f64;
        let validation = self.model.loss(&self.validation);
        let bits = self.model.activity(&self.validation[0]).concat();
        let ones: u32 = bits.iter().map(|bits| bits.count_ones()).sum();
        let active = 100.0 * f64::from(ones) / (64 * bits.len()) as f64;
        checkpoint::save(&self.options.checkpoint(), &self.header, &self.model, memory)?;
        self.progress.log(&format!(
            "step {} of {}: loss {training:.6}, validation {validation:.6}, {active:.1}% active, \
             {:.0} samples a second, {} left",
            self.header.steps_done,
            self.schedule.steps,
            samples as f64 / elapsed.as_secs_f64(),
            indicatif::HumanDuration(
                elapsed.mul_f64(self.steps_left().count() as f64 / self.losses.len() as f64)
            ),
        ));
        (self.last_report, self.losses) = (Instant::now(), Vec::new());
        Ok(())
    }

    /// Writes the network, and beside it how it was made.
    pub fn finish(mut self, mut provenance: Value) -> Result<()> {
        // The loss on record is that of the rounded weights, which the engine will use.
        let (mut network, path) = (self.model.quantised(), &self.options.output);
        order::order_neurons(&mut network, &self.model.activity(&self.validation[0]));
        self.model.adopt(&network)?;
        let loss = self.model.loss(&self.validation);
        provenance["validation_loss"] = json!(loss);
        provenance["validation_positions"] =
            json!(self.validation.iter().map(Batch::len).sum::<usize>());
        output::write(path, &network.to_bytes(), &provenance)?;
        fs::remove_file(self.options.checkpoint())?;
        self.progress.log(&format!("wrote {}, validation loss {loss:.6}", path.display()));
        Ok(())
    }
}

impl Options {
    /// Reads the network to start from, whose shape is then the default.
    pub fn read_start(&mut self) -> Result<Option<Parts>> {
        let read = |path: &PathBuf| {
            let parts = || anyhow::Ok(Parts::from_bytes(&read_up_to(path, 256)?)?);
            parts().with_context(|| format!("cannot start from {}", path.display()))
        };
        // A run that has begun can do without it.
        let path = self.settings.from.as_ref();
        let path = path.filter(|path| path.exists() || !self.checkpoint().exists());
        let start = path.map(read).transpose()?;
        self.settings.complete(start.as_ref().map(Shape::of));
        Ok(start)
    }

    fn checkpoint(&self) -> PathBuf {
        self.output.with_added_extension("checkpoint")
    }
}
