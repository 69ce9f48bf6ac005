//! Giving a trained network another width, with as little loss as may be.

use std::array::from_fn;

use anyhow::{Result, ensure};
use cinto_search::nnue::Parts;
use rand::prelude::*;

use super::batch::Batch;
use super::model::Model;
use super::order::keep_pairs;
use super::settings::Shape;
use crate::Rng;

/// Drops the neurons that matter least in these positions, or copies those that matter most.
///
/// A copy must have the inputs of its twin. If that cannot be, the network stays narrow.
pub fn resize(network: &mut Parts, shape: Shape, sample: &Batch) -> Result<()> {
    let has_same_buckets = network.king_buckets.0 == shape.king_buckets.0;
    let all_see = network.relation_width() == network.width && shape.relation_width == shape.width;
    if network.width > shape.width {
        ensure!(has_same_buckets, "a network cannot get narrower and other king buckets at once");
        let mut pairs = pairs_by_worth(network, sample)?;
        pairs.truncate(shape.width / 2);
        pairs.sort_unstable();
        keep_pairs(network, &pairs);
    } else if network.width < shape.width && has_same_buckets && all_see {
        let twins = pairs_by_worth(network, sample)?.into_iter().cycle();
        split(network, twins.take((shape.width - network.width) / 2));
    }
    Ok(())
}

/// The pairs of neurons, from the one that matters most in these positions.
fn pairs_by_worth(network: &Parts, sample: &Batch) -> Result<Vec<usize>> {
    let mut model = Model::random(Shape::of(network), 0);
    model.adopt(network)?;
    let worth = model.worth(sample);
    let mut pairs: Vec<usize> = (0..worth.len()).collect();
    pairs.sort_by(|&one, &other| worth[other].total_cmp(&worth[one]));
    Ok(pairs)
}

/// Adds a copy of each of these pairs. It takes over a random part of each weight that leads on
/// from its twin, so no value changes, and yet the two learn apart.
///
/// Neurons that start silent would be of no use yet, and the cost of being active would kill them.
fn split(network: &mut Parts, twins: impl Iterator<Item = usize>) {
    let known = network.width / 2;
    let pairs: Vec<usize> = (0..known).chain(twins).collect();
    keep_pairs(network, &pairs);
    let rng = &mut Rng::seed_from_u64(0);
    let mut part_of = |weight: i8| (f32::from(weight) * rng.random::<f32>()).round() as i8;
    for weights in network.hidden_weights.chunks_mut(pairs.len()) {
        for (copy, &twin) in pairs.iter().enumerate().skip(known) {
            weights[copy] = weights[twin].map(&mut part_of);
            weights[twin] = from_fn(|neuron| weights[twin][neuron] - weights[copy][neuron]);
        }
    }
}
