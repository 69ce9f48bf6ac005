//! Telling whether a file holds anything but the input and Cinto's notes, which is all that a new
//! run would write again.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Result, ensure};
use cinto_files::without_mark;
use cinto_movegen::pgn::{Entry, Reader, Record};
use rapidhash::v3::rapidhash_v3;

use super::input::{Inputs, as_escaped_lines};
use crate::notes::{self, is_annotated};

/// A hash of what a game or a line says, apart from Cinto's notes and from how it is laid out.
pub type Fingerprint = u64;

pub fn of_game(record: &Record) -> Fingerprint {
    let mut bare = record.clone();
    notes::remove_all(&mut bare);
    // Writing tidies a game, which may then read back a little otherwise.
    let text = bare.to_bytes();
    let again = Reader::new(&text[..]).find_map(|entry| entry.ok()?.game?.ok());
    of_text(&again.map_or(text, |again| again.to_bytes()))
}

/// One for a game, and one for each line of anything else.
pub fn of_entry(entry: &Entry) -> Vec<Fingerprint> {
    match &entry.game {
        Some(Ok(record)) => vec![of_game(record)],
        Some(Err(_)) => vec![of_text(without_mark(&entry.text))],
        None => {
            as_escaped_lines(&entry.text).split_inclusive(|&it| it == b'\n').map(of_text).collect()
        }
    }
}

fn of_text(text: &[u8]) -> Fingerprint {
    let says_something = |symbol: &u8| !symbol.is_ascii_whitespace() && !b"{};".contains(symbol);
    rapidhash_v3(&text.iter().copied().filter(says_something).collect::<Vec<_>>())
}

/// Those of all the input, in order.
pub fn of_inputs(inputs: &mut Inputs) -> Result<Vec<Fingerprint>> {
    let mut all = Vec::new();
    inputs.keep()?;
    inputs.for_each(|_, entry| {
        all.extend(of_entry(&entry));
        Ok(())
    })?;
    Ok(all)
}

/// The input's fingerprints, each of which can account for one of another file's.
pub struct Stock(HashMap<Fingerprint, usize>);

impl Stock {
    pub fn new(input: &[Fingerprint]) -> Self {
        let mut counts = HashMap::new();
        input.iter().for_each(|&print| *counts.entry(print).or_default() += 1);
        Self(counts)
    }

    pub fn take(&mut self, print: Fingerprint) -> bool {
        self.0.get_mut(&print).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }
}

/// Refuses a file unless it is Cinto's result for games of the input, and nobody has added to it.
pub fn ensure_earlier_result(path: &Path, input: &[Fingerprint]) -> Result<()> {
    let (mut stock, mut has_moves, mut has_notes) = (Stock::new(input), false, false);
    for entry in Reader::new(BufReader::new(File::open(path)?)) {
        let entry = entry?;
        let is_known = of_entry(&entry).into_iter().all(|print| stock.take(print));
        ensure!(is_known, "from line {} on it holds something that the input does not", entry.line);
        if let Some(Ok(record)) = &entry.game {
            has_moves |= !record.line.steps.is_empty();
            has_notes |= is_annotated(record);
        }
    }
    ensure!(has_notes || !has_moves, "it is no result of Cinto's");
    Ok(())
}
