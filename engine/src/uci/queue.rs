//! The commands that wait for their turn.

use std::collections::VecDeque;

use super::command::Command;

/// Counts the commands in the order of their arrival, from 1.
pub type Ticket = u64;

/// While the queue holds this much, no more is read.
const MOST_BYTES: usize = 64 << 20;
/// About what a command takes beside the text that it holds.
const BYTES_PER_COMMAND: usize = 400;

#[derive(Default)]
pub struct Queue {
    /// Each with its size.
    commands: VecDeque<(Ticket, Command, usize)>,
    /// Kept apart, so that they can all be answered without going through the others.
    pings: VecDeque<Ticket>,
    bytes: usize,
    pub last_ticket: Ticket,
}

impl Queue {
    /// `length` is that of its line.
    pub fn push(&mut self, command: Command, length: usize) {
        self.last_ticket += 1;
        if command == Command::IsReady {
            self.pings.push_back(self.last_ticket);
        } else {
            // A move takes three times as much once it is parsed.
            let size = BYTES_PER_COMMAND + 3 * length;
            self.bytes += size;
            self.commands.push_back((self.last_ticket, command, size));
        }
    }

    pub fn pop(&mut self) -> Option<(Ticket, Command)> {
        let next = self.commands.front().map_or(Ticket::MAX, |&(ticket, ..)| ticket);
        if let Some(ticket) = self.pings.pop_front_if(|ticket| *ticket < next) {
            return Some((ticket, Command::IsReady));
        }
        let (ticket, command, size) = self.commands.pop_front()?;
        self.bytes -= size;
        Some((ticket, command))
    }

    /// Takes out every `isready`, and says how many there were.
    pub fn take_pings(&mut self) -> usize {
        self.pings.drain(..).count()
    }

    pub fn is_full(&self) -> bool {
        self.bytes + self.pings.len() * size_of::<Ticket>() >= MOST_BYTES
    }
}
