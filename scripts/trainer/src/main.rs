//! Makes the networks that Cinto plays with. `docs/training.md` gives the recipes.

mod dataset;
mod fit;
mod games;
mod generate;
mod optimiser;
mod output;
mod pgn;
mod progress;
mod record;
mod sparring;
mod stream;
mod teacher;
mod train;

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::thread::available_parallelism;

use anyhow::Result;
use cinto_files::{run_program, thread_pool};
use clap::Parser;

/// Unlike `SmallRng`, this gives the same numbers on every platform.
type Rng = rand::rngs::Xoshiro256PlusPlus;

/// Makes the networks that Cinto plays with.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Trains an evaluation network on new positions, labelled by a teacher's network as they come
    Stream(stream::Arguments),
    /// Plays games against itself, and stores their labelled positions
    Generate(generate::Arguments),
    /// Trains an evaluation network on stored positions, validates it and writes it
    Train(train::Arguments),
    /// Fits the model of people's moves to rated games, validates it and writes it
    Sparring(sparring::Arguments),
    /// Counts how often people and the sparring opponent miss a recapture, a queen or a mate
    Misses(sparring::misses::Arguments),
}

fn main() -> ExitCode {
    run_program(|command| run(command).map(|()| ExitCode::SUCCESS))
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Stream(arguments) => on(arguments.options.threads, || stream::run(arguments)),
        Command::Generate(arguments) => on(arguments.threads, || generate::run(&arguments)),
        Command::Train(arguments) => on(arguments.options.threads, || train::run(arguments)),
        Command::Sparring(arguments) => on(arguments.threads, || sparring::run(&arguments)),
        Command::Misses(arguments) => on(arguments.threads, || sparring::misses::run(&arguments)),
    }
}

fn on(threads: Option<NonZeroUsize>, work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    let threads = threads.map_or_else(available_parallelism, Ok)?;
    thread_pool(threads.get(), cinto_search::Worker::STACK_BYTES)?.install(work)
}
