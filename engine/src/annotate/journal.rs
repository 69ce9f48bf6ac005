//! The games that a run has finished, in a file beside its output until all are done.
//!
//! It is PGN, under one line that gives the settings. Each game is added in one write, so however a
//! run ends, the next goes on from there.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use cinto_files::{copy_permissions, is_unsupported, warn};
use cinto_movegen::pgn::{PgnError, Reader, Record};
use cinto_search::files::open_regular;

use super::fingerprint::{self, Fingerprint, Stock};

const HEADING: &str = "% Cinto has not finished this file (format 1). Settings: ";

/// What is added to the output.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// It would take time to make again.
    AnnotatedGame,
    CopiedGame,
    Text,
}

pub struct Journal {
    path: PathBuf,
    file: File,
    heading: String,
    /// Of all that has been written whole.
    length: u64,
    games: usize,
    /// Whether it holds any work.
    is_worth_keeping: bool,
}

impl Journal {
    pub fn path_for(output: &Path) -> PathBuf {
        output.with_added_extension("unfinished")
    }

    /// Leaves what an earlier run has written as it is, until [`resume`](Self::resume).
    pub fn open(output: &Path, settings: &str) -> Result<Self> {
        let path = Self::path_for(output);
        let file = open_regular(&path, File::options().read(true).write(true).create(true))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another run is writing it"),
            Err(TryLockError::Error(cause)) if !is_unsupported(&cause) => Err(cause)?,
            _ => copy_permissions(output, &file)?,
        }
        let (heading, length) = (format!("{HEADING}{settings}\n"), file.metadata()?.len());
        Ok(Self { path, file, heading, length, games: 0, is_worth_keeping: length > 0 })
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Keeps the games with which the input begins, and returns how many those are. The rest is
    /// dropped, but only with `force` if it has somebody's own words, or was made with other settings.
    pub fn resume(&mut self, input: &[Fingerprint], force: bool) -> Result<usize> {
        let (mut text, mut heading) = (BufReader::new(&self.file), Vec::new());
        text.by_ref().take(1 << 16).read_until(b'\n', &mut heading)?;
        let is_ours = self.is_empty() || heading.starts_with(HEADING.as_bytes());
        ensure!(is_ours || force, "it holds something else");
        let (mut stock, mut due) = (Stock::new(input), input.iter().copied());
        let mut is_in_step = heading == self.heading.as_bytes();
        let settings = String::from_utf8_lossy(heading.get(HEADING.len()..).unwrap_or_default());
        let is_bare = heading.len() as u64 == self.length;
        ensure!(
            is_in_step || is_bare || force,
            "it was begun with other settings: {}",
            settings.trim()
        );
        let (mut offset, mut kept, mut games) = (heading.len(), 0, 0);
        for entry in Reader::new(text).take_while(|entry| !force || entry.is_ok()) {
            let entry = entry?;
            let prints = fingerprint::of_entry(&entry);
            // A power cut can tear the last write.
            let is_torn = !entry.text.ends_with(b"\n") && entry.game.is_some();
            let is_known = prints.iter().all(|&print| stock.take(print));
            ensure!(
                is_known || is_torn || force,
                "from line {} on it holds something that the input does not",
                entry.line + 1
            );
            let is_whole = match &entry.game {
                Some(Ok(record)) => {
                    record.to_bytes().trim_ascii_end() == entry.text.trim_ascii_end()
                }
                _ => true,
            };
            is_in_step &=
                is_whole && !is_torn && prints.iter().all(|&print| due.next() == Some(print));
            // The blank line after a game goes with it.
            if is_in_step && (entry.game.is_some() || prints.is_empty() && kept == offset) {
                (kept, games) =
                    (offset + entry.text.len(), games + usize::from(entry.game.is_some()));
            }
            offset += entry.text.len();
        }
        (self.length, self.games, self.is_worth_keeping) = (kept as u64, games, games > 0);
        self.file.set_len(self.length)?;
        if kept == 0 {
            self.add(self.heading.clone().as_bytes(), Part::Text)?;
        }
        Ok(games)
    }

    /// Each game that it holds.
    pub fn games(&mut self) -> Result<impl Iterator<Item = io::Result<Result<Record, PgnError>>>> {
        let entries = Reader::new(BufReader::new(self.content()?));
        Ok(entries.filter_map(|entry| entry.map(|entry| entry.game).transpose()))
    }

    pub fn add(&mut self, text: &[u8], part: Part) -> Result<()> {
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(text).inspect_err(|_| drop(self.file.set_len(self.length)))?;
        self.length += text.len() as u64;
        self.games += usize::from(part != Part::Text);
        self.is_worth_keeping |= part == Part::AnnotatedGame;
        Ok(())
    }

    /// What the output is to hold.
    pub fn content(&mut self) -> Result<&File> {
        self.file.seek(SeekFrom::Start(self.heading.len() as u64))?;
        Ok(&self.file)
    }

    /// Removes it, unless it has work that is nowhere else. Then it says where that is.
    pub fn close(self, is_finished: bool) {
        if is_finished || !self.is_worth_keeping {
            drop(self.file);
            // One that stays does no harm.
            let _ = fs::remove_file(&self.path);
        } else if self.games > 0 {
            let (games, path) = (self.games, self.path.display());
            warn(&format!(
                "games finished: {games}. They are in {path}; the same command goes on from there"
            ));
        }
    }
}
