//! Saving the transposition table, and loading it again.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use cinto_files::{Draft, ensure_same_kind, quoted};
use cinto_search::Engine;
use cinto_search::files::open_regular;

use super::output::Output;

/// How every version of the file begins.
const MAGIC: &[u8] = b"CINTOHSH";

pub fn save(engine: &mut Engine, path: Option<&Path>, output: &Output) -> Result<()> {
    let Some(path) = given(path, output) else { return Ok(()) };
    let mut save = || -> Result<()> {
        ensure_same_kind(path, MAGIC)?;
        let mut draft = Draft::new(path)?;
        engine.save_hash(&mut draft)?;
        draft.commit()
    };
    save().with_context(|| format!("cannot write {}", name(path)))?;
    output.note(&format!("saved the hash table to {}", name(path)));
    Ok(())
}

pub fn load(engine: &mut Engine, path: Option<&Path>, output: &Output) -> Result<()> {
    let Some(path) = given(path, output) else { return Ok(()) };
    let mut load = || -> Result<usize> {
        let file = open_regular(path, File::options().read(true))?;
        Ok(engine.load_hash(BufReader::new(file))?)
    };
    let mebibytes = load().with_context(|| format!("cannot load {}", name(path)))?;
    output.note(&format!("loaded a hash table of {mebibytes} MiB from {}", name(path)));
    Ok(())
}

/// Some clients press every button when they start, so having no file is no error.
fn given<'a>(path: Option<&'a Path>, output: &Output) -> Option<&'a Path> {
    if path.is_none() {
        output.note("nothing is saved or loaded, as HashFile names no file");
    }
    path
}

fn name(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}
