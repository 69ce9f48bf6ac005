//! How long a person would take over a move.

use std::time::Duration;

use rand::prelude::*;

use super::scene::Scene;
use crate::base::Limits;

/// People spread their clock over about this many more moves, and spend this much of an increment.
const HORIZON: f32 = 32.0;
const INCREMENT_SHARE: f32 = 0.7;
/// No move takes more of the clock than this.
const MOST_OF_CLOCK: f32 = 0.125;
/// The first moves are played from memory.
const OPENING_MOVES: f32 = 10.0;
/// Against the usual time: a move that plays itself, and what each unit of entropy adds to that.
const OBVIOUS: f32 = 0.12;
const PER_DOUBT: f32 = 0.6;

/// Zero without a clock or a time for the move. `chances` are those of the scene's choices.
pub fn thinking_time(
    scene: &Scene,
    chances: &[f32],
    chosen: usize,
    limits: &Limits,
    rng: &mut impl Rng,
) -> Duration {
    let seconds = |time: Duration| time.as_secs_f32().min(1e6);
    let (usual, most) = match (limits.clock, limits.move_time) {
        (Some(clock), _) => {
            let moves = clock
                .moves_to_go
                .filter(|&moves| moves > 0)
                .map_or(HORIZON, |moves| HORIZON.min(moves as f32 + 2.0));
            let remaining = seconds(clock.remaining);
            (
                remaining / moves + INCREMENT_SHARE * seconds(clock.increment),
                MOST_OF_CLOCK * remaining,
            )
        }
        (None, Some(time)) => (seconds(time) / 2.0, seconds(time)),
        (None, None) => return Duration::ZERO,
    };
    let entropy: f32 = chances.iter().map(|&chance| -chance * chance.max(1e-9).ln()).sum();
    let uncertainty =
        if scene.is_recapture(scene.choices[chosen].mv) { entropy / 3.0 } else { entropy };
    let familiarity = (scene.position.fullmove_number() as f32 / OPENING_MOVES).min(1.0);
    // Times for like moves differ by a factor, now and then a large one.
    let whim = (0..3).map(|_| rng.random_range(-0.5_f32..0.5)).sum::<f32>().exp();
    Duration::from_secs_f32(
        (usual * (OBVIOUS + PER_DOUBT * uncertainty.max(0.0)) * familiarity * whim).min(most),
    )
}

#[cfg(test)]
mod tests {
    use cinto_movegen::Game;

    use super::*;
    use crate::base::Clock;
    use crate::eval::Network;
    use crate::worker::Worker;

    #[test]
    fn doubt_and_a_full_clock_slow_it_and_a_recapture_is_quick() {
        let mut game = Game::new("4k3/4p3/3p4/4N3/8/8/P7/4K3 b - - 0 20".parse().unwrap());
        let mut worker = Worker::new(Network::default(), 1).unwrap();
        let mut time = |game: &Game, chances: &[f32], seconds| {
            let limits = Limits {
                clock: Some(Clock::new(Duration::from_secs(seconds), Duration::ZERO)),
                ..Limits::default()
            };
            let scene = crate::sparring::observe(&mut worker, game, 1500);
            thinking_time(&scene, chances, 0, &limits, &mut SmallRng::seed_from_u64(1))
        };
        let hard = time(&game, &[0.25; 4], 300);
        assert!(hard > 4 * time(&game, &[1.0], 300) && hard > 9 * time(&game, &[0.25; 4], 30));
        game = Game::new("4k3/4p3/3p4/8/2N5/8/P7/4K3 w - - 0 20".parse().unwrap());
        game.play(game.position().parse_san("Nxd6").unwrap()).unwrap();
        assert!(hard > 2 * time(&game, &[0.25; 4], 300));
    }
}
