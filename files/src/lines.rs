//! Reading lines of bounded length.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use encoding_rs::mem::decode_latin1;

/// How much of a line that is too long is kept, to tell what it was.
const KEPT_BYTES: usize = 200;

/// A line, without its ending.
pub enum Line {
    /// One within the limit.
    Whole(String),
    /// The beginning of one that is past it.
    TooLong(String),
}

/// The lines that a person or a client sends.
pub struct Lines<R> {
    reader: R,
    /// In bytes, not counting the line's ending.
    limit: usize,
    /// Lines that end in a bare carriage return are read several at a time.
    waiting: VecDeque<String>,
    /// A line that is too long is refused first, and only then read to its end.
    is_in_mid_line: bool,
}

impl<R: BufRead> Lines<R> {
    /// The limit is in bytes.
    pub fn new(reader: R, limit: usize) -> Self {
        Self { reader, limit, waiting: VecDeque::new(), is_in_mid_line: false }
    }

    /// `None` at the end of the input.
    pub fn read(&mut self) -> io::Result<Option<Line>> {
        if std::mem::take(&mut self.is_in_mid_line) {
            self.reader.skip_until(b'\n')?;
        }
        while self.waiting.is_empty() {
            let mut bytes = Vec::new();
            let room = (self.limit + "\r\n".len()) as u64;
            if self.reader.by_ref().take(room).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            let line = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
            if line.strip_suffix(b"\r").unwrap_or(line).len() > self.limit {
                self.is_in_mid_line = !bytes.ends_with(b"\n");
                let beginning = String::from_utf8_lossy(&line[..KEPT_BYTES.min(self.limit)]);
                return Ok(Some(Line::TooLong(beginning.into_owned())));
            }
            // Cute Chess sends Latin-1, paths too.
            let text = str::from_utf8(line).map_or_else(|_| decode_latin1(line), Cow::from);
            self.waiting.extend(text.split_terminator('\r').map(String::from));
        }
        Ok(self.waiting.pop_front().map(Line::Whole))
    }
}
