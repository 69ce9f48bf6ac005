//! The `sparring` command: fits the model of people's moves to rated games.

mod examples;
mod fit;
pub mod misses;
mod validation;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use cinto_files::warn;
use cinto_search::sparring::model::{MAGIC, Model};
use serde::Serialize;

use crate::output;
use crate::pgn::read_games;
use examples::RatedGame;

/// One game in this many is kept back for validation, beginning with the first.
const KEPT_BACK: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// A PGN file. Only moves by a side with a WhiteElo or BlackElo tag are used
    games: PathBuf,
    /// The model to write
    #[arg(long, short)]
    output: PathBuf,
    /// Threads [default: one a core]
    #[arg(long)]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    settings: Settings,
}

/// The arguments that decide which model is made.
#[derive(clap::Args, Serialize)]
struct Settings {
    /// Passes over the positions
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..))]
    passes: u8,
    /// Decides the first weights and the order of the positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(Arguments { games: path, output, settings, .. }: &Arguments) -> Result<()> {
    let games = read_games(path)?.into_iter().map(RatedGame::new).enumerate();
    let (validation, training): (Vec<_>, Vec<_>) = games
        .filter(|(_, game)| game.is_rated())
        .partition(|(index, _)| index.is_multiple_of(KEPT_BACK));
    ensure!(
        !training.is_empty() && !validation.is_empty(),
        "{} has too few games with a WhiteElo or BlackElo tag",
        path.display()
    );
    let mut provenance = serde_json::json!({
        "training_games": training.len(),
        "validation_games": validation.len(),
        "settings": settings,
    });
    output::check(output, MAGIC)?;

    let validation = examples::observe(validation.into_iter().map(|(_, game)| game).collect())?;
    let mut training = examples::observe(training.into_iter().map(|(_, game)| game).collect())?;
    ensure!(!training.is_empty() && !validation.is_empty(), "the games hold no choice of move");
    let bytes = fit::fit(&mut training, &validation, settings).to_bytes();

    // The figures on record are those of the rounded weights, which the engine will use.
    let model = Model::from_bytes(&bytes).expect("it has just been written");
    let figures = validation::by_band(&model, &validation);
    figures.iter().for_each(|band| warn(&band.to_string()));
    provenance["training_positions"] = training.len().into();
    provenance["validation"] = serde_json::to_value(figures)?;
    output::write(output, &bytes, &provenance)?;
    warn(&format!("wrote {}", output.display()));
    Ok(())
}
