//! The network's weights, and the file that holds them. `docs/training.md` gives the format.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::features::{INPUTS, KingBuckets, OUTPUT_BUCKETS};
use super::kernels::{TILE, Tile};
use crate::memory::{OutOfMemory, Pages};

/// What stands for 1 in the input weights and the accumulators.
pub const ACTIVATION_ONE: i16 = 255;
/// What stands for 1 in the output weights.
pub const OUTPUT_WEIGHT_ONE: i16 = 64;
/// The most that can be multiplied by an activation within 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// The search's units in one unit of the network's output.
pub const VALUE_PER_LOGIT: i32 = 400;
/// The most neurons that a side may have.
pub const MAX_WIDTH: usize = 4096;

const MAGIC: [u8; 8] = *b"CINTONET";
const FORMAT_VERSION: u32 = 1;
const MAX_KING_BUCKETS: usize = 32;
/// More than any valid file holds, so that a huge one is not read to its end.
const MAX_FILE_BYTES: usize = (MAX_KING_BUCKETS + 1) * INPUTS * MAX_WIDTH * 2;

/// Why a network file was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("not a Cinto network")]
    NotANetwork,
    /// It has a format that this version does not know.
    #[error("network format {0} is unknown to this version, which reads format {FORMAT_VERSION}")]
    UnknownVersion(u32),
    /// It ends too soon.
    #[error("the network is truncated")]
    Truncated,
    /// It has been altered, or holds impossible values.
    #[error("the network is damaged: {0}")]
    Damaged(&'static str),
    /// It does not fit in memory.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// A network's numbers, in the order of its file.
pub struct Parts {
    /// Neurons for each side: a multiple of [`TILE`].
    pub width: usize,
    /// Which input weights each placement of the king uses.
    pub king_buckets: KingBuckets,
    /// For each output bucket, in units of two activations times one output weight.
    pub output_biases: [i32; OUTPUT_BUCKETS],
    /// Rows of `width`: one for each input of each king bucket, then the accumulator's biases, then
    /// for each output bucket the weights of the side to move and those of the other side.
    pub rows: Vec<i16>,
}

impl Parts {
    /// The file's content.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(FORMAT_VERSION.to_le_bytes());
        bytes.extend((self.width as u32).to_le_bytes());
        bytes.extend(self.king_buckets.0);
        bytes.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        bytes.extend(self.rows.iter().flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads and checks a file's content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut rest = bytes.strip_prefix(&MAGIC).ok_or(NetworkError::NotANetwork)?;
        let version = u32::from_le_bytes(take(&mut rest)?);
        if version != FORMAT_VERSION {
            return Err(NetworkError::UnknownVersion(version));
        }
        let width = u32::from_le_bytes(take(&mut rest)?) as usize;
        let king_buckets = KingBuckets(take(&mut rest)?);
        let output_biases = bytemuck::cast::<[u8; 4 * OUTPUT_BUCKETS], _>(take(&mut rest)?);
        let output_biases = <[[u8; 4]; OUTPUT_BUCKETS]>::map(output_biases, i32::from_le_bytes);
        let valid_width = (TILE..=MAX_WIDTH).contains(&width) && width.is_multiple_of(TILE);
        if !valid_width || king_buckets.count() > MAX_KING_BUCKETS {
            return Err(NetworkError::Damaged("its shape is impossible"));
        }

        let first_output = (king_buckets.count() * INPUTS + 1) * width;
        let length = first_output + 2 * OUTPUT_BUCKETS * width;
        let weights = rest.split_off(..2 * length).ok_or(NetworkError::Truncated)?;
        let checksum = u32::from_le_bytes(take(&mut rest)?);
        if !rest.is_empty() || checksum != crc32fast::hash(&bytes[..bytes.len() - 4]) {
            return Err(NetworkError::Damaged("its checksum is wrong"));
        }
        let rows: Vec<i16> =
            weights.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        let allowed = -MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT;
        if !rows[first_output..].iter().all(|weight| allowed.contains(weight)) {
            return Err(NetworkError::Damaged("an output weight is out of range"));
        }
        Ok(Self { width, king_buckets, output_biases, rows })
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], NetworkError> {
    let (taken, rest) = bytes.split_first_chunk().ok_or(NetworkError::Truncated)?;
    *bytes = rest;
    Ok(*taken)
}

/// The weights of an evaluation network. Cloning shares them. The default is the built-in network.
#[derive(Clone)]
pub struct Network {
    /// Laid out as [`Parts::rows`].
    rows: Arc<Pages<Tile>>,
    tiles_per_row: usize,
    bias_row: usize,
    pub(super) king_buckets: KingBuckets,
    pub(super) output_biases: [i32; OUTPUT_BUCKETS],
}

impl Network {
    /// Reads a network file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is not a whole network of a known format.
    pub fn open(path: &Path) -> Result<Self, NetworkError> {
        // Opening a pipe or a terminal could wait for ever.
        if !path.metadata()?.is_file() {
            return Err(NetworkError::NotANetwork);
        }
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == MAGIC {
            file.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes)?;
        }
        Self::from_bytes(&bytes)
    }

    /// Reads the content of a network file.
    ///
    /// # Errors
    ///
    /// If it is not a whole network of a known format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let Parts { width, king_buckets, output_biases, rows } = Parts::from_bytes(bytes)?;
        let mut tiles = Pages::zeroed(rows.len() / TILE)?;
        bytemuck::cast_slice_mut(&mut tiles).copy_from_slice(&rows);
        Ok(Self {
            rows: Arc::new(tiles),
            tiles_per_row: width / TILE,
            bias_row: king_buckets.count() * INPUTS,
            king_buckets,
            output_biases,
        })
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rows, &other.rows)
    }

    #[inline(always)]
    pub(super) fn tiles_per_row(&self) -> usize {
        self.tiles_per_row
    }

    /// The weights of one input.
    #[inline(always)]
    pub(super) fn row(&self, input: usize) -> &[Tile] {
        &self.rows[input * self.tiles_per_row..][..self.tiles_per_row]
    }

    pub(super) fn biases(&self) -> &[Tile] {
        self.row(self.bias_row)
    }

    /// The weights for the side to move, and for the other side.
    #[inline(always)]
    pub(super) fn output_weights(&self, bucket: usize) -> [&[Tile]; 2] {
        [self.row(self.bias_row + 1 + 2 * bucket), self.row(self.bias_row + 2 + 2 * bucket)]
    }
}

impl Default for Network {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Network> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!("../../nets/evaluation.nnue"))
                .expect("the built-in network is valid")
        });
        BUILT_IN.clone()
    }
}
