//! How much like people a model plays, in games that it has not learnt from.

use std::fmt;
use std::ops::Range;

use cinto_search::sparring::model::{Model, softmax};
use cinto_search::sparring::{Inputs, chances};
use rayon::prelude::*;
use serde::Serialize;

use super::examples::Example;

const BANDS: [Range<u32>; 5] = [0..1300, 1300..1600, 1600..1900, 1900..4000, 0..4000];
/// Earlier moves are easy to foretell, and would flatter the model.
const FIRST_MOVE: u32 = 6;

/// Percentages, for the moves that Cinto would draw. Its own short search judges the losses.
#[derive(Serialize)]
pub struct Figures {
    ratings: Range<u32>,
    positions: usize,
    likeliest_is_played: f64,
    drawn_is_played: f64,
    peoples_loss: f64,
    drawn_loss: f64,
}

/// The mean of what training lowers.
pub fn surprise(model: &Model, examples: &[Example]) -> f64 {
    let surprise = |example: &Example| {
        let inputs = Inputs::new(&example.scene, example.rating);
        let position = model.sum(&inputs.position);
        let chances = softmax(inputs.moves.iter().map(|inputs| model.run(&position, inputs).logit));
        -f64::from(chances[example.played].ln())
    };
    let surprises: Vec<f64> = examples.par_iter().map(surprise).collect();
    surprises.iter().sum::<f64>() / examples.len() as f64
}

/// The figures for each band of ratings that has examples, and last for all.
pub fn by_band(model: &Model, examples: &[Example]) -> Vec<Figures> {
    let measure = |Example { scene, rating, played }: &Example| {
        let chances = chances(model, scene, *rating);
        let is_likeliest = chances.iter().all(|&chance| chance <= chances[*played]);
        let losses = scene.choices.iter().map(|choice| scene.loss(choice));
        let drawn_loss = losses.zip(&chances).map(|(loss, chance)| loss * chance).sum();
        (
            *rating,
            [
                is_likeliest.into(),
                chances[*played],
                scene.loss(&scene.choices[*played]),
                drawn_loss,
            ],
        )
    };
    let counts = |example: &&Example| example.scene.position.fullmove_number() >= FIRST_MOVE;
    let measured: Vec<(u32, [f32; 4])> = examples.par_iter().filter(counts).map(measure).collect();
    let figures = |ratings: Range<u32>| {
        let band: Vec<_> = measured.iter().filter(|(rating, _)| ratings.contains(rating)).collect();
        let percent = |index: usize| {
            let total: f64 = band.iter().map(|(_, measures)| f64::from(measures[index])).sum();
            (10_000.0 * total / band.len() as f64).round() / 100.0
        };
        Figures {
            ratings,
            positions: band.len(),
            likeliest_is_played: percent(0),
            drawn_is_played: percent(1),
            peoples_loss: percent(2),
            drawn_loss: percent(3),
        }
    };
    BANDS.into_iter().map(figures).filter(|figures| figures.positions > 0).collect()
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ratings, positions, likeliest_is_played, drawn_is_played, .. } = self;
        write!(
            f,
            "ratings {ratings:?}, {positions} positions: the likeliest move was played in \
             {likeliest_is_played}%, a drawn one in {drawn_is_played}%; people lose {} points a \
             move, Cinto {}",
            self.peoples_loss, self.drawn_loss
        )
    }
}
