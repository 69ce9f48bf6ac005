//! Games in files: loading one, and saving one among others.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cinto_files::{Draft, Lock, beginning_of, is_blank, is_packed, read_up_to, text_up_to};
use cinto_movegen::pgn::{self, Entry, Reader, Record};
use encoding_rs::Encoding;

/// Some ten thousand games. A database is not something to play on from.
const MAX_MEBIBYTES: usize = 8;

/// One game of a file: the one with this number from 1, or else the last. Also returns how many
/// the file has, and what a person should know about the game.
pub fn load(path: &Path, number: Option<usize>) -> Result<(Record, usize, Vec<String>)> {
    let load = || {
        let (mut count, mut wanted) = (0, None);
        for entry in Reader::new(&text_up_to(path, MAX_MEBIBYTES)?[..]) {
            let entry = entry?;
            count += usize::from(entry.game.is_some());
            if let Some(game) = entry.game.filter(|_| number.is_none_or(|number| number == count)) {
                wanted = Some((game, entry.flaw));
            }
        }
        ensure!(count > 0, "it holds no game");
        let (record, flaw) =
            wanted.with_context(|| format!("its games are numbered from 1 to {count}"))?;
        let record = record?;
        ensure!(
            record.game().moves().len() == record.line.steps.len(),
            "it has a null move, which no game allows"
        );
        let mut notes = record.castling_notes();
        notes.extend(flaw.map(|flaw| format!("{flaw}; it is kept as a comment")));
        Ok((record, count, notes))
    };
    load().with_context(|| format!("cannot load {}", path.display()))
}

/// Where the game was last written, and how it stood then.
pub struct Saved {
    pub path: PathBuf,
    pub record: Record,
}

/// Saves to this file, or else to a new one, and also returns how many games come before it.
pub fn save(
    record: &Record,
    path: Option<PathBuf>,
    before: Option<&Saved>,
) -> Result<(Saved, usize)> {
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
    Ok((Saved { path, record: record.clone() }, earlier_games))
}

/// Writes the game to a new file in this folder.
pub fn create_anywhere(record: &Record) -> Result<PathBuf> {
    let _lock = Lock::beside(Path::new("cinto-game"))?;
    let mut names = (1_u64..).map(|number| PathBuf::from(format!("cinto-game-{number}.pgn")));
    let path = names.find(|path| path.symlink_metadata().is_err()).expect("numbers do not run out");
    add(record, &path, None).map(|_| path)
}

/// Cinto reads packed files and UTF-16, but writes neither.
pub fn can_add_to(path: &Path) -> bool {
    let is_wide = beginning_of(path, 2).is_ok_and(|start| Encoding::for_bom(&start).is_some());
    !is_packed(path) && !is_wide
}

/// Puts the game in the place of `outgrown`, or else after the others in a file, and returns how
/// many come before it.
fn add(record: &Record, path: &Path, outgrown: Option<&Record>) -> Result<usize> {
    ensure!(can_add_to(path), "games are saved only as plain PGN, neither packed nor in UTF-16");
    let _lock = Lock::beside(path)?;
    let mut bytes = if path.exists() { read_up_to(path, MAX_MEBIBYTES)? } else { Vec::new() };
    // A copy that someone has edited since is not found, so their comments are never overwritten.
    let (earlier_games, place) = find(&bytes, outgrown.map(Record::to_bytes))?;
    if let Some(span) = place {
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
    Ok(earlier_games)
}

/// Where the last game stands that would be written as `wanted`, and how many come before it, or
/// else how many there are. A file that is not PGN is refused, as adding to it could spoil it.
fn find(bytes: &[u8], wanted: Option<Vec<u8>>) -> Result<(usize, Option<Range<usize>>)> {
    let (mut count, mut offset, mut found) = (0, 0, None);
    let mut is_pgn = String::from_utf8_lossy(bytes).chars().all(is_blank);
    for entry in Reader::new(bytes) {
        let Entry { text, game, .. } = entry?;
        if let Some(game) = game {
            let game = game
                .with_context(|| format!("it cannot be read as chess games: game {}", count + 1))?;
            is_pgn |= game.tag("White").is_some() || !game.line.steps.is_empty();
            if wanted.as_ref().is_some_and(|wanted| *wanted == game.to_bytes()) {
                let start = text.iter().position(|symbol| symbol.is_ascii_graphic()).unwrap_or(0);
                found = Some((count, Some(offset + start..offset + text.trim_ascii_end().len())));
            }
            count += 1;
        }
        offset += text.len();
    }
    ensure!(is_pgn, "it holds something other than chess games");
    Ok(found.unwrap_or((count, None)))
}

/// Whether nothing of the earlier state has been taken back.
fn continues(record: &Record, earlier: &Record) -> bool {
    record == earlier
        || earlier.result() == pgn::UNFINISHED
            && record.start == earlier.start
            && record.line.steps.starts_with(&earlier.line.steps)
}
