//! From the command line to a game that is ready to begin.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cinto_files::path_argument;
use cinto_movegen::pgn::{self, Line, Record};
use cinto_movegen::{Color, Position, Variant};
use cinto_search::Sparring;
use clap::value_parser;
use rand::prelude::*;

use super::console::say_safely;
use crate::openings::{Book, Remarks, Route};
use crate::practice::Table;
use crate::practice::clock::TimeControl;
use crate::practice::ending;
use crate::practice::players::Players;
use crate::practice::setup::{Odds, Start, new_record, set_route};
use crate::practice::storage::{self, Saved};
use crate::setup::warn_of_castling;

/// A beginner can win at this.
const DEFAULT_RATING: u32 = 800;
const RATINGS: std::ops::RangeInclusive<i64> =
    *Sparring::RATINGS.start() as i64..=*Sparring::RATINGS.end() as i64;
/// So that a tag's line stays within what PGN allows.
const LONGEST_NAME: usize = 100;

#[derive(clap::Args, Clone)]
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
    #[arg(long, group = "start", value_name = "FILE", value_parser = path_argument())]
    load: Option<PathBuf>,
    /// Which of that file's games, from 1 [default: the last]
    #[arg(long, requires = "load", value_name = "NUMBER")]
    game: Option<usize>,
    /// Start after these moves, such as "1. e4 e5 2. Nf3"
    #[arg(long, conflicts_with_all = ["load", "odds"])]
    moves: Option<String>,
    /// Cinto starts without this man. Between two people, White does
    #[arg(long, group = "start", ignore_case = true)]
    odds: Option<Odds>,
    /// Cinto heads for this opening: a name such as Sicilian, or an ECO code such as B90
    #[arg(long, value_name = "NAME", value_parser = Route::find, conflicts_with_all = ["two_players", "chess960", "odds", "drill"])]
    opening: Option<Route>,
    /// Cinto opens from this Polyglot book or PGN repertoire
    #[arg(long, value_name = "FILE", value_parser = path_argument(), conflicts_with = "two_players")]
    book: Option<PathBuf>,
    /// Minutes for each side, and seconds added with each move, such as 5+3
    #[arg(long, value_name = "MINUTES+SECONDS", value_parser = TimeControl::parse)]
    clock: Option<TimeControl>,
    /// Cinto spends its clock as a person would, instead of answering at once
    #[arg(long, conflicts_with = "two_players")]
    pace: bool,
    /// Stop after a blunder, say why, and offer the move again
    #[arg(long)]
    pub coach: bool,
    /// Be quizzed on a PGN repertoire, or on the mistakes in a file that annotate wrote
    #[arg(long, group = "start", value_name = "FILE", value_parser = path_argument(), conflicts_with_all = ["elo", "two_players", "moves", "book", "clock", "pace", "coach", "white", "black"])]
    pub drill: Option<PathBuf>,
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
    /// `round` counts the games of one run from 0, so that even with a seed they differ. Also
    /// returns the game's place in a file, if Cinto has saved it before.
    pub fn set_up(&self, round: u64) -> Result<(Table, Option<Saved>)> {
        let seed = (self.seed != 0).then_some(self.seed.wrapping_add(round << 32));
        let rng = &mut SmallRng::seed_from_u64(seed.unwrap_or_else(rand::random));
        let load = self.load.as_ref().filter(|_| round == 0);
        let mut record = match load {
            Some(path) => self.load(path)?,
            None => self.new_record(rng)?,
        };
        let is_ours = Players::of(&record).is_some();
        let saved = load
            .filter(|path| is_ours && storage::can_add_to(path))
            .map(|path| Saved { path: path.clone(), record: record.clone() });
        let time_control = self.clock.or_else(|| TimeControl::of(&record).filter(|_| is_ours));
        self.clock.iter().for_each(|clock| clock.sign(&mut record));
        self.opening.iter().for_each(|route| set_route(&mut record, route));
        let mut players = self.players(&record, rng);
        if let Players::AgainstCinto { sparring, .. } = &mut players {
            (sparring.seed, sparring.human_pace) = (seed, self.pace);
        }
        ensure!(!self.pace || time_control.is_some(), "--pace needs a --clock to spend");
        if let Some(odds) = self.odds {
            record.start = odds.given_by(players.cinto().unwrap_or(Color::White));
        }
        if load.is_none() || ending::describe(&record).is_none() {
            players.sign(&mut record);
            // The moves that follow are not those of the player whom the tags name.
            let newcomer = players.cinto().filter(|_| load.is_some() && !is_ours);
            record
                .line
                .comments
                .extend(newcomer.map(|it| format!("Cinto took over as {it}.").into()));
        }
        for (color, name) in Color::ALL.into_iter().zip([&self.white, &self.black]) {
            name.iter().for_each(|name| record.set_tag(&color.to_string(), name));
        }
        Ok((Table { record, players, time_control }, saved))
    }

    /// Another game as the flags say. After a loaded one, its players and clock play on.
    pub fn set_up_again(
        &self,
        round: u64,
        players: Players,
        time_control: Option<TimeControl>,
    ) -> Result<Table> {
        let (mut table, _) =
            Self { pace: self.pace && self.load.is_none(), ..self.clone() }.set_up(round)?;
        if self.load.is_some() {
            (table.players, table.time_control) = (players, time_control);
            players.sign(&mut table.record);
            time_control.iter().for_each(|control| control.sign(&mut table.record));
        }
        Ok(table)
    }

    pub fn open_book(&self) -> Result<Option<Book>> {
        let Some((book, Remarks { faults, notes })) =
            self.book.as_deref().map(Book::open).transpose()?
        else {
            return Ok(None);
        };
        faults.iter().for_each(|fault| say_safely(&format!("Left out of the book: {fault}.")));
        notes.iter().for_each(|note| say_safely(&format!("In the book: {note}.")));
        Ok(Some(book))
    }

    /// The person's side, if the flags name one.
    pub fn side(&self, rng: &mut impl Rng) -> Option<Color> {
        self.color.map(|side| match side {
            Side::White => Color::White,
            Side::Black => Color::Black,
            Side::Random => Color::ALL[rng.random_range(0..2)],
        })
    }

    fn load(&self, path: &Path) -> Result<Record> {
        let (record, count, notes) = storage::load(path, self.game)?;
        if count > 1 {
            let number = self.game.unwrap_or(count);
            say_safely(&format!("This is game {number} of {count}; --game chooses another."));
        }
        notes.iter().for_each(|note| say_safely(&format!("Note: {note}.")));
        Ok(record)
    }

    fn new_record(&self, rng: &mut impl Rng) -> Result<Record> {
        self.fen.iter().for_each(|fen| warn_of_castling(fen, Variant::Standard));
        let mut record = new_record(match (&self.fen, self.chess960) {
            (Some(fen), _) => Start::Fen(fen),
            (_, Some(number)) => {
                Start::Chess960(number.unwrap_or_else(|| rng.random_range(0..960)))
            }
            _ => Start::Usual,
        })?;
        if let Some(moves) = &self.moves {
            record.line = read_moves(&record.start, moves).context("bad --moves")?;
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
            _ => (!record.game().position().side_to_move(), DEFAULT_RATING),
        };
        let cinto = self.side(rng).map_or(cinto, |side| !side);
        Players::AgainstCinto { cinto, sparring: Sparring::new(self.elo.unwrap_or(rating)) }
    }
}

fn read_moves(start: &Position, text: &str) -> Result<Line> {
    let mut games = pgn::read(format!("[FEN \"{start}\"]\n{}", text.replace(',', " ")).as_bytes())?;
    ensure!(games.len() == 1, "they go on after a result");
    let record = games.remove(0).map_err(|error| error.fault)?;
    ensure!(record.game().moves().len() == record.line.steps.len(), "nobody may pass");
    Ok(record.line)
}

fn parse_name(text: &str) -> Result<String, String> {
    let fits = text.len() <= LONGEST_NAME;
    fits.then(|| text.to_owned()).ok_or_else(|| format!("longer than {LONGEST_NAME} bytes"))
}
