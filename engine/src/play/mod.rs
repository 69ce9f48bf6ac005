//! `cinto play`: a game in the terminal, for someone who is learning the rules and has no GUI.

mod board;
mod coach;
mod command;
mod console;
mod ending;
mod explain;
mod players;
mod session;
mod setup;
mod storage;

use anyhow::Result;

pub use setup::Arguments;

pub fn run(arguments: &Arguments) -> Result<()> {
    let (record, players, saved) = arguments.set_up()?;
    session::Session::new(record, players, saved)?.run()
}
