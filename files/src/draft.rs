//! Writing a file so that being killed never leaves half of it.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use super::resolve;

const SUFFIX: &str = ".draft";

/// Replaces the file at `path` with the concatenated parts, or leaves it as it was.
pub fn write_whole(path: &Path, parts: &[&[u8]]) -> Result<()> {
    let write = || -> Result<()> {
        let mut draft = Draft::new(path)?;
        parts.iter().try_for_each(|part| draft.write_all(part))?;
        draft.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A file's next content, which takes its place only when it is whole.
pub struct Draft {
    path: PathBuf,
    file: BufWriter<File>,
    /// Linux can write a file that has no name yet, of which a kill leaves nothing.
    name: Option<TempPath>,
}

impl Draft {
    /// Fails now if the file could not be replaced in the end.
    pub fn new(path: &Path) -> Result<Self> {
        // A link stays a link.
        let path = resolve(path)?;
        let old = path.metadata().ok();
        ensure!(old.as_ref().is_none_or(|old| old.is_file()), "it is not a regular file");
        ensure!(old.as_ref().is_none_or(|old| !old.permissions().readonly()), "it is read-only");
        let (file, name) = match nameless::create(folder_of(&path)) {
            Some(file) => (file, None),
            None => {
                remove_stale_drafts(&path);
                let (file, name) = name_beside(&path, |name| File::create_new(name))?.into_parts();
                // Only so that it is not taken for a stale one.
                let _ = file.try_lock();
                (file, Some(name))
            }
        };
        copy_permissions(&path, &file)?;
        Ok(Self { path, file: BufWriter::new(file), name })
    }

    /// Makes it as private as another file.
    pub fn take_after(&self, original: &Path) -> io::Result<()> {
        copy_permissions(original, self.file.get_ref())
    }

    /// Puts it in the place of the file.
    pub fn commit(self) -> Result<()> {
        let file = self.file.into_inner().map_err(|error| error.into_error())?;
        file.sync_all()
            .or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })?;
        let name = match self.name {
            Some(name) => name,
            None => name_beside(&self.path, |name| nameless::link(&file, name))?.into_temp_path(),
        };
        drop(file);
        Ok(name.persist(self.path).map_err(|failure| failure.error)?)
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

/// What takes after a private file is private too. Where all files are alike, nothing is asked for.
pub fn copy_permissions(from: &Path, to: &File) -> io::Result<()> {
    match from.metadata().map(|metadata| metadata.permissions()) {
        Ok(wanted) if wanted != to.metadata()?.permissions() => to.set_permissions(wanted),
        _ => Ok(()),
    }
}

/// Whether the file system lacks an operation, as network shares and phones often do.
pub fn is_unsupported(cause: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = {
        use rustix::io::Errno;
        [Errno::NOTSUP, Errno::NOLCK, Errno::NOTTY].map(Errno::raw_os_error)
    };
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    let codes = [1, 50];
    matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || cause.raw_os_error().is_some_and(|code| codes.contains(&code))
}

fn folder_of(resolved: &Path) -> &Path {
    resolved.parent().expect("a resolved file lies in a folder")
}

/// How the names of a file's drafts begin. It is short, however long the file's own name is.
fn prefix(path: &Path) -> String {
    format!(".cinto-{:08x}-", crc32fast::hash(path.as_os_str().as_encoded_bytes()))
}

fn name_beside<T>(
    path: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<tempfile::NamedTempFile<T>> {
    tempfile::Builder::new().prefix(&prefix(path)).suffix(SUFFIX).make_in(folder_of(path), make)
}

/// Removes what killed programs have left. A draft that is in use is empty or locked.
fn remove_stale_drafts(path: &Path) {
    let prefix = prefix(path);
    for entry in fs::read_dir(folder_of(path)).into_iter().flatten().flatten() {
        let name = entry.file_name().display().to_string();
        if name.starts_with(&prefix)
            && name.ends_with(SUFFIX)
            && entry.path().metadata().is_ok_and(|metadata| metadata.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    use super::*;

    const DESCRIPTORS: &str = "/proc/self/fd";

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = open(folder, flags, Mode::from_raw_mode(0o666)).ok();
        file.filter(|_| Path::new(DESCRIPTORS).exists()).map(File::from)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let own = format!("{DESCRIPTORS}/{}", file.as_raw_fd());
        Ok(linkat(CWD, own, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::*;

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_draft_that_nobody_holds_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let [ours, theirs] = ["ours", "theirs"].map(|name| folder.path().join(name));
        let [stale, held, foreign] = [&ours, &ours, &theirs].map(|path| {
            let mut draft = name_beside(path, |name| File::create_new(name)).unwrap();
            draft.write_all(b"half").unwrap();
            draft
        });
        held.as_file().lock().unwrap();
        let stale = stale.into_temp_path();
        remove_stale_drafts(&ours);
        assert_eq!([&*stale, held.path(), foreign.path()].map(Path::exists), [false, true, true]);
    }
}
