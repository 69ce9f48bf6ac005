//! Going back in the game: to look, or to play again from there.

use anyhow::{Context, Result, ensure};

use super::Session;

impl Session<'_> {
    pub(super) fn browse(&mut self, ply: usize, limit: &str) -> Result<()> {
        let ply = ply.min(self.sheet.length());
        ensure!(ply != self.sheet.ply(), "This is the {limit}");
        self.sheet.show_ply(ply);
        self.show();
        Ok(())
    }

    /// Goes back to a person's last decision: a move, or to end the game.
    pub(super) fn undo(&mut self) -> Result<()> {
        self.sheet.show_ply(self.sheet.length());
        let was_declared = self.sheet.ending().is_some() && self.sheet.shown.outcome().is_none();
        let last = self.sheet.find_back(|mover, _| self.players.is_person(mover));
        let ply = was_declared.then_some(self.sheet.length()).or(last);
        self.rewind(ply.context("There is no move to take back")?, false);
        Ok(())
    }

    /// Goes back to a person's move of this number, or else the last, and keeps what was played.
    pub(super) fn retry(&mut self, wanted: Option<u32>) -> Result<()> {
        if wanted.is_some() {
            self.sheet.show_ply(self.sheet.length());
        }
        let ply = self.sheet.find_back(|mover, number| {
            self.players.is_person(mover) && wanted.is_none_or(|wanted| wanted == number)
        });
        self.rewind(ply.context("There is no such move of yours to try again")?, true);
        Ok(())
    }

    fn rewind(&mut self, ply: usize, keeps: bool) {
        self.sheet.cut(ply, keeps);
        self.room.opponent.forget(false);
        self.note_change();
        self.go_on();
    }
}
