//! Carrying out one command, when its turn has come.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;

use anyhow::{Context, Result, anyhow};
use cinto_files::quoted;
use cinto_movegen::{Game, Move, Position};
use cinto_search::{Limits, Report, Search, Worker};

use super::command::{Command, Go, PositionText};
use super::diagram::{diagram, evaluation};
use super::format::NO_MOVE;
use super::options::{self, Configuration};
use super::output::Output;
use super::{bench, genfens};
use crate::counting::Counter;

/// One line names no more faults than this.
const MOST_FAULTS: usize = 20;
const BOOK_DEPTH: u32 = 4;

/// Work that goes on after its command has been carried out.
pub enum Activity {
    Search {
        search: Search,
        infinite: bool,
        pondering: bool,
    },
    /// Work such as a perft, which ends early once the flag is set.
    Task(Arc<AtomicBool>),
}

/// Called once when an activity is over, with its last words if it has any.
pub type Finish = Arc<dyn Fn(Option<String>) + Send + Sync>;

pub struct Executor {
    config: Configuration,
    /// Or why the last `position` was refused.
    game: Result<Game, String>,
    finish: Finish,
}

impl Executor {
    pub fn new(output: Output, finish: Finish) -> Result<Self> {
        Ok(Self { config: Configuration::new(output)?, game: Ok(Game::default()), finish })
    }

    pub fn execute(&mut self, command: Command) -> Option<Activity> {
        self.try_execute(command).unwrap_or_else(|error| {
            self.config.output.error(&format!("{error:#}"));
            None
        })
    }

    fn try_execute(&mut self, command: Command) -> Result<Option<Activity>> {
        let output = self.config.output.clone();
        match command {
            Command::Uci => output.send(&introduction()),
            Command::IsReady => output.send("readyok"),
            Command::SetOption { name, value } => self.config.set(&name, &value)?,
            Command::NewGame if self.config.keeps_hash => {}
            Command::NewGame => self.config.engine.clear(),
            Command::Position(text) => self.set_position(text)?,
            Command::Go(go) => return self.search(&go),
            Command::Perft { depth } => return self.perft(depth),
            Command::Bench { depth } => {
                let depth = depth.unwrap_or(bench::DEFAULT_DEPTH);
                return self
                    .spawn(Arc::default(), move |stop, print| bench::run(depth, stop, print));
            }
            Command::Genfens(request) => {
                let variant = self.config.style.variant;
                return self.spawn(Arc::default(), move |stop, print| {
                    genfens::run(&request, variant, stop, print)
                });
            }
            Command::Display => output.send(&diagram(self.position()?)),
            Command::Eval => {
                let position = self.position()?;
                output.send(&evaluation(position, &self.config.engine.explain(position)));
            }
            Command::Help => output.send(include_str!("help.txt").trim_end()),
            Command::Invalid(cause) => output.error(&cause),
            // The session acts on these as they arrive.
            Command::Stop | Command::PonderHit | Command::Quit => {}
        }
        Ok(None)
    }

    fn position(&self) -> Result<&Position> {
        self.game.as_ref().map(Game::position).map_err(|cause| anyhow!("{cause}"))
    }

    fn set_position(&mut self, text: Result<PositionText, String>) -> Result<()> {
        if let Ok(PositionText { fen: Some(fen), .. }) = &text {
            let notes = Position::castling_notes(fen, self.config.style.variant);
            notes.iter().for_each(|note| self.config.output.note(note));
        }
        let game = text.and_then(|text| text.to_game().map_err(|error| format!("{error:#}")));
        self.game = game.map_err(|cause| format!("position refused: {cause}"));
        self.position().map(drop)
    }

    fn search(&mut self, go: &Go) -> Result<Option<Activity>> {
        let (output, style) = (self.config.output.clone(), self.config.style);
        let game = match &self.game {
            Ok(game) => game,
            Err(cause) => {
                output.error(cause);
                output.send(NO_MOVE);
                return Ok(None);
            }
        };
        let (mut limits, faults) = go.to_limits(game.position());
        faults.iter().take(MOST_FAULTS).for_each(|fault| output.error(fault));
        let is_misspelt = go.limits == Limits::default() && go.clocks == [None; 2];
        match go.ignored.first() {
            Some(word) if is_misspelt => {
                output.error(&format!("'go' does not know {}", quoted(word)))
            }
            Some(_) => output.note(&format!("'go' ignores {}", quoted(&go.ignored.join(" ")))),
            None => {}
        }
        if let Some(mv) = self.config.book_move(game, &limits) {
            output.note("book move");
            // A short search gives the score, and a reply to ponder on.
            limits.search_moves = vec![mv];
            limits.depth = Some(limits.depth.map_or(BOOK_DEPTH, |depth| depth.min(BOOK_DEPTH)));
        }

        let (infinite, pondering, finish) = (limits.infinite, limits.ponder, self.finish.clone());
        let faults = Arc::clone(&self.config.tablebase_faults);
        let search = self.config.engine.start(game, limits, move |report| match report {
            Report::Progress(analysis) => {
                faults().iter().for_each(|fault| output.error(fault));
                output.send(&style.analysis(&analysis));
            }
            Report::NoMate { moves, .. } => output.note(&format!("there is no mate in {moves}")),
            Report::CurrentMove { depth, current, number, .. } => {
                output.send(&style.current_move(depth, current, number));
            }
            Report::Finished(analysis) => finish(Some(style.best_move(&analysis))),
            _ => {}
        });
        Ok(Some(Activity::Search { search, infinite, pondering }))
    }

    fn perft(&mut self, depth: u32) -> Result<Option<Activity>> {
        let position = *self.position()?;
        let variant = self.config.style.variant;
        let counter = Counter::new(self.config.threads, self.config.perft_table.clone())?;
        self.spawn(Arc::clone(&counter.stop), move |_, print| {
            let report = |mv: Move, count| print(&format!("{}: {count}", mv.uci(variant)));
            if let Some(total) = counter.divide(&position, depth, report)? {
                print(&format!("\nNodes searched: {total}"));
            }
            Ok(())
        })
    }

    /// `task` is given `stop` to watch, and a way to print.
    fn spawn(
        &self,
        stop: Arc<AtomicBool>,
        task: impl FnOnce(&Arc<AtomicBool>, &(dyn Fn(&str) + Sync)) -> Result<()> + Send + 'static,
    ) -> Result<Option<Activity>> {
        let activity = Activity::Task(Arc::clone(&stop));
        let (output, finish) = (self.config.output.clone(), self.finish.clone());
        let run = move || {
            if let Err(error) = task(&stop, &|line| output.send(line)) {
                output.error(&format!("{error:#}"));
            }
            finish(None);
        };
        thread::Builder::new()
            .stack_size(Worker::STACK_BYTES)
            .spawn(run)
            .context("cannot start a thread")?;
        Ok(Some(activity))
    }
}

fn introduction() -> String {
    let options: String = options::all().map(|option| format!("{option}\n")).collect();
    let version = env!("CINTO_VERSION");
    format!("id name Cinto {version}\nid author The Cinto developers\n{options}uciok")
}
