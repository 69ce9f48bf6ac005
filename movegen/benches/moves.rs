//! Listing and making moves, against cozy-chess and shakmaty, on the same positions.

use std::hint::black_box;

use arrayvec::ArrayVec;
use cinto_movegen::Position;
use divan::Bencher;
use rand::prelude::*;
use shakmaty::Position as _;

/// What each library calls the same things.
trait Library {
    type Position: Clone;
    type Move: Copy;

    fn read(fen: &str) -> Self::Position;
    fn list<R>(position: &Self::Position, consume: impl FnOnce(&[Self::Move]) -> R) -> R;
    fn make(position: &Self::Position, mv: Self::Move, child: &mut Self::Position);
}

struct Cinto;
struct CozyChess;
struct Shakmaty;

impl Library for Cinto {
    type Position = Position;
    type Move = cinto_movegen::Move;

    fn read(fen: &str) -> Position {
        fen.parse().unwrap()
    }

    fn list<R>(position: &Position, consume: impl FnOnce(&[Self::Move]) -> R) -> R {
        consume(&position.legal_moves())
    }

    fn make(position: &Position, mv: Self::Move, child: &mut Position) {
        position.play_into(mv, child);
    }
}

impl Library for CozyChess {
    type Position = cozy_chess::Board;
    type Move = cozy_chess::Move;

    fn read(fen: &str) -> Self::Position {
        fen.parse().unwrap()
    }

    fn list<R>(board: &Self::Position, consume: impl FnOnce(&[Self::Move]) -> R) -> R {
        let mut list = ArrayVec::<_, 218>::new();
        board.generate_moves(|moves| {
            list.extend(moves);
            false
        });
        consume(&list)
    }

    fn make(board: &Self::Position, mv: Self::Move, child: &mut Self::Position) {
        child.clone_from(board);
        child.play_unchecked(mv);
    }
}

impl Library for Shakmaty {
    type Position = shakmaty::Chess;
    type Move = shakmaty::Move;

    fn read(fen: &str) -> Self::Position {
        let fen: shakmaty::fen::Fen = fen.parse().unwrap();
        fen.into_position(shakmaty::CastlingMode::Standard).unwrap()
    }

    fn list<R>(position: &Self::Position, consume: impl FnOnce(&[Self::Move]) -> R) -> R {
        consume(&position.legal_moves())
    }

    fn make(position: &Self::Position, mv: Self::Move, child: &mut Self::Position) {
        child.clone_from(position);
        child.play_unchecked(mv);
    }
}

/// The first hundred plies of twenty random games.
fn positions<L: Library>() -> Vec<L::Position> {
    let mut rng = SmallRng::seed_from_u64(1);
    let mut game = |_| {
        let step =
            |position: &Position| position.play(*position.legal_moves().choose(&mut rng)?).ok();
        std::iter::successors(Some(Position::default()), step).take(100).collect::<Vec<_>>()
    };
    (0..20).flat_map(&mut game).map(|position| L::read(&position.to_string())).collect()
}

#[divan::bench(types = [Cinto, CozyChess, Shakmaty], sample_count = 1000)]
fn list<L: Library>(bencher: Bencher) {
    let positions = positions::<L>();
    bencher.counter(positions.len()).bench_local(|| {
        for position in &positions {
            L::list(position, |moves| black_box(moves).len());
        }
    });
}

#[divan::bench(types = [Cinto, CozyChess, Shakmaty], sample_count = 1000)]
fn make<L: Library>(bencher: Bencher) {
    let positions = positions::<L>();
    let moves: Vec<Vec<L::Move>> =
        positions.iter().map(|position| L::list(position, <[_]>::to_vec)).collect();
    let mut child = positions[0].clone();
    bencher.counter(moves.iter().map(Vec::len).sum::<usize>()).bench_local(|| {
        for (position, moves) in positions.iter().zip(&moves) {
            for &mv in moves {
                L::make(position, mv, &mut child);
                black_box(&child);
            }
        }
    });
}

fn main() {
    divan::main();
}
