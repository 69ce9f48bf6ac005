//! Opening a file that a user has named.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// Opens nothing but a regular file, since a pipe or a terminal could wait for ever.
pub fn open_regular(path: &Path, options: &OpenOptions) -> io::Result<File> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    options.open(path)
}
