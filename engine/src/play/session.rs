//! The game itself: taking turns, and carrying out what is typed.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use cinto_movegen::pgn::Step;
use cinto_movegen::{Bitboard, Color, Move, Square};
use cinto_search::Clock;

use super::board::View;
use super::clock::{self, TimeControl};
use super::coach::Coach;
use super::command::{Command, next};
use super::console::{Keyboard, check_output, has_color, say, say_safely};
use super::ending;
use super::explain::{list, name, nobody_to_move, read_move};
use super::opponent::{Decision, Opponent};
use super::players::Players;
use super::setup::Table;
use super::sheet::Sheet;
use super::storage::{self, Safeguard, Saved};
use crate::common::judge::{move_number, numbered, san};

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
        drop(self.room.safeguard.rescue());
        exit.and_then(|exit| check_output().map(|()| exit))
    }

    fn prompt(&self) -> String {
        let us = self.sheet.position().side_to_move();
        match self.question {
            Some(Question::PersonsOffer) => format!("{}, do you accept? (yes or no) ", !us),
            Some(Question::SecondTry) => "Try another move? (yes or no) ".to_owned(),
            _ if self.sheet.ending().is_some() => "> ".to_owned(),
            _ => format!("{us} {} ", move_number(self.sheet.position())),
        }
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
                let mut unsaved = self.room.safeguard.unsaved();
                let path = path.or_else(|| self.saved.as_ref().map(|saved| saved.path.clone()));
                self.saved = Some(storage::save(&self.sheet.to_save(), path, self.saved.as_ref())?);
                *unsaved = None;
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
        *self.room.safeguard.unsaved() = Some(self.sheet.to_save());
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

    fn show(&self) {
        let Sheet { shown, .. } = &self.sheet;
        say(&self.view.draw(shown, Bitboard::EMPTY));
        if let Some((before, mv)) = shown.history().last() {
            say(&format!("Last move: {}", numbered(&before, mv)));
        }
        if let [Some(white), Some(black)] =
            Color::ALL.map(|color| Some(clock::face(self.clock(color)?.remaining)))
        {
            say(&format!("Clocks: White {white}, Black {black}"));
        }
        if !self.announce_ending() && shown.position().in_check() {
            say(&format!("{} is in check.", shown.position().side_to_move()));
        }
        if !self.sheet.is_at_end() {
            say("This is an earlier position. Go 'forward', or play another move from here.");
        }
    }

    fn announce_ending(&self) -> bool {
        let Some(ending) = self.sheet.ending() else { return false };
        say_safely(&format!("{ending} ({}).", self.sheet.record.result()));
        say("Now you can 'review' the game, 'save' it, 'undo', start a 'new' one or 'quit'.");
        true
    }

    fn end(&mut self, winner: Option<Color>) {
        ending::declare(&mut self.sheet.record, winner);
        self.note_change();
        self.announce_ending();
    }

    fn list_moves(&self, from: Option<Square>) -> Result<()> {
        let position = self.sheet.position();
        let mut moves = position.legal_moves();
        if let Some(from) = from {
            if !position.by_color(position.side_to_move()).contains(from) {
                bail!("No moves: {}", nobody_to_move(position, None, Bitboard::of(from)));
            }
            moves.retain(|mv| mv.from() == from);
            ensure!(!moves.is_empty(), "No moves: {} cannot move now", name(position, from));
            say(&self.view.draw(&self.sheet.shown, moves.iter().map(|mv| mv.landing()).collect()));
        }
        say(&format!("Legal moves: {}.", list(position, moves)));
        Ok(())
    }

    fn browse(&mut self, ply: usize, limit: &str) -> Result<()> {
        let ply = ply.min(self.sheet.length());
        ensure!(ply != self.sheet.ply(), "This is the {limit}");
        self.sheet.show_ply(ply);
        self.show();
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
        self.room.opponent.forget(false);
        self.note_change();
        self.go_on();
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

    fn review(&mut self) {
        let reviews = self.room.coach.review(&self.sheet.record.game(), self.players.rating());
        for player in Color::ALL.into_iter().filter(|&color| self.players.is_person(color)) {
            match &reviews[player.index()][..] {
                [] => say(&format!("{player} made no mistake that Cinto can find.")),
                lines => say(&format!("{player}'s worst moves:\n  {}", lines.join("\n  "))),
            }
        }
    }
}
