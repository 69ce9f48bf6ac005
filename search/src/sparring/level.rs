//! What a rating decides: how the model's probabilities are corrected.

use cinto_movegen::PieceKind;

use super::curve::{Curve, at};
use super::inputs::Inputs;
use super::model::{Model, softmax};
use super::scene::{Choice, Scene};
use crate::base::piece_value;
use crate::eval::endgames::is_mop_up;
use crate::ordering::see::wins_at_least;

/// Few of the games are outside these ratings, so the model is never asked about others.
const KNOWN_RATINGS: [u32; 2] = [800, 2400];

/// A person's odd moves have reasons that the model cannot see, so drawn at random they only look
/// odd. Above 1, this favours the likelier moves.
const SHARPNESS: Curve<5> = [(600, 0.85), (900, 1.05), (1200, 1.15), (1500, 1.19), (2800, 1.25)];
/// What giving away all the winning chances takes from a move's logit. The model alone draws the
/// levels too close together, and this also carries the scale on beyond the known ratings.
const CARE: Curve<6> =
    [(600, -1.3), (1500, -0.3), (1800, -0.05), (2100, 2.0), (2400, 5.0), (2800, 15.0)];
/// What leaving a queen that has just captured takes from a move's logit. Taking back is a reflex,
/// which the games show too few lapses of for the model to learn how it grows with the rating.
const ALERTNESS: Curve<3> = [(600, 0.0), (1200, 1.0), (2200, 5.0)];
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
pub fn peoples_chances(scene: &Scene, rating: u32) -> Vec<f32> {
    softmax(logits(Model::built_in(), scene, rating).into_iter())
}

/// How likely Cinto is to play each of the choices at this rating.
pub fn chances(model: &Model, scene: &Scene, rating: u32) -> Vec<f32> {
    let (mut sharpness, mut care) = (at(&SHARPNESS, rating), at(&CARE, rating));
    if rating <= KNOWN_RATINGS[1] && has_gift(scene) {
        // People overlook a gift as often as the model says, so nothing is bent against that.
        (sharpness, care) = (sharpness.min(1.0), care.min(0.0));
    }
    let alertness = at(&ALERTNESS, rating);
    let urgency = at(&RESOLVE, rating) * idle_plies(scene) / SHORTFALL_PER_LOGIT;
    softmax(scene.choices.iter().zip(logits(model, scene, rating)).map(|(choice, logit)| {
        sharpness * logit
            - care * scene.loss(choice)
            - alertness * blindness(scene, choice)
            - urgency * scene.shortfall(choice) as f32
    }))
}

fn logits(model: &Model, scene: &Scene, rating: u32) -> Vec<f32> {
    let inputs = Inputs::new(scene, rating.clamp(KNOWN_RATINGS[0], KNOWN_RATINGS[1]));
    let position = model.sum(&inputs.position);
    inputs.moves.iter().map(|inputs| model.run(&position, inputs).logit).collect()
}

/// Whether the best move mates, or takes a queen that has been left hanging.
fn has_gift(scene: &Scene) -> bool {
    let best = &scene.choices[0];
    let takes_queen = scene.position.captured(best.mv) == Some(PieceKind::Queen);
    best.value().plies_to_mate() == Some(1) || takes_queen && !scene.is_recapture(best.mv)
}

/// From 0 to 1: how much a choice costs by not taking back. Winning chances cannot tell, since in
/// a game that is decided they hardly move.
fn blindness(scene: &Scene, choice: &Choice) -> f32 {
    let best = &scene.choices[0];
    if !scene.is_recapture(best.mv) || scene.is_recapture(choice.mv) {
        return 0.0;
    }
    // The value of a lost game stops falling, so the man on the board counts, and not the value.
    let prize = scene.position.captured(best.mv).map_or(0, piece_value);
    let is_lost = scene.shortfall(choice) > 0 && wins_at_least(&scene.position, best.mv, prize);
    if is_lost { (prize as f32 / piece_value(PieceKind::Queen) as f32).powi(2) } else { 0.0 }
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
