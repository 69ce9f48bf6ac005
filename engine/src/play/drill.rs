//! A drill in the terminal.

use std::path::Path;

use anyhow::{Context, Result};
use cinto_movegen::{Bitboard, Color, Move};

use super::board::View;
use super::command::{Typed, next};
use super::console::{Keyboard, check_output, has_color, say, say_safely};
use crate::practice::explain::{name, read_move};
use crate::practice::{Answer, Card, Command, Deck, Drill, Progress, data_folder};
use crate::review::{move_number, numbered, san};

pub fn run(path: &Path, side: Option<Color>) -> Result<()> {
    let deck = Deck::read(path, side, say_safely)
        .with_context(|| format!("cannot drill {}", path.display()))?;
    let forgets =
        |cause: anyhow::Error| say_safely(&format!("Answers are not remembered: {cause:#}."));
    let memory = data_folder()
        .and_then(|folder| Ok((Progress::read(&folder)?, folder)))
        .map_err(forgets)
        .ok();
    let memory = memory.as_ref().map(|(progress, folder)| (&**folder, progress));
    let (mut drill, mut keyboard) = (Drill::new(deck, memory), Keyboard::new()?);
    match (&drill.agenda, drill.agenda.next) {
        (agenda, Some(date)) if agenda.is_empty() => {
            say(&format!("Nothing is due before {date}, so here is everything."))
        }
        (_, Some(date)) => {
            say(&format!("The positions that you know are left out. The next is due on {date}."))
        }
        _ => {}
    }
    say(&format!(
        "Positions to answer: {}. Type a move, or 'hint', 'skip' or 'quit'.",
        drill.len()
    ));
    while let Some(card) = drill.card()
        && let Some(mv) = ask(&mut drill, &card, &mut keyboard)?
    {
        let Answer { is_right, comes_back, objection, remembered } = drill.answer(&card, mv);
        let name = |&mv: &Move| san(card.game.position(), mv);
        let answers = card.answers.iter().map(name).collect::<Vec<_>>().join(" or ");
        if let Some((mv, (text, _))) = mv.zip(objection) {
            say(&format!("Not {}. {text}", name(&mv)));
        }
        say(&match mv.filter(|mv| !card.answers.contains(mv)) {
            _ if !is_right => format!("The answer is {answers}."),
            Some(other) => format!("Right: {} is as good as {answers}.", name(&other)),
            None => format!("Right: {answers}."),
        });
        remembered.unwrap_or_else(forgets);
        card.mistake
            .iter()
            .filter(|(_, note)| !note.is_empty())
            .for_each(|(_, note)| say_safely(note));
        if comes_back {
            say("This one will come back.");
        }
    }
    let Drill { answered, at_first_try, .. } = drill;
    say(&format!("Answered {answered} of {}, and {at_first_try} at the first try.", drill.len()));
    check_output()
}

/// The move, unless the card is skipped. `None` if the person leaves.
fn ask(drill: &mut Drill, card: &Card, keyboard: &mut Keyboard) -> Result<Option<Option<Move>>> {
    let (position, us) = (card.game.position(), card.game.position().side_to_move());
    say(&View { bottom: us, in_color: has_color() }.draw(&card.game, Bitboard::EMPTY));
    card.game
        .history()
        .for_each(|(before, mv)| say(&format!("Last move: {}", numbered(&before, mv))));
    if let Some((played, _)) = card.mistake {
        say(&format!("{} was played here. Find a better move.", san(position, played)));
    }
    loop {
        match next(keyboard, &format!("{us} {} ", move_number(position)))? {
            Typed::Quit => return Ok(None),
            Typed::Skip => return Ok(Some(None)),
            Typed::Game(Command::Hint) => {
                say(&format!("Hint: Move {}.", name(position, drill.hint(card))))
            }
            Typed::Game(Command::Move(text)) => match read_move(&card.game, &text) {
                Ok(mv) => return Ok(Some(Some(mv))),
                Err(refusal) => say_safely(&format!("{refusal:#}.")),
            },
            _ => say("In a drill, type a move, or 'hint', 'skip' or 'quit'."),
        }
    }
}
