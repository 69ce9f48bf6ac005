//! Finding and reading a file that a user has named.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cinto_search::files::open_regular;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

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

/// The first bytes of a regular file. One that is not there has none.
pub fn beginning_of(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path.exists() {
        let file = open_regular(path, File::options().read(true))?;
        file.take(length as u64).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Refuses a file of any other kind than the one that begins with `magic`.
pub fn ensure_same_kind(path: &Path, magic: &[u8]) -> Result<()> {
    let is_same = magic.starts_with(&beginning_of(path, magic.len())?);
    ensure!(is_same, "it holds something else, which would be lost");
    Ok(())
}

/// The one name of the file that a path leads to, though it may not be there yet.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    ensure!(!path.to_string_lossy().ends_with(std::path::is_separator), "it is not a file name");
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let links = std::iter::successors(Some(std::path::absolute(path)?), follow);
    let path = links.take(MAX_LINKS).last().expect("there is a first");
    ensure!(!path.is_symlink(), "its links form a loop");
    let (folder, name) = path.parent().zip(path.file_name()).context("it is not a file name")?;
    Ok(path.canonicalize().or_else(|_| folder.canonicalize().map(|folder| folder.join(name)))?)
}
