//! A quiz on a repertoire, or on the mistakes in games that `annotate` has marked.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use cinto_movegen::{Color, Move, Square};

use super::deck::{Card, Deck};

/// A position that was missed comes back after this many others.
const DELAY: usize = 3;

pub struct Drill {
    deck: Deck,
    unseen: Range<usize>,
    /// The next few cards, each with whether it has been missed.
    coming: VecDeque<(usize, bool)>,
    was_hinted: bool,
    pub answered: usize,
    pub at_first_try: usize,
}

/// What has come of a card.
pub struct Answer {
    pub is_right: bool,
    pub comes_back: bool,
}

impl Drill {
    /// Without a side, a repertoire is White's, and the mistakes of both sides count.
    pub fn open(path: &Path, side: Option<Color>, note: impl Fn(&str)) -> Result<Self> {
        let deck = Deck::read(path, side, note)
            .with_context(|| format!("cannot drill {}", path.display()))?;
        let (unseen, coming) = (0..deck.len(), VecDeque::new());
        Ok(Self { deck, unseen, coming, was_hinted: false, answered: 0, at_first_try: 0 })
    }

    pub fn len(&self) -> usize {
        self.deck.len()
    }

    /// The one to answer now. `None` when all have been.
    pub fn card(&mut self) -> Option<Card> {
        let more = self.unseen.by_ref().take(DELAY + 1 - self.coming.len());
        self.coming.extend(more.map(|card| (card, false)));
        self.coming.front().map(|&(card, _)| self.deck.card(card))
    }

    /// The piece to move. The card will then come back.
    pub fn hint(&mut self, card: &Card) -> Square {
        self.was_hinted = true;
        card.answers[0].from()
    }

    /// Without a move, the card is skipped.
    pub fn answer(&mut self, card: &Card, mv: Option<Move>) -> Answer {
        let is_right = mv.is_some_and(|mv| card.answers.contains(&mv));
        let comes_back = std::mem::take(&mut self.was_hinted) || !is_right;
        match self.coming.pop_front() {
            Some((card, _)) if comes_back => self.coming.push_back((card, true)),
            Some((_, was_missed)) => {
                self.answered += 1;
                self.at_first_try += usize::from(!was_missed);
            }
            None => {}
        }
        Answer { is_right, comes_back }
    }
}
