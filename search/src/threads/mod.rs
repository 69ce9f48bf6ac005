//! Lazy SMP: workers on threads of their own, which divide the work only through their shared table.

mod vote;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use crate::base::{Analysis, Report, Reporter};
use crate::eval::Network;
use crate::system::ensure_address_space;
use crate::tree::Monitor;
use crate::tt::TranspositionTable;
use crate::worker::{Findings, Job, ResourceError, Worker, analysis};

type Task = Box<dyn FnOnce(&mut Worker) + Send>;

/// A worker's thread, which runs tasks in the order given.
struct Thread {
    tasks: Sender<Task>,
    handle: JoinHandle<()>,
}

impl Thread {
    fn spawn() -> Result<Self, ResourceError> {
        ensure_address_space(Worker::STACK_BYTES)?;
        let (tasks, queue) = mpsc::channel::<Task>();
        let builder = thread::Builder::new().name("search".into()).stack_size(Worker::STACK_BYTES);
        // Each job brings its table. The worker's own is never touched, and so takes no memory.
        let mut worker = Worker::new(Network::built_in()?, 1)?;
        let handle = builder.spawn(move || queue.into_iter().for_each(|task| task(&mut worker)))?;
        Ok(Self { tasks, handle })
    }

    fn run(&self, task: impl FnOnce(&mut Worker) + Send + 'static) {
        self.tasks.send(Box::new(task)).expect("a search thread has panicked");
    }
}

/// The threads live as long as the engine, and each keeps what it has learnt.
#[derive(Default)]
pub struct Pool {
    threads: Vec<Thread>,
}

impl Pool {
    pub fn size(&self) -> usize {
        self.threads.len()
    }

    /// On failure the size is unchanged.
    pub fn resize(&mut self, size: usize) -> Result<(), ResourceError> {
        let before = self.size();
        while self.size() < size {
            let thread = Thread::spawn().inspect_err(|_| self.shrink(before))?;
            self.threads.push(thread);
        }
        self.shrink(size);
        Ok(())
    }

    fn shrink(&mut self, size: usize) {
        for Thread { tasks, handle } in self.threads.drain(size..) {
            drop(tasks);
            // A panic has been reported where it happened.
            let _ = handle.join();
        }
    }

    /// Empties the table and the histories, with every thread doing its share.
    pub fn clear(&self, table: &Arc<TranspositionTable>) {
        let parts = self.size();
        let (busy, all_done) = mpsc::channel::<()>();
        for (part, thread) in self.threads.iter().enumerate() {
            let (table, busy) = (Arc::clone(table), busy.clone());
            thread.run(move |worker| {
                table.clear_part(part, parts);
                worker.forget();
                drop((table, busy));
            });
        }
        drop(busy);
        all_done.into_iter().for_each(drop);
    }

    /// Gives the first thread `lead` to do, and lets the others search the same job if they may.
    pub fn start(
        &self,
        job: Job,
        with_helpers: bool,
        lead: impl FnOnce(&mut Worker, &Job, Reporter) -> Findings + Send + 'static,
        mut reporter: impl FnMut(Report) + Send + 'static,
    ) -> Receiver<Analysis> {
        let job = Arc::new(job);
        let (conclusion, concluded) = mpsc::channel();
        let (helped, help) = mpsc::channel();
        let (leader, helpers) = self.threads.split_first().expect("there is always a thread");
        let leaders_job = Arc::clone(&job);
        leader.run(move |worker| {
            let findings = lead(worker, &leaders_job, &mut reporter);
            let analysis = conclude(leaders_job, findings, &help, &mut reporter);
            reporter(Report::Finished(analysis.clone()));
            // The caller need not be waiting.
            let _ = conclusion.send(analysis);
        });
        for helper in helpers.iter().filter(|_| with_helpers) {
            let (job, helped) = (Arc::clone(&job), helped.clone());
            helper.run(move |worker| {
                if job.nodes_left() > 0 {
                    let _ = helped.send(worker.run(&job, None));
                }
                drop((job, helped));
            });
        }
        concluded
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shrink(0);
    }
}

/// Calls off the helpers, and concludes when the caller allows it.
fn conclude(
    job: Arc<Job>,
    leaders: Findings,
    help: &Receiver<Findings>,
    reporter: Reporter,
) -> Analysis {
    job.signals.abort();
    let findings: Vec<_> = [leaders].into_iter().chain(help).collect();

    // A fixed depth or mate is the leader's own, and several lines must come from one thread.
    let may_vote = job.line_count() == 1 && job.limits.depth.or(job.limits.mate).is_none();
    let best: Vec<_> = findings.iter().filter_map(|found| found.variations.first()).collect();
    let chosen = &findings[if may_vote { vote::elect(&best) } else { 0 }];
    let conclusion = analysis(&job, &chosen.variations);
    if !chosen.reported {
        reporter(Report::Progress(conclusion.clone()));
    }
    job.signals.wait_for_release();
    conclusion
}
