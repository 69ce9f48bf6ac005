//! The rules of a practice game: taking turns, the clock, offers and going back.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use cinto_movegen::pgn::{Record, Step};
use cinto_movegen::{Bitboard, Color, Game, Move, Square};
use cinto_search::Clock;

use super::clock::{self, TimeControl};
use super::coach::Coach;
use super::ending;
use super::events::{Command, Event, Question};
use super::explain::{name, nobody_to_move, read_move};
use super::opponent::{Decision, Opponent};
use super::players::Players;
use super::setup::route_of;
use super::sheet::Sheet;
use crate::openings::{Book, Route};

/// A game that is ready to begin.
pub struct Table {
    pub record: Record,
    pub players: Players,
    pub time_control: Option<TimeControl>,
}

/// One game after another, with the same opponent and coach.
pub struct Practice {
    opponent: Opponent,
    coach: Coach,
    pub is_coaching: bool,
    /// A move that the coach has not seen yet, and the game before it.
    unseen: Option<(Game, Move)>,
    pub sheet: Sheet,
    pub players: Players,
    pub time_control: Option<TimeControl>,
    pub question: Option<Question>,
    turn_started: Instant,
    /// What has come of the command in hand so far.
    events: Vec<Event>,
}

impl Practice {
    pub fn new(book: Option<Book>, is_coaching: bool) -> Result<Self> {
        Ok(Self {
            opponent: Opponent::new(book)?,
            coach: Coach::new()?,
            is_coaching,
            unseen: None,
            sheet: Sheet::new(Record::default()),
            players: Players::TwoPeople,
            time_control: None,
            question: None,
            turn_started: Instant::now(),
            events: Vec::new(),
        })
    }

    pub fn begin(&mut self, Table { record, players, time_control }: Table) -> Vec<Event> {
        self.opponent.route = route_of(&record);
        (self.sheet, self.players, self.time_control) = (Sheet::new(record), players, time_control);
        (self.unseen, self.question) = (None, None);
        self.opponent.forget(true);
        self.go_on();
        std::mem::take(&mut self.events)
    }

    /// The opening that has been asked for, while the game is on its way there.
    pub fn heading(&self) -> Option<&Route> {
        self.opponent.route.as_ref().filter(|route| !route.moves(&self.sheet.shown).is_empty())
    }

    /// Whether it waits for [`Command::Reply`]. A move is shown and saved first, as a reply takes time.
    pub fn owes_reply(&self) -> bool {
        self.unseen.is_some() || self.is_cintos_turn() && self.question.is_none()
    }

    fn is_cintos_turn(&self) -> bool {
        let is_playing = self.sheet.is_at_end() && self.sheet.ending().is_none();
        is_playing && !self.players.is_person(self.sheet.position().side_to_move())
    }

    pub fn execute(&mut self, command: Command) -> Vec<Event> {
        if self.owes_reply() && !matches!(command, Command::Wait | Command::Undo) {
            self.reply();
        }
        let is_too_late = self.check_flag() && matches!(command, Command::Move(_));
        if !is_too_late && let Err(refusal) = self.carry_out(command) {
            self.events.push(Event::Refused(refusal));
        }
        std::mem::take(&mut self.events)
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        use Command::*;
        match (self.question, &command) {
            (Some(Question::SecondTry), Answer(true)) => return self.retry(None),
            (Some(Question::SecondTry), Answer(false)) => {
                self.note_change();
                self.go_on();
                return Ok(());
            }
            (
                Some(Question::SecondTry),
                Move(_) | Moves(_) | Hint | Threat | Draw | Resign | Back(_),
            ) => {
                bail!("Answer yes or no first")
            }
            (Some(_), Draw | Answer(true)) => {
                self.end(None);
                return Ok(());
            }
            (Some(_), Answer(false)) => {
                self.question = None;
                self.events.push(Event::OfferDeclined);
                return Ok(());
            }
            (Some(Question::PersonsOffer), Reply | Wait) => {}
            (Some(Question::PersonsOffer), _) | (Some(Question::CintosOffer), Back(_)) => {
                self.question = None
            }
            (None, Move(_) | Moves(_) | Hint | Threat | Draw | Resign) => {
                self.ensure_turn(&command)?
            }
            _ => {}
        }
        match command {
            Answer(_) => bail!("Nothing has been offered"),
            Move(text) => self.take_turn(read_move(&self.sheet.shown, &text)?),
            Moves(from) => self.list_moves(from)?,
            Hint => {
                let (hint, text) = self.coach.hint(&self.sheet.shown);
                self.events.push(Event::Hint(hint, text));
            }
            Threat => self.events.push(Event::Threat(self.coach.threat(&self.sheet.shown))),
            Undo => self.undo()?,
            Retry(number) => self.retry(number)?,
            Back(plies) => self.browse(self.sheet.ply().saturating_sub(plies), "start")?,
            Forward(plies) => {
                self.browse(self.sheet.ply().saturating_add(plies), "latest position")?
            }
            Coach(is_on) => {
                self.is_coaching = is_on.unwrap_or(!self.is_coaching);
                self.events.push(Event::CoachSwitched { is_on: self.is_coaching });
            }
            Draw => self.offer_draw(),
            Resign => self.end(Some(!self.sheet.position().side_to_move())),
            Review => self.review(),
            Reply | Wait => {}
        }
        Ok(())
    }

