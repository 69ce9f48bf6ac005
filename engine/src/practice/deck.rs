//! The positions of a drill. A file may hold millions, so each is kept as the moves that lead to it.

use std::collections::{HashMap, TryReserveError};
use std::iter::successors;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cinto_files::text_up_to;
use cinto_movegen::pgn::{Line, Reader, Record, Step};
use cinto_movegen::{Color, Game, Move, Position};

use crate::review::{better_move, is_annotated, note_on};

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
    is_of_mistakes: bool,
    starts: Vec<Position>,
    nodes: Vec<Node>,
    /// The node of each card.
    cards: Vec<u32>,
    /// The card of each position's key. Lines that transpose share one.
    places: HashMap<u64, u32>,
    /// By card.
    answers: Vec<(u32, Move)>,
    mistakes: HashMap<u32, (Move, String)>,
}

impl Deck {
    /// `note` hears of what is left out or not taken at its word.
    pub fn read(path: &Path, side: Option<Color>, note: impl Fn(&str)) -> Result<Self> {
        let (mut deck, mut number) = (Self::default(), 0);
        for entry in Reader::new(&text_up_to(path, MAX_MEBIBYTES)?[..]) {
            let entry = entry?;
            let Some(game) = entry.game else { continue };
            number += 1;
            match game {
                Ok(record) => {
                    let flaw = entry.flaw.map(|flaw| format!("{flaw}; that line ends there"));
                    for text in record.castling_notes().into_iter().chain(flaw) {
                        note(&format!("In game {number}, {text}."));
                    }
                    deck.add_game(&record, entry.text.len(), side)
                        .context("it does not fit in memory")?;
                }
                Err(cause) => note(&format!("Game {number} is left out: {cause}.")),
            }
        }
        let wanted = if deck.is_of_mistakes { "mistake" } else { "move" };
        ensure!(deck.len() > 0, "it holds no {wanted} to ask about");
        Ok(deck)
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
            successors(Some(self.nodes[self.cards[card] as usize]), parent).collect();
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
        if !self.is_of_mistakes && is_annotated(record) {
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
                better_move(step)
            } else {
                step.mv.filter(|_| !step.is_poor())
            };
            if let Some(answer) =
                answer.filter(|_| side.is_none_or(|side| side == position.side_to_move()))
            {
                let card = *self.places.entry(position.key()).or_insert(self.cards.len() as u32);
                if card as usize == self.cards.len() {
                    self.cards.push(node);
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
