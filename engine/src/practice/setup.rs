//! A new game's record.

use anyhow::{Context, Result};
use cinto_movegen::pgn::{Record, UNFINISHED};
use cinto_movegen::{Color, Game, Position, Square};

use super::players::EVENT;
use crate::openings::Route;

#[derive(Clone, Copy)]
pub enum Start<'a> {
    Usual,
    /// The position with this number.
    Chess960(u16),
    Fen(&'a str),
}

/// The man that one side starts without.
#[derive(Clone, Copy, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Odds {
    Pawn,
    Knight,
    Rook,
    Queen,
}

impl Odds {
    /// The usual start without it.
    pub fn given_by(self, giver: Color) -> Position {
        let square = [Square::F2, Square::B1, Square::A1, Square::D1][self as usize];
        Position::default().without(square.relative_to(giver)).expect("it uncovers no king")
    }
}

/// The tag for the opening that Cinto has been asked to play.
const OPENING: &str = "CintoOpening";

pub fn set_route(record: &mut Record, route: &Route) {
    record.set_tag(OPENING, &route.request);
}

pub fn route_of(record: &Record) -> Option<Route> {
    Route::find(&record.tag(OPENING)?).ok()
}

/// With today's date, and no players yet.
pub fn new_record(start: Start) -> Result<Record> {
    let mut record = Record::default();
    match start {
        Start::Usual => {}
        Start::Chess960(number) => {
            record.start =
                Position::chess960(number).context("Chess960 is numbered from 0 to 959")?;
            record.is_chess960 = true;
        }
        Start::Fen(fen) => {
            let game = Game::from_fen(fen).context("bad FEN")?;
            (record.start, record.is_chess960) = (*game.start(), game.start().needs_chess960());
            // A book's key may count an en passant square that the position itself drops.
            if let Some(passed) = game.passed_square() {
                let mut fields: Vec<_> =
                    record.start.to_string().split(' ').map(String::from).collect();
                fields[3] = passed.to_string();
                record.set_tag("FEN", &fields.join(" "));
            }
        }
    }
    let today = chrono::Local::now().date_naive().to_string().replace('-', ".");
    for (name, value) in [
        ("Event", EVENT),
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
