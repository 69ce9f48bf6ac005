//! Drills on the board: the mistakes of all reviewed games, and each repertoire that has been given.

use std::cell::RefCell;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use cinto_files::{locked, read_up_to};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::analysis::typed_move;
use super::store::{Id, MAX_MEBIBYTES, Shelf, Side, Store, numbers_in};
use crate::page::view;
use crate::practice::explain::name;
use crate::practice::{Agenda, Answer, Deck, Drill, Progress};
use crate::review::san;

/// A repertoire's number. Without one, it is the deck of mistakes.
pub type DeckName = Option<Id>;

#[derive(Serialize, Deserialize)]
struct Label {
    name: String,
    side: Side,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Turn {
    Move(String),
    Skip,
    Hint,
}

/// There is one drill at a time. Its serial number changes with each card, so that a page cannot
/// answer one that it does not show. Each answer is stored, so another start goes on from there.
#[derive(Default)]
pub struct Drills(Mutex<(u32, Option<Drill>)>);

impl Drills {
    pub fn list(store: &Store) -> Result<Value> {
        let progress = Progress::read(&store.folder)?;
        let describe = |id: DeckName| match deck(store, id) {
            Ok((title, deck)) => {
                let Agenda { due, new, next, .. } = Agenda::new(&deck, &progress);
                json!({ "id": id, "title": title, "size": deck.len(), "due": due.len(), "new": new, "next": next })
            }
            Err(cause) => {
                json!({ "id": id, "title": format!("{cause:#}"), "size": 0, "due": 0, "new": 0 })
            }
        };
        Ok([None]
            .into_iter()
            .chain(store.list(Shelf::Repertoires).into_iter().map(Some))
            .map(describe)
            .collect())
    }

    /// Also returns what is left out of it.
    pub fn add_repertoire(
        store: &Store,
        name: String,
        side: Side,
        pgn: &[u8],
    ) -> Result<(Id, Vec<String>)> {
        let (mut deck, notes) = (Deck::empty_repertoire(), RefCell::new(Vec::new()));
        deck.add_games(pgn, Some(side.into()), |note| notes.borrow_mut().push(note.to_owned()))?;
        let notes: Vec<_> = notes.take().into_iter().take(10).collect();
        ensure!(deck.len() > 0, "That holds no move to ask about. {}", notes.join(" "));
        Ok((store.keep(Shelf::Repertoires, &Label { name, side }, pgn)?, notes))
    }

    pub fn start(&self, store: &Store, id: DeckName) -> Result<Value> {
        let (deck, progress) = (deck(store, id)?.1, Progress::read(&store.folder)?);
        let mut drill = Drill::new(deck, Some((&store.folder, &progress)));
        let (serial, current) = &mut *locked(&self.0);
        *serial = rand::random();
        let question = question(&mut drill, *serial);
        *current = Some(drill);
        Ok(question)
    }

    pub fn take(&self, shown: u32, turn: Turn) -> Result<Value> {
        let (serial, current) = &mut *locked(&self.0);
        let drill = current.as_mut().filter(|_| shown == *serial);
        let drill =
            drill.context("A drill has begun in another window. Reload this page to go on here")?;
        let card = drill.card().context("The drill is over")?;
        let position = card.game.position();
        let mv = match turn {
            Turn::Hint => {
                let square = drill.hint(&card);
                return Ok(
                    json!({ "text": format!("Move {}.", name(position, square)), "star": square.to_string() }),
                );
            }
            Turn::Skip => None,
            Turn::Move(text) => Some(typed_move(&card.game, &text)?),
        };
        let Answer { is_right, comes_back, objection, remembered } = drill.answer(&card, mv);
        *serial = serial.wrapping_add(1);
        let (objection, reply) = objection.unzip();
        Ok(json!({
            "isRight": is_right,
            "comesBack": comes_back,
            "played": mv.map(|mv| view::play(position, mv)),
            "answers": card.answers.iter().map(|&mv| view::play(position, mv)).collect::<Vec<_>>(),
            "objection": objection,
            "danger": reply.flatten().map(view::arrow),
            "note": card.mistake.map(|(_, note)| note),
            "warning": remembered.err().map(|cause| format!("This answer is not remembered: {cause:#}.")),
            "next": question(drill, *serial),
        }))
    }
}

fn question(drill: &mut Drill, serial: u32) -> Value {
    let card = drill.card().map(|card| {
        let position = card.game.position();
        json!({
            "position": view::position(position),
            "moves": view::legal_moves(position),
            "last": card.game.moves().last().copied().map(view::arrow),
            "played": card.mistake.map(|(mv, _)| san(position, mv)),
        })
    });
    json!({ "serial": serial, "card": card, "size": drill.len(), "answered": drill.answered, "atFirstTry": drill.at_first_try })
}

/// With its title.
fn deck(store: &Store, id: DeckName) -> Result<(String, Deck)> {
    let mut deck = if id.is_some() { Deck::empty_repertoire() } else { Deck::default() };
    if let Some(id) = id {
        let Label { name, side } = store.label(Shelf::Repertoires, id)?;
        deck.add_games(&store.read(Shelf::Repertoires, id)?, Some(side.into()), |_| ())?;
        return Ok((format!("{name}, as {}", cinto_movegen::Color::from(side)), deck));
    }
    for folder in store.list(Shelf::Reviews).into_iter().map(|id| store.results(id)) {
        for number in numbers_in(&folder) {
            deck.add_games(
                &read_up_to(&folder.join(format!("{number}.pgn")), MAX_MEBIBYTES)?,
                None,
                |_| (),
            )?;
        }
    }
    Ok(("Mistakes in your reviews".to_owned(), deck))
}
