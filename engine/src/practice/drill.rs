//! A quiz on a repertoire, or on the mistakes in games that `annotate` has marked.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use chrono::{Local, NaiveDate};
use cinto_movegen::{Move, Square};

use super::coach::NODES;
use super::deck::{Card, Deck};
use super::progress::{Memory, Progress};
use crate::review::{Effort, Judge};

/// A position that was missed comes back after this many others.
const DELAY: usize = 3;

/// Which of a deck's positions are to be asked today.
#[derive(Default)]
pub struct Agenda {
    /// Those that were missed come first, and then the longest overdue.
    pub due: Vec<usize>,
    pub new: usize,
    /// When the first of the others is due.
    pub next: Option<NaiveDate>,
    /// All but the new ones.
    known: HashSet<usize>,
}

impl Agenda {
    pub fn new(deck: &Deck, progress: &Progress) -> Self {
        let memories = if deck.is_of_mistakes { &progress.mistakes } else { &progress.repertoire };
        let mut known: Vec<_> =
            memories.iter().filter_map(|(name, it)| Some((deck.card_named(name)?, it))).collect();
        known.sort_by_key(|&(card, memory)| (!memory.is_missed, memory.due, card));
        let now = Local::now();
        let (due, later): (Vec<_>, Vec<_>) =
            known.iter().copied().partition(|(_, it)| it.is_due(now));
        let known: HashSet<_> = known.into_iter().map(|(card, _)| card).collect();
        Self {
            due: due.into_iter().map(|(card, _)| card).collect(),
            new: deck.len() - known.len(),
            next: later.first().map(|(_, memory)| memory.due),
            known,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.due.is_empty() && self.new == 0
    }
}

pub struct Drill {
    deck: Deck,
    /// Made when a move first has to be judged.
    judge: Option<Judge>,
    /// The data folder. Without one, nothing is remembered.
    folder: Option<PathBuf>,
    pub agenda: Agenda,
    /// The places in `agenda.due`, and then in the deck, that have not come up yet.
    waiting: [Range<usize>; 2],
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
    /// What is wrong with the move, and the reply that shows it.
    pub objection: Option<(String, Option<Move>)>,
    /// Whether the answer will be known next time.
    pub remembered: Result<()>,
}

impl Drill {
    /// If nothing is new or due, it asks about everything.
    pub fn new(deck: Deck, memory: Option<(&Path, &Progress)>) -> Self {
        let mut agenda = Agenda::new(&deck, memory.map_or(&Progress::default(), |(_, it)| it));
        if agenda.is_empty() {
            agenda.known.clear();
        }
        Self {
            waiting: [0..agenda.due.len(), 0..deck.len()],
            judge: None,
            folder: memory.map(|(folder, _)| folder.to_owned()),
            deck,
            agenda,
            coming: VecDeque::new(),
            was_hinted: false,
            answered: 0,
            at_first_try: 0,
        }
    }

    /// How many positions it asks about.
    pub fn len(&self) -> usize {
        self.deck.len() - self.agenda.known.len() + self.agenda.due.len()
    }

    /// The one to answer now. `None` when all have been.
    pub fn card(&mut self) -> Option<Card> {
        let ([due, rest], agenda) = (&mut self.waiting, &self.agenda);
        let new = rest.filter(|card| !agenda.known.contains(card));
        let more =
            due.map(|place| agenda.due[place]).chain(new).take(DELAY + 1 - self.coming.len());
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
        let objection =
            mv.filter(|mv| !card.answers.contains(mv)).and_then(|mv| self.objection(card, mv));
        let is_right = mv.is_some() && objection.is_none();
        let comes_back = std::mem::take(&mut self.was_hinted) || !is_right;
        match self.coming.pop_front() {
            Some((card, _)) if comes_back => self.coming.push_back((card, true)),
            Some((_, was_missed)) => {
                self.answered += 1;
                self.at_first_try += usize::from(!was_missed);
            }
            None => {}
        }
        Answer { is_right, comes_back, objection, remembered: self.remember(card, !comes_back) }
    }

    /// Any move that would not be marked mends a mistake. A repertoire wants its own.
    fn objection(&mut self, card: &Card, mv: Move) -> Option<(String, Option<Move>)> {
        let judge = match self.judge.take().map_or_else(|| Judge::new(Effort::Nodes(NODES)), Ok) {
            Ok(judge) => self.judge.insert(judge),
            Err(cause) => return Some((format!("Cinto cannot judge it: {cause:#}."), None)),
        };
        let review = judge.review(&card.game, &[mv]).pop()?;
        let text = match &card.mistake {
            _ if review.better().is_some() => {
                return Some((review.objection(), review.after.best()));
            }
            None => "It can be played, but it is not in your repertoire.",
            Some((played, _)) if *played == mv => "That is the move from the game.",
            Some(_) => return None,
        };
        Some((text.to_owned(), None))
    }

    fn remember(&self, card: &Card, is_right: bool) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let name = self.deck.name_of(card);
        Progress::update(folder, |progress| {
            let Progress { mistakes, repertoire, .. } = progress;
            let memories = if self.deck.is_of_mistakes { mistakes } else { repertoire };
            let memory = Memory::after(memories.get(&name), is_right, Local::now());
            memories.insert(name, memory);
        })
    }
}
