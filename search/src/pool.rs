//! The search threads. They live as long as the engine, and each owns what it has learnt.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::dispatch;

use crate::conclude::{analysis, elect};
use crate::deepening::{Findings, deepen};
use crate::job::Job;
use crate::nnue::Kernels;
use crate::report::{Analysis, Report};
use crate::sparring::{Scene, observe, spar};
use crate::table::Table;
use crate::tree::{Searcher, Workspace};

/// Enough for the longest line, even in a build without optimisation.
const STACK_BYTES: usize = 32 << 20;

type Task = Box<dyn FnOnce(&mut Workspace) + Send>;

/// A thread that runs tasks in the order given.
struct Worker {
    tasks: Sender<Task>,
    thread: JoinHandle<()>,
}

impl Worker {
    fn spawn() -> io::Result<Self> {
        let (tasks, queue) = mpsc::channel::<Task>();
        let builder = thread::Builder::new().name("search".to_owned()).stack_size(STACK_BYTES);
        let mut workspace = Workspace::new().map_err(io::Error::other)?;
        let thread =
            builder.spawn(move || queue.into_iter().for_each(|task| task(&mut workspace)))?;
        Ok(Self { tasks, thread })
    }

    fn run(&self, task: impl FnOnce(&mut Workspace) + Send + 'static) {
        self.tasks.send(Box::new(task)).expect("a search thread has panicked");
    }
}

#[derive(Default)]
pub struct Pool {
    workers: Vec<Worker>,
}

impl Pool {
    pub fn size(&self) -> usize {
        self.workers.len()
    }

    /// On failure the size is unchanged.
    pub fn resize(&mut self, size: usize) -> io::Result<()> {
        let before = self.size();
        while self.size() < size {
            let worker = Worker::spawn().inspect_err(|_| self.shrink(before))?;
            self.workers.push(worker);
        }
        self.shrink(size);
        Ok(())
    }

    fn shrink(&mut self, size: usize) {
        for Worker { tasks, thread } in self.workers.drain(size..) {
            drop(tasks);
            // A panic has been reported where it happened.
            let _ = thread.join();
        }
    }

    /// Empties the table and the histories, with every thread doing its share.
    pub fn clear(&self, table: &Arc<Table>) {
        let parts = self.size();
        let (busy, all_done) = mpsc::channel::<()>();
        for (part, worker) in self.workers.iter().enumerate() {
            let (table, busy) = (Arc::clone(table), busy.clone());
            worker.run(move |workspace| {
                table.clear_part(part, parts);
                workspace.forget();
                drop((table, busy));
            });
        }
        drop(busy);
        all_done.into_iter().for_each(drop);
    }

    /// Sets every thread on the job. They divide the work only through the table that they share.
    pub fn start(
        &self,
        job: Job,
        mut reporter: impl FnMut(Report) + Send + 'static,
    ) -> Receiver<Analysis> {
        let job = Arc::new(job);
        let (conclusion, concluded) = mpsc::channel();
        let (helped, help) = mpsc::channel();
        let (leader, helpers) = self.workers.split_first().expect("there is always a thread");
        let leaders_job = Arc::clone(&job);
        leader.run(move |workspace| {
            let analysis = lead(&leaders_job, workspace, &help, &mut reporter);
            drop(leaders_job);
            reporter(Report::Finished(analysis.clone()));
            // The caller need not be waiting.
            let _ = conclusion.send(analysis);
        });
        for helper in helpers.iter().filter(|_| job.equipment.settings.sparring.is_none()) {
            let (job, helped) = (Arc::clone(&job), helped.clone());
            helper.run(move |workspace| {
                if job.nodes_left() > 0 {
                    let _ = helped.send(search(&job, workspace, None));
                }
                drop((job, helped));
            });
        }
        concluded
    }

    pub fn observe(&self, job: Job, rating: u32) -> Scene {
        let (scene, observed) = mpsc::channel();
        self.workers[0].run(move |workspace| {
            let _ = scene.send(dispatch!(InstructionSet::chosen(), |cpu| {
                observe(searcher(cpu, &job, workspace), &job, rating)
            }));
        });
        observed.recv().expect("a search thread has panicked")
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shrink(0);
    }
}

fn search(
    job: &Job,
    workspace: &mut Workspace,
    reporter: Option<&mut dyn FnMut(Report)>,
) -> Findings {
    if job.root_moves.is_empty() {
        return Findings { variations: Vec::new(), reported: false };
    }
    dispatch!(InstructionSet::chosen(), |cpu| {
        let searcher = searcher(cpu, job, workspace);
        match (job.equipment.settings.sparring, reporter) {
            (Some(sparring), Some(reporter)) => spar(searcher, job, sparring, reporter),
            (_, reporter) => deepen(searcher, job, reporter),
        }
    })
}

fn searcher<'a, C: Kernels>(cpu: C, job: &'a Job, workspace: &'a mut Workspace) -> Searcher<'a, C> {
    // What earlier searches left behind would make a seeded game depend on them.
    if job.equipment.settings.sparring.is_some() {
        job.equipment.table.clear_part(0, 1);
        workspace.forget();
    }
    Searcher::new(cpu, job, workspace)
}

/// Searches, calls off the helpers, and concludes when the caller allows it.
fn lead(
    job: &Job,
    workspace: &mut Workspace,
    help: &Receiver<Findings>,
    reporter: &mut dyn FnMut(Report),
) -> Analysis {
    let mut findings = vec![search(job, workspace, Some(reporter))];
    job.signals.abort();
    findings.extend(help);

    // A fixed depth or mate is the leader's own, and several lines must come from one thread.
    let may_vote = job.line_count() == 1 && job.limits.depth.or(job.limits.mate).is_none();
    let best: Vec<_> = findings.iter().filter_map(|found| found.variations.first()).collect();
    let chosen = &findings[if may_vote { elect(&best) } else { 0 }];
    let conclusion = analysis(job, &chosen.variations);
    if !chosen.reported {
        reporter(Report::Progress(conclusion.clone()));
    }
    job.signals.wait_for_release();
    conclusion
}
