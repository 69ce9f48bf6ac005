//! `cinto annotate`: marks and explains the moves of every game in a file.

mod fingerprint;
mod input;
mod journal;
mod output;
mod page;
mod progress;
mod writer;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cinto_files::{path_argument, quoted, without_mark};
use cinto_movegen::pgn::{Entry, MAX_GAME_BYTES, Record};
use clap::value_parser;
use rayon::prelude::*;

use crate::notes::{self, Annotator, DEFAULT_NODES, Quiz};
use crate::review::{Effort, Watch};
use input::Inputs;
use journal::Part;
use progress::Progress;
use writer::Writer;

/// With several threads, this many games for each are read before any is written.
const GAMES_PER_THREAD: usize = 4;
/// Or as many as have this much text, so that memory stays flat whatever lies between the games.
const BATCH_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// PGN files, plain or as .gz, .zst or .zip; or - for standard input
    #[arg(required = true, value_name = "FILE", value_parser = path_argument())]
    files: Vec<PathBuf>,
    /// Write the annotated games here, in one step at the end [default: standard output]
    #[arg(long, short, value_name = "FILE", value_parser = path_argument())]
    output: Option<PathBuf>,
    /// Also write a page that shows the games on a board
    #[arg(long, value_name = "FILE", value_parser = path_argument())]
    html: Option<PathBuf>,
    /// Let --output and --html replace any file, and not only the input or Cinto's own earlier result
    #[arg(long)]
    force: bool,
    /// Nodes for each position; a doubtful move gets four times as many [default: 50000]
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Milliseconds for each position, instead of nodes
    #[arg(long, value_name = "MS", conflicts_with = "nodes", value_parser = value_parser!(u64).range(1..))]
    movetime: Option<u64>,
    /// Threads to search with
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Mark only the moves of a player whose name holds this, in any letter case, and end with a report
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The file's encoding, such as latin1. The output is then UTF-8 [default: keep the bytes]
    #[arg(long, value_name = "NAME", value_parser = input::parse_encoding)]
    encoding: Option<&'static encoding_rs::Encoding>,
    /// Folders of Syzygy tables, separated as in PATH
    #[cfg(feature = "syzygy")]
    #[arg(long, visible_alias = "syzygy-path", value_name = "FOLDERS")]
    syzygy: Option<std::ffi::OsString>,
}

impl Arguments {
    fn effort(&self) -> Effort {
        let nodes = Effort::Nodes(self.nodes.unwrap_or(DEFAULT_NODES));
        self.movetime.map_or(nodes, |time| Effort::Time(Duration::from_millis(time)))
    }

    /// All that decides what is written, on one line.
    fn settings(&self) -> String {
        let mut settings = match self.effort() {
            Effort::Nodes(nodes) => format!("{nodes} nodes"),
            Effort::Time(time) => format!("{} ms", time.as_millis()),
        };
        settings.extend(self.player.iter().map(|name| format!(", player {name:?}")));
        #[cfg(feature = "syzygy")]
        settings.extend(self.syzygy.iter().map(|_| ", tablebases"));
        settings
    }

    /// Whether White and Black are to be judged. `None` if neither is.
    fn sides(&self, record: &Record) -> Option<[bool; 2]> {
        Some(notes::sides_of(record, self.player.as_deref())).filter(|sides| sides.contains(&true))
    }

    /// Only the page needs one.
    fn quiz(&self, annotator: &Annotator, record: &Record) -> Quiz {
        self.html.as_ref().map(|_| annotator.quiz(record)).unwrap_or_default()
    }
}

/// Says whether every game could be read.
pub fn run(mut arguments: Arguments) -> Result<bool> {
    arguments.output.take_if(|path| path == Path::new("-"));
    let arguments = &arguments;
    output::ensure_apart(arguments)?;
    let mut inputs = Inputs::new(&arguments.files, arguments.encoding)?;
    let annotator = Annotator::new(arguments.effort(), arguments.threads.into())?;
    #[cfg(feature = "syzygy")]
    let tablebases = {
        let folders = Vec::from_iter(arguments.syzygy.iter().flat_map(std::env::split_paths));
        let tablebases = cinto_files::open_tablebases(&folders)?;
        for mut judge in annotator.judges.iter().flat_map(|judge| judge.lock()) {
            judge.worker.set_tablebases(tablebases.clone());
        }
        tablebases
    };
    let (writer, finished_before) = Writer::open(arguments, &mut inputs, &annotator)?;
    let mut run = Run {
        arguments,
        annotator,
        #[cfg(feature = "syzygy")]
        tablebases,
        writer,
        progress: Progress::new(inputs.size),
        games: 0,
        annotated: 0,
        skipped: 0,
        has_warned_of_encoding: false,
    };
    if finished_before > 0 {
        run.progress.note(&format!("going on after game {finished_before}"));
    }

    let batch_games =
        if arguments.threads == 1 { 1 } else { GAMES_PER_THREAD * usize::from(arguments.threads) };
    let (mut batch, mut games, mut bytes) = (Vec::new(), 0, 0);
    inputs.for_each(|file, entry| {
        if run.games < finished_before {
            run.count(&entry);
            run.progress.restart_estimate();
            return Ok(());
        }
        games += usize::from(entry.game.is_some());
        bytes += size_of::<Entry>() + entry.text.len();
        batch.push((file, entry));
        if games == batch_games || bytes >= BATCH_BYTES {
            (games, bytes) = (0, 0);
            run.annotate(std::mem::take(&mut batch))?;
        }
        Ok(())
    })?;
    run.annotate(batch)?;

    let Run { games, annotated, skipped, .. } = run;
    let names: Vec<_> = arguments.files.iter().map(|file| file.to_string_lossy()).collect();
    ensure!(games > 0, "{} holds no game", names.join(" + "));
    if let Some(name) = arguments.player.as_ref().filter(|_| annotated + skipped == 0) {
        anyhow::bail!("no player's name holds {}", quoted(name));
    }
    let report = run.writer.finish()?;
    run.progress.finish(&format!("games: {annotated} annotated, {skipped} skipped"));
    if let Some(report) = report {
        // Standard output may hold the games.
        let mut output: Box<dyn Write> = if arguments.output.is_some() {
            Box::new(io::stdout())
        } else {
            Box::new(io::stderr())
        };
        write!(output, "{report}").context("cannot write the report")?;
    }
    Ok(skipped == 0)
}

