//! A fixed set of searches. Its node count is the signature of the engine's playing behaviour.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use cinto_movegen::Game;
use cinto_movegen::cpu::InstructionSet;
use cinto_search::{Engine, Limits};

pub const DEFAULT_DEPTH: u32 = 13;
/// Positions from the engine's own games.
const POSITIONS: &str = include_str!("bench.epd");

/// Searches each position with a new engine's settings. Prints no total if it is stopped.
pub fn run(depth: u32, stop: &AtomicBool, print: impl Fn(&str)) -> Result<()> {
    let mut engine = Engine::new()?;
    let (mut nodes, mut elapsed) = (0, Duration::ZERO);
    print(&format!("Depth {depth}, instruction set {}", InstructionSet::chosen().name()));
    for fen in POSITIONS.lines() {
        engine.clear();
        let search = engine.start(&Game::new(fen.parse()?), Limits::depth(depth), drop);
        let analysis = loop {
            if stop.load(Relaxed) {
                return Ok(());
            }
            if let Some(analysis) = search.wait_for(Duration::from_millis(5)) {
                break analysis;
            }
        };
        print(&format!("{:>9}  {fen}", analysis.nodes));
        nodes += analysis.nodes;
        elapsed += analysis.elapsed;
    }
    print(&format!("{nodes} nodes {:.0} nps", nodes as f64 / elapsed.as_secs_f64()));
    Ok(())
}
