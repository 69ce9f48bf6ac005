//! A repertoire: the moves of some games in PGN, with their variations.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use cinto_movegen::pgn::{Line, Reader};
use cinto_movegen::{Move, Position};

use super::Remarks;
use crate::common::{is_poor, read_up_to};

/// A larger collection belongs in a Polyglot book, which is not held in memory.
const MAX_MEBIBYTES: usize = 32;

/// By the position's key: each move, and how often it is given.
#[derive(Default)]
pub struct Repertoire(HashMap<u64, Vec<(Move, u32)>>);

impl Repertoire {
    pub fn read(path: &Path) -> Result<(Self, Remarks)> {
        let (mut repertoire, mut number) = (Self::default(), 0);
        let Remarks { mut faults, mut notes } = Remarks::default();
        for entry in Reader::new(&read_up_to(path, MAX_MEBIBYTES)?[..]) {
            let entry = entry?;
            let Some(game) = entry.game else { continue };
            number += 1;
            if let Ok(record) = &game {
                repertoire.add(&record.line, record.start);
                notes.extend(
                    record.castling_notes().iter().map(|note| format!("game {number}, {note}")),
                );
            }
            faults.extend(game.err().or(entry.flaw).map(|fault| format!("game {number}, {fault}")));
        }
        ensure!(
            !repertoire.0.is_empty(),
            "{}",
            faults.first().map_or("it holds no move", String::as_str)
        );
        Ok((repertoire, Remarks { faults, notes }))
    }

    pub fn moves(&self, position: &Position) -> Vec<(Move, u32)> {
        let listed = self.0.get(&position.key()).into_iter().flatten();
        listed.copied().filter(|&(mv, _)| position.is_legal(mv)).collect()
    }

    /// A move that is marked as poor is there to be answered, not to be played.
    fn add(&mut self, line: &Line, start: Position) {
        for (position, step) in line.walk(start) {
            if let Some(mv) = step.mv.filter(|_| !is_poor(step)) {
                let moves = self.0.entry(position.key()).or_default();
                match moves.iter_mut().find(|listed| listed.0 == mv) {
                    Some((_, count)) => *count += 1,
                    None => moves.push((mv, 1)),
                }
            }
            step.variations.iter().for_each(|variation| self.add(variation, position));
        }
    }
}