fn cannot_write(path: Option<&Path>) -> String {
    format!("cannot write {}", path.map_or("the output".into(), |path| path.to_string_lossy()))
}

struct Run<'a> {
    arguments: &'a Arguments,
    annotator: Annotator,
    #[cfg(feature = "syzygy")]
    tablebases: cinto_search::Tablebases,
    progress: Progress,
    writer: Writer<'a>,
    games: usize,
    annotated: usize,
    skipped: usize,
    has_warned_of_encoding: bool,
}

impl Run<'_> {
    fn count(&mut self, entry: &Entry) {
        self.games += usize::from(entry.game.is_some());
        self.annotated +=
            usize::from(matches!(&entry.game, Some(Ok(it)) if self.arguments.sides(it).is_some()));
        self.skipped += usize::from(matches!(entry.game, Some(Err(_))));
        self.progress.advance(entry.text.len(), self.games);
    }

    fn annotate(&mut self, mut batch: Vec<(&Path, Entry)>) -> Result<()> {
        let Self { arguments, annotator, .. } = &*self;
        let annotate = |(_, entry): &mut (_, Entry)| {
            let record = entry.game.as_mut()?.as_mut().ok()?;
            annotator.annotate(record, arguments.sides(record)?, &Watch::default())?;
            Some(arguments.quiz(annotator, record))
        };
        let quizzes: Vec<_> =
            annotator.pool.install(|| batch.par_iter_mut().with_max_len(1).map(annotate).collect());
        #[cfg(feature = "syzygy")]
        self.tablebases.take_failures().iter().for_each(|it| self.progress.warn(&it.to_string()));
        let mut games = batch.into_iter().zip(quizzes);
        games.try_for_each(|((file, entry), quiz)| self.write(file, entry, quiz))
    }

    /// A game that has been annotated comes with a quiz.
    fn write(&mut self, file: &Path, entry: Entry, quiz: Option<Quiz>) -> Result<()> {
        self.count(&entry);
        let of_file = (self.arguments.files.len() > 1).then(|| format!(" (in {})", file.display()));
        let game = format!("game {}{}", self.games, of_file.unwrap_or_default());
        if let Some(flaw) = entry.flaw.filter(|_| matches!(entry.game, Some(Ok(_)))) {
            self.progress.warn(&format!("{game}, {flaw}; it is kept as a comment"));
        }
        match (entry.game, quiz) {
            (Some(Ok(record)), Some(quiz)) => {
                let mut warnings = record.castling_notes();
                warnings.extend(notes::contradiction(&record));
                if self.arguments.html.is_some()
                    && str::from_utf8(&entry.text).is_err()
                    && !std::mem::replace(&mut self.has_warned_of_encoding, true)
                {
                    warnings.push(
                        "it is not UTF-8, so the page lacks some letters; see --encoding".into(),
                    );
                }
                for warning in warnings {
                    self.progress.warn(&format!("{game}, line {}: {warning}", entry.line));
                }
                self.writer.show(self.games, Ok((&record, &quiz)))?;
                self.writer.add(&record.to_bytes(), Part::AnnotatedGame)
            }
            (Some(Ok(record)), None) => self.writer.add(&record.to_bytes(), Part::CopiedGame),
            (Some(Err(error)), _) => {
                self.progress.warn(&format!("{game}, {error}; it is copied unchanged"));
                let ending = match () {
                    () if entry.text.len() > MAX_GAME_BYTES => "",
                    () if entry.text.ends_with(b"\n") => "\n",
                    () => "\n\n",
                };
                self.writer.show(self.games, Err(&error.fault))?;
                let text = [without_mark(&entry.text), ending.as_bytes()].concat();
                self.writer.add(&text, Part::CopiedGame)
            }
            (None, _) if entry.is_overflow => self.writer.add(&entry.text, Part::Text),
            (None, _) => self.writer.add(&input::as_escaped_lines(&entry.text), Part::Text),
        }
    }
}
