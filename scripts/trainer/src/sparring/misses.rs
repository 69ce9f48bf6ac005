//! The `misses` command: how often people and the sparring opponent overlook what is plain to see.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cinto_movegen::{Game, Move, PieceKind, Position};
use cinto_search::Worker;
use cinto_search::exchange::wins_at_least;
use cinto_search::sparring::model::Model;
use cinto_search::sparring::{chances, observe};
use rayon::prelude::*;

use super::games::RatedGame;

/// Each rating, and the people who are counted as having it.
const BANDS: [(u32, Range<u32>); 3] = [(1200, 1100..1300), (1800, 1700..1900), (2200, 2050..2350)];
/// Another move is no miss unless it is this much worse, in the search's units: some two pawns.
const WORSE: i32 = 400;

#[derive(clap::Args)]
pub struct Arguments {
    /// A PGN file with WhiteElo and BlackElo tags
    games: PathBuf,
    /// At most this many positions of each kind and rating
    #[arg(long, default_value_t = 2000)]
    positions: usize,
    /// Threads [default: one a core]
    #[arg(long)]
    pub threads: Option<NonZeroUsize>,
}

/// Whether a move takes the chance, given the square on which the opponent has just captured.
type Chance = fn(&Position, Move, bool) -> bool;

const KINDS: [(&str, Chance); 3] = [
    ("Recapturing a piece", |position, mv, takes_back| {
        takes_back && wins_at_least(position, mv, 300)
    }),
    ("Taking a hanging queen", |position, mv, takes_back| {
        !takes_back
            && position.captured(mv) == Some(PieceKind::Queen)
            && wins_at_least(position, mv, 400)
    }),
    ("Mating in one", |position, mv, _| position.play_unchecked(mv).is_checkmate()),
];

/// A game up to a chance, the moves that take it, and the move that was played.
type Case = (Game, Vec<Move>, Move);

pub fn run(arguments: &Arguments) -> Result<()> {
    let games = RatedGame::read(&arguments.games, 0)?;
    let print = |text: &str| writeln!(io::stdout(), "{text}").context("cannot write the output");
    print("| Missed | Rating | Positions | People, % | Cinto, % |\n|---|---|---|---|---|")?;
    for (name, chance) in KINDS {
        for (rating, band) in BANDS {
            let cases = games.iter().flat_map(|game| cases(game, &band, chance));
            let cases: Vec<Case> = cases.take(arguments.positions).collect();
            let parts = cases.par_chunks(100).map(|cases| count_misses(cases, rating));
            let parts = parts.collect::<Result<Vec<_>>>()?;
            let count = cases.len().max(1) as f64;
            let [people, cinto] =
                [0, 1].map(|who| parts.iter().map(|part| part[who]).sum::<f64>() / count);
            let margin = 196.0 * (people * (1.0 - people) / count).sqrt();
            print(&format!(
                "| {name} | {rating} | {} | {:.1} ± {margin:.1} | {:.1} |",
                cases.len(),
                100.0 * people,
                100.0 * cinto
            ))?;
        }
    }
    Ok(())
}

fn cases(rated: &RatedGame, band: &Range<u32>, chance: Chance) -> Vec<Case> {
    let (mut game, mut captured_on, mut cases) = (Game::new(rated.start), None, Vec::new());
    for (position, played, rating) in rated.turns() {
        if rating.is_some_and(|rating| band.contains(&rating)) {
            let mut takers = position.legal_moves().to_vec();
            takers.retain(|&mv| chance(&position, mv, captured_on == Some(mv.to())));
            cases.extend((!takers.is_empty()).then(|| (game.clone(), takers, played)));
        }
        captured_on = position.captured(played).map(|_| played.to());
        game.play(played).expect("it has been played before");
    }
    cases
}

/// The people's misses, and the sum of Cinto's chances of one.
fn count_misses(cases: &[Case], rating: u32) -> Result<[f64; 2]> {
    let (mut worker, mut misses) = (Worker::built_in(1)?, [0.0; 2]);
    for (game, takers, played) in cases {
        let scene = observe(&mut worker, game, rating);
        let taking = scene.choices.iter().filter(|choice| takers.contains(&choice.mv));
        let least = taking.map(|choice| scene.shortfall(choice)).min().unwrap_or_default();
        let is_mate = game.position().play_unchecked(takers[0]).is_checkmate();
        for (choice, chance) in scene.choices.iter().zip(chances(Model::built_in(), &scene, rating))
        {
            if !takers.contains(&choice.mv) && (is_mate || scene.shortfall(choice) >= least + WORSE)
            {
                misses[0] += f64::from(u8::from(choice.mv == *played));
                misses[1] += f64::from(chance);
            }
        }
    }
    Ok(misses)
}
