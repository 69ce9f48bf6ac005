//! Endings set up at random. Games reach few of them, and never the odd ones that people ask about.

use cinto_movegen::Position;
use rand::prelude::*;

use crate::Rng;

/// Each letter is as likely as it is frequent here.
const MEN: &[u8] = b"PPPPPPPPNNBBRRRQ";

/// A position with the kings and one to eight other men, in armies of nearly the same size.
pub fn draw(rng: &mut Rng) -> Position {
    let mut men = vec![b'K', b'k'];
    let (count, head_start) = (rng.random_range(1..=8), rng.random_range(0..3));
    for index in 0..count {
        let letter = MEN[rng.random_range(0..MEN.len())];
        let is_white = index < head_start || index % 2 == 0;
        men.push(if is_white { letter } else { letter.to_ascii_lowercase() });
    }
    let mut board = [b'1'; 64];
    board[..men.len()].copy_from_slice(&men);
    loop {
        board.shuffle(rng);
        let ranks: Vec<_> = board.chunks(8).map(String::from_utf8_lossy).collect();
        if let Ok(position) =
            format!("{} {} - -", ranks.join("/"), ["w", "b"][rng.random_range(0..2)]).parse()
        {
            return position;
        }
    }
}
