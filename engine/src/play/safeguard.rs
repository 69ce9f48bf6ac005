//! The promise that no game is lost.
//!
//! A program is not always told that it is about to end: Windows gives it no time when its console
//! is closed. So after every change, a game that is not saved is written to a file of its own.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Result;
use cinto_files::{locked, read_up_to, write_whole};
use cinto_movegen::pgn::Record;

use crate::practice::storage::{Saved, create_anywhere, save};

#[derive(Default)]
pub struct Unsaved {
    /// The game, while it has changes that the person has not saved.
    record: Option<Record>,
    /// The file that stands in for a save, and what has been written to it.
    copy: Option<Saved>,
}

impl Unsaved {
    /// If this fails, the game is still handed over in the end.
    pub fn keep(&mut self, record: Record) {
        let path = match self.take_copy() {
            Some(copy) if write_whole(&copy.path, &[&record.to_bytes()]).is_ok() => Some(copy.path),
            _ => create_anywhere(&record).ok(),
        };
        self.copy = path.map(|path| Saved { path, record: record.clone() });
        self.record = Some(record);
    }

    /// Lets the person's own save take the place of the copy, whose name it may want.
    pub fn replace_by<T>(&mut self, save: impl FnOnce() -> Result<T>) -> Result<T> {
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

    /// For when the person leaves the game. `None` if all of it has been saved.
    pub fn hand_over(&mut self) -> Option<Rescue> {
        let record = self.record.take()?;
        let saved = self.take_copy().map_or_else(|| save(&record, None, None).map(|it| it.0), Ok);
        Some(saved.map(|saved| saved.path).map_err(|cause| (cause, record.into())))
    }
}

/// Where an unsaved game is, or else why it is nowhere, and the game itself.
pub type Rescue = Result<PathBuf, (anyhow::Error, Box<Record>)>;

#[derive(Clone, Default)]
pub struct Safeguard(Arc<Mutex<Unsaved>>);

impl Safeguard {
    pub fn unsaved(&self) -> MutexGuard<'_, Unsaved> {
        locked(&self.0)
    }
}
