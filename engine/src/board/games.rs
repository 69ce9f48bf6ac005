//! Games that are played on the board. A game's file is the truth, and is written before any answer.

use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow, ensure};
use cinto_files::{Lock, locked, write_whole};
use cinto_movegen::pgn::{self, Line, Record};
use cinto_movegen::{Color, Position, Variant};
use cinto_search::Sparring;
use serde::Deserialize;
use serde_json::{Value, json};

use super::analysis::notation;
use super::store::{Id, Shelf, Side, Store};
use crate::openings::Route;
use crate::page::view;
use crate::practice::clock::TimeControl;
use crate::practice::players::Players;
use crate::practice::setup::{Odds, Start, new_record, set_route};
use crate::practice::{Command, Event, Hint, Practice, Question, Remark, Table, ending};
use crate::review::san;

/// Each has two engines. One more is read from its file again when it is wanted.
const MAX_OPEN_GAMES: usize = 4;
const LISTED_GAMES: usize = 200;
/// The tag of a game in which the coach is on.
const COACH: &str = "CintoCoach";

#[derive(Deserialize)]
pub struct Terms {
    /// Cinto's. Without one, two people play.
    rating: Option<u32>,
    /// The person's. Without one, it is drawn.
    side: Option<Side>,
    clock: Option<String>,
    start: Beginning,
    /// The one that Cinto heads for.
    opening: Option<String>,
    coach: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Beginning {
    Usual,
    Chess960,
    Odds(Odds),
    Fen(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Look,
    Reply,
    Move(String),
    Hint,
    Threat,
    Undo,
    Draw,
    Resign,
    Answer(bool),
    Coach(bool),
}

struct Seat {
    practice: Practice,
    /// The file, as this last read or wrote it.
    text: Vec<u8>,
    /// What the open question is about, for a page that comes later.
    objection: Option<Value>,
}

#[derive(Default)]
pub struct Games {
    /// The one that was used last comes last.
    open: Mutex<Vec<(Id, Arc<Mutex<Seat>>)>>,
}

impl Games {
    pub fn list(store: &Store) -> Result<Value> {
        let describe = |id| {
            let record = store.read(Shelf::Games, id).and_then(|text| parse(&text));
            let title = record.as_ref().map_or_else(|cause| format!("{cause:#}"), view::title);
            let moves = record.as_ref().map_or(0, |it| it.line.steps.len().div_ceil(2));
            let is_over = record.as_ref().map_or(true, |it| ending::describe(it).is_some());
            json!({ "id": id, "title": title, "moves": moves, "isOver": is_over })
        };
        Ok(store.list(Shelf::Games).into_iter().take(LISTED_GAMES).map(describe).collect())
    }

    pub fn create(store: &Store, terms: &Terms) -> Result<Id> {
        let person = terms.side.map_or_else(|| Color::ALL[rand::random_range(0..2)], Color::from);
        let (lowest, highest) = Sparring::RATINGS.into_inner();
        let is_rated = terms.rating.is_none_or(|rating| Sparring::RATINGS.contains(&rating));
        ensure!(is_rated, "The rating must be from {lowest} to {highest}");
        let against =
            |rating| Players::AgainstCinto { cinto: !person, sparring: Sparring::new(rating) };
        let players = terms.rating.map_or(Players::TwoPeople, against);
        let mut record = new_record(match &terms.start {
            Beginning::Usual | Beginning::Odds(_) => Start::Usual,
            Beginning::Chess960 => Start::Chess960(rand::random_range(0..960)),
            Beginning::Fen(fen) => Start::Fen(fen),
        })?;
        match &terms.start {
            Beginning::Odds(odds) => {
                record.start = odds.given_by(players.cinto().unwrap_or(Color::White))
            }
            Beginning::Fen(fen) => {
                let notes = Position::castling_notes(fen, Variant::Standard);
                record.line.comments.extend(notes.into_iter().map(Vec::from));
            }
            _ => {}
        }
        if let Some(clock) = &terms.clock {
            TimeControl::parse(clock)
                .map_err(|cause| anyhow!("The clock is {cause}"))?
                .sign(&mut record);
        }
        if let Some(request) = &terms.opening {
            set_route(&mut record, &Route::find(request)?);
        }
        players.sign(&mut record);
        set_coach(&mut record, terms.coach);
        let _lock = Lock::beside(&store.path(Shelf::Games, 0))?;
        let id = store.list(Shelf::Games).into_iter().max().unwrap_or(0).saturating_add(1);
        write_whole(&store.path(Shelf::Games, id), &[&record.to_bytes()])?;
        Ok(id)
    }

    /// A page says which revision of the game it shows, so that it cannot act on one that it has not seen.
    pub fn act(
        &self,
        store: &Store,
        id: Id,
        revision: Option<u32>,
        action: Action,
    ) -> Result<Value> {
        let (path, seat) = (store.path(Shelf::Games, id), self.seat(store, id)?);
        let (mut seat, _lock) = (locked(&seat), Lock::beside(&path)?);
        seat.follow(store.read(Shelf::Games, id)?)?;
        let is_stale = revision != Some(seat.revision());
        let command = match action {
            Action::Look => Command::Wait,
            _ if is_stale => Command::Wait,
            Action::Reply => Command::Reply,
            Action::Move(ref text) => Command::Move(notation(text)?),
            Action::Hint => Command::Hint,
            Action::Threat => Command::Threat,
            Action::Undo => Command::Undo,
            Action::Draw => Command::Draw,
            Action::Resign => Command::Resign,
            Action::Answer(is_yes) => Command::Answer(is_yes),
            Action::Coach(is_on) => Command::Coach(Some(is_on)),
        };
        let events = seat.practice.execute(command);
        if events.iter().any(|it| matches!(it, Event::RecordChanged | Event::CoachSwitched { .. }))
        {
            let mut record = seat.practice.sheet.to_save();
            set_coach(&mut record, seat.practice.is_coaching);
            // If this fails, the game is read again, so that it shows no move that is not saved.
            seat.text.clear();
            let text = record.to_bytes();
            write_whole(&path, &[&text])?;
            seat.text = text;
        }
        let mut remarks: Vec<_> =
            events.into_iter().filter_map(|event| seat.remark(event)).collect();
        if is_stale && !matches!(action, Action::Look | Action::Reply) {
            remarks.push(
                json!({ "text": "The game has gone on in another window. This is how it stands." }),
            );
        }
        Ok(seat.describe(remarks))
    }

    fn seat(&self, store: &Store, id: Id) -> Result<Arc<Mutex<Seat>>> {
        ensure!(store.path(Shelf::Games, id).exists(), "There is no game {id}");
        let mut open = locked(&self.open);
        let seat = match open.iter().position(|&(other, _)| other == id) {
            Some(place) => open.remove(place).1,
            None => {
                let practice = Practice::new(None, false)?;
                Arc::new(Mutex::new(Seat { practice, text: Vec::new(), objection: None }))
            }
        };
        open.push((id, Arc::clone(&seat)));
        if open.len() > MAX_OPEN_GAMES {
            // A clock that runs would begin its turn again.
            let is_idle = |seat: &Mutex<Seat>| {
                seat.try_lock().is_ok_and(|it| {
                    it.practice.time_control.and(it.practice.running_clock()).is_none()
                })
            };
            let idle = open[..MAX_OPEN_GAMES].iter().position(|(_, seat)| is_idle(seat));
            open.remove(idle.unwrap_or(0));
        }
        Ok(seat)
    }
}

fn parse(text: &[u8]) -> Result<Record> {
    let mut games = pgn::read(text)?;
    ensure!(games.len() == 1, "The game's file no longer holds one game");
    let record = games.remove(0)?;
    ensure!(record.game().moves().len() == record.line.steps.len(), "The game has a null move");
    Ok(record)
}

fn set_coach(record: &mut Record, is_on: bool) {
    if is_on { record.set_tag(COACH, "on") } else { record.remove_tag(COACH) }
}

impl Seat {
    /// Takes the game from its file, if somebody else has written that.
    fn follow(&mut self, text: Vec<u8>) -> Result<()> {
        if text != self.text || text.is_empty() {
            let record = parse(&text)?;
            self.practice.is_coaching = record.tag(COACH).is_some();
            let players = Players::of(&record).unwrap_or(Players::TwoPeople);
            self.practice.begin(Table { players, time_control: TimeControl::of(&record), record });
            self.text = text;
        }
        Ok(())
    }

    fn revision(&self) -> u32 {
        crc32fast::hash(&self.text) ^ self.practice.question.map_or(0, |it| it as u32 + 1)
    }

    fn remark(&mut self, event: Event) -> Option<Value> {
        let warning = |Remark { text, mv }| json!({ "text": text, "danger": mv.map(view::arrow) });
        let text = match event {
            Event::Hint(Hint::Idea, text) => text + " Ask again for the piece.",
            Event::Hint(Hint::Piece(square), text) => {
                return Some(
                    json!({ "text": text + " Ask again for the move.", "star": square.to_string() }),
                );
            }
            Event::Hint(Hint::Move(mv), text) => {
                return Some(json!({ "text": text, "advice": view::arrow(mv) }));
            }
            Event::Threat(threat) => return Some(warning(threat)),
            Event::Objection(objection) => {
                self.objection = Some(warning(objection));
                return None;
            }
            Event::CintoMoved(position, mv) => format!("Cinto plays {}.", san(&position, mv)),
            Event::LeftOpening => "That leads to another opening.".to_owned(),
            Event::CintoResigned => "Cinto resigns.".to_owned(),
            Event::CintoAnsweredOffer { accepts: false } => "Cinto declines the draw.".to_owned(),
            Event::OfferDeclined => "The draw is declined.".to_owned(),
            Event::Refused(cause) => format!("{cause:#}."),
            _ => return None,
        };
        Some(json!({ "text": text }))
    }

    fn describe(&self, mut remarks: Vec<Value>) -> Value {
        let (practice, record) = (&self.practice, &self.practice.sheet.record);
        let (position, ending) = (practice.sheet.position(), practice.sheet.ending());
        let is_objecting = practice.question == Some(Question::SecondTry);
        remarks.extend(self.objection.clone().filter(|_| is_objecting));
        let way = practice.heading().map(|route| format!("Cinto heads for {route}."));
        remarks.extend(way.map(|text| json!({ "text": text })));
        let may_move = !practice.owes_reply() && !is_objecting && ending.is_none();
        let question = practice.question.map(|question| match question {
            Question::PersonsOffer => "A draw is offered. Do both players agree?",
            Question::CintosOffer => "Cinto offers a draw. Do you accept?",
            Question::SecondTry => "Would you like to try another move?",
        });
        let clock = |color| Some(practice.clock(color)?.remaining.as_millis() as u64);
        json!({
            "revision": self.revision(),
            "players": Color::ALL.map(|color| view::player(record, color)),
            "person": practice.players.cinto().map(|cinto| view::side(!cinto)),
            "start": view::position(&record.start),
            "steps": view::steps(&Line::of(record.game().moves().iter().copied()), record.start),
            "moves": may_move.then(|| view::legal_moves(position)),
            "owesReply": practice.owes_reply(),
            "question": question,
            "ending": ending.filter(|_| !is_objecting && !practice.owes_reply()),
            "clocks": Color::ALL.map(clock),
            "running": practice.running_clock().map(view::side),
            "coach": practice.is_coaching,
            "remarks": remarks,
        })
    }
}
