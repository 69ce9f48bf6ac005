//! The game itself: taking turns, and carrying out what is typed.

mod display;
mod history;

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use cinto_movegen::pgn::Step;
use cinto_movegen::{Color, Move};
use cinto_search::Clock;

use super::board::View;
use super::clock::{self, TimeControl};
use super::coach::Coach;
use super::command::{Command, next};
use super::console::{Keyboard, check_output, has_color, say, say_safely};
use super::ending;
use super::explain::read_move;
use super::opponent::{Decision, Opponent};
use super::players::Players;
use super::safeguard::Safeguard;
use super::setup::Table;
use super::sheet::Sheet;
use super::storage::{self, Saved};
use crate::common::judge::san;

/// What the next line may answer with yes or no.
#[derive(Clone, Copy, PartialEq)]
enum Question {
    /// From the person to move, to the other person.
    PersonsOffer,
    CintosOffer,
    SecondTry,
}

/// How a session ends.
pub enum Exit {
    Quit,
    NewGame,
}

/// What lasts from one game to the next.
pub struct Room {
    pub keyboard: Keyboard,
    pub opponent: Opponent,
    pub coach: Coach,
    pub is_coaching: bool,
    pub safeguard: Safeguard,
}

pub struct Session<'a> {
    room: &'a mut Room,
    sheet: Sheet,
    players: Players,
    time_control: Option<TimeControl>,
    turn_started: Instant,
    view: View,
    saved: Option<Saved>,
    question: Option<Question>,
}

impl<'a> Session<'a> {
    pub fn new(room: &'a mut Room, Table { record, players, saved, time_control }: Table) -> Self {
        let bottom = players.cinto().map_or(Color::White, |cinto| !cinto);
        let (view, turn_started) = (View { bottom, in_color: has_color() }, Instant::now());
        room.opponent.forget(true);
        Self {
            room,
            sheet: Sheet::new(record),
            players,
            time_control,
            turn_started,
            view,
            saved,
            question: None,
        }
    }

    /// However it ends, what is unsaved is saved.
    pub fn run(mut self) -> Result<Exit> {
        if let Players::AgainstCinto { cinto, sparring } = self.players {
            say(&format!("You play {} against Cinto, rated {}.", !cinto, sparring.rating));
        }
        say(
            "Type a move, such as e4, Nf3 or g1f3. 'help' lists the commands, and 'rules' the rules.",
        );
        self.go_on();
        let exit = loop {
            let prompt = self.prompt();
            let command = next(&mut self.room.keyboard, &prompt);
            let has_flagged = command.is_ok() && self.check_flag();
            match command {
                Err(cause) => break Err(cause),
                Ok(Command::Quit) => break Ok(Exit::Quit),
                Ok(Command::New) => break Ok(Exit::NewGame),
                Ok(Command::Move(_)) if has_flagged => {}
                Ok(command) => self
                    .execute(command)
                    .unwrap_or_else(|refusal| say_safely(&format!("{refusal:#}."))),
            }
        };
        self.room.safeguard.unsaved().hand_over();
        exit.and_then(|exit| check_output().map(|()| exit))
    }

    fn execute(&mut self, command: Command) -> Result<()> {
        use Command::*;
        match (self.question, &command) {
            (Some(Question::SecondTry), Answer(true)) => return self.retry(None),
            (Some(Question::SecondTry), Answer(false)) => {
                self.note_change();
                self.go_on();
                return Ok(());
            }
            (Some(Question::SecondTry), Move(_) | Moves(_) | Hint | Draw | Resign | Back(_)) => {
                bail!("Answer yes or no first")
            }
            (Some(_), Draw | Answer(true)) => {
                self.end(None);
                return Ok(());
            }
            (Some(_), Answer(false)) => {
                self.question = None;
                say("The draw is declined.");
                return Ok(());
            }
            (Some(Question::PersonsOffer), _) | (Some(Question::CintosOffer), Back(_)) => {
                self.question = None
            }
            (None, Move(_) | Moves(_) | Hint | Draw | Resign) => self.ensure_turn(&command)?,
            _ => {}
        }
        match command {
            Answer(_) => bail!("Nothing has been offered"),
            Move(text) => self.take_turn(read_move(&self.sheet.shown, &text)?),
            Moves(from) => self.list_moves(from)?,
            Hint => say(&self.room.coach.hint(&self.sheet.shown)),
            Undo => self.undo()?,
            Retry(number) => self.retry(number)?,
            Back(plies) => self.browse(self.sheet.ply().saturating_sub(plies), "start")?,
            Forward(plies) => {
                self.browse(self.sheet.ply().saturating_add(plies), "latest position")?
            }
            Coach(is_on) => {
                self.room.is_coaching = is_on.unwrap_or(!self.room.is_coaching);
                say(["The coach is off.", "The coach is on, and will stop you after a blunder."]
                    [usize::from(self.room.is_coaching)]);
            }
            Flip => {
                self.view.bottom = !self.view.bottom;
                self.show();
            }
            Board => self.show(),
            Draw => self.offer_draw(),
            Resign => self.end(Some(!self.sheet.position().side_to_move())),
            Save(path) => {
                let path = path.or_else(|| self.saved.as_ref().map(|saved| saved.path.clone()));
                let save = || storage::save(&self.sheet.to_save(), path, self.saved.as_ref());
                self.saved = Some(self.room.safeguard.unsaved().replace_by(save)?);
            }
            Review => self.review(),
            Rules => say(include_str!("rules.txt")),
            Help => say(include_str!("help.txt")),
            Skip => bail!("Only a drill has something to skip"),
            New | Quit => {}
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
            self.room.opponent.forget(false);
            self.turn_started = Instant::now();
        }
        self.play(mv);
        let objection = self
            .room
            .is_coaching
            .then(|| self.room.coach.objection(&before, mv, self.players.rating()));
        if let Some(objection) = objection.flatten() {
            say(&format!("Coach: {objection}"));
            self.question = Some(Question::SecondTry);
        } else {
            self.go_on();
        }
    }

