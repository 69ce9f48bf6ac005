//! Time management: how much of the clock one move may take.

use std::time::Duration;

use crate::base::Clock;
use crate::base::params::*;

/// Longer clocks are read as this, so that no sum overflows.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// In an ordinary position, no new depth is begun after this.
    soft: Duration,
    /// The search is broken off at this.
    pub hard: Duration,
}

/// What the last depth says about how hard the decision is.
pub struct Difficulty {
    /// The best move's share of all nodes. It is high when the others are easily refuted.
    pub best_move_effort: f64,
    /// Best-move stability: for how many depths in a row it has been the best.
    pub stable_depths: i32,
    /// Score trend: how far the value has fallen below its recent average.
    pub value_drop: i32,
}

impl Difficulty {
    pub const ORDINARY: Self = Self { best_move_effort: 0.75, stable_depths: 4, value_drop: 0 };
}

impl Budget {
    pub fn new(clock: Clock, overhead: Duration) -> Self {
        let [remaining, increment, overhead] =
            [clock.remaining, clock.increment, overhead].map(|time| time.min(LONGEST));
        let moves_to_go = clock.moves_to_go.filter(|&moves| moves > 0).unwrap_or(u32::MAX);
        let horizon = moves_to_go.min(time_horizon() as u32);

        // This move's increment comes only after it. The overhead is set aside for every move to
        // the horizon, and for some more, so that one stall on a busy machine does not lose the game.
        let income = remaining + increment * (horizon - 1);
        let spendable = income
            .saturating_sub(overhead * (horizon + time_reserve_moves() as u32))
            .max(remaining / 16);
        let share = spendable / horizon;
        let most = remaining.saturating_sub(overhead).mul_f64(fraction(time_most_percent()));
        Self {
            soft: share.mul_f64(fraction(time_soft_percent())),
            hard: share.mul_f64(fraction(time_hard_percent())).min(most),
        }
    }

    /// The time after which no new depth is begun.
    pub fn soft(&self, difficulty: &Difficulty) -> Duration {
        let effort = fraction(time_effort_base_percent())
            - fraction(time_effort_weight_percent()) * difficulty.best_move_effort;
        let instability =
            time_instability_percent() - time_instability_per_depth() * difficulty.stable_depths;
        let score_drop = 100 + difficulty.value_drop * time_score_drop_weight() / 100;
        let instability = fraction(instability.max(time_instability_least_percent()));
        let score_drop = fraction(
            score_drop.clamp(time_score_drop_least_percent(), time_score_drop_most_percent()),
        );
        self.soft.mul_f64(effort * instability * score_drop).min(self.hard)
    }
}

fn fraction(percent: i32) -> f64 {
    f64::from(percent) / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    #[test]
    fn no_clock_is_ever_overdrawn() {
        let times = [0, 1, 10, 11, 500, 60_000, u64::MAX].map(Duration::from_millis);
        for (remaining, increment) in times.iter().flat_map(|&a| times.map(|b| (a, b))) {
            for moves_to_go in [None, Some(0), Some(1), Some(2), Some(40), Some(u32::MAX)] {
                let budget = Budget::new(Clock { remaining, increment, moves_to_go }, OVERHEAD);
                assert!(budget.hard <= remaining.saturating_sub(OVERHEAD));
            }
        }
    }

    #[test]
    fn sudden_death_lasts_three_hundred_moves_at_the_usual_pace() {
        let mut remaining = Duration::from_millis(500);
        for _ in 0..300 {
            let budget = Budget::new(Clock::new(remaining, Duration::ZERO), OVERHEAD);
            remaining -= budget.soft * 2;
        }
        assert!(remaining > OVERHEAD * 4, "{remaining:?}");
    }
}
