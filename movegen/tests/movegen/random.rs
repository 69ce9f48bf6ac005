//! Random positions, rich in pins, checks, en passant, promotion and castling.

use cinto_movegen::{Color, Piece, PieceKind, Position, Square};
use proptest::prelude::{ProptestConfig, Strategy, any};
use proptest::test_runner::RngSeed;
use rand::prelude::*;

pub fn config(cases: u32) -> ProptestConfig {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    ProptestConfig { cases, rng_seed, failure_persistence, ..ProptestConfig::default() }
}

/// Any position that is accepted, whether or not a game could reach it.
pub fn positions() -> impl Strategy<Value = Position> {
    any::<u64>().prop_map(|seed| {
        let mut rng = SmallRng::seed_from_u64(seed);
        let start = match rng.random_range(0..8) {
            0 => Position::double_chess960(rng.random_range(0..960), rng.random_range(0..960)),
            _ => std::iter::repeat_with(|| scatter(&mut rng)).flatten().next(),
        };
        let mut position = start.unwrap();
        for _ in 0..if position.occupied().len() == 32 { 60 } else { rng.random_range(0..3) } {
            if let Some(&mv) = position.legal_moves().choose(&mut rng) {
                position = position.play_unchecked(mv);
            }
        }
        position
    })
}

fn scatter(rng: &mut SmallRng) -> Option<Position> {
    use PieceKind::*;
    let mut board = [['1'; 8]; 8];
    let mut put = |color: Color, kind, file: u8, rank: u8| {
        let square = Square::new(file, rank).relative_to(color);
        board[7 - square.rank() as usize][square.file() as usize] =
            Piece::new(color, kind).letter();
    };
    for color in Color::ALL {
        // Now and then a side has more men than any game gives it.
        let most = if rng.random_ratio(1, 8) { 30 } else { 7 };
        for _ in 0..rng.random_range(0..most) {
            let kind = *[Knight, Bishop, Rook, Queen].choose(rng)?;
            put(color, kind, rng.random(), rng.random());
        }
        for _ in 0..rng.random_range(0..8) {
            put(color, Pawn, rng.random(), *[1, 1, 2, 3, 3, 4, 4, 5, 6].choose(rng)?);
        }
        if rng.random() {
            for kind in [Rook, Rook, King] {
                put(color, kind, rng.random(), 0);
            }
        } else {
            put(color, King, rng.random(), rng.random());
        }
    }
    let board = board.map(String::from_iter).join("/");
    let (side, rank) = *[('w', 6), ('b', 3)].choose(rng)?;
    let with_file = |file| format!("{board} {side} KQkq {file}{rank}").parse::<Position>().ok();
    let readings: Vec<Position> = ('a'..='h').filter_map(with_file).collect();
    readings.into_iter().max_by_key(|position| position.en_passant().is_some())
}
