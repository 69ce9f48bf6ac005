//! How hard a decision is, judged by how the search's conclusion moves from depth to depth.

use cinto_movegen::Move;

use crate::base::Value;
use crate::base::params::*;

/// What one depth has found.
#[derive(Clone, Copy)]
pub struct Progress {
    pub best_move: Move,
    pub value: Value,
    /// The best move's share of all nodes. It is high when the others are easily refuted.
    pub effort: f64,
    /// How often another move took the lead, even if it lost it again.
    pub lead_changes: u32,
}

pub struct Trend {
    best_move: Move,
    /// Best-move stability: for how many depths in a row it has been the best.
    stable_depths: i32,
    /// Changes of the lead, of which each depth forgets half.
    unrest: f64,
    average: Value,
    /// The value of our last move in the game.
    expected: Option<Value>,
}

impl Trend {
    pub fn new(best_move: Move, value: Value, expected: Option<Value>) -> Self {
        Self { best_move, stable_depths: 0, unrest: 0.0, average: value, expected }
    }

    /// Takes in another depth, and returns how many times the usual time the move deserves.
    pub fn difficulty(&mut self, progress: Progress) -> f64 {
        let Progress { best_move, value, effort, lead_changes } = progress;
        self.stable_depths = if best_move == self.best_move { self.stable_depths + 1 } else { 0 };
        self.best_move = best_move;
        self.unrest = self.unrest / 2.0 + f64::from(lead_changes);
        let worry = self.worry(value);
        self.average = self.average - (self.average - value) / 3;
        rivalry(effort) * self.instability() * worry
    }

    fn instability(&self) -> f64 {
        let youth = time_instability_percent() - time_instability_per_depth() * self.stable_depths;
        fraction(youth.max(time_instability_least_percent()))
            * (1.0 + fraction(time_unrest_percent()) * self.unrest)
    }

    /// A value that falls, from the last depths or from the last move, may be saved by more thought.
    fn worry(&self, value: Value) -> f64 {
        let fall = (self.average - value) * time_score_drop_weight()
            + self.expected.map_or(0, |expected| expected - value) * time_setback_weight();
        let percent = 100 + fall / 100;
        fraction(percent.clamp(time_score_drop_least_percent(), time_score_drop_most_percent()))
    }
}

/// A move whose rivals all fall at a glance, such as a recapture, is as good as forced.
fn rivalry(effort: f64) -> f64 {
    let is_forced = effort >= fraction(time_forced_effort_percent());
    (fraction(time_effort_base_percent()) - fraction(time_effort_weight_percent()) * effort)
        * if is_forced { fraction(time_forced_percent()) } else { 1.0 }
}

pub fn fraction(percent: i32) -> f64 {
    f64::from(percent) / 100.0
}

#[cfg(test)]
mod tests {
    use cinto_movegen::Square;

    use super::*;

    const CALM: Progress = Progress {
        best_move: Move::plain(Square::E2, Square::E4),
        value: Value(50),
        effort: 0.7,
        lead_changes: 0,
    };

    /// After ten calm depths, and then these.
    fn difficulty(expected: Option<i32>, depths: &[Progress]) -> f64 {
        let mut trend = Trend::new(CALM.best_move, CALM.value, expected.map(Value));
        [CALM; 10].iter().chain(depths).fold(0.0, |_, &progress| trend.difficulty(progress))
    }

    #[test]
    fn a_change_of_the_lead_earns_time_until_it_is_forgotten() {
        let wavering = Progress { lead_changes: 2, ..CALM };
        let changed = Progress { best_move: Move::plain(Square::D2, Square::D4), ..wavering };
        let calm = difficulty(None, &[]);
        assert!(difficulty(None, &[wavering]) > 2.0 * calm);
        assert!(difficulty(None, &[changed]) > difficulty(None, &[wavering]));
        assert!(difficulty(None, &[wavering, CALM, CALM, CALM, CALM, CALM]) < 1.1 * calm);
    }

    #[test]
    fn bad_news_earns_time_and_good_news_saves_it() {
        let calm = difficulty(None, &[]);
        let at = |value| difficulty(None, &[Progress { value, ..CALM }]);
        assert!(at(Value(10)) > calm && at(Value(90)) < calm);
        assert!(at(-Value::mate_at(2)) < 2.5 * calm && at(Value::mate_at(1)) > 0.5 * calm);
        assert!(difficulty(Some(90), &[]) > calm && difficulty(Some(10), &[]) < calm);
        assert_eq!(difficulty(Some(50), &[]), calm);
    }

    #[test]
    fn a_forced_move_takes_under_half_the_usual_time() {
        let [disputed, usual, forced] =
            [0.3, 0.7, 0.98].map(|effort| difficulty(None, &[Progress { effort, ..CALM }]));
        assert!(disputed > usual && forced < usual / 2.0, "{disputed} {usual} {forced}");
    }
}
