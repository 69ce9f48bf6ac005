//! Deciding when each command has its turn.
//!
//! Commands wait in line behind a search or a perft. `stop`, `ponderhit`, `quit` and the end of the
//! input act at once, on every `go` that came before them, whether it is running or still waiting.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use anyhow::Result;
use crossbeam_channel::{Receiver, bounded, never, select_biased, unbounded};

use super::command::Command;
use super::executor::{Activity, Executor};
use super::input::{Input, read_lines};
use super::output::Output;
use super::queue::{Queue, Ticket};

/// How far the reader may run ahead of the session, in lines.
const READ_AHEAD: usize = 16;

enum Event {
    Input(Input),
    EndOfInput,
    /// The session writes `bestmove` itself, so that it is idle by the time the client answers.
    Finished(Option<String>),
}

/// Talks to a client on standard input and output, until it quits or the input ends.
pub fn converse() -> Result<()> {
    let (sender, input) = bounded(READ_AHEAD);
    let mut session = Session::new(input)?;
    // The first sender stays here, so that the channel is still open after the end of the input.
    let reader = sender.clone();
    thread::Builder::new().name("input".to_owned()).spawn(move || {
        // Sending fails only once the session is over.
        let deliver = |event| drop(reader.send(event));
        if let Err(cause) = read_lines(io::stdin().lock(), |input| deliver(Event::Input(input))) {
            log::warn!("cannot read the input: {cause}");
        }
        deliver(Event::EndOfInput);
    })?;
    session.run_until(|_| false);
    Ok(())
}

/// Runs commands, each when the one before is done, and says whether all were accepted.
pub fn run_commands(commands: &[String]) -> Result<bool> {
    let mut session = Session::new(never())?;
    for line in commands.iter().flat_map(|command| command.lines()) {
        session.handle(Event::Input(Input::new(line)));
        session.run_until(Session::needs_input);
    }
    session.handle(Event::EndOfInput);
    session.run_until(|_| false);
    Ok(!session.output.has_refused())
}

struct Session {
    executor: Executor,
    output: Output,
    input: Receiver<Event>,
    finished: Receiver<Event>,
    waiting: Queue,
    running: Option<(Ticket, Activity)>,
    /// Each of these applies to every command up to that ticket.
    stopped: Ticket,
    ponder_hit: Ticket,
    quitting: bool,
    input_ended: bool,
    over: bool,
}

impl Session {
    fn new(input: Receiver<Event>) -> Result<Self> {
        let (sender, finished) = unbounded();
        let finish = Arc::new(move |last_words| drop(sender.send(Event::Finished(last_words))));
        let output = Output::default();
        Ok(Self {
            executor: Executor::new(output.clone(), finish)?,
            output,
            input,
            finished,
            waiting: Queue::default(),
            running: None,
            stopped: 0,
            ponder_hit: 0,
            quitting: false,
            input_ended: false,
            over: false,
        })
    }

    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !self.over && !is_done(self) {
            // A full queue holds up the client, unless only the client can end the search.
            let (input, finished) = (self.input.clone(), self.finished.clone());
            let input = if self.waiting.is_full() && !self.needs_input() { never() } else { input };
            let event =
                select_biased!(recv(finished) -> event => event, recv(input) -> event => event);
            self.handle(event.expect("the senders outlive the session"));
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Input(Input { text, command }) => {
                self.output.record_input(&text);
                command.into_iter().for_each(|command| self.accept(command, text.len()));
            }
            Event::EndOfInput => {
                self.input_ended = true;
                self.waiting.push(Command::Quit, 0);
            }
            Event::Finished(last_words) => {
                last_words.into_iter().for_each(|text| self.output.send(&text));
                self.running = None;
            }
        }
        self.advance();
    }

    fn accept(&mut self, command: Command, length: usize) {
        match command {
            Command::Stop => self.stopped = self.waiting.last_ticket,
            Command::PonderHit => self.ponder_hit = self.waiting.last_ticket,
            Command::IsReady if self.is_searching() => self.output.send("readyok"),
            // Its turn might never come.
            Command::Invalid(cause) if self.is_searching() && self.needs_input() => {
                self.output.error(&cause);
            }
            command if self.waiting.is_full() && command != Command::Quit => {
                self.output
                    .error("a command is dropped: too many wait behind a search without end");
            }
            command => {
                self.quitting |= command == Command::Quit;
                self.waiting.push(command, length);
            }
        }
    }

    /// Carries out waiting commands until one of them starts an activity.
    fn advance(&mut self) {
        let was_running = self.running.is_some();
        while !self.over
            && self.running.is_none()
            && let Some((ticket, command)) = self.waiting.pop()
        {
            self.over = command == Command::Quit;
            self.running = self.executor.execute(command).map(|activity| (ticket, activity));
        }
        self.pass_on_signals();

        // An `isready` that waited for something else must not now wait for this search.
        if !was_running && self.is_searching() {
            (0..self.waiting.take_pings()).for_each(|_| self.output.send("readyok"));
        }
    }

    fn pass_on_signals(&mut self) {
        match &mut self.running {
            Some((ticket, Activity::Search { search, infinite, pondering })) => {
                if *pondering && *ticket <= self.ponder_hit {
                    *pondering = false;
                    search.ponder_hit();
                }
                if self.quitting || self.input_ended && (*infinite || *pondering) {
                    self.stopped = self.stopped.max(*ticket);
                }
                if *ticket <= self.stopped {
                    search.stop();
                }
            }
            Some((ticket, Activity::Task(stop))) => stop.store(*ticket <= self.stopped, Relaxed),
            None => {}
        }
    }

    /// Whether a search is running that has not been told to end.
    fn is_searching(&self) -> bool {
        matches!(self.running, Some((ticket, Activity::Search { .. })) if ticket > self.stopped)
    }

    /// Whether nothing more will happen unless the client says something.
    fn needs_input(&self) -> bool {
        match self.running {
            Some((_, Activity::Search { infinite, pondering, .. })) => {
                self.is_searching() && (infinite || pondering)
            }
            Some((_, Activity::Task(_))) => false,
            None => true,
        }
    }
}
