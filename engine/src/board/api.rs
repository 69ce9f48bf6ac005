//! What a page may ask. A request is one line of JSON, and after it the bytes of any file.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;

use super::analysis::{Analyst, Place};
use super::drills::{DeckName, Drills, Turn};
use super::games::{Action, Games, Terms};
use super::lessons;
use super::reviews::Reviews;
use super::store::{Id, Packing, Shelf, Side, Store};
use crate::openings::Opening;
use crate::review::Watch;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Request {
    Lessons,
    Lesson { topic: String, fen: Option<String>, text: Option<String> },
    Games,
    Openings,
    NewGame(Terms),
    Game { id: Id, revision: Option<u32>, action: Action },
    ReviewGame { id: Id },
    Reviews,
    NewReview { player: Option<String>, packing: Packing },
    Review { id: Id },
    Annotate { id: Id },
    Progress { id: Id },
    ReviewedGame { id: Id, number: usize },
    Report { id: Id },
    Download { id: Id },
    Moves { place: Place, text: Option<String> },
    Analyse { place: Place, level: usize },
    Decks,
    NewRepertoire { name: String, side: Side, packing: Packing },
    StartDrill { deck: DeckName },
    Drill { serial: u32, turn: Turn },
}

pub struct Answer {
    /// The media type.
    pub kind: &'static str,
    pub bytes: Vec<u8>,
}

pub struct Api {
    store: Store,
    games: Games,
    reviews: Reviews,
    drills: Drills,
    analyst: Analyst,
}

impl Api {
    pub fn new(folder: &Path) -> Result<Self> {
        let (games, reviews, drills) = Default::default();
        Ok(Self { store: Store::open(folder)?, games, reviews, drills, analyst: Analyst::new()? })
    }

    pub fn answer(&self, body: &[u8], watch: &Watch) -> Result<Answer> {
        let Self { store, games, reviews, drills, analyst } = self;
        let mut parts = body.splitn(2, |&byte| byte == b'\n');
        let request = serde_json::from_slice(parts.next().unwrap_or_default());
        let file = parts.next().unwrap_or_default();
        let answer = match request.context("that is no request of the board's")? {
            Request::Lessons => lessons::list(store)?,
            Request::Lesson { topic, fen, text } => {
                lessons::attempt(store, analyst, &topic, fen.as_deref(), text.as_deref())?
            }
            Request::Games => Games::list(store)?,
            Request::Openings => json!(Opening::names()),
            Request::NewGame(terms) => json!(Games::create(store, &terms)?),
            Request::Game { id, revision, action } => games.act(store, id, revision, action)?,
            Request::ReviewGame { id } => {
                json!(Reviews::create(store, &store.read(Shelf::Games, id)?, None)?)
            }
            Request::Reviews => Reviews::list(store)?,
            Request::NewReview { player, packing } => {
                json!(Reviews::create(store, &packing.unpack(file)?, player)?)
            }
            Request::Review { id } => reviews.headings(store, id)?,
            Request::Annotate { id } => reviews.annotate_next(store, id, watch)?,
            Request::Progress { id } => reviews.progress(store, id)?,
            Request::ReviewedGame { id, number } => reviews.game(store, id, number)?,
            Request::Report { id } => reviews.report(store, id)?,
            Request::Download { id } => {
                return Ok(Answer {
                    kind: "application/x-chess-pgn",
                    bytes: reviews.pgn(store, id)?,
                });
            }
            Request::Moves { place, text } => place.moves(text.as_deref())?,
            Request::Analyse { place, level } => analyst.analyse(&place, level, watch)?,
            Request::Decks => Drills::list(store)?,
            Request::NewRepertoire { name, side, packing } => {
                json!(Drills::add_repertoire(store, name, side, &packing.unpack(file)?)?)
            }
            Request::StartDrill { deck } => drills.start(store, deck)?,
            Request::Drill { serial, turn } => drills.take(serial, turn)?,
        };
        Ok(Answer { kind: "application/json", bytes: serde_json::to_vec(&answer)? })
    }
}
