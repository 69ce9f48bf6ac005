//! What the fuzz targets share.

use cinto_movegen::Position;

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
