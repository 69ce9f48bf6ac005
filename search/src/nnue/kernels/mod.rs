//! From the products to the hidden neurons: the one step that is written for each instruction set.
//!
//! Most products are zero, so only the groups that hold something are weighed. It is all on
//! integers that cannot overflow, so every kernel gives the same result.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};
use cinto_movegen::cpu::{Cpu, Portable};

use super::head::HIDDEN;
use super::tile::{PAIRS, Products};

/// Groups of four products in a tile.
pub const GROUPS: usize = PAIRS / 4;

/// For each hidden neuron, the weights of four products: one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct GroupWeights(pub [[i8; 4]; HIDDEN]);

/// What the compiler does not vectorise well by itself. No product is above 127.
pub trait Kernels: Cpu {
    /// A bit for each group that is not all zero.
    fn busy_groups(self, products: &Products) -> u16;

    /// Adds the weighted products of one group to each sum.
    fn weigh(self, sums: [i32; HIDDEN], group: [u8; 4], weights: &GroupWeights) -> [i32; HIDDEN];
}

/// What all the products add to each hidden neuron.
#[inline(always)]
pub fn hidden_sums(
    cpu: impl Kernels,
    products: &[Products],
    weights: &[GroupWeights],
) -> [i32; HIDDEN] {
    let mut sums = [0; HIDDEN];
    // Where a run of bits ends cannot be predicted, so the runs are as long as a word allows.
    for (products, weights) in products.chunks(4).zip(weights.chunks(4 * GROUPS)) {
        let mut busy = 0_u64;
        for tile in products.iter().rev() {
            busy = busy << GROUPS | u64::from(cpu.busy_groups(tile));
        }
        let groups: &[[u8; 4]] = bytemuck::cast_slice(products);
        let weights = &weights[..groups.len()];
        while busy != 0 {
            let index = busy.trailing_zeros() as usize;
            sums = cpu.weigh(sums, groups[index], &weights[index]);
            busy &= busy - 1;
        }
    }
    sums
}

impl Kernels for Portable {
    #[inline(always)]
    fn busy_groups(self, products: &Products) -> u16 {
        products.0.iter().rev().fold(0, |busy, &group| busy << 1 | u16::from(group != [0; 4]))
    }

    #[inline(always)]
    fn weigh(
        self,
        mut sums: [i32; HIDDEN],
        group: [u8; 4],
        weights: &GroupWeights,
    ) -> [i32; HIDDEN] {
        for (sum, weights) in sums.iter_mut().zip(weights.0) {
            for (product, weight) in group.into_iter().zip(weights) {
                *sum += i32::from(product) * i32::from(weight);
            }
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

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
            let weights: [_; 6 * GROUPS] = from_fn(|_| GroupWeights(rng.random()));
            let plain_sum = |neuron: usize| {
                let term = |place: usize| {
                    let (tile, pair) = (&tiles[place / PAIRS].0, Products::pair_at(place % PAIRS));
                    let [a, b] = [pair, PAIRS + pair].map(|at| i32::from(tile[at]).clamp(0, 255));
                    (a * b + 256) / 512 * i32::from(weights[place / 4].0[neuron][place % 4])
                };
                (0..6 * PAIRS).map(term).sum::<i32>()
            };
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
