//! Writing files so that being killed never leaves half of one.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// Replaces the file at `path` with the concatenated parts, or leaves it as it was.
pub fn write_whole(path: &Path, parts: &[&[u8]]) -> Result<()> {
    let write = || -> Result<()> {
        let mut file = draft(path)?;
        for part in parts {
            file.write_all(part)?;
        }
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now, and not after an hour's work, if `write_whole` would.
pub fn ensure_writable(path: &Path) -> Result<()> {
    draft(path).map(drop).with_context(|| format!("cannot write {}", path.display()))
}

fn draft(path: &Path) -> Result<NamedTempFile> {
    ensure!(!path.is_dir(), "it is a folder");
    let path = std::path::absolute(path)?;
    let folder = path.parent().context("it is not a file name")?;
    Ok(tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?)
}
