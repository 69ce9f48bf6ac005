//! The state of an unfinished training run: a line of JSON, then little-endian 32-bit floats.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};
use serde::{Deserialize, Serialize};

use super::model::Model;
use super::settings::Settings;
use crate::files::write_whole;

const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    steps_done: u64,
    settings: Settings,
}

pub fn save(path: &Path, settings: &Settings, model: &Model, steps_done: u64) -> Result<()> {
    let header = Header { version: FORMAT_VERSION, steps_done, settings: settings.clone() };
    let header = serde_json::to_vec(&header)?;
    let mut parts = vec![&header, &b"\n"[..], cast_slice(&model.heads)];
    for block in &model.blocks {
        parts.extend([
            cast_slice(&block.rows),
            cast_slice(&block.shared),
            cast_slice(&block.outputs),
        ]);
        parts.push(bytes_of(&block.gradient_scale));
    }
    write_whole(path, &parts)
}

/// The model, and the number of steps that it has taken.
pub fn load(path: &Path, settings: &Settings) -> Result<(Model, u64)> {
    read(path, settings).with_context(|| format!("cannot resume from {}", path.display()))
}

fn read(path: &Path, settings: &Settings) -> Result<(Model, u64)> {
    let mut file = BufReader::new(File::open(path)?);
    let mut line = String::new();
    file.read_line(&mut line)?;
    let Versioned { version } = serde_json::from_str(&line)?;
    ensure!(version <= FORMAT_VERSION, "format version {version} needs a newer trainer");
    let header: Header = serde_json::from_str(&line)?;
    ensure!(
        header.settings == *settings,
        "it has other settings; repeat them or choose a new output: {}",
        serde_json::to_string(&header.settings)?
    );

    let mut model = Model::random(settings);
    let mut fill = |part: &mut [u8]| file.read_exact(part).context("it is truncated");
    fill(cast_slice_mut(&mut model.heads))?;
    for block in &mut model.blocks {
        fill(cast_slice_mut(&mut block.rows))?;
        fill(cast_slice_mut(&mut block.shared))?;
        fill(cast_slice_mut(&mut block.outputs))?;
        fill(bytes_of_mut(&mut block.gradient_scale))?;
        block.refresh();
    }
    Ok((model, header.steps_done))
}
