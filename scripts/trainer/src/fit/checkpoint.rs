//! The state of an unfinished run: a line of JSON, little-endian 32-bit floats, and then whatever
//! the source of the positions has to remember.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};
use cinto_files::{warn, write_whole};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::model::Model;
use crate::output::is_repeated;

const FORMAT_VERSION: u32 = 3;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    version: u32,
    pub steps_done: u64,
    /// Version 1 does not say.
    #[serde(default)]
    pub samples_done: u64,
    /// What a run must repeat to go on from here.
    pub settings: Value,
    /// What tells the positions from any others. Version 1 does not say.
    #[serde(default)]
    pub data: Value,
}

impl Header {
    pub fn new(settings: Value, data: Value) -> Self {
        Self { version: FORMAT_VERSION, steps_done: 0, samples_done: 0, settings, data }
    }
}

pub fn save(path: &Path, header: &Header, model: &Model, memory: &[u8]) -> Result<()> {
    let header = serde_json::to_vec(header)?;
    let mut parts = vec![&header, &b"\n"[..], cast_slice(&model.heads)];
    for block in &model.blocks {
        parts.extend([
            cast_slice(&block.rows),
            cast_slice(&block.shared),
            cast_slice(&block.outputs),
        ]);
        parts.push(bytes_of(&block.gradient_scale));
        parts.push(cast_slice(&block.relations));
    }
    parts.push(memory);
    write_whole(path, &parts)
}

/// Brings a new run's header and model to the saved state, and returns the source's memory.
pub fn load(path: &Path, header: &mut Header, model: &mut Model) -> Result<Vec<u8>> {
    read(path, header, model).with_context(|| format!("cannot resume from {}", path.display()))
}

fn read(path: &Path, header: &mut Header, model: &mut Model) -> Result<Vec<u8>> {
    let mut file = BufReader::new(File::open(path)?);
    let mut line = String::new();
    file.by_ref().take(1 << 20).read_line(&mut line)?;
    let Versioned { version } = serde_json::from_str(&line)?;
    ensure!(version <= FORMAT_VERSION, "format version {version} needs a newer trainer");
    let saved: Header = serde_json::from_str(&line)?;
    // An earlier version lacks some settings, which are then free.
    ensure!(
        is_repeated(&saved.settings, &header.settings),
        "it has other settings; repeat them or choose a new output: {}",
        saved.settings
    );
    if version == 1 {
        warn(&format!("{} does not say what data it had; taking it to be this", path.display()));
    } else {
        ensure!(
            saved.data == header.data,
            "it was trained on other data; give the same or choose a new output: {}",
            saved.data
        );
    }
    (header.steps_done, header.samples_done) = (saved.steps_done, saved.samples_done);

    let mut fill = |part: &mut [u8]| file.read_exact(part).context("it is truncated");
    fill(cast_slice_mut(&mut model.heads))?;
    for block in &mut model.blocks {
        fill(cast_slice_mut(&mut block.rows))?;
        fill(cast_slice_mut(&mut block.shared))?;
        fill(cast_slice_mut(&mut block.outputs))?;
        fill(bytes_of_mut(&mut block.gradient_scale))?;
        if version >= 3 {
            fill(cast_slice_mut(&mut block.relations))?;
        }
        block.refresh();
    }
    let mut memory = Vec::new();
    file.read_to_end(&mut memory)?;
    Ok(memory)
}
