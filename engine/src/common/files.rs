//! Reading a file that a user has named, and writing one so that being killed never leaves half.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cinto_movegen::{Position, epd};
use cinto_search::files::open_regular;
use tempfile::TempPath;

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
        let mut draft = Draft::new(path)?;
        parts.iter().try_for_each(|part| draft.write_all(part))?;
        draft.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now, and not after an hour's work, if `write_whole` would.
pub fn ensure_writable(path: &Path) -> Result<()> {
    Draft::new(path).map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// A file's next content, which takes its place only when it is whole.
pub struct Draft {
    path: PathBuf,
    file: BufWriter<File>,
    name: TempPath,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self> {
        // A link stays a link.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let old = path.metadata().ok();
        ensure!(old.as_ref().is_none_or(|old| old.is_file()), "it is not a regular file");
        ensure!(old.as_ref().is_none_or(|old| !old.permissions().readonly()), "it is read-only");
        let folder = path.parent().context("it is not a file name")?;
        let file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        old.into_iter().try_for_each(|old| file.as_file().set_permissions(old.permissions()))?;
        let (file, name) = file.into_parts();
        Ok(Self { path, file: BufWriter::new(file), name })
    }

    pub fn commit(self) -> Result<()> {
        let file = self.file.into_inner().map_err(|error| error.into_error())?;
        file.sync_all()?;
        drop(file);
        Ok(self.name.persist(self.path).map_err(|failure| failure.error)?)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
