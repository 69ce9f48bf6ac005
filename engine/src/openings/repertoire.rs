//! A repertoire: the moves of some games in PGN, with their variations.

use std::path::Path;

use anyhow::{Result, ensure};
use cinto_files::text_up_to;
use cinto_movegen::pgn::{Line, Reader};
use cinto_movegen::{Move, Position};

use super::Remarks;

/// A larger collection belongs in a Polyglot book, which is not held in memory.
const MAX_MEBIBYTES: usize = 32;

/// Each move with its position's key, as often as it is given, in the order of the keys.
#[derive(Default)]
pub struct Repertoire(Vec<(u64, Move)>);

impl Repertoire {
    pub fn read(path: &Path) -> Result<(Self, Remarks)> {
        let (mut repertoire, mut number) = (Self::default(), 0);
        let Remarks { mut faults, mut notes } = Remarks::default();
        for entry in Reader::new(&text_up_to(path, MAX_MEBIBYTES)?[..]) {
            let entry = entry?;
            let Some(game) = entry.game else { continue };
            number += 1;
            if let Ok(record) = &game {
                // No move is written in less than two bytes.
                repertoire.0.try_reserve(entry.text.len() / 2)?;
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
        repertoire.0.sort_unstable_by_key(|&(key, mv)| (key, mv.to_bits()));
        Ok((repertoire, Remarks { faults, notes }))
    }

    pub fn moves(&self, position: &Position) -> Vec<(Move, u32)> {
        let rest = &self.0[self.0.partition_point(|&(key, _)| key < position.key())..];
        let listed = &rest[..rest.partition_point(|&(key, _)| key == position.key())];
        let counted = listed.chunk_by(PartialEq::eq).map(|same| (same[0].1, same.len() as u32));
        counted.filter(|&(mv, _)| position.is_legal(mv)).collect()
    }

    /// A move that is marked as poor is there to be answered, not to be played.
    fn add(&mut self, line: &Line, start: Position) {
        for (position, step) in line.walk(start) {
            self.0.extend(step.mv.filter(|_| !step.is_poor()).map(|mv| (position.key(), mv)));
            step.variations.iter().for_each(|variation| self.add(variation, position));
        }
    }
}
