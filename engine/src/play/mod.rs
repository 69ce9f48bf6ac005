//! `cinto play`: a place in the terminal to learn the rules, and to practise.

mod board;
mod clock;
mod coach;
mod command;
mod console;
mod deck;
mod drill;
mod ending;
mod explain;
mod opponent;
mod players;
mod safeguard;
mod session;
mod setup;
mod sheet;
mod storage;

use anyhow::Result;

use session::{Exit, Room, Session};
pub use setup::Arguments;

pub fn run(arguments: &Arguments) -> Result<()> {
    if let Some(path) = &arguments.drill {
        return drill::run(path, arguments.side(&mut rand::rng()));
    }
    let mut table = arguments.set_up(0)?;
    let mut room = Room {
        keyboard: console::Keyboard::new()?,
        opponent: opponent::Opponent::new(arguments.open_book()?)?,
        coach: coach::Coach::new()?,
        is_coaching: arguments.coach,
        safeguard: safeguard::Safeguard::install()?,
    };
    for round in 1.. {
        let (players, time_control) = (table.players, table.time_control);
        match Session::new(&mut room, table).run()? {
            Exit::Quit => break,
            Exit::NewGame => table = arguments.set_up_again(round, players, time_control)?,
        }
    }
    Ok(())
}
