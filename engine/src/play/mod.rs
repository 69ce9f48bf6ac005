//! `cinto play`: the terminal over a practice game or a drill.

mod board;
mod command;
mod console;
mod drill;
mod rules;
mod safeguard;
mod session;
mod setup;

use anyhow::Result;
use cinto_files::INTERRUPTED;

use crate::practice::Practice;
use safeguard::Safeguard;
use session::Session;
pub use setup::Arguments;

pub fn run(arguments: &Arguments) -> Result<()> {
    if let Some(path) = &arguments.drill {
        return drill::run(path, arguments.side(&mut rand::rng()));
    }
    let ((mut table, mut saved), mut keyboard) = (arguments.set_up(0)?, console::Keyboard::new()?);
    let mut practice = Practice::new(arguments.open_book()?, arguments.coach)?;
    let safeguard = Safeguard::default();
    let (watched, restore_terminal) = (safeguard.clone(), console::restorer());
    ctrlc::set_handler(move || {
        restore_terminal();
        let mut held = watched.unsaved();
        session::tell_rescue(held.hand_over());
        std::process::exit(INTERRUPTED);
    })?;
    for round in 1.. {
        if !Session::new(&mut practice, &safeguard, saved.take()).run(&mut keyboard, table)? {
            break;
        }
        table = arguments.set_up_again(round, practice.players, practice.time_control)?;
    }
    Ok(())
}
