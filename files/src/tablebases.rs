//! Tablebases for a long job, which had better not start without them.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cinto_search::Tablebases;

/// The tables in the folders of a `--syzygy` flag. Any fault is an error.
pub fn open_tablebases(folders: &[PathBuf]) -> Result<Tablebases> {
    let (tables, errors) = Tablebases::open(folders);
    errors.into_iter().try_for_each(Err)?;
    ensure!(folders.is_empty() || tables.file_count() > 0, "--syzygy holds no table");
    Ok(tables)
}
