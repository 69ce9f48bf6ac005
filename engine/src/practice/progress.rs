//! What a person has learnt: the lessons that are done, and when each drilled position is due again.
//!
//! It is one file of JSON in the data folder. The spacing is that of FSRS.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Days, Local, NaiveDate, Utc};
use cinto_files::{Lock, text_up_to, without_mark, write_whole};
use etcetera::BaseStrategy;
use rs_fsrs::{FSRS, Parameters, Rating, State};
use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u32 = 1;
const FILE: &str = "progress.json";
/// Some 150,000 positions.
const MAX_MEBIBYTES: usize = 32;

/// Where Cinto keeps what a person does. It is made if it is not there.
pub fn data_folder() -> Result<PathBuf> {
    let folder = match std::env::var_os("CINTO_DATA").filter(|it| !it.is_empty()) {
        Some(folder) => folder.into(),
        None => etcetera::base_strategy::choose_native_strategy()?.data_dir().join("cinto"),
    };
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = builder.recursive(true).create(&folder);
    made.with_context(|| {
        format!("cannot make {}; CINTO_DATA names another folder", folder.display())
    })?;
    Ok(folder)
}

#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    version: u32,
    pub lessons: BTreeSet<String>,
    /// By the position's FEN. In a repertoire, `; ` and the move follow that.
    pub mistakes: BTreeMap<String, Memory>,
    pub repertoire: BTreeMap<String, Memory>,
}

/// How well one position is known.
#[derive(Clone, Serialize, Deserialize)]
pub struct Memory {
    /// A local date.
    pub due: NaiveDate,
    /// Whether it has been missed, and not been got right since.
    pub is_missed: bool,
    last_asked: DateTime<Utc>,
    /// The days after which nine in ten would still know it.
    stability: f64,
    difficulty: f64,
}

impl Progress {
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let path = folder.join(FILE);
        let read = || {
            let text = text_up_to(&path, MAX_MEBIBYTES)?;
            let text = without_mark(&text);
            let Versioned { version } = serde_json::from_slice(text)?;
            ensure!(version <= FORMAT_VERSION, "its format, {version}, needs a newer Cinto");
            Ok(serde_json::from_slice(text)?)
        };
        let progress = if path.exists() { read() } else { Ok(Self::default()) };
        progress.with_context(|| format!("cannot read {}", path.display()))
    }

    /// Changes the file in one step. Programs that do so at once take turns.
    pub fn update(folder: &Path, change: impl FnOnce(&mut Self)) -> Result<()> {
        let path = folder.join(FILE);
        let _lock = Lock::beside(&path)?;
        let mut progress = Self { version: FORMAT_VERSION, ..Self::read(folder)? };
        change(&mut progress);
        let text = serde_json::to_vec(&progress)?;
        ensure!(text.len() <= MAX_MEBIBYTES << 20, "{} is full", path.display());
        write_whole(&path, &[&text])
    }
}

impl Memory {
    pub fn is_due(&self, now: DateTime<Local>) -> bool {
        self.is_missed || self.due <= now.date_naive()
    }

    /// After an answer. A position that was missed stays due until it is got right, and is then due
    /// the next day.
    pub fn after(known: Option<&Self>, is_right: bool, now: DateTime<Local>) -> Self {
        let in_days = |days| now.date_naive() + Days::new(days);
        if let Some(known) = known.filter(|known| known.is_missed) {
            return Self {
                due: in_days(1),
                is_missed: !is_right,
                last_asked: now.into(),
                ..*known
            };
        }
        let card = known.map(|known| rs_fsrs::Card {
            state: State::Review,
            last_review: known.last_asked.min(now.into()),
            stability: known.stability.clamp(0.01, 36_500.0),
            difficulty: known.difficulty.clamp(1.0, 10.0),
            ..Default::default()
        });
        let scheduler = FSRS::new(Parameters { enable_short_term: false, ..Parameters::default() });
        let rating = if is_right { Rating::Good } else { Rating::Again };
        let card = scheduler.next(card.unwrap_or_default(), now.into(), rating).card;
        Self {
            due: in_days(card.scheduled_days.unsigned_abs()),
            is_missed: !is_right,
            last_asked: now.into(),
            stability: card.stability,
            difficulty: card.difficulty,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gaps_grow_with_each_right_answer_and_shrink_after_a_miss() {
        let (mut now, mut memory, mut gaps) = (Local::now(), None, Vec::new());
        for is_right in [true, true, true, false, true, true] {
            let next = Memory::after(memory.as_ref(), is_right, now);
            gaps.push((0..).find(|&days| next.is_due(now + Days::new(days))).unwrap());
            (now, memory) = (now + Days::new(gaps[gaps.len() - 1]), Some(next));
        }
        assert!(gaps[0] > 0 && gaps[1] > 2 * gaps[0] && gaps[2] > 2 * gaps[1], "{gaps:?}");
        assert!(gaps[3..5] == [0, 1] && (2..gaps[2]).contains(&gaps[5]), "{gaps:?}");
    }
}
