//! The engine as a library sees it.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::thread::available_parallelism;
use std::time::Duration;

use cinto_movegen::{Game, Position};

use crate::job::{Equipment, Job};
use crate::limits::{Limits, Settings, Sparring};
use crate::memory::{MIB, OutOfMemory, ensure_room};
use crate::nnue::{Evaluator, Network};
use crate::pool::Pool;
use crate::report::{Analysis, Report};
use crate::score::{Score, WinModel};
use crate::signals::Signals;
use crate::sparring::Scene;
use crate::table::Table;
use crate::tablebases::Tablebases;
use crate::value::Value;

/// A generous figure for one thread's histories, accumulators and used stack.
const BYTES_PER_THREAD: usize = 8 * MIB;

/// The system could not give the engine what it needs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ResourceError {
    /// There is not enough memory.
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    /// A thread could not be started.
    #[error("cannot start a thread: {0}")]
    Thread(#[from] io::Error),
}

/// A chess engine: threads, a transposition table and a network.
///
/// It runs one search at a time. Starting another, resizing or clearing stops the one before.
pub struct Engine {
    equipment: Equipment,
    /// Of a fixed size and emptied for each move, so that only the rating decides the level.
    sparring_table: Arc<Table>,
    latest_search: Option<Arc<Signals>>,
    pool: Pool,
}

impl Engine {
    /// The size of a new engine's transposition table, in MiB.
    pub const DEFAULT_HASH: usize = 16;

    /// An engine with one thread and the built-in network.
    ///
    /// # Errors
    ///
    /// If the system has no memory or thread to spare.
    pub fn new() -> Result<Self, ResourceError> {
        let equipment = Equipment {
            table: Arc::new(Table::new(Self::DEFAULT_HASH)?),
            network: Network::default(),
            tablebases: Tablebases::default(),
            settings: Settings::default(),
            is_crowded: false,
        };
        let mut pool = Pool::default();
        pool.resize(1)?;
        Ok(Self { equipment, sparring_table: Arc::new(Table::new(1)?), latest_search: None, pool })
    }

    /// The settings for the searches to come.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.equipment.settings
    }

    /// Gives the transposition table another size in MiB, at least one. A new size empties it.
    ///
    /// # Errors
    ///
    /// If that much memory is not free. The old table is then kept.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), ResourceError> {
        let (wanted, held) = (mebibytes.max(1).saturating_mul(MIB), self.equipment.table.bytes());
        if wanted != held {
            ensure_room(wanted, held)?;
            self.equipment.table = Arc::new(Table::new(mebibytes)?);
            // Touching the pages now keeps that cost off the first move's clock.
            self.clear();
        }
        Ok(())
    }

    /// Sets the number of search threads, at least one.
    ///
    /// # Errors
    ///
    /// If the system cannot run that many. The old number is then kept.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        self.stop();
        ensure_room(threads.saturating_mul(BYTES_PER_THREAD), self.pool.size() * BYTES_PER_THREAD)?;
        self.pool.resize(threads.max(1))?;
        self.equipment.is_crowded =
            available_parallelism().is_ok_and(|cores| threads > cores.get());
        Ok(())
    }

    /// Evaluates with another network from now on, and forgets what the old one found.
    pub fn set_network(&mut self, network: Network) {
        if !network.is(&self.equipment.network) {
            self.equipment.network = network;
            self.clear();
        }
    }

    /// Uses these tablebases from now on.
    #[cfg(feature = "syzygy")]
    pub fn set_tablebases(&mut self, tablebases: Tablebases) {
        self.equipment.tablebases = tablebases;
    }

    /// Forgets all earlier searches, as for a new game. After it, a search on one thread to a fixed
    /// depth or number of nodes always gives the same result.
    pub fn clear(&mut self) {
        self.stop();
        self.pool.clear(&self.equipment.table);
    }

    /// The network's opinion of a position, without a search.
    pub fn evaluate(&self, position: &Position) -> Score {
        let value = Evaluator::new(self.equipment.network.clone()).evaluate_alone(position);
        WinModel::new(position).score(Value::evaluation(value))
    }

    /// Searches the game's current position until a limit is reached. Nobody can stop it, so
    /// `infinite` and `ponder` are ignored.
    pub fn search(&mut self, game: &Game, limits: Limits) -> Analysis {
        self.start(game, Limits { infinite: false, ponder: false, ..limits }, drop).wait()
    }

    /// Starts a search and returns at once. `reporter` is called on a search thread.
    pub fn start(
        &mut self,
        game: &Game,
        limits: Limits,
        reporter: impl FnMut(Report) + Send + 'static,
    ) -> Search {
        self.stop();
        let job = self.job(game, limits, self.equipment.settings.sparring);
        job.equipment.table.begin_search();
        let signals = Arc::clone(&job.signals);
        self.latest_search = Some(Arc::clone(&signals));
        Search { signals, conclusion: self.pool.start(job, reporter) }
    }

    /// What the model of people's moves would be shown. The game must have a legal move.
    #[doc(hidden)]
    pub fn observe(&mut self, game: &Game, rating: u32) -> Scene {
        self.stop();
        self.pool.observe(self.job(game, Limits::default(), Some(Sparring::new(rating))), rating)
    }

    fn job(&self, game: &Game, limits: Limits, sparring: Option<Sparring>) -> Job {
        let mut equipment = self.equipment.clone();
        equipment.settings.sparring = sparring;
        if sparring.is_some() {
            equipment.table = Arc::clone(&self.sparring_table);
            equipment.tablebases = Tablebases::default();
        }
        Job::new(game, limits, equipment)
    }

    fn stop(&mut self) {
        if let Some(signals) = self.latest_search.take() {
            signals.stop();
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A handle on a running search. Dropping it lets the search run on.
pub struct Search {
    signals: Arc<Signals>,
    conclusion: Receiver<Analysis>,
}

impl Search {
    /// Asks for the conclusion now.
    pub fn stop(&self) {
        self.signals.stop();
    }

    /// Says that the opponent has played the move being pondered on, which starts the clock.
    pub fn ponder_hit(&self) {
        self.signals.start_clock();
    }

    /// The conclusion, if it comes within this time and has not been taken yet.
    pub fn wait_for(&self, timeout: Duration) -> Option<Analysis> {
        self.conclusion.recv_timeout(timeout).ok()
    }

    /// Waits for the conclusion.
    ///
    /// # Panics
    ///
    /// If the reporter has panicked, or [`wait_for`](Self::wait_for) has taken the conclusion.
    pub fn wait(self) -> Analysis {
        self.conclusion.recv().expect("the conclusion is still to come")
    }
}
