//! Starting a program and its threads, and ending it with a word on what went wrong.

use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, thread};

use anyhow::{Context, Result, anyhow};
use cinto_search::Worker;
use clap::Parser;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::warn;

/// What a shell reports for a program that Ctrl-C has ended.
pub const INTERRUPTED: i32 = 130;

/// Runs a program on its command line.
pub fn run_program<A: Parser + 'static>(run: fn(A) -> Result<ExitCode>) -> ExitCode {
    // Past a limit on the size of files, a write then fails instead of ending the program.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let parse_and_run = move || match A::try_parse() {
        Ok(arguments) => run(arguments),
        Err(answer) => {
            answer.print().context("cannot write the output")?;
            Ok(ExitCode::from(answer.exit_code() as u8))
        }
    };
    // Searches run on this thread too, and some systems give the first thread a small stack.
    let thread = thread::Builder::new().stack_size(Worker::STACK_BYTES).spawn(parse_and_run);
    let thread = thread.context("cannot start a thread");
    thread.and_then(|thread| thread.join().expect("no panic")).unwrap_or_else(|error| {
        // A reader that stops early, as `head` does, needs no telling.
        let cause = error.downcast_ref::<io::Error>();
        if cause.is_none_or(|cause| cause.kind() != io::ErrorKind::BrokenPipe) {
            warn(&format!("error: {error:#}"));
        }
        ExitCode::FAILURE
    })
}

/// A pool whose threads each have a stack of this size.
pub fn thread_pool(threads: usize, stack_bytes: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(stack_bytes);
    // As a context it would be said twice, since the error and its source read the same.
    let pool = builder.build().map_err(|cause| anyhow!("cannot start a thread: {cause}"))?;
    // A thread takes addresses for its allocator as it starts. Were it to do so later, it could
    // take those that the caller has just found free.
    pool.broadcast(|_| ());
    Ok(pool)
}

/// Whatever has happened to another thread, this one goes on.
pub fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
