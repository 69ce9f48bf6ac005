//! How much like people a model plays, in games that it has not learnt from.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use cinto_search::sparring::model::Model;
use cinto_search::sparring::policy::{Policy, softmax};
use cinto_search::sparring::{Inputs, chances};
use rayon::prelude::*;
use serde::Serialize;

use super::examples::Example;

const BANDS: [Range<u32>; 5] = [0..1300, 1300..1600, 1600..1900, 1900..4000, 0..4000];
/// Earlier moves are easy to foretell, and would flatter the model.
const FIRST_MOVE: u32 = 6;
/// Openings are compared at these ratings, with the people who are this near to them, for so many
/// moves, in the positions that so many of their games reach.
const OPENING_RATINGS: [u32; 3] = [1200, 1600, 2000];
const OPENING_BAND: u32 = 200;
const OPENING_MOVES: u32 = 3;
const OPENING_GAMES: usize = 100;
/// A move that gives away this share of the winning chances is a blunder.
const BLUNDER: f32 = 0.2;

/// Percentages, for the moves that Cinto would draw. Its own short search judges the losses.
#[derive(Serialize)]
pub struct Figures {
    ratings: Range<u32>,
    positions: usize,
    likeliest_is_played: f64,
    drawn_is_played: f64,
    peoples_loss: f64,
    drawn_loss: f64,
    peoples_blunders: f64,
    drawn_blunders: f64,
}

/// The mean of what training lowers.
pub fn surprise(policy: &Policy, examples: &[Example]) -> f64 {
    let surprise = |example: &Example| {
        let chances =
            softmax(policy.logits(&Inputs::new(&example.scene, example.rating)).into_iter());
        -f64::from(chances[example.played].ln())
    };
    let surprises: Vec<f64> = examples.par_iter().map(surprise).collect();
    surprises.iter().sum::<f64>() / examples.len() as f64
}

/// The figures for each band of ratings that has examples, and last for all.
pub fn by_band(model: &Model, examples: &[Example]) -> Vec<Figures> {
    let measure = |Example { scene, rating, played, .. }: &Example| {
        let chances = chances(model, scene, *rating);
        let is_likeliest = chances.iter().all(|&chance| chance <= chances[*played]);
        let losses: Vec<_> = scene.choices.iter().map(|choice| scene.loss(choice)).collect();
        let blunders: Vec<f32> = losses.iter().map(|&loss| (loss >= BLUNDER).into()).collect();
        let drawn =
            |costs: &[f32]| costs.iter().zip(&chances).map(|(cost, chance)| cost * chance).sum();
        let (loss, blunder) = (losses[*played], blunders[*played]);
        (
            *rating,
            [
                is_likeliest.into(),
                chances[*played],
                loss,
                drawn(&losses),
                blunder,
                drawn(&blunders),
            ],
        )
    };
    let counts = |example: &&Example| example.scene.position.fullmove_number() >= FIRST_MOVE;
    let measured: Vec<(u32, [f32; 6])> = examples.par_iter().filter(counts).map(measure).collect();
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
            peoples_blunders: percent(4),
            drawn_blunders: percent(5),
        }
    };
    BANDS.into_iter().map(figures).filter(|figures| figures.positions > 0).collect()
}

/// How far Cinto's first moves are from people's, at one rating.
#[derive(Serialize)]
pub struct Openings {
    rating: u32,
    positions: usize,
    /// The total variation distance, from 0 for the same proportions to 1 for no move in common.
    mean_distance: f32,
    largest_distance: f32,
}

pub fn openings(model: &Model, examples: &[Example]) -> Vec<Openings> {
    let at_rating = |rating: u32| {
        let mut by_position = BTreeMap::<u64, Vec<&Example>>::new();
        for example in examples.iter().filter(|it| it.rating.abs_diff(rating) <= OPENING_BAND) {
            let position = &example.scene.position;
            if position.fullmove_number() <= OPENING_MOVES {
                by_position.entry(position.key()).or_default().push(example);
            }
        }
        let distance = |games: Vec<&Example>| {
            let scene = &games[0].scene;
            let gaps =
                scene.choices.iter().zip(chances(model, scene, rating)).map(|(choice, chance)| {
                    let played =
                        games.iter().filter(|it| it.scene.choices[it.played].mv == choice.mv);
                    (chance - played.count() as f32 / games.len() as f32).abs()
                });
            gaps.sum::<f32>() / 2.0
        };
        let common = by_position.into_values().filter(|games| games.len() >= OPENING_GAMES);
        let distances: Vec<f32> = common.map(distance).collect();
        Some(Openings {
            rating,
            positions: distances.len(),
            largest_distance: distances.iter().copied().reduce(f32::max)?,
            mean_distance: distances.iter().sum::<f32>() / distances.len() as f32,
        })
    };
    OPENING_RATINGS.into_iter().filter_map(at_rating).collect()
}

impl fmt::Display for Openings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rating, positions, mean_distance, largest_distance } = self;
        write!(
            f,
            "rating {rating}, {positions} opening positions: the distance from people's moves is \
             {mean_distance:.3}, and at most {largest_distance:.3}"
        )
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ratings, positions, likeliest_is_played, drawn_is_played, .. } = self;
        write!(
            f,
            "ratings {ratings:?}, {positions} positions: the likeliest move was played in \
             {likeliest_is_played}%, a drawn one in {drawn_is_played}%; people lose {} points a \
             move and blunder in {}%, Cinto {} and {}%",
            self.peoples_loss, self.peoples_blunders, self.drawn_loss, self.drawn_blunders
        )
    }
}
