//! What the caller and the threads of one search tell each other.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// Set up before any worker wakes, because `stop` can follow `go` at once.
pub struct Signals {
    started: Instant,
    /// When our own clock began to run: at the start, or at the ponder hit.
    clock_started: OnceLock<Instant>,
    aborted: Arc<AtomicBool>,
    /// The threads that have begun to search, besides the one that leads.
    helpers: AtomicI32,
    /// The threads that have thought enough. Once half have, only the opponent's time is used.
    satisfied: AtomicI32,
    /// Set once the conclusion may be given.
    released: OnceLock<()>,
    infinite: bool,
}

impl Signals {
    pub fn new(infinite: bool, ponder: bool, aborted: Arc<AtomicBool>) -> Arc<Self> {
        let (clock_started, helpers, satisfied, released) = Default::default();
        let signals = Self {
            started: Instant::now(),
            clock_started,
            aborted,
            helpers,
            satisfied,
            released,
            infinite,
        };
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

    /// Gives a helper a say in when to stop, and returns its number, from 1.
    pub fn join(&self) -> i32 {
        self.helpers.fetch_add(1, Relaxed) + 1
    }

    /// Changes one thread's opinion of whether it has thought enough. Bad news may undo that.
    pub fn vote(&self, opinion: &mut bool, is_satisfied: bool) {
        self.satisfied.fetch_add(i32::from(is_satisfied) - i32::from(*opinion), Relaxed);
        *opinion = is_satisfied;
    }

    /// Whether the search is over, given how long it may run on our own clock.
    pub fn is_over(&self, deadline: Option<Duration>) -> bool {
        self.aborted.load(Relaxed)
            || self.clock_started.get().is_some_and(|start| {
                2 * self.satisfied.load(Relaxed) > self.helpers.load(Relaxed)
                    || deadline.is_some_and(|end| start.elapsed() >= end)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_ends_once_half_the_threads_have_thought_enough() {
        for (threads, needed) in [(1, 1), (2, 1), (3, 2), (8, 4)] {
            let signals = Signals::new(false, false, Arc::default());
            (1..threads).for_each(|number| assert_eq!(signals.join(), number));
            for _ in 0..needed {
                assert!(!signals.is_over(None));
                signals.vote(&mut false, true);
            }
            assert!(signals.is_over(None));
        }
    }

    #[test]
    fn bad_news_while_pondering_undoes_having_thought_enough() {
        for is_bad_news in [false, true] {
            let (signals, mut opinion) = (Signals::new(false, true, Arc::default()), false);
            signals.vote(&mut opinion, true);
            signals.vote(&mut opinion, true);
            assert!(!signals.is_over(None));
            signals.vote(&mut opinion, !is_bad_news);
            signals.start_clock();
            assert_eq!(signals.is_over(None), !is_bad_news);
        }
    }
}
