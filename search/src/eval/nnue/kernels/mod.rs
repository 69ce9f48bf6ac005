//! The steps that are written for each instruction set. They are all on integers, so every kernel
//! gives the same result.
//!
//! The layer from the products to the hidden neurons is sparse: most products are zero, and a group
//! of four zeros is skipped. The trainer orders the neurons so that many are.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;

use std::array::from_fn;
use std::hint::black_box;

use bytemuck::{Pod, Zeroable, cast, cast_ref, cast_slice};
use cinto_movegen::Bitboard;
use cinto_movegen::cpu::{Cpu, Portable};

use super::features::{ATTACKERS, RelationList};
use super::head::HIDDEN;
use super::threats;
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

/// As many tiles as AVX-512's registers hold.
pub const WIDE_TILES: usize = 6;
pub const WORDS: usize = 32;

/// The widest vector that a processor has.
pub type Words = [i16; WORDS];

/// One for each hidden neuron.
type Sums = [i32; HIDDEN];

/// What the compiler does not vectorise well by itself.
pub trait Kernels: Cpu {
    /// Whether the registers hold `WIDE_TILES`, and a group is weighed sooner than it is skipped.
    const IS_WIDE: bool = false;

    /// Word by word, and wrapping.
    #[inline(always)]
    fn add(self, mut left: Words, right: Words) -> Words {
        for lane in 0..WORDS {
            left[lane] = left[lane].wrapping_add(right[lane]);
        }
        left
    }

    /// Word by word, and wrapping.
    #[inline(always)]
    fn subtract(self, mut left: Words, right: Words) -> Words {
        for lane in 0..WORDS {
            left[lane] = left[lane].wrapping_sub(right[lane]);
        }
        left
    }

    /// Makes each low byte the high one.
    #[inline(always)]
    fn shift_up(self, mut words: Words) -> Words {
        for word in &mut words {
            *word <<= 8;
        }
        words
    }

    /// Makes each high byte a word, with its sign.
    #[inline(always)]
    fn shift_down(self, mut words: Words) -> Words {
        for word in &mut words {
            *word >>= 8;
        }
        words
    }

    /// Adds the threat on each square of each attacker's board. `mailbox` has the pieces' indices.
    #[inline(always)]
    fn list_threats(
        self,
        boards: [Bitboard; ATTACKERS],
        mailbox: &[u8; 64],
        list: &mut RelationList,
    ) {
        threats::visit(boards, mailbox, |input| list.push(input));
    }

    /// A bit for each group that has a product above zero.
    #[inline(always)]
    fn active_groups(self, products: &Products) -> u16 {
        let mut active = 0;
        for (index, group) in products.0.iter().enumerate() {
            active |= u16::from(*group != [0; 4]) << index;
        }
        active
    }

    /// Adds a group's weighted products to each sum. No product is above 127, so two of them, with
    /// their weights, fit into 16 bits.
    fn weigh(self, sums: Sums, group: [u8; 4], weights: &GroupWeights) -> Sums;
}

/// What all the products add to each hidden neuron.
#[inline(always)]
pub fn hidden_sums<C: Kernels>(cpu: C, products: &[Products], weights: &[TileWeights]) -> Sums {
    if !C::IS_WIDE {
        return sparse_sums(cpu, products, weights);
    }
    let mut sums = [0; HIDDEN];
    for (products, weights) in products.iter().zip(weights) {
        sums = weigh_tile(cpu, sums, products, weights);
    }
    sums
}

/// Adds all of a tile's weighted products to each sum.
#[inline(always)]
pub fn weigh_tile(
    cpu: impl Kernels,
    mut sums: Sums,
    products: &Products,
    weights: &TileWeights,
) -> Sums {
    // Or the groups would be taken out of a register, which is slower than reading them.
    for (&group, weights) in black_box(products).0.iter().zip(weights) {
        sums = cpu.weigh(sums, group, weights);
    }
    sums
}

