//! From the command line to a game that is ready to begin.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};
use cinto_movegen::pgn::{Record, UNFINISHED};
use cinto_movegen::{Color, Game, Position};
use cinto_search::Sparring;
use clap::value_parser;
use rand::prelude::*;

use super::ending;
use super::players::Players;
use super::storage::{self, Saved};

/// A beginner can win at this.
const DEFAULT_RATING: u32 = 800;
const RATINGS: std::ops::RangeInclusive<i64> =
    *Sparring::RATINGS.start() as i64..=*Sparring::RATINGS.end() as i64;
/// So that a tag's line stays within what PGN allows.
const LONGEST_NAME: usize = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// Cinto's rating, from 600 to 2800 [default: 800]
    #[arg(long, visible_alias = "rating", value_name = "RATING", value_parser = value_parser!(u32).range(RATINGS))]
    elo: Option<u32>,
    /// Your side [default: the side to move]
    #[arg(long, visible_alias = "colour", ignore_case = true)]
    color: Option<Side>,
    /// Two people play each other
    #[arg(long, conflicts_with_all = ["elo", "color"])]
    two_players: bool,
    /// Start from a Chess960 position: the one with this number, or any
    #[arg(long, group = "start", value_name = "0-959", value_parser = value_parser!(u16).range(..=959))]
    chess960: Option<Option<u16>>,
    /// Start from this position
    #[arg(long, group = "start")]
    fen: Option<String>,
    /// Go on with a game from a PGN file
    #[arg(long, group = "start", value_name = "FILE")]
    load: Option<PathBuf>,
    /// Which of that file's games, from 1 [default: the last]
    #[arg(long, requires = "load", value_name = "NUMBER")]
    game: Option<usize>,
    /// White's name in the saved game
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    white: Option<String>,
    /// Black's name in the saved game
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    black: Option<String>,
    /// Any number but 0 makes Cinto answer the same moves in the same way
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Random,
}

impl Arguments {
    /// The game, its players, and its place in a file if Cinto has saved it before.
    pub fn set_up(&self) -> Result<(Record, Players, Option<Saved>)> {
        let seed = (self.seed != 0).then_some(self.seed);
        let rng = &mut SmallRng::seed_from_u64(seed.unwrap_or_else(rand::random));
        let mut record = match &self.load {
            Some(path) => storage::load(path, self.game)?,
            None => self.new_record(rng)?,
        };
        let is_ours = Players::of(&record).is_some();
        let saved = self
            .load
            .clone()
            .filter(|_| is_ours)
            .map(|path| Saved { path, record: record.clone() });
        let mut players = self.players(&record, rng);
        if let Players::AgainstCinto { sparring, .. } = &mut players {
            sparring.seed = seed;
        }
        if self.load.is_none() || ending::describe(&record).is_none() {
            players.sign(&mut record);
        }
        for (color, name) in Color::ALL.into_iter().zip([&self.white, &self.black]) {
            name.iter().for_each(|name| record.set_tag(&color.to_string(), name));
        }
        Ok((record, players, saved))
    }

    fn new_record(&self, rng: &mut impl Rng) -> Result<Record> {
        let start = match (&self.fen, self.chess960) {
            (Some(fen), _) => Position::from_fen(fen).context("bad FEN")?,
            (_, Some(number)) => {
                Position::chess960(number.unwrap_or_else(|| rng.random_range(0..960)))
                    .expect("the number is below 960")
            }
            _ => Position::default(),
        };
        let mut record = Record::default();
        (record.game, record.is_chess960) =
            (Game::new(start), self.chess960.is_some() || start.needs_chess960());
        let today =
            humantime::format_rfc3339(SystemTime::now()).to_string()[..10].replace('-', ".");
        for (name, value) in [
            ("Event", "Casual game"),
            ("Site", "?"),
            ("Date", &today),
            ("Round", "-"),
            ("White", "?"),
            ("Black", "?"),
            ("Result", UNFINISHED),
        ] {
            record.set_tag(name, value);
        }
        Ok(record)
    }

    /// What the flags leave open is as the record has it.
    fn players(&self, record: &Record, rng: &mut impl Rng) -> Players {
        let recorded = Players::of(record);
        let wants_cinto = self.elo.is_some() || self.color.is_some();
        // Somebody else's finished game has been loaded to look at, not to take a side in.
        let is_for_review =
            recorded.is_none() && self.load.is_some() && ending::describe(record).is_some();
        let (cinto, rating) = match recorded {
            _ if self.two_players => return Players::TwoPeople,
            Some(Players::TwoPeople) if !wants_cinto => return Players::TwoPeople,
            _ if is_for_review && !wants_cinto => return Players::TwoPeople,
            Some(Players::AgainstCinto { cinto, sparring }) => (cinto, sparring.rating),
            _ => (!record.game.position().side_to_move(), DEFAULT_RATING),
        };
        let cinto = self.color.map_or(cinto, |side| match side {
            Side::White => Color::Black,
            Side::Black => Color::White,
            Side::Random => Color::ALL[rng.random_range(0..2)],
        });
        Players::AgainstCinto { cinto, sparring: Sparring::new(self.elo.unwrap_or(rating)) }
    }
}

fn parse_name(text: &str) -> Result<String, String> {
    let fits = text.len() <= LONGEST_NAME;
    fits.then(|| text.to_owned()).ok_or_else(|| format!("longer than {LONGEST_NAME} bytes"))
}
