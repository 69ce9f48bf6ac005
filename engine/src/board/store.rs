//! The board's files in the data folder. A request names a number, and never a path.
//!
//! `games/N.pgn` is a game that is being played, or has been. `reviews/N.pgn` and
//! `repertoires/N.pgn` are files as they were given, under one line that says what they are for.
//! `reviews/N/M.pgn` is a review's game M, once it has been annotated.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cinto_files::{read_up_to, text_up_to, without_mark, write_whole};
use cinto_movegen::Color;
use rapidhash::v3::rapidhash_v3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The most text that a file may have: some ten thousand games.
pub const MAX_MEBIBYTES: usize = 8;
/// How the first line of a given file begins. JSON follows.
const LABEL: &str = "% Cinto's board keeps this file (format 1): ";

pub type Id = u64;

#[derive(Clone, Copy)]
pub enum Shelf {
    Games,
    Reviews,
    Repertoires,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    White,
    Black,
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        Self::ALL[side as usize]
    }
}

/// How a file that is sent has been compressed.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Packing {
    None,
    Gz,
    Zst,
    Zip,
}

impl Packing {
    pub fn unpack(self, bytes: &[u8]) -> Result<Vec<u8>> {
        let suffix = [".pgn", ".pgn.gz", ".pgn.zst", ".pgn.zip"][self as usize];
        let mut file = tempfile::Builder::new().suffix(suffix).tempfile()?;
        file.write_all(bytes)?;
        text_up_to(file.path(), MAX_MEBIBYTES).context("That file cannot be read")
    }
}

pub struct Store {
    pub folder: PathBuf,
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self> {
        let store = Self { folder: folder.to_owned() };
        for folder in
            [Shelf::Games, Shelf::Reviews, Shelf::Repertoires].map(|it| store.folder_of(it))
        {
            fs::create_dir_all(&folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
        }
        Ok(store)
    }

    fn folder_of(&self, shelf: Shelf) -> PathBuf {
        self.folder.join(["games", "reviews", "repertoires"][shelf as usize])
    }

    pub fn path(&self, shelf: Shelf, id: Id) -> PathBuf {
        self.folder_of(shelf).join(format!("{id}.pgn"))
    }

    /// The folder of a review's annotated games.
    pub fn results(&self, id: Id) -> PathBuf {
        self.path(Shelf::Reviews, id).with_extension("")
    }

    /// The one that was written last comes first.
    pub fn list(&self, shelf: Shelf) -> Vec<Id> {
        let mut ids = numbers_in(&self.folder_of(shelf));
        let written = |&id: &Id| self.path(shelf, id).metadata().and_then(|it| it.modified()).ok();
        ids.sort_by_cached_key(|id| std::cmp::Reverse((written(id), *id)));
        ids
    }

    pub fn read(&self, shelf: Shelf, id: Id) -> Result<Vec<u8>> {
        let path = self.path(shelf, id);
        read_up_to(&path, MAX_MEBIBYTES + 1)
            .with_context(|| format!("Cannot read {}", path.display()))
    }

    /// Keeps a file that a person has given. The same one gets the same number again.
    pub fn keep(&self, shelf: Shelf, label: &impl Serialize, pgn: &[u8]) -> Result<Id> {
        let label = format!("{LABEL}{}\n", serde_json::to_string(label)?);
        ensure!(label.len() < 4096, "That name is too long");
        let text = [label.as_bytes(), without_mark(pgn)].concat();
        // JavaScript's numbers hold no more.
        let id = rapidhash_v3(&text) >> 12;
        let path = self.path(shelf, id);
        // One that is there may have been edited since.
        if !path.exists() {
            write_whole(&path, &[&text])?;
        }
        Ok(id)
    }

    /// What such a file is for.
    pub fn label<T: DeserializeOwned>(&self, shelf: Shelf, id: Id) -> Result<T> {
        let path = self.path(shelf, id);
        let read = || {
            let mut line = String::new();
            BufReader::new(fs::File::open(&path)?.take(4096)).read_line(&mut line)?;
            let json = line.trim_start_matches('\u{feff}').strip_prefix(LABEL);
            anyhow::Ok(serde_json::from_str(
                json.context("its first line is not one that this Cinto knows")?,
            )?)
        };
        read().with_context(|| format!("Cannot read {}", path.display()))
    }
}

/// Those of the files named `N.pgn`, in order.
pub fn numbers_in(folder: &Path) -> Vec<Id> {
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut numbers: Vec<Id> =
        names.filter_map(|it| it.to_str()?.strip_suffix(".pgn")?.parse().ok()).collect();
    numbers.sort_unstable();
    numbers
}
