//! From the products to the hidden neurons: the one step that is written for each instruction set.
//!
//! It is all on integers, so every kernel gives the same result. A quarter of the products are
//! above zero, which is too many for skipping the others to pay.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast, cast_ref, cast_slice};
use cinto_movegen::cpu::{Cpu, Portable};

use super::head::HIDDEN;
use super::tile::{PAIRS, Products};

/// Groups of four products in a tile.
const GROUPS: usize = PAIRS / 4;

/// For each hidden neuron, the weights of four products: one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct GroupWeights(pub [[i8; 4]; HIDDEN]);

/// The weights of one tile's products, in their order.
pub type TileWeights = [GroupWeights; GROUPS];

/// Puts the weights of a tile's pairs in the order that the kernels read.
pub fn regroup(by_pair: &[[i8; HIDDEN]]) -> TileWeights {
    from_fn(|group| {
        let of_pairs: [_; 4] = from_fn(|place| by_pair[Products::pair_at(group * 4 + place)]);
        GroupWeights(from_fn(|neuron| of_pairs.map(|weights| weights[neuron])))
    })
}

/// As many groups as are added up in 16 bits.
type Run<T> = [T; 8];
/// One for each hidden neuron.
type Sums = [i32; HIDDEN];

/// What the compiler does not vectorise well by itself.
pub trait Kernels: Cpu {
    /// Adds the weighted products of one run to each sum. No product is above 127.
    ///
    /// Each neuron has two 16-bit subtotals, one for each half of a group. They saturate, which
    /// spares widening every term. The run is short enough that a trained network does not get there.
    fn weigh(self, sums: Sums, groups: &Run<[u8; 4]>, weights: &Run<GroupWeights>) -> Sums;
}

/// What all the products add to each hidden neuron.
#[inline(always)]
pub fn hidden_sums(cpu: impl Kernels, products: &[Products], weights: &[TileWeights]) -> Sums {
    let mut sums = [0; HIDDEN];
    for (groups, weights) in cast_slice(products).iter().zip(cast_slice(weights)) {
        sums = cpu.weigh(sums, groups, weights);
    }
    sums
}

impl Kernels for Portable {
    #[inline(always)]
    fn weigh(self, mut sums: Sums, groups: &Run<[u8; 4]>, weights: &Run<GroupWeights>) -> Sums {
        let mut subtotals = [0_i16; 2 * HIDDEN];
        for (&group, weights) in groups.iter().zip(weights) {
            // With the bytes taken two at a time, the compiler finds vector instructions.
            let groups: [u16; 2 * HIDDEN] = cast([group; HIDDEN]);
            let weights: &[i16; 2 * HIDDEN] = cast_ref(weights);
            for lane in 0..2 * HIDDEN {
                let low = (groups[lane] & 0xff) as i16 * (weights[lane] << 8 >> 8);
                let high = (groups[lane] >> 8) as i16 * (weights[lane] >> 8);
                subtotals[lane] = subtotals[lane].saturating_add(low + high);
            }
        }
        for (sum, [first, second]) in sums.iter_mut().zip(subtotals.as_chunks().0) {
            *sum += i32::from(*first) + i32::from(*second);
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use cinto_movegen::cpu::InstructionSet;
    use cinto_movegen::dispatch;
    use rand::prelude::*;

    use super::super::tile::Tile;
    use super::*;

    #[test]
    fn every_instruction_set_gives_the_plain_sums() {
        let mut rng = SmallRng::seed_from_u64(1);
        for limit in [30, 127, 400, i16::MAX].repeat(20) {
            let tiles: [Tile; 6] = from_fn(|_| Tile(from_fn(|_| rng.random_range(-limit..=limit))));
            let weights: [TileWeights; 6] = from_fn(|_| from_fn(|_| GroupWeights(rng.random())));
            let subtotal = |neuron: usize, run: usize, half: usize| {
                let (tile, start) = (run / 2, run % 2 * 32);
                let term = |place: usize| {
                    let pair = Products::pair_at(place);
                    let clipped = |at: usize| i32::from(tiles[tile].0[at]).clamp(0, 255);
                    let product = (clipped(pair) * clipped(PAIRS + pair) + 256) / 512;
                    product * i32::from(weights[tile][place / 4].0[neuron][place % 4])
                };
                (start + 2 * half..start + 32).step_by(4).fold(0, |sum, place| {
                    (sum + term(place) + term(place + 1)).clamp(i16::MIN.into(), i16::MAX.into())
                })
            };
            let plain_sum =
                |neuron| (0..24).map(|part| subtotal(neuron, part / 2, part % 2)).sum::<i32>();
            for set in InstructionSet::available() {
                let mut products = [Products::zeroed(); 6];
                let sums = dispatch!(set, |cpu| {
                    for (tile, products) in tiles.iter().zip(&mut products) {
                        tile.multiply_pairs(products);
                    }
                    hidden_sums(cpu, &products, &weights)
                });
                assert_eq!(sums, from_fn(plain_sum), "{set:?}");
            }
        }
    }
}
