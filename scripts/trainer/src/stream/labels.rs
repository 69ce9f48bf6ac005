//! Scoring positions: by the teacher, and by the tablebases where they reach.

use std::cmp::Ordering;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cinto_files::{open_tablebases, read_up_to};
use cinto_movegen::Position;
use cinto_search::Tablebases;
use serde_json::{Value, json};

use crate::record::{Label, MAX_SCORE, Record};
use crate::teacher::Teacher;

/// The least score of a proven win. Above it the teacher's stands, as that shows the way forward.
const WON: i32 = 350;

#[derive(clap::Args)]
pub struct Judges {
    /// Stockfish 17.1's large network, nn-1c0000000000.nnue, whose scores are the labels
    #[arg(long, value_name = "FILE")]
    teacher: PathBuf,
    /// A folder of Syzygy tables, which overrule the teacher where they reach
    #[arg(long, value_name = "FOLDER")]
    syzygy: Vec<PathBuf>,
}

pub struct Labeller {
    teacher: Teacher,
    tablebases: Tablebases,
    /// What tells these labels from any others.
    pub identity: Value,
}

impl Labeller {
    pub fn open(Judges { teacher: path, syzygy }: &Judges) -> Result<Self> {
        let tablebases = open_tablebases(syzygy)?;
        let read = || -> Result<_> {
            let bytes = read_up_to(path, 256)?;
            Ok((Teacher::from_bytes(&bytes)?, crc32fast::hash(&bytes)))
        };
        let (teacher, checksum) =
            read().with_context(|| format!("cannot read the teacher {}", path.display()))?;
        let identity = json!({
            "teacher": path.file_name().map(|name| name.to_string_lossy()),
            "teacher_checksum": checksum,
            "syzygy_files": tablebases.file_count(),
        });
        Ok(Self { teacher, tablebases, identity })
    }

    /// No game lies behind these records, so their results are all draws and mean nothing.
    pub fn label(&self, positions: &[Position]) -> Vec<Record> {
        let evaluations = positions.iter().zip(self.teacher.evaluate(positions));
        let record = |(&position, evaluation): (&Position, crate::teacher::Evaluation)| {
            let score = corrected(evaluation.score(&position), &position, &self.tablebases);
            Label { position, score: score.clamp(-MAX_SCORE, MAX_SCORE) as i16 }.into_record(None)
        };
        evaluations.map(record).collect()
    }
}

fn corrected(score: i32, position: &Position, tablebases: &Tablebases) -> i32 {
    let is_in_reach = position.occupied().len() <= tablebases.max_men();
    match is_in_reach.then(|| tablebases.probe(position, true)).flatten() {
        Some(Ordering::Greater) => score.max(WON),
        Some(Ordering::Equal) => 0,
        Some(Ordering::Less) => score.min(-WON),
        None => score,
    }
}
