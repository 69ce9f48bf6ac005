//! The network's arithmetic, for each instruction set.
//!
//! It is all on integers and wraps on overflow, so every kernel gives the same result.

#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};
use cinto_movegen::cpu::{Cpu, Portable};

use super::network::ACTIVATION_ONE;

/// Neurons in a tile.
pub const TILE: usize = 128;

/// As much of a row as stays in registers. The compiler turns its loops into vector instructions.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile(pub [i16; TILE]);

impl Tile {
    /// Adds neuron by neuron.
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for index in 0..TILE {
            self.0[index] = self.0[index].wrapping_add(other.0[index]);
        }
    }

    #[inline(always)]
    pub(super) fn subtract(&mut self, other: &Self) {
        for index in 0..TILE {
            self.0[index] = self.0[index].wrapping_sub(other.0[index]);
        }
    }
}

/// Writes `source` plus and minus some rows to `target`, in one pass over the memory.
#[inline(always)]
pub fn update<const ADDED: usize, const REMOVED: usize>(
    target: &mut [Tile],
    source: &[Tile],
    added: [&[Tile]; ADDED],
    removed: [&[Tile]; REMOVED],
) {
    for (index, (target, source)) in target.iter_mut().zip(source).enumerate() {
        let (added, removed) = (added.map(|row| &row[index]), removed.map(|row| &row[index]));
        for neuron in 0..TILE {
            let mut sum = source.0[neuron];
            for row in added {
                sum = sum.wrapping_add(row.0[neuron]);
            }
            for row in removed {
                sum = sum.wrapping_sub(row.0[neuron]);
            }
            target.0[neuron] = sum;
        }
    }
}

/// What the compiler does not vectorise well by itself.
pub trait Kernels: Cpu {
    /// The sum over all neurons of the weight times the square of the clipped accumulator.
    /// A weight times an activation fits 16 bits, so that product is taken first.
    fn weigh(self, accumulator: &[Tile], weights: &[Tile]) -> i32;
}

impl Kernels for Portable {
    #[inline(always)]
    fn weigh(self, accumulator: &[Tile], weights: &[Tile]) -> i32 {
        let (accumulator, weights): (&[i16], &[i16]) =
            (bytemuck::cast_slice(accumulator), bytemuck::cast_slice(weights));
        accumulator.iter().zip(weights).fold(0, |sum: i32, (&neuron, &weight)| {
            let activation = neuron.clamp(0, ACTIVATION_ONE);
            sum.wrapping_add(i32::from(activation.wrapping_mul(weight)) * i32::from(activation))
        })
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_slice};
    use cinto_movegen::cpu::{Avx2, Avx512};

    use super::{ACTIVATION_ONE, Kernels, Tile};

    macro_rules! kernels {
        ($cpu:ty, $lanes:literal:
         $splat:ident $max:ident $min:ident $multiply:ident $multiply_pairs:ident $add:ident) => {
            impl Kernels for $cpu {
                #[inline(always)]
                fn weigh(self, accumulator: &[Tile], weights: &[Tile]) -> i32 {
                    // SAFETY: the token proves that the instructions exist; none touches memory.
                    let sums = unsafe {
                        let (zero, one) = ($splat(0), $splat(ACTIVATION_ONE));
                        let mut sums = zero;
                        for (tile, weights) in accumulator.iter().zip(weights) {
                            let vectors = cast_slice(&tile.0).iter().zip(cast_slice(&weights.0));
                            for (&neurons, &weights) in vectors {
                                let activations = $min($max(neurons, zero), one);
                                let weighted = $multiply(activations, weights);
                                sums = $add(sums, $multiply_pairs(weighted, activations));
                            }
                        }
                        sums
                    };
                    cast::<_, [i32; $lanes]>(sums).into_iter().fold(0, i32::wrapping_add)
                }
            }
        };
    }

    kernels!(Avx2, 8: _mm256_set1_epi16 _mm256_max_epi16 _mm256_min_epi16
        _mm256_mullo_epi16 _mm256_madd_epi16 _mm256_add_epi32);
    kernels!(Avx512, 16: _mm512_set1_epi16 _mm512_max_epi16 _mm512_min_epi16
        _mm512_mullo_epi16 _mm512_madd_epi16 _mm512_add_epi32);
}

#[cfg(test)]
mod tests {
    use cinto_movegen::cpu::InstructionSet;
    use cinto_movegen::dispatch;
    use rand::prelude::*;

    use super::*;

    #[test]
    fn every_instruction_set_matches_the_portable_kernels() {
        let mut rng = SmallRng::seed_from_u64(1);
        for limit in [3, 127, 400, i16::MAX].repeat(20) {
            let mut tile = |_| Tile(std::array::from_fn(|_| rng.random_range(-limit..=limit)));
            let [source, added, removed, weights] = [(); 4].map(|()| [(); 3].map(&mut tile));
            let mut expected = source;
            update(&mut expected, &source, [&added], [&removed]);
            for set in InstructionSet::available() {
                let mut updated = source;
                let sum = dispatch!(set, |cpu| {
                    update(&mut updated, &source, [&added], [&removed]);
                    cpu.weigh(&updated, &weights)
                });
                assert_eq!(updated.map(|tile| tile.0), expected.map(|tile| tile.0), "{set:?}");
                assert_eq!(sum, Portable.weigh(&expected, &weights), "{set:?}");
            }
        }
    }
}
