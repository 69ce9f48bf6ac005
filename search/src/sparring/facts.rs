//! Things that a person sees on a board at a glance.

use cinto_movegen::{Bitboard, Color, Move, PieceKind, Position, Square, attacks};

use crate::ordering::see::{value, wins_at_least};

/// Between these lie: a queen, a rook or piece, or a pawn lost; nothing; and the same won.
const GAINS: [i32; 6] = [-550, -150, -50, 50, 150, 550];
/// How many grades [`exchange_grade`] has.
pub const GRADES: usize = GAINS.len() + 1;
/// The grade of a move that neither wins nor loses material.
pub const EVEN: usize = GRADES / 2;

/// How much material a move wins on its square, as a number below [`GRADES`].
pub fn exchange_grade(position: &Position, mv: Move) -> usize {
    GAINS.partition_point(|&gain| wins_at_least(position, mv, gain))
}

/// The capture or promotion that wins the most for the side to move, and its grade.
pub fn best_grab(position: &Position) -> Option<(Move, usize)> {
    let graded = position.noisy_moves().into_iter().map(|mv| (mv, exchange_grade(position, mv)));
    graded.filter(|&(_, grade)| grade > EVEN).max_by_key(|&(_, grade)| grade)
}

/// How safe the piece on a square is.
#[derive(Clone, Copy)]
pub enum Safety {
    Alone,
    Defended,
    Contested,
    Hanging,
    AttackedByCheaper,
}

impl Safety {
    pub const COUNT: usize = 5;

    pub fn of(position: &Position, square: Square) -> Self {
        let Some(piece) = position.piece_at(square) else { return Self::Alone };
        let attackers = position.attackers(square, position.occupied());
        let friends = attackers & position.by_color(piece.color());
        let enemies = attackers ^ friends;
        let is_cheaper =
            |&kind: &PieceKind| kind != PieceKind::King && value(kind) < value(piece.kind());
        let mut cheaper = PieceKind::ALL.into_iter().filter(is_cheaper);
        match (enemies.any(), friends.any()) {
            _ if cheaper.any(|kind| (enemies & position.by_kind(kind)).any()) => {
                Self::AttackedByCheaper
            }
            (true, false) => Self::Hanging,
            (true, true) => Self::Contested,
            (false, true) => Self::Defended,
            (false, false) => Self::Alone,
        }
    }

    pub fn is_in_danger(self) -> bool {
        matches!(self, Self::Hanging | Self::AttackedByCheaper)
    }
}

/// The squares that the piece on a square attacks.
pub fn reach(position: &Position, square: Square) -> Bitboard {
    let piece = position.piece_at(square);
    piece.map_or(Bitboard::EMPTY, |piece| attacks::of(piece, square, position.occupied()))
}

/// How many of these squares hold a piece that could be won.
pub fn count_in_danger(position: &Position, squares: Bitboard) -> usize {
    let pieces = squares & position.occupied() & !position.by_kind(PieceKind::King);
    pieces.into_iter().filter(|&square| Safety::of(position, square).is_in_danger()).count()
}

/// Whether no enemy pawn could stop a pawn of this colour on this square.
pub fn is_passed(position: &Position, color: Color, square: Square) -> bool {
    let rank = |square: Square| square.relative_to(color).rank();
    let stops =
        |enemy: Square| enemy.file().abs_diff(square.file()) <= 1 && rank(enemy) > rank(square);
    !position.pieces(!color, PieceKind::Pawn).into_iter().any(stops)
}

/// The worth of a side's men, with 100 for a pawn.
pub fn material(position: &Position, color: Color) -> i32 {
    PieceKind::ALL
        .into_iter()
        .map(|kind| value(kind) * position.pieces(color, kind).len() as i32)
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_grab_is_the_one_that_wins_most_after_the_recaptures() {
        let position: Position = "4k3/2p5/1r1n4/P1B5/8/8/8/4K2R w - -".parse().unwrap();
        let grade = |text| exchange_grade(&position, position.parse_san(text).unwrap());
        assert_eq!(["Rh2", "Bxd6", "axb6", "Bb4"].map(grade), [EVEN, EVEN, EVEN + 2, EVEN - 2]);
        assert_eq!(best_grab(&position).map(|(mv, _)| mv.to()), Some(Square::B6));
        assert_eq!(best_grab(&Position::default()), None);
        assert_eq!(count_in_danger(&position, position.by_color(Color::Black)), 1);
    }
}
