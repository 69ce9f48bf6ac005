//! The files to annotate, and the text in them that is no game.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cinto_files::{is_packed, read_texts, without_mark};
use cinto_movegen::pgn::{Entry, Reader};
use encoding_rs::Encoding;

pub fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or("not an encoding, as latin1 is")
}

/// A file is open only while it is read, so that it can be replaced afterwards, on Windows too.
pub struct Inputs<'a> {
    /// Each with a copy, if it is a pipe that has to be read twice.
    files: Vec<(&'a Path, Option<File>)>,
    encoding: Option<&'static Encoding>,
    /// In bytes of text, if that is known.
    pub size: Option<u64>,
}

impl<'a> Inputs<'a> {
    /// A pipe is welcome here, as this is no game to stall.
    pub fn new(paths: &'a [PathBuf], encoding: Option<&'static Encoding>) -> Result<Self> {
        let size = |path: &PathBuf| -> Result<_> {
            let metadata = (path != "-").then(|| path.metadata()).transpose()?;
            ensure!(metadata.as_ref().is_none_or(|it| !it.is_dir()), "it is a folder");
            Ok(metadata.filter(|it| it.is_file() && !is_packed(path)).map(|it| it.len()))
        };
        let sizes = paths.iter().map(|path| size(path).with_context(|| cannot_read(path)));
        let size = sizes.collect::<Result<Vec<_>>>()?.into_iter().sum();
        Ok(Self { files: paths.iter().map(|path| (&**path, None)).collect(), encoding, size })
    }

    /// Lets the entries be read more than once.
    pub fn keep(&mut self) -> Result<()> {
        for (path, copy) in &mut self.files {
            if copy.is_none() && (*path == "-" || !path.is_file()) {
                let mut file = tempfile::tempfile()?;
                io::copy(&mut open(path)?, &mut file).with_context(|| cannot_read(path))?;
                *copy = Some(file);
            }
        }
        Ok(())
    }

    /// Hands over each entry, with the name of its file.
    pub fn for_each(&self, mut visit: impl FnMut(&'a Path, Entry) -> Result<()>) -> Result<()> {
        for &(path, ref copy) in &self.files {
            // What the visitor fails at is no fault of the file's.
            let mut visited = Ok(());
            let mut read = || {
                let mut file = copy.as_ref().map_or_else(|| open(path), File::try_clone)?;
                copy.iter().try_for_each(|_| file.rewind())?;
                read_texts(path, &file, self.encoding, |text| {
                    for entry in Reader::new(text) {
                        visited = visit(path, entry?);
                        ensure!(visited.is_ok());
                    }
                    Ok(())
                })
            };
            let read = read().with_context(|| cannot_read(path));
            visited.and(read)?;
        }
        Ok(())
    }
}

fn open(path: &Path) -> io::Result<File> {
    if path != "-" {
        return File::open(path);
    }
    #[cfg(unix)]
    let input = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let input = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    input.map(File::from)
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// A title or a footer, as lines that every reader of PGN passes over.
pub fn as_escaped_lines(text: &[u8]) -> Vec<u8> {
    let lines =
        without_mark(text).split(|symbol| b"\r\n\x1a".contains(symbol)).map(<[u8]>::trim_ascii);
    let escape =
        |line: &[u8]| [if line.starts_with(b"%") { &b""[..] } else { b"% " }, line, b"\n"].concat();
    let says_nothing = |line: &[u8]| {
        ["", "[pgn]", "[/pgn]"].iter().any(|it| line.eq_ignore_ascii_case(it.as_bytes()))
    };
    lines.filter(|line| !says_nothing(line)).flat_map(escape).collect()
}
