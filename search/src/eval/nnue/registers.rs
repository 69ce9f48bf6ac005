//! Some tiles of an accumulator, while rows are added to them.

use bytemuck::{cast, cast_ref};

use super::kernels::{Kernels, WORDS, Words};
use super::tile::{ByteTile, PAIRS, Tile};

/// Vectors in half a tile.
const HALF: usize = PAIRS / WORDS;

/// `N` tiles, which should be no more than the processor's registers hold.
pub struct Registers<C, const N: usize> {
    cpu: C,
    tiles: [[Words; 2 * HALF]; N],
}

impl<C: Kernels, const N: usize> Registers<C, N> {
    #[inline(always)]
    pub fn load(cpu: C, tiles: &[Tile]) -> Self {
        let mut registers = Self { cpu, tiles: [[[0; WORDS]; 2 * HALF]; N] };
        registers.add(&tiles[..N].try_into().expect("there are N"));
        registers
    }

    #[inline(always)]
    pub fn store(self, tiles: &mut [Tile]) {
        for (tile, sums) in tiles[..N].iter_mut().zip(&self.tiles) {
            *tile = cast(*sums);
        }
    }

    #[inline(always)]
    pub fn add(&mut self, row: &[Tile; N]) {
        self.combine(row, C::add);
    }

    #[inline(always)]
    pub fn subtract(&mut self, row: &[Tile; N]) {
        self.combine(row, C::subtract);
    }

    #[inline(always)]
    fn combine(&mut self, row: &[Tile; N], operation: impl Fn(C, Words, Words) -> Words) {
        for (sums, tile) in self.tiles.iter_mut().zip(row) {
            let terms: &[Words; 2 * HALF] = cast_ref(tile);
            for vector in 0..2 * HALF {
                sums[vector] = operation(self.cpu, sums[vector], terms[vector]);
            }
        }
    }

    #[inline(always)]
    pub fn begin_bytes(self) -> ByteSums<C, N> {
        let Self { cpu, mut tiles } = self;
        for sums in &mut tiles {
            for vector in 0..HALF {
                sums[vector] = cpu.add(sums[vector], cpu.shift_up(sums[HALF + vector]));
            }
        }
        ByteSums(Self { cpu, tiles })
    }
}

/// Tiles to which bytes are added without being unpacked. A neuron takes the whole word, and its
/// partner the high half alone. What the neuron has had too much is then known from its partner.
pub struct ByteSums<C, const N: usize>(Registers<C, N>);

impl<C: Kernels, const N: usize> ByteSums<C, N> {
    #[inline(always)]
    pub fn add(&mut self, row: &[ByteTile; N]) {
        self.combine(row, C::add);
    }

    #[inline(always)]
    pub fn subtract(&mut self, row: &[ByteTile; N]) {
        self.combine(row, C::subtract);
    }

    #[inline(always)]
    fn combine(&mut self, row: &[ByteTile; N], operation: impl Fn(C, Words, Words) -> Words) {
        let Registers { cpu, ref mut tiles } = self.0;
        for (sums, tile) in tiles.iter_mut().zip(row) {
            let words: &[Words; HALF] = cast_ref(tile);
            for vector in 0..HALF {
                sums[vector] = operation(cpu, sums[vector], words[vector]);
                sums[HALF + vector] =
                    operation(cpu, sums[HALF + vector], cpu.shift_down(words[vector]));
            }
        }
    }

    /// `surplus` is how many more rows have been added than subtracted.
    #[inline(always)]
    pub fn end(self, surplus: i16) -> Registers<C, N> {
        let Registers { cpu, mut tiles } = self.0;
        for sums in &mut tiles {
            for vector in 0..HALF {
                let excess = cpu.add(cpu.shift_up(sums[HALF + vector]), [surplus << 7; WORDS]);
                sums[vector] = cpu.subtract(sums[vector], excess);
            }
        }
        Registers { cpu, tiles }
    }
}
