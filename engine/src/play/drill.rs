//! A quiz on a repertoire, or on the mistakes in games that `annotate` has marked.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::{Context, Result};
use cinto_movegen::{Bitboard, Color};

use super::board::View;
use super::command::{Command, next};
use super::console::{Keyboard, check_output, has_color, say, say_safely};
use super::deck::{Card, Deck};
use super::explain::{name, read_move};
use crate::common::judge::{move_number, numbered, san};

/// A position that was missed comes back after this many others.
const DELAY: usize = 3;

/// Without a side, a repertoire is White's, and the mistakes of both sides count.
pub fn run(path: &Path, side: Option<Color>) -> Result<()> {
    let deck =
        Deck::read(path, side).with_context(|| format!("cannot drill {}", path.display()))?;
    let (count, mut keyboard) = (deck.len(), Keyboard::new()?);
    say(&format!("Positions to answer: {count}. Type a move, or 'hint', 'skip' or 'quit'."));
    // The next few cards, each with whether it has been missed.
    let (mut unseen, mut coming) = ((0..count).map(|card| (card, false)), VecDeque::new());
    let (mut answered, mut at_once) = (0, 0);
    loop {
        coming.extend(unseen.by_ref().take(DELAY + 1 - coming.len()));
        let Some((card, was_missed)) = coming.pop_front() else { break };
        match ask(&deck.card(card), &mut keyboard)? {
            None => break,
            Some(true) => (answered, at_once) = (answered + 1, at_once + usize::from(!was_missed)),
            Some(false) => {
                say("This one will come back.");
                coming.push_back((card, true));
            }
        }
    }
    say(&format!("Answered {answered} of {count}, and {at_once} at the first try."));
    check_output()
}

/// Whether it is answered rightly and unaided. `None` if the person leaves.
fn ask(card: &Card, keyboard: &mut Keyboard) -> Result<Option<bool>> {
    let (position, us) = (card.game.position(), card.game.position().side_to_move());
    say(&View { bottom: us, in_color: has_color() }.draw(&card.game, Bitboard::EMPTY));
    card.game
        .history()
        .for_each(|(before, mv)| say(&format!("Last move: {}", numbered(&before, mv))));
    if let Some((played, _)) = card.mistake {
        say(&format!("{} was played here. Find a better move.", san(position, played)));
    }
    let mut is_unaided = true;
    let is_right = loop {
        match next(keyboard, &format!("{us} {} ", move_number(position)))? {
            Command::Quit => return Ok(None),
            Command::Skip => break false,
            Command::Hint => {
                is_unaided = false;
                say(&format!("Hint: Move {}.", name(position, card.answers[0].from())));
            }
            Command::Move(text) => match read_move(&card.game, &text) {
                Ok(mv) => break card.answers.contains(&mv),
                Err(refusal) => say_safely(&format!("{refusal:#}.")),
            },
            _ => say("In a drill, type a move, or 'hint', 'skip' or 'quit'."),
        }
    };
    let answers: Vec<String> = card.answers.iter().map(|&mv| san(position, mv)).collect();
    say(&format!(
        "{} {}.",
        if is_right { "Right:" } else { "The answer is" },
        answers.join(" or ")
    ));
    card.mistake.iter().filter(|(_, note)| !note.is_empty()).for_each(|(_, note)| say_safely(note));
    Ok(Some(is_right && is_unaided))
}
