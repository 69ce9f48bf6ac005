//! The positions of a drill. A file may hold millions, so each is kept as the moves that lead to it.

use std::collections::{HashMap, TryReserveError};
use std::iter::successors;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cinto_files::text_up_to;
use cinto_movegen::pgn::{Line, Reader, Record, Step};
use cinto_movegen::{Color, Game, Move, Position};
use cinto_search::Score;

use crate::notes::{better_move, evals, is_annotated, mark_in, note_on};
use crate::review::Mark;

const MAX_MEBIBYTES: usize = 32;

/// A position to answer.
pub struct Card {
    /// From the move before it, if there was one.
    pub game: Game,
    pub answers: Vec<Move>,
    /// The move that was played in the game, and what Cinto said of it.
    pub mistake: Option<(Move, String)>,
}

/// A position of the file.
#[derive(Clone, Copy)]
enum Node {
    /// The start with this number.
    Start(u32),
    /// After a move, or a null move, from the node with this number.
    After(u32, Option<Move>),
}

#[derive(Default)]
pub struct Deck {
    /// Whether it asks about Cinto's notes, and not about a repertoire.
    pub is_of_mistakes: bool,
    /// Whether it stays a repertoire even if Cinto has annotated its games.
    is_repertoire: bool,
    starts: Vec<Position>,
    nodes: Vec<Node>,
    /// The node of each card, and its first answer.
    cards: Vec<(u32, Move)>,
    /// The card of each position's key. Lines that transpose share one.
    places: HashMap<u64, u32>,
    /// By card.
    answers: Vec<(u32, Move)>,
    mistakes: HashMap<u32, (Move, String)>,
}

impl Deck {
    pub fn empty_repertoire() -> Self {
        Self { is_repertoire: true, ..Self::default() }
    }

    /// Without a side, a repertoire is White's, and the mistakes of both sides count. `note` hears
    /// of what is left out or not taken at its word.
    pub fn read(path: &Path, side: Option<Color>, note: impl Fn(&str)) -> Result<Self> {
        let mut deck = Self::default();
        deck.add_games(&text_up_to(path, MAX_MEBIBYTES)?, side, note)?;
        let wanted = if deck.is_of_mistakes { "mistake" } else { "move" };
        ensure!(deck.len() > 0, "it holds no {wanted} to ask about");
        Ok(deck)
    }

    pub fn add_games(
        &mut self,
        pgn: &[u8],
        side: Option<Color>,
        note: impl Fn(&str),
    ) -> Result<()> {
        let mut number = 0;
        for entry in Reader::new(pgn) {
            let entry = entry?;
            let Some(game) = entry.game else { continue };
            number += 1;
            match game {
                Ok(record) => {
                    let flaw = entry.flaw.map(|flaw| format!("{flaw}; that line ends there"));
                    for text in record.castling_notes().into_iter().chain(flaw) {
                        note(&format!("In game {number}, {text}."));
                    }
                    self.add_game(&record, entry.text.len(), side)
                        .context("it does not fit in memory")?;
                }
                Err(cause) => note(&format!("Game {number} is left out: {cause}.")),
            }
        }
        Ok(())
    }

    /// What a card is remembered by: its FEN, and in a repertoire the move, as another may differ.
    pub fn name_of(&self, card: &Card) -> String {
        let fen = card.game.position().without_counters();
        if self.is_of_mistakes { fen.to_string() } else { format!("{fen}; {}", card.answers[0]) }
    }

    pub fn card_named(&self, name: &str) -> Option<usize> {
        let (fen, answer) = name.split_once("; ").map_or((name, None), |(fen, mv)| (fen, Some(mv)));
        let card = *self.places.get(&fen.parse::<Position>().ok()?.key())? as usize;
        answer.is_none_or(|it| it == self.cards[card].1.to_string()).then_some(card)
    }

    pub fn len(&self) -> usize {
        self.cards.len()
    }

    pub fn card(&self, card: usize) -> Card {
        let parent = |node: &Node| match *node {
            Node::Start(_) => None,
            Node::After(parent, _) => Some(self.nodes[parent as usize]),
        };
        let mut game = Game::default();
        let path: Vec<_> =
            successors(Some(self.nodes[self.cards[card].0 as usize]), parent).collect();
        for node in path.into_iter().rev() {
            game = Game::new(match node {
                Node::Start(start) => self.starts[start as usize],
                Node::After(_, None) => Step::default().after(game.position()),
                Node::After(_, Some(_)) => *game.position(),
            });
            if let Node::After(_, Some(mv)) = node {
                game.play(mv).expect("each step is legal");
            }
        }
        let mut answers = Vec::new();
        for &(_, answer) in self.answers.iter().filter(|answer| answer.0 as usize == card) {
            answers.extend((!answers.contains(&answer)).then_some(answer));
        }
        Card { game, answers, mistake: self.mistakes.get(&(card as u32)).cloned() }
    }

    fn add_game(
        &mut self,
        record: &Record,
        bytes: usize,
        side: Option<Color>,
    ) -> Result<(), TryReserveError> {
        if !self.is_of_mistakes && !self.is_repertoire && is_annotated(record) {
            *self = Self { is_of_mistakes: true, ..Self::default() };
        }
        // No move is written in less than two bytes.
        let most = bytes / 2 + 1;
        self.starts.try_reserve(1)?;
        self.nodes.try_reserve(most)?;
        self.cards.try_reserve(most)?;
        self.places.try_reserve(most)?;
        self.answers.try_reserve(most)?;
        if self.starts.last() != Some(&record.start) {
            self.starts.push(record.start);
        }
        self.nodes.push(Node::Start(self.starts.len() as u32 - 1));
        let side = side.or((!self.is_of_mistakes).then_some(Color::White));
        self.add(&record.line, record.start, self.nodes.len() as u32 - 1, side);
        Ok(())
    }

    fn add(&mut self, line: &Line, start: Position, mut node: u32, side: Option<Color>) {
        for (position, step) in line.walk(start) {
            let answer = if self.is_of_mistakes {
                better_move(step).filter(|_| !is_hopeless(step, position.side_to_move()))
            } else {
                step.mv.filter(|_| !step.is_poor())
            };
            if let Some(answer) =
                answer.filter(|_| side.is_none_or(|side| side == position.side_to_move()))
            {
                let card = *self.places.entry(position.key()).or_insert(self.cards.len() as u32);
                if card as usize == self.cards.len() {
                    self.cards.push((node, answer));
                    let played = step.mv.filter(|_| self.is_of_mistakes);
                    self.mistakes
                        .extend(played.map(|mv| (card, (mv, note_on(step).unwrap_or_default()))));
                }
                self.answers.push((card, answer));
            }
            // What follows a poor move of our own is no part of the repertoire.
            let is_ours = side == Some(position.side_to_move());
            for variation in &step.variations {
                if !(self.is_of_mistakes
                    || is_ours && variation.steps.first().is_some_and(Step::is_poor))
                {
                    self.add(variation, position, node, side);
                }
            }
            self.nodes.push(Node::After(node, step.mv));
            node = self.nodes.len() as u32 - 1;
        }
    }
}

/// A move that allows mate is a mere inaccuracy only where all was lost, and there is nothing to learn.
fn is_hopeless(step: &Step, mover: Color) -> bool {
    let is_mated =
        matches!(evals::read(step).map(|it| evals::for_white(it, mover)), Some(Score::Mate(..=0)));
    is_mated && note_on(step).as_deref().and_then(mark_in) == Some(Mark::Inaccuracy)
}
