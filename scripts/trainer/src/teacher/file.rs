//! The file of Stockfish 17.1's large network. `docs/training.md` gives the layout.

use std::array::from_fn;

use anyhow::{Context, Result, ensure};
use cinto_search::memory::Pages;
use cinto_search::nnue::{PAIRS, Tile, TileWeights, regroup};

pub const VERSION: u32 = 0x7af3_2f20;
pub const ARCHITECTURE: u32 = 0x1c10_20f2;
pub const PACKED: &[u8] = b"COMPRESSED_LEB128";

/// Neurons for each side.
pub const WIDTH: usize = 3072;
pub const TILES: usize = WIDTH / 2 / PAIRS;
/// Inputs for one placement of the king: both kings share a plane.
pub const INPUTS: usize = 11 * 64;
pub const ROWS: usize = 32 * INPUTS;
pub const STACKS: usize = 8;

/// A dense layer of `N` neurons.
pub struct Layer<const N: usize> {
    pub biases: [i32; N],
    pub weights: [[i8; 32]; N],
}

/// The small layers for some range of the number of men.
pub struct Stack {
    pub hidden_biases: [i32; 16],
    /// For the tiles of the side to move, and then for those of the other side.
    pub hidden_weights: Vec<TileWeights>,
    pub second: Layer<32>,
    pub output: Layer<1>,
}

/// The numbers of the file. The first layer's are cut into tiles of partner neurons, as ours are.
pub struct Weights {
    pub biases: Pages<Tile>,
    /// Every row of the first tile, then every row of the second, and so on.
    pub rows: Pages<Tile>,
    pub material: Vec<[i32; STACKS]>,
    pub stacks: Vec<Stack>,
}

impl Weights {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::with_rows(bytes, ROWS)
    }

    /// With few rows, a file is small enough to be fuzzed.
    pub fn with_rows(bytes: &[u8], row_count: usize) -> Result<Self> {
        let mut reader = Reader(bytes);
        for (name, known) in [("version", VERSION), ("architecture", ARCHITECTURE)] {
            let found = reader.number()?;
            ensure!(
                found == known,
                "its {name} is {found:#x}, where Stockfish 17.1's large network has {known:#x}"
            );
        }
        let description = reader.number()?;
        reader.take(description as usize)?;
        let _hash = reader.number()?;

        let (biases, rows) = (reader.tiles(1)?, reader.tiles(row_count)?);
        let mut block = reader.packed_block()?;
        let material =
            (0..row_count * STACKS).map(|_| block.packed()).collect::<Result<Vec<i32>>>()?;
        block.finish()?;
        let stacks = (0..STACKS).map(|_| reader.stack()).collect::<Result<_>>()?;
        reader.finish()?;
        Ok(Self { biases, rows, material: material.as_chunks().0.to_vec(), stacks })
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).context("it is truncated")
    }

    fn finish(self) -> Result<()> {
        ensure!(self.0.is_empty(), "it is damaged: {} bytes are left over", self.0.len());
        Ok(())
    }

    fn number(&mut self) -> Result<u32> {
        Ok(u32::from_le_bytes(self.take(4)?.try_into()?))
    }

    fn packed_block(&mut self) -> Result<Self> {
        ensure!(self.take(PACKED.len())? == PACKED, "it is damaged: a packed block is missing");
        let length = self.number()?;
        self.take(length as usize).map(Self)
    }

    #[inline]
    fn packed<T: TryFrom<i64>>(&mut self) -> Result<T> {
        let number = leb128::read::signed(&mut self.0).ok().and_then(|wide| wide.try_into().ok());
        number.context("it is damaged: a packed number is cut short or out of range")
    }

    fn tiles(&mut self, rows: usize) -> Result<Pages<Tile>> {
        let mut block = self.packed_block()?;
        let mut tiles = Pages::<Tile>::zeroed(rows * TILES)?;
        for row in 0..rows {
            // A neuron's partner is half a row further on.
            for half in 0..2 {
                for tile in 0..TILES {
                    for weight in &mut tiles[tile * rows + row].0[half * PAIRS..][..PAIRS] {
                        *weight = block.packed()?;
                    }
                }
            }
        }
        block.finish()?;
        Ok(tiles)
    }

    fn biases<const N: usize>(&mut self) -> Result<[i32; N]> {
        let words = self.take(4 * N)?.as_chunks().0;
        Ok(from_fn(|neuron| i32::from_le_bytes(words[neuron])))
    }

    fn layer<const N: usize>(&mut self) -> Result<Layer<N>> {
        let (biases, rows) = (self.biases()?, self.take(32 * N)?.as_chunks().0);
        Ok(Layer { biases, weights: from_fn(|neuron| rows[neuron].map(u8::cast_signed)) })
    }

    fn stack(&mut self) -> Result<Stack> {
        let _hash = self.number()?;
        let (hidden_biases, weights) = (self.biases()?, self.take(16 * WIDTH)?);
        let by_pair: Vec<[i8; 16]> = (0..WIDTH)
            .map(|pair| from_fn(|neuron| weights[neuron * WIDTH + pair].cast_signed()))
            .collect();
        let hidden_weights = by_pair.chunks(PAIRS).map(regroup).collect();
        Ok(Stack { hidden_biases, hidden_weights, second: self.layer()?, output: self.layer()? })
    }
}
