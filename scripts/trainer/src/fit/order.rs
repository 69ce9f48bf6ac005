//! Ordering the neurons, so that those that are zero together lie together.
//!
//! The engine skips a group of four products only if all four are zero. The order changes no value.

use cinto_search::nnue::{PAIRS, Parts, Products, TILE};

/// For one pair of neurons, a bit for each of some positions in which their product is above zero.
pub type Activity = Vec<u64>;

/// Swaps pairs between groups for as long as that leaves fewer groups to compute.
pub fn order_neurons(network: &mut Parts, activity: &[Activity]) {
    let mut order: Vec<usize> = (0..activity.len()).map(pair_at).collect();
    let cost = |order: &[usize], place| cost(activity, order, place);
    // A neuron that sees the relations must stay among those that do.
    let seeing = network.relation_width() / 2;
    let mut has_improved = true;
    while std::mem::take(&mut has_improved) {
        for one in 0..order.len() {
            for other in (one / 4 + 1) * 4..if one < seeing { seeing } else { order.len() } {
                let before = cost(&order, one) + cost(&order, other);
                order.swap(one, other);
                if cost(&order, one) + cost(&order, other) < before {
                    has_improved = true;
                } else {
                    order.swap(one, other);
                }
            }
        }
    }

    let mut sources = vec![0; order.len()];
    for (place, pair) in order.into_iter().enumerate() {
        sources[pair_at(place)] = pair;
    }
    keep_pairs(network, &sources);
}

/// Leaves a network with these of its pairs of neurons, in this order. Those that see the relations
/// must come first.
pub fn keep_pairs(network: &mut Parts, pairs: &[usize]) {
    let neuron = |pair: usize, half: usize| pair / PAIRS * TILE + half * PAIRS + pair % PAIRS;
    let source = |at: usize| neuron(pairs[at / TILE * PAIRS + at % PAIRS], at % TILE / PAIRS);
    let neurons: Vec<usize> = (0..2 * pairs.len()).map(source).collect();
    let (width, relation_width) = (network.width, network.relation_width());
    let seeing = neurons.iter().filter(|&&neuron| neuron < relation_width).count();
    let seeing = &neurons[..seeing.next_multiple_of(TILE)];
    network.rows = columns(&network.rows, width, &neurons);
    network.relation_rows = columns(&network.relation_rows, relation_width, seeing);
    network.hidden_weights = columns(&network.hidden_weights, width / 2, pairs);
    network.width = neurons.len();
}

/// The pair whose product the engine has at this place.
pub fn pair_at(place: usize) -> usize {
    place - place % PAIRS + Products::pair_at(place % PAIRS)
}

/// How often the group that holds this place is active.
pub fn cost(activity: &[Activity], order: &[usize], place: usize) -> u32 {
    let [a, b, c, d] = order.as_chunks().0[place / 4].map(|pair| &activity[pair]);
    let words = a.iter().zip(b).zip(c.iter().zip(d));
    words.map(|((a, b), (c, d))| (a | b | c | d).count_ones()).sum()
}

/// These columns of each row. One past the end of the rows is zero.
fn columns<T: Copy + Default>(rows: &[T], width: usize, wanted: &[usize]) -> Vec<T> {
    let rows = rows.chunks(width.max(1));
    rows.flat_map(|row| wanted.iter().map(|&at| row.get(at).copied().unwrap_or_default())).collect()
}
