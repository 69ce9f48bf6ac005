//! Writing files so that being killed never leaves half of one.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

/// Replaces the file at `path` with the concatenated parts, or leaves it as it was.
pub fn write_whole(path: &Path, parts: &[&[u8]]) -> Result<()> {
    let write = || -> Result<()> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().context("it is not a file name")?;
        let builder = tempfile::Builder::new();
        let mut file = builder.make_in(folder, |name| std::fs::File::create_new(name))?;
        for part in parts {
            file.write_all(part)?;
        }
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
