//! Games that Cinto plays against itself, labelling each quiet position with its own score.
//!
//! This is far slower than learning from a teacher, but is not capped by what a teacher knows.

use anyhow::Result;
use cinto_movegen::{Color, Game, Position};
use cinto_search::nnue::VALUE_PER_LOGIT;
use cinto_search::{Limits, Score, Worker};

use crate::Rng;
use crate::games::{Openings, Policy};
use crate::record::{Label, MAX_SCORE, Record, SCORE_PER_LOGIT};

/// A game is given up after this many plies in a row beyond this score, in centipawns.
const DECIDED_PLIES: usize = 6;
const DECIDED: i32 = 1000;

/// Plays one shard's games.
pub fn play(
    worker: &mut Worker,
    openings: &Openings,
    policy: &Policy,
    games: u64,
    nodes: u64,
    rng: &mut Rng,
) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for _ in 0..games {
        let (labels, winner) = play_game(worker, openings.draw(policy, rng), nodes)?;
        records.extend(labels.into_iter().map(|label| label.into_record(winner)));
    }
    Ok(records)
}

fn play_game(
    worker: &mut Worker,
    start: Position,
    nodes: u64,
) -> Result<(Vec<Label>, Option<Color>)> {
    worker.clear();
    let mut game = Game::new(start.with_halfmove_clock(0));
    let mut labels = Vec::new();
    // For each ply, the side that is far ahead.
    let mut leaders = Vec::new();
    while game.outcome().is_none() {
        let position = *game.position();
        let analysis = worker.search(&game, Limits::nodes(nodes));
        let Some(best) = analysis.best_move() else { break };
        let score = label(analysis.lines[0].score, &position);
        // The network is not meant to see what a capture or a check brings about.
        if score.abs() <= MAX_SCORE && !position.in_check() && !position.is_noisy(best) {
            labels.push(Label { position, score: score as i16 });
        }

        let ahead = if score > 0 { position.side_to_move() } else { !position.side_to_move() };
        leaders.push((score.abs() > DECIDED).then_some(ahead));
        if leaders.ends_with(&[Some(ahead); DECIDED_PLIES]) {
            return Ok((labels, Some(ahead)));
        }
        game.play(best)?;
    }
    Ok((labels, game.outcome().and_then(|outcome| outcome.winner())))
}

/// On the scale of the teacher's labels, which is the same with any material.
fn label(score: Score, position: &Position) -> i32 {
    match score.internal_value(position) {
        Some(value) => (f64::from(value) * SCORE_PER_LOGIT / f64::from(VALUE_PER_LOGIT)) as i32,
        None if score.winning_chance() > 0.5 => i32::MAX,
        None => -i32::MAX,
    }
}
