//! Where each game goes once it has been judged, and what becomes of that if the run is cut short.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cinto_files::{INTERRUPTED, locked, on_one_line};
use cinto_movegen::pgn::{Fault, Record};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::input::Inputs;
use super::journal::{Journal, Part};
use super::output::{Destination, is_in_place};
use super::page::{Page, ensure_earlier_page};
use super::{Arguments, cannot_write, fingerprint};
use crate::notes::{Annotator, Quiz};
use crate::report::Report;

pub struct Writer<'a> {
    arguments: &'a Arguments,
    /// `None` for standard output.
    pgn: Option<Destination>,
    journal: SharedJournal,
    page: Option<Page>,
    report: Option<Report>,
}

/// Whoever holds it, nothing is half written when they get it.
#[derive(Clone, Default)]
struct SharedJournal(Arc<Mutex<Option<Journal>>>);

impl SharedJournal {
    fn get(&self) -> MutexGuard<'_, Option<Journal>> {
        locked(&self.0)
    }

    /// From now on, Ctrl-C says where the finished games are.
    fn watch_for_signals(self) -> Result<()> {
        let has_come = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&has_come))?;
        }
        std::thread::Builder::new().spawn(move || {
            while !has_come.load(Relaxed) {
                std::thread::sleep(Duration::from_millis(20));
            }
            let mut held = self.get();
            held.take().into_iter().for_each(|journal| journal.close(false));
            std::process::exit(INTERRUPTED);
        })?;
        Ok(())
    }
}

impl<'a> Writer<'a> {
    /// Refuses now whatever could not be written, or would be lost. Also returns how many games an
    /// earlier run has finished.
    pub fn open(
        arguments: &'a Arguments,
        inputs: &mut Inputs,
        annotator: &Annotator,
    ) -> Result<(Self, usize)> {
        let &Arguments { ref output, ref html, force, .. } = arguments;
        // These come before the input is read, so that they notice any later save to it.
        let open = |path: &Path| Destination::new(path).with_context(|| cannot_write(Some(path)));
        let [pgn, page] = [output, html].map(|path| path.as_deref().map(open).transpose());
        let (pgn, page, report) = (pgn?, page?, arguments.player.as_deref().map(Report::new));
        let mut writer = Self { arguments, pgn, journal: Default::default(), page: None, report };
        if let Some(Destination { path, .. }) = &writer.pgn {
            let journal = Journal::open(path, &arguments.settings());
            *writer.journal.get() = Some(journal.with_context(|| cannot_write(output.as_deref()))?);
            writer.journal.clone().watch_for_signals()?;
        }

        let is_at_risk = |it: &&Destination| it.has_content() && !force;
        let old_pgn = writer.pgn.as_ref().filter(is_at_risk).filter(|_| !is_in_place(arguments));
        let old_page = page.as_ref().filter(is_at_risk);
        let has_journal = writer.journal.get().as_ref().is_some_and(|journal| !journal.is_empty());
        let is_needed = has_journal || old_pgn.or(old_page).is_some();
        let input = if is_needed { fingerprint::of_inputs(inputs)? } else { Vec::new() };
        let refusal = |path: &Path| {
            format!(
                "{} is replaced only with --force, or its content would be lost",
                path.display()
            )
        };
        if let (Some(old), Some(name)) = (old_pgn, output) {
            fingerprint::ensure_earlier_result(&old.path, &input).with_context(|| refusal(name))?;
        }
        if let (Some(old), Some(name)) = (old_page, html) {
            ensure_earlier_page(&old.path, &input).with_context(|| refusal(name))?;
        }

        writer.page =
            page.map(Page::begin).transpose().with_context(|| cannot_write(html.as_deref()))?;
        let (mut finished, journal) = (0, writer.journal.clone());
        if let (Some(journal), Some(pgn)) = (&mut *journal.get(), &writer.pgn) {
            finished = journal
                .resume(&input, force)
                .with_context(|| refusal(&Journal::path_for(&pgn.path)))?;
            for (number, game) in (1..).zip(journal.games()?) {
                match &game? {
                    Ok(record) if arguments.sides(record).is_none() => {}
                    Ok(record) => {
                        writer.show(number, Ok((record, &arguments.quiz(annotator, record))))?
                    }
                    Err(error) => writer.show(number, Err(&error.fault))?,
                }
            }
        }
        Ok((writer, finished))
    }

    /// Adds the game with this number to the page and the report, or says there why it is skipped.
    pub fn show(&mut self, number: usize, game: Result<(&Record, &Quiz), &Fault>) -> Result<()> {
        if let (Some(report), Ok((record, _))) = (&mut self.report, game) {
            report.add(number, record);
        }
        let added = self.page.iter_mut().try_for_each(|page| page.add(number, game));
        added.with_context(|| cannot_write(self.arguments.html.as_deref()))
    }

    pub fn add(&mut self, text: &[u8], part: Part) -> Result<()> {
        let written = match &mut *self.journal.get() {
            Some(journal) => journal.add(text, part),
            None => print(text).map_err(Into::into),
        };
        written.with_context(|| cannot_write(self.arguments.output.as_deref()))
    }

    pub fn finish(mut self) -> Result<Option<Report>> {
        let Arguments { output, html, .. } = self.arguments;
        let mut journal = self.journal.get();
        // If one fails, the other is still worth having.
        let pgn = self.pgn.take().zip(journal.as_mut());
        let pgn = pgn.map_or(Ok(None), |(pgn, journal)| pgn.commit(journal.content()?));
        let page = self.page.take().map_or(Ok(None), |page| page.finish(self.report.as_ref()));
        journal.take().into_iter().for_each(|journal| journal.close(pgn.is_ok() && page.is_ok()));
        for (result, name) in [(pgn, output), (page, html)] {
            if let Some(beside) = result.with_context(|| cannot_write(name.as_deref()))? {
                let cause =
                    format!("it has changed meanwhile, so the result is in {}", beside.display());
                bail!("{}: {cause}", cannot_write(name.as_deref()));
            }
        }
        Ok(self.report.take())
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.journal.get().take().into_iter().for_each(|journal| journal.close(false));
    }
}

/// What is copied unchanged may hold anything, and must not steer a terminal.
fn print(text: &[u8]) -> io::Result<()> {
    let mut output = io::stdout().lock();
    if output.is_terminal() {
        for line in String::from_utf8_lossy(text).lines() {
            writeln!(output, "{}", on_one_line(line))?;
        }
    } else {
        output.write_all(text)?;
    }
    output.flush()
}
