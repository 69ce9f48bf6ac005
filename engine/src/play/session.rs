//! A practice game in the terminal: what is typed becomes commands, and events become sentences.

use std::path::PathBuf;

use anyhow::Result;
use cinto_movegen::{Bitboard, Color};

use super::board::View;
use super::command::{Typed, next};
use super::console::{Keyboard, check_output, has_color, say, say_safely};
use super::rules;
use super::safeguard::{Rescue, Safeguard};
use crate::practice::explain::list;
use crate::practice::players::Players;
use crate::practice::storage::{self, Saved};
use crate::practice::{Command, Event, Hint, Practice, Question, Table, clock};
use crate::review::{move_number, numbered, san};

pub struct Session<'a> {
    practice: &'a mut Practice,
    safeguard: &'a Safeguard,
    /// The game's place in a file, if Cinto has saved it before.
    saved: Option<Saved>,
    view: View,
}

impl<'a> Session<'a> {
    pub fn new(practice: &'a mut Practice, safeguard: &'a Safeguard, saved: Option<Saved>) -> Self {
        Self {
            practice,
            safeguard,
            saved,
            view: View { bottom: Color::White, in_color: has_color() },
        }
    }

    /// Plays one game, and says whether the person wants another. However it ends, it is saved.
    pub fn run(mut self, keyboard: &mut Keyboard, table: Table) -> Result<bool> {
        if let Players::AgainstCinto { cinto, sparring } = table.players {
            say(&format!("You play {} against Cinto, rated {}.", !cinto, sparring.rating));
            self.view.bottom = !cinto;
        }
        say(
            "Type a move, such as e4, Nf3 or g1f3. 'help' lists the commands, and 'rules' the rules.",
        );
        let events = self.practice.begin(table);
        self.practice.heading().iter().for_each(|route| say(&format!("Cinto heads for {route}.")));
        self.follow(events);
        let wants_another = loop {
            let typed = match next(keyboard, &prompt(self.practice)) {
                Ok(typed) => typed,
                Err(cause) => break Err(cause),
            };
            let command =
                if let Typed::Game(command) = &typed { command.clone() } else { Command::Wait };
            let events = self.practice.execute(command);
            self.follow(events);
            match typed {
                Typed::Game(_) => {}
                Typed::Quit => break Ok(false),
                Typed::New => break Ok(true),
                Typed::Save(path) => {
                    self.save(path).unwrap_or_else(|cause| say_safely(&format!("{cause:#}.")))
                }
                Typed::Flip => {
                    self.view.bottom = !self.view.bottom;
                    show(self.practice, &self.view);
                }
                Typed::Board => show(self.practice, &self.view),
                Typed::Rules(topic) => rules::explain(topic.as_deref()),
                Typed::Help => say(include_str!("help.txt")),
                Typed::Skip => say("Only a drill has something to skip."),
            }
        };
        tell_rescue(self.safeguard.unsaved().hand_over());
        wants_another.and_then(|wants| check_output().map(|()| wants))
    }

    /// Tells what has happened, and then any reply to it.
    fn follow(&mut self, events: Vec<Event>) {
        if events.iter().any(|event| matches!(event, Event::RecordChanged)) {
            self.safeguard.unsaved().keep(self.practice.sheet.to_save());
        }
        events.into_iter().for_each(|event| tell(self.practice, &self.view, event));
        if self.practice.owes_reply() {
            let events = self.practice.execute(Command::Reply);
            self.follow(events);
        }
    }

    fn save(&mut self, path: Option<PathBuf>) -> Result<()> {
        let path = path.or_else(|| self.saved.as_ref().map(|saved| saved.path.clone()));
        let save = || storage::save(&self.practice.sheet.to_save(), path, self.saved.as_ref());
        let (saved, earlier_games) = self.safeguard.unsaved().replace_by(save)?;
        let place = (earlier_games > 0).then(|| format!(", as game {}", earlier_games + 1));
        say_safely(&format!(
            "The game is saved in {}{}.",
            saved.path.display(),
            place.unwrap_or_default()
        ));
        self.saved = Some(saved);
        Ok(())
    }
}

