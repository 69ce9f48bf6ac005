//! A fixed set of searches. Its node count is the signature of the engine's playing behaviour.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use cinto_movegen::Game;
use cinto_movegen::cpu::InstructionSet;
use cinto_search::{Engine, Limits, Worker};

pub const DEFAULT_DEPTH: u32 = 13;
/// Positions from the engine's own games.
const POSITIONS: &str = include_str!("bench.epd");

/// Searches each position with a new engine's settings. Prints no total if it is stopped.
pub fn run(depth: u32, stop: &Arc<AtomicBool>, print: impl Fn(&str)) -> Result<()> {
    let mut worker = Worker::built_in(Engine::DEFAULT_HASH)?;
    let (mut nodes, mut elapsed) = (0, Duration::ZERO);
    print(&format!("Depth {depth}, instruction set {}", InstructionSet::chosen().name()));
    for fen in POSITIONS.lines() {
        worker.clear();
        let game = Game::new(fen.parse()?);
        let analysis = worker.search_until(&game, Limits::depth(depth), Arc::clone(stop));
        if stop.load(Relaxed) {
            return Ok(());
        }
        print(&format!("{:>9}  {fen}", analysis.nodes));
        nodes += analysis.nodes;
        elapsed += analysis.elapsed;
    }
    print(&format!("{nodes} nodes {:.0} nps", nodes as f64 / elapsed.as_secs_f64()));
    Ok(())
}