#[inline(always)]
fn sparse_sums(cpu: impl Kernels, products: &[Products], weights: &[TileWeights]) -> Sums {
    /// Few loops, as the end of each is mispredicted.
    const TILES_AT_A_TIME: usize = u64::BITS as usize / GROUPS;
    let mut sums = [0; HIDDEN];
    for (products, weights) in products.chunks(TILES_AT_A_TIME).zip(weights.chunks(TILES_AT_A_TIME))
    {
        let mut active = 0;
        for products in products.iter().rev() {
            active = active << GROUPS | u64::from(cpu.active_groups(products));
        }
        let groups: &[[u8; 4]] = cast_slice(products);
        let weights = &weights.as_flattened()[..groups.len()];
        while active != 0 {
            let group = active.trailing_zeros() as usize;
            sums = cpu.weigh(sums, groups[group], &weights[group]);
            active &= active - 1;
        }
    }
    sums
}

impl Kernels for Portable {
    #[inline(always)]
    fn weigh(self, mut sums: Sums, group: [u8; 4], weights: &GroupWeights) -> Sums {
        // With the bytes taken two at a time, the compiler finds vector instructions.
        let products: [u16; 2 * HIDDEN] = cast([group; HIDDEN]);
        let (weights, mut halves): (&[i16; 2 * HIDDEN], _) = (cast_ref(weights), [0; 2 * HIDDEN]);
        for lane in 0..2 * HIDDEN {
            let low = (products[lane] & 0xff) as i16 * (weights[lane] << 8 >> 8);
            halves[lane] = low + (products[lane] >> 8) as i16 * (weights[lane] >> 8);
        }
        for (sum, both) in sums.iter_mut().zip(cast::<[i16; 2 * HIDDEN], Sums>(halves)) {
            *sum += (both << 16 >> 16) + (both >> 16);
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
    fn every_instruction_set_lists_the_same_threats() {
        let mut rng = SmallRng::seed_from_u64(2);
        for density in [0.0, 0.005, 0.02, 0.05, 0.3, 1.0].repeat(20) {
            let mailbox = from_fn(|_| rng.random_range(0..ATTACKERS as u8));
            let mut board =
                || (0..64).fold(0, |board, at| board | u64::from(rng.random_bool(density)) << at);
            let boards = from_fn(|_| Bitboard(board()));
            let mut expected: Vec<u64> = Vec::new();
            threats::visit(boards, &mailbox, |input| expected.push(cast(input)));
            for set in InstructionSet::available() {
                let mut list = RelationList::new();
                dispatch!(set, |cpu| cpu.list_threats(boards, &mailbox, &mut list));
                assert_eq!(cast_slice::<_, u64>(&list), expected, "{set:?}");
            }
        }
    }

    #[test]
    fn every_instruction_set_gives_the_plain_sums() {
        let mut rng = SmallRng::seed_from_u64(1);
        for range in [-30..=30, -127..=127, -400..=400, 250..=260, i16::MIN..=i16::MAX] {
            for _ in 0..20 {
                let tiles: [Tile; 6] =
                    from_fn(|_| Tile(from_fn(|_| rng.random_range(range.clone()))));
                let weights: [TileWeights; 6] =
                    from_fn(|_| from_fn(|_| GroupWeights(rng.random())));
                let term = |neuron: usize, tile: usize, place: usize| {
                    let pair = Products::pair_at(place);
                    let clipped = |at: usize| i32::from(tiles[tile].0[at]).clamp(0, 255);
                    let product = (clipped(pair) * clipped(PAIRS + pair) + 256) / 512;
                    product * i32::from(weights[tile][place / 4].0[neuron][place % 4])
                };
                let plain_sum = |neuron| {
                    (0..6 * PAIRS).map(|at| term(neuron, at / PAIRS, at % PAIRS)).sum::<i32>()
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
}
