//! End-to-end tests, which drive the real binary.

mod harness;

mod analysis;
mod annotate;
mod bad_input;
mod book;
mod clients;
mod command_line;
mod endings;
mod files;
mod games;
#[cfg(target_os = "linux")]
mod hardship;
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
#[cfg(feature = "play")]
mod practice;
mod random_sessions;
mod released;
mod review;
mod see;
mod sparring;
#[cfg(feature = "syzygy")]
mod tablebases;
