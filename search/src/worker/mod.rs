//! One search, from start to end, on the calling thread.

mod conclude;
mod deepening;
mod difficulty;
mod job;
mod mate;
mod root;
mod sidelines;
mod signals;
mod time;

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::{Game, Position, dispatch};

pub use conclude::{Findings, analysis};
pub use job::Job;
pub use root::{Root, Variation};
pub use signals::Signals;
pub use time::Budget;

use crate::base::{Analysis, Limits, Reporter, Settings, Value};
use crate::eval::{Network, PlacementCorrections};
use crate::mate::Proofs;
use crate::system::{MIB, OutOfMemory, ensure_address_space};
use crate::tree::{Resources, SearchKernels, Searcher, Workspace};
use crate::tt::TranspositionTable;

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

/// Searches on the caller's thread, with no thread or channel of its own.
pub struct Worker {
    pub(crate) resources: Resources,
    pub(crate) workspace: Workspace,
    proofs: Proofs,
    /// The root of the last search, and its value.
    last_search: Option<(Position, Value)>,
}

impl Worker {
    /// A stack that is enough for the longest line, even in a build without optimisation. A thread
    /// that may search to any depth should have this; the usual ones last for a hundred plies.
    pub const STACK_BYTES: usize = 32 << 20;

    /// A worker with a transposition table of this many MiB, at least one.
    ///
    /// # Errors
    ///
    /// If the system has no memory to spare.
    pub fn new(network: Network, mebibytes: usize) -> Result<Self, ResourceError> {
        let [tt, scratch_tt] =
            [TranspositionTable::new(mebibytes)?, TranspositionTable::new(1)?].map(Arc::new);
        let (tablebases, settings) = Default::default();
        let corrections = PlacementCorrections::new()?;
        let resources = Resources { tt, scratch_tt, corrections, network, tablebases, settings };
        Ok(Self {
            resources,
            workspace: Workspace::new()?,
            proofs: Proofs::default(),
            last_search: None,
        })
    }

    /// The same with the built-in network, whose first use must not be the one to find no room.
    #[doc(hidden)]
    pub fn built_in(mebibytes: usize) -> Result<Self, ResourceError> {
        ensure_address_space(mebibytes.saturating_mul(MIB))?;
        Self::new(Network::built_in()?, mebibytes)
    }

    /// The settings for the searches to come.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.resources.settings
    }

    /// Uses these tablebases from now on.
    #[cfg(feature = "syzygy")]
    pub fn set_tablebases(&mut self, tablebases: crate::tablebases::Tablebases) {
        self.resources.tablebases = tablebases;
    }

    /// Forgets all earlier searches. One to a fixed depth or number of nodes then repeats exactly.
    pub fn clear(&mut self) {
        self.resources.clear();
        self.forget();
    }

    /// The same for what the thread does not share.
    pub(crate) fn forget(&mut self) {
        self.workspace.forget();
        self.proofs = Proofs::default();
        self.last_search = None;
    }

    /// Searches the game's position until a limit is reached. `infinite` and `ponder` are ignored.
    pub fn search(&mut self, game: &Game, limits: Limits) -> Analysis {
        self.search_until(game, limits, Arc::default())
    }

    /// The same, but it ends early once another thread sets the flag.
    pub fn search_until(&mut self, game: &Game, limits: Limits, stop: Arc<AtomicBool>) -> Analysis {
        let job = Job::new(game, limits, self.resources.clone(), Signals::new(false, false, stop));
        analysis(&job, &self.run(&job, Some(&mut drop)).variations)
    }

    /// One thread's part in a job. The one with the reporter leads.
    pub(crate) fn run(&mut self, job: &Job, reporter: Option<Reporter>) -> Findings {
        if job.root_moves.is_empty() {
            return Findings::default();
        }
        let mut proofs = std::mem::take(&mut self.proofs);
        let last_move = self.last_search.filter(|(earlier, _)| is_next_turn(earlier, &job.root));
        let findings = dispatch!(InstructionSet::chosen(), |cpu| {
            let mut root = Root::new(self.searcher(cpu, job), job);
            root.helper = if reporter.is_some() { 0 } else { job.signals.join() };
            root.reporter = reporter.map(|report| report as Reporter);
            deepening::deepen(root, job, &mut proofs, last_move.map(|(_, value)| value))
        });
        self.proofs = proofs;
        self.last_search = Some((job.root, findings.variations[0].value));
        findings
    }

    pub(crate) fn searcher<'a, C: SearchKernels>(
        &'a mut self,
        cpu: C,
        job: &'a Job,
    ) -> Searcher<'a, C> {
        let keys = job.game.repeatable_keys().to_vec();
        let mut searcher =
            Searcher::new(cpu, &job.root, keys, &job.resources, job, &mut self.workspace);
        searcher.draws = [job.draw, -job.draw];
        searcher.probe_men = job.probe_men;
        searcher.probes_every_node = job.root_moves[0].1.is_some();
        searcher
    }
}

/// The same turn counts too, as the search before may have pondered on another reply.
fn is_next_turn(earlier: &Position, now: &Position) -> bool {
    let moves = now.fullmove_number().checked_sub(earlier.fullmove_number());
    earlier.side_to_move() == now.side_to_move() && matches!(moves, Some(0 | 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_sides_next_turn_follows_a_search() {
        let at = |turn: &str| format!("4k3/8/8/8/8/8/8/R3K3 {turn}").parse::<Position>().unwrap();
        let follows = |turn| is_next_turn(&at("w - - 0 20"), &at(turn));
        assert!(follows("w - - 0 20") && follows("w - - 2 21"));
        assert!(!follows("b - - 1 20") && !follows("w - - 4 22") && !follows("w - - 0 19"));
    }
}
