//! What the caller and the threads of one search tell each other.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// Set up before any worker wakes, because `stop` can follow `go` at once.
pub struct Signals {
    started: Instant,
    /// When our own clock began to run: at the start, or at the ponder hit.
    clock_started: OnceLock<Instant>,
    aborted: Arc<AtomicBool>,
    /// The search has thought enough, and goes on only while it is the opponent's time.
    satisfied: AtomicBool,
    /// Set once the conclusion may be given.
    released: OnceLock<()>,
    infinite: bool,
}

impl Signals {
    pub fn new(infinite: bool, ponder: bool, aborted: Arc<AtomicBool>) -> Arc<Self> {
        let (clock_started, satisfied, released) = Default::default();
        let signals =
            Self { started: Instant::now(), clock_started, aborted, satisfied, released, infinite };
        if !ponder {
            signals.start_clock();
        }
        Arc::new(signals)
    }

    pub fn stop(&self) {
        self.abort();
        self.released.get_or_init(|| ());
    }

    pub fn start_clock(&self) {
        self.clock_started.get_or_init(Instant::now);
        if !self.infinite {
            self.released.get_or_init(|| ());
        }
    }

    /// Ends the search in every thread, but does not release the conclusion.
    pub fn abort(&self) {
        self.aborted.store(true, Relaxed);
    }

    /// Ends the search as soon as it costs our own time. Until then, bad news may undo that.
    pub fn set_satisfied(&self, is_satisfied: bool) {
        self.satisfied.store(is_satisfied, Relaxed);
    }

    /// Whether the search is over, given how long it may run on our own clock.
    pub fn is_over(&self, deadline: Option<Duration>) -> bool {
        self.aborted.load(Relaxed)
            || self.clock_started.get().is_some_and(|start| {
                self.satisfied.load(Relaxed) || deadline.is_some_and(|end| start.elapsed() >= end)
            })
    }

    /// The time since the start, pondering included.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn wait_for_release(&self) {
        self.released.wait();
    }
}
