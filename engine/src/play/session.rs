//! The game itself: taking turns, and carrying out what is typed.

use std::io::ErrorKind;

use anyhow::{Result, anyhow, bail, ensure};
use cinto_movegen::pgn::{Record, UNFINISHED};
use cinto_movegen::{Bitboard, Color, Move, MoveError, Position, Square};

use super::board::View;
use super::coach::{Coach, move_number, numbered, san};
use super::command::{Command, parse};
use super::console::{Keyboard, has_color, say, say_safely};
use super::ending;
use super::explain::{explain, name, nobody_to_move};
use super::players::Players;
use super::storage::{self, Safeguard, Saved};

pub struct Session {
    record: Record,
    players: Players,
    coach: Coach,
    view: View,
    safeguard: Safeguard,
    saved: Option<Saved>,
    /// Whether the next line answers an offer by the side to move.
    draw_is_offered: bool,
}

impl Session {
    pub fn new(mut record: Record, players: Players, saved: Option<Saved>) -> Result<Self> {
        if record.result() == UNFINISHED && record.game.outcome().is_some() {
            ending::follow_the_rules(&mut record);
        }
        let bottom = players.cinto().map_or(Color::White, |cinto| !cinto);
        Ok(Self {
            record,
            players,
            coach: Coach::new()?,
            view: View { bottom, in_color: has_color() },
            safeguard: Safeguard::install()?,
            saved,
            draw_is_offered: false,
        })
    }

    pub fn run(mut self) -> Result<()> {
        let mut keyboard = Keyboard::new()?;
        if let Players::AgainstCinto { cinto, sparring } = self.players {
            say(&format!("You play {} against Cinto, rated {}.", !cinto, sparring.rating));
        }
        say(
            "Type a move, such as e4, Nf3 or g1f3. 'help' lists the commands, and 'rules' the rules.",
        );
        self.go_on();
        let result = loop {
            let command = match keyboard.ask(&self.prompt()) {
                Ok(Some(line)) => parse(&line),
                Ok(None) => break Ok(()),
                Err(cause) if cause.kind() == ErrorKind::InvalidData => {
                    Some(Err(format!("Not read: {cause}.")))
                }
                Err(cause) => break Err(cause.into()),
            };
            match command {
                Some(Ok(Command::Quit)) => break Ok(()),
                Some(Ok(command)) => {
                    self.execute(command)
                        .unwrap_or_else(|refusal| say_safely(&format!("{refusal:#}.")));
                }
                Some(Err(refusal)) => say_safely(&refusal),
                None => {}
            }
        };
        drop(self.safeguard.rescue());
        result
    }

    fn position(&self) -> &Position {
        self.record.game.position()
    }

    fn is_over(&self) -> bool {
        ending::describe(&self.record).is_some()
    }

    fn prompt(&self) -> String {
        let us = self.position().side_to_move();
        match () {
            () if self.is_over() => "> ".to_owned(),
            () if self.draw_is_offered => format!("{}, do you accept? (yes or no) ", !us),
            () => format!("{us} {} ", move_number(self.position())),
        }
    }

    fn execute(&mut self, command: Command) -> Result<()> {
        let needs_game = matches!(
            command,
            Command::Move(_) | Command::Moves(_) | Command::Hint | Command::Draw | Command::Resign
        );
        ensure!(!(needs_game && self.is_over()), "The game is over; 'undo' would reopen it");
        let was_offered = std::mem::take(&mut self.draw_is_offered);
        match command {
            Command::Draw | Command::Answer(true) if was_offered => self.end(None),
            Command::Answer(_) if was_offered => say("The draw is declined."),
            Command::Answer(_) => bail!("Nothing has been offered"),
            Command::Move(text) => {
                self.play(self.read_move(&text)?);
                self.go_on();
            }
            Command::Moves(from) => self.list_moves(from)?,
            Command::Hint => self.hint(),
            Command::Undo => self.undo()?,
            Command::Flip => {
                self.view.bottom = !self.view.bottom;
                self.show();
            }
            Command::Board => self.show(),
            Command::Draw => self.offer_draw(),
            Command::Resign => self.end(Some(!self.position().side_to_move())),
            Command::Save(path) => {
                let mut unsaved = self.safeguard.unsaved();
                let path = path.or_else(|| self.saved.as_ref().map(|saved| saved.path.clone()));
                self.saved = Some(storage::save(&self.record, path, self.saved.as_ref())?);
                *unsaved = None;
            }
            Command::Review => self.review(),
            Command::Rules => say(include_str!("rules.txt")),
            Command::Help => say(include_str!("help.txt")),
            Command::Quit => {}
        }
        Ok(())
    }

