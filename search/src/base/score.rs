//! Scores as people read them.

use cinto_movegen::{PieceKind, Position};

use crate::base::Value;

/// What a tablebase win at the root is shown as, in centipawns. Evaluations stay below it.
const TABLEBASE_CENTIPAWNS: i32 = 20_000;
const MAX_CENTIPAWNS: i32 = 19_000;

/// How good a position is for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// An estimate, scaled so that 100 wins half the time. Near ±20,000 it is a tablebase result.
    Centipawns(i32),
    /// Mate in this many moves. If it is zero or less, the side to move is the one mated.
    Mate(i32),
}

impl Score {
    /// The result that a person can expect, from 0 to 1. People convert an advantage less surely
    /// than engines do; this is the curve that lichess.org fitted to its players.
    pub fn winning_chance(self) -> f32 {
        match self {
            Self::Centipawns(lead) => 1.0 / (1.0 + (-0.00368 * lead as f32).exp()),
            Self::Mate(moves) => f32::from(moves > 0),
        }
    }

    /// The score in the search's own units, which unlike centipawns do not change with the
    /// material. `None` for a mate.
    pub fn internal_value(self, position: &Position) -> Option<i32> {
        let Self::Centipawns(lead) = self else { return None };
        Some(WinModel::new(position).value(lead).0)
    }
}

/// The chances of the side to move, in thousandths, when Cinto plays both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wdl {
    /// The chance of winning.
    pub win: u32,
    /// The chance of a draw.
    pub draw: u32,
    /// The chance of losing.
    pub loss: u32,
}

impl Wdl {
    pub(crate) const DRAW: Self = Self { win: 0, draw: 1000, loss: 0 };
}

/// The chance of winning as a logistic curve in the value, for some amount of material.
pub(crate) struct WinModel {
    /// The value that wins half the time.
    midpoint: f64,
    spread: f64,
}

impl WinModel {
    pub fn new(position: &Position) -> Self {
        // Each is a polynomial's coefficients, highest first. `scripts/matches/fit_wdl.py` writes the file.
        const FITTED: [[f64; 3]; 2] = include!("../../nets/wdl.in");
        let counts = PieceKind::ALL.map(|kind| position.by_kind(kind).len());
        let material: usize = counts.iter().zip([1, 3, 3, 5, 9]).map(|(n, worth)| n * worth).sum();
        let share = material.clamp(10, 78) as f64 / 78.0;
        let [midpoint, spread] =
            FITTED.map(|polynomial| polynomial.iter().fold(0.0, |sum, term| sum * share + term));
        Self { midpoint, spread }
    }

    pub fn score(&self, value: Value) -> Score {
        let sign = value.0.signum();
        if let Some(plies) = value.plies_to_mate() {
            Score::Mate(sign * plies.div_ceil(2) as i32)
        } else if value.is_decisive() {
            let plies = Value::tablebase_win_at(0).0 - value.0.abs();
            Score::Centipawns(sign * (TABLEBASE_CENTIPAWNS - plies))
        } else {
            Score::Centipawns(self.centipawns(value.0))
        }
    }

    pub fn value(&self, centipawns: i32) -> Value {
        Value::evaluation((f64::from(centipawns) * self.midpoint / 100.0).round() as i32)
    }

    pub fn centipawns(&self, value: i32) -> i32 {
        ((100.0 * f64::from(value) / self.midpoint).round() as i32)
            .clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS)
    }

    pub fn wdl(&self, value: Value) -> Wdl {
        let [win, loss] = [value, -value].map(|value| {
            let odds_against = ((self.midpoint - f64::from(value.0)) / self.spread).exp();
            (1000.0 / (1.0 + odds_against)).round() as u32
        });
        Wdl { win, draw: 1000 - win - loss, loss }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_centipawns_win_half_the_time_with_any_material() {
        for fen in [&Position::default().to_string(), "4k3/pp6/8/8/8/8/PPP5/4K3 w - -"] {
            let model = WinModel::new(&fen.parse().unwrap());
            let value = Value(model.midpoint.round() as i32);
            assert_eq!(model.score(value), Score::Centipawns(100));
            assert_eq!(Score::Centipawns(100).internal_value(&fen.parse().unwrap()), Some(value.0));
            assert!(model.wdl(value).win.abs_diff(500) <= 5);
            for value in (-32_000..=32_000).map(Value) {
                let Wdl { win, draw, loss } = model.wdl(value);
                assert_eq!((win + draw + loss, win), (1000, model.wdl(-value).loss));
            }
        }
    }

    #[test]
    fn mates_are_counted_in_moves() {
        let model = WinModel::new(&Position::default());
        assert_eq!(model.score(Value::mate_at(3)), Score::Mate(2));
        assert_eq!(model.score(-Value::mate_at(4)), Score::Mate(-2));
        assert_eq!(model.score(-Value::mate_at(0)), Score::Mate(0));
        assert_eq!(model.wdl(Value::mate_at(3)), Wdl { win: 1000, draw: 0, loss: 0 });
    }
}
