//! Games in files, and the promise that none is lost.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use cinto_movegen::pgn::{self, Entry, Reader, Record};

use super::console::{restorer, say, say_safely};
use crate::common::{Draft, Lock, is_blank, read_up_to};

/// Some ten thousand games. A database is not something to play on from.
const MAX_MEBIBYTES: usize = 8;
/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// One game of a file: the one with this number from 1, or else the last.
pub fn load(path: &Path, number: Option<usize>) -> Result<Record> {
    let load = || {
        let mut games = pgn::read(&read_up_to(path, MAX_MEBIBYTES)?)?;
        let (count, number) = (games.len(), number.unwrap_or(games.len()));
        ensure!(count > 0, "it holds no game");
        ensure!((1..=count).contains(&number), "its games are numbered from 1 to {count}");
        if count > 1 {
            say(&format!("This is game {number} of {count}; --game chooses another."));
        }
        let record = games.swap_remove(number - 1)?;
        ensure!(
            record.game().moves().len() == record.line.steps.len(),
            "it has a null move, which no game allows"
        );
        record.castling_notes().iter().for_each(|note| say(&format!("Note: {note}.")));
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

fn create_anywhere(record: &Record) -> Result<PathBuf> {
    let _lock = Lock::beside(Path::new("cinto-game"))?;
    let mut names = (1_u64..).map(|number| PathBuf::from(format!("cinto-game-{number}.pgn")));
    let path = names.find(|path| path.symlink_metadata().is_err()).expect("numbers do not run out");
    add(record, &path, None).map(|_| path)
}

/// Puts the game in the place of `outgrown`, or else after the others in a file, and returns how
/// many come before it.
fn add(record: &Record, path: &Path, outgrown: Option<&Record>) -> Result<usize> {
    let _lock = Lock::beside(path)?;
    let mut bytes = if path.exists() { read_up_to(path, MAX_MEBIBYTES)? } else { Vec::new() };
    let games = games_in(&bytes)?;
    // A copy that someone has edited since is not found, so their comments are never overwritten.
    let outgrown = outgrown.map(Record::to_bytes);
    let place = games.iter().rposition(|(_, game)| Some(game.to_bytes()) == outgrown);
    if let Some(span) = place.map(|index| games[index].0.clone()) {
        let newline = if bytes[span.clone()].contains(&b'\r') { "\r\n" } else { "\n" };
        let text = record.to_bytes();
        let lines: Vec<_> = text.trim_ascii_end().split(|&symbol| symbol == b'\n').collect();
        bytes.splice(span, lines.join(newline.as_bytes()));
    } else {
        while !bytes.is_empty() && !bytes.ends_with(b"\n\n") {
            bytes.push(b'\n');
        }
        bytes.extend(record.to_bytes());
    }
    ensure!(bytes.len() <= MAX_MEBIBYTES << 20, "it is full");
    let mut draft = Draft::new(path)?;
    draft.write_all(&bytes)?;
    draft.commit()?;
    Ok(place.unwrap_or(games.len()))
}

/// Each game, and where its text stands. A file that is not PGN is refused, as adding to it could
/// spoil it.
fn games_in(bytes: &[u8]) -> Result<Vec<(Range<usize>, Record)>> {
    let (mut games, mut offset) = (Vec::new(), 0);
    for entry in Reader::new(bytes) {
        let Entry { text, game, .. } = entry?;
        if let Some(game) = game {
            let game = game.with_context(|| {
                format!("it cannot be read as chess games: game {}", games.len() + 1)
            })?;
            let start = text.iter().position(|symbol| symbol.is_ascii_graphic()).unwrap_or(0);
            games.push((offset + start..offset + text.trim_ascii_end().len(), game));
        }
        offset += text.len();
    }
    let is_game =
        |(_, game): &(_, Record)| game.tag("White").is_some() || !game.line.steps.is_empty();
    let is_blank = String::from_utf8_lossy(bytes).chars().all(is_blank);
    ensure!(games.iter().any(is_game) || is_blank, "it holds something other than chess games");
    Ok(games)
}

/// Whether nothing of the earlier state has been taken back.
fn continues(record: &Record, earlier: &Record) -> bool {
    record == earlier
        || earlier.result() == pgn::UNFINISHED
            && record.start == earlier.start
            && record.line.steps.starts_with(&earlier.line.steps)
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
                Err(cause) => say(&format!(
                    "{cause:#}. Here is the game:\n\n{}",
                    String::from_utf8_lossy(&record.to_bytes())
                )),
            }
        }
        unsaved
    }
}
