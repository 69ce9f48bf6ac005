//! `cinto board`: a board in the browser, served from this machine.
//!
//! `server` guards the door and `api` lists what a page may ask. Each other file is one thing that
//! a person does, and has a script of the same name in `web/`.

mod analysis;
mod api;
mod drills;
mod games;
mod lessons;
mod reviews;
mod server;
mod store;

use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, TcpListener};

use anyhow::{Context, Result};
use cinto_files::warn;

use crate::practice::data_folder;

#[derive(clap::Args)]
pub struct Arguments {
    /// Only print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,
    /// The port to listen on [default: any that is free]
    #[arg(long)]
    port: Option<u16>,
    /// Let a phone or another computer on your network use the board too
    #[arg(long)]
    listen: bool,
}

pub fn run(&Arguments { no_open, port, listen }: &Arguments) -> Result<()> {
    let folder = data_folder()?;
    let api = api::Api::new(&folder)?;
    let place =
        (if listen { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST }, port.unwrap_or(0));
    let listener =
        TcpListener::bind(place).with_context(|| format!("cannot listen on port {}", place.1))?;
    let door = server::Door::new(listener.local_addr()?.port(), listen);
    let address = door.address(Ipv4Addr::LOCALHOST);
    writeln!(std::io::stdout(), "{address}").context("cannot write the output")?;
    warn(&format!(
        "The board is at that address until you press Ctrl-C. Your games are in {}",
        folder.display()
    ));
    if listen {
        warn(
            "It is open to your network. Whoever has an address below can play, and read or change \
             your games. Nothing is encrypted, so use it only on a network that you trust.",
        );
        for interface in if_addrs::get_if_addrs().context("cannot list this machine's addresses")? {
            if let (IpAddr::V4(own), false) = (interface.ip(), interface.is_loopback()) {
                warn(&door.address(own));
            }
        }
    }
    if !no_open && let Err(cause) = open::that_detached(&address) {
        warn(&format!("No browser could be opened ({cause}). Copy the address into one."));
    }
    server::serve(listener, door, api)
}
