//! How accurately a side has played, by the formula of lichess.org, so that the figures compare.

use cinto_movegen::{Bitboard, Color, Position};
use cinto_search::Score;

use super::variation::pieces;

/// Scores beyond this say only that the game is decided.
pub const MOST_CENTIPAWNS: i32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    /// By the pieces that are left, kings and pawns aside, and by how many have left home.
    pub fn of(position: &Position) -> Self {
        let at_home = |color: Color| {
            (position.by_color(color) & Bitboard::rank(7 * color.index() as u8)).len()
        };
        let is_early =
            position.fullmove_number() <= 15 && Color::ALL.map(at_home).iter().all(|&men| men >= 4);
        match pieces(position).len() {
            ..=6 => Self::Endgame,
            11.. if is_early => Self::Opening,
            _ => Self::Middlegame,
        }
    }

    pub fn name(self) -> &'static str {
        ["Opening", "Middlegame", "Endgame"][self as usize]
    }
}

/// Of any number of moves.
#[derive(Clone, Copy, Default)]
pub struct Accuracy {
    pub moves: usize,
    weights: f64,
    weighted_sum: f64,
    reciprocals: f64,
}

impl Accuracy {
    /// Of each move alone, given White's score at the start and after each move, and who starts.
    pub fn of_moves(scores: &[Score], starter: Color) -> Vec<Self> {
        let chance =
            |&score| 100.0 * f64::from(Score::Centipawns(centipawns(score)).winning_chance());
        let chances: Vec<f64> = scores.iter().map(chance).collect();
        let span = ((chances.len() - 1) / 10).clamp(2, 8).min(chances.len());
        let of_move = |(ply, pair): (usize, &[f64])| {
            let is_white = ply.is_multiple_of(2) == (starter == Color::White);
            let loss = if is_white { pair[0] - pair[1] } else { pair[1] - pair[0] };
            // One point is added for the doubt in any analysis.
            let accuracy = (103.1668 * (-0.04354 * loss).exp() - 3.1669 + 1.0).clamp(0.0, 100.0);
            // A move counts for more where the score swings.
            let weight =
                deviation(&chances[(ply + 2).saturating_sub(span)..][..span]).clamp(0.5, 12.0);
            let reciprocals = accuracy.max(1.0).recip();
            Self { moves: 1, weights: weight, weighted_sum: weight * accuracy, reciprocals }
        };
        chances.windows(2).enumerate().map(of_move).collect()
    }

    /// Halfway between the weighted and the harmonic mean. `None` without a move.
    pub fn percent(self) -> Option<f64> {
        let harmonic = self.moves as f64 / self.reciprocals;
        (self.moves > 0).then(|| (self.weighted_sum / self.weights + harmonic) / 2.0)
    }
}

impl std::ops::AddAssign for Accuracy {
    fn add_assign(&mut self, more: Self) {
        self.moves += more.moves;
        self.weights += more.weights;
        self.weighted_sum += more.weighted_sum;
        self.reciprocals += more.reciprocals;
    }
}

pub fn centipawns(score: Score) -> i32 {
    match score {
        Score::Centipawns(lead) => lead.clamp(-MOST_CENTIPAWNS, MOST_CENTIPAWNS),
        Score::Mate(1..) => MOST_CENTIPAWNS,
        Score::Mate(_) => -MOST_CENTIPAWNS,
    }
}

fn deviation(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt()
}
