//! A folder of labelled positions.
//!
//! It holds `dataset.json`, which says how they were made, and numbered shards of records. A shard
//! appears whole or not at all and holds whole games, so shards split training from validation.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bulletformat::{BulletFormat, DataLoader};
use cinto_files::{read_up_to, write_whole};
use cinto_search::memory::reserve;
use serde::{Deserialize, Serialize};

use crate::output::is_repeated;
use crate::record::{Record, is_plausible};

const FORMAT_VERSION: u32 = 1;
const MANIFEST: &str = "dataset.json";

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    /// The settings that decide what a shard holds.
    recipe: serde_json::Value,
}

pub struct Dataset {
    folder: PathBuf,
    manifest: Manifest,
}

impl Dataset {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let read = || -> Result<Manifest> { Ok(serde_json::from_slice(&read_up_to(&path, 1)?)?) };
        let manifest = read().with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            manifest.version <= FORMAT_VERSION,
            "{} has format version {}, which needs a newer trainer",
            path.display(),
            manifest.version
        );
        Ok(Self { folder: folder.to_owned(), manifest })
    }

    /// Starts a data set, or goes on with one that was made by the same recipe.
    pub fn open_or_create(folder: &Path, recipe: serde_json::Value) -> Result<Self> {
        let manifest = Manifest { version: FORMAT_VERSION, recipe };
        if !folder.join(MANIFEST).exists() {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
            write_whole(&folder.join(MANIFEST), &[&serde_json::to_vec_pretty(&manifest)?])?;
        }
        let dataset = Self::open(folder)?;
        ensure!(
            is_repeated(&manifest.recipe, dataset.recipe()),
            "{} was made with other settings; repeat them or choose a new folder: {}",
            folder.display(),
            dataset.manifest.recipe
        );
        Ok(dataset)
    }

    pub fn has_shard(&self, number: u64) -> bool {
        self.shard_path(number).exists()
    }

    pub fn write_shard(&self, number: u64, records: &[Record]) -> Result<()> {
        write_whole(&self.shard_path(number), &[Record::as_bytes_slice(records)])
    }

    pub fn recipe(&self) -> &serde_json::Value {
        &self.manifest.recipe
    }

    /// The shards' files, in the order of their numbers.
    pub fn shards(&self) -> Result<Vec<PathBuf>> {
        let entries = fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "bin"));
        paths.sort();
        Ok(paths)
    }

    fn shard_path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number:06}.bin"))
    }
}

/// All the records of some shards.
pub fn read_shards(paths: &[PathBuf]) -> Result<Vec<Record>> {
    let bytes = paths.iter().map(|path| Ok(path.metadata()?.len())).sum::<Result<u64>>()?;
    let mut records = reserve(bytes as usize / size_of::<Record>())
        .context("the data set does not fit; try --shards")?;
    for path in paths {
        read_shard(path, &mut records)
            .with_context(|| format!("cannot read {}", path.display()))?;
    }
    Ok(records)
}

fn read_shard(path: &Path, records: &mut Vec<Record>) -> Result<()> {
    let is_whole = path.metadata()?.len().is_multiple_of(size_of::<Record>() as u64);
    ensure!(is_whole, "it ends in the middle of a record");
    let start = records.len();
    DataLoader::<Record>::new(path, 1)?.map_batches(1024, |batch| records.extend_from_slice(batch));
    ensure!(records[start..].iter().all(is_plausible), "it holds something other than positions");
    Ok(())
}
