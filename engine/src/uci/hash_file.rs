//! Saving the transposition table, and loading it again.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cinto_search::files::open_regular;

use super::options::Configuration;
use crate::common::{Draft, ensure_same_kind, quoted};

/// How every version of the file begins.
const MAGIC: &[u8] = b"CINTOHSH";

pub fn save(config: &mut Configuration) -> Result<()> {
    let Some(path) = path(config) else { return Ok(()) };
    let mut save = || -> Result<()> {
        ensure_same_kind(&path, MAGIC)?;
        let mut draft = Draft::new(&path)?;
        config.engine.save_hash(&mut draft)?;
        draft.commit()
    };
    save().with_context(|| format!("cannot write {}", name(&path)))?;
    config.output.note(&format!("saved the hash table to {}", name(&path)));
    Ok(())
}

pub fn load(config: &mut Configuration) -> Result<()> {
    let Some(path) = path(config) else { return Ok(()) };
    let mut load = || -> Result<usize> {
        let file = open_regular(&path, File::options().read(true))?;
        Ok(config.engine.load_hash(BufReader::new(file))?)
    };
    let mebibytes = load().with_context(|| format!("cannot load {}", name(&path)))?;
    config.output.note(&format!("loaded a hash table of {mebibytes} MiB from {}", name(&path)));
    Ok(())
}

/// Some clients press every button when they start, so having no file is no error.
fn path(config: &Configuration) -> Option<PathBuf> {
    if config.hash_file.is_none() {
        config.output.note("nothing is saved or loaded, as HashFile names no file");
    }
    config.hash_file.clone()
}

fn name(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}
