//! Keeping other processes off a file while it is read and replaced.
//!
//! The file itself cannot hold the lock, as it is swapped for another. A hidden one beside it does.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cinto_search::files::open_regular;
use same_file::Handle;

use super::{is_unsupported, resolve};

/// Held until it is dropped, or the process ends.
pub struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Lock {
    /// Waits for whoever holds it. Where there are no locks, saving without one is the best there is.
    pub fn beside(target: &Path) -> Result<Self> {
        let target = resolve(target)?;
        let name = target.file_name().context("it is not a file name")?;
        let path = target.with_file_name(format!(".{}.lock", name.display()));
        loop {
            let file = open_regular(&path, File::options().append(true).create(true).read(true))?;
            file.lock()
                .or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })?;
            // The last holder has removed the file that was waited for, unless it was killed.
            let file = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|named| named == file) {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that is left behind does no harm.
        let _ = fs::remove_file(&self.path);
    }
}
