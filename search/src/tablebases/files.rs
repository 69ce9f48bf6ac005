//! Keeping only so many tables open. A full set has thousands of files, and macOS allows 256.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};

use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile, ReadHint};

const MOST_OPEN: usize = 128;

type Handle = RwLock<Option<Box<dyn RandomAccessFile>>>;

#[derive(Clone, Default)]
pub struct FewOpenFiles {
    /// The handles that are open, oldest first.
    handles: Arc<Mutex<VecDeque<Weak<Handle>>>>,
    /// The names of those that are not to be read again.
    damaged: Arc<RwLock<Vec<OsString>>>,
}

impl FewOpenFiles {
    /// Every read of the file fails from now on, also those that a probe of another table makes.
    pub fn shut_out(&self, name: &str) {
        self.damaged.write().unwrap_or_else(PoisonError::into_inner).push(name.into());
        for handle in self.handles.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            handle.upgrade().inspect(|handle| close(handle));
        }
    }
}

fn close(handle: &Handle) {
    *handle.write().unwrap_or_else(PoisonError::into_inner) = None;
}

/// A file that is opened again whenever it has been closed to make room.
struct Table {
    path: PathBuf,
    handle: Arc<Handle>,
    open: FewOpenFiles,
}

impl Filesystem for FewOpenFiles {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        OsFilesystem::new().regular_file_size(path)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        OsFilesystem::new().read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        Ok(Box::new(Table { path: path.to_owned(), handle: Arc::default(), open: self.clone() }))
    }
}

impl RandomAccessFile for Table {
    fn read_at(&self, buffer: &mut [u8], offset: u64, hint: ReadHint) -> io::Result<usize> {
        if let Some(file) = &*self.handle.read().unwrap_or_else(PoisonError::into_inner) {
            return file.read_at(buffer, offset, hint);
        }
        let file = OsFilesystem::new().open(&self.path)?;
        let read = file.read_at(buffer, offset, hint);
        // Nobody waits for this lock while holding a handle's, so the two cannot deadlock.
        let mut open = self.open.handles.lock().unwrap_or_else(PoisonError::into_inner);
        let damaged = self.open.damaged.read().unwrap_or_else(PoisonError::into_inner);
        if damaged.iter().any(|name| self.path.ends_with(name)) {
            return Err(io::Error::other("it is damaged"));
        }
        *self.handle.write().unwrap_or_else(PoisonError::into_inner) = Some(file);
        open.push_back(Arc::downgrade(&self.handle));
        if open.len() > MOST_OPEN
            && let Some(oldest) = open.pop_front().and_then(|handle| handle.upgrade())
        {
            close(&oldest);
        }
        read
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_tables_can_be_read_with_few_open() {
        let (files, path) = (FewOpenFiles::default(), Path::new(env!("CARGO_MANIFEST_PATH")));
        let table =
            |_| Table { path: path.to_owned(), handle: Arc::default(), open: files.clone() };
        let tables: Vec<Table> = (0..3000).map(table).collect();
        for table in tables.iter().chain(&tables) {
            assert_eq!(
                table.read_u8_at(0, ReadHint::Data).unwrap(),
                std::fs::read(path).unwrap()[0]
            );
        }
        let open = tables.iter().filter(|table| table.handle.read().unwrap().is_some());
        assert_eq!(open.count(), MOST_OPEN);
    }
}
