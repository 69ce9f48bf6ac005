//! End-to-end tests, which drive the real binary.

mod harness;

mod analysis;
mod bad_input;
mod clients;
mod command_line;
mod games;
mod layers;
mod limits;
mod openbench;
mod options;
mod ordering;
mod perft;
#[cfg(feature = "play")]
mod play;
mod positions;
mod random_sessions;
mod see;
mod sparring;
#[cfg(feature = "syzygy")]
mod tablebases;
