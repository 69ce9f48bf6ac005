//! The squares that each piece attacks.
//!
//! A sliding piece attacks up to and including the first occupied square in each direction.
//!
//! ```
//! use cinto_movegen::{Bitboard, Square, attacks};
//!
//! let rook = attacks::rook(Square::A1, Bitboard::of(Square::A3));
//! assert!(rook.contains(Square::A3) && !rook.contains(Square::A4));
//! ```

// Sliders are looked up one line at a time: a multiplication gathers the line's six inner squares
// into an index. The tables take 10 KiB against some 700 KiB for magic bitboards, which leaves the
// cache to the network, and they need no PEXT, which is slow on older AMD processors.

use crate::bitboard::Bitboard;
use crate::piece::{Color, Piece, PieceKind};
use crate::square::Square;

const A_FILE: u64 = Bitboard::file(0).0;
const B_FILE: u64 = Bitboard::file(1).0;
const H_FILE: u64 = Bitboard::file(7).0;
/// Multiplying the a-file by this gathers its inner squares into the top six bits.
const GATHER_A_FILE: u64 = 1 << 50 | 1 << 43 | 1 << 36 | 1 << 29 | 1 << 22 | 1 << 15;

/// Files and ranks to add.
type Step = (i8, i8);

const KING_STEPS: [Step; 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
const KNIGHT_STEPS: [Step; 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// An array built at compile time from an expression in its index.
macro_rules! table {
    ($length:expr, $blank:expr, |$index:ident| $entry:expr) => {{
        let mut table = [$blank; $length];
        let mut $index = 0;
        while $index < $length {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}

/// The squares reached by repeating a step, up to the edge or the first occupied square.
const fn ray(from: usize, (files, ranks): Step, occupied: u64) -> u64 {
    let (mut file, mut rank) = ((from % 8) as i8 + files, (from / 8) as i8 + ranks);
    let mut reached = 0;
    while 0 <= file && file < 8 && 0 <= rank && rank < 8 && reached & occupied == 0 {
        reached |= 1 << (rank * 8 + file);
        (file, rank) = (file + files, rank + ranks);
    }
    reached
}

const fn both_ways(from: usize, (files, ranks): Step, occupied: u64) -> u64 {
    ray(from, (files, ranks), occupied) | ray(from, (-files, -ranks), occupied)
}

const fn leaps(from: usize, steps: &[Step]) -> u64 {
    match steps {
        [] => 0,
        [step, rest @ ..] => ray(from, *step, !0) | leaps(from, rest),
    }
}

/// The king step that leads straight from one square to the other, if there is one.
const fn direction(from: usize, to: usize) -> Option<Step> {
    let files = (to % 8) as i8 - (from % 8) as i8;
    let ranks = (to / 8) as i8 - (from / 8) as i8;
    let aligned = files == 0 || ranks == 0 || files.abs() == ranks.abs();
    if aligned && from != to { Some((files.signum(), ranks.signum())) } else { None }
}

const fn a_file_index(occupied: u64) -> usize {
    ((occupied & A_FILE).wrapping_mul(GATHER_A_FILE) >> 58) as usize
}

static KING: [u64; 64] = table!(64, 0, |from| leaps(from, &KING_STEPS));
static KNIGHT: [u64; 64] = table!(64, 0, |from| leaps(from, &KNIGHT_STEPS));
static PAWN: [[u64; 64]; 2] = [
    table!(64, 0, |from| leaps(from, &[(-1, 1), (1, 1)])),
    table!(64, 0, |from| leaps(from, &[(-1, -1), (1, -1)])),
];
static DIAGONALS: [[u64; 2]; 64] =
    table!(64, [0; 2], |from| [both_ways(from, (1, 1), 0), both_ways(from, (1, -1), 0)]);
static ROOK_LINES: [u64; 64] =
    table!(64, 0, |from| both_ways(from, (1, 0), 0) | both_ways(from, (0, 1), 0));

/// By the slider's file and the occupied inner files of its line: the whole files that it reaches.
static FILES_REACHED: [[u64; 64]; 8] = table!(8, [0; 64], |file| table!(64, 0, |inner| {
    both_ways(file, (1, 0), (inner as u64) << 1) * A_FILE
}));

/// By the slider's rank and [`a_file_index`]: the squares of the a-file that it reaches.
static A_FILE_REACHED: [[u64; 64]; 8] = table!(8, [0; 64], |rank| {
    let mut reached = [0; 64];
    let inner = A_FILE << 16 >> 8;
    let mut occupied = inner;
    loop {
        reached[a_file_index(occupied)] = both_ways(rank * 8, (0, 1), occupied);
        if occupied == 0 {
            break reached;
        }
        occupied = (occupied - 1) & inner;
    }
});

static BETWEEN: [[u64; 64]; 64] = table!(64, [0; 64], |from| table!(64, 0, |to| {
    match direction(from, to) {
        Some(step) => ray(from, step, 1 << to) & !(1 << to),
        None => 0,
    }
}));

static LINE: [[u64; 64]; 64] = table!(64, [0; 64], |from| table!(64, 0, |to| {
    match direction(from, to) {
        Some(step) => both_ways(from, step, 0) | 1 << from,
        None => 0,
    }
}));

/// The squares on which a pawn of `color` would capture.
#[inline(always)]
pub fn pawn(color: Color, from: Square) -> Bitboard {
    Bitboard(PAWN[color.index()][from.index()])
}

/// The squares on which any of these pawns would capture.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    let beside = (pawns.0 & !A_FILE) >> 1 | (pawns.0 & !H_FILE) << 1;
    Bitboard(if color == Color::White { beside << 8 } else { beside >> 8 })
}

/// The squares that a knight attacks.
#[inline(always)]
pub fn knight(from: Square) -> Bitboard {
    Bitboard(KNIGHT[from.index()])
}

/// The squares that a king attacks.
#[inline(always)]
pub fn king(from: Square) -> Bitboard {
    Bitboard(KING[from.index()])
}

/// The squares that a bishop attacks.
#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    let files_reached = &FILES_REACHED[from.index() % 8];
    let along =
        |line: u64| line & files_reached[((line & occupied.0).wrapping_mul(B_FILE) >> 58) as usize];
    let [rising, falling] = DIAGONALS[from.index()];
    Bitboard(along(rising) | along(falling))
}

/// The squares that a rook attacks.
#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (from.index() % 8, from.index() / 8);
    let across = FILES_REACHED[file][(occupied.0 >> (rank * 8 + 1)) as usize % 64];
    let along = A_FILE_REACHED[rank][a_file_index(occupied.0 >> file)];
    Bitboard(across & 0xff << (rank * 8) | along << file)
}

/// The squares that any piece attacks.
#[inline(always)]
pub fn of(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    match piece.kind() {
        PieceKind::Pawn => pawn(piece.color(), from),
        PieceKind::Knight => knight(from),
        PieceKind::Bishop => bishop(from, occupied),
        PieceKind::Rook => rook(from, occupied),
        PieceKind::Queen => bishop(from, occupied) | rook(from, occupied),
        PieceKind::King => king(from),
    }
}

/// The squares strictly between two that share a rank, file or diagonal; otherwise none.
#[inline(always)]
pub fn between(one: Square, other: Square) -> Bitboard {
    Bitboard(BETWEEN[one.index()][other.index()])
}

/// The whole rank, file or diagonal that two squares share; otherwise no square.
#[inline(always)]
pub fn line(one: Square, other: Square) -> Bitboard {
    Bitboard(LINE[one.index()][other.index()])
}

/// What a bishop attacks on an empty board.
#[inline(always)]
pub(crate) fn bishop_lines(from: Square) -> Bitboard {
    let [rising, falling] = DIAGONALS[from.index()];
    Bitboard(rising | falling)
}

/// What a rook attacks on an empty board.
#[inline(always)]
pub(crate) fn rook_lines(from: Square) -> Bitboard {
    Bitboard(ROOK_LINES[from.index()])
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn looked_up_sliders_match_walking_the_board() {
        let mut rng = SmallRng::seed_from_u64(1);
        for _ in 0..2000 {
            let occupied = rng.random::<u64>() & rng.random::<u64>();
            for from in Bitboard::ALL {
                let walk = |step| both_ways(from.index(), step, occupied);
                assert_eq!(rook(from, Bitboard(occupied)).0, walk((1, 0)) | walk((0, 1)));
                assert_eq!(bishop(from, Bitboard(occupied)).0, walk((1, 1)) | walk((1, -1)));
            }
        }
    }
}
