//! `cinto perft`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cinto_files::{on_one_line, path_argument, quoted, warn, words};
use cinto_movegen::perft::Stats;
use cinto_movegen::{Game, Position, Variant, epd};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::compare::compare;
use super::peer::Peer;
use super::suite::{self, Case};
use crate::counting::{Counter, MAX_DEPTH, Table};
use crate::setup::{read_game, warn_of_castling};

#[derive(clap::Args)]
pub struct Arguments {
    /// The number of plies
    #[arg(required_unless_present = "suite", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// The position, in quotes [default: startpos]
    fen: Option<String>,
    /// Moves to play first, such as "e2e4 e7e5"
    moves: Vec<String>,
    /// For each depth, count the captures, checks and other kinds of last move
    #[arg(long, conflicts_with_all = ["suite", "against", "hash", "plain"])]
    stats: bool,
    /// Check the counts in an EPD file of lines like "FEN ;D1 20 ;D2 400"
    #[arg(long, value_name = "FILE", conflicts_with = "depth", value_parser = path_argument())]
    suite: Option<PathBuf>,
    /// Leave out the suite's counts that are larger than this
    #[arg(long, value_name = "N", conflicts_with = "depth")]
    max_nodes: Option<u128>,
    /// Find the position in which this UCI engine's "go perft" goes wrong
    #[arg(long, value_name = "ENGINE", value_parser = path_argument())]
    against: Option<PathBuf>,
    /// An argument to start that engine with. Repeat it for each
    #[arg(long = "arg", value_name = "ARGUMENT", requires = "against", allow_hyphen_values = true)]
    engine_arguments: Vec<OsString>,
    /// How long that engine may take for each line of its answer
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Make every move with the search's generator, instead of counting in bulk
    #[arg(long)]
    plain: bool,
    /// Write castling as king takes rook, even where standard chess has it too
    #[arg(long)]
    chess960: bool,
    /// Threads to count with
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// The size of a table of counts, or 0 for none
    #[arg(long, value_name = "MIB", default_value_t = 0)]
    hash: usize,
}

impl Arguments {
    fn variant(&self) -> Variant {
        if self.chess960 { Variant::Chess960 } else { Variant::Standard }
    }
}

/// Says whether everything that was checked is right.
pub fn run(arguments: &Arguments) -> Result<bool> {
    let table = Table::new(arguments.hash, None)?.map(Arc::new);
    let mut counter = Counter::new(arguments.threads.into(), table)?;
    counter.plain = arguments.plain;
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {elapsed} so far")?;
    let progress = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(200));
    let mut tool = Tool { arguments, counter, peer: None, progress };

    if let Some(path) = &arguments.suite {
        return tool.check_suite(path);
    }
    let fen = arguments.fen.as_deref().filter(|fen| !fen.trim().eq_ignore_ascii_case("startpos"));
    if let Some(fen) = fen.filter(|fen| words(fen).count() == 1) {
        bail!("{} is not a whole FEN; put it in quotes, or write startpos", quoted(fen));
    }
    fen.inspect(|fen| warn_of_castling(fen, arguments.variant()));
    let game = read_game(fen, arguments.moves.iter().flat_map(|moves| words(moves)))?;
    let depth = arguments.depth.unwrap_or_default();
    if let Some(difference) = tool.compare(&game, depth)? {
        tool.print(&difference)?;
        return Ok(false);
    }
    if arguments.against.is_some() {
        tool.print(&format!("no difference up to depth {depth}"))?;
    } else if arguments.stats {
        tool.print_stats(game.position(), depth)?;
    } else {
        tool.print_division(&game, depth)?;
    }
    Ok(true)
}

struct Tool<'a> {
    arguments: &'a Arguments,
    counter: Counter,
    /// The other engine, while it is in good health.
    peer: Option<Peer>,
    progress: ProgressBar,
}