    fn ensure_turn(&self, command: &Command) -> Result<()> {
        let sheet = &self.sheet;
        ensure!(sheet.ending().is_none(), "The game is over; 'undo' would reopen it");
        let ends_game = matches!(command, Command::Draw | Command::Resign);
        ensure!(!ends_game || sheet.is_at_end(), "This is an earlier position; go 'forward' first");
        let is_ours = self.players.is_person(sheet.position().side_to_move());
        ensure!(
            is_ours || !matches!(command, Command::Move(_)),
            "It was Cinto's turn here; go 'back' or 'forward'"
        );
        Ok(())
    }

    fn take_turn(&mut self, mv: Move) {
        let before = self.sheet.shown.clone();
        if !self.sheet.is_at_end() {
            self.opponent.forget(false);
            self.turn_started = Instant::now();
        }
        self.play(mv);
        self.unseen = self.is_coaching.then_some((before, mv));
        self.go_on();
    }

    fn play(&mut self, mv: Move) {
        let mut step = Step::of(mv);
        let left =
            self.clock_after(self.sheet.position().side_to_move(), self.turn_started.elapsed());
        step.comments.extend(left.map(|clock| clock::comment(clock.remaining + clock.increment)));
        self.sheet.play(step);
        self.note_change();
    }

    fn note_change(&mut self) {
        self.players.sign(&mut self.sheet.record);
        self.events.push(Event::RecordChanged);
        (self.turn_started, self.question, self.unseen) = (Instant::now(), None, None);
    }

    /// The side whose clock runs. Cinto's does only while it thinks.
    pub fn running_clock(&self) -> Option<Color> {
        let is_playing = self.sheet.is_at_end() && self.sheet.ending().is_none();
        let is_waiting = self.owes_reply() || self.question == Some(Question::SecondTry);
        (is_playing && !is_waiting).then(|| self.sheet.position().side_to_move())
    }

    /// A side's clock at the place that is shown.
    pub fn clock(&self, color: Color) -> Option<Clock> {
        let is_last = self.sheet.is_at_end() && color == self.sheet.position().side_to_move();
        if is_last && ending::is_on_time(&self.sheet.record) {
            return self.clock_after(color, Duration::MAX);
        }
        let is_running = self.running_clock() == Some(color);
        self.clock_after(
            color,
            if is_running { self.turn_started.elapsed() } else { Duration::ZERO },
        )
    }

    fn clock_after(&self, color: Color, used: Duration) -> Option<Clock> {
        let (control, sheet) = (self.time_control?, &self.sheet);
        Some(Clock::new(
            control.remaining(&sheet.record, sheet.ply(), color).saturating_sub(used),
            control.increment,
        ))
    }

    /// Ends the game if the side to move has run out of time.
    fn check_flag(&mut self) -> bool {
        let running = self.running_clock().and_then(|side| self.clock(side));
        let has_fallen = running.is_some_and(|clock| clock.remaining.is_zero());
        if has_fallen {
            ending::declare_flag(&mut self.sheet.record, self.sheet.shown.position());
            self.note_change();
            self.events.push(Event::GameEnded);
        }
        has_fallen
    }

