//! The engine as a library sees it.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::thread::available_parallelism;
use std::time::Duration;

use cinto_movegen::{Game, Position, Square};

use crate::base::{
    Analysis, Explanation, Limits, Report, Reporter, Score, Settings, Value, Wdl, WinModel,
};
use crate::eval::endgames::EndgameEval;
use crate::eval::{Evaluator, Network, endgames};
use crate::sparring;
use crate::system::{MIB, ensure_address_space, ensure_room};
use crate::threads::Pool;
use crate::tree::Resources;
use crate::tt::{HashFileError, TranspositionTable};
use crate::worker::{Job, ResourceError, Signals, Worker};

/// A generous figure for one thread's histories, accumulators and used stack.
const BYTES_PER_THREAD: usize = 6 * MIB;

/// A chess engine: threads, a transposition table and a network.
///
/// It runs one search at a time. Starting another, resizing or clearing stops the one before.
pub struct Engine {
    resources: Resources,
    is_crowded: bool,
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
        let resources = Worker::built_in(Self::DEFAULT_HASH)?.resources;
        let mut pool = Pool::default();
        pool.resize(1)?;
        Ok(Self { resources, is_crowded: false, latest_search: None, pool })
    }

    /// The settings for the searches to come.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.resources.settings
    }

    /// Gives the transposition table another size in MiB, at least one. A new size empties it.
    ///
    /// # Errors
    ///
    /// If that much memory is not free. The old table is then kept.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), ResourceError> {
        let (wanted, held) = (mebibytes.max(1).saturating_mul(MIB), self.resources.tt.bytes());
        if wanted != held {
            ensure_room(wanted, held)?;
            if wanted > held {
                ensure_address_space(wanted - held)?;
            }
            // The old table goes first, as there may be no room for both.
            self.resources.tt = Arc::clone(&self.resources.scratch_tt);
            self.clear();
            self.resources.tt = Arc::new(TranspositionTable::new(mebibytes)?);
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
        self.is_crowded = available_parallelism().is_ok_and(|cores| threads > cores.get());
        Ok(())
    }

    /// Evaluates with another network from now on, and forgets what the old one found.
    pub fn set_network(&mut self, network: Network) {
        if !network.is(&self.resources.network) {
            self.resources.network = network;
            self.clear();
        }
    }

    /// Uses these tablebases from now on.
    #[cfg(feature = "syzygy")]
    pub fn set_tablebases(&mut self, tablebases: crate::tablebases::Tablebases) {
        self.resources.tablebases = tablebases;
    }

    /// Forgets all earlier searches, as for a new game. After it, a search on one thread to a fixed
    /// depth or number of nodes always gives the same result.
    pub fn clear(&mut self) {
        self.stop();
        self.pool.clear(&self.resources.tt);
        self.resources.corrections.clear();
    }

    /// The network's opinion of a position, without a search.
    pub fn evaluate(&self, position: &Position) -> Score {
        let value = Evaluator::new(self.resources.network.clone()).evaluate_alone(position);
        WinModel::new(position).score(Value::evaluation(value))
    }

    /// The evaluation of a position, and what it rests on.
    pub fn explain(&self, position: &Position) -> Explanation {
        let Resources { network, tablebases, settings, .. } = &self.resources;
        let (mut evaluator, model) = (Evaluator::new(network.clone()), WinModel::new(position));
        let (raw, rule) = (evaluator.evaluate_alone(position), endgames::rule(position));
        let worth = std::array::from_fn(|index| {
            let square = Square::from_index(index);
            let loss = raw - evaluator.evaluate_alone(&position.without(square)?);
            let is_ours = position.by_color(position.side_to_move()).contains(square);
            Some(model.centipawns(if is_ours { loss } else { -loss }))
        });
        let is_claimable = position.halfmove_clock() >= 100 && !position.is_checkmate();
        let rule =
            if is_claimable { Some((EndgameEval::Draw, "the fifty-move rule")) } else { rule };
        let value = endgames::finish(raw, rule.map(|(verdict, _)| verdict), position);
        tablebases.audit(position);
        Explanation {
            score: model.score(value),
            wdl: if matches!(rule, Some((EndgameEval::Draw, _))) {
                Wdl::DRAW
            } else {
                model.wdl(value)
            },
            worth,
            rule: rule.map(|(_, name)| name),
            tablebase: tablebases
                .probe(position, settings.tablebase_fifty_moves)
                .filter(|_| !is_claimable),
        }
    }

    /// Writes the transposition table, after stopping any search.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn save_hash(&mut self, file: impl Write) -> io::Result<()> {
        self.stop();
        self.resources.tt.save(self.resources.network.checksum, file)
    }

    /// Replaces the transposition table with a saved one, and returns its size in MiB. A search of
    /// a position that was analysed then goes on from the depth that it had reached.
    ///
    /// # Errors
    ///
    /// If it is not a whole table made with this network. The old table is then kept.
    pub fn load_hash(&mut self, file: impl Read) -> Result<usize, HashFileError> {
        let tt = TranspositionTable::load(self.resources.network.checksum, file)?;
        self.stop();
        self.resources.tt = Arc::new(tt);
        Ok(self.resources.tt.bytes() / MIB)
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
        let signals = Signals::new(limits.infinite, limits.ponder, Arc::default());
        self.latest_search = Some(Arc::clone(&signals));
        let conclusion = if let Some(opponent) = self.resources.settings.sparring {
            let job = sparring::job(game, limits, &self.resources, Arc::clone(&signals));
            let lead = move |worker: &mut _, job: &_, to: Reporter| opponent.spar(worker, job, to);
            self.pool.start(job, false, lead, reporter)
        } else {
            let mut job = Job::new(game, limits, self.resources.clone(), Arc::clone(&signals));
            job.is_crowded = self.is_crowded;
            self.pool.start(job, true, |worker, job, to| worker.run(job, Some(to)), reporter)
        };
        Search { signals, conclusion }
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
