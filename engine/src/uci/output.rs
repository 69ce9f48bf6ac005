//! Writing to the client, and logging both directions.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use cinto_files::{beginning_of, locked, on_one_line, warn};
use cinto_search::files::open_regular;

/// Clones write to the same place, and never into the middle of each other's text.
#[derive(Clone, Default)]
pub struct Output {
    log: Arc<Mutex<Option<File>>>,
    has_refused: Arc<AtomicBool>,
}

impl Output {
    /// Writes one or more lines at once.
    pub fn send(&self, text: &str) {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(format!("{text}\n").as_bytes()).and_then(|()| stdout.flush()) {
            Ok(()) => {}
            // The client has gone, and nobody else will say `quit`.
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
            Err(cause) => {
                warn(&format!("error: cannot write the output: {cause}"));
                std::process::exit(1);
            }
        }
        self.record("<", text);
    }

    /// `text` may hold anything that the client has sent.
    pub fn note(&self, text: &str) {
        self.send(&format!("info string {}", on_one_line(text)));
    }

    pub fn error(&self, cause: &str) {
        self.has_refused.store(true, Relaxed);
        self.note(&format!("error: {cause}"));
    }

    pub fn has_refused(&self) -> bool {
        self.has_refused.load(Relaxed)
    }

    pub fn record_input(&self, text: &str) {
        self.record(">", text);
    }

    /// Logs to the end of this file from now on, or to none.
    pub fn set_log(&self, path: Option<&Path>) -> Result<()> {
        let open = |path| {
            ensure!(
                !holds_data(path)?,
                "it holds something other than a log, which would be spoilt"
            );
            Ok(open_regular(path, File::options().append(true).create(true))?)
        };
        *self.log() = path.map(open).transpose()?;
        Ok(())
    }

    fn log(&self) -> MutexGuard<'_, Option<File>> {
        locked(&self.log)
    }

    fn record(&self, direction: &str, text: &str) {
        let mut log = self.log();
        let Some(file) = &mut *log else { return };
        let time = humantime::format_rfc3339_micros(SystemTime::now());
        let entry = |line| format!("{time} {direction} {}\n", on_one_line(line));
        if let Err(cause) =
            file.write_all(text.split('\n').map(entry).collect::<String>().as_bytes())
        {
            *log = None;
            drop(log);
            self.error(&format!("Debug Log File is closed, as it cannot be written: {cause}"));
        }
    }
}

/// A network, a Polyglot book or a table has a zero byte early on. Games and positions go by name.
fn holds_data(path: &Path) -> io::Result<bool> {
    let (beginning, extension) = (beginning_of(path, 4096)?, path.extension().unwrap_or_default());
    let is_chess = ["pgn", "epd"].iter().any(|name| extension.eq_ignore_ascii_case(name));
    Ok(beginning.contains(&0) || is_chess && !beginning.is_empty())
}
