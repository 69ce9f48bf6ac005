//! The first layer's arithmetic, in loops that the compiler turns into vector instructions.

use bytemuck::{Pod, Zeroable};

use crate::system::prefetch;

/// Neurons in a tile.
pub const TILE: usize = 128;
/// Each neuron in the first half of a tile is multiplied by its partner in the second.
pub const PAIRS: usize = TILE / 2;
/// What stands for 1 in the input weights and the accumulators.
pub const ACTIVATION_ONE: i16 = 255;
/// What stands for 1 in the product of a pair.
pub const PRODUCT_ONE: i16 = 127;

/// As much of a row as stays in registers.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile(pub [i16; TILE]);

/// The products of a tile's pairs, in groups of four.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Products(pub [[u8; 4]; PAIRS / 4]);

impl Products {
    /// Which pair's product is the byte at this place. Taking them in turn from the two halves
    /// needs no shuffle, and so is the same on every instruction set.
    pub fn pair_at(place: usize) -> usize {
        place % 2 * (PAIRS / 2) + place / 2
    }
}

impl Tile {
    /// Starts to fetch it into the cache.
    #[inline(always)]
    pub fn prefetch(&self) {
        for line in self.0.as_chunks::<32>().0 {
            prefetch(line);
        }
    }

    /// Adds neuron by neuron.
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for index in 0..TILE {
            self.0[index] = self.0[index].wrapping_add(other.0[index]);
        }
    }

    /// Clips the neurons to 0..1 and multiplies each pair.
    #[inline(always)]
    pub(super) fn multiply_pairs(&self, products: &mut Products) {
        self.combine_pairs(products, ACTIVATION_ONE, |product| (product + 256) >> 9);
    }

    /// The same, for a network in which `one` is 1 and `shrink` brings a product below 128.
    #[inline(always)]
    pub fn combine_pairs(&self, products: &mut Products, one: i16, shrink: impl Fn(u16) -> u16) {
        let clipped = |neuron: usize| self.0[neuron].clamp(0, one) as u16;
        let product = |pair| shrink(clipped(pair) * clipped(PAIRS + pair));
        let words: &mut [u16; PAIRS / 2] = bytemuck::cast_mut(products);
        for (pair, word) in words.iter_mut().enumerate() {
            *word = (product(pair) | product(PAIRS / 2 + pair) << 8).to_le();
        }
    }
}

/// A tile's weights of one byte each, which halves the memory to be read. A word holds a neuron's
/// weight plus 128 in its low half, and its partner's weight in its high half.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ByteTile([i16; PAIRS]);

impl ByteTile {
    pub fn new(weights: &[i8; TILE]) -> Self {
        let word = |low: i8, high: i8| i16::from(high) * 256 + (i16::from(low) + 128);
        Self(std::array::from_fn(|pair| word(weights[pair], weights[PAIRS + pair])))
    }
}
