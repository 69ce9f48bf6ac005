//! Makes the networks that Cinto plays with. `docs/training.md` gives the recipes.

mod dataset;
mod files;
mod generate;
mod optimiser;
mod pgn;
mod progress;
mod record;
mod sparring;
mod train;

use clap::Parser;

/// Unlike `SmallRng`, this gives the same numbers on every platform.
type Rng = rand::rngs::Xoshiro256PlusPlus;

/// Makes the networks that Cinto plays with.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Plays games, with a UCI teacher or by itself, and stores labelled positions
    Generate(generate::Arguments),
    /// Trains an evaluation network on labelled positions, validates it and writes it
    Train(train::Arguments),
    /// Fits the model of people's moves to rated games, validates it and writes it
    Sparring(sparring::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Train(arguments) => train::run(&arguments),
        Command::Sparring(arguments) => sparring::run(&arguments),
    }
}