    /// Shows where the game stands, unless a reply is still to come.
    fn go_on(&mut self) {
        self.turn_started = Instant::now();
        self.events.extend((!self.owes_reply()).then_some(Event::PositionChanged));
    }

    fn reply(&mut self) {
        if let Some(objection) =
            self.unseen.take().and_then(|(game, mv)| self.coach.objection(&game, mv))
        {
            self.events.push(Event::Objection(objection));
            return self.ask(Question::SecondTry);
        }
        self.turn_started = Instant::now();
        let mut offers = false;
        if let Players::AgainstCinto { cinto, sparring } = self.players
            && self.is_cintos_turn()
        {
            let clock = self.clock(cinto);
            let Decision::Play { mv, offers_draw } =
                self.opponent.decide(&self.sheet.shown, sparring, clock, &mut self.events)
            else {
                self.events.push(Event::CintoResigned);
                return self.end(Some(!cinto));
            };
            self.events.push(Event::CintoMoved(*self.sheet.position(), mv));
            self.play(mv);
            offers = offers_draw && self.sheet.ending().is_none();
        }
        self.events.push(Event::PositionChanged);
        if offers {
            self.ask(Question::CintosOffer);
        }
    }

    fn ask(&mut self, question: Question) {
        self.question = Some(question);
        self.events.push(Event::Asked(question));
    }

    fn end(&mut self, winner: Option<Color>) {
        ending::declare(&mut self.sheet.record, winner);
        self.note_change();
        self.events.push(Event::GameEnded);
    }

    fn offer_draw(&mut self) {
        let Players::AgainstCinto { sparring, .. } = self.players else {
            return self.ask(Question::PersonsOffer);
        };
        let accepts = self.opponent.accepts_draw(&self.sheet.shown, sparring);
        self.events.push(Event::CintoAnsweredOffer { accepts });
        if accepts {
            self.end(None);
        }
    }

    fn list_moves(&mut self, from: Option<Square>) -> Result<()> {
        let position = self.sheet.position();
        let mut moves = position.legal_moves();
        if let Some(from) = from {
            if !position.by_color(position.side_to_move()).contains(from) {
                bail!("No moves: {}", nobody_to_move(position, None, Bitboard::of(from)));
            }
            moves.retain(|mv| mv.from() == from);
            ensure!(!moves.is_empty(), "No moves: {} cannot move now", name(position, from));
        }
        self.events.push(Event::LegalMoves(from, moves.into()));
        Ok(())
    }

    fn review(&mut self) {
        let reviews = self.coach.review(&self.sheet.record.game());
        let own = Color::ALL.into_iter().zip(reviews).filter(|it| self.players.is_person(it.0));
        self.events.extend(own.map(|(player, lines)| Event::Reviewed(player, lines)));
    }

    fn browse(&mut self, ply: usize, limit: &str) -> Result<()> {
        let ply = ply.min(self.sheet.length());
        ensure!(ply != self.sheet.ply(), "This is the {limit}");
        self.sheet.show_ply(ply);
        self.events.push(Event::PositionChanged);
        Ok(())
    }

    /// Goes back to a person's last decision: a move, or to end the game.
    fn undo(&mut self) -> Result<()> {
        self.sheet.show_ply(self.sheet.length());
        let was_declared = self.sheet.ending().is_some() && self.sheet.shown.outcome().is_none();
        let last = self.sheet.find_back(|mover, _| self.players.is_person(mover));
        let ply = was_declared.then_some(self.sheet.length()).or(last);
        self.rewind(ply.context("There is no move to take back")?, false);
        Ok(())
    }

    /// Goes back to a person's move of this number, or else the last, and keeps what was played.
    fn retry(&mut self, wanted: Option<u32>) -> Result<()> {
        if wanted.is_some() {
            self.sheet.show_ply(self.sheet.length());
        }
        let ply = self.sheet.find_back(|mover, number| {
            self.players.is_person(mover) && wanted.is_none_or(|wanted| wanted == number)
        });
        self.rewind(ply.context("There is no such move of yours to try again")?, true);
        Ok(())
    }

    fn rewind(&mut self, ply: usize, keeps: bool) {
        self.sheet.cut(ply, keeps);
        self.opponent.forget(false);
        self.note_change();
        self.go_on();
    }
}