    fn read_move(&self, text: &str) -> Result<Move> {
        let mv = self.position().parse_san(text).map_err(|error| match error {
            MoveError::Ambiguous(moves) => {
                anyhow!("{text} is ambiguous. Type one of {}", self.list(moves))
            }
            _ => anyhow!("{text} is illegal: {}", explain(&self.record.game, text)),
        })?;
        // Whoever means to capture on an empty square has misread the board.
        ensure!(
            !text.contains(['x', 'X']) || self.position().captured(mv).is_some(),
            "There is nothing to capture on {}. To move there anyway, type {}",
            mv.landing(),
            san(self.position(), mv)
        );
        Ok(mv)
    }

    fn list(&self, moves: impl IntoIterator<Item = Move>) -> String {
        let mut names: Vec<String> = moves.into_iter().map(|mv| san(self.position(), mv)).collect();
        names.sort();
        names.join(", ")
    }

    fn play(&mut self, mv: Move) {
        self.record.game.play(mv).expect("the move is legal");
        ending::follow_the_rules(&mut self.record);
        self.note_change();
    }

    fn note_change(&mut self) {
        self.players.sign(&mut self.record);
        *self.safeguard.unsaved() = Some(self.record.clone());
    }

    /// Lets Cinto move if it is its turn, and shows where that leaves the game.
    fn go_on(&mut self) {
        if let Players::AgainstCinto { cinto, sparring } = self.players
            && cinto == self.position().side_to_move()
            && !self.is_over()
            && let Some(mv) = self.coach.spar(&self.record.game, sparring)
        {
            say(&format!("Cinto plays {}.", san(self.position(), mv)));
            self.play(mv);
        }
        self.show();
    }

    fn show(&self) {
        say(&self.view.draw(&self.record.game, Bitboard::EMPTY));
        if let Some((before, mv)) = self.record.game.history().last() {
            say(&format!("Last move: {}", numbered(&before, mv)));
        }
        if !self.announce_ending() && self.position().in_check() {
            say(&format!("{} is in check.", self.position().side_to_move()));
        }
    }

    fn announce_ending(&self) -> bool {
        let Some(ending) = ending::describe(&self.record) else { return false };
        say_safely(&format!("{ending} ({}).", self.record.result()));
        say("Now you can 'review' the game, 'save' it, 'undo' or 'quit'.");
        true
    }

    fn end(&mut self, winner: Option<Color>) {
        ending::declare(&mut self.record, winner);
        self.note_change();
        self.announce_ending();
    }

    fn list_moves(&self, from: Option<Square>) -> Result<()> {
        let position = self.position();
        let mut moves = position.legal_moves();
        if let Some(from) = from {
            if !position.by_color(position.side_to_move()).contains(from) {
                bail!("No moves: {}", nobody_to_move(position, None, Bitboard::of(from)));
            }
            moves.retain(|mv| mv.from() == from);
            ensure!(!moves.is_empty(), "No moves: {} cannot move now", name(position, from));
            say(&self.view.draw(&self.record.game, moves.iter().map(|mv| mv.landing()).collect()));
        }
        say(&format!("Legal moves: {}.", self.list(moves)));
        Ok(())
    }

    fn hint(&mut self) {
        if let Some(mv) = self.coach.hint(&self.record.game) {
            let position = self.position();
            let (text, mover) = (san(position, mv), name(position, mv.from()));
            say(&format!("Hint: {text}, which moves {mover} to {}.", mv.landing()));
        }
    }

    /// Goes back to a person's last decision: a move, or to end the game.
    fn undo(&mut self) -> Result<()> {
        let game = &self.record.game;
        if !self.is_over() || game.outcome().is_some() {
            let by_person =
                |(position, _): (Position, _)| self.players.is_person(position.side_to_move());
            let turns: Vec<bool> = game.history().map(by_person).collect();
            let Some(ply) = turns.iter().rposition(|&by_person| by_person) else {
                bail!("There is no move to take back");
            };
            for _ in ply..turns.len() {
                self.record.game.undo();
            }
        }
        ending::follow_the_rules(&mut self.record);
        self.note_change();
        self.go_on();
        Ok(())
    }

    fn offer_draw(&mut self) {
        if self.players.cinto().is_none() {
            self.draw_is_offered = true;
            say(&format!("{} offers a draw.", self.position().side_to_move()));
        } else if self.coach.accepts_draw(&self.record.game) {
            say("Cinto accepts the draw.");
            self.end(None);
        } else {
            say("Cinto declines the draw, and wants to play on.");
        }
    }

    fn review(&mut self) {
        for player in Color::ALL.into_iter().filter(|&color| self.players.is_person(color)) {
            match &self.coach.review(&self.record.game, player)[..] {
                [] => say(&format!("{player} made no mistake that Cinto can find.")),
                lines => say(&format!("{player}'s worst moves:\n  {}", lines.join("\n  "))),
            }
        }
    }
}
