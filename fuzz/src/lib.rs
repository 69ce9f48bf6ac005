//! What the fuzz targets share, and those of their checks that also run as seeded tests.

pub mod hash_file;
pub mod polyglot;
pub mod teacher;

use cinto_movegen::{Game, Move, Position};
use cinto_search::{Engine, Limits, Score};

/// A position from a few bytes. Random text is hardly ever a FEN, but this often is one.
pub fn position(bytes: &[u8]) -> Option<Position> {
    let (&[white_king, black_king, rights, clock], pieces) = bytes.split_first_chunk()?;
    let mut board = [b'1'; 64];
    for &[square, piece] in pieces.as_chunks().0 {
        board[usize::from(square % 64)] = b"PpPpNnBbRrQq"[usize::from(piece % 12)];
    }
    board[usize::from(white_king % 64)] = b'K';
    board[usize::from(black_king % 64)] = b'k';
    let ranks: Vec<_> = board.chunks(8).map(String::from_utf8_lossy).collect();
    let (side, rank) = if rights < 128 { ('w', 6) } else { ('b', 3) };
    let file = char::from(b'a' + rights % 8);
    format!("{} {side} KQkq {file}{rank} {}", ranks.join("/"), clock / 2).parse().ok()
}

/// The result of a short search, whose lines must be legal, and end in any mate that they claim.
pub fn best_move(engine: &mut Engine, game: &Game) -> Option<Move> {
    let mut limits = Limits::depth(7);
    limits.nodes = Some(2500);
    let analysis = engine.search(game, limits);
    for line in &analysis.lines {
        let mut end = game.clone();
        line.moves.iter().for_each(|&mv| end.play(mv).unwrap());
        assert!(!matches!(line.score, Score::Mate(_)) || end.position().is_checkmate());
    }
    analysis.best_move()
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;
    use rand::rngs::Xoshiro256PlusPlus;

    /// How many of some random inputs got past the reader's refusals.
    fn accepted(check: fn(&[u8]) -> usize, cases: usize, longest: usize) -> usize {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        let input =
            |_| (0..rng.random_range(0..longest)).map(|_| rng.random()).collect::<Vec<u8>>();
        (0..cases).map(input).filter(|bytes| check(bytes) > 0).count()
    }

    #[test]
    fn any_polyglot_book_offers_only_legal_moves() {
        assert!(accepted(crate::polyglot::check, 2000, 400) > 50);
    }

    #[test]
    fn any_hash_file_leaves_the_lines_legal() {
        assert!(accepted(crate::hash_file::check, 300, 600) > 200);
    }

    #[test]
    fn any_teacher_is_read_whole_or_refused() {
        let exact = |bytes: &[u8]| match bytes {
            // A patch as long as what it replaces, which chance would seldom give.
            [index, _, rest @ ..] if index % 2 == 0 && !rest.is_empty() => {
                crate::teacher::check(&[&[*index, rest.len() as u8 - 1], rest].concat())
            }
            _ => crate::teacher::check(bytes),
        };
        assert!((50..950).contains(&accepted(exact, 1000, 12)));
    }
}
