//! End-to-end tests, which drive the real binary.

mod harness;

mod analysis;
mod bad_input;
mod clients;
mod command_line;
mod endings;
mod games;
mod hash_file;
mod layers;
mod limits;
mod mates;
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