    fn play(&mut self, mv: Move) {
        let mut step = Step::of(mv);
        let left = self.clock(self.sheet.position().side_to_move());
        step.comments.extend(left.map(|clock| clock::comment(clock.remaining + clock.increment)));
        self.sheet.play(step);
        self.note_change();
    }

    fn note_change(&mut self) {
        self.players.sign(&mut self.sheet.record);
        self.room.safeguard.unsaved().keep(self.sheet.to_save());
        (self.turn_started, self.question) = (Instant::now(), None);
    }

    /// A side's clock at the place that is shown.
    fn clock(&self, color: Color) -> Option<Clock> {
        let (control, sheet) = (self.time_control?, &self.sheet);
        let is_running = color == sheet.position().side_to_move()
            && sheet.is_at_end()
            && sheet.ending().is_none()
            && self.question != Some(Question::SecondTry);
        let used = if is_running { self.turn_started.elapsed() } else { Duration::ZERO };
        Some(Clock::new(
            control.remaining(&sheet.record, sheet.ply(), color).saturating_sub(used),
            control.increment,
        ))
    }

    /// Ends the game if the side to move has run out of time.
    fn check_flag(&mut self) -> bool {
        let us = self.sheet.position().side_to_move();
        let is_playing = self.sheet.is_at_end() && self.sheet.ending().is_none();
        let has_fallen =
            is_playing && self.clock(us).is_some_and(|clock| clock.remaining.is_zero());
        if has_fallen {
            ending::declare_flag(&mut self.sheet.record, self.sheet.shown.position());
            self.note_change();
            self.announce_ending();
        }
        has_fallen
    }

    /// Lets Cinto move if it is its turn, and shows where that leaves the game.
    fn go_on(&mut self) {
        self.turn_started = Instant::now();
        let mut offers = false;
        if let Players::AgainstCinto { cinto, sparring } = self.players
            && cinto == self.sheet.position().side_to_move()
            && self.sheet.ending().is_none()
        {
            let clock = self.clock(cinto);
            let Decision::Play { mv, offers_draw } =
                self.room.opponent.decide(&self.sheet.shown, sparring, clock)
            else {
                say("Cinto resigns.");
                return self.end(Some(!cinto));
            };
            say(&format!("Cinto plays {}.", san(self.sheet.position(), mv)));
            self.play(mv);
            offers = offers_draw && self.sheet.ending().is_none();
        }
        self.show();
        if offers {
            say("Cinto offers a draw. Type 'yes' to accept, or play on.");
            self.question = Some(Question::CintosOffer);
        }
    }

    fn end(&mut self, winner: Option<Color>) {
        ending::declare(&mut self.sheet.record, winner);
        self.note_change();
        self.announce_ending();
    }

    fn offer_draw(&mut self) {
        let Players::AgainstCinto { sparring, .. } = self.players else {
            self.question = Some(Question::PersonsOffer);
            return say(&format!("{} offers a draw.", self.sheet.position().side_to_move()));
        };
        if self.room.opponent.accepts_draw(&self.sheet.shown, sparring) {
            say("Cinto accepts the draw.");
            self.end(None);
        } else {
            say("Cinto declines the draw, and wants to play on.");
        }
    }
}
