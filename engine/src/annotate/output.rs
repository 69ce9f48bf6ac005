//! The files that are written. A run may take hours, in which anything can happen to them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use cinto_files::{Draft, Lock, is_packed, resolve};
use same_file::Handle;

use super::journal::Journal;
use super::{Arguments, cannot_write};

/// A file that is to be replaced in the end.
pub struct Destination {
    pub path: PathBuf,
    stamp: Option<Stamp>,
}

/// A file's length, and when it was last written.
type Stamp = (u64, SystemTime);

impl Destination {
    pub fn new(path: &Path) -> Result<Self> {
        ensure!(!is_packed(path), "Cinto writes plain text, but the name says that it is packed");
        // Fails now if it would in the end.
        drop((Draft::new(path)?, Lock::beside(path)?));
        let path = resolve(path)?;
        Ok(Self { stamp: stamp(&path), path })
    }

    /// Whether replacing it would lose anything.
    pub fn has_content(&self) -> bool {
        self.stamp.is_some_and(|(length, _)| length > 0)
    }

    /// What has been saved in the file meanwhile stays. The content then goes beside it, into the
    /// file that is returned.
    pub fn commit(self, mut content: impl Read) -> Result<Option<PathBuf>> {
        let _lock = Lock::beside(&self.path)?;
        let beside = (stamp(&self.path) != self.stamp).then(|| free_name(&self.path));
        let mut draft = Draft::new(beside.as_ref().unwrap_or(&self.path))?;
        draft.take_after(&self.path)?;
        io::copy(&mut content, &mut draft)?;
        draft.commit()?;
        Ok(beside)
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

/// Opening anything but a regular file could wait for ever.
fn handle(path: &Path) -> Option<Handle> {
    let is_regular = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
    if path == "-" {
        Handle::stdin().ok().filter(is_regular)
    } else {
        path.is_file().then(|| Handle::from_path(path).ok()).flatten()
    }
}

/// Whether the output is the one and only input.
pub fn is_in_place(Arguments { files, output, .. }: &Arguments) -> bool {
    let output = output.as_deref().and_then(handle);
    matches!(&files[..], [file] if output.is_some() && handle(file) == output)
}

/// Refuses outputs that would destroy the input, or each other.
pub fn ensure_apart(Arguments { files, output, html, .. }: &Arguments) -> Result<()> {
    let printed = output.is_none().then(Handle::stdout).and_then(Result::ok);
    let is_input = |it: &Handle| files.iter().any(|file| handle(file).as_ref() == Some(it));
    ensure!(
        !printed.as_ref().is_some_and(is_input),
        "the output is added to the input, which would never end; -o replaces it"
    );
    if let Some(output) = output {
        let is_read = |path: &Path| handle(path).is_some_and(|it| is_input(&it));
        // `*.pgn` takes in the last run's output, whose games would then come twice.
        ensure!(
            files.len() == 1 || !is_read(output),
            "{} is one of several inputs; -o needs another name",
            output.display()
        );
        let journal = resolve(output).map(|output| Journal::path_for(&output));
        ensure!(
            !journal.is_ok_and(|it| is_read(&it)),
            "that input is where {} is being made; give the first command again",
            output.display()
        );
    }
    let Some(html) = html else { return Ok(()) };
    let name = |path: &Path| resolve(path).with_context(|| cannot_write(Some(path)));
    let is_output = output.as_deref().map(name).transpose()? == Some(name(html)?);
    let is_in_use = handle(html).is_some_and(|html| is_input(&html) || printed == Some(html));
    ensure!(!is_output && !is_in_use, "--html needs a file of its own");
    Ok(())
}
