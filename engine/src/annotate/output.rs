//! The files that are written. A run may take hours, in which anything can happen to them.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use super::Arguments;
use crate::common::{Draft, Lock, ensure_same_kind, resolve};

/// A file's next content. Until the end it has no name, so a run that is killed leaves nothing.
pub struct Destination {
    path: PathBuf,
    stamp: Option<Stamp>,
    content: BufWriter<File>,
}

/// A file's length, and when it was last written.
type Stamp = (u64, SystemTime);

impl Destination {
    pub fn new(path: &Path) -> Result<Self> {
        // Fails now if it would in the end.
        drop((Draft::new(path)?, Lock::beside(path)?));
        let path = resolve(path)?;
        let content = tempfile::tempfile_in(path.parent().expect("it is resolved"))?;
        Ok(Self { stamp: stamp(&path), path, content: BufWriter::new(content) })
    }

    /// What has been saved in the file meanwhile stays, and the content goes beside it.
    pub fn commit(self) -> Result<()> {
        let _lock = Lock::beside(&self.path)?;
        let is_unchanged = stamp(&self.path) == self.stamp;
        let path = if is_unchanged { self.path.clone() } else { free_name(&self.path) };
        let mut content = self.content.into_inner().map_err(|error| error.into_error())?;
        let mut draft = Draft::new(&path)?;
        content.rewind()?;
        io::copy(&mut content, &mut draft)?;
        draft.commit()?;
        if !is_unchanged {
            // A private file's copy is private too.
            let old = self.path.metadata().ok();
            old.into_iter().try_for_each(|old| fs::set_permissions(&path, old.permissions()))?;
            bail!("it has changed meanwhile, so the result is in {}", path.display());
        }
        Ok(())
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.content.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.content.flush()
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// `games.2.pgn` for `games.pgn`, or the next number that is free.
fn free_name(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default();
    let name =
        |number: u64| path.with_extension(number.to_string()).with_added_extension(extension);
    (2..).map(name).find(|path| path.symlink_metadata().is_err()).expect("numbers do not run out")
}

/// Refuses outputs that would destroy the input, or each other.
pub fn ensure_apart(Arguments { file, output, html, .. }: &Arguments) -> Result<()> {
    // Opening anything but a regular file could wait for ever.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let is_regular = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
    let input = if file == "-" { Handle::stdin().ok().filter(is_regular) } else { handle(file) };
    let printed = output.is_none().then(Handle::stdout).and_then(Result::ok);
    ensure!(
        input.is_none() || input != printed,
        "the output is added to the input, which would never end; -o replaces it"
    );
    let Some(html) = html else { return Ok(()) };
    let name = |path: &Path| resolve(path).with_context(|| super::cannot_write(Some(path)));
    let is_output = output.as_deref().map(name).transpose()? == Some(name(html)?);
    let is_in_use = handle(html).is_some_and(|html| [input, printed].contains(&Some(html)));
    ensure!(!is_output && !is_in_use, "--html needs a file of its own");
    // `--html *.pgn` is an easy slip.
    ensure_same_kind(html, b"<").with_context(|| super::cannot_write(Some(html)))
}
