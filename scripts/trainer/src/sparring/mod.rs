//! The `sparring` command: fits the model of people's moves to rated games.

mod examples;
mod fit;
mod games;
pub mod misses;
mod openings;
mod validation;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use cinto_files::warn;
use cinto_search::Limits;
use cinto_search::sparring::model::{MAGIC, Model};
use cinto_search::sparring::policy::Policy;
use rand::prelude::*;
use serde::Serialize;

use crate::progress::Progress;
use crate::{Rng, output};
use examples::{Example, observe};
use fit::Fit;
use games::RatedGame;

/// Of the first file's games, every tenth is kept back as the test, beginning with the first. One
/// in twenty more is for validation, by which the constants are chosen.
const TEST_EVERY: usize = 10;
const VALIDATION_EVERY: usize = 20;
/// Master games are surveyed this many at a time, and only this deep.
const MASTER_GAMES_AT_ONCE: usize = 2000;
const MASTER_DEPTH: u32 = 1;
/// The learning rate and the weight decay, for master games and then for the others. Those are few,
/// and with less decay the policy would learn them by heart.
const MASTER_STEPS: (f64, f32) = (0.004, 0.03);
const STEPS: (f64, f32) = (0.002, 0.15);

#[derive(clap::Args)]
pub struct Arguments {
    /// PGN files with Lichess ratings in their WhiteElo and BlackElo tags. Cinto will play like the
    /// people of the first
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// A folder of PGN files with FIDE ratings, to learn from first
    #[arg(long, value_name = "FOLDER")]
    masters: Vec<PathBuf>,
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
    /// How many of the master games to learn from, the weakest first. The openings come from all
    #[arg(long, default_value_t = 60_000)]
    master_games: usize,
    /// How many of the other games to learn from, in the order of the files. The openings come from all
    #[arg(long, default_value_t = 18_000)]
    other_games: usize,
    /// Passes over their positions
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    passes: u8,
    /// Decides the first weights and the order of the positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(Arguments { games: paths, masters, output, settings, .. }: &Arguments) -> Result<()> {
    let [mut training, validation, test] = read(paths)?;
    output::check(output, MAGIC)?;
    let mut masters = RatedGame::read_masters(masters)?;
    let book = openings::book(training.iter().chain(&masters));
    masters.truncate(settings.master_games);
    training.truncate(settings.other_games);
    let mut provenance = serde_json::json!({
        "master_games": masters.len(),
        "training_games": training.len(),
        "test_games": test.len(),
        "settings": settings,
    });

    let rng = &mut Rng::seed_from_u64(settings.seed);
    let mut policy = fit::random_policy(rng);
    learn_from_masters(&mut policy, &mut masters, rng)?;
    let [mut training, validation, test] = {
        let games = training.len() + validation.len() + test.len();
        let progress = Progress::new(0, games as u64);
        progress.log(&format!("searching the positions of {games} games"));
        let observe = |games| observe(games, &Limits::default(), &progress);
        [observe(&training)?, observe(&validation)?, observe(&test)?]
    };
    ensure!(!training.is_empty() && !test.is_empty(), "the games hold no choice of move");
    learn(&mut policy, &mut training, &validation, settings.passes, rng);

    // The figures on record are those of the rounded weights, which the engine will use.
    let bytes = Model { policy, book }.to_bytes();
    let model = Model::from_bytes(&bytes).expect("it has just been written");
    for (name, examples) in [("validation", &validation), ("test", &test)] {
        let figures = validation::by_band(&model, examples);
        figures.iter().for_each(|band| warn(&format!("{name}: {band}")));
        provenance[name] = serde_json::to_value(figures)?;
    }
    let openings = validation::openings(&model, &test);
    openings.iter().for_each(|rating| warn(&format!("test: {rating}")));
    provenance["openings"] = serde_json::to_value(openings)?;
    provenance["training_positions"] = training.len().into();
    output::write(output, &bytes, &provenance)?;
    warn(&format!("wrote {}", output.display()));
    Ok(())
}

/// The games for training, for validation and for the test.
fn read(paths: &[PathBuf]) -> Result<[Vec<RatedGame>; 3]> {
    let mut sets = [const { Vec::new() }; 3];
    for (source, path) in paths.iter().enumerate() {
        for (index, game) in RatedGame::read(path, source)?.into_iter().enumerate() {
            let set = match (source, index % TEST_EVERY, index % VALIDATION_EVERY) {
                (0, 0, _) => 2,
                (0, _, 5) => 1,
                _ => 0,
            };
            sets[set].extend(game.is_rated().then_some(game));
        }
    }
    ensure!(
        !sets[0].is_empty() && !sets[2].is_empty(),
        "{} has too few games with a WhiteElo or BlackElo tag",
        paths[0].display()
    );
    Ok(sets)
}

/// They teach what a sensible move looks like, for which a shallow and cheap search is enough.
fn learn_from_masters(policy: &mut Policy, games: &mut [RatedGame], rng: &mut Rng) -> Result<()> {
    games.shuffle(rng);
    let turns = games.iter().flat_map(RatedGame::turns).filter(|(.., rating)| rating.is_some());
    let mut fit = Fit::new(policy, turns.count(), MASTER_STEPS.0, MASTER_STEPS.1);
    let progress = Progress::new(0, games.len() as u64);
    for part in games.chunks(MASTER_GAMES_AT_ONCE) {
        let mut examples = observe(part, &Limits::depth(MASTER_DEPTH), &progress)?;
        let loss = fit.pass(&mut examples, rng);
        progress.log(&format!("{} master games: loss {loss:.4}", part.len()));
    }
    Ok(())
}

fn learn(
    policy: &mut Policy,
    training: &mut [Example],
    validation: &[Example],
    passes: u8,
    rng: &mut Rng,
) {
    let mut fit = Fit::new(policy, training.len() * usize::from(passes), STEPS.0, STEPS.1);
    for pass in 1..=passes {
        let loss = fit.pass(training, rng);
        let validation = validation::surprise(fit.policy(), validation);
        warn(&format!("pass {pass}: loss {loss:.4}, validation {validation:.4}"));
    }
}
