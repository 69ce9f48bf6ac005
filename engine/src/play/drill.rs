//! A drill in the terminal.

use std::path::Path;

use anyhow::Result;
use cinto_movegen::{Bitboard, Color, Move};

use super::board::View;
use super::command::{Typed, next};
use super::console::{Keyboard, check_output, has_color, say, say_safely};
use crate::practice::explain::{name, read_move};
use crate::practice::{Answer, Card, Command, Drill};
use crate::review::{move_number, numbered, san};

pub fn run(path: &Path, side: Option<Color>) -> Result<()> {
    let (mut drill, mut keyboard) = (Drill::open(path, side, say_safely)?, Keyboard::new()?);
    say(&format!(
        "Positions to answer: {}. Type a move, or 'hint', 'skip' or 'quit'.",
        drill.len()
    ));
    while let Some(card) = drill.card()
        && let Some(mv) = ask(&mut drill, &card, &mut keyboard)?
    {
        let Answer { is_right, comes_back } = drill.answer(&card, mv);
        let answers: Vec<_> =
            card.answers.iter().map(|&mv| san(card.game.position(), mv)).collect();
        say(&format!(
            "{} {}.",
            if is_right { "Right:" } else { "The answer is" },
            answers.join(" or ")
        ));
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
