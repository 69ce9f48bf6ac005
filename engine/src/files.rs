//! Reading a file that a user has named.

use std::path::Path;

use anyhow::{Result, ensure};

/// The whole of a regular file, unless it is larger than this.
pub fn read_up_to(path: &Path, mebibytes: usize) -> Result<Vec<u8>> {
    let metadata = path.metadata()?;
    // Opening a pipe or a terminal could wait for ever.
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() <= (mebibytes as u64) << 20, "it is larger than {mebibytes} MiB");
    Ok(std::fs::read(path)?)
}
