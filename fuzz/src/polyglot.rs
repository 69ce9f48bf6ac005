//! A Polyglot book is refused, or offers only legal moves that have weight.

use cinto::fuzzing::{Book, polyglot_key};
use cinto_movegen::Game;

/// Returns how many moves the books offered.
pub fn check(bytes: &[u8]) -> usize {
    let (placement, entries) = bytes.split_at(bytes.len() / 2);
    let mut game = Game::new(crate::position(placement).unwrap_or_default());
    // A last move, since the key depends on whether it was a double step.
    let moves = game.position().legal_moves();
    if let Some(&mv) = moves.get(bytes.len() % 32) {
        game.play(mv).unwrap();
    }
    // A key cannot be guessed, so the bytes also become entries for this very position.
    let key = polyglot_key(&game).unwrap().to_be_bytes();
    let keyed = entries.windows(4).flat_map(|entry| [&key[..], entry, &[0; 4]].concat());
    [bytes.to_vec(), keyed.collect()].iter().map(|file| offered(file, &game)).sum()
}

fn offered(bytes: &[u8], game: &Game) -> usize {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Ok((book, _)) = Book::open(file.path()) else { return 0 };
    let moves = book.moves(game).unwrap();
    assert!(moves.iter().all(|&(mv, weight)| game.position().is_legal(mv) && weight > 0));
    match book.draw(game, Some(1)).unwrap() {
        Some(drawn) => assert!(moves.iter().any(|&(mv, _)| mv == drawn)),
        None => assert!(moves.is_empty()),
    }
    moves.len()
}
