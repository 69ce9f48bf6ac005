//! Perft with cozy-chess, as a peer for benchmarks: `cozy_perft FEN DEPTH`.

use cozy_chess::Board;

fn perft(board: &Board, depth: u32) -> u64 {
    let mut total = 0;
    board.generate_moves(|moves| {
        if depth <= 1 {
            total += moves.len() as u64;
        } else {
            for mv in moves {
                let mut child = board.clone();
                child.play_unchecked(mv);
                total += perft(&child, depth - 1);
            }
        }
        false
    });
    total
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, fen, depth] = &arguments[..] else { return Err("usage: cozy_perft FEN DEPTH".into()) };
    let board = fen.parse().map_err(|error| format!("bad FEN: {error}"))?;
    println!("{}", perft(&board, depth.parse()?));
    Ok(())
}
