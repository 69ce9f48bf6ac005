//! Games in files, and the promise that none is lost.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use cinto_movegen::pgn::{self, Record};

use super::console::{restorer, say, say_safely};
use crate::common::{read_up_to, write_whole};

/// Some ten thousand games. A database is not something to play on from.
const MAX_MEBIBYTES: usize = 8;
/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// One game of a file: the one with this number from 1, or else the last.
pub fn load(path: &Path, number: Option<usize>) -> Result<Record> {
    let load = || {
        let mut games = pgn::read(&read_up_to(path, MAX_MEBIBYTES)?);
        let (count, number) = (games.len(), number.unwrap_or(games.len()));
        ensure!(count > 0, "it holds no game");
        ensure!((1..=count).contains(&number), "its games are numbered from 1 to {count}");
        if count > 1 {
            say(&format!("This is game {number} of {count}; --game chooses another."));
        }
        let record = games.swap_remove(number - 1)?;
        if record.to_string().contains(char::REPLACEMENT_CHARACTER) {
            say("Some letters in its tags are not UTF-8, and a saved copy will lack them.");
        }
        Ok(record)
    };
    load().with_context(|| format!("cannot load {}", path.display()))
}

/// Where the game was last written, and how it stood then.
pub struct Saved {
    pub path: PathBuf,
    pub record: Record,
}

/// Saves to this file, or else to a new one, and says where the game is.
pub fn save(record: &Record, path: Option<PathBuf>, before: Option<&Saved>) -> Result<Saved> {
    let (path, earlier_games) = match path {
        Some(path) => {
            let outgrown =
                before.map(|saved| &saved.record).filter(|earlier| continues(record, earlier));
            let count = add(record, &path, outgrown)
                .with_context(|| format!("Cannot save to {}", path.display()))?;
            (path, count)
        }
        None => (create_anywhere(record).context("Cannot save in this folder")?, 0),
    };
    let place =
        if earlier_games > 0 { format!(", as game {}", earlier_games + 1) } else { String::new() };
    say_safely(&format!("The game is saved in {}{place}.", path.display()));
    Ok(Saved { path, record: record.clone() })
}

fn create_anywhere(record: &Record) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let path = PathBuf::from(format!("cinto-game-{number}.pgn"));
        match create(record, &path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => number += 1,
            result => return result.map(|()| path),
        }
    }
}

fn create(record: &Record, path: &Path) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    let written = file.write_all(record.to_string().as_bytes()).and_then(|()| file.sync_all());
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

/// Puts the game in the place of `outgrown`, or else after the others in a file, and returns how
/// many come before it.
fn add(record: &Record, path: &Path, outgrown: Option<&Record>) -> Result<usize> {
    if !path.exists() {
        return Ok(create(record, path).map(|()| 0)?);
    }
    let (path, mut bytes) = (path.canonicalize()?, read_up_to(path, MAX_MEBIBYTES)?);
    let mut earlier_games = count_games(&bytes)?;

    if let Some((place, newline)) = outgrown.and_then(|earlier| find(earlier, &bytes)) {
        earlier_games = pgn::read(&bytes[..place.start]).len();
        bytes.splice(place, written(record, newline));
    } else {
        while !bytes.is_empty() && !bytes.ends_with(b"\n\n") {
            bytes.push(b'\n');
        }
        bytes.extend(record.to_string().bytes());
    }
    ensure!(bytes.len() <= MAX_MEBIBYTES << 20, "it is full");
    write_whole(&path, &[&bytes])?;
    Ok(earlier_games)
}

/// Refuses a file that is not PGN, since adding to it could spoil it.
fn count_games(bytes: &[u8]) -> Result<usize> {
    let games = (1..).zip(pgn::read(bytes)).map(|(number, game)| {
        game.with_context(|| format!("it cannot be read as chess games: game {number}"))
    });
    let games = games.collect::<Result<Vec<_>>>()?;
    let is_game = |game: &Record| game.tag("White").is_some() || !game.game.moves().is_empty();
    let is_pgn = games.iter().any(is_game) || bytes.trim_ascii().is_empty();
    ensure!(is_pgn, "it holds something other than chess games");
    Ok(games.len())
}

/// Where a file has the game, and with which line ending. A copy that someone has edited is not
/// found, so their comments are never overwritten.
fn find(record: &Record, bytes: &[u8]) -> Option<(Range<usize>, &'static str)> {
    ["\n", "\r\n"].into_iter().find_map(|newline| {
        let text = written(record, newline);
        let start = bytes.windows(text.len()).rposition(|window| window == text)?;
        Some((start..start + text.len(), newline))
    })
}

/// The game from its first tag to its result.
fn written(record: &Record, newline: &str) -> Vec<u8> {
    record.to_string().trim_end().replace('\n', newline).into_bytes()
}

/// Whether nothing of the earlier state has been taken back.
fn continues(record: &Record, earlier: &Record) -> bool {
    record == earlier
        || earlier.result() == pgn::UNFINISHED
            && record.game.moves().starts_with(earlier.game.moves())
}

/// Holds a copy of the game while it has changes that are in no file.
#[derive(Clone, Default)]
pub struct Safeguard(Arc<Mutex<Option<Record>>>);

impl Safeguard {
    /// From now on, a signal that ends the program saves the game first.
    pub fn install() -> Result<Self> {
        let safeguard = Self::default();
        let (copy, restore_terminal) = (safeguard.clone(), restorer());
        ctrlc::set_handler(move || {
            restore_terminal();
            let _held = copy.rescue();
            std::process::exit(INTERRUPTED);
        })?;
        Ok(safeguard)
    }

    pub fn unsaved(&self) -> MutexGuard<'_, Option<Record>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Saves what is unsaved, or failing that prints it. Nothing changes while the guard is held.
    pub fn rescue(&self) -> MutexGuard<'_, Option<Record>> {
        let mut unsaved = self.unsaved();
        if let Some(record) = unsaved.take() {
            match save(&record, None, None) {
                Ok(Saved { path, .. }) => {
                    say(&format!("To go on with it: cinto play --load {}", path.display()))
                }
                Err(cause) => say(&format!("{cause:#}. Here is the game:\n\n{record}")),
            }
        }
        unsaved
    }
}
