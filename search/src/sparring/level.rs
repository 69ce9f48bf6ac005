//! What a rating decides: how the model's probabilities are corrected.

use cinto_movegen::PieceKind;

use super::curve::{Curve, at};
use super::inputs::{Inputs, KNOWN_RATINGS};
use super::model::Model;
use super::policy::softmax;
use super::scene::Scene;
use crate::eval::endgames::is_mop_up;

/// A person's odd moves have reasons that the model cannot see, so drawn at random they only look
/// odd. This favours the likelier moves.
const SHARPNESS: f32 = 1.5;
/// What giving away all the winning chances takes from a move's logit. Below zero it brings back the
/// errors that sharpness takes away. It also carries the scale on beyond the known ratings.
const CARE: Curve<7> =
    [(600, -6.5), (900, -3.3), (1200, -2.9), (1800, -2.3), (2100, -2.1), (2400, 3.0), (2800, 15.0)];
/// How soon a player who is winning but getting nowhere settles down to the best moves.
const RESOLVE: Curve<4> = [(600, 0.1), (900, 0.4), (1200, 1.0), (2000, 2.0)];

/// A player this far ahead expects to win.
const WINNING: i32 = 900;
/// Plies without a capture or pawn move that nobody minds.
const PATIENCE: f32 = 4.0;
/// Against a bare king, it is as if this many had passed already: people know how it is done.
const TECHNIQUE: f32 = 24.0;
/// With full resolve, each further ply takes a logit from a move that falls this far short.
const SHORTFALL_PER_LOGIT: f32 = 400.0;

/// How likely people of this rating are to play each of the choices.
pub fn peoples_chances(model: &Model, scene: &Scene, rating: u32) -> Vec<f32> {
    with_book(model, scene, rating, logits(model, scene, rating).into_iter())
}

/// How likely Cinto is to play each of the choices at this rating.
pub fn chances(model: &Model, scene: &Scene, rating: u32) -> Vec<f32> {
    // People overlook a gift as often as the model says, so nothing is bent against that.
    let is_plain = rating <= KNOWN_RATINGS[1] && has_gift(scene);
    let (sharpness, care) = if is_plain { (1.0, 0.0) } else { (SHARPNESS, at(&CARE, rating)) };
    let urgency = at(&RESOLVE, rating) * idle_plies(scene) / SHORTFALL_PER_LOGIT;
    let corrected =
        scene.choices.iter().zip(logits(model, scene, rating)).map(|(choice, logit)| {
            sharpness * logit - care * scene.loss(choice) - urgency * scene.shortfall(choice) as f32
        });
    with_book(model, scene, rating, corrected)
}

fn with_book(
    model: &Model,
    scene: &Scene,
    rating: u32,
    logits: impl Iterator<Item = f32>,
) -> Vec<f32> {
    let moves: Vec<_> = scene.choices.iter().map(|choice| choice.mv).collect();
    let mut chances = softmax(logits);
    model.book.blend(&scene.position, &moves, rating, &mut chances);
    chances
}

fn logits(model: &Model, scene: &Scene, rating: u32) -> Vec<f32> {
    model.policy.logits(&Inputs::new(scene, rating))
}

/// Whether the best move mates, or takes a queen that has been left hanging.
fn has_gift(scene: &Scene) -> bool {
    let best = &scene.choices[0];
    let takes_queen = scene.position.captured(best.mv) == Some(PieceKind::Queen);
    best.value().plies_to_mate() == Some(1) || takes_queen && !scene.is_recapture(best.mv)
}

/// For how long the side to move has been winning without progress. The model has no plan, so
/// without this it would wander into a draw.
fn idle_plies(scene: &Scene) -> f32 {
    if scene.choices[0].value().0 < WINNING {
        return 0.0;
    }
    let head_start = if is_mop_up(&scene.position) { TECHNIQUE } else { -PATIENCE };
    (scene.position.halfmove_clock() as f32 + head_start).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_is_straight_between_its_points_and_level_beyond_them() {
        let curve = [(1000, 1.0), (2000, 3.0), (2500, 2.0)];
        let ratings = [0, 1000, 1500, 2000, 2250, 9999];
        assert_eq!(ratings.map(|rating| at(&curve, rating)), [1.0, 1.0, 2.0, 3.0, 2.5, 2.0]);
    }
}
