//! `cinto annotate`: marks and explains the moves of every game in a file.

mod annotator;
mod input;
mod notes;
mod output;
mod page;
mod progress;
mod summary;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cinto_movegen::pgn::{Entry, Reader};
use clap::value_parser;

use crate::common::judge::Effort;
use crate::common::quoted;
use annotator::{Annotator, Findings};
use output::Destination;
use page::Page;
use progress::Progress;

/// With this, a game of 40 moves takes about ten seconds.
const DEFAULT_NODES: u64 = 50_000;
/// With several threads, this many games for each are read before any is written.
const GAMES_PER_THREAD: usize = 4;
/// Or as many as have this much text, so that memory stays flat whatever lies between the games.
const BATCH_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// A PGN file, or - for standard input
    file: PathBuf,
    /// Write the annotated games here, in one step at the end [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a page that shows the games on a board
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Nodes for each position; a doubtful move gets four times as many [default: 50000]
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Milliseconds for each position, instead of nodes
    #[arg(long, value_name = "MS", conflicts_with = "nodes", value_parser = value_parser!(u64).range(1..))]
    movetime: Option<u64>,
    /// Threads to search with
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Mark only the moves of a player whose name holds this, in any letter case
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
}

/// Says whether every game could be read.
pub fn run(arguments: &Arguments) -> Result<bool> {
    let Arguments { file, output, html, player, .. } = arguments;
    output::ensure_apart(arguments)?;
    // These come before the input is opened, so that they notice any later save to it.
    let open = |path: &PathBuf| Destination::new(path).with_context(|| cannot_write(Some(path)));
    let (pgn, page) =
        (output.as_ref().map(open).transpose()?, html.as_ref().map(open).transpose()?);
    let cannot_read = || format!("cannot read {}", file.display());
    let (source, size) = input::open(file, arguments.encoding).with_context(cannot_read)?;
    let mut writer = Writer {
        arguments,
        pgn,
        page: page.map(Page::begin).transpose().with_context(|| cannot_write(html.as_deref()))?,
        progress: Progress::new(size),
        games: 0,
        annotated: 0,
        skipped: 0,
        has_warned_of_encoding: false,
    };
    let annotator = Annotator::new(arguments)?;

    let batch_games =
        if arguments.threads == 1 { 1 } else { GAMES_PER_THREAD * usize::from(arguments.threads) };
    let mut entries = Reader::new(source).peekable();
    while entries.peek().is_some() {
        let (mut batch, mut games, mut bytes) = (Vec::new(), 0, 0);
        while games < batch_games
            && bytes < BATCH_BYTES
            && let Some(entry) = entries.next()
        {
            let entry = entry.with_context(cannot_read)?;
            (games, bytes) = (
                games + usize::from(entry.game.is_some()),
                bytes + size_of::<Entry>() + entry.text.len(),
            );
            batch.push(entry);
        }
        let findings = annotator.review(&batch)?;
        annotator.faults().iter().for_each(|fault| writer.progress.warn(fault));
        batch
            .into_iter()
            .zip(findings)
            .try_for_each(|(entry, findings)| writer.write(entry, findings))?;
    }

    ensure!(writer.games > 0, "{} holds no game", file.display());
    if let Some(name) = player.as_ref().filter(|_| writer.annotated + writer.skipped == 0) {
        anyhow::bail!("no player's name holds {}", quoted(name));
    }
    writer.finish()
}

fn cannot_write(path: Option<&Path>) -> String {
    format!("cannot write {}", path.map_or("the output".into(), |path| path.to_string_lossy()))
}

struct Writer<'a> {
    arguments: &'a Arguments,
    /// `None` for standard output.
    pgn: Option<Destination>,
    page: Option<Page>,
    progress: Progress,
    games: usize,
    annotated: usize,
    skipped: usize,
    has_warned_of_encoding: bool,
}

impl Writer<'_> {
    fn write(&mut self, entry: Entry, findings: Option<Findings>) -> Result<()> {
        self.games += usize::from(entry.game.is_some());
        self.progress.advance(entry.text.len(), self.games);
        let place = format!("game {}, line {}", self.games, entry.line);
        let text = match (entry.game.map(|game| entry.flaw.map_or(game, Err)), findings) {
            (Some(Ok(mut record)), Some(findings)) => {
                self.annotated += 1;
                for warning in
                    record.castling_notes().into_iter().chain(notes::contradiction(&record))
                {
                    self.progress.warn(&format!("{place}: {warning}"));
                }
                notes::write(&mut record, &findings);
                if let Some(page) = &mut self.page {
                    page.add(&record, &findings)
                        .with_context(|| cannot_write(self.arguments.html.as_deref()))?;
                    if str::from_utf8(&entry.text).is_err()
                        && !std::mem::replace(&mut self.has_warned_of_encoding, true)
                    {
                        self.progress.warn(&format!("{place}: it is not UTF-8, so the page lacks some letters; see --encoding"));
                    }
                }
                record.to_bytes()
            }
            (Some(Ok(record)), None) => record.to_bytes(),
            (Some(Err(error)), _) => {
                self.skipped += 1;
                self.progress
                    .warn(&format!("game {}, {error}; it is copied unchanged", self.games));
                let is_cut = entry.text.len() > cinto_movegen::pgn::MAX_GAME_BYTES;
                let ending = if is_cut {
                    ""
                } else if entry.text.ends_with(b"\n") {
                    "\n"
                } else {
                    "\n\n"
                };
                [input::without_mark(&entry.text), ending.as_bytes()].concat()
            }
            (None, _) if entry.is_overflow => entry.text,
            (None, _) => input::as_escaped_lines(&entry.text),
        };
        let written = match &mut self.pgn {
            Some(file) => file.write_all(&text),
            None => io::stdout().write_all(&text).and_then(|()| io::stdout().flush()),
        };
        written.with_context(|| cannot_write(self.arguments.output.as_deref()))
    }

    fn finish(self) -> Result<bool> {
        let Arguments { output, html, .. } = self.arguments;
        // If one fails, the other is still worth having.
        let pgn = self.pgn.map(Destination::commit).transpose();
        let page = self.page.map(Page::finish).transpose();
        pgn.with_context(|| cannot_write(output.as_deref()))?;
        page.with_context(|| cannot_write(html.as_deref()))?;
        self.progress
            .finish(&format!("games: {} annotated, {} skipped", self.annotated, self.skipped));
        Ok(self.skipped == 0)
    }
}