fn prompt(practice: &Practice) -> String {
    let position = practice.sheet.position();
    match practice.question {
        Some(Question::PersonsOffer) => {
            format!("{}, do you accept? (yes or no) ", !position.side_to_move())
        }
        Some(Question::SecondTry) => "Try another move? (yes or no) ".to_owned(),
        _ if practice.sheet.ending().is_some() => "> ".to_owned(),
        _ => format!("{} {} ", position.side_to_move(), move_number(position)),
    }
}

fn tell(practice: &Practice, view: &View, event: Event) {
    let position = practice.sheet.position();
    match event {
        Event::PositionChanged => show(practice, view),
        Event::GameEnded => _ = announce_ending(practice),
        Event::CintoMoved(before, mv) => say(&format!("Cinto plays {}.", san(&before, mv))),
        Event::CintoResigned => say("Cinto resigns."),
        Event::LeftOpening => say("That leads to another opening."),
        Event::LeftBook => say("The game has left the book."),
        Event::Asked(Question::PersonsOffer) => {
            say(&format!("{} offers a draw.", position.side_to_move()))
        }
        Event::Asked(Question::CintosOffer) => {
            say("Cinto offers a draw. Type 'yes' to accept, or play on.")
        }
        Event::RecordChanged => {}
        // The prompt asks it.
        Event::Asked(Question::SecondTry) => {}
        Event::CintoAnsweredOffer { accepts: true } => say("Cinto accepts the draw."),
        Event::CintoAnsweredOffer { .. } => say("Cinto declines the draw, and wants to play on."),
        Event::OfferDeclined => say("The draw is declined."),
        Event::LegalMoves(from, moves) => {
            let targets = moves.iter().map(|mv| mv.landing()).collect();
            from.inspect(|_| say(&view.draw(&practice.sheet.shown, targets)));
            say(&format!("Legal moves: {}.", list(position, *moves)));
        }
        Event::Hint(Hint::Idea, text) => {
            say(&format!("Hint: {text} 'hint' again names the piece."))
        }
        Event::Hint(Hint::Piece(_), text) => {
            say(&format!("Hint: {text} 'hint' again gives the move."))
        }
        Event::Hint(Hint::Move(_), text) => say(&format!("Hint: {text}")),
        Event::Threat(threat) => say(&threat.text),
        Event::Objection(objection) => say(&format!("Coach: {}", objection.text)),
        Event::CoachSwitched { is_on: true } => {
            say("The coach is on, and will stop you after a blunder.")
        }
        Event::CoachSwitched { .. } => say("The coach is off."),
        Event::Reviewed(player, lines) => match &lines[..] {
            [] => say(&format!("{player} made no mistake that Cinto can find.")),
            lines => say(&format!("{player}'s worst moves:\n  {}", lines.join("\n  "))),
        },
        Event::Refused(cause) => say_safely(&format!("{cause:#}.")),
    }
}

/// Says where an unsaved game is, or failing that prints it.
pub fn tell_rescue(rescue: Option<Rescue>) {
    match rescue {
        None => {}
        Some(Ok(path)) => {
            let path = path.display();
            say(&format!(
                "The game is saved in {path}.\nTo go on with it: cinto play --load {path}"
            ));
        }
        Some(Err((cause, record))) => {
            say_safely(&format!("{cause:#}. Here is the game:"));
            say(&format!("\n{}", String::from_utf8_lossy(&record.to_bytes())));
        }
    }
}

fn show(practice: &Practice, view: &View) {
    let shown = &practice.sheet.shown;
    say(&view.draw(shown, Bitboard::EMPTY));
    if let Some((before, mv)) = shown.history().last() {
        say(&format!("Last move: {}", numbered(&before, mv)));
    }
    let face = |color| Some(clock::face(practice.clock(color)?.remaining));
    if let [Some(white), Some(black)] = Color::ALL.map(face) {
        say(&format!("Clocks: White {white}, Black {black}"));
    }
    if !announce_ending(practice) && shown.position().in_check() {
        say(&format!("{} is in check.", shown.position().side_to_move()));
    }
    if !practice.sheet.is_at_end() {
        say("This is an earlier position. Go 'forward', or play another move from here.");
    }
}

fn announce_ending(practice: &Practice) -> bool {
    let Some(ending) = practice.sheet.ending() else { return false };
    say_safely(&format!("{ending} ({}).", practice.sheet.record.result()));
    say("Now you can 'review' the game, 'save' it, 'undo', start a 'new' one or 'quit'.");
    true
}
