//! A labelled position, in the 32-byte format of the `bullet` trainer.

use bulletformat::ChessBoard;
use cinto_movegen::{Color, Piece, PieceKind, Placed, Position, Square};

/// Seen from the side to move, which is stored as White.
pub type Record = ChessBoard;

/// Higher scores, in centipawns, say only that the game is over.
pub const MAX_SCORE: i32 = 3000;
/// The centipawns of a label that make one unit of the built-in network's output.
pub const SCORE_PER_LOGIT: f64 = 150.0;

/// A position and its score in centipawns, for the side to move.
#[derive(Clone, Copy)]
pub struct Label {
    pub position: Position,
    pub score: i16,
}

impl Label {
    /// Adds the result of the game that the position came from.
    pub fn into_record(self, winner: Option<Color>) -> Record {
        let Self { position, score } = self;
        let [white, black] = Color::ALL.map(|color| position.by_color(color).0);
        let [pawns, knights, bishops, rooks, queens, kings] =
            PieceKind::ALL.map(|kind| position.by_kind(kind).0);
        let boards = [white, black, pawns, knights, bishops, rooks, queens, kings];
        let mover = position.side_to_move();
        let white_score = if mover == Color::White { score } else { -score };
        let white_result = winner.map_or(0.5, |winner| f32::from(winner == Color::White));
        Record::from_raw(boards, mover.index(), white_score, white_result)
            .expect("every occupied square has a kind")
    }
}

pub fn is_plausible(record: &Record) -> bool {
    (2..=32).contains(&record.occ.count_ones()) && record.result <= 2
}

/// The kings of the side to move and of the other side.
pub fn kings(record: &Record) -> [Square; 2] {
    // The second is stored as its own side sees it.
    let [ours, theirs] = [record.ksq, record.opp_ksq].map(|king| Square::from_index(king.into()));
    [ours, theirs.relative_to(Color::Black)]
}

#[inline(always)]
pub fn pieces(record: &Record) -> impl Iterator<Item = Placed> {
    record.into_iter().map(|(code, square)| {
        let color = Color::ALL[usize::from(code / 8)];
        let kind = PieceKind::ALL[usize::from(code % 8).min(PieceKind::King.index())];
        (Piece::new(color, kind), Square::from_index(square.into()))
    })
}
