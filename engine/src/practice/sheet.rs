//! The scoresheet: the game so far, and the place in it that the board shows.

use cinto_movegen::pgn::{Line, Record, Step, UNFINISHED};
use cinto_movegen::{Color, Game, Position};

use super::ending;

pub struct Sheet {
    pub record: Record,
    /// The moves up to the place that is shown.
    pub shown: Game,
    /// Moves that have been taken back to try another. They become a variation of the next move.
    tried: Vec<Line>,
}

impl Sheet {
    pub fn new(mut record: Record) -> Self {
        let shown = record.game();
        if record.result() == UNFINISHED && shown.outcome().is_some() {
            ending::follow_the_rules(&mut record);
        }
        Self { record, shown, tried: Vec::new() }
    }

    pub fn position(&self) -> &Position {
        self.shown.position()
    }

    pub fn ply(&self) -> usize {
        self.shown.moves().len()
    }

    pub fn length(&self) -> usize {
        self.record.line.steps.len()
    }

    pub fn is_at_end(&self) -> bool {
        self.ply() == self.length()
    }

    /// How the game has ended, if the board shows its end.
    pub fn ending(&self) -> Option<String> {
        self.is_at_end().then(|| ending::describe(&self.record)).flatten()
    }

    pub fn show_ply(&mut self, ply: usize) {
        self.shown = self.record.game_up_to(ply);
    }

    /// The last ply before the place shown at which `is_wanted` holds.
    pub fn find_back(&self, is_wanted: impl Fn(Color, u32) -> bool) -> Option<usize> {
        let turns = self
            .shown
            .history()
            .map(|(position, _)| is_wanted(position.side_to_move(), position.fullmove_number()));
        turns.collect::<Vec<_>>().iter().rposition(|&is_wanted| is_wanted)
    }

    /// Takes back everything from this ply on. What is kept comes back beside the next move.
    pub fn cut(&mut self, ply: usize, keeps: bool) {
        let mut steps = self.record.line.steps.split_off(ply);
        if let Some(first) = steps.first_mut() {
            self.tried = std::mem::take(&mut first.variations);
            self.tried.extend(keeps.then_some(Line { comments: Vec::new(), steps }));
        }
        self.show_ply(ply);
        ending::follow_the_rules(&mut self.record);
    }

    /// Makes a legal move at the place shown. Any that came after it stay as a variation.
    pub fn play(&mut self, step: Step) {
        self.cut(self.ply(), true);
        self.record.line.steps.push(Step { variations: std::mem::take(&mut self.tried), ..step });
        self.show_ply(self.length());
        ending::follow_the_rules(&mut self.record);
    }

    /// The record for a file. Moves that wait for another to stand beside are still part of it.
    pub fn to_save(&self) -> Record {
        let mut record = self.record.clone();
        if let Some(last) = record.line.steps.last_mut() {
            let from_last = |line: &Line| Line {
                comments: Vec::new(),
                steps: [&[Step { mv: last.mv, ..Step::default() }], &line.steps[..]].concat(),
            };
            let waiting: Vec<_> = self.tried.iter().map(from_last).collect();
            last.variations.extend(waiting);
        } else if let Some((latest, earlier)) = self.tried.split_last() {
            // A variation cannot stand before the first move.
            record.line.steps.clone_from(&latest.steps);
            record
                .line
                .steps
                .iter_mut()
                .take(1)
                .for_each(|first| first.variations.extend_from_slice(earlier));
        }
        record
    }
}
