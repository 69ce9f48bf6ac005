//! The promise that no game is lost.
//!
//! A program is not always told that it is about to end: Windows gives it no time when its console
//! is closed. So after every change, a game that is not saved is written to a file of its own.

use std::fs;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use cinto_movegen::pgn::Record;

use super::console::{restorer, say, say_safely};
use super::storage::{Saved, create_anywhere, save};
use crate::common::{INTERRUPTED, read_up_to, write_whole};

#[derive(Default)]
pub struct Unsaved {
    /// The game, while it has changes that the person has not saved.
    record: Option<Record>,
    /// The file that stands in for a save, and what has been written to it.
    copy: Option<Saved>,
}

impl Unsaved {
    /// If this fails, the game is still printed in the end.
    pub fn keep(&mut self, record: Record) {
        let path = match self.take_copy() {
            Some(copy) if write_whole(&copy.path, &[&record.to_bytes()]).is_ok() => Some(copy.path),
            _ => create_anywhere(&record).ok(),
        };
        self.copy = path.map(|path| Saved { path, record: record.clone() });
        self.record = Some(record);
    }

    /// Lets the person's own save take the place of the copy, whose name it may want.
    pub fn replace_by(&mut self, save: impl FnOnce() -> Result<Saved>) -> Result<Saved> {
        if let Some(copy) = self.take_copy() {
            // One that stays does no harm.
            let _ = fs::remove_file(copy.path);
        }
        let (record, saved) = (self.record.take(), save());
        record.filter(|_| saved.is_err()).into_iter().for_each(|record| self.keep(record));
        saved
    }

    /// The copy, unless somebody has edited it and so made it theirs.
    fn take_copy(&mut self) -> Option<Saved> {
        let is_ours =
            |copy: &Saved| read_up_to(&copy.path, 2).is_ok_and(|it| it == copy.record.to_bytes());
        self.copy.take().filter(is_ours)
    }

    /// Says where the game is, or failing that prints it.
    pub fn hand_over(&mut self) {
        let Some(record) = self.record.take() else { return };
        let copy = self
            .take_copy()
            .inspect(|copy| say(&format!("The game is saved in {}.", copy.path.display())));
        match copy.map_or_else(|| save(&record, None, None), Ok) {
            Ok(Saved { path, .. }) => {
                say(&format!("To go on with it: cinto play --load {}", path.display()))
            }
            Err(cause) => {
                say_safely(&format!("{cause:#}. Here is the game:"));
                say(&format!("\n{}", String::from_utf8_lossy(&record.to_bytes())));
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct Safeguard(Arc<Mutex<Unsaved>>);

impl Safeguard {
    /// From now on, a signal that ends the program hands the game over first.
    pub fn install() -> Result<Self> {
        let safeguard = Self::default();
        let (copy, restore_terminal) = (safeguard.clone(), restorer());
        ctrlc::set_handler(move || {
            restore_terminal();
            let mut held = copy.unsaved();
            held.hand_over();
            std::process::exit(INTERRUPTED);
        })?;
        Ok(safeguard)
    }

    pub fn unsaved(&self) -> MutexGuard<'_, Unsaved> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