impl Tool<'_> {
    fn print(&self, text: &str) -> Result<()> {
        self.progress
            .suspend(|| writeln!(io::stdout(), "{text}"))
            .context("cannot write the output")
    }

    fn variant(&self, game: &Game) -> Variant {
        if game.start().needs_chess960() { Variant::Chess960 } else { self.arguments.variant() }
    }

    /// The form that perftree reads.
    fn print_division(&self, game: &Game, depth: u32) -> Result<()> {
        self.progress.set_length(game.position().count_legal_moves() as u64);
        let mut written = Ok(());
        let total = self.counter.divide(game.position(), depth, |mv, count| {
            self.progress.inc(1);
            // If nobody is reading, the rest of the count would be wasted.
            if let Err(cause) = self.print(&format!("{} {count}", mv.uci(self.variant(game)))) {
                written = Err(cause);
                self.counter.stop.store(true, Relaxed);
            }
        })?;
        written.and_then(|()| self.print(&format!("\n{}", total.unwrap_or_default())))
    }

    fn print_stats(&self, position: &Position, depth: u32) -> Result<()> {
        type Column = (&'static str, fn(&Stats) -> u64);
        const COLUMNS: [Column; 9] = [
            ("nodes", |stats| stats.nodes),
            ("captures", |stats| stats.captures),
            ("en_passant", |stats| stats.en_passant),
            ("castles", |stats| stats.castles),
            ("promotions", |stats| stats.promotions),
            ("checks", |stats| stats.checks),
            ("discovered", |stats| stats.discovered_checks),
            ("double", |stats| stats.double_checks),
            ("mates", |stats| stats.checkmates),
        ];
        self.progress.set_length(depth.into());
        self.print(&format!("depth{}", COLUMNS.map(|(name, _)| format!(" {name:>11}")).concat()))?;
        for depth in depth.min(1)..=depth {
            let stats = self.counter.stats(position, depth);
            self.progress.inc(1);
            self.print(&format!(
                "{depth:>5}{}",
                COLUMNS.map(|(_, of)| format!(" {:>11}", of(&stats))).concat()
            ))?;
        }
        Ok(())
    }

    fn start_peer(&mut self) -> Result<()> {
        if let Some(program) = self.arguments.against.as_ref().filter(|_| self.peer.is_none()) {
            let patience = Duration::from_secs(self.arguments.timeout.into());
            self.peer = Some(Peer::start(program, &self.arguments.engine_arguments, patience)?);
        }
        Ok(())
    }

    /// Describes where the other engine differs, if there is one and it does.
    fn compare(&mut self, game: &Game, depth: u32) -> Result<Option<String>> {
        self.start_peer()?;
        let Some(mut peer) = self.peer.take() else { return Ok(None) };
        let difference = compare(&self.counter, &mut peer, game, self.variant(game), depth)?;
        // An engine that has gone wrong may be in any state, so only a sound one is kept.
        self.peer = difference.is_none().then_some(peer);
        Ok(difference.map(|difference| difference.to_string()))
    }

    fn check_suite(&mut self, path: &Path) -> Result<bool> {
        let cannot_read = || format!("cannot read {}", path.display());
        let bytes = suite::read(path).with_context(cannot_read)?;
        let lines = epd::lines(&bytes).with_context(cannot_read)?;
        // An engine that cannot even start would fail every line in the same way.
        self.start_peer()?;
        self.progress.set_length(lines.clone().count() as u64);
        let (mut passed, mut failed, mut skipped) = (0, 0, 0);
        for line in lines {
            let number = line.number;
            for note in line.castling_notes(self.arguments.variant()) {
                self.progress.suspend(|| warn(&format!("note: line {number}: {note}")));
            }
            let checked = suite::case(&line).and_then(|case| self.check_case(case));
            match checked.unwrap_or_else(|error| Checked::Wrong(on_one_line(&format!("{error:#}"))))
            {
                Checked::Right => passed += 1,
                Checked::TooLarge => skipped += 1,
                Checked::Wrong(fault) => {
                    failed += 1;
                    self.print(&format!("line {number}: {fault}"))?;
                }
            }
            self.progress.inc(1);
        }
        self.print(&format!("positions: {passed} right, {failed} wrong, {skipped} too large"))?;
        Ok(failed == 0)
    }

    fn check_case(&mut self, Case { position, mut counts }: Case) -> Result<Checked> {
        counts.retain(|&(_, count)| count <= self.arguments.max_nodes.unwrap_or(u128::MAX));
        let Some(&(deepest, _)) = counts.last() else { return Ok(Checked::TooLarge) };
        for (depth, expected) in counts {
            let counted = self.counter.divide(&position, depth, |_, _| ())?;
            if let Some(counted) = counted.filter(|&counted| counted != expected) {
                return Ok(Checked::Wrong(format!(
                    "depth {depth} has {counted}, but the file says {expected}: {position}"
                )));
            }
        }
        Ok(self.compare(&Game::new(position), deepest)?.map_or(Checked::Right, Checked::Wrong))
    }
}

enum Checked {
    Right,
    Wrong(String),
    TooLarge,
}
