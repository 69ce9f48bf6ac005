//! Time management: how much of the clock one move may take.

use std::time::Duration;

use super::difficulty::fraction;
use crate::base::Clock;
use crate::base::params::*;

/// Longer clocks are read as this, so that no sum overflows.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// At a difficulty of one, no new depth is begun after this.
    soft: Duration,
    /// The search is broken off at this.
    pub hard: Duration,
}

impl Budget {
    pub fn new(clock: Clock, overhead: Duration, move_number: u32) -> Self {
        let [remaining, increment, overhead] =
            [clock.remaining, clock.increment, overhead].map(|time| time.min(LONGEST));
        let moves_to_go = clock.moves_to_go.filter(|&moves| moves > 0).unwrap_or(u32::MAX);
        // Early on more of the game lies ahead, and less hangs on one move.
        let early = (time_early_moves() as u32).saturating_sub(move_number) / 4;
        let horizon = moves_to_go.min(time_horizon() as u32 + early);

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
    pub fn soft(&self, difficulty: f64) -> Duration {
        self.soft.mul_f64(difficulty).min(self.hard)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    fn seconds(remaining: u64, increment: u64) -> Clock {
        Clock::new(Duration::from_secs(remaining), Duration::from_secs(increment))
    }

    #[test]
    fn no_clock_is_ever_overdrawn() {
        let times = [0, 1, 10, 11, 500, 60_000, u64::MAX].map(Duration::from_millis);
        for (remaining, increment) in times.iter().flat_map(|&a| times.map(|b| (a, b))) {
            for moves_to_go in [None, Some(0), Some(1), Some(2), Some(40), Some(u32::MAX)] {
                for move_number in [0, 1, 40, u32::MAX] {
                    let clock = Clock { remaining, increment, moves_to_go };
                    let budget = Budget::new(clock, OVERHEAD, move_number);
                    assert!(budget.soft(1000.0) <= budget.hard);
                    assert!(budget.hard <= remaining.saturating_sub(OVERHEAD));
                }
            }
        }
    }

    #[test]
    fn an_increment_a_near_control_and_a_later_move_each_allow_more_time() {
        let soft = |clock, move_number| Budget::new(clock, OVERHEAD, move_number).soft;
        let usual = soft(seconds(60, 0), 10);
        assert!(soft(seconds(60, 1), 10) > usual + Duration::from_millis(500));
        assert!(soft(Clock { moves_to_go: Some(5), ..seconds(60, 0) }, 10) > 4 * usual);
        assert!(soft(seconds(60, 0), 30) > usual);
    }

    #[test]
    fn forty_moves_use_most_of_their_time_however_hard_they_are() {
        for difficulty in [1.5, 3.0, 100.0] {
            let mut clock = seconds(60, 0);
            for move_number in 1..=40 {
                clock.moves_to_go = Some(41 - move_number);
                let spent = Budget::new(clock, OVERHEAD, move_number).soft(difficulty);
                assert!(!spent.is_zero(), "{difficulty} at move {move_number}");
                clock.remaining -= spent;
            }
            assert!(clock.remaining < Duration::from_secs(3), "{difficulty}: {clock:?}");
        }
    }

    #[test]
    fn sudden_death_lasts_three_hundred_moves_at_the_usual_pace() {
        let mut remaining = Duration::from_millis(500);
        for move_number in 1..=300 {
            let budget = Budget::new(Clock::new(remaining, Duration::ZERO), OVERHEAD, move_number);
            remaining -= budget.soft * 2;
        }
        assert!(remaining > OVERHEAD * 4, "{remaining:?}");
    }
}
