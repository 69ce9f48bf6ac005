//! Reading a file that a user has named, and writing one so that being killed never leaves half.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cinto_movegen::{Position, epd};
use cinto_search::files::open_regular;
use tempfile::NamedTempFile;

/// The whole of a regular file, unless it is larger than this.
pub fn read_up_to(path: &Path, mebibytes: usize) -> Result<Vec<u8>> {
    let (mut file, mut bytes) = (open_regular(path, File::options().read(true))?, Vec::new());
    ensure!(
        file.metadata()?.len() <= (mebibytes as u64) << 20,
        "it is larger than {mebibytes} MiB"
    );
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The positions of an EPD file.
pub fn read_book(path: &Path) -> Result<Vec<Position>> {
    let read = || -> Result<_> { Ok(epd::book(&read_up_to(path, 512)?)?) };
    read().with_context(|| format!("cannot read the book {}", path.display()))
}

/// Replaces the file at `path` with the concatenated parts, or leaves it as it was.
pub fn write_whole(path: &Path, parts: &[&[u8]]) -> Result<()> {
    let write = || -> Result<()> {
        let mut file = draft(path)?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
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
    let draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}
