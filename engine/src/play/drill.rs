//! A quiz on a repertoire, or on the mistakes in games that `annotate` has marked.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cinto_movegen::pgn::{self, Line, Record, Step};
use cinto_movegen::{Bitboard, Color, Game, Move, Position};

use super::board::View;
use super::command::{Command, next};
use super::console::{Keyboard, check_output, has_color, say, say_safely};
use super::explain::{name, read_move};
use crate::common::judge::{BETTER_LINE, NOTE_PREFIX, move_number, numbered, san};
use crate::common::{is_poor, read_up_to};

const MAX_MEBIBYTES: usize = 32;
/// A position that was missed comes back after this many others.
const DELAY: usize = 3;

/// A position to answer.
struct Card {
    /// From the move before it, if there was one.
    game: Game,
    answers: Vec<Move>,
    /// The move that was played in the game, and what Cinto said of it.
    mistake: Option<(Move, String)>,
    was_missed: bool,
}

#[derive(Default)]
struct Deck {
    cards: Vec<Card>,
    /// By the position's key. Lines that transpose share a card.
    places: HashMap<u64, usize>,
}

/// Without a side, a repertoire is White's, and the mistakes of both sides count.
pub fn run(path: &Path, side: Option<Color>) -> Result<()> {
    let mut cards = read(path, side).with_context(|| format!("cannot drill {}", path.display()))?;
    let (count, mut keyboard) = (cards.len(), Keyboard::new()?);
    say(&format!("Positions to answer: {count}. Type a move, or 'hint', 'skip' or 'quit'."));
    let (mut answered, mut at_once) = (0, 0);
    while let Some(mut card) = cards.pop_front() {
        match ask(&card, &mut keyboard)? {
            None => break,
            Some(true) => {
                (answered, at_once) = (answered + 1, at_once + usize::from(!card.was_missed))
            }
            Some(false) => {
                card.was_missed = true;
                say("This one will come back.");
                cards.insert(DELAY.min(cards.len()), card);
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

fn read(path: &Path, side: Option<Color>) -> Result<VecDeque<Card>> {
    let mut records = Vec::new();
    for (number, game) in (1..).zip(pgn::read(&read_up_to(path, MAX_MEBIBYTES)?)?) {
        match game {
            Ok(record) => {
                let notes = record.castling_notes();
                notes.iter().for_each(|note| say(&format!("In game {number}, {note}.")));
                records.push(record);
            }
            Err(cause) => say_safely(&format!("Game {number} is left out: {cause}.")),
        }
    }
    let summary = format!("{NOTE_PREFIX} on ");
    let is_annotated = |record: &Record| {
        record.line.comments.iter().any(|comment| comment.starts_with(summary.as_bytes()))
    };
    let (mut deck, has_mistakes) = (Deck::default(), records.iter().any(is_annotated));
    for Record { line, start, .. } in &records {
        deck.add(
            line,
            Game::new(*start),
            side.or((!has_mistakes).then_some(Color::White)),
            has_mistakes,
        );
    }
    let wanted = if has_mistakes { "mistake" } else { "move" };
    ensure!(!deck.cards.is_empty(), "it holds no {wanted} to ask about");
    Ok(deck.cards.into())
}

impl Deck {
    fn add(&mut self, line: &Line, mut game: Game, side: Option<Color>, only_mistakes: bool) {
        for (position, step) in line.walk(*game.position()) {
            let question = if only_mistakes {
                mistake(step)
            } else {
                step.mv.filter(|_| !is_poor(step)).map(|mv| (mv, None))
            };
            if let Some((answer, mistake)) =
                question.filter(|_| side.is_none_or(|side| side == position.side_to_move()))
            {
                let place = *self.places.entry(position.key()).or_insert(self.cards.len());
                if place == self.cards.len() {
                    self.cards.push(Card {
                        game: game.clone(),
                        answers: Vec::new(),
                        mistake,
                        was_missed: false,
                    });
                }
                let answers = &mut self.cards[place].answers;
                answers.extend((!answers.contains(&answer)).then_some(answer));
            }
            // What follows a poor move of our own is no part of the repertoire.
            let is_ours = side == Some(position.side_to_move());
            for variation in step.variations.iter().filter(|_| !only_mistakes) {
                if !(is_ours && variation.steps.first().is_some_and(is_poor)) {
                    self.add(variation, game.clone(), side, false);
                }
            }
            game = last_move(position, step);
        }
    }
}

/// The better move, and the one that was played with Cinto's note.
fn mistake(step: &Step) -> Option<(Move, Option<(Move, String)>)> {
    let mut firsts = step.variations.iter().filter_map(|line| line.steps.first());
    let better = firsts
        .find(|first| first.comments.iter().any(|comment| comment == BETTER_LINE.as_bytes()))?;
    let mut comments = step.comments.iter().map(|comment| String::from_utf8_lossy(comment));
    let note = comments.find_map(|comment| {
        Some(comment.strip_prefix(NOTE_PREFIX)?.split_once(": ")?.1.to_owned())
    });
    Some((better.mv?, Some((step.mv?, note.unwrap_or_default()))))
}

fn last_move(position: Position, step: &Step) -> Game {
    let mut game = Game::new(if step.mv.is_some() { position } else { step.after(&position) });
    step.mv.into_iter().for_each(|mv| game.play(mv).expect("each step is legal"));
    game
}
