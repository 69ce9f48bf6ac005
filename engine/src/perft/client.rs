//! Another UCI engine, run as a child process. No wait for it is without end.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

/// How many lines the engine may write ahead of the reader.
const READ_AHEAD: usize = 4096;

pub struct Client {
    process: Child,
    lines: Receiver<String>,
    /// The longest wait for a line that is wanted.
    pub patience: Duration,
    /// In lower case.
    options: Vec<String>,
}

impl Client {
    pub fn start(program: &Path, arguments: &[OsString], patience: Duration) -> Result<Self> {
        let name = program.display().to_string();
        let process = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut process = process.with_context(|| format!("cannot start {name}"))?;
        let output = BufReader::new(process.stdout.take().context("the engine has no output")?);
        let (sender, lines) = mpsc::sync_channel(READ_AHEAD);
        let reader = thread::Builder::new().spawn(move || {
            let mut lines = output.split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim().to_owned()))
        });
        let mut client = Self { process, lines, patience, options: Vec::new() };
        reader.context("cannot start a thread")?;
        client.introduce().with_context(|| format!("{name} does not answer 'uci'"))?;
        Ok(client)
    }

    fn introduce(&mut self) -> Result<()> {
        let mut options = Vec::new();
        self.send("uci")?;
        self.wait_for(|line| {
            let line = line.to_lowercase();
            let option = line.split_once("name ").and_then(|(_, rest)| rest.split(" type").next());
            options.extend(option.map(String::from));
            (line == "uciok").then_some(())
        })?;
        self.options = options;
        Ok(())
    }

    /// Says whether the engine has the option.
    pub fn set_option(&mut self, name: &str, value: impl std::fmt::Display) -> Result<bool> {
        let is_known = self.options.contains(&name.to_lowercase());
        if is_known {
            self.send(&format!("setoption name {name} value {value}"))?;
        }
        Ok(is_known)
    }

    pub fn wait_until_ready(&mut self) -> Result<()> {
        self.send("isready")?;
        self.wait_for(|line| line.eq_ignore_ascii_case("readyok").then_some(()))
    }

    pub fn send(&mut self, text: &str) -> Result<()> {
        let input = self.process.stdin.as_mut().context("the engine has no input")?;
        input.write_all(format!("{text}\n").as_bytes()).or_else(|_| self.died())
    }

    /// Lines that `read` passes over do not extend the wait.
    pub fn wait_for<T>(&mut self, mut read: impl FnMut(&str) -> Option<T>) -> Result<T> {
        let started = Instant::now();
        while let Some(left) = self.patience.checked_sub(started.elapsed()) {
            match self.lines.recv_timeout(left).map(|line| read(&line)) {
                Ok(Some(wanted)) => return Ok(wanted),
                Ok(None) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.died(),
            }
        }
        bail!("the engine gave no answer in {} s (see --timeout)", self.patience.as_secs())
    }

    fn died<T>(&mut self) -> Result<T> {
        // It may have closed its pipes and lived on. If it is dead, this leaves its status alone.
        let _ = self.process.kill();
        bail!("the engine died ({})", self.process.wait()?)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.died::<()>();
    }
}
