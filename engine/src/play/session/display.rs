//! Telling the players where the game stands.

use anyhow::{Result, bail, ensure};
use cinto_movegen::{Bitboard, Color, Square};

use super::{Question, Session};
use crate::common::judge::{move_number, numbered};
use crate::play::clock;
use crate::play::console::{say, say_safely};
use crate::play::explain::{list, name, nobody_to_move};
use crate::play::sheet::Sheet;

impl Session<'_> {
    pub(super) fn prompt(&self) -> String {
        let us = self.sheet.position().side_to_move();
        match self.question {
            Some(Question::PersonsOffer) => format!("{}, do you accept? (yes or no) ", !us),
            Some(Question::SecondTry) => "Try another move? (yes or no) ".to_owned(),
            _ if self.sheet.ending().is_some() => "> ".to_owned(),
            _ => format!("{us} {} ", move_number(self.sheet.position())),
        }
    }

    pub(super) fn show(&self) {
        let Sheet { shown, .. } = &self.sheet;
        say(&self.view.draw(shown, Bitboard::EMPTY));
        if let Some((before, mv)) = shown.history().last() {
            say(&format!("Last move: {}", numbered(&before, mv)));
        }
        if let [Some(white), Some(black)] =
            Color::ALL.map(|color| Some(clock::face(self.clock(color)?.remaining)))
        {
            say(&format!("Clocks: White {white}, Black {black}"));
        }
        if !self.announce_ending() && shown.position().in_check() {
            say(&format!("{} is in check.", shown.position().side_to_move()));
        }
        if !self.sheet.is_at_end() {
            say("This is an earlier position. Go 'forward', or play another move from here.");
        }
    }

    pub(super) fn announce_ending(&self) -> bool {
        let Some(ending) = self.sheet.ending() else { return false };
        say_safely(&format!("{ending} ({}).", self.sheet.record.result()));
        say("Now you can 'review' the game, 'save' it, 'undo', start a 'new' one or 'quit'.");
        true
    }

    pub(super) fn list_moves(&self, from: Option<Square>) -> Result<()> {
        let position = self.sheet.position();
        let mut moves = position.legal_moves();
        if let Some(from) = from {
            if !position.by_color(position.side_to_move()).contains(from) {
                bail!("No moves: {}", nobody_to_move(position, None, Bitboard::of(from)));
            }
            moves.retain(|mv| mv.from() == from);
            ensure!(!moves.is_empty(), "No moves: {} cannot move now", name(position, from));
            say(&self.view.draw(&self.sheet.shown, moves.iter().map(|mv| mv.landing()).collect()));
        }
        say(&format!("Legal moves: {}.", list(position, moves)));
        Ok(())
    }

    pub(super) fn review(&mut self) {
        let reviews = self.room.coach.review(&self.sheet.record.game(), self.players.rating());
        for player in Color::ALL.into_iter().filter(|&color| self.players.is_person(color)) {
            match &reviews[player.index()][..] {
                [] => say(&format!("{player} made no mistake that Cinto can find.")),
                lines => say(&format!("{player}'s worst moves:\n  {}", lines.join("\n  "))),
            }
        }
    }
}
